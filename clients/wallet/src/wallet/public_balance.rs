//! The wallet's checks before a deposit or a withdrawal.

use super::Wallet;
use crate::{AssetInfo, error::Result, planner::check_funds};
use tacit_protocol::Amount;

impl Wallet {
    /// Fails if the public balance does not cover a deposit of `amount`. It sends nothing.
    pub async fn review_deposit(&self, asset: &AssetInfo, amount: Amount) -> Result<()> {
        check_funds(asset, amount, self.balance(asset).await?.public, "public balance")
    }

    /// Fails if the confidential balance does not cover a withdrawal of `amount`. It sends nothing.
    pub async fn review_withdrawal(&self, asset: &AssetInfo, amount: Amount) -> Result<()> {
        check_funds(asset, amount, self.balance(asset).await?.total, "balance")
    }
}
