//! Every balance of an asset, now or at the end of a day.

use super::{Auditor, keyring};
use crate::{
    Address, AssetInfo, Progress,
    asset::asset_at,
    error::Result,
    view::{Cells, sum},
};
use chrono::NaiveDate;
use futures::{StreamExt, TryStreamExt, stream};
use tacit_protocol::*;

/// Accounts that are read at once.
const AT_ONCE: usize = 16;

/// One account's money in one asset, in minor units.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct AuditedAccount {
    /// Whose it is.
    pub address: Address,
    /// Its confidential balance, with all its pending terms.
    pub total: Amount,
    /// The part that is paid in and not yet settled.
    pub pending: Amount,
}

/// An asset at one final block.
#[derive(Clone, Debug)]
pub struct AuditedBalances {
    /// That block.
    pub block: BlockNumber,
    /// Its time, in milliseconds since 1970.
    pub time: u64,
    /// Every account that has paid or been paid, by address.
    pub accounts: Vec<AuditedAccount>,
    /// What was issued, less what was burnt.
    pub supply: Amount,
    /// What was withdrawn, less what was deposited.
    pub public: Amount,
}

impl AuditedBalances {
    /// The sum of the accounts. On a sound chain it fits an [`Amount`].
    pub fn total(&self) -> u128 {
        self.accounts.iter().map(|account| u128::from(account.total)).sum()
    }

    /// Whether the accounts hold exactly what came in, less what went out.
    pub fn is_conserved(&self) -> bool {
        self.total() + u128::from(self.public) == self.supply.into()
    }
}

impl Auditor<'_> {
    pub async fn audit_balances(
        &self,
        asset: &AssetInfo,
        day: Option<NaiveDate>,
    ) -> Result<AuditedBalances> {
        let now = self.view.chain.finalized().await?;
        // Today's, since an auditor may have been handed its secrets after that day.
        let keyring = keyring(self.view, &now, asset).await?;
        let at = match day {
            Some(day) => self.end_of(day, now, &keyring).await?,
            None => now,
        };
        let (at, keyring) = (&at, Some(&keyring));
        let read = async |(address, holding): (Address, Holding)| -> Result<_> {
            let cells = Cells { view: self.view, owner: address, asset: asset.id, keyring };
            let (held, inbox) =
                (cells.spendable(at, None).await?, cells.inbox(at, &holding).await?);
            let total = sum(held.map_or(0, |(_, value)| value), inbox.total)?;
            Ok(AuditedAccount {
                address,
                total,
                pending: inbox.total.saturating_sub(inbox.settled),
            })
        };
        let (mut accounts, mut is_last) = (Vec::<AuditedAccount>::new(), false);
        while !is_last {
            let page = at.holders(asset.id, accounts.last().map(|last| last.address)).await?;
            is_last = page.len() < HOLDERS_PER_QUERY;
            accounts.extend(
                stream::iter(page).map(&read).buffered(AT_ONCE).try_collect::<Vec<_>>().await?,
            );
            (self.outbox.observer)(Progress::Audited(accounts.len()));
        }
        accounts.sort_by_cached_key(|account| account.address.to_string());
        let ((_, supply), public) =
            (asset_at(at, asset.id).await?, at.public_supply(asset.id).await?);
        let (block, time) = (at.block.number, at.time().await?);
        Ok(AuditedBalances { block, time, accounts, supply, public })
    }
}
