//! Admitting a row, whose terms go to the participants' positions and never to their money.

use super::{pinned_epochs, position};
use crate::{bundles::terms_of, *};
use alloc::vec::Vec;
use frame_support::{dispatch::DispatchResult, ensure};
use tacit_circuits::{Bound, row_allowance, with_bundle};
use tacit_ckks::ledger::window_of;
use tacit_protocol::*;

impl<T: Config> Pallet<T> {
    pub(crate) fn admit_row(
        sender: T::AccountId,
        row: Row<T::AccountId>,
        proof: &Proof,
    ) -> DispatchResult {
        let keys = Self::queue_row(&sender, &row)?;
        let (genesis, purpose) =
            (Executors::<T>::genesis(), Purpose::<T::AccountId>::Row(row.cycle));
        with_bundle!(genesis, sender, keys, row.bundle, |statement| {
            Self::verify(&Bound { purpose, statement }, proof)
        })
    }

    /// Does all that a row does, and returns the keys of the statement that the caller must verify.
    pub(crate) fn queue_row(
        sender: &T::AccountId,
        row: &Row<T::AccountId>,
    ) -> Result<Vec<KeyRef>, sp_runtime::DispatchError> {
        let &Row {
            cycle: id,
            bundle: Bundle { ref slots, asset, expiry, ref step, ref total },
            ..
        } = row;
        let (mut cycle, index) = Self::open_cycle_of(sender, id)?;
        ensure!(Self::now() <= expiry, Error::<T>::Expired);
        Self::ensure_may_send(sender, cycle.asset)?;
        let others = || cycle.participants.iter().filter(|it| it.account != *sender);
        let is_sound = asset == cycle.asset
            && Some(step.before) == row_allowance(cycle.cap)
            && others().map(|it| &it.account).eq(slots.iter().map(|slot| &slot.recipient))
            && Some(row.lines.len()) == slots.len().checked_mul(cycle.line_bytes as usize);
        ensure!(is_sound, Error::<T>::BadRow);
        let own = cycle.participants.get(index).ok_or(Error::<T>::Corrupt)?;
        ensure!(own.row.is_none(), Error::<T>::RowPosted);
        // Such IDs were free before there were cycles, and one that is taken would fail the last confirmation.
        let record = PaymentKey { sender: sender.clone(), id: PaymentId::in_cycle(id, sender) };
        ensure!(!Payments::<T>::contains_key(record), Error::<T>::IdUsed);
        Self::engage(sender, id)?;

        // The digest covers the cycle, so no other row or bundle shares this one's stored total.
        let (digest, mut keys) = (row.digest(), Vec::from(Self::cell_keys(sender, asset)?));
        let queue = |participant: &Participant<T::AccountId>, side| {
            let payment = PaymentKey { sender: sender.clone(), id: PaymentId::in_cycle(id, &()) };
            let term = Term { payment, side, movement: Movement::Transfer(digest) };
            let cell = position(id, &cycle, &participant.account);
            Self::queue_position(cell, pinned_epochs(&cycle, participant), term)
        };
        queue(own, Side::BundleDebit(PerSlot::new()))?;
        for (at, (payee, slot)) in others().zip(slots).enumerate() {
            queue(payee, Side::BundleCredit(window_of(at), slot.ciphertext.clone()))?;
            keys.push(Self::keys(&payee.account).ok_or(Error::<T>::Corrupt)?.key);
        }
        let key = BundleKey { sender: sender.clone(), digest };
        BundleTotals::<T>::insert(&key, total);
        BundleTerms::<T>::insert(&key, terms_of(slots.len()));

        let own = cycle.participants.get_mut(index).ok_or(Error::<T>::Corrupt)?;
        own.row = Some(PostedRow { place: Self::here(), digest });
        Cycles::<T>::insert(id, cycle);
        Self::deposit_event(Event::RowPosted { cycle: id, participant: sender.clone() });
        Ok(keys)
    }
}
