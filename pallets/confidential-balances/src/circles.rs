//! Circles, and their members' agreement.
//!
//! A circle lasts only while a member has agreed to it, and an account agrees to few, so a sponsor's quota of
//! accounts bounds them. A payment through one is an ordinary bundle.

use crate::*;
use alloc::collections::BTreeSet;
use frame_support::{dispatch::DispatchResult, ensure};
use tacit_protocol::*;

impl<T: Config> Pallet<T> {
    pub(crate) fn add_circle(
        creator: T::AccountId,
        terms: CircleTerms<T::AccountId>,
    ) -> DispatchResult {
        let CircleTerms { name, asset, members, line_bytes } = &terms;
        let is_sound = is_circle_name(name)
            && members.len() >= 2
            && members.contains(&creator)
            && BTreeSet::from_iter(members).len() == members.len()
            && (MIN_LINE_BYTES..=most_line_bytes(members.len())).contains(line_bytes);
        ensure!(is_sound, Error::<T>::BadCircleTerms);
        ensure!(Assets::<T>::contains_key(asset), Error::<T>::UnknownAsset);
        ensure!(!CircleIds::<T>::contains_key(name), Error::<T>::CircleExists);
        ensure!(
            members.iter().all(CurrentEpoch::<T>::contains_key),
            Error::<T>::PayeeNotRegistered
        );

        let circle = CircleCount::<T>::get();
        CircleCount::<T>::put(circle.checked_add(1).ok_or(Error::<T>::TooManyCircles)?);
        CircleIds::<T>::insert(name, circle);
        members.iter().for_each(|member| Invitations::<T>::insert(member, circle, ()));
        Circles::<T>::insert(circle, Circle { invited: members.clone(), terms: terms.clone() });
        Self::deposit_event(Event::CircleCreated { circle, terms });
        Self::add_member(creator, circle)
    }

    pub(crate) fn add_member(member: T::AccountId, id: CircleId) -> DispatchResult {
        let mut circle = Circles::<T>::get(id).ok_or(Error::<T>::UnknownCircle)?;
        Invitations::<T>::take(&member, id).ok_or(Error::<T>::NotMember)?;
        Memberships::<T>::try_append(&member, id).map_err(|()| Error::<T>::TooManyCircles)?;
        circle.invited.retain(|it| *it != member);
        Circles::<T>::insert(id, circle);
        Self::deposit_event(Event::CircleJoined { circle: id, member });
        Ok(())
    }

    /// An active circle goes on without `member`. One that is not ends, since its members agreed to a longer list. A
    /// cycle keeps its own list, so one that is open goes on.
    pub(crate) fn remove_member(member: T::AccountId, id: CircleId) -> DispatchResult {
        let mut circle = Circles::<T>::get(id).ok_or(Error::<T>::UnknownCircle)?;
        ensure!(circle.terms.members.contains(&member), Error::<T>::NotMember);
        circle.terms.members.retain(|it| *it != member);
        Self::unlist(&member, id);
        Self::deposit_event(Event::CircleLeft { circle: id, member });

        let Circle { terms: CircleTerms { name, members, .. }, .. } = &circle;
        if members.len() >= 2 && circle.is_active() {
            Circles::<T>::insert(id, circle);
        } else {
            members.iter().for_each(|member| Self::unlist(member, id));
            CircleIds::<T>::remove(name);
            Circles::<T>::remove(id);
            Self::deposit_event(Event::CircleDissolved { circle: id });
        }
        Ok(())
    }

    fn unlist(member: &T::AccountId, circle: CircleId) {
        Invitations::<T>::remove(member, circle);
        Memberships::<T>::mutate_exists(member, |list| retain(list, |it| *it != circle));
    }
}

/// Keeps only the wanted items of a stored `list`, which is deleted once it is empty.
pub fn retain<Item, Bound>(
    list: &mut Option<BoundedVec<Item, Bound>>,
    is_wanted: impl Fn(&Item) -> bool,
) {
    list.iter_mut().for_each(|list| list.retain(&is_wanted));
    list.take_if(|list| list.is_empty());
}
