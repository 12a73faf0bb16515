//! This pallet's benchmark, and the costliest votes for those of other pallets.

use crate::*;
use alloc::vec::Vec;
use frame_benchmarking::v2::*;
use frame_support::traits::EnsureOrigin;
use sp_core::crypto::key_types::DUMMY;
use sp_io::crypto::{sr25519_generate, sr25519_sign};
use tacit_protocol::{ExecutorSet, MAX_EXECUTORS, Votes};

/// Installs the largest set, and returns its last member.
pub fn largest_set<T: Config>() -> [u8; 32] {
    let keys: [_; MAX_EXECUTORS as usize] =
        core::array::from_fn(|_| sr25519_generate(DUMMY, None).0);
    Set::<T>::put(ExecutorSet { id: 1, members: Members::truncate_from(keys.into()) });
    keys[keys.len() - 1]
}

/// A vote from each member of [`largest_set`]. The least majority is for `results`, and the rest
/// leave evidence.
pub fn most_votes<T: Config>(batch: Batch, results: Hash) -> Result<Votes, BenchmarkError> {
    let set = Set::<T>::get();
    let vote = |(executor, &key): (u32, &[u8; 32])| {
        let results = if (executor as usize) < set.majority() { results } else { [0xff; 32] };
        let digest = batch.digest(&Pallet::<T>::genesis(), set.id, &results);
        Some(Vote { executor, results, signature: sr25519_sign(DUMMY, &key.into(), &digest)?.0 })
    };
    let votes: Option<Vec<_>> = (0..).zip(&set.members).map(vote).collect();
    Ok(Votes::truncate_from(votes.ok_or("the keystore lacks an executor's key")?))
}

#[benchmarks]
mod benchmarks {
    use super::*;

    #[benchmark]
    fn set_executors() -> Result<(), BenchmarkError> {
        let origin = T::SetOrigin::try_successful_origin().map_err(|()| "nobody may set them")?;
        largest_set::<T>();

        #[extrinsic_call]
        _(origin as T::RuntimeOrigin, Set::<T>::get().members);

        assert_eq!(Set::<T>::get().id, 2);
        Ok(())
    }
}
