//! Bundles: one debit and many credits, under one proof and one stored `c1`.

use crate::{cells::epochs, *};
use alloc::vec::Vec;
use frame_support::{dispatch::DispatchResult, ensure};
use tacit_circuits::with_bundle;
use tacit_ckks::ledger::window_of;
use tacit_protocol::*;

impl<T: Config> Pallet<T> {
    pub(crate) fn admit_bundle(
        sender: T::AccountId,
        bundle: Bundle<T::AccountId>,
        proof: &Proof,
    ) -> DispatchResult {
        let &Bundle { ref slots, asset, expiry, ref step, ref total } = &bundle;
        let first = slots.first().ok_or(Error::<T>::EmptyBundle)?;
        ensure!(Self::now() <= expiry, Error::<T>::Expired);
        Self::ensure_may_send(&sender, asset)?;
        let [own, auditor] = Self::cell_keys(&sender, asset)?;
        Self::take_step(&sender, asset, step)?;

        let (digest, mut keys) = (bundle.digest(), Vec::from([own, auditor]));
        let movement = Movement::Transfer(digest);
        let term =
            |id, side| Term { payment: PaymentKey { sender: sender.clone(), id }, side, movement };
        let debit =
            Side::BundleDebit(PerSlot::truncate_from(slots.iter().map(|it| it.id).collect()));
        Self::queue_debit(asset, epochs([own, auditor]), term(first.id, debit))?;
        for (at, BundleSlot { id, recipient, ciphertext, .. }) in slots.iter().enumerate() {
            ensure!(sender != *recipient, Error::<T>::SelfPayment);
            let payee = Self::keys(recipient).ok_or(Error::<T>::PayeeNotRegistered)?.key;
            let credit = term(*id, Side::BundleCredit(window_of(at), ciphertext.clone()));
            Self::record_payment(&credit.payment, asset, recipient, movement)?;
            Self::queue_credit(recipient.clone(), asset, epochs([payee, auditor]), credit)?;
            keys.push(payee);
        }
        let key = BundleKey { sender: sender.clone(), digest };
        BundleTotals::<T>::insert(&key, total);
        BundleTerms::<T>::insert(&key, terms_of(slots.len()));

        let genesis = Executors::<T>::genesis();
        with_bundle!(genesis, sender, keys, bundle, |statement| Self::verify(&statement, proof))
    }

    /// Notes that a cell has taken in one term of the bundle `key`.
    pub(crate) fn note_bundle_term(key: &BundleKey<T::AccountId>) -> DispatchResult {
        match BundleTerms::<T>::get(key).ok_or(Error::<T>::Corrupt)? {
            0 | 1 => {
                BundleTerms::<T>::remove(key);
                BundleTotals::<T>::remove(key);
            }
            pending => BundleTerms::<T>::insert(key, pending - 1),
        }
        Ok(())
    }
}

/// How many terms a bundle of this many `payments` queues.
pub fn terms_of(payments: usize) -> u32 {
    (payments as u32).saturating_add(1)
}
