//! Registered programs, and their runs.
//!
//! The chain holds a program, the hash of a run's bytes and the hash of its results. Executors hold
//! the bytes. Runs have a queue and a byte budget of their own, and take none of the batches or the
//! block space that are kept for payments.
//!
//! For a joint run, it also holds the hash of each party's message in each round.

#![cfg_attr(not(feature = "std"), no_std)]

extern crate alloc;

pub mod api;
#[cfg(feature = "runtime-benchmarks")]
mod benchmarking;
mod extension;
#[cfg(any(feature = "std", feature = "try-runtime"))]
mod invariants;
mod joint;
mod registry;
mod runs;
#[cfg(test)]
mod tests;
mod weights;

pub use extension::CheckProgramCall;
pub use pallet::*;
pub use weights::WeightInfo;

use tacit_programs::RunId;
use tacit_protocol::{BlockNumber, MemberId, wire_types};

type Executors<T> = pallet_executors::Pallet<T>;

wire_types! {
    /// A run's place in the queue.
    pub struct Ticket<A> {
        /// The run.
        pub run: RunId,
        /// Whose budget it counts against.
        pub owner: A,
        /// For how much.
        pub bytes: u64,
        /// The block at which it expires.
        pub deadline: BlockNumber,
    }

    /// How many programs a member's accounts have registered.
    #[derive(Copy, Default)]
    pub struct ProgramCount {
        /// Those that are not retired.
        pub live: u32,
        /// All of them.
        pub ever: u32,
    }
}

#[frame_support::pallet]
pub mod pallet {
    use super::*;
    use alloc::{boxed::Box, string::String, vec::Vec};
    use codec::DecodeAll;
    use frame_support::pallet_prelude::*;
    use frame_system::{ensure_authorized, pallet_prelude::*};
    use sp_runtime::{SaturatedConversion, traits::Convert};
    use tacit_programs::{
        Endpoint, Flaw, Listing, MAX_RUN_BYTES, Name, Outcome, Program, Request, Run,
        RunSettlement,
        joint::{JointProgram, JointRun, Objection, Post, Round, RunProposal},
    };

    const STORAGE_VERSION: StorageVersion = StorageVersion::new(1);

    #[pallet::pallet]
    #[pallet::storage_version(STORAGE_VERSION)]
    pub struct Pallet<T>(_);

    #[pallet::config]
    pub trait Config:
        frame_system::Config<RuntimeEvent: From<Event<Self>>> + pallet_executors::Config
    {
        /// The member that an account counts for. One that has none counts for itself.
        type Sponsor: Convert<Self::AccountId, Option<MemberId>>;
        /// The most programs that are not retired.
        #[pallet::constant]
        type MaxPrograms: Get<u32>;
        /// The most of them that are one member's, or one account's.
        #[pallet::constant]
        type MaxProgramsPerAuthor: Get<u32>;
        /// The most programs that one member may ever register, since a retired one keeps its name.
        #[pallet::constant]
        type MaxRegistrations: Get<u32>;
        /// The most runs in the queue.
        #[pallet::constant]
        type MaxQueuedRuns: Get<u32>;
        /// The most bytes that executors keep for them.
        #[pallet::constant]
        type MaxQueuedBytes: Get<u64>;
        /// One member may take this fraction of those runs and bytes: one over this number.
        #[pallet::constant]
        type QueueShares: Get<u32>;
        /// The most calls from accounts in a block. The rest of it is left to payments.
        #[pallet::constant]
        type MaxCallsPerBlock: Get<u32>;
        /// Blocks that executors have to agree, after a run's bytes are due. The bytes get no more.
        #[pallet::constant]
        type ComputeBlocks: Get<BlockNumber>;
        /// How many ended runs are remembered. Each new one then displaces the oldest.
        #[pallet::constant]
        type KeptRuns: Get<u32>;
        /// The most blocks for which a joint run is open.
        #[pallet::constant]
        type JointRunBlocks: Get<BlockNumber>;
        /// How many of one member's joint runs are remembered, and so how many it can propose in that time.
        #[pallet::constant]
        type JointRunsPerMember: Get<u32>;
        /// The cost of this pallet's work.
        type WeightInfo: WeightInfo;
    }

    /// Every program. None is ever changed or removed, so a name means one thing for good.
    #[pallet::storage]
    pub type Programs<T: Config> =
        CountedStorageMap<_, Blake2_128Concat, Name, Listing<T::AccountId>>;

    /// How many programs each account has registered and not retired.
    #[pallet::storage]
    pub type Authored<T: Config> = StorageMap<_, Blake2_128Concat, T::AccountId, u32, ValueQuery>;

    /// The runs that are queued, and those that ended last.
    #[pallet::storage]
    pub type Runs<T: Config> = StorageMap<_, Blake2_128Concat, RunId, Run<T::AccountId>>;

    /// The runs that await an outcome, oldest first.
    #[pallet::storage]
    pub type Queue<T: Config> =
        StorageValue<_, BoundedVec<Ticket<T::AccountId>, T::MaxQueuedRuns>, ValueQuery>;

    /// How many runs there have been. It numbers their batches, apart from those of payments.
    #[pallet::storage]
    pub type RunCount<T> = StorageValue<_, u64, ValueQuery>;

    /// How many calls from accounts this block holds.
    #[pallet::storage]
    pub type CallsInBlock<T> = StorageValue<_, u32, ValueQuery>;

    /// The ended runs, as a ring.
    #[pallet::storage]
    pub type Ended<T> = StorageMap<_, Twox64Concat, u32, RunId>;

    /// The place in that ring of the next run to end.
    #[pallet::storage]
    pub type NextEnded<T> = StorageValue<_, u32, ValueQuery>;

    /// Where each executor takes bytes. An entry outlasts its membership, and so bars replays.
    #[pallet::storage]
    pub type Endpoints<T> = StorageMap<_, Blake2_128Concat, [u8; 32], Endpoint>;

    /// The programs that take no new runs.
    #[pallet::storage]
    pub type Retired<T> = CountedStorageMap<_, Blake2_128Concat, Name, ()>;

    /// The member that a live program counts for, wherever its author has moved since.
    #[pallet::storage]
    pub type ProgramSponsors<T> = StorageMap<_, Blake2_128Concat, Name, MemberId>;

    /// How many programs count for each member.
    #[pallet::storage]
    pub type MemberPrograms<T> = StorageMap<_, Twox64Concat, MemberId, ProgramCount, ValueQuery>;

    /// The member that each queued run counts for. A submission clears out the runs that have ended.
    #[pallet::storage]
    pub type RunSponsors<T: Config> =
        StorageValue<_, BoundedVec<(RunId, MemberId), T::MaxQueuedRuns>, ValueQuery>;

    /// Every joint program. They share their names and their limits with the others.
    #[pallet::storage]
    pub type JointPrograms<T: Config> =
        CountedStorageMap<_, Blake2_128Concat, Name, Listing<T::AccountId, JointProgram>>;

    /// The latest joint runs of each member.
    #[pallet::storage]
    pub type JointRuns<T: Config> = StorageMap<_, Blake2_128Concat, RunId, JointRun<T::AccountId>>;

    /// Those runs, as a ring for each proposer's member. Accounts without one share a ring.
    #[pallet::storage]
    pub type JointPlaces<T> = StorageMap<_, Twox64Concat, (Option<MemberId>, u32), RunId>;

    /// The next place in each of those rings.
    #[pallet::storage]
    pub type NextJointPlace<T> = StorageMap<_, Twox64Concat, Option<MemberId>, u32, ValueQuery>;

    /// The joint runs that name each account, in the order of their big-endian deadlines. Each has its
    /// proposer's member, so that a wallet can keep one member from crowding out the others.
    #[pallet::storage]
    pub type RunsOfParty<T: Config> = StorageDoubleMap<
        _,
        Blake2_128Concat,
        T::AccountId,
        Identity,
        ([u8; 4], RunId),
        Option<MemberId>,
    >;

    #[pallet::event]
    #[pallet::generate_deposit(pub(crate) fn deposit_event)]
    pub enum Event<T: Config> {
        /// A program was registered.
        Registered { name: Name },
        /// A run awaits its bytes and its outcome.
        Submitted { run: RunId, owner: T::AccountId },
        /// A run has ended.
        Ended { run: RunId, outcome: Outcome },
        /// An executor said where it can be reached.
        Announced { executor: [u8; 32] },
        /// A program takes no new runs.
        Retired { name: Name },
        /// A joint run awaits its parties.
        Proposed { run: RunId, proposer: T::AccountId },
        /// A party has committed to a message.
        Posted { run: RunId, round: Round, party: u8 },
        /// A joint run was ended early.
        Objected { run: RunId, objection: Objection },
    }

    #[pallet::error]
    pub enum Error<T> {
        /// A name is small letters, digits and underscores, and starts with a letter.
        BadName,
        /// A program with this name exists already.
        NameTaken,
        /// The network, this member or this account has registered the most programs that it may.
        TooManyPrograms,
        /// The program is malformed.
        Malformed,
        /// The program is too deep for its parameters.
        TooDeep,
        /// The program's values can outgrow its parameters.
        TooLarge,
        /// The run has no rows, or more than its program takes.
        BadRows,
        /// The run would be too many bytes, or too much work.
        Oversized,
        /// There is no program with this name.
        UnknownProgram,
        /// The time allowed for the run's bytes is zero, or too long.
        BadUploadTime,
        /// This run was submitted already.
        RunExists,
        /// The queue of runs, or this member's share of it, is full.
        QueueFull,
        /// The run has ended already, or was never submitted.
        NotQueued,
        /// A vote is repeated, out of order, from no executor or wrongly signed.
        BadVote,
        /// No majority signed this outcome, or it is not one that executors may give yet.
        NoQuorum,
        /// The announcement does not follow the executor's last one.
        WrongRevision,
        /// The program has been retired.
        ProgramRetired,
        /// Only a program's author, or a motion, may retire it.
        NotAuthor,
        /// A joint run has two or more parties, each a different account of this network.
        BadParties,
        /// The joint run's deadline has passed, or is too far off.
        BadDeadline,
        /// This member has proposed the most joint runs that it may in a week.
        TooManyJointRuns,
        /// The joint run has ended or is past its deadline, or was never proposed.
        NotOpen,
        /// This account is not that party of the run.
        NotParty,
        /// This party has posted in that round already.
        AlreadyPosted,
        /// The run has not come to that round, or is past it.
        WrongRound,
        /// The party did not sign that message for this run.
        BadSignature,
    }

    impl<T> From<Flaw> for Error<T> {
        fn from(flaw: Flaw) -> Self {
            match flaw {
                Flaw::Malformed => Self::Malformed,
                Flaw::TooDeep(_) | Flaw::TooManyPasses(_) => Self::TooDeep,
                Flaw::TooLarge(_) => Self::TooLarge,
                Flaw::Rows(_) => Self::BadRows,
                Flaw::TooManyBytes | Flaw::TooMuchWork => Self::Oversized,
            }
        }
    }

    #[pallet::genesis_config]
    #[derive(frame_support::DefaultNoBound)]
    pub struct GenesisConfig<T: Config> {
        /// The first programs: each one's name, and its SCALE encoding.
        pub programs: Vec<(String, sp_core::Bytes)>,
        /// The first joint programs, likewise.
        pub joint_programs: Vec<(String, sp_core::Bytes)>,
        #[serde(skip)]
        pub _runtime: PhantomData<T>,
    }

    #[pallet::genesis_build]
    impl<T: Config> BuildGenesisConfig for GenesisConfig<T> {
        fn build(&self) {
            fn read<P: Decode>((name, bytes): &(String, sp_core::Bytes)) -> (Name, P) {
                let name = name.clone().into_bytes().try_into().expect("a genesis name is short");
                (name, P::decode_all(&mut &bytes[..]).expect("a genesis program reads"))
            }
            for (name, program) in self.programs.iter().map(read) {
                Pallet::<T>::list(name, None, program).expect("a genesis program is sound");
            }
            for (name, program) in self.joint_programs.iter().map(read) {
                Pallet::<T>::list_joint(name, None, program).expect("a genesis name is free");
            }
        }
    }

    #[pallet::hooks]
    impl<T: Config> Hooks<BlockNumberFor<T>> for Pallet<T> {
        fn on_initialize(now: BlockNumberFor<T>) -> Weight {
            CallsInBlock::<T>::kill();
            <T as Config>::WeightInfo::expire(Self::expire(now.saturated_into()))
        }

        fn integrity_test() {
            let shares = T::QueueShares::get();
            assert!(shares > 0 && T::MaxQueuedRuns::get() >= shares && T::KeptRuns::get() > 0);
            assert!(T::JointRunsPerMember::get() > 0);
            assert!(T::MaxQueuedBytes::get() / u64::from(shares) >= MAX_RUN_BYTES);
        }

        #[cfg(feature = "try-runtime")]
        fn try_state(_: BlockNumberFor<T>) -> Result<(), sp_runtime::TryRuntimeError> {
            Self::check_invariants().map_err(Into::into)
        }
    }

    #[pallet::call]
    impl<T: Config> Pallet<T> {
        /// Registers `program` under `name`, if its depth, scale and size fit its parameters.
        #[pallet::call_index(0)]
        #[pallet::weight(Pallet::<T>::register_weight())]
        pub fn register(origin: OriginFor<T>, name: Name, program: Box<Program>) -> DispatchResult {
            let author = ensure_signed(origin)?;
            Self::count_program(&name, &author)?;
            Self::list(name, Some(author), *program)
        }

        /// Queues a run. Its owner then sends its bytes to the executors.
        #[pallet::call_index(1)]
        #[pallet::weight(Pallet::<T>::submit_weight())]
        pub fn submit(origin: OriginFor<T>, request: Request) -> DispatchResult {
            Self::enqueue(ensure_signed(origin)?, request)
        }

        /// Ends a run with the outcome that a majority of executors signed. An executor sends it.
        #[pallet::call_index(2)]
        #[pallet::weight(Pallet::<T>::settle_weight())]
        pub fn settle(origin: OriginFor<T>, settlement: RunSettlement) -> DispatchResult {
            ensure_authorized(origin)?;
            Self::apply(settlement)
        }

        /// Says where `executor`, which sends this, takes runs' bytes and serves their results.
        #[pallet::call_index(3)]
        #[pallet::weight(<T as Config>::WeightInfo::announce())]
        pub fn announce(
            origin: OriginFor<T>,
            executor: [u8; 32],
            endpoint: Endpoint,
        ) -> DispatchResult {
            ensure_authorized(origin)?;
            ensure!(Self::is_next(&executor, &endpoint), Error::<T>::WrongRevision);
            Endpoints::<T>::insert(executor, endpoint);
            Self::deposit_event(Event::Announced { executor });
            Ok(())
        }

        /// Stops new runs of the program `name`. It keeps its name, and runs that are queued go on.
        /// Its author or a motion may do this.
        #[pallet::call_index(4)]
        #[pallet::weight(Pallet::<T>::retire_weight())]
        pub fn retire(origin: OriginFor<T>, name: Name) -> DispatchResult {
            Self::retire_program(frame_system::ensure_signed_or_root(origin)?, name)
        }

        /// Registers a joint program under `name`. Wallets check it, since they compile its text.
        #[pallet::call_index(5)]
        #[pallet::weight(Pallet::<T>::register_joint_weight())]
        pub fn register_joint(
            origin: OriginFor<T>,
            name: Name,
            program: JointProgram,
        ) -> DispatchResult {
            let author = ensure_signed(origin)?;
            Self::count_program(&name, &author)?;
            Self::list_joint(name, Some(author), program)
        }

        /// Opens a joint run. It binds no party to anything.
        #[pallet::call_index(6)]
        #[pallet::weight(Pallet::<T>::propose_weight())]
        pub fn propose(
            origin: OriginFor<T>,
            proposal: RunProposal<T::AccountId>,
        ) -> DispatchResult {
            Self::open_joint_run(ensure_signed(origin)?, proposal)
        }

        /// Commits a party of a joint run to its one message of a round.
        #[pallet::call_index(7)]
        #[pallet::weight(<T as Config>::WeightInfo::post())]
        pub fn post(origin: OriginFor<T>, run: RunId, post: Post) -> DispatchResult {
            Self::add_post(ensure_signed(origin)?, run, post)
        }

        /// Ends a joint run early. Any of its parties may, and its proposer may withdraw it.
        #[pallet::call_index(8)]
        #[pallet::weight(<T as Config>::WeightInfo::post())]
        pub fn object(origin: OriginFor<T>, run: RunId, objection: Objection) -> DispatchResult {
            Self::end_early(ensure_signed(origin)?, run, objection)
        }
    }

    impl<T: Config> Pallet<T> {
        pub(crate) fn is_next(executor: &[u8; 32], endpoint: &Endpoint) -> bool {
            let last = Endpoints::<T>::get(executor).map_or(0, |last| last.revision);
            last.checked_add(1) == Some(endpoint.revision)
        }
    }
}
