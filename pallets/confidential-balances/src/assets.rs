//! Assets and their supply.

use crate::*;
use frame_support::{
    dispatch::DispatchResult,
    ensure,
    traits::{
        Get,
        fungibles::{Create, Inspect, Mutate, metadata::Mutate as _},
    },
};
use sp_runtime::traits::AccountIdConversion;
use tacit_ckks::ledger::PublicKey;
use tacit_protocol::*;

impl<T: Config> Pallet<T> {
    pub(crate) fn add_asset(terms: AssetTerms<T::AccountId>) -> DispatchResult {
        let AssetTerms { name, decimals, cap, auditor, .. } = &terms;
        let asset = Assets::<T>::count();
        ensure!(
            is_asset_name(name) && *decimals <= MAX_DECIMALS && *cap > 0,
            Error::<T>::BadAssetTerms
        );
        ensure!(!AssetIds::<T>::contains_key(name), Error::<T>::AssetExists);
        ensure!(asset < T::MaxAssets::get(), Error::<T>::TooManyAssets);
        match auditor {
            Some(auditor) => Self::begin_tenure(asset, 0, auditor.clone())?,
            None => _ = Verifier::<T>::store_ledger_key(&PublicKey::nobody()),
        }

        let admin: T::AccountId = T::PalletId::get().into_account_truncating();
        T::Public::create(asset, admin.clone(), true, 1)?;
        T::Public::set(asset, &admin, name.to_vec(), name.to_vec(), *decimals)?;
        AssetIds::<T>::insert(name, asset);
        Assets::<T>::insert(asset, Asset { terms: terms.clone(), supply: 0 });
        Self::deposit_event(Event::AssetCreated { asset, terms });
        Ok(())
    }

    pub(crate) fn replace_issuer(id: AssetId, issuer: T::AccountId) -> DispatchResult {
        let mut asset = Assets::<T>::get(id).ok_or(Error::<T>::UnknownAsset)?;
        asset.terms.issuer = issuer.clone();
        Assets::<T>::insert(id, asset);
        Self::deposit_event(Event::IssuerSet { asset: id, issuer });
        Ok(())
    }

    /// The asset `id`, if `caller` is its issuer.
    pub(crate) fn issued_by(
        caller: &T::AccountId,
        id: AssetId,
    ) -> Result<Asset<T::AccountId>, Error<T>> {
        let asset = Assets::<T>::get(id).ok_or(Error::<T>::UnknownAsset)?;
        ensure!(asset.terms.issuer == *caller, Error::<T>::NotIssuer);
        Ok(asset)
    }

    /// Raises the supply. Because it fits 64 bits, so does every balance.
    pub(crate) fn raise_supply(
        issuer: &T::AccountId,
        id: AssetId,
        amount: Amount,
    ) -> DispatchResult {
        let mut asset = Self::issued_by(issuer, id)?;
        let supply = asset.supply.checked_add(amount).filter(|&supply| supply <= asset.terms.cap);
        asset.supply = supply.ok_or(Error::<T>::CapExceeded)?;
        Assets::<T>::insert(id, asset);
        Ok(())
    }

    /// Lowers the supply, by money that was confidential.
    pub(crate) fn lower_supply(
        issuer: &T::AccountId,
        id: AssetId,
        amount: Amount,
    ) -> DispatchResult {
        let mut asset = Self::issued_by(issuer, id)?;
        let supply = asset
            .supply
            .checked_sub(amount)
            .filter(|&supply| T::Public::total_issuance(id) <= supply);
        asset.supply = supply.ok_or(Error::<T>::SupplyExceeded)?;
        Assets::<T>::insert(id, asset);
        Ok(())
    }

    /// Pays out a withdrawal. Even forged confidential money cannot come out past the supply.
    pub(crate) fn make_public(
        owner: &T::AccountId,
        asset: AssetId,
        amount: Amount,
    ) -> DispatchResult {
        let supply = Assets::<T>::get(asset).ok_or(Error::<T>::UnknownAsset)?.supply;
        let public = T::Public::total_issuance(asset).checked_add(amount);
        ensure!(public.is_some_and(|public| public <= supply), Error::<T>::SupplyExceeded);
        T::Public::mint_into(asset, owner, amount).map(drop)
    }
}
