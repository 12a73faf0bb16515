//! The transaction extensions.

use super::{party::transfer_of, *};
use codec::Encode;
use frame_support::dispatch::GetDispatchInfo;
use frame_system::CheckNonce;
use sp_core::Pair;
use sp_runtime::{
    traits::DispatchTransaction,
    transaction_validity::{
        InvalidTransaction, TransactionSource, TransactionValidity, TransactionValidityError,
    },
};

fn validate(
    source: TransactionSource,
    signer: &AccountId32,
    call: &Call<Test>,
) -> TransactionValidity {
    let extensions =
        (CheckCaller::default(), CheckNonce::<Test>::from(0), CheckLedgerCall::default());
    let extensions: (CheckCaller<Test>, _, CheckLedgerCall<Test>) = extensions;
    let (origin, call) = (RuntimeOrigin::signed(signer.clone()), RuntimeCall::from(call.clone()));
    let info = call.get_dispatch_info();
    extensions.validate_only(origin, &call, &info, 0, source, 0).map(|(validity, ..)| validity)
}

pub fn pool(signer: &AccountId32, call: &Call<Test>) -> TransactionValidity {
    validate(TransactionSource::External, signer, call)
}

pub fn refused(error: LedgerError) -> TransactionValidityError {
    InvalidTransaction::Custom(error.encode()[0]).into()
}

#[test]
fn real_proofs_are_checked_at_the_pool_even_when_chained() {
    RealProofs::set(true);
    with_parties(|alice, bob, bank| {
        fund(bank, alice, 100);
        let mut first = alice.transfer_call(EUR, &bob.account, 10, None);
        let mut second =
            alice.transfer_call(EUR, &bob.account, 20, Some(&transfer_of(&mut first).step));
        let third = alice.withdraw_call(EUR, 30, Some(&transfer_of(&mut second).step));
        let calls = [first, second, third];
        for call in &calls {
            frame_support::assert_storage_noop!(assert!(
                pool(&alice.account, call).unwrap().propagate
            ));
            let mut forged = call.clone();
            let (Call::transfer { proof, .. } | Call::withdraw { proof, .. }) = &mut forged else {
                panic!()
            };
            proof.c = proof.a;
            assert_noop!(pool(&alice.account, &forged), refused(LedgerError::InvalidProof));
        }
        let [first, second, third] =
            calls.each_ref().map(|call| pool(&alice.account, call).unwrap());
        assert!(first.requires.is_empty());
        assert_eq!(
            [&second.requires[..], &third.requires[..]],
            [&first.provides[1..], &second.provides[1..]]
        );
        calls.iter().for_each(|call| alice.send(call.clone()).unwrap());
        assert_noop!(pool(&alice.account, &calls[0]), refused(LedgerError::IdUsed));
        assert_eq!((alice.balance(EUR), bob.balance(EUR)), (40, 30));
    });
}

#[test]
fn a_newcomer_may_only_register_and_only_where_registration_is_open() {
    with_chain(|| {
        let (mut newcomer, no_account) = (Party::new(1), Err(InvalidTransaction::Payment.into()));
        let register = newcomer.register_call();
        assert_eq!(pool(&newcomer.account, &Call::seal { asset: EUR, page: 0 }), no_account);
        OpenRegistration::set(false);
        assert_eq!(pool(&newcomer.account, &register), no_account);
        OpenRegistration::set(true);
        assert_ok!(pool(&newcomer.account, &register));
    });
}

#[test]
fn a_full_queue_holds_a_call_back_from_blocks_and_leaves_it_in_the_pool() {
    MaxPendingTerms::set(2);
    with_parties(|alice, bob, bank| {
        fund(bank, alice, 100);
        assert_ok!(bank.issue(EUR, bob, 1));
        let call = alice.transfer_call(EUR, &bob.account, 1, None);
        frame_support::assert_storage_noop!(pool(&alice.account, &call).unwrap());
        let in_block = || validate(TransactionSource::InBlock, &alice.account, &call);
        assert_noop!(in_block(), InvalidTransaction::ExhaustsResources);
        drain();
        assert_eq!(in_block().unwrap().provides, pool(&alice.account, &call).unwrap().provides);
    });
}

#[test]
fn only_an_executors_report_of_a_new_dissent_enters_the_pool() {
    type Quorum = pallet_executors::Pallet<Test>;
    with_parties(|alice, _, _| {
        let version = tacit_protocol::Version::V1;
        let batch = Batch { version, id: 99, inputs: [7; 32], opened: 1 };
        let set = pallet_executors::Set::<Test>::get();
        let vote = |at: u32, results| {
            let digest = batch.digest(&Quorum::genesis(), set.id, &results);
            Vote { executor: at, results, signature: executor(at).sign(&digest).0 }
        };
        let agreeing = (0..set.majority() as u32).map(|at| vote(at, [1; 32]));
        let agreeing = Votes::truncate_from(agreeing.collect());
        assert_ok!(Quorum::count_votes(batch, [1; 32], &agreeing, Excused::Nothing));

        let report = |signer: &AccountId32, vote: Vote| {
            let call =
                pallet_executors::Call::<Test>::record_dissent { inputs: batch.inputs, vote };
            let (origin, call) = (RuntimeOrigin::signed(signer.clone()), RuntimeCall::from(call));
            let (info, source) = (call.get_dispatch_info(), TransactionSource::External);
            (CheckCaller::<Test>::default(), CheckNonce::<Test>::from(0))
                .validate_only(origin, &call, &info, 0, source, 0)
                .map(|(validity, ..)| validity.provides)
        };
        let [first, second] = [0, 1].map(|at| AccountId32::from(executor(at).public()));
        let lie = vote(2, [2; 32]);
        let framed = Vote { executor: 1, ..lie.clone() };
        assert_noop!(report(&alice.account, lie.clone()), InvalidTransaction::BadSigner);
        assert_noop!(report(&first, framed), InvalidTransaction::BadProof);
        assert_eq!(report(&first, lie.clone()).unwrap(), report(&second, lie.clone()).unwrap());

        let origin = frame_system::RawOrigin::Authorized.into();
        assert_ok!(Quorum::record_dissent(origin, batch.inputs, lie.clone()));
        assert_noop!(report(&first, lie), InvalidTransaction::Stale);
    });
}

#[test]
fn only_an_executors_right_settlement_enters_the_pool() {
    with_parties(|alice, _, bank| {
        assert_ok!(bank.issue(EUR, alice, 5));
        next_block();
        let batch = open_batches()[0];
        let call = |results| Call::settle { settlement: settlement(&batch, results, 3) };
        let (right, wrong) = (call(results(&batch)), call(vec![Default::default()]));
        let [first, second] = [0, 1].map(|at| AccountId32::from(executor(at).public()));

        assert_noop!(pool(&alice.account, &right), InvalidTransaction::BadSigner);
        assert_noop!(pool(&first, &wrong), refused(LedgerError::WrongResults));
        let validity = pool(&first, &right).unwrap();
        assert!(!validity.propagate && validity.requires.is_empty());
        assert_eq!(pool(&second, &right).unwrap().provides, validity.provides);
        let by_digest = |results| Call::settle_by_digest {
            batch: batch.id,
            votes: settlement(&batch, results, 2).votes,
        };
        assert_noop!(
            pool(&alice.account, &by_digest(results(&batch))),
            InvalidTransaction::BadSigner
        );
        assert_noop!(pool(&first, &by_digest(vec![])), refused(LedgerError::WrongResults));
        assert_eq!(pool(&first, &by_digest(results(&batch))).unwrap().provides, validity.provides);
        settle_honestly(&batch);
        assert_noop!(pool(&first, &right), InvalidTransaction::Stale);
    });
}

#[test]
fn a_call_that_fails_still_pays_for_the_points_that_it_needed() {
    with_parties(|alice, bob, _| {
        let mut stale = alice.transfer_call(EUR, &bob.account, 0, None);
        transfer_of(&mut stale).step.seq += 1;
        for (call, points) in [(stale, 3), (alice.refresh_call(EUR), 2)] {
            let _ = pallet_zk_verifier::Points::<Test>::clear(u32::MAX, None);
            let before = System::block_weight().total();
            assert_ok!(validate(TransactionSource::InBlock, &alice.account, &call));
            let _ = alice.send(call);
            assert_eq!((System::block_weight().total() - before).ref_time(), points);
        }
    });
}
