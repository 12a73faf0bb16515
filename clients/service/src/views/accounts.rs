//! Wallets, contacts, and what an account holds.

use super::scalars::{Address, Amount, age_of};
use schemars::JsonSchema;
use serde::Serialize;
use tacit_protocol::{Epoch, Freeze};
use tacit_wallet::{self as wallet, AssetInfo, Balance, Keystore, asset_name};
use ts_rs::TS;

/// One of the wallets in a home.
#[derive(Serialize, TS)]
pub struct LocalWallet {
    pub name: String,
    pub address: Address,
    pub has_passphrase: bool,
    pub view_only: bool,
    pub joint: bool,
}

impl LocalWallet {
    pub fn new(name: &str, keystore: &Keystore) -> Self {
        Self {
            name: name.into(),
            address: keystore.address().into(),
            has_passphrase: keystore.has_passphrase(),
            view_only: keystore.is_view_only(),
            joint: keystore.is_joint(),
        }
    }
}

#[derive(Serialize, TS, JsonSchema)]
pub struct Contact {
    pub name: String,
    pub address: Address,
    pub iban: Option<String>,
    pub key: Option<PinnedKey>,
}

#[derive(Serialize, TS, JsonSchema)]
pub struct PinnedKey {
    pub epoch: Epoch,
    pub hash: String,
}

impl From<wallet::Contact> for Contact {
    fn from(wallet::Contact { name, address, iban, key }: wallet::Contact) -> Self {
        let key = key.map(|key| PinnedKey { epoch: key.epoch, hash: hex::encode(key.hash) });
        Self { name, address: address.into(), iban: iban.map(String::from), key }
    }
}

/// A wallet's money in one asset.
#[derive(Serialize, TS, JsonSchema)]
pub struct Holding {
    pub asset: String,
    pub total: Amount,
    pub spendable: Amount,
    pub pending: Amount,
    pub public: Amount,
    pub sending_frozen: bool,
    pub receiving_frozen: bool,
    pub under_order: bool,
    /// The issuer must approve the asset's holders, and has not approved this one.
    pub unapproved: bool,
    /// The age of the final block that this is from. Null for block zero.
    pub block_age_seconds: Option<u64>,
}

impl Holding {
    pub fn new(asset: &AssetInfo, balance: &Balance) -> Self {
        Self {
            asset: asset_name(&asset.terms),
            total: Amount::new(asset, balance.total),
            spendable: Amount::new(asset, balance.spendable),
            pending: Amount::new(asset, balance.pending),
            public: Amount::new(asset, balance.public),
            sending_frozen: balance.controls.freeze.sending,
            receiving_frozen: balance.controls.freeze.receiving,
            under_order: balance.controls.is_ordered,
            unapproved: balance.controls.is_unapproved,
            block_age_seconds: age_of(balance.time).map(|age| age.as_secs()),
        }
    }
}

/// What an asset's issuer has frozen of an account.
#[derive(Serialize, TS)]
pub struct FreezeState {
    pub address: Address,
    pub asset: String,
    pub sending_frozen: bool,
    pub receiving_frozen: bool,
}

impl FreezeState {
    pub fn new(asset: &AssetInfo, account: wallet::Address, freeze: Freeze) -> Self {
        Self {
            address: account.into(),
            asset: asset_name(&asset.terms),
            sending_frozen: freeze.sending,
            receiving_frozen: freeze.receiving,
        }
    }
}
