//! An auditor's reading, and an issuer's approval of holders.

use crate::{
    authentication::Caller,
    failure::{Failure, Result},
    registry::Call,
    views::{ApprovalRule, AuditedBalances, AuditedPayment, HolderList},
};
use chrono::NaiveDate;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use tacit_protocol::BlockNumber;
use tacit_wallet::{AuditPeriod, BlockSpan, PaymentFilter};
use ts_rs::TS;

/// Asks for every balance of an asset that the wallet audits.
#[derive(Deserialize, TS, JsonSchema)]
#[serde(deny_unknown_fields)]
#[ts(optional_fields)]
pub struct AuditBalancesQuery {
    asset: String,
    /// A day such as "2026-12-31", which ends in the company's time zone. The default is now.
    #[ts(as = "Option<String>")]
    #[schemars(with = "Option<String>")]
    as_of: Option<NaiveDate>,
}

/// Asks for the payments of an asset that the wallet audits. Every limit counts as inside.
#[derive(Deserialize, TS, JsonSchema)]
#[serde(deny_unknown_fields)]
#[ts(optional_fields)]
pub struct AuditQuery {
    asset: String,
    /// The sender or the recipient, by its address or the name of a contact or a local wallet.
    account: Option<String>,
    /// The least amount.
    min: Option<String>,
    /// The greatest amount.
    max: Option<String>,
    /// One of transfer, issue, deposit, withdrawal, burn, swap, forced and cleared.
    kind: Option<String>,
    /// The first day, such as "2026-12-01", in the company's time zone.
    #[ts(as = "Option<String>")]
    #[schemars(with = "Option<String>")]
    since: Option<NaiveDate>,
    /// The last day.
    #[ts(as = "Option<String>")]
    #[schemars(with = "Option<String>")]
    until: Option<NaiveDate>,
    /// The first block.
    from: Option<BlockNumber>,
    /// The last block.
    to: Option<BlockNumber>,
    /// The default is the oldest first.
    newest_first: Option<bool>,
    /// The `next` of the page before, which fixes the period and the order. Repeat the other filters.
    after: Option<String>,
}

/// The payments of some blocks.
#[derive(Serialize, TS, JsonSchema)]
pub struct AuditPage {
    /// There may be none, and still a `next`.
    pub payments: Vec<AuditedPayment>,
    /// The `after` of the next page, or null if this is the last.
    pub next: Option<String>,
}

/// Asks for a page of an asset's holders.
#[derive(Deserialize, TS, JsonSchema)]
#[serde(deny_unknown_fields)]
#[ts(optional_fields)]
pub struct HolderQuery {
    asset: String,
    /// True for the approved accounts. False for the others that have had a confidential balance.
    approved: bool,
    /// The `next` of the page before.
    after: Option<String>,
}

/// Some of an asset's holders.
#[derive(Serialize, TS, JsonSchema)]
pub struct HolderPage {
    #[serde(flatten)]
    list: HolderList,
    /// The `after` of the next page, or null if this is the last. Even an empty page may have one.
    next: Option<String>,
}

/// Approves holders of an asset that the wallet issues, or revokes that. It is safe to repeat.
#[derive(Deserialize, TS, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ApproveHolders {
    asset: String,
    /// Addresses, or the names of contacts or local wallets.
    accounts: Vec<String>,
    /// False revokes their approval.
    approved: bool,
}

/// Says whether the holders of an asset that the wallet issues need its approval.
#[derive(Deserialize, TS, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct RequireApproval {
    asset: String,
    /// If true, only the issuer and the accounts that it has approved can be paid.
    approval_required: bool,
}

/// A token for a wallet's own payments must not read, or stop, those of a whole asset.
fn check_officer(call: &Call) -> Result<()> {
    match &call.caller {
        Caller::Program(grant) if !grant.officer => Err(Failure::Forbidden(
            "only a token that was made with --officer may act as an issuer or an auditor".into(),
        )),
        _ => Ok(()),
    }
}

pub async fn audit_balances(
    call: &Call,
    AuditBalancesQuery { asset, as_of }: AuditBalancesQuery,
) -> Result<AuditedBalances> {
    check_officer(call)?;
    let (wallet, asset) = call.session.wallet_in(&asset).await?;
    let audit = match as_of {
        Some(day) => wallet.audit_balances_on(&asset, day).await?,
        None => wallet.audit_balances(&asset).await?,
    };
    Ok(AuditedBalances::new(&asset, &audit))
}

pub async fn audit_payments(call: &Call, query: AuditQuery) -> Result<AuditPage> {
    check_officer(call)?;
    let AuditQuery { asset, account, min, max, kind, since, until, from, to, newest_first, after } =
        query;
    let account = account.map(|name| call.session.home.payee(&name)).transpose()?;
    let (wallet, asset) = call.session.wallet_in(&asset).await?;
    let amounts = [min.as_deref(), max.as_deref()];
    let filter = PaymentFilter::parse(&asset, account, amounts, kind.as_deref())?;
    let span = match after {
        Some(cursor) => Some(cursor.parse::<BlockSpan>()?),
        None => {
            let span = wallet.audit_blocks(&asset, &AuditPeriod { from, to, since, until }).await?;
            if newest_first == Some(true) { span.map(BlockSpan::reversed) } else { span }
        }
    };
    let Some(span) = span else { return Ok(AuditPage { payments: Vec::new(), next: None }) };
    let page = wallet.audit_page(&asset, span, &filter).await?;
    Ok(AuditPage {
        payments: page.payments.iter().map(|it| AuditedPayment::new(&asset, it)).collect(),
        next: page.rest.map(|rest| rest.to_string()),
    })
}

/// Any token may call it, since the chain shows all this to everyone.
pub async fn holders(
    call: &Call,
    HolderQuery { asset, approved, after }: HolderQuery,
) -> Result<HolderPage> {
    let cursor = |text: String| {
        tacit_client::address::parse(&text)
            .ok_or_else(|| Failure::input("that is no cursor of a list of holders"))
    };
    let after = after.map(cursor).transpose()?;
    let (wallet, asset) = call.session.wallet_in(&asset).await?;
    let page = wallet.holders(&asset, approved, after).await?;
    Ok(HolderPage {
        list: HolderList::new(&asset, &page.accounts, approved, page.is_approval_required),
        next: page.next.map(|last| last.to_string()),
    })
}

pub async fn approve_holders(
    call: &Call,
    ApproveHolders { asset, accounts, approved }: ApproveHolders,
) -> Result<HolderList> {
    check_officer(call)?;
    let directory = call.session.directory()?;
    let resolve = |name: &String| -> Result<_> { Ok(directory.payee(name)?) };
    let accounts = accounts.iter().map(resolve).collect::<Result<Vec<_>>>()?;
    let (wallet, asset) = call.session.wallet_in(&asset).await?;
    wallet.set_holders_approved(&asset, &accounts, approved).await?;
    Ok(HolderList::new(&asset, &accounts, approved, wallet.requires_approval(&asset).await?))
}

pub async fn require_approval(
    call: &Call,
    RequireApproval { asset, approval_required }: RequireApproval,
) -> Result<ApprovalRule> {
    check_officer(call)?;
    let (wallet, asset) = call.session.wallet_in(&asset).await?;
    wallet.set_approval_required(&asset, approval_required).await?;
    Ok(ApprovalRule::new(&asset, approval_required))
}
