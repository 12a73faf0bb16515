//! The terms of a swap.

use super::scalars::{Address, Amount};
use serde::Serialize;
use tacit_protocol::BlockNumber;
use tacit_wallet::{self as wallet, AssetInfo, SwapStatus, asset_name};
use ts_rs::TS;

/// An offer that one of its parties has read and checked.
#[derive(Serialize, TS)]
pub struct Swap {
    pub proposer: SwapSide,
    pub acceptor: SwapSide,
    #[serde(rename = "ref")]
    pub reference: String,
    pub expiry: BlockNumber,
    #[ts(type = r#""open" | "swapped" | "expired" | "void""#)]
    pub status: SwapStatus,
}

/// A party to a swap, and what it gives.
#[derive(Serialize, TS)]
pub struct SwapSide {
    pub address: Address,
    pub amount: Amount,
    pub asset: String,
}

impl SwapSide {
    fn new(party: wallet::Address, (asset, amount): &(AssetInfo, tacit_protocol::Amount)) -> Self {
        Self {
            address: party.into(),
            amount: Amount::new(asset, *amount),
            asset: asset_name(&asset.terms),
        }
    }
}

impl From<&wallet::Swap> for Swap {
    fn from(swap: &wallet::Swap) -> Self {
        Self {
            proposer: SwapSide::new(swap.proposer, &swap.gives),
            acceptor: SwapSide::new(swap.acceptor, &swap.takes),
            reference: swap.memo.reference().into(),
            expiry: swap.expiry,
            status: swap.status,
        }
    }
}
