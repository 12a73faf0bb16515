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

/// The hash of [`PublicKey::nobody`], which every payment would otherwise expand and hash.
const NOBODY: Hash = [
    0x4b, 0xe8, 0xbb, 0x85, 0x58, 0x1d, 0x0e, 0x93, 0x27, 0x58, 0x7c, 0xe5, 0xea, 0xc1, 0x93, 0xe5,
    0x5e, 0x58, 0x0f, 0x28, 0xcf, 0x2d, 0x8c, 0x70, 0xe7, 0x0b, 0xd2, 0xd4, 0x0a, 0x2a, 0x5a, 0x0e,
];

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
            Some(auditor) => {
                ensure!(Self::keys(auditor).is_some(), Error::<T>::AuditorNotRegistered)
            }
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

    /// Raises the supply. Because it fits 64 bits, so does every balance.
    pub(crate) fn raise_supply(
        issuer: &T::AccountId,
        id: AssetId,
        amount: Amount,
    ) -> DispatchResult {
        let mut asset = Assets::<T>::get(id).ok_or(Error::<T>::UnknownAsset)?;
        ensure!(asset.terms.issuer == *issuer, Error::<T>::NotIssuer);
        let supply = asset.supply.checked_add(amount).filter(|&supply| supply <= asset.terms.cap);
        asset.supply = supply.ok_or(Error::<T>::CapExceeded)?;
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

    /// The key that the auditor's part of a new ciphertext is for.
    pub(crate) fn auditor_key(asset: AssetId) -> Result<KeyRef, Error<T>> {
        match Assets::<T>::get(asset).ok_or(Error::<T>::UnknownAsset)?.terms.auditor {
            Some(auditor) => Ok(Self::keys(&auditor).ok_or(Error::<T>::AuditorNotRegistered)?.key),
            None => Ok(KeyRef { epoch: 0, hash: NOBODY }),
        }
    }
}

#[cfg(test)]
#[test]
fn nobody_is_the_hash_of_that_key() {
    assert_eq!(NOBODY, key_hash(&PublicKey::nobody()));
}
