//! What owners say of a list: they approve it, reject it, or strike out lines.

use super::agenda_key;
use crate::*;
use alloc::vec::Vec;
use frame_support::{dispatch::DispatchResult, ensure, traits::Time};
use tacit_protocol::*;

type Numbered<T> = (ListId, List<<T as frame_system::Config>::AccountId>);

impl<T: Config> Pallet<T> {
    pub(crate) fn add_approval(
        owner: T::AccountId,
        account: T::AccountId,
        id: ListId,
        terms: Hash,
    ) -> DispatchResult {
        let mut list = Self::open_list(&account, id)?;
        ensure!(Self::owners(&account).accounts.contains(&owner), Error::<T>::NotOwner);
        let is_as_read = list.uploaded == list.terms.bytes && list.terms.digest() == terms;
        ensure!(is_as_read, Error::<T>::BadList);
        ensure!(list.votes.iter().all(|it| it.owner != owner), Error::<T>::AlreadyAnswered);
        let now = Some(T::Time::now());
        let vote = ListVote { owner: owner.clone(), approved_at: now, rejected_at: None };
        list.votes.try_push(vote).or(Err(Error::<T>::Corrupt))?;
        Self::deposit_event(Event::ListApproved { account: account.clone(), list: id, owner });

        if list.approved_at.is_none() && list.is_approved() {
            // In one step, so that a line and its replacement are never both payable.
            let replaced = Self::replaced_by(&account, &list.terms)?;
            for (old, (_, lines)) in replaced.into_iter().zip(&list.terms.replaces) {
                Self::strike(&account, old, lines.iter());
            }
            ListAgenda::<T>::remove(agenda_key(list.deadline(), id));
            list.approved_at = now;
            ListAgenda::<T>::insert(agenda_key(list.deadline(), id), &account);
        }
        Lists::<T>::insert(account, id, list);
        Ok(())
    }

    /// The lists whose lines `terms` replace. Each of those lines must still be open.
    pub(super) fn replaced_by(
        account: &T::AccountId,
        terms: &ListTerms<T::AccountId>,
    ) -> Result<Vec<Numbered<T>>, Error<T>> {
        let read = |(id, lines): &(ListId, LineSet)| {
            let list = Self::open_list(account, *id).ok();
            let list = list.filter(|list| lines.iter().all(|line| list.has_open(line)));
            Ok((*id, list.ok_or(Error::<T>::LineClosed)?))
        };
        terms.replaces.iter().map(read).collect()
    }

    pub(crate) fn add_rejection(
        caller: T::AccountId,
        account: T::AccountId,
        id: ListId,
    ) -> DispatchResult {
        let list = Lists::<T>::get(&account, id).filter(|it| it.end.is_none());
        let (mut list, owners) =
            (list.ok_or(Error::<T>::ListClosed)?, Self::owners(&account).accounts);
        ensure!(list.preparer == caller || owners.contains(&caller), Error::<T>::NotOwner);
        let withdraws = list.preparer == caller && list.approved_at.is_none();
        if let Some(end) = Self::end_of(&account, &list).or(withdraws.then_some(ListEnd::Withdrawn))
        {
            Self::end_list(&account, (id, list), end);
            return Ok(());
        }
        ensure!(owners.contains(&caller), Error::<T>::NotOwner);
        if list.votes.iter().all(|it| it.owner != caller) {
            let vote = ListVote { owner: caller.clone(), approved_at: None, rejected_at: None };
            list.votes.try_push(vote).or(Err(Error::<T>::Corrupt))?;
        }
        let vote = list.votes.iter_mut().find(|it| it.owner == caller && it.rejected_at.is_none());
        vote.ok_or(Error::<T>::AlreadyAnswered)?.rejected_at = Some(T::Time::now());
        Self::deposit_event(Event::ListRejected {
            account: account.clone(),
            list: id,
            owner: caller,
        });

        let against = list.votes.iter().filter(|it| it.rejected_at.is_some()).count();
        let threshold = usize::from(list.threshold);
        if against >= threshold || owners.len().saturating_sub(against) < threshold {
            Self::end_list(&account, (id, list), ListEnd::Rejected);
        } else {
            Lists::<T>::insert(account, id, list);
        }
        Ok(())
    }

    pub(crate) fn add_strike_vote(
        owner: T::AccountId,
        account: T::AccountId,
        id: ListId,
        lines: LineSet,
    ) -> DispatchResult {
        let list = Self::open_list(&account, id)?;
        ensure!(Self::owners(&account).accounts.contains(&owner), Error::<T>::NotOwner);
        // A line that was sent meanwhile must not save the others.
        let lines = LineSet::from_iter(lines.iter().filter(|&line| list.has_open(line)));
        ensure!(lines.count() > 0, Error::<T>::LineClosed);
        let mut votes = StrikeVotes::<T>::get(id);
        if let Some((_, own)) = votes.iter_mut().find(|it| it.0 == owner) {
            own.extend(lines.iter());
        } else {
            votes.try_push((owner.clone(), lines.clone())).or(Err(Error::<T>::Corrupt))?;
        }
        StrikeVotes::<T>::insert(id, &votes);
        Self::deposit_event(Event::StrikeVoted { account: account.clone(), list: id, owner });

        let threshold = usize::from(list.threshold);
        let is_carried =
            |line: &u32| votes.iter().filter(|it| it.1.contains(*line)).count() >= threshold;
        Self::strike(&account, (id, list), lines.iter().filter(is_carried));
        Ok(())
    }

    fn strike(
        account: &T::AccountId,
        (id, mut list): Numbered<T>,
        lines: impl Iterator<Item = u32>,
    ) {
        list.struck.extend(lines);
        Self::store_list(account, (id, list));
    }
}
