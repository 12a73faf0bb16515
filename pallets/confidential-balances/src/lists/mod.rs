//! Lists: an account's owners approve lines once, and the list's senders then pay each within its times.
//!
//! An account that is not joint is its own only owner, and uses a list to pay on later days.

mod ending;
mod sending;
mod voting;

pub use ending::{STEPS, agenda_key};

use crate::*;
use frame_support::{dispatch::DispatchResult, ensure, traits::Time};
use tacit_protocol::*;

impl<T: Config> Pallet<T> {
    fn owners(account: &T::AccountId) -> Signers<T::AccountId> {
        let alone = || PerOwner::truncate_from([account.clone()].into());
        JointOwners::<T>::get(account)
            .unwrap_or_else(|| Signers { threshold: 1, accounts: alone() })
    }

    fn end_of(account: &T::AccountId, list: &List<T::AccountId>) -> Option<ListEnd> {
        list.end_at(T::Time::now(), CurrentEpoch::<T>::get(account).unwrap_or_default())
    }

    /// A list that may still be approved, and may still pay.
    fn open_list(account: &T::AccountId, id: ListId) -> Result<List<T::AccountId>, Error<T>> {
        let list = Lists::<T>::get(account, id).filter(|it| Self::end_of(account, it).is_none());
        list.ok_or(Error::<T>::ListClosed)
    }

    pub(crate) fn add_list(
        preparer: T::AccountId,
        account: T::AccountId,
        terms: ListTerms<T::AccountId>,
    ) -> DispatchResult {
        let epoch = CurrentEpoch::<T>::get(&account).ok_or(Error::<T>::NotRegistered)?;
        let Signers { threshold, accounts: owners } = Self::owners(&account);
        let may_prepare =
            owners.contains(&preparer) || T::Agents::mandate(&account, &preparer).is_some();
        ensure!(may_prepare, Error::<T>::NotPreparer);
        ensure!(T::Agents::may_act(&account), Error::<T>::AccountBarred);
        let now = T::Time::now();
        let is_sound = (1..=MAX_LIST_LINES).contains(&terms.lines)
            && terms.bytes > 0
            && (LEAST_LIST_MILLIS..=LIST_MILLIS).contains(&terms.expiry.saturating_sub(now))
            && terms.replaces.is_sorted_by(|a, b| a.0 < b.0);
        ensure!(is_sound, Error::<T>::BadList);
        Self::replaced_by(&account, &terms)?;

        // Full blocks leave no idle time, so each new list also pays for the steps that delete an old one.
        (0..STEPS).for_each(|_| _ = Self::tend_next_list());
        let id = ListCount::<T>::get().checked_add(1).ok_or(Error::<T>::TooManyLists)?;
        ListCount::<T>::put(id);
        PreparedLists::<T>::try_mutate(&preparer, |open| {
            let bytes = open.iter().fold(terms.bytes, |sum, it| sum.saturating_add(it.1));
            ensure!(bytes <= MAX_LIST_BYTES, Error::<T>::TooManyLists);
            open.try_push((id, terms.bytes)).or(Err(Error::<T>::TooManyLists))
        })?;
        let list = List {
            terms,
            preparer: preparer.clone(),
            prepared_at: now,
            epoch,
            threshold,
            uploaded: 0,
            votes: PerOwner::new(),
            approved_at: None,
            sent: LineSet::default(),
            struck: LineSet::default(),
            end: None,
        };
        ListAgenda::<T>::insert(agenda_key(list.deadline(), id), &account);
        Lists::<T>::insert(&account, id, list);
        Self::deposit_event(Event::ListPrepared { account, list: id, preparer });
        Ok(())
    }

    pub(crate) fn add_list_part(
        preparer: &T::AccountId,
        account: &T::AccountId,
        id: ListId,
        number: u32,
        part: ListPart,
    ) -> DispatchResult {
        let mut list = Self::open_list(account, id)?;
        ensure!(list.preparer == *preparer, Error::<T>::NotPreparer);
        let wanted = list.terms.bytes.saturating_sub(list.uploaded).min(LIST_PART_BYTES);
        let is_next = number == list.uploaded / LIST_PART_BYTES;
        ensure!(is_next && wanted > 0 && part.len() == wanted as usize, Error::<T>::BadList);
        list.uploaded = list.uploaded.saturating_add(wanted);
        ListParts::<T>::insert((id, number), part);
        Lists::<T>::insert(account, id, list);
        Ok(())
    }
}
