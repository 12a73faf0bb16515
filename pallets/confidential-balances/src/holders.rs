//! An issuer's approval of its asset's holders.
//!
//! Approval decides only who may be paid. A holder without it can still spend and redeem what it
//! has, so no change here traps money.

use crate::*;
use frame_support::{dispatch::DispatchResult, ensure};
use tacit_protocol::*;

impl<T: Config> Pallet<T> {
    /// Whether `account` lacks an approval that it needs. The issuer needs none, so that it can
    /// always take its money back.
    pub(crate) fn is_unapproved(account: &T::AccountId, asset: AssetId) -> bool {
        ApprovalRequired::<T>::contains_key(asset)
            && Self::issued_by(account, asset).is_err()
            && !ApprovedHolders::<T>::contains_key(asset, account)
    }

    pub(crate) fn replace_approval_rule(
        issuer: &T::AccountId,
        asset: AssetId,
        on: bool,
    ) -> DispatchResult {
        Self::issued_by(issuer, asset)?;
        ApprovalRequired::<T>::set(asset, on.then_some(()));
        Self::deposit_event(Event::ApprovalRequiredSet { asset, on });
        Ok(())
    }

    pub(crate) fn replace_approvals(
        issuer: &T::AccountId,
        asset: AssetId,
        accounts: Holders<T::AccountId>,
        on: bool,
    ) -> DispatchResult {
        Self::issued_by(issuer, asset)?;
        for account in &accounts {
            // That bounds the storage, since each member may register only so many accounts.
            ensure!(CurrentEpoch::<T>::contains_key(account), Error::<T>::NotRegistered);
            ApprovedHolders::<T>::set(asset, account, on.then_some(()));
        }
        Self::deposit_event(Event::HoldersApprovedSet { asset, accounts, on });
        Ok(())
    }
}
