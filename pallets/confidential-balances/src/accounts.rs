//! Registered accounts and their keys.

use crate::*;
use codec::Encode;
use frame_support::{StorageDoubleMap as _, dispatch::DispatchResult, ensure};
use tacit_circuits::register::Register;
use tacit_protocol::*;

impl<T: Config> Pallet<T> {
    pub(crate) fn add_account(
        account: T::AccountId,
        registration: Registration,
        proof: &Proof,
    ) -> DispatchResult {
        ensure!(!CurrentEpoch::<T>::contains_key(&account), Error::<T>::AlreadyRegistered);
        Self::add_keys(account.clone(), 0, registration, proof)?;
        // An encrypted balance cannot be seen to be empty, so its account is never reaped.
        frame_system::Pallet::<T>::inc_providers(&account);
        Self::deposit_event(Event::Registered { account });
        Ok(())
    }

    pub(crate) fn add_joint_account(
        account: T::AccountId,
        registration: Registration,
        proof: &Proof,
        signers: Signers<T::AccountId>,
    ) -> DispatchResult {
        ensure!(account.encode() == signers.account(), Error::<T>::WrongSigners);
        JointOwners::<T>::insert(&account, signers);
        Self::add_account(account, registration, proof)
    }

    pub(crate) fn replace_keys(
        account: T::AccountId,
        registration: Registration,
        proof: &Proof,
    ) -> DispatchResult {
        ensure!(CurrentEpoch::<T>::contains_key(&account), Error::<T>::NotRegistered);
        // New keys would spoil the auditor's proofs, again and again.
        ensure!(!Orders::<T>::contains_prefix(&account), Error::<T>::UnderOrder);
        let epoch = Self::next_epoch(&account)?;
        Self::add_keys(account.clone(), epoch, registration, proof)?;
        Self::deposit_event(Event::Rekeyed { account, epoch });
        Ok(())
    }

    pub(crate) fn next_epoch(account: &T::AccountId) -> Result<Epoch, Error<T>> {
        RekeyedAt::<T>::try_mutate(account, |places| {
            places.try_push(Self::here()).or(Err(Error::<T>::TooManyEpochs))?;
            Ok(places.len() as Epoch)
        })
    }

    fn add_keys(
        account: T::AccountId,
        epoch: Epoch,
        registration: Registration,
        proof: &Proof,
    ) -> DispatchResult {
        let statement =
            Register { genesis: Executors::<T>::genesis(), account, epoch, registration };
        Self::verify(&statement, proof)?;

        let Registration { key, key_id, memo_key, endorsement } = statement.registration;
        let key = KeyRef { epoch, hash: Verifier::<T>::store_ledger_key(&key) };
        let keys = AccountKeys { key, key_id, memo_key, endorsement };
        KeySets::<T>::insert(&statement.account, epoch, keys);
        CurrentEpoch::<T>::insert(&statement.account, epoch);
        Ok(())
    }

    /// The current keys of `account`, if it has registered.
    pub(crate) fn keys(account: &T::AccountId) -> Option<AccountKeys> {
        KeySets::<T>::get(account, CurrentEpoch::<T>::get(account)?)
    }

    /// The keys of the two readers of `owner`'s new cells in `asset`.
    pub(crate) fn cell_keys(owner: &T::AccountId, asset: AssetId) -> Result<[KeyRef; 2], Error<T>> {
        Ok([Self::keys(owner).ok_or(Error::<T>::NotRegistered)?.key, Self::auditor_key(asset)?])
    }
}
