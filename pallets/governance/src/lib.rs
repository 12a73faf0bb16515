//! Motions: calls that run with the network's authority once more than two thirds of the members'
//! governors approve.
//!
//! `pallet-collective` keeps the proposals and the votes, and its origin is what lets a call run. This
//! pallet is the only way into it. It fixes the threshold, closes a motion at its deciding vote, and
//! limits each governor's open motions, so that one cannot fill the list to block its own removal.

#![cfg_attr(not(feature = "std"), no_std)]

extern crate alloc;

pub mod api;
#[cfg(feature = "runtime-benchmarks")]
pub mod benchmarking;
mod motions;
#[cfg(test)]
mod tests;
mod weights;

pub use pallet::*;
pub use weights::WeightInfo;

/// The most motions that one governor may have open.
pub const MOTIONS_PER_GOVERNOR: u32 = 8;
/// The most open motions.
pub const MAX_MOTIONS: u32 = MOTIONS_PER_GOVERNOR * tacit_protocol::MAX_MEMBERS;
/// The longest call. A verifying key is 525 KB; a runtime goes by its hash.
pub const MAX_CALL_BYTES: u32 = 600_000;
/// How many closed motions' verdicts are kept.
const KEPT_VERDICTS: u32 = 64;

type Council<T> = pallet_collective::Pallet<T>;

#[frame_support::pallet]
pub mod pallet {
    use super::*;
    use alloc::boxed::Box;
    use frame_support::pallet_prelude::*;
    use frame_system::{RawOrigin, pallet_prelude::*};
    use sp_runtime::traits::Dispatchable;
    use tacit_protocol::{Motion, MotionId, Verdict, motion_digest};

    const STORAGE_VERSION: StorageVersion = StorageVersion::new(1);

    #[pallet::pallet]
    #[pallet::storage_version(STORAGE_VERSION)]
    pub struct Pallet<T>(_);

    #[pallet::config]
    pub trait Config:
        frame_system::Config<
            RuntimeEvent: From<Event<Self>>,
            RuntimeCall: From<Call<Self>> + From<frame_system::Call<Self>>,
        > + pallet_collective::Config<Proposal = <Self as frame_system::Config>::RuntimeCall>
    {
        /// The council's origin, when more than two thirds of it approve.
        type Supermajority: EnsureOrigin<OriginFor<Self>>;
        /// The cost of this pallet's work.
        type WeightInfo: WeightInfo;
    }

    pub(crate) type CallOf<T> = <T as frame_system::Config>::RuntimeCall;
    pub(crate) type WeightOf<T> = <T as Config>::WeightInfo;
    pub(crate) type MotionOf<T> = Motion<<T as frame_system::Config>::AccountId>;

    /// The open motions, oldest first, each with the hash that the council knows it by.
    #[pallet::storage]
    pub type Open<T: Config> =
        StorageValue<_, BoundedVec<(MotionOf<T>, T::Hash), ConstU32<MAX_MOTIONS>>, ValueQuery>;

    /// The motions that closed last, oldest first.
    #[pallet::storage]
    pub type Closed<T: Config> =
        StorageValue<_, BoundedVec<(MotionOf<T>, Verdict), ConstU32<KEPT_VERDICTS>>, ValueQuery>;

    #[pallet::event]
    #[pallet::generate_deposit(pub(crate) fn deposit_event)]
    pub enum Event<T: Config> {
        /// A motion has ended.
        Closed { motion: MotionId, verdict: Verdict },
    }

    #[pallet::error]
    pub enum Error<T> {
        /// Only a member's governor may do that.
        NotGovernor,
        /// That motion is not open.
        NotOpen,
        /// This governor, or the network, has as many open motions as it may.
        TooManyMotions,
        /// Only its proposer may withdraw a motion.
        NotProposer,
        /// Another governor is for this motion, so it can only be voted down or expire.
        Seconded,
    }

    #[pallet::hooks]
    impl<T: Config> Hooks<BlockNumberFor<T>> for Pallet<T> {
        fn on_idle(_: BlockNumberFor<T>, limit: Weight) -> Weight {
            let close = WeightOf::<T>::close();
            if limit.any_lt(close) {
                return Weight::zero();
            }
            Self::expire_oldest();
            close
        }

        #[cfg(feature = "try-runtime")]
        fn try_state(_: BlockNumberFor<T>) -> Result<(), sp_runtime::TryRuntimeError> {
            Self::check_invariants().map_err(Into::into)
        }
    }

    #[pallet::call]
    impl<T: Config> Pallet<T> {
        /// Votes for `call`, and first opens a motion for it unless one is open.
        #[pallet::call_index(0)]
        #[pallet::weight((
            WeightOf::<T>::propose()
                .saturating_add(WeightOf::<T>::vote())
                .saturating_add(call.get_dispatch_info().call_weight),
            DispatchClass::Operational,
        ))]
        pub fn propose(origin: OriginFor<T>, call: Box<CallOf<T>>) -> DispatchResultWithPostInfo {
            use frame_support::dispatch::WithPostDispatchInfo;
            // Or one governor could keep blocks empty with heavy motions that never run.
            let own = WeightOf::<T>::propose().saturating_add(WeightOf::<T>::vote());
            let cast = Self::ensure_governor(origin).and_then(|governor| {
                let digest = call.using_encoded(motion_digest);
                let motion = match Self::find(|motion| motion.digest == digest) {
                    Some((motion, _)) => motion.id,
                    None => Self::open(governor.clone(), call, digest)?,
                };
                Self::cast(governor, motion, true)
            });
            let has_passed = cast.map_err(|error| error.with_weight(own))?;
            Ok((!has_passed).then_some(own).into())
        }

        /// Votes on a motion, or changes a vote. The deciding vote closes it.
        #[pallet::call_index(1)]
        #[pallet::weight((
            WeightOf::<T>::vote().saturating_add(T::MaxProposalWeight::get()),
            DispatchClass::Operational,
        ))]
        pub fn vote(
            origin: OriginFor<T>,
            motion: MotionId,
            approve: bool,
        ) -> DispatchResultWithPostInfo {
            use frame_support::dispatch::WithPostDispatchInfo;
            let cast =
                Self::ensure_governor(origin).and_then(|who| Self::cast(who, motion, approve));
            let has_passed = cast.map_err(|error| error.with_weight(WeightOf::<T>::vote()))?;
            Ok((!has_passed).then(WeightOf::<T>::vote).into())
        }

        /// Takes back one of the caller's motions, if nobody else is for it.
        #[pallet::call_index(2)]
        #[pallet::weight((WeightOf::<T>::close(), DispatchClass::Operational))]
        pub fn withdraw(origin: OriginFor<T>, motion: MotionId) -> DispatchResult {
            let (found, hash) = Self::find(|open| open.id == motion).ok_or(Error::<T>::NotOpen)?;
            ensure!(found.proposer == ensure_signed(origin)?, Error::<T>::NotProposer);
            // Or a member could propose its own removal, and wipe the others' votes as they come.
            let ayes = Self::count(hash).ok_or(Error::<T>::NotOpen)?.ayes;
            ensure!(ayes.iter().all(|aye| *aye == found.proposer), Error::<T>::Seconded);
            Self::close_unenacted(motion, hash, Verdict::Withdrawn);
            Ok(())
        }

        /// What the council votes on: runs a motion's `call` as root, and records the result.
        #[pallet::call_index(3)]
        #[pallet::weight((call.get_dispatch_info().call_weight, DispatchClass::Operational))]
        pub fn enact(
            origin: OriginFor<T>,
            motion: MotionId,
            call: Box<CallOf<T>>,
        ) -> DispatchResult {
            T::Supermajority::ensure_origin(origin)?;
            // Anyone can try any governor's vote, and a motion may hold a runtime, which a node would run.
            if api::is_dry_run() {
                return Ok(());
            }
            let verdict = match call.dispatch(RawOrigin::Root.into()) {
                Ok(_) => Verdict::Enacted,
                Err(failure) => Verdict::Failed(api::call_error(failure.error)),
            };
            Self::record(motion, verdict);
            Ok(())
        }
    }
}
