//! Finding the blocks of a period, whose days are those of the company's time zone.

use super::{Auditor, BlockSpan, keyring};
use crate::{AssetInfo, Error, error::Result, evidence::archived, keyring::Keyring, time::day_of};
use chrono::NaiveDate;
use std::ops::Range;
use tacit_client::{Final, Snapshot};
use tacit_protocol::BlockNumber;

/// The part of an asset's history that an audit reads. Every limit that is given holds, and counts as inside.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct AuditPeriod {
    /// The first block.
    pub from: Option<BlockNumber>,
    /// The last block.
    pub to: Option<BlockNumber>,
    /// The first day, in the company's time zone.
    pub since: Option<NaiveDate>,
    /// The last day.
    pub until: Option<NaiveDate>,
}

/// The blocks `from` to `to`, which default to the first tenure's first block and to `now`.
pub(super) fn span(
    now: &Final<'_>,
    keyring: &Keyring,
    from: Option<BlockNumber>,
    to: Option<BlockNumber>,
) -> Result<BlockSpan> {
    let first = from.unwrap_or(keyring.0[0].0.since.block).max(1);
    let last = to.unwrap_or(now.block.number);
    if last > now.block.number {
        return Err(Error::NotFinal(last));
    }
    if first > last {
        return Err(Error::Invalid(format!("the first block, {first}, is after the last, {last}")));
    }
    Ok(BlockSpan { first, last })
}

impl<'a> Auditor<'a> {
    pub async fn audit_blocks(
        &self,
        asset: &AssetInfo,
        period: &AuditPeriod,
    ) -> Result<Option<BlockSpan>> {
        let &AuditPeriod { from, to, since, until } = period;
        if let Some((since, until)) = since.zip(until).filter(|(since, until)| since > until) {
            return Err(Error::Invalid(format!(
                "the first day, {since}, is after the last, {until}"
            )));
        }
        let now = self.view.chain.finalized().await?;
        let whole = span(&now, &keyring(self.view, &now, asset).await?, from, to)?;
        let mut blocks = whole.first..whole.last.saturating_add(1);
        if let Some(since) = since {
            self.check_has_begun(&now, since).await?;
            blocks.start = self.first_block_where(blocks.clone(), |day| day >= since).await?;
        }
        if let Some(until) = until {
            blocks.end = self.first_block_where(blocks.clone(), |day| day > until).await?;
        }
        Ok((!blocks.is_empty()).then(|| BlockSpan { first: blocks.start, last: blocks.end - 1 }))
    }

    /// The state at the end of `day`, or `now` if that day has not ended.
    pub(super) async fn end_of(
        &self,
        day: NaiveDate,
        now: Final<'a>,
        keyring: &Keyring,
    ) -> Result<Final<'a>> {
        self.check_has_begun(&now, day).await?;
        if self.day_of(&now).await? == day {
            return Ok(now);
        }
        let BlockSpan { first, last } = span(&now, keyring, None, None)?;
        let next_day = self.first_block_where(first..last, |other| other > day).await?;
        if next_day == first {
            return Err(Error::Invalid(format!("the asset was created after {day}")));
        }
        archived(&*self.view.chain, next_day - 1).await
    }

    async fn day_of(&self, at: &Snapshot<'_>) -> Result<NaiveDate> {
        Ok(day_of(at.time().await?, self.view.home.time_zone()?))
    }

    /// A node that lags would otherwise show a day without payments.
    async fn check_has_begun(&self, now: &Snapshot<'_>, day: NaiveDate) -> Result<()> {
        let today = self.day_of(now).await?;
        if day > today {
            return Err(Error::Invalid(format!(
                "{day} has not begun: the last final block is from {today}"
            )));
        }
        Ok(())
    }

    /// Bisects `blocks` for the first whose day `is_reached`. Gives their end if there is none.
    async fn first_block_where(
        &self,
        mut blocks: Range<BlockNumber>,
        is_reached: impl Fn(NaiveDate) -> bool,
    ) -> Result<BlockNumber> {
        while !blocks.is_empty() {
            let middle = blocks.start.midpoint(blocks.end);
            let at = archived(&*self.view.chain, middle).await?;
            if is_reached(self.day_of(&at).await?) {
                blocks.end = middle;
            } else {
                blocks.start = middle + 1;
            }
        }
        Ok(blocks.start)
    }
}
