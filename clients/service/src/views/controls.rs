//! Approved holders, and orders for forced transfers.

use super::scalars::{Address, Amount};
use schemars::JsonSchema;
use serde::Serialize;
use tacit_wallet::{self as wallet, AssetInfo, OpenOrder, asset_name};
use ts_rs::TS;

/// Whether an asset's issuer must approve its holders.
#[derive(Serialize, TS, JsonSchema)]
pub struct ApprovalRule {
    pub asset: String,
    /// If true, only the issuer and the accounts that it has approved can be paid.
    pub approval_required: bool,
}

impl ApprovalRule {
    pub fn new(asset: &AssetInfo, approval_required: bool) -> Self {
        Self { asset: asset_name(&asset.terms), approval_required }
    }
}

/// Accounts that an asset's issuer has approved as holders, or has not.
#[derive(Serialize, TS, JsonSchema)]
pub struct HolderList {
    pub asset: String,
    pub accounts: Vec<Address>,
    /// Whether these accounts are approved.
    pub approved: bool,
    /// If true, only the issuer and the accounts that it has approved can be paid.
    pub approval_required: bool,
}

impl HolderList {
    pub fn new(
        asset: &AssetInfo,
        accounts: &[wallet::Address],
        approved: bool,
        approval_required: bool,
    ) -> Self {
        let accounts = accounts.iter().copied().map(Into::into).collect();
        Self { asset: asset_name(&asset.terms), accounts, approved, approval_required }
    }
}

/// An issuer's order to move an account's money.
#[derive(Serialize, TS)]
pub struct ForcedTransfer {
    pub owner: Address,
    pub payee: Address,
    /// Null unless the wallet can read it, as the issuer's and the auditor's can.
    pub amount: Option<Amount>,
    pub asset: String,
    pub reason: String,
}

impl ForcedTransfer {
    pub fn new(asset: &AssetInfo, owner: wallet::Address, order: &OpenOrder) -> Self {
        Self {
            owner: owner.into(),
            payee: order.payee.into(),
            amount: order.amount.map(|amount| Amount::new(asset, amount)),
            asset: asset_name(&asset.terms),
            reason: order.reason.clone(),
        }
    }
}
