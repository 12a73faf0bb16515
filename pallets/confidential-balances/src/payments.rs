//! The record of each payment, which makes its ID single-use for the length of the window.

use crate::{fifo::Fifo, *};
use frame_support::{
    dispatch::{DispatchResult, DispatchResultWithPostInfo},
    ensure,
    traits::{Get, Time},
    weights::{Weight, WeightMeter},
};
use tacit_protocol::*;

/// The most payments that idle time forgets in a block. A weight counts the trie's depth for one map
/// only and this reads three, so a long backlog could otherwise outgrow a parachain's proof.
const FORGOTTEN_PER_BLOCK: u64 = 128;
/// A payment's record, its place in the window, and its line in each party's activity.
const ENTRIES_OF_A_PAYMENT: u64 = 4;

type WindowQueue<T> =
    Fifo<Remembered<<T as frame_system::Config>::AccountId>, Window<T>, WindowSpan<T>>;

impl<T: Config> Pallet<T> {
    pub(crate) fn record_payment(
        key: &PaymentKey<T::AccountId>,
        asset: AssetId,
        recipient: &T::AccountId,
        movement: Movement,
    ) -> DispatchResult {
        ensure!(!Payments::<T>::contains_key(key), Error::<T>::IdUsed);
        let is_ordered = || {
            Orders::<T>::get(&key.sender, asset).is_some_and(|(_, order)| match movement {
                Movement::Deposit(_) => key.id == order.id.for_forced_deposit(),
                _ => key.id == order.id,
            })
        };
        ensure!(!key.id.is_for_order() || is_ordered(), Error::<T>::ReservedId);
        let is_cleared = matches!(movement, Movement::Cleared(_));
        ensure!(key.id.is_in_cycle() == is_cleared, Error::<T>::ReservedId);
        let epoch = CurrentEpoch::<T>::get(&key.sender);
        ensure!(key.id.epoch().is_none_or(|bound| Some(bound) == epoch), Error::<T>::StaleId);
        // Full blocks leave no idle time, so each new record also pays for deleting an old one.
        Self::forget_oldest_payment();
        let Place { block, extrinsic } = Self::here();
        let payment = Payment {
            asset,
            recipient: recipient.clone(),
            movement,
            block,
            extrinsic,
            time: T::Time::now(),
            pending: match movement {
                Movement::Transfer(_) => 2,
                Movement::Cleared(_) => 0,
                _ => 1,
            },
        };
        Payments::<T>::insert(key, payment);

        let list = |account: &T::AccountId| {
            Holdings::<T>::mutate(asset, account, |holding| {
                let entry = holding.activity;
                Activity::<T>::insert((account, asset, entry), key);
                holding.activity = entry.saturating_add(1);
                entry
            })
        };
        let sender_entry = list(&key.sender);
        let recipient_entry = if *recipient == key.sender { sender_entry } else { list(recipient) };
        WindowQueue::<T>::push(Remembered { payment: key.clone(), sender_entry, recipient_entry });

        let (PaymentKey { sender, id }, recipient) = (key.clone(), recipient.clone());
        Self::deposit_event(Event::Admitted { sender, id, asset, recipient, movement });
        Ok(())
    }

    /// Runs `admit`, which was `charged` for deleting an old record with each of its `payments`. Idle time has
    /// usually deleted those already, so it is refunded for the ones that it did not find.
    pub(crate) fn with_refund(
        charged: Weight,
        payments: usize,
        admit: impl FnOnce() -> DispatchResult,
    ) -> DispatchResultWithPostInfo {
        let oldest = WindowSpan::<T>::get().start;
        admit()?;
        let forgotten = WindowSpan::<T>::get().start.wrapping_sub(oldest);
        let spared = (payments as u64).saturating_sub(forgotten);
        let refund = T::DbWeight::get().writes(spared.saturating_mul(ENTRIES_OF_A_PAYMENT));
        Ok(Some(charged.saturating_sub(refund)).into())
    }

    /// Notes that a cell has taken in one term of the payment `key`. Returns whether that was its last.
    pub(crate) fn note_applied(key: &PaymentKey<T::AccountId>) -> Result<bool, Error<T>> {
        let mut payment = Payments::<T>::get(key).ok_or(Error::<T>::Corrupt)?;
        payment.pending = payment.pending.checked_sub(1).ok_or(Error::<T>::Corrupt)?;
        Payments::<T>::insert(key, &payment);
        if payment.pending == 0 {
            Self::deposit_event(Event::Applied { sender: key.sender.clone(), id: key.id });
        }
        Ok(payment.pending == 0)
    }

    pub(crate) fn forget_old_payments(meter: &mut WeightMeter) {
        let each = WeightOf::<T>::forget_payment();
        for _ in 0..FORGOTTEN_PER_BLOCK {
            if meter.try_consume(each).is_err() || Self::forget_oldest_payment().is_none() {
                break;
            }
        }
    }

    pub(crate) fn forget_oldest_payment() -> Option<()> {
        let Remembered { payment: key, sender_entry, recipient_entry } = WindowQueue::<T>::peek()?;
        let payment = Payments::<T>::get(&key).filter(|payment| {
            payment.pending == 0 && T::Time::now().saturating_sub(payment.time) > T::IdWindow::get()
        })?;
        Activity::<T>::remove((&key.sender, payment.asset, sender_entry));
        Activity::<T>::remove((&payment.recipient, payment.asset, recipient_entry));
        Payments::<T>::remove(&key);
        WindowQueue::<T>::pop().map(drop)
    }
}
