//! Ending lists, and deleting them in bounded steps.
//!
//! A list that has ended loses its text first. The record of who approved it stays for the ID window.

use crate::{circles::retain, *};
use frame_support::{
    traits::{Get, Time},
    weights::WeightMeter,
};
use tacit_protocol::*;

/// The steps in which a list is deleted.
pub const STEPS: u32 = 2;
/// The most steps that idle time takes in a block.
const STEPS_PER_BLOCK: u32 = 8;

/// Sorts as the time does, so that the agenda's first key is the one that is due first.
pub fn agenda_key(time: u64, id: ListId) -> [u8; 16] {
    (u128::from(time) << 64 | u128::from(id)).to_be_bytes()
}

impl<T: Config> Pallet<T> {
    /// Stores a list that was open, and ends it if no line is left.
    pub(super) fn store_list(account: &T::AccountId, (id, list): (ListId, List<T::AccountId>)) {
        if list.sent.count().saturating_add(list.struck.count()) < list.terms.lines {
            Lists::<T>::insert(account, id, list);
        } else {
            Self::end_list(account, (id, list), ListEnd::Finished);
        }
    }

    pub(super) fn end_list(
        account: &T::AccountId,
        (id, mut list): (ListId, List<T::AccountId>),
        end: ListEnd,
    ) {
        ListAgenda::<T>::remove(agenda_key(list.deadline(), id));
        ListAgenda::<T>::insert(agenda_key(0, id), account);
        list.end = Some((end, T::Time::now()));
        Lists::<T>::insert(account, id, list);
        Self::deposit_event(Event::ListEnded { account: account.clone(), list: id, end });
    }

    pub(crate) fn tend_lists(meter: &mut WeightMeter) {
        for _ in 0..STEPS_PER_BLOCK {
            let step = WeightOf::<T>::tend_list();
            if !meter.can_consume(step) || Self::tend_next_list().is_none() {
                break;
            }
            meter.consume(step);
        }
        _ = meter.try_consume(T::DbWeight::get().reads(1));
    }

    /// Takes the first step of the agenda, if it is due.
    pub(crate) fn tend_next_list() -> Option<()> {
        let (key, account) = ListAgenda::<T>::iter().next()?;
        let (place, now) = (u128::from_be_bytes(key), T::Time::now());
        let (time, id) = ((place >> 64) as u64, place as ListId);
        (time < now).then_some(())?;
        ListAgenda::<T>::remove(key);
        let mut list = Lists::<T>::take(&account, id)?;
        if list.end.is_some() && time > 0 {
            return Some(());
        }
        if list.end.is_none() {
            let end = Self::end_of(&account, &list).unwrap_or(ListEnd::Lapsed);
            list.end = Some((end, now));
            Self::deposit_event(Event::ListEnded { account: account.clone(), list: id, end });
        }
        (0..list.uploaded.div_ceil(LIST_PART_BYTES))
            .for_each(|it| ListParts::<T>::remove((id, it)));
        StrikeVotes::<T>::remove(id);
        PreparedLists::<T>::mutate_exists(&list.preparer, |open| retain(open, |it| it.0 != id));
        // Every wallet of the account reads its lists, so one preparer must not be able to pile them up.
        let is_alone = list.votes.iter().all(|it| it.owner == list.preparer);
        if !(is_alone && matches!(list.end, Some((ListEnd::Withdrawn, _)))) {
            ListAgenda::<T>::insert(
                agenda_key(now.saturating_add(T::IdWindow::get()), id),
                &account,
            );
            Lists::<T>::insert(account, id, list);
        }
        Some(())
    }
}
