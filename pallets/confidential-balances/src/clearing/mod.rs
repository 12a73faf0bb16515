//! Cycles: the members of a circle post rows, executors sum them into positions, and the last confirmation settles all.
//!
//! Nothing touches a holding before that, so a cycle that ends in any other way moves nothing.

mod confirmations;
mod ending;
mod rows;

use crate::*;
use alloc::vec::Vec;
use frame_support::{dispatch::DispatchResult, ensure, traits::Get};
use tacit_protocol::*;

type CycleOf<T> = Cycle<<T as frame_system::Config>::AccountId>;

pub fn position<A: Clone>(id: CycleId, cycle: &Cycle<A>, owner: &A) -> CellId<A> {
    CellId { owner: owner.clone(), asset: cycle.asset, slot: Slot::Position(id) }
}

fn pinned_epochs<A>(cycle: &Cycle<A>, participant: &Participant<A>) -> Epochs {
    Epochs { owner: participant.epoch, auditor: cycle.tenure }
}

impl<T: Config> Pallet<T> {
    pub(crate) fn add_cycle(
        opener: T::AccountId,
        circle_id: CircleId,
        accounts: PerMember<T::AccountId>,
        blocks: BlockNumber,
    ) -> DispatchResult {
        let circle = Circles::<T>::get(circle_id).ok_or(Error::<T>::UnknownCircle)?;
        ensure!(circle.is_active(), Error::<T>::CircleInactive);
        let CircleTerms { name, asset, members, line_bytes } = circle.terms;
        let is_sound = accounts.len() >= 2
            && accounts.contains(&opener)
            && members.iter().filter(|it| accounts.contains(it)).eq(&accounts)
            && (1..=T::MaxCycleBlocks::get()).contains(&blocks);
        ensure!(is_sound, Error::<T>::BadCycleTerms);
        // Members who open at once end up in one cycle, and none can use up the others' room.
        let group = hash("tacit/participants/v1", &accounts);
        let mut open = OpenCycles::<T>::get(circle_id);
        ensure!(
            open.iter().all(|it| it.group != group && it.opener != opener),
            Error::<T>::CycleOpen
        );

        let id = CycleCount::<T>::get().checked_add(1).ok_or(Error::<T>::TooManyCycles)?;
        let entry = OpenCycle { cycle: id, opener: opener.clone(), group };
        open.try_push(entry).map_err(|_| Error::<T>::TooManyCycles)?;
        let participant = |account: &T::AccountId| {
            let epoch = CurrentEpoch::<T>::get(account).ok_or(Error::<T>::Corrupt)?;
            Ok(Participant { account: account.clone(), epoch, row: None, confirmed: None })
        };
        let participants =
            accounts.iter().map(participant).collect::<Result<Vec<_>, Error<T>>>()?;
        let supply = Assets::<T>::get(asset).ok_or(Error::<T>::UnknownAsset)?.supply;
        let deadline = Self::now().saturating_add(blocks);
        Self::engage(&opener, id)?;
        let cycle = Cycle {
            circle: circle_id,
            name,
            asset,
            line_bytes,
            cap: RowCap::new(supply, accounts.len()),
            tenure: Self::auditor_key(asset)?.epoch,
            opener,
            deadline,
            participants: PerMember::truncate_from(participants),
            outcome: None,
        };
        Cycles::<T>::insert(id, cycle);
        CycleCount::<T>::put(id);
        OpenCycles::<T>::insert(circle_id, open);
        RunningCycles::<T>::insert(id, ());
        Self::deposit_event(Event::CycleOpened { cycle: id, circle: circle_id, asset, deadline });
        Ok(())
    }

    /// Counts the cycle `id` against `account`, until its storage is freed.
    fn engage(account: &T::AccountId, id: CycleId) -> Result<(), Error<T>> {
        if Engagements::<T>::get(account).contains(&id) {
            return Ok(());
        }
        Engagements::<T>::try_append(account, id).map_err(|()| Error::<T>::TooManyCycles)
    }

    /// The cycle `id` and the index of `account` in it, if it can still settle.
    fn open_cycle_of(account: &T::AccountId, id: CycleId) -> Result<(CycleOf<T>, usize), Error<T>> {
        let cycle = Cycles::<T>::get(id).filter(|cycle| cycle.is_open_at(Self::now()));
        let cycle = cycle.ok_or(Error::<T>::CycleClosed)?;
        let index = cycle.index_of(account).ok_or(Error::<T>::NotMember)?;
        ensure!(Self::why_void(&cycle).is_none(), Error::<T>::CycleClosed);
        Ok((cycle, index))
    }

    /// A position under other keys than the cell that it joins would decrypt to a value that its owner can grind.
    fn why_void(cycle: &CycleOf<T>) -> Option<(CycleFailure, ParticipantSet)> {
        let rekeyed = cycle.those(|it| CurrentEpoch::<T>::get(&it.account) != Some(it.epoch));
        if rekeyed != ParticipantSet::default() {
            return Some((CycleFailure::Rekeyed, rekeyed));
        }
        let is_pinned = Self::auditor_key(cycle.asset).is_ok_and(|key| key.epoch == cycle.tenure);
        (!is_pinned).then_some((CycleFailure::AuditorChanged, ParticipantSet::default()))
    }
}
