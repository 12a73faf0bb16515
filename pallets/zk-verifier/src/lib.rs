//! Keeps each statement's verifying key, and verifies proofs under it.
//!
//! A ledger key is 2048 public inputs. Groth16 is linear in its inputs, so the pallet folds them
//! into one point for each role that the key can play, and keeps that point. Points belong to one
//! verifying key, and are rebuilt on first use under a new one.

#![cfg_attr(not(feature = "std"), no_std)]

extern crate alloc;

pub mod api;
mod backend;
#[cfg(feature = "runtime-benchmarks")]
mod benchmarking;
#[cfg(feature = "std")]
pub mod cache;
mod claims;
#[cfg(test)]
mod tests;
mod weights;

#[cfg(feature = "std")]
pub use backend::groth_16::HostFunctions;
pub use backend::{Backend, Host, Wasm};
pub use claims::VerifyError;
pub use pallet::*;
pub use weights::WeightInfo;

use tacit_protocol::{BlockNumber, Hash, wire_types};

wire_types! {
    /// The verifying keys that one statement's proofs may name.
    #[derive(Copy)]
    pub struct Versions {
        /// The key that wallets should prove for.
        pub current: Hash,
        /// The key before it, and the last block that accepts it.
        pub previous: Option<(Hash, BlockNumber)>,
    }
}

#[frame_support::pallet]
pub mod pallet {
    use super::*;
    use alloc::{boxed::Box, vec::Vec};
    use frame_support::pallet_prelude::*;
    use frame_system::pallet_prelude::*;
    use sp_runtime::SaturatedConversion;
    use tacit_circuits::keys::{Bases, KeyHead, MAX_SLOTS, Point, VerifyingKey, development};
    use tacit_ckks::ledger::PublicKey;
    use tacit_protocol::StatementKind;

    const STORAGE_VERSION: StorageVersion = StorageVersion::new(1);
    /// Points of a retired key that one idle block deletes.
    pub(crate) const POINTS_PER_SWEEP: u32 = 128;

    #[pallet::pallet]
    #[pallet::storage_version(STORAGE_VERSION)]
    pub struct Pallet<T>(_);

    #[pallet::config]
    pub trait Config: frame_system::Config<RuntimeEvent: From<Event<Self>>> {
        /// Where the curve arithmetic runs.
        type Backend: Backend;
        /// Who may replace a verifying key.
        type KeyOrigin: EnsureOrigin<Self::RuntimeOrigin>;
        /// The cost of this pallet's work.
        type WeightInfo: WeightInfo;
    }

    /// Whether this is a development chain. Only genesis sets it.
    #[pallet::storage]
    pub type Development<T> = StorageValue<_, bool, ValueQuery>;

    /// The keys that each statement accepts.
    #[pallet::storage]
    pub type Accepted<T> = StorageMap<_, Twox64Concat, StatementKind, Versions>;

    /// The part of each verifying key that every verification reads.
    #[pallet::storage]
    pub type Heads<T> = StorageMap<_, Identity, Hash, KeyHead>;

    /// The bases of each verifying key's polynomial inputs, by slot.
    #[pallet::storage]
    pub type SlotBases<T> = StorageMap<_, Identity, (Hash, u32), Bases>;

    /// Every ledger key, by its hash.
    #[pallet::storage]
    pub type LedgerKeys<T> = StorageMap<_, Identity, Hash, PublicKey>;

    /// Under each verifying key, the prepared point of a ledger key in a slot.
    #[pallet::storage]
    pub type Points<T> = StorageDoubleMap<_, Identity, Hash, Identity, (Hash, u32), Point>;

    /// Verifying keys whose points are still to be deleted.
    #[pallet::storage]
    pub type Retired<T> = StorageMap<_, Identity, Hash, ()>;

    #[pallet::event]
    #[pallet::generate_deposit(fn deposit_event)]
    pub enum Event<T: Config> {
        /// A statement has a new verifying key.
        KeySet { statement: StatementKind, id: Hash },
    }

    #[pallet::error]
    pub enum Error<T> {
        /// The verifying key has the wrong shape, or a point that is no proper group element.
        MalformedKey,
        /// Only a development chain accepts a development key.
        DevelopmentKey,
        /// That verifying key is already the current one.
        KeyUnchanged,
    }

    #[pallet::genesis_config]
    #[derive(frame_support::DefaultNoBound)]
    pub struct GenesisConfig<T: Config> {
        /// Marks a development chain.
        pub development: bool,
        /// SCALE-encoded verifying keys.
        pub keys: Vec<sp_core::Bytes>,
        #[serde(skip)]
        pub _runtime: PhantomData<T>,
    }

    #[pallet::genesis_build]
    impl<T: Config> BuildGenesisConfig for GenesisConfig<T> {
        fn build(&self) {
            Development::<T>::put(self.development);
            for bytes in &self.keys {
                let key = codec::DecodeAll::decode_all(&mut &bytes[..]);
                Pallet::<T>::install(key.expect("a genesis verifying key must decode"), 0)
                    .expect("a genesis verifying key must be acceptable");
            }
        }
    }

    #[pallet::hooks]
    impl<T: Config> Hooks<BlockNumberFor<T>> for Pallet<T> {
        fn on_idle(_: BlockNumberFor<T>, limit: Weight) -> Weight {
            let sweep = T::WeightInfo::sweep(POINTS_PER_SWEEP);
            if limit.any_lt(sweep) {
                return Weight::zero();
            }
            let Some(id) = Retired::<T>::iter_keys().next() else {
                return T::WeightInfo::sweep(0);
            };
            if Points::<T>::clear_prefix(id, POINTS_PER_SWEEP, None).maybe_cursor.is_none() {
                Retired::<T>::remove(id);
            }
            sweep
        }
    }

    #[pallet::call]
    impl<T: Config> Pallet<T> {
        /// Makes `key` its statement's verifying key. The key that it replaces is accepted for
        /// `overlap` more blocks, so that payments under way survive.
        #[pallet::call_index(0)]
        #[pallet::weight((T::WeightInfo::set_key(), DispatchClass::Operational))]
        pub fn set_key(
            origin: OriginFor<T>,
            key: Box<VerifyingKey>,
            overlap: BlockNumber,
        ) -> DispatchResult {
            T::KeyOrigin::ensure_origin(origin)?;
            Self::install(*key, overlap)
        }
    }

    impl<T: Config> Pallet<T> {
        pub(crate) fn now() -> BlockNumber {
            frame_system::Pallet::<T>::block_number().saturated_into()
        }

        fn install(key: VerifyingKey, overlap: BlockNumber) -> DispatchResult {
            let (id, old) = (key.id(), Accepted::<T>::get(key.kind));
            ensure!(key.is_valid(), Error::<T>::MalformedKey);
            ensure!(
                Development::<T>::get() || !development::contains(&key),
                Error::<T>::DevelopmentKey
            );
            ensure!(old.is_none_or(|old| old.current != id), Error::<T>::KeyUnchanged);

            if let Some((oldest, _)) = old.and_then(|old| old.previous) {
                Heads::<T>::remove(oldest);
                (0..MAX_SLOTS).for_each(|slot| SlotBases::<T>::remove((oldest, slot)));
                Retired::<T>::insert(oldest, ());
            }
            Retired::<T>::remove(id);
            Heads::<T>::insert(id, key.head);
            (0..)
                .zip(key.slots)
                .for_each(|(slot, bases)| SlotBases::<T>::insert((id, slot), bases));
            let previous = old.map(|old| (old.current, Self::now().saturating_add(overlap)));
            Accepted::<T>::insert(key.kind, Versions { current: id, previous });
            Self::deposit_event(Event::KeySet { statement: key.kind, id });
            Ok(())
        }
    }
}
