//! The calls that move money: what each checks, and which terms it queues.
//!
//! FRAME undoes a failed call's writes, so each does its cheap work first and its proof last.

use crate::{cells::epochs, *};

use frame_support::{
    dispatch::DispatchResult,
    ensure,
    storage::{TransactionOutcome, with_transaction},
    traits::{
        fungibles::Mutate,
        tokens::{Fortitude, Precision, Preservation},
    },
};
use pallet_zk_verifier::{Backend, VerifyError};
use sp_runtime::DispatchError;
use tacit_circuits::{Statement, refresh, transfer, withdraw};
use tacit_protocol::*;

impl<T: Config> Pallet<T> {
    pub(crate) fn admit_issue(
        payment: PaymentKey<T::AccountId>,
        asset: AssetId,
        recipient: T::AccountId,
        amount: Amount,
    ) -> DispatchResult {
        ensure!(amount > 0, Error::<T>::ZeroAmount);
        let movement = Movement::Issue(amount);
        let payee = Self::keys(&recipient).ok_or(Error::<T>::PayeeNotRegistered)?.key;
        let keys = [payee, Self::auditor_key(asset)?];
        Self::record_payment(&payment, asset, &recipient, movement)?;
        Self::raise_supply(&payment.sender, asset, amount)?;
        Self::queue_credit(recipient, asset, epochs(keys), payment, movement)
    }

    pub(crate) fn admit_deposit(
        payment: PaymentKey<T::AccountId>,
        asset: AssetId,
        amount: Amount,
    ) -> DispatchResult {
        ensure!(amount > 0, Error::<T>::ZeroAmount);
        let (owner, movement) = (payment.sender.clone(), Movement::Deposit(amount));
        let keys = Self::cell_keys(&owner, asset)?;
        Self::record_payment(&payment, asset, &owner, movement)?;
        let (all, exactly) = (Preservation::Expendable, Precision::Exact);
        T::Public::burn_from(asset, &owner, amount, all, exactly, Fortitude::Polite)
            .map_err(|_| Error::<T>::PublicBalanceTooLow)?;
        Self::queue_credit(owner, asset, epochs(keys), payment, movement)
    }

    pub(crate) fn admit_transfer(
        sender: T::AccountId,
        transfer: Transfer<T::AccountId>,
        proof: &Proof,
    ) -> DispatchResult {
        let statement = Self::transfer_statement(sender, transfer)?;
        let transfer::Transfer { sender, keys: [own, payee, auditor], transfer, .. } = &statement;
        let Transfer { id, asset, recipient, step, ciphertext, .. } = transfer;
        let payment = PaymentKey { sender: sender.clone(), id: *id };
        let movement = Movement::Transfer(transfer.digest());

        Self::record_payment(&payment, *asset, recipient, movement)?;
        Self::take_step(sender, *asset, step)?;
        PaymentCiphertexts::<T>::insert(&payment, ciphertext);
        Self::queue_debit(*asset, epochs([*own, *auditor]), payment.clone(), movement)?;
        Self::queue_credit(
            recipient.clone(),
            *asset,
            epochs([*payee, *auditor]),
            payment,
            movement,
        )?;
        Self::verify(&statement, proof)
    }

    pub(crate) fn admit_withdrawal(
        owner: T::AccountId,
        withdrawal: Withdrawal,
        proof: &Proof,
    ) -> DispatchResult {
        ensure!(withdrawal.amount > 0, Error::<T>::ZeroAmount);
        ensure!(Self::now() <= withdrawal.expiry, Error::<T>::Expired);
        let statement =
            withdraw::Withdraw { genesis: Executors::<T>::genesis(), owner, withdrawal };
        let withdraw::Withdraw { owner, withdrawal, .. } = &statement;
        let &Withdrawal { id, asset, amount, ref step, .. } = withdrawal;
        let keys = Self::cell_keys(owner, asset)?;
        let (payment, movement) =
            (PaymentKey { sender: owner.clone(), id }, Movement::Withdrawal(amount));

        Self::record_payment(&payment, asset, owner, movement)?;
        Self::take_step(owner, asset, step)?;
        Self::queue_debit(asset, epochs(keys), payment, movement)?;
        Self::verify(&statement, proof)?;
        Self::make_public(owner, asset, amount)
    }

    pub(crate) fn admit_refresh(
        owner: T::AccountId,
        refresh: Refresh,
        proof: &Proof,
    ) -> DispatchResult {
        let statement = Self::refresh_statement(owner, refresh)?;
        let refresh::Refresh { owner, keys, refresh, .. } = &statement;
        let &Refresh { asset, page, ref step, ref ciphertext } = refresh;

        Self::take_step(owner, asset, step)?;
        if let Some(page) = page {
            Self::remove_oldest_page(owner, asset, page)?;
        }
        Self::replace_spendable(owner, asset, epochs(*keys), ciphertext);
        Self::deposit_event(Event::Refreshed { owner: owner.clone(), asset, page });
        Self::verify(&statement, proof)
    }

    fn transfer_statement(
        sender: T::AccountId,
        transfer: Transfer<T::AccountId>,
    ) -> Result<transfer::Transfer<T::AccountId>, Error<T>> {
        ensure!(sender != transfer.recipient, Error::<T>::SelfPayment);
        ensure!(Self::now() <= transfer.expiry, Error::<T>::Expired);
        let [own, auditor] = Self::cell_keys(&sender, transfer.asset)?;
        let payee = Self::keys(&transfer.recipient).ok_or(Error::<T>::PayeeNotRegistered)?.key;
        let genesis = Executors::<T>::genesis();
        Ok(transfer::Transfer { genesis, sender, keys: [own, payee, auditor], transfer })
    }

    fn refresh_statement(
        owner: T::AccountId,
        refresh: Refresh,
    ) -> Result<refresh::Refresh<T::AccountId>, Error<T>> {
        let keys = Self::cell_keys(&owner, refresh.asset)?;
        let source = |slot: Option<Slot>| {
            let id = slot.map(|slot| CellId { owner: owner.clone(), asset: refresh.asset, slot });
            let (epoch, ciphertext) = match id.as_ref().and_then(Self::cell) {
                Some((cell, _)) if cell.pending() > 0 => return Err(Error::<T>::TermsPending),
                Some((cell, ciphertext)) => (cell.epochs.owner, ciphertext),
                None => (keys[0].epoch, Default::default()),
            };
            let key_id = KeySets::<T>::get(&owner, epoch).ok_or(Error::<T>::Corrupt)?.key_id;
            Ok(refresh::Source { key_id, ciphertext })
        };
        let sources = [source(Some(Slot::Spendable))?, source(refresh.page.map(Slot::Page))?];
        Ok(refresh::Refresh { genesis: Executors::<T>::genesis(), owner, keys, sources, refresh })
    }

    fn take_step(owner: &T::AccountId, asset: AssetId, step: &Step) -> DispatchResult {
        Holdings::<T>::try_mutate(asset, owner, |holding| {
            let is_next = (holding.seq, holding.allowance) == (step.seq, step.before);
            holding.seq =
                step.seq.checked_add(1).filter(|_| is_next).ok_or(Error::<T>::OutOfStep)?;
            holding.allowance = step.after;
            holding.note = Some(step.note.clone());
            Ok(())
        })
    }

    /// Prepares missing points before `call` runs. Within it, a false proof would undo their charge.
    pub(crate) fn prepare_keys(caller: &T::AccountId, call: &Call<T>) -> Option<()> {
        match call {
            // No block has a false proof.
            _ if T::Backend::DEFERS => {}
            Call::transfer { transfer, proof } => {
                let [own, auditor] = Self::cell_keys(caller, transfer.asset).ok()?;
                let keys = [own, Self::keys(&transfer.recipient)?.key, auditor].map(|key| key.hash);
                Verifier::<T>::prepare_keys(StatementKind::Transfer, proof, &keys);
            }
            Call::refresh { refresh, proof } => {
                let keys = Self::cell_keys(caller, refresh.asset).ok()?.map(|key| key.hash);
                Verifier::<T>::prepare_keys(StatementKind::Refresh, proof, &keys);
            }
            _ => {}
        }
        Some(())
    }

    pub(crate) fn verify(statement: &impl Statement, proof: &Proof) -> DispatchResult {
        Verifier::<T>::verify(statement, proof).map_err(|error| match error {
            VerifyError::UnacceptedKey => Error::<T>::UnacceptedKey.into(),
            VerifyError::Invalid => Error::<T>::InvalidProof.into(),
        })
    }
}

/// Runs `work` and undoes its writes.
pub fn rolled_back<R>(work: impl FnOnce() -> Result<R, DispatchError>) -> Result<R, DispatchError> {
    with_transaction(|| TransactionOutcome::Rollback(work()))
}
