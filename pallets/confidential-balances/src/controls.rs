//! Freezes and forced transfers.
//!
//! The issuer cannot read a balance, so it cannot prove a transfer out of one. The auditor can, and
//! the chain takes that proof only under the issuer's order.

use crate::{cells::epochs, *};
use frame_support::{dispatch::DispatchResult, ensure, traits::fungibles::Inspect};
use tacit_ckks::ledger::CellReader;
use tacit_protocol::*;

impl<T: Config> Pallet<T> {
    /// Fails unless `account` may move money out, in either form.
    pub fn ensure_may_send(account: &T::AccountId, asset: AssetId) -> Result<(), Error<T>> {
        let controls = Restrictions::<T>::get(asset, account);
        ensure!(!controls.is_ordered, Error::<T>::UnderOrder);
        ensure!(!controls.freeze.sending, Error::<T>::SendingFrozen);
        Ok(())
    }

    /// Fails unless `account` may be paid, in either form.
    pub fn ensure_may_receive(account: &T::AccountId, asset: AssetId) -> Result<(), Error<T>> {
        Self::ensure_may_credit(account, asset)?;
        ensure!(!Self::is_unapproved(account, asset), Error::<T>::NotApproved);
        Ok(())
    }

    /// Fails if a freeze keeps even `account`'s own money out of its inbox.
    pub(crate) fn ensure_may_credit(
        account: &T::AccountId,
        asset: AssetId,
    ) -> Result<(), Error<T>> {
        ensure!(
            !Restrictions::<T>::get(asset, account).freeze.receiving,
            Error::<T>::ReceivingFrozen
        );
        Ok(())
    }

    pub(crate) fn ensure_no_order(account: &T::AccountId, asset: AssetId) -> Result<(), Error<T>> {
        ensure!(!Restrictions::<T>::get(asset, account).is_ordered, Error::<T>::UnderOrder);
        Ok(())
    }

    pub(crate) fn replace_freeze(
        issuer: &T::AccountId,
        asset: AssetId,
        account: T::AccountId,
        freeze: Freeze,
    ) -> DispatchResult {
        Self::issued_by(issuer, asset)?;
        ensure!(CurrentEpoch::<T>::contains_key(&account), Error::<T>::NotRegistered);
        Restrictions::<T>::mutate(asset, &account, |controls| controls.freeze = freeze);
        Self::deposit_event(Event::FreezeSet { asset, account, freeze });
        Ok(())
    }

    pub(crate) fn open_order(
        issuer: &T::AccountId,
        asset: AssetId,
        owner: T::AccountId,
        order: ForcedOrder<T::AccountId>,
    ) -> DispatchResult {
        let auditor = Self::issued_by(issuer, asset)?.terms.auditor;
        ensure!(auditor.ok_or(Error::<T>::NoAuditor)? != *issuer, Error::<T>::OneOfficer);
        let (id, payee, reason) = (order.id, order.payee.clone(), order.reason.clone());
        let has_reason = str::from_utf8(&reason).is_ok_and(|text| !text.trim().is_empty());
        ensure!(has_reason, Error::<T>::NoReason);
        ensure!(id == id.for_order(asset), Error::<T>::ReservedId);
        ensure!(owner != payee, Error::<T>::SelfPayment);
        ensure!(CurrentEpoch::<T>::contains_key(&owner), Error::<T>::NotRegistered);
        ensure!(CurrentEpoch::<T>::contains_key(&payee), Error::<T>::PayeeNotRegistered);
        let payment = PaymentKey { sender: owner.clone(), id };
        ensure!(!Payments::<T>::contains_key(payment), Error::<T>::IdUsed);
        Self::ensure_no_order(&owner, asset)?;

        Orders::<T>::insert(&owner, asset, (issuer, order));
        Restrictions::<T>::mutate(asset, &owner, |controls| controls.is_ordered = true);
        Self::deposit_event(Event::Ordered { asset, owner, id, payee, reason });
        Ok(())
    }

    pub(crate) fn withdraw_order(
        issuer: &T::AccountId,
        asset: AssetId,
        owner: T::AccountId,
    ) -> DispatchResult {
        Self::issued_by(issuer, asset)?;
        let id = Orders::<T>::get(&owner, asset).ok_or(Error::<T>::NoOrder)?.1.id;
        Self::close_order(asset, &owner);
        Self::deposit_event(Event::OrderCancelled { asset, owner, id });
        Ok(())
    }

    fn close_order(asset: AssetId, owner: &T::AccountId) {
        Orders::<T>::remove(owner, asset);
        Restrictions::<T>::mutate(asset, owner, |controls| controls.is_ordered = false);
    }

    /// The order that lets `auditor` act in `owner`'s place.
    pub(crate) fn order_for(
        auditor: &T::AccountId,
        asset: AssetId,
        owner: &T::AccountId,
    ) -> Result<ForcedOrder<T::AccountId>, Error<T>> {
        let terms = Assets::<T>::get(asset).ok_or(Error::<T>::UnknownAsset)?.terms;
        ensure!(terms.auditor.as_ref() == Some(auditor), Error::<T>::NotAuditor);
        ensure!(terms.issuer != *auditor, Error::<T>::OneOfficer);
        let (issuer, order) = Orders::<T>::get(owner, asset).ok_or(Error::<T>::NoOrder)?;
        ensure!(issuer == terms.issuer, Error::<T>::FormerIssuer);
        Ok(order)
    }

    fn note_forced(asset: AssetId, owner: &T::AccountId, step: &Step) {
        let seq = step.seq.checked_add(1);
        Restrictions::<T>::mutate(asset, owner, |controls| controls.forced_seq = seq);
    }

    /// Brings public money within reach of the order. It stays the owner's, so no freeze stops it.
    pub(crate) fn admit_forced_deposit(
        auditor: &T::AccountId,
        owner: T::AccountId,
        asset: AssetId,
    ) -> DispatchResult {
        let ForcedOrder { id, reason, .. } = Self::order_for(auditor, asset, &owner)?;
        let (id, amount) = (id.for_forced_deposit(), T::Public::balance(asset, &owner));
        ensure!(amount > 0, Error::<T>::ZeroAmount);
        let payment = PaymentKey { sender: owner.clone(), id };
        let (keys, movement) = (Self::cell_keys(&owner, asset)?, Movement::Deposit(amount));

        Self::record_payment(&payment, asset, &owner, movement)?;
        Self::take_public(&owner, asset, amount)?;
        Self::queue_forced_credit(
            owner.clone(),
            asset,
            epochs(keys),
            Term { payment, side: Side::Credit, movement },
        )?;
        Self::deposit_event(Event::ForcedDeposit { asset, owner, id, reason });
        Ok(())
    }

    pub(crate) fn admit_forced_refresh(
        auditor: &T::AccountId,
        owner: T::AccountId,
        refresh: Refresh,
        proof: &Proof,
    ) -> DispatchResult {
        Self::order_for(auditor, refresh.asset, &owner)?;
        Self::note_forced(refresh.asset, &owner, &refresh.step);
        Self::refresh_by(CellReader::Auditor, owner, refresh, proof)
    }

    pub(crate) fn admit_forced_transfer(
        auditor: &T::AccountId,
        owner: T::AccountId,
        transfer: Transfer<T::AccountId>,
        proof: &Proof,
    ) -> DispatchResult {
        let asset = transfer.asset;
        let ForcedOrder { id, payee, amount_commitment, reason, .. } =
            Self::order_for(auditor, asset, &owner)?;
        let made = (transfer.id, &transfer.recipient, transfer.amount_commitment);
        ensure!(made == (id, &payee, amount_commitment), Error::<T>::NotAsOrdered);

        Self::note_forced(asset, &owner, &transfer.step);
        let statement = Self::queue_transfer(owner.clone(), transfer)?;
        Self::close_order(asset, &owner);
        Self::deposit_event(Event::Forced { asset, owner, id, reason });
        Self::verify(&statement, proof)
    }
}
