//! Checking a payment before its user confirms it.

use super::Payments;
use crate::{
    Address, AssetInfo, CircleInfo, Entry, Kind, Routing, Status, asset::asset_at, error::Result,
    order::check_payee, planner, routing::Routes, time::DAY_MILLIS, view::check_controls,
};
use tacit_protocol::Amount;

impl Payments<'_> {
    pub async fn circle_for(
        &self,
        asset: &AssetInfo,
        payee: Address,
        routing: Routing<'_>,
    ) -> Result<Option<CircleInfo>> {
        let at = self.view.chain.finalized().await?;
        Ok(Routes::read(&at, self.view.address(), routing)
            .await?
            .circle_for(asset, payee)?
            .cloned())
    }

    pub async fn review_payment(
        &self,
        asset: &AssetInfo,
        payee: Address,
        amount: Amount,
        routing: Routing<'_>,
    ) -> Result<Option<CircleInfo>> {
        let (view, at) = (self.view, self.view.chain.finalized().await?);
        check_payee(view.address(), payee)?;
        view.own_reader(&at).await?;
        let circle = self.circle_for(asset, payee, routing).await?;
        match &circle {
            Some(circle) => drop(self.members((&at, &at), circle, asset).await?.check_has(payee)?),
            None => drop(view.counterparty(&at, "payee", payee).await?),
        }
        check_controls(&at, asset, Some(view.address()), circle.is_none().then_some(payee)).await?;
        planner::check_funds(asset, amount, view.balance_at(&at, asset).await?.total, "balance")?;
        Ok(circle)
    }

    pub async fn review_issue(
        &self,
        asset: &AssetInfo,
        payee: Address,
        amount: Amount,
    ) -> Result<()> {
        let at = self.view.chain.finalized().await?;
        let (asset, supply) = asset_at(&at, asset.id).await?;
        planner::check_issuer(self.view.address(), &asset)?;
        planner::check_cap(&asset, supply, amount)?;
        self.view.counterparty(&at, "payee", payee).await?;
        check_controls(&at, &asset, None, Some(payee)).await
    }

    pub async fn similar(
        &self,
        kind: Kind,
        asset: &AssetInfo,
        payee: Address,
        amount: Amount,
    ) -> Result<Option<Entry>> {
        let (journal, (_lock, at)) = (&self.outbox.journal, self.outbox.lock_and_sync().await?);
        let since = at.time().await?.saturating_sub(DAY_MILLIS);
        let alike =
            journal.entries_between(&self.view.address(), &payee)?.into_iter().filter(|it| {
                (it.kind, it.asset, it.amount) == (kind, asset.id, amount)
                    && (it.is_unresolved() || (it.status >= Status::Paid && it.time >= since))
            });
        alike
            .max_by_key(|it| (it.is_unresolved(), it.time))
            .map(|it| journal.linked(it))
            .transpose()
    }
}
