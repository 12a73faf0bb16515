//! Each benchmark needs a genesis that has the verifying keys.

use crate::*;
use alloc::{boxed::Box, vec::Vec};
use frame_benchmarking::v2::*;
use frame_support::{
    traits::{EnsureOrigin, Hooks},
    weights::Weight,
};
use tacit_circuits::keys::{MAX_SLOTS, Point, VerifyingKey};
use tacit_ckks::ledger::PublicKey;
use tacit_protocol::{BoundedVec, StatementKind, Version, hash, key_hash};

/// The statement whose verifying key is the largest.
const KIND: StatementKind = StatementKind::Refresh;
const NO_KEYS: &str = "genesis has no verifying keys";

#[benchmarks]
mod benchmarks {
    use super::*;

    /// It also retires the key before the last.
    #[benchmark]
    fn set_key() -> Result<(), BenchmarkError> {
        let origin = T::KeyOrigin::try_successful_origin().map_err(|()| "nobody may set a key")?;
        let current = Accepted::<T>::get(KIND).ok_or(NO_KEYS)?.current;
        Accepted::<T>::insert(KIND, Versions { current, previous: Some(([1; 32], 0)) });
        let slots = (0..MAX_SLOTS).rev().map(|slot| SlotBases::<T>::get((current, slot)));
        let key = VerifyingKey {
            version: Version::V1,
            kind: KIND,
            head: Heads::<T>::get(current).ok_or(NO_KEYS)?,
            slots: BoundedVec::truncate_from(slots.collect::<Option<Vec<_>>>().ok_or(NO_KEYS)?),
        };
        let id = key.id();

        #[extrinsic_call]
        _(origin as T::RuntimeOrigin, Box::new(key), 10);

        assert!(Heads::<T>::contains_key(id) && Retired::<T>::contains_key([1; 32]));
        Ok(())
    }

    #[benchmark]
    fn prepare_point() -> Result<(), BenchmarkError> {
        let id = Accepted::<T>::get(KIND).ok_or(NO_KEYS)?.current;
        let ledger_key = key_hash(&PublicKey::nobody());
        LedgerKeys::<T>::insert(ledger_key, PublicKey::nobody());

        #[block]
        {
            Pallet::<T>::key_point(&id, 0, ledger_key);
        }

        assert!(Points::<T>::contains_key(id, (ledger_key, 0)));
        Ok(())
    }

    #[benchmark]
    fn sweep(p: Linear<0, POINTS_PER_SWEEP>) {
        Retired::<T>::insert([1; 32], ());
        for key in (0..p).map(|at| hash("tacit/benchmark", &at)) {
            Points::<T>::insert([1; 32], (key, 0), Point([0; 64]));
        }

        #[block]
        {
            Pallet::<T>::on_idle(1u32.into(), Weight::MAX);
        }

        assert_eq!(Points::<T>::iter_keys().count(), 0);
    }
}
