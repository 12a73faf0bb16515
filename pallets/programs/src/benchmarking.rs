use crate::{runs::EXPIRIES_PER_BLOCK, *};
use alloc::{boxed::Box, vec};
use codec::Decode;
use frame_benchmarking::v2::*;
use frame_support::{
    dispatch::{DispatchInfo, PostDispatchInfo},
    traits::{Get, Hooks, IsSubType},
};
use frame_system::RawOrigin;
use pallet_executors::benchmarking::{largest_set, most_votes};
use sp_runtime::traits::{AsTransactionAuthorizedOrigin, DispatchTransaction, Dispatchable};
use tacit_programs::{joint::*, *};
use tacit_protocol::{Batch, BoundedVec, Version};

const KEY_TYPE: sp_core::crypto::KeyTypeId = sp_core::crypto::KeyTypeId(*b"prty");

fn name() -> Name {
    Name::truncate_from(vec![b'a'; MAX_NAME as usize])
}

fn request(nonce: u32) -> Request {
    Request {
        version: Version::V1,
        program: name(),
        salt: KeySalt::default(),
        parts: BoundedVec::truncate_from(vec![1; MAX_PARTS as usize]),
        manifest: [0; 32],
        upload_blocks: 1,
        nonce: nonce.into(),
    }
}

/// A queued run that is not in the queue yet.
fn store_run<T: Config>(number: u32) -> Ticket<T::AccountId> {
    let (owner, request): (T::AccountId, _) = (account("owner", number, 0), request(number));
    let batch = Batch { version: Version::V1, id: number.into(), inputs: [0; 32], opened: 1 };
    let run = request.id(&owner);
    Runs::<T>::insert(run, Run { owner: owner.clone(), request, batch, bytes: 1, outcome: None });
    Ticket { run, owner, bytes: 1, deadline: BlockNumber::MAX }
}

/// Queues `count` runs, of which the last `overdue` are. Each that ends displaces an older one.
fn fill_queue<T: Config>(count: u32, overdue: u32) -> RunId {
    let ticket = |at| {
        let ticket = store_run::<T>(at);
        if at < count - overdue { ticket } else { Ticket { deadline: 0, ..ticket } }
    };
    Queue::<T>::put(BoundedVec::truncate_from((0..count).map(ticket).collect()));
    for place in 0..EXPIRIES_PER_BLOCK as u32 {
        Ended::<T>::insert(place, store_run::<T>(count + place).run);
    }
    store_run::<T>(0).run
}

fn settlement<T: Config>(run: RunId) -> Result<RunSettlement, BenchmarkError> {
    let (batch, outcome) = (Runs::<T>::get(run).ok_or("no run")?.batch, Outcome::Done([1; 32]));
    Ok(RunSettlement { run, outcome, votes: most_votes::<T>(batch, outcome.digest())? })
}

fn longest_joint_program() -> JointProgram {
    let text = BoundedVec::truncate_from(vec![b'a'; MAX_TEXT_BYTES as usize]);
    JointProgram { version: Version::V1, text, digest: [1; 32] }
}

/// A run with the most parties, `first` among them, in which only its last post is lacking.
fn store_joint_run<T: Config>(
    first: T::AccountId,
    deadline: BlockNumber,
) -> JointRun<T::AccountId> {
    let others = (1..MAX_PARTIES).map(|at| account("party", at, deadline));
    let accounts = [first.clone()].into_iter().chain(others);
    let party = |account| {
        frame_system::Pallet::<T>::inc_providers(&account);
        Participant { role: 0, account }
    };
    let parties = BoundedVec::truncate_from(accounts.map(party).collect());
    let proposal = RunProposal {
        version: Version::V1,
        program: name(),
        digest: [1; 32],
        parties,
        deadline,
        nonce: 0,
    };
    let rounds = [Round::Catalogue, Round::Keys, Round::Inputs, Round::Shares].into_iter();
    let places = rounds.flat_map(|round| (0..MAX_PARTIES as u8).map(move |party| (round, party)));
    let posts = places.filter(|&place| place != (Round::Shares, 0));
    let posts =
        posts.map(|(round, party)| Post { round, party, hash: [1; 32], signature: [1; 64] });
    let posts = BoundedVec::truncate_from(posts.collect());
    let run = JointRun {
        proposer: first,
        proposal,
        number: 0,
        opened: 0,
        posts,
        results: Some([1; 32]),
        ending: None,
    };
    JointRuns::<T>::insert(run.id(), &run);
    run.proposal.parties.iter().for_each(|it| {
        RunsOfParty::<T>::insert(&it.account, Pallet::<T>::listing_key(&run), Some(0))
    });
    run
}

#[benchmarks(where
    T: Send + Sync,
    T::RuntimeCall: From<Call<T>>
        + IsSubType<Call<T>>
        + Dispatchable<Info = DispatchInfo, PostInfo = PostDispatchInfo>,
    T::RuntimeOrigin: AsTransactionAuthorizedOrigin,
)]
mod benchmarks {
    use super::*;

    #[benchmark]
    fn register() {
        let author: T::AccountId = account("author", 0, 0);

        #[extrinsic_call]
        _(RawOrigin::Signed(author), name(), Box::new(Program::costliest()));

        assert!(Programs::<T>::contains_key(name()));
    }

    #[benchmark]
    fn submit() {
        Programs::<T>::insert(name(), Listing { author: None, program: Program::costliest() });
        fill_queue::<T>(T::MaxQueuedRuns::get() - 1, 0);
        let owner: T::AccountId = account("newcomer", 0, 0);

        #[extrinsic_call]
        _(RawOrigin::Signed(owner), request(0));

        assert!(Queue::<T>::get().is_full());
    }

    #[benchmark]
    fn settle() -> Result<(), BenchmarkError> {
        largest_set::<T>();
        let run = fill_queue::<T>(T::MaxQueuedRuns::get(), 0);
        let settlement = settlement::<T>(run)?;

        #[extrinsic_call]
        _(RawOrigin::Authorized, settlement);

        assert!(Pallet::<T>::queued(run).is_none());
        Ok(())
    }

    #[benchmark]
    fn announce() {
        let url = Url::truncate_from(vec![b'a'; Url::bound()]);
        Endpoints::<T>::insert([1; 32], Endpoint { revision: 1, url: url.clone() });

        #[extrinsic_call]
        _(RawOrigin::Authorized, [1; 32], Endpoint { revision: 2, url });

        assert!(Endpoints::<T>::get([1; 32]).is_some_and(|endpoint| endpoint.revision == 2));
    }

    #[benchmark]
    fn expire(r: Linear<0, { EXPIRIES_PER_BLOCK as u32 }>) {
        fill_queue::<T>(T::MaxQueuedRuns::get(), r);

        #[block]
        {
            Pallet::<T>::on_initialize(1u32.into());
        }

        assert_eq!(Queue::<T>::get().len() as u32, T::MaxQueuedRuns::get() - r);
    }

    #[benchmark]
    fn register_joint() {
        let author: T::AccountId = account("author", 0, 0);

        #[extrinsic_call]
        _(RawOrigin::Signed(author), name(), longest_joint_program());

        assert!(JointPrograms::<T>::contains_key(name()));
    }

    #[benchmark]
    fn propose() {
        JointPrograms::<T>::insert(
            name(),
            Listing { author: None, program: longest_joint_program() },
        );
        let [old, new] =
            [0, 100].map(|deadline| store_joint_run::<T>(account("party", 0, deadline), deadline));
        JointRuns::<T>::remove(new.id());
        JointPlaces::<T>::insert((None::<MemberId>, 0), old.id());

        #[extrinsic_call]
        _(RawOrigin::Signed(new.proposer.clone()), new.proposal.clone());

        assert_eq!([old, new].map(|run| JointRuns::<T>::contains_key(run.id())), [false, true]);
    }

    #[benchmark]
    fn post() -> Result<(), BenchmarkError> {
        let key = sp_io::crypto::sr25519_generate(KEY_TYPE, None);
        let sender = T::AccountId::decode(&mut &key.0[..]).map_err(|_| "no account")?;
        let run = store_joint_run::<T>(sender.clone(), 100);
        let mut share = Post { round: Round::Shares, party: 0, hash: [1; 32], signature: [0; 64] };
        let message = share.signed(&Executors::<T>::genesis(), &run.hash());
        share.signature = sp_io::crypto::sr25519_sign(KEY_TYPE, &key, &message).ok_or("no key")?.0;

        #[extrinsic_call]
        _(RawOrigin::Signed(sender), run.id(), share);

        assert!(JointRuns::<T>::get(run.id()).is_some_and(|run| run.posts.is_full()));
        Ok(())
    }

    /// An executor's call and an account's, which bounds either.
    #[benchmark]
    fn check_program_call() -> Result<(), BenchmarkError> {
        let executor = largest_set::<T>();
        let executor = T::AccountId::decode(&mut &executor[..]).map_err(|_| "no account")?;
        let owner: T::AccountId = account("newcomer", 0, 0);
        frame_system::Pallet::<T>::inc_providers(&owner);
        let settlement = settlement::<T>(store_run::<T>(0).run)?;
        let calls: [(_, T::RuntimeCall); 2] = [
            (executor, Call::settle { settlement }.into()),
            (owner, Call::submit { request: request(0) }.into()),
        ];

        #[block]
        {
            for (signer, call) in calls {
                let (origin, info) = (RawOrigin::Signed(signer).into(), DispatchInfo::default());
                CheckProgramCall::<T>::default()
                    .validate_and_prepare(origin, &call, &info, 0, 0)
                    .map_err(<&str>::from)?;
            }
        }

        assert_eq!(CallsInBlock::<T>::get(), 1);
        Ok(())
    }
}
