//! The executor set, the batches that await it, and the quorum that closes them.
//!
//! The pallet does not know what a batch computes. Another pallet opens one with a hash of its
//! inputs, and later closes it with a hash of its results and the executors' votes.

#![cfg_attr(not(feature = "std"), no_std)]

extern crate alloc;

#[cfg(feature = "runtime-benchmarks")]
pub mod benchmarking;
mod dissent;
mod quorum;
#[cfg(test)]
mod tests;
mod weights;

pub use dissent::KEPT_BATCHES;
pub use pallet::*;
pub use quorum::QuorumError;
pub use weights::WeightInfo;

use tacit_protocol::{Batch, Hash, Vote, wire_types};

/// Weights for a runtime in a test: nothing costs anything.
#[cfg(feature = "std")]
pub struct Free;

wire_types! {
    /// An executor's signature on results other than those that settled.
    pub struct Dissent {
        /// How many batches it has dissented on. The other fields are of the latest.
        pub count: u32,
        /// The id of the executor set at the time.
        pub set: u32,
        /// The batch.
        pub batch: Batch,
        /// The hash of the results that settled.
        pub settled: Hash,
        /// What the executor signed.
        pub vote: Vote,
    }
}

#[frame_support::pallet]
pub mod pallet {
    use super::*;
    use alloc::{collections::BTreeSet, vec::Vec};
    use frame_support::pallet_prelude::*;
    use frame_system::{ensure_authorized, pallet_prelude::*};
    use sp_core::{H256, sr25519};
    use tacit_protocol::{BatchId, ClosedBatch, ExecutorSet, MAX_EXECUTORS};

    const STORAGE_VERSION: StorageVersion = StorageVersion::new(1);

    /// The keys of an executor set.
    pub type Members = BoundedVec<[u8; 32], ConstU32<MAX_EXECUTORS>>;

    #[pallet::pallet]
    #[pallet::storage_version(STORAGE_VERSION)]
    pub struct Pallet<T>(_);

    #[pallet::config]
    pub trait Config: frame_system::Config<Hash = H256, RuntimeEvent: From<Event<Self>>> {
        /// Who may replace the executor set.
        type SetOrigin: EnsureOrigin<Self::RuntimeOrigin>;
        /// The most batches that may await results at once.
        #[pallet::constant]
        type MaxOpenBatches: Get<u32>;
        /// The cost of this pallet's calls.
        type WeightInfo: WeightInfo;
    }

    /// The current executors.
    #[pallet::storage]
    pub type Set<T> = StorageValue<_, ExecutorSet, ValueQuery>;

    /// The batches that await results, oldest first.
    #[pallet::storage]
    pub type OpenBatches<T: Config> =
        StorageValue<_, BoundedVec<Batch, T::MaxOpenBatches>, ValueQuery>;

    /// The number of the next batch.
    #[pallet::storage]
    pub type NextBatch<T> = StorageValue<_, BatchId, ValueQuery>;

    /// Each executor's latest dissent. It outlasts the executor's membership.
    #[pallet::storage]
    pub type Evidence<T> = StorageMap<_, Blake2_128Concat, [u8; 32], Dissent>;

    /// The set before the current one, so that a change of executors does not wipe out a dissent.
    #[pallet::storage]
    pub type PreviousSet<T> = StorageValue<_, ExecutorSet>;

    /// The batches and runs that closed last, by the hash of their inputs.
    #[pallet::storage]
    pub type Closed<T> = StorageMap<_, Blake2_128Concat, Hash, ClosedBatch>;

    /// Those hashes, as a ring.
    #[pallet::storage]
    pub type ClosedRing<T> = StorageMap<_, Twox64Concat, u32, Hash>;

    /// The place in that ring of the next batch to close.
    #[pallet::storage]
    pub type NextClosed<T> = StorageValue<_, u32, ValueQuery>;

    #[pallet::event]
    #[pallet::generate_deposit(pub(crate) fn deposit_event)]
    pub enum Event<T: Config> {
        /// The executor set was replaced.
        SetChanged { id: u32 },
        /// A batch awaits results.
        BatchOpened { batch: BatchId, inputs: Hash },
        /// A majority agreed on a batch's results.
        BatchClosed { batch: BatchId, results: Hash },
        /// An executor signed other results than the majority's.
        Dissented { executor: [u8; 32], batch: BatchId },
    }

    #[pallet::error]
    pub enum Error<T> {
        /// A set needs at least one executor.
        EmptySet,
        /// An executor is listed twice.
        RepeatedExecutor,
        /// The batch has not closed, or closed too long ago.
        UnknownBatch,
        /// The vote is for the results that settled, is excused, or is on record already.
        NoDissent,
        /// The vote is from no executor, or is wrongly signed.
        BadVote,
    }

    #[pallet::genesis_config]
    #[derive(frame_support::DefaultNoBound)]
    pub struct GenesisConfig<T: Config> {
        /// The first executors.
        pub executors: Vec<sr25519::Public>,
        #[serde(skip)]
        pub _runtime: PhantomData<T>,
    }

    #[pallet::genesis_build]
    impl<T: Config> BuildGenesisConfig for GenesisConfig<T> {
        fn build(&self) {
            if !self.executors.is_empty() {
                let keys: Vec<_> = self.executors.iter().map(|key| key.0).collect();
                let members = keys.try_into().expect("genesis must not exceed the most executors");
                Pallet::<T>::replace_set(members).expect("genesis executors must be distinct");
            }
        }
    }

    #[pallet::hooks]
    impl<T: Config> Hooks<BlockNumberFor<T>> for Pallet<T> {
        #[cfg(feature = "try-runtime")]
        fn try_state(_: BlockNumberFor<T>) -> Result<(), sp_runtime::TryRuntimeError> {
            Self::check_invariants().map_err(Into::into)
        }
    }

    #[pallet::call]
    impl<T: Config> Pallet<T> {
        /// Replaces the executor set. The old set need not agree; the new one takes over its open
        /// batches.
        #[pallet::call_index(0)]
        #[pallet::weight((Pallet::<T>::set_executors_weight(), DispatchClass::Operational))]
        pub fn set_executors(origin: OriginFor<T>, members: Members) -> DispatchResult {
            T::SetOrigin::ensure_origin(origin)?;
            Self::replace_set(members)
        }

        /// Puts on record a dissenting `vote` that the settlement of the batch or run with these
        /// `inputs` did not carry. An executor sends it.
        #[pallet::call_index(1)]
        #[pallet::weight(Pallet::<T>::dissent_weight())]
        pub fn record_dissent(origin: OriginFor<T>, inputs: Hash, vote: Vote) -> DispatchResult {
            ensure_authorized(origin)?;
            let (mut closed, executor) = Self::check_dissent(&inputs, &vote)?;
            Self::put_on_record(&mut closed, executor, vote);
            Closed::<T>::insert(inputs, closed);
            Ok(())
        }
    }

    fn are_distinct(members: &Members) -> bool {
        BTreeSet::from_iter(members).len() == members.len()
    }

    impl<T: Config> Pallet<T> {
        /// Replaces the executor set.
        pub fn replace_set(members: Members) -> DispatchResult {
            ensure!(!members.is_empty(), Error::<T>::EmptySet);
            ensure!(are_distinct(&members), Error::<T>::RepeatedExecutor);
            let previous = Set::<T>::get();
            let id = previous.id.wrapping_add(1);
            if !previous.members.is_empty() {
                PreviousSet::<T>::put(previous);
            }
            Set::<T>::put(ExecutorSet { id, members });
            Self::deposit_event(Event::SetChanged { id });
            Ok(())
        }

        /// What must hold between any two calls.
        #[cfg(any(feature = "std", feature = "try-runtime"))]
        pub fn check_invariants() -> Result<(), &'static str> {
            let ids = OpenBatches::<T>::get().into_iter().map(|batch| batch.id);
            let are_ordered = ids.chain([NextBatch::<T>::get()]).is_sorted_by(|a, b| a < b);
            ensure!(are_ordered, "open batches are out of order");
            ensure!(are_distinct(&Set::<T>::get().members), "an executor is listed twice");
            let ring = BTreeSet::from_iter(ClosedRing::<T>::iter_values());
            ensure!(ring.len() <= KEPT_BATCHES as usize, "too many closed batches are kept");
            let are_listed = Closed::<T>::iter_keys().all(|inputs| ring.contains(&inputs));
            ensure!(are_listed, "a closed batch would be kept for good");
            Ok(())
        }
    }
}
