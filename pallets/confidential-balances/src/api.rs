//! The runtime API. Clients read the ledger through it, so storage can change under them.

use crate::*;
use alloc::vec::Vec;
use codec::Codec;
use frame_support::traits::Get;
use tacit_ckks::ledger::{CellCiphertext, PublicKey};
use tacit_protocol::*;

sp_api::decl_runtime_apis! {
    /// Reads the ledger. Every answer is bounded in size.
    pub trait LedgerApi<AccountId> where AccountId: Codec {
        /// The chain's settings and load.
        fn overview() -> Overview;
        /// Every asset, by number.
        fn assets() -> Vec<(AssetId, Asset<AccountId>)>;
        /// An account's current keys, if it has registered.
        fn account_keys(account: AccountId) -> Option<(AccountKeys, PublicKey)>;
        /// An account's state in an asset.
        fn holding(account: AccountId, asset: AssetId) -> Holding;
        /// An account's public balance.
        fn public_balance(account: AccountId, asset: AssetId) -> Amount;
        /// A cell and its ciphertext.
        fn cell(id: CellId<AccountId>) -> Option<(Cell, CellCiphertext)>;
        /// The sum of up to 256 of a cell's pending terms, from the position `from`.
        fn pending_sum(id: CellId<AccountId>, from: u32) -> Option<CellCiphertext>;
        /// A payment within the ID window.
        fn payment(key: PaymentKey<AccountId>) -> Option<Payment<AccountId>>;
        /// Of an account's 512 payments from the number `from`, those within the ID window.
        fn activity(
            account: AccountId,
            asset: AssetId,
            from: u64,
        ) -> Vec<(u64, PaymentKey<AccountId>, Payment<AccountId>)>;
        /// The executor set, and the batches that await it.
        fn batches() -> (ExecutorSet, Vec<Batch>);
        /// What to compute for an open batch.
        fn work(batch: BatchId) -> Option<Work>;
        /// For each executor, how often it has signed other results than those that settled.
        fn dissents() -> Vec<u32>;
    }

    /// Reads what audits and controls need. Every answer is bounded in size.
    pub trait ControlsApi<AccountId> where AccountId: Codec {
        /// What an asset's officers have done to an account.
        fn controls(account: AccountId, asset: AssetId) -> Controls;
        /// The open order against an account.
        fn order(account: AccountId, asset: AssetId) -> Option<ForcedOrder<AccountId>>;
        /// An asset's auditors, oldest first.
        fn tenures(asset: AssetId) -> Vec<Tenure<AccountId>>;
        /// One of an account's key sets.
        fn key_set(account: AccountId, epoch: Epoch) -> Option<(AccountKeys, PublicKey)>;
        /// Where each of an account's key sets after the first took effect.
        fn rekeys(account: AccountId) -> Rekeys;
        /// Who owns a joint account.
        fn signers(account: AccountId) -> Option<Signers<AccountId>>;
        /// The next 256 holdings in an asset, in the order of storage.
        fn holders(asset: AssetId, after: Option<AccountId>) -> Vec<(AccountId, Holding)>;
        /// The part of an asset's supply that is in public balances.
        fn public_supply(asset: AssetId) -> Amount;
    }
}

type Entry<A> = (u64, PaymentKey<A>, Payment<A>);

impl<T: Config> Pallet<T> {
    /// Answers [`LedgerApi::overview`].
    pub fn overview() -> Overview {
        Overview {
            development: pallet_zk_verifier::Development::<T>::get(),
            recheck: Recheck::<T>::get(),
            verifying_keys: Verifier::<T>::current_keys(),
            id_window: T::IdWindow::get(),
            max_spendable_terms: T::MaxSpendableTerms::get(),
            max_pending_terms: T::MaxPendingTerms::get(),
            pending_terms: Load::<T>::get().pending,
        }
    }

    /// Answers [`LedgerApi::assets`].
    pub fn assets() -> Vec<(AssetId, Asset<T::AccountId>)> {
        (0..Assets::<T>::count()).filter_map(|id| Some((id, Assets::<T>::get(id)?))).collect()
    }

    /// Answers [`LedgerApi::account_keys`].
    pub fn account_keys(account: &T::AccountId) -> Option<(AccountKeys, PublicKey)> {
        Self::key_set(account, CurrentEpoch::<T>::get(account)?)
    }

    /// Answers [`ControlsApi::key_set`].
    pub fn key_set(account: &T::AccountId, epoch: Epoch) -> Option<(AccountKeys, PublicKey)> {
        let keys = KeySets::<T>::get(account, epoch)?;
        pallet_zk_verifier::LedgerKeys::<T>::get(keys.key.hash).map(|key| (keys, key))
    }

    /// Answers [`ControlsApi::tenures`].
    pub fn tenures(asset: AssetId) -> Vec<Tenure<T::AccountId>> {
        (0..MAX_EPOCHS).map_while(|number| Tenures::<T>::get(asset, number)).collect()
    }

    /// Answers [`ControlsApi::holders`].
    pub fn holders(asset: AssetId, after: Option<T::AccountId>) -> Vec<(T::AccountId, Holding)> {
        let rest = match after {
            Some(last) => {
                Holdings::<T>::iter_prefix_from(asset, Holdings::<T>::hashed_key_for(asset, last))
            }
            None => Holdings::<T>::iter_prefix(asset),
        };
        rest.take(HOLDERS_PER_QUERY).collect()
    }

    /// Answers [`LedgerApi::activity`].
    pub fn activity(account: &T::AccountId, asset: AssetId, from: u64) -> Vec<Entry<T::AccountId>> {
        let end = Holdings::<T>::get(asset, account).activity;
        let entry = |number| {
            let key = Activity::<T>::get((account, asset, number))?;
            Payments::<T>::get(&key).map(|payment| (number, key, payment))
        };
        (from..end.min(from.saturating_add(ENTRIES_PER_QUERY))).filter_map(entry).collect()
    }

    /// Answers [`LedgerApi::batches`].
    pub fn batches() -> (ExecutorSet, Vec<Batch>) {
        (pallet_executors::Set::<T>::get(), pallet_executors::OpenBatches::<T>::get().into())
    }
}
