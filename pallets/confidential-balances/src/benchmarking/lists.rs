//! The states in which the calls of lists cost the most.

use super::setup::*;
use crate::*;
use alloc::{vec, vec::Vec};
use frame_benchmarking::account;
use frame_support::traits::Time;
use tacit_protocol::*;

pub fn owner<T: Config>(number: u32) -> T::AccountId {
    account("owner", number, 0)
}

/// Every second line, from the line `first`.
pub fn half(first: u32) -> LineSet {
    (first..MAX_LIST_LINES).step_by(2).collect()
}

impl<T: Config + pallet_timestamp::Config<Moment = u64>> Fixture<T> {
    /// Gives the account the most owners, all of whom must approve. Returns the largest terms.
    pub fn list_terms(&self, bytes: u32) -> ListTerms<T::AccountId> {
        let accounts = PerOwner::truncate_from((0..MAX_SIGNERS).map(owner::<T>).collect());
        JointOwners::<T>::insert(&self.owner, Signers { threshold: MAX_SIGNERS as u16, accounts });
        ListTerms {
            root: [0; 32],
            lines: MAX_LIST_LINES,
            content: [0; 32],
            bytes,
            senders: BoundedVec::truncate_from((0..MAX_LIST_SENDERS).map(owner::<T>).collect()),
            expiry: T::Time::now() + LIST_MILLIS,
            replaces: BoundedVec::new(),
        }
    }

    /// Adds a whole list, in which every owner has voted to strike lines, and all but the first have approved.
    pub fn list(&self, preparer: u32, terms: ListTerms<T::AccountId>) -> Outcome<ListId> {
        Pallet::<T>::add_list(owner::<T>(preparer), self.owner.clone(), terms.clone())?;
        let id = ListCount::<T>::get();
        for number in 0..terms.parts() {
            let part = ListPart::truncate_from(vec![number as u8; LIST_PART_BYTES as usize]);
            Pallet::<T>::add_list_part(&owner::<T>(preparer), &self.owner, id, number, part)?;
        }
        for number in 1..MAX_SIGNERS {
            Pallet::<T>::add_approval(owner::<T>(number), self.owner.clone(), id, terms.digest())?;
            Pallet::<T>::add_strike_vote(owner::<T>(number), self.owner.clone(), id, half(1))?;
        }
        Ok(id)
    }

    /// A bundle of this many scattered `lines`, each with one slot that is paid and one that is skipped.
    pub fn listed_bundle(
        &self,
        lines: u32,
    ) -> Outcome<(ListId, LeafProof, ListedCall<T::AccountId>)> {
        let (bundle, proof) = self.bundle(lines)?;
        let (now, mut nodes) = (T::Time::now(), vec![[0; 32]; MAX_LIST_LINES as usize]);
        // To find a payee unapproved takes more reads than to find it frozen.
        ApprovalRequired::<T>::insert(self.asset, ());
        let (mut leaves, mut skipped) = (Vec::new(), Vec::new());
        for (slot, number) in bundle.slots.iter().zip(0..) {
            let line = (number + 1) * (MAX_LIST_LINES / lines) - 1;
            let (leaf, barred) =
                (Leaf { line, first: now, last: now, slots: 2 }, owner::<T>(number));
            let digest = slot_digest(&slot.id, &slot.amount_commitment, &slot.memo);
            let slots = slots_digest(&[(&slot.recipient, digest), (&barred, digest)]);
            nodes[line as usize] = leaf.node(self.asset, &slots);
            leaves.push(leaf);
            skipped.push(SkippedSlot { position: 2 * number as u8 + 1, payee: barred, digest });
        }
        let tree = ListTree::new(nodes);
        let terms = ListTerms { root: tree.root(), ..self.list_terms(LIST_PART_BYTES) };
        let id = self.list(0, terms.clone())?;
        Pallet::<T>::add_approval(owner::<T>(0), self.owner.clone(), id, terms.digest())?;
        // The bundle thus ends the list.
        let is_other = |line: &u32| leaves.iter().all(|leaf| leaf.line != *line);
        let mut list = Lists::<T>::get(&self.owner, id).ok_or("no list")?;
        list.struck = (0..MAX_LIST_LINES).filter(is_other).collect();
        Lists::<T>::insert(&self.owner, id, list);
        let call = ListedCall::Bundle(bundle, proof, PerSlot::truncate_from(skipped));
        Ok((id, tree.prove(leaves).ok_or("too many leaves")?, call))
    }
}
