//! What a list's senders may do in the account's name: pay its due lines, and seal and refresh for them.

use crate::*;
use alloc::{boxed::Box, vec::Vec};
use frame_support::{
    dispatch::{DispatchResult, DispatchResultWithPostInfo},
    ensure,
    traits::{Get, Time, UnfilteredDispatchable},
};
use frame_system::RawOrigin;
use tacit_protocol::*;

/// The call that the account thereby makes.
impl<T: Config> From<ListedCall<T::AccountId>> for Call<T> {
    fn from(call: ListedCall<T::AccountId>) -> Self {
        match call {
            ListedCall::Transfer(it, proof) => Self::transfer { transfer: Box::new(it), proof },
            ListedCall::Bundle(it, proof, _) => {
                Self::transfer_bundle { bundle: Box::new(it), proof }
            }
            ListedCall::Seal(asset, page, _) => Self::seal { asset, page },
            ListedCall::Refresh(it, proof, _) => Self::refresh { refresh: Box::new(it), proof },
        }
    }
}

impl<T: Config> Pallet<T> {
    pub(crate) fn admit_listed(
        sender: T::AccountId,
        account: T::AccountId,
        id: ListId,
        proof: &LeafProof,
        call: ListedCall<T::AccountId>,
    ) -> DispatchResultWithPostInfo {
        let own = Self::listing_weight(proof, &call);
        Self::check_listed(sender, &account, id, proof, &call)?;
        let done = Call::<T>::from(call).dispatch_bypass_filter(RawOrigin::Signed(account).into());
        let used = done.map_err(|failure| failure.error)?.actual_weight;
        Ok(used.map(|used| used.saturating_add(own)).into())
    }

    /// Does all that concerns the list. The caller must then make the account's call.
    pub(crate) fn check_listed(
        sender: T::AccountId,
        account: &T::AccountId,
        id: ListId,
        proof: &LeafProof,
        call: &ListedCall<T::AccountId>,
    ) -> DispatchResult {
        let mut list = Self::open_list(account, id)?;
        ensure!(list.is_approved(), Error::<T>::TooFewApprovals);
        // Such a delegate could pay the same without the list.
        let may_pay = || T::Agents::mandate(account, &sender) == Some(Mandate::Pay);
        ensure!(list.has_sender(&sender) || may_pay(), Error::<T>::NotSender);
        ensure!(T::Agents::may_act(account), Error::<T>::AccountBarred);

        let nodes = Self::leaf_nodes(&proof.leaves, call).ok_or(Error::<T>::NotListed)?;
        let root = proof.root(list.terms.lines, &nodes);
        ensure!(root == Some(list.terms.root), Error::<T>::NotListed);
        // A line's ID is thus remembered for as long as the line can be paid.
        let (now, longest) = (T::Time::now(), LINE_MILLIS.min(T::IdWindow::get()));
        for &Leaf { line, first, last, .. } in &proof.leaves {
            let is_due = (first..=last).contains(&now) && last.saturating_sub(first) <= longest;
            ensure!(is_due, Error::<T>::NotDue);
            ensure!(list.has_open(line), Error::<T>::LineClosed);
        }

        if let Some((asset, step)) = call.step() {
            // Nothing proves a note, so the other owners' wallets must know whom to doubt.
            NoteAuthors::<T>::insert(account, asset, (step.seq.saturating_add(1), &sender));
        }
        if matches!(call, ListedCall::Transfer(..) | ListedCall::Bundle(..)) {
            list.sent.extend(proof.leaves.iter().map(|it| it.line));
            Self::deposit_event(Event::LinesSent { account: account.clone(), list: id, sender });
            Self::store_list(account, (id, list));
        }
        Ok(())
    }

    /// The nodes that `leaves` have if `call` is for them. `None` if it does not fit them.
    fn leaf_nodes(leaves: &[Leaf], call: &ListedCall<T::AccountId>) -> Option<Vec<Hash>> {
        let (asset, paid, skipped) = match call {
            ListedCall::Seal(asset, _, slots)
            | ListedCall::Refresh(Refresh { asset, .. }, _, slots) => {
                return Some(leaves.iter().take(1).map(|leaf| leaf.node(*asset, slots)).collect());
            }
            ListedCall::Transfer(it, _) => {
                let digest = slot_digest(&it.id, &it.amount_commitment, &it.memo);
                (it.asset, Vec::from([(&it.recipient, digest)]), &[][..])
            }
            ListedCall::Bundle(bundle, _, skipped) => {
                let slots = bundle.slots.iter();
                let slots = slots.map(|it| {
                    (&it.recipient, slot_digest(&it.id, &it.amount_commitment, &it.memo))
                });
                (bundle.asset, slots.collect(), &skipped[..])
            }
        };
        // A sender who could leave out any other slot of a circle would show who is paid.
        if skipped.iter().any(|it| Self::ensure_may_receive(&it.payee, asset).is_ok()) {
            return None;
        }
        let (mut paid, mut skipped) = (paid.into_iter(), skipped.iter().peekable());
        let (mut nodes, mut positions) = (Vec::new(), 0usize..);
        for leaf in leaves {
            let (mut slots, unpaid) = (Vec::new(), paid.len());
            for position in positions.by_ref().take(leaf.slots.into()) {
                slots.push(match skipped.next_if(|it| usize::from(it.position) == position) {
                    Some(it) => (&it.payee, it.digest),
                    None => paid.next()?,
                });
            }
            // Or a sender could use up a line while its payee is frozen.
            (paid.len() < unpaid).then_some(())?;
            nodes.push(leaf.node(asset, &slots_digest(&slots)));
        }
        (paid.next().is_none() && skipped.next().is_none()).then_some(nodes)
    }
}
