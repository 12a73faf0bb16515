//! Records validators that equivocate, and goes on without members that are lost for good.
//!
//! Both calls are inherents, so they take no room in a pool and need no account. An author reports what its node has
//! seen. A recovery is a hard fork: no vote on the chain can authorize it, so a node imports it only if its own
//! operator has confirmed that checkpoint.

#![cfg_attr(not(feature = "std"), no_std)]

extern crate alloc;

pub mod api;
mod evidence;
#[cfg(test)]
mod tests;

pub use evidence::{Evidence, Header, Occasion, slot_of};
pub use pallet::*;

use alloc::vec::Vec;
use codec::{Decode, Encode};
use frame_support::inherent::{InherentIdentifier, IsFatalError};

use tacit_protocol::{Checkpoint, Hash, Seat};

/// The name of [`NodeKnowledge`] among a block's inherent data.
pub const INHERENT_IDENTIFIER: InherentIdentifier = *b"tacitval";

/// The most keys on record. A new one then displaces the one whose last fault is oldest.
const MAX_EQUIVOCATORS: u32 = 256;

/// Twice the largest header that an honest author makes, and more.
const MAX_EVIDENCE_BYTES: usize = 64 << 10;

/// What a node knows that the chain does not.
#[derive(Encode, Decode)]
pub struct NodeKnowledge<A> {
    /// The checkpoints that its operator has confirmed.
    pub checkpoints: Vec<Checkpoint<A>>,
    /// The equivocations that it has seen of late.
    pub evidence: Vec<Evidence>,
}

/// A block applies the checkpoint with this digest, which the node's operator has not confirmed.
#[derive(Debug, PartialEq, Eq, Encode, Decode)]
pub struct Unconfirmed(pub Hash);

impl IsFatalError for Unconfirmed {
    fn is_fatal_error(&self) -> bool {
        true
    }
}

/// The members, and their validators.
pub trait Roster<A> {
    /// Whether this Aura key may seal blocks.
    fn is_author(key: &[u8; 32]) -> bool;
    /// Whether this GRANDPA key may vote.
    fn is_voter(key: &[u8; 32]) -> bool;
    /// Makes these the members, and appoints their validators in this block.
    fn replace(seats: Vec<Seat<A>>) -> sp_runtime::DispatchResult;
}

#[frame_support::pallet]
pub mod pallet {
    use super::*;
    use alloc::boxed::Box;
    use frame_support::{
        pallet_prelude::*,
        storage::{TransactionOutcome, with_transaction},
    };
    use frame_system::pallet_prelude::*;
    use sp_core::H256;
    use sp_runtime::{DigestItem, SaturatedConversion, traits::Zero};
    use tacit_protocol::{BlockNumber, EquivocationKind, Equivocator, RECOVERY_ENGINE};

    const STORAGE_VERSION: StorageVersion = StorageVersion::new(1);

    #[pallet::pallet]
    #[pallet::storage_version(STORAGE_VERSION)]
    pub struct Pallet<T>(_);

    #[pallet::config]
    pub trait Config: frame_system::Config<Hash = H256, RuntimeEvent: From<Event<Self>>> {
        /// The members, and their validators.
        type Roster: Roster<Self::AccountId>;
        /// The cost of replacing the largest roster.
        type RosterWeight: Get<Weight>;
    }

    /// The keys that have equivocated, the latest last. A record outlasts its validator's membership.
    #[pallet::storage]
    pub type Equivocators<T> =
        StorageValue<_, BoundedVec<Equivocator, ConstU32<MAX_EQUIVOCATORS>>, ValueQuery>;

    /// When each of them last did, so that no fault counts twice.
    #[pallet::storage]
    pub type LastFault<T> = StorageMap<_, Blake2_128Concat, [u8; 32], Occasion>;

    /// The block that applied each checkpoint.
    #[pallet::storage]
    pub type Recoveries<T> = StorageMap<_, Identity, Hash, BlockNumber>;

    #[pallet::event]
    #[pallet::generate_deposit(fn deposit_event)]
    pub enum Event<T: Config> {
        /// A validator signed two blocks for one slot, or two votes in one round.
        Equivocated { key: [u8; 32], kind: EquivocationKind },
        /// The members went on from a checkpoint.
        Recovered { checkpoint: Hash },
    }

    #[pallet::error]
    pub enum Error<T> {
        /// The evidence shows no equivocation by a validator.
        BadEvidence,
        /// That fault, or a later one of the same key, is on record.
        OnRecord,
        /// The checkpoint is of another network or a later block, or has been applied.
        BadCheckpoint,
    }

    #[pallet::call]
    impl<T: Config> Pallet<T> {
        /// Records that a validator equivocated.
        #[pallet::call_index(0)]
        #[pallet::weight((Pallet::<T>::report_weight(), DispatchClass::Mandatory))]
        pub fn report(origin: OriginFor<T>, evidence: Box<Evidence>) -> DispatchResult {
            ensure_none(origin)?;
            Self::record(&evidence)
        }

        /// Makes a checkpoint's roster the members.
        #[pallet::call_index(1)]
        #[pallet::weight((
            T::RosterWeight::get().saturating_add(T::DbWeight::get().reads_writes(3, 2)),
            DispatchClass::Mandatory,
        ))]
        pub fn recover(
            origin: OriginFor<T>,
            checkpoint: Box<Checkpoint<T::AccountId>>,
        ) -> DispatchResult {
            ensure_none(origin)?;
            Self::apply(&checkpoint)
        }
    }

    #[pallet::inherent]
    impl<T: Config> ProvideInherent for Pallet<T> {
        type Call = Call<T>;
        type Error = Unconfirmed;

        const INHERENT_IDENTIFIER: InherentIdentifier = INHERENT_IDENTIFIER;

        /// An inherent that fails would spoil its block, so each is tried first.
        fn create_inherent(data: &InherentData) -> Option<Call<T>> {
            let NodeKnowledge { checkpoints, evidence } = Self::knowledge(data)?;
            let succeeds = |work: &dyn Fn() -> DispatchResult| {
                with_transaction(|| TransactionOutcome::Rollback(work())).is_ok()
            };
            match checkpoints.into_iter().find(|it| succeeds(&|| Self::apply(it))) {
                Some(checkpoint) => Some(Call::recover { checkpoint: checkpoint.into() }),
                None => {
                    let evidence =
                        evidence.into_iter().find(|it| succeeds(&|| Self::record(it)))?;
                    Some(Call::report { evidence: evidence.into() })
                }
            }
        }

        fn check_inherent(call: &Call<T>, data: &InherentData) -> Result<(), Unconfirmed> {
            let Call::recover { checkpoint } = call else { return Ok(()) };
            let is_confirmed =
                Self::knowledge(data).is_some_and(|it| it.checkpoints.contains(checkpoint));
            is_confirmed.then_some(()).ok_or(Unconfirmed(checkpoint.digest()))
        }

        fn is_inherent(_: &Call<T>) -> bool {
            true
        }
    }

    impl<T: Config> Pallet<T> {
        fn now() -> BlockNumber {
            frame_system::Pallet::<T>::block_number().saturated_into()
        }

        fn knowledge(data: &InherentData) -> Option<NodeKnowledge<T::AccountId>> {
            data.get_data(&INHERENT_IDENTIFIER).ok().flatten()
        }

        /// Any extrinsic's base weight covers one signature. This checks two, and hashes and stores little.
        fn report_weight() -> Weight {
            let signature = T::BlockWeights::get().get(DispatchClass::Normal).base_extrinsic;
            signature.saturating_mul(8).saturating_add(T::DbWeight::get().reads_writes(3, 3))
        }

        fn record(evidence: &Evidence) -> DispatchResult {
            let (key, kind) = evidence.charge();
            let is_validator = match kind {
                EquivocationKind::Blocks => T::Roster::is_author(&key),
                EquivocationKind::Votes => T::Roster::is_voter(&key),
            };
            let is_admissible = is_validator && evidence.encoded_size() <= MAX_EVIDENCE_BYTES;
            let occasion = is_admissible.then(|| evidence.verify()).flatten();
            let occasion = occasion.ok_or(Error::<T>::BadEvidence)?;
            ensure!(LastFault::<T>::get(key) < Some(occasion), Error::<T>::OnRecord);
            LastFault::<T>::insert(key, occasion);

            let mut all = Equivocators::<T>::get().into_inner();
            let earlier = all.extract_if(.., |it| it.key == key).next().map_or(0, |it| it.count);
            if all.len() == MAX_EQUIVOCATORS as usize {
                LastFault::<T>::remove(all.remove(0).key);
            }
            all.push(Equivocator {
                key,
                kind,
                count: earlier.saturating_add(1),
                block: Self::now(),
            });
            Equivocators::<T>::put(BoundedVec::truncate_from(all));
            Self::deposit_event(Event::Equivocated { key, kind });
            Ok(())
        }

        fn apply(checkpoint: &Checkpoint<T::AccountId>) -> DispatchResult {
            let genesis = frame_system::Pallet::<T>::block_hash(BlockNumberFor::<T>::zero());
            let digest = checkpoint.digest();
            let is_due = checkpoint.genesis == genesis.0
                && checkpoint.block.0 < Self::now()
                && !Recoveries::<T>::contains_key(digest);
            ensure!(is_due, Error::<T>::BadCheckpoint);
            T::Roster::replace(checkpoint.roster.to_vec())?;
            Recoveries::<T>::insert(digest, Self::now());
            // Every wallet reads this header, since it changes the voters.
            let item = DigestItem::Consensus(RECOVERY_ENGINE, digest.into());
            frame_system::Pallet::<T>::deposit_log(item);
            Self::deposit_event(Event::Recovered { checkpoint: digest });
            Ok(())
        }
    }
}
