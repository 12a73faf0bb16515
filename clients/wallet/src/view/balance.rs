//! Reading a balance from the chain's current state.

use super::{View, sum};
use crate::{AssetInfo, error::Result};
use tacit_client::Final;
use tacit_protocol::*;

/// A wallet's money in one asset, in minor units, as of the last final block.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Balance {
    /// All that it owns confidentially.
    pub total: Amount,
    /// The part that it can pay without a refresh.
    pub spendable: Amount,
    /// The part that is paid in and not yet settled.
    pub pending: Amount,
    /// Its public balance, which is no part of the total.
    pub public: Amount,
    /// What the asset's officers have done to it.
    pub controls: Controls,
    /// The time of the block that it is from, in milliseconds since 1970.
    pub time: u64,
}

impl View {
    pub async fn balance_at(&self, at: &Final<'_>, asset: &AssetInfo) -> Result<Balance> {
        let (own, cells) = (self.address(), self.own_cells(asset.id));
        let (public, controls) =
            (at.public_balance(&own, asset.id).await?, at.controls(&own, asset.id).await?);
        let Some(owner) = self.own_epochs(at).await?.len().checked_sub(1) else {
            return Ok(Balance { time: at.time().await?, public, ..Balance::default() });
        };
        let auditor = at.tenures(asset.id).await?.len().saturating_sub(1);
        let current = Epochs { owner: owner as Epoch, auditor: auditor as Epoch };

        let holding = at.holding(&own, asset.id).await?;
        let allowance = cells.allowance(at, &holding).await?.map(|opening| opening.value);
        let (cell, held) = cells.spendable(at, allowance).await?.unzip();
        let most = at.overview().await?.max_spendable_terms;
        let has_room = cell.is_none_or(|cell| cell.epochs == current && cell.terms < most);
        let spendable = allowance.filter(|_| has_room && controls.may_send()).unwrap_or(0);

        let inbox = cells.inbox(at, &holding).await?;
        let pending = inbox.total.saturating_sub(inbox.settled);
        let total = sum(held.or(allowance).unwrap_or(0), inbox.total)?;
        Ok(Balance { time: at.time().await?, total, spendable, pending, public, controls })
    }
}
