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
use tacit_circuits::{Bound, Statement, refresh, transfer, withdraw};
use tacit_ckks::ledger::CellReader;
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
        Self::queue_credit(
            recipient,
            asset,
            epochs(keys),
            Term { payment, side: Side::Credit, movement },
        )
    }

    pub(crate) fn admit_deposit(
        payment: PaymentKey<T::AccountId>,
        asset: AssetId,
        amount: Amount,
    ) -> DispatchResult {
        ensure!(amount > 0, Error::<T>::ZeroAmount);
        let (owner, movement) = (payment.sender.clone(), Movement::Deposit(amount));
        let keys = Self::cell_keys(&owner, asset)?;
        Self::ensure_may_send(&owner, asset)?;
        Self::record_payment(&payment, asset, &owner, movement)?;
        Self::take_public(&owner, asset, amount)?;
        // The money is the owner's already, so it needs no approval.
        Self::ensure_may_credit(&owner, asset)?;
        Self::queue_forced_credit(
            owner,
            asset,
            epochs(keys),
            Term { payment, side: Side::Credit, movement },
        )
    }

    pub(crate) fn take_public(
        owner: &T::AccountId,
        asset: AssetId,
        amount: Amount,
    ) -> DispatchResult {
        let (all, exactly) = (Preservation::Expendable, Precision::Exact);
        T::Public::burn_from(asset, owner, amount, all, exactly, Fortitude::Polite)
            .map_err(|_| Error::<T>::PublicBalanceTooLow)?;
        Ok(())
    }

    pub(crate) fn admit_transfer(
        sender: T::AccountId,
        transfer: Transfer<T::AccountId>,
        proof: &Proof,
    ) -> DispatchResult {
        Self::ensure_may_send(&sender, transfer.asset)?;
        Self::verify(&Self::queue_transfer(sender, transfer)?, proof)
    }

    /// Does all that a transfer does, and returns the statement that the caller must verify.
    pub(crate) fn queue_transfer(
        sender: T::AccountId,
        transfer: Transfer<T::AccountId>,
    ) -> Result<transfer::Transfer<T::AccountId>, DispatchError> {
        let Transfer { id, asset, recipient, expiry, step, ciphertext, .. } = &transfer;
        ensure!(sender != *recipient, Error::<T>::SelfPayment);
        ensure!(Self::now() <= *expiry, Error::<T>::Expired);
        let keys @ [own, payee, auditor] = Self::transfer_keys(&sender, &transfer)?;
        let payment = PaymentKey { sender: sender.clone(), id: *id };
        let movement = Movement::Transfer(transfer.digest());

        Self::record_payment(&payment, *asset, recipient, movement)?;
        Self::take_step(&sender, *asset, step)?;
        PaymentCiphertexts::<T>::insert(&payment, ciphertext);
        Self::queue_debit(
            *asset,
            epochs([own, auditor]),
            Term { payment: payment.clone(), side: Side::Debit, movement },
        )?;
        Self::queue_credit(
            recipient.clone(),
            *asset,
            epochs([payee, auditor]),
            Term { payment, side: Side::Credit, movement },
        )?;
        Ok(transfer::Transfer { genesis: Executors::<T>::genesis(), sender, keys, transfer })
    }

    fn transfer_keys(
        sender: &T::AccountId,
        transfer: &Transfer<T::AccountId>,
    ) -> Result<[KeyRef; 3], Error<T>> {
        let [own, auditor] = Self::cell_keys(sender, transfer.asset)?;
        let payee = Self::keys(&transfer.recipient).ok_or(Error::<T>::PayeeNotRegistered)?.key;
        Ok([own, payee, auditor])
    }

    pub(crate) fn admit_withdrawal(
        owner: T::AccountId,
        withdrawal: Withdrawal,
        proof: &Proof,
    ) -> DispatchResult {
        let Withdrawal { asset, amount, .. } = withdrawal;
        let statement = Self::queue_withdrawal(owner, withdrawal, Movement::Withdrawal(amount))?;
        Self::verify(&statement, proof)?;
        Self::make_public(&statement.owner, asset, amount)
    }

    pub(crate) fn admit_burn(
        issuer: T::AccountId,
        withdrawal: Withdrawal,
        proof: &Proof,
    ) -> DispatchResult {
        let Withdrawal { asset, amount, .. } = withdrawal;
        Self::lower_supply(&issuer, asset, amount)?;
        let statement = Self::queue_withdrawal(issuer, withdrawal, Movement::Burn(amount))?;
        Self::verify(&Bound { purpose: Purpose::<T::AccountId>::Burn, statement }, proof)
    }

    fn queue_withdrawal(
        owner: T::AccountId,
        withdrawal: Withdrawal,
        movement: Movement,
    ) -> Result<withdraw::Withdraw<T::AccountId>, DispatchError> {
        let &Withdrawal { id, asset, amount, expiry, ref step } = &withdrawal;
        ensure!(amount > 0, Error::<T>::ZeroAmount);
        ensure!(Self::now() <= expiry, Error::<T>::Expired);
        Self::ensure_may_send(&owner, asset)?;
        let keys = Self::cell_keys(&owner, asset)?;
        let payment = PaymentKey { sender: owner.clone(), id };

        Self::record_payment(&payment, asset, &owner, movement)?;
        Self::take_step(&owner, asset, step)?;
        Self::queue_debit(asset, epochs(keys), Term { payment, side: Side::Debit, movement })?;
        Ok(withdraw::Withdraw { genesis: Executors::<T>::genesis(), owner, withdrawal })
    }

    pub(crate) fn admit_refresh(
        owner: T::AccountId,
        refresh: Refresh,
        proof: &Proof,
    ) -> DispatchResult {
        Self::ensure_no_order(&owner, refresh.asset)?;
        Self::refresh_by(CellReader::Owner, owner, refresh, proof)
    }

    /// A refresh that decrypts `reader`'s part of each cell.
    pub(crate) fn refresh_by(
        reader: CellReader,
        owner: T::AccountId,
        refresh: Refresh,
        proof: &Proof,
    ) -> DispatchResult {
        let statement = Self::refresh_statement(reader, owner, refresh)?;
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

    fn refresh_statement(
        reader: CellReader,
        owner: T::AccountId,
        refresh: Refresh,
    ) -> Result<refresh::Refresh<T::AccountId>, Error<T>> {
        let (asset, keys) = (refresh.asset, Self::cell_keys(&owner, refresh.asset)?);
        let source = |slot: Option<Slot>| {
            let id = slot.map(|slot| CellId { owner: owner.clone(), asset, slot });
            let (epochs, ciphertext) = match id.as_ref().and_then(Self::cell) {
                Some((cell, _)) if cell.pending() > 0 => return Err(Error::<T>::TermsPending),
                Some((cell, ciphertext)) => (cell.epochs, ciphertext),
                None => (epochs(keys), Default::default()),
            };
            let keys = match reader {
                CellReader::Owner => KeySets::<T>::get(&owner, epochs.owner),
                CellReader::Auditor => Tenures::<T>::get(asset, epochs.auditor)
                    .and_then(|tenure| KeySets::<T>::get(tenure.auditor, tenure.key.epoch)),
            };
            Ok(refresh::Source::new(keys.ok_or(Error::<T>::Corrupt)?.key_id, ciphertext, reader))
        };
        let sources = [source(Some(Slot::Spendable))?, source(refresh.page.map(Slot::Page))?];
        Ok(refresh::Refresh { genesis: Executors::<T>::genesis(), owner, keys, sources, refresh })
    }

    pub(crate) fn take_step(owner: &T::AccountId, asset: AssetId, step: &Step) -> DispatchResult {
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
    pub(crate) fn prepare_keys(caller: &T::AccountId, call: &Call<T>) {
        let for_transfer = |sender, transfer, proof| {
            let keys = Self::transfer_keys(sender, transfer).map(|keys| keys.map(|key| key.hash));
            keys.iter()
                .for_each(|it| Verifier::<T>::prepare_keys(StatementKind::Transfer, proof, it));
        };
        let for_refresh = |owner, asset, proof| {
            let keys = Self::cell_keys(owner, asset).map(|keys| keys.map(|key| key.hash));
            keys.iter()
                .for_each(|it| Verifier::<T>::prepare_keys(StatementKind::Refresh, proof, it));
        };
        match call {
            // No block has a false proof.
            _ if T::Backend::DEFERS => {}
            Call::transfer { transfer, proof } => for_transfer(caller, transfer, proof),
            Call::force_transfer { owner, transfer, proof } => for_transfer(owner, transfer, proof),
            Call::swap { offer, transfer, proof } => {
                for_transfer(&offer.proposer, &offer.transfer, &offer.proof);
                for_transfer(caller, transfer, proof);
            }
            Call::refresh { refresh, proof } => for_refresh(caller, refresh.asset, proof),
            Call::confirm_position { confirmation, proof } => {
                for_refresh(caller, confirmation.refresh.asset, proof)
            }
            Call::force_refresh { owner, refresh, proof } => {
                for_refresh(owner, refresh.asset, proof)
            }
            Call::send_listed { account, call, .. } => match &**call {
                ListedCall::Transfer(transfer, proof) => for_transfer(account, transfer, proof),
                ListedCall::Refresh(refresh, proof, _) => {
                    for_refresh(account, refresh.asset, proof)
                }
                ListedCall::Bundle(..) | ListedCall::Seal(..) => {}
            },
            _ => {}
        }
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
