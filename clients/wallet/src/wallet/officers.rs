//! The wallet's methods for an asset's issuer and its auditor.

use super::Wallet;
use crate::{
    Address, AssetInfo, AuditPage, AuditPeriod, AuditedBalances, AuditedCycle, AuditedPayment,
    BlockSpan, HolderPage, IdempotencyKey, OpenOrder, PaymentFilter, Seizure, audit::Auditor,
    controls::Officer, error::Result,
};
use chrono::NaiveDate;
use tacit_protocol::{BlockNumber, Freeze, PaymentId};

impl Wallet {
    fn officer(&self) -> Officer<'_> {
        Officer { view: &self.view, outbox: &self.outbox, prover: &self.prover }
    }

    fn auditor(&self) -> Auditor<'_> {
        Auditor { view: &self.view, outbox: &self.outbox }
    }

    /// As the issuer, freezes or frees `account`'s `sending` and `receiving`, or leaves one as it is.
    /// Returns the outcome once it is final.
    pub async fn set_freeze(
        &self,
        asset: &AssetInfo,
        account: Address,
        sending: Option<bool>,
        receiving: Option<bool>,
    ) -> Result<Freeze> {
        self.officer().set_freeze(asset, account, sending, receiving).await
    }

    /// Whether only approved accounts can be paid in `asset`.
    pub async fn requires_approval(&self, asset: &AssetInfo) -> Result<bool> {
        Ok(self.view.chain.finalized().await?.requires_approval(asset.id).await?)
    }

    /// As the issuer, lets only approved accounts be paid in `asset`, or lets all again. Returns once that
    /// is final.
    pub async fn set_approval_required(&self, asset: &AssetInfo, on: bool) -> Result<()> {
        self.officer().set_approval_required(asset, on).await
    }

    /// As the issuer, approves `accounts` as holders of `asset`, or revokes that. Returns once all is final.
    /// A long list takes several calls, and is safe to repeat after a stop.
    pub async fn set_holders_approved(
        &self,
        asset: &AssetInfo,
        accounts: &[Address],
        on: bool,
    ) -> Result<()> {
        self.officer().set_holders_approved(asset, accounts, on).await
    }

    /// A page of the accounts that `are_approved`, or else of those that are not and have had a confidential
    /// balance in `asset`. The issuer is in neither list.
    pub async fn holders(
        &self,
        asset: &AssetInfo,
        are_approved: bool,
        after: Option<Address>,
    ) -> Result<HolderPage> {
        self.officer().holders(asset, are_approved, after).await
    }

    /// As the issuer, orders `seizure` at most once for each `id`, and returns once that is final. The
    /// `reason` is public.
    pub async fn order_transfer(
        &self,
        asset: &AssetInfo,
        seizure: Seizure,
        id: &IdempotencyKey,
        reason: &str,
    ) -> Result<()> {
        self.officer().order_transfer(asset, seizure, id, reason).await
    }

    /// As the issuer, takes back the order against `owner`, and returns once that is final. It fails if the
    /// auditor comes first.
    pub async fn cancel_order(&self, asset: &AssetInfo, owner: Address) -> Result<()> {
        self.officer().cancel_order(asset, owner).await
    }

    /// The open order against `owner`.
    pub async fn open_order(&self, asset: &AssetInfo, owner: Address) -> Result<Option<OpenOrder>> {
        self.officer().open_order(asset, owner).await
    }

    /// Every open order in `asset`, with its owner.
    pub async fn open_orders(&self, asset: &AssetInfo) -> Result<Vec<(Address, OpenOrder)>> {
        self.officer().open_orders(asset).await
    }

    /// As the auditor, carries out the open order, which must be for `seizure`. It first deposits the owner's
    /// public balance, if there is one. Returns the transfer's ID once it is settled.
    pub async fn force_transfer(&self, asset: &AssetInfo, seizure: Seizure) -> Result<PaymentId> {
        self.officer().force_transfer(asset, seizure).await
    }

    /// As the asset's auditor, reads all its balances.
    pub async fn audit_balances(&self, asset: &AssetInfo) -> Result<AuditedBalances> {
        self.auditor().audit_balances(asset, None).await
    }

    /// The same, at the end of `day` in the company's time zone. A past day needs an archive node.
    pub async fn audit_balances_on(
        &self,
        asset: &AssetInfo,
        day: NaiveDate,
    ) -> Result<AuditedBalances> {
        self.auditor().audit_balances(asset, Some(day)).await
    }

    /// As the asset's auditor, finds the final blocks of `period`, oldest first. `None` if it has none.
    pub async fn audit_blocks(
        &self,
        asset: &AssetInfo,
        period: &AuditPeriod,
    ) -> Result<Option<BlockSpan>> {
        self.auditor().audit_blocks(asset, period).await
    }

    /// As the asset's auditor, reads the payments at the start of `span`. A page's size does not grow with
    /// the history.
    pub async fn audit_page(
        &self,
        asset: &AssetInfo,
        span: BlockSpan,
        filter: &PaymentFilter,
    ) -> Result<AuditPage> {
        self.auditor().audit_page(asset, span, filter).await
    }

    /// As the asset's auditor, reads the payments that the blocks `from` to `to` admitted, oldest first.
    /// They default to the asset's first block and the last final one. For a long history, use [`Self::audit_page`].
    pub async fn audit_payments(
        &self,
        asset: &AssetInfo,
        from: Option<BlockNumber>,
        to: Option<BlockNumber>,
    ) -> Result<Vec<AuditedPayment>> {
        self.auditor().audit_payments(asset, from, to).await
    }

    /// As the asset's auditor, reads the rows and positions of the cycles that ended in those blocks.
    pub async fn audit_cycles(
        &self,
        asset: &AssetInfo,
        from: Option<BlockNumber>,
        to: Option<BlockNumber>,
    ) -> Result<Vec<AuditedCycle>> {
        self.auditor().audit_cycles(asset, from, to).await
    }

    /// The other assets that handing over `asset` would let `successor` read, because one key audits them too.
    pub async fn revealed_by_handover(
        &self,
        asset: &AssetInfo,
        successor: Address,
    ) -> Result<Vec<String>> {
        self.auditor().revealed_by_handover(asset, successor).await
    }

    /// As an auditor, gives `successor` the secrets of all its tenures of `asset`, and tells wallets to trust it.
    /// Those secrets also read this account's own money, and all else that the same keys audit.
    pub async fn hand_over(&self, asset: &AssetInfo, successor: Address) -> Result<()> {
        self.auditor().hand_over(asset, successor).await
    }

    /// Has `auditor` audit `asset` with its current key, and returns once that is final. Only an open
    /// development chain lets an issuer do this; on others it takes a motion.
    pub async fn set_auditor(&self, asset: &AssetInfo, auditor: Address) -> Result<()> {
        self.auditor().set_auditor(asset, auditor).await
    }
}
