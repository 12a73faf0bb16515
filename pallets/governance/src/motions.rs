//! Opening, counting and closing motions.

use crate::*;
use alloc::boxed::Box;
use codec::{Decode, Encode};
use frame_support::{ensure, traits::Get};
use frame_system::{ensure_signed, pallet_prelude::OriginFor};
use pallet_collective::{Members, ProposalCount, Voting};
use sp_runtime::{DispatchError, SaturatedConversion, traits::Hash as _};
use tacit_protocol::*;

/// The start of `pallet_collective::Votes`, whose fields are private.
#[derive(Decode)]
struct Ballots<A> {
    _index: MotionId,
    threshold: u32,
    ayes: Voters<A>,
    nays: Voters<A>,
}

impl<T: Config> Pallet<T> {
    fn now() -> BlockNumber {
        frame_system::Pallet::<T>::block_number().saturated_into()
    }

    fn seats() -> u32 {
        Members::<T>::decode_len().unwrap_or_default().saturated_into()
    }

    pub(crate) fn ensure_governor(origin: OriginFor<T>) -> Result<T::AccountId, DispatchError> {
        let signer = ensure_signed(origin)?;
        ensure!(Council::<T>::is_member(&signer), Error::<T>::NotGovernor);
        Ok(signer)
    }

    /// A motion that still takes votes.
    pub(crate) fn find(wanted: impl Fn(&MotionOf<T>) -> bool) -> Option<(MotionOf<T>, T::Hash)> {
        Open::<T>::get().into_iter().find(|(motion, _)| wanted(motion) && Self::now() <= motion.end)
    }

    pub(crate) fn open(
        proposer: T::AccountId,
        call: Box<CallOf<T>>,
        digest: Hash,
    ) -> Result<MotionId, DispatchError> {
        let (mut open, id) = (Open::<T>::get(), ProposalCount::<T>::get());
        let own = open.iter().filter(|(motion, _)| motion.proposer == proposer).count();
        ensure!(own < MOTIONS_PER_GOVERNOR as usize, Error::<T>::TooManyMotions);
        let proposal = Box::new(CallOf::<T>::from(Call::enact { motion: id, call }));
        let end = Self::now().saturating_add(T::MotionDuration::get().saturated_into());
        let motion = Motion { id, digest, proposer: proposer.clone(), end };
        open.try_push((motion, T::Hashing::hash_of(&proposal)))
            .or(Err(Error::<T>::TooManyMotions))?;
        Open::<T>::put(open);
        let threshold = supermajority(Self::seats());
        Council::<T>::do_propose_proposed(proposer, threshold, proposal, MAX_CALL_BYTES)?;
        Ok(id)
    }

    /// A motion needs the supermajority of the members that it began with, and of those there are now.
    pub(crate) fn count(hash: T::Hash) -> Option<Count<T::AccountId>> {
        let ballots =
            Voting::<T>::get(hash)?.using_encoded(|mut bytes| Ballots::decode(&mut bytes));
        let Ballots { threshold, ayes, nays, .. } = ballots.ok()?;
        Some(Count { ayes, nays, needed: threshold.max(supermajority(Self::seats())) })
    }

    /// Returns whether this vote passed the motion.
    pub(crate) fn cast(
        governor: T::AccountId,
        id: MotionId,
        approve: bool,
    ) -> Result<bool, DispatchError> {
        let (_, hash) = Self::find(|motion| motion.id == id).ok_or(Error::<T>::NotOpen)?;
        Council::<T>::do_vote(governor, hash, id, approve)?;
        let Count { ayes, nays, needed } = Self::count(hash).ok_or(Error::<T>::NotOpen)?;
        let has_passed = ayes.len() >= needed as usize;
        if has_passed {
            Council::<T>::do_close(hash, id, T::MaxProposalWeight::get(), MAX_CALL_BYTES)
                .map_err(|failure| failure.error)?;
        } else if Self::seats().saturating_sub(nays.len() as u32) < needed {
            Self::close_unenacted(id, hash, Verdict::Rejected);
        }
        Ok(has_passed)
    }

    pub(crate) fn expire_oldest() {
        if let Some((motion, hash)) = Open::<T>::get().first().filter(|it| it.0.end < Self::now()) {
            Self::close_unenacted(motion.id, *hash, Verdict::Expired);
        }
    }

    pub(crate) fn close_unenacted(id: MotionId, hash: T::Hash, verdict: Verdict) {
        Council::<T>::do_disapprove_proposal(hash);
        Self::record(id, verdict);
    }

    pub(crate) fn record(id: MotionId, verdict: Verdict) {
        let mut open = Open::<T>::get();
        let Some(at) = open.iter().position(|(motion, _)| motion.id == id) else { return };
        let (motion, _) = open.remove(at);
        Open::<T>::put(open);
        Closed::<T>::mutate(|closed| {
            _ = closed.force_insert_keep_right(closed.len(), (motion, verdict))
        });
        Self::deposit_event(Event::Closed { motion: id, verdict });
    }

    /// What must hold between any two calls.
    #[cfg(any(feature = "std", feature = "try-runtime"))]
    pub fn check_invariants() -> Result<(), &'static str> {
        let hashes = Open::<T>::get().into_iter().map(|(_, hash)| hash);
        ensure!(
            hashes.eq(pallet_collective::Proposals::<T>::get()),
            "the council has other motions"
        );
        Ok(())
    }
}
