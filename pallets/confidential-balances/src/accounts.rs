//! Registered accounts and their keys.

use crate::*;
use frame_support::{dispatch::DispatchResult, ensure};
use tacit_circuits::register::Register;
use tacit_protocol::*;

impl<T: Config> Pallet<T> {
    pub(crate) fn add_account(
        account: T::AccountId,
        registration: Registration,
        proof: &Proof,
    ) -> DispatchResult {
        ensure!(!CurrentEpoch::<T>::contains_key(&account), Error::<T>::AlreadyRegistered);
        let statement =
            Register { genesis: Executors::<T>::genesis(), account, epoch: 0, registration };
        Self::verify(&statement, proof)?;

        let Register { account, epoch, registration, .. } = statement;
        let Registration { key, key_id, memo_key, endorsement } = registration;
        let key = KeyRef { epoch, hash: Verifier::<T>::store_ledger_key(&key) };
        KeySets::<T>::insert(&account, epoch, AccountKeys { key, key_id, memo_key, endorsement });
        CurrentEpoch::<T>::insert(&account, epoch);
        // An encrypted balance cannot be seen to be empty, so its account is never reaped.
        frame_system::Pallet::<T>::inc_providers(&account);
        Self::deposit_event(Event::Registered { account });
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
