use super::*;
use frame_support::dispatch::GetDispatchInfo;
use sp_runtime::{
    traits::DispatchTransaction,
    transaction_validity::{
        InvalidTransaction::{BadSigner, Custom, ExhaustsResources, Stale},
        TransactionSource, TransactionValidityError,
    },
};

type Verdict = Result<(), TransactionValidityError>;

fn pool_takes(signer: impl Into<AccountId32>, call: Call<Test>) -> Verdict {
    let (origin, call) = (RuntimeOrigin::signed(signer.into()), RuntimeCall::from(call));
    let (info, source) = (call.get_dispatch_info(), TransactionSource::External);
    let _unchanged = frame_support::StorageNoopGuard::default();
    CheckProgramCall::<Test>::default().validate_only(origin, &call, &info, 0, source, 0).map(drop)
}

fn block_takes(signer: impl Into<AccountId32>, call: Call<Test>) -> Verdict {
    let (origin, call) = (RuntimeOrigin::signed(signer.into()), RuntimeCall::from(call));
    let info = call.get_dispatch_info();
    let outcome =
        CheckProgramCall::<Test>::default().dispatch_transaction(origin, call, &info, 0, 0);
    outcome.map(|dispatched| _ = dispatched.unwrap())
}

fn refused(error: Refused) -> Verdict {
    Err(Custom(PROGRAM_REFUSALS + error.encode()[0]).into())
}

#[test]
fn the_pool_takes_only_calls_that_would_succeed() {
    on_chain(|| {
        assert_ok!(pool_takes(ALICE, Call::submit { request: request(0) }));
        assert_eq!(pool_takes(BOB, Call::submit { request: request(0) }), Err(BadSigner.into()));
        let taken = Call::register { name: name("interest"), program: interest().into() };
        assert_eq!(pool_takes(ALICE, taken), refused(Refused::NameTaken));
        let not_hers = Call::retire { name: name("interest") };
        assert_eq!(pool_takes(ALICE, not_hers), refused(Refused::NotAuthor));
    });
}

#[test]
fn only_an_executor_settles_and_only_once() {
    on_chain(|| {
        let (run, sender) = (submit(ALICE, request(0)).unwrap(), executor(2).public());
        let call = |said: &[Outcome]| Call::settle { settlement: settlement(run, DONE, said) };
        assert_eq!(pool_takes(sender, call(&[DONE])), refused(Refused::NoQuorum));
        assert_eq!(block_takes(ALICE, call(&[DONE; 2])), Err(BadSigner.into()));
        assert_ok!(block_takes(sender, call(&[DONE; 2])));
        assert_eq!(outcome(run), Some(DONE));
        assert_eq!(block_takes(sender, call(&[DONE; 2])), Err(Stale.into()));
    });
}

#[test]
fn an_executor_announces_for_itself_and_cannot_be_replayed() {
    on_chain(|| {
        let endpoint =
            |revision| Endpoint { revision, url: Url::truncate_from(vec![revision as u8]) };
        let (own, stranger) = (executor(1).public(), executor(3).public());
        let call = |executor, revision| Call::announce { executor, endpoint: endpoint(revision) };
        assert_eq!(block_takes(stranger, call(stranger.0, 1)), Err(BadSigner.into()));
        assert_eq!(block_takes(executor(0).public(), call(own.0, 1)), Err(BadSigner.into()));
        for revision in [1, 2] {
            assert_ok!(block_takes(own, call(own.0, revision)));
        }
        for revision in [1, 2, 4] {
            assert_eq!(block_takes(own, call(own.0, revision)), Err(Stale.into()));
        }
        assert_eq!(Subject::endpoints().1, [None, Some(endpoint(2)), None]);
    });
}

#[test]
fn a_block_takes_only_a_few_calls_from_accounts() {
    on_chain(|| {
        let call = |nonce| Call::submit { request: request(nonce) };
        (0..2).for_each(|nonce| block_takes(ALICE, call(nonce)).unwrap());
        assert_ok!(pool_takes(ALICE, call(2)));
        assert_eq!(block_takes(ALICE, call(2)), Err(ExhaustsResources.into()));
        let settlement = settlement(request(0).id(&ALICE), DONE, &[DONE; 2]);
        assert_ok!(block_takes(executor(0).public(), Call::settle { settlement }));
        advance(1);
        assert_ok!(block_takes(ALICE, call(2)));
    });
}
