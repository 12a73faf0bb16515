//! The wallet's methods that read its own money.

use super::Wallet;
use crate::{
    AssetInfo, Balance, Bookmark, Cursor, DailyBalances, Entry, Event, History, HistoryFilter,
    Missing, error::Result, history::HistoryReader,
};
use chrono::NaiveDate;
use chrono_tz::Tz;
use tacit_banking::Statement;

impl Wallet {
    pub(super) fn history_reader(&self) -> HistoryReader<'_> {
        HistoryReader { view: &self.view, outbox: &self.outbox }
    }

    /// The asset `name`, in any letter case. Its terms, but for its officers, are pinned at first use.
    pub async fn asset(&self, name: &str) -> Result<AssetInfo> {
        self.view.asset(name).await
    }

    /// Every asset, each pinned likewise.
    pub async fn assets(&self) -> Result<Vec<AssetInfo>> {
        self.view.assets().await
    }

    /// The wallet's balance in `asset`.
    pub async fn balance(&self, asset: &AssetInfo) -> Result<Balance> {
        self.view.balance_at(&self.view.chain.finalized().await?, asset).await
    }

    /// Brings the journal up to the last final block. Returns what it still lacks in `assets`.
    pub async fn catch_up(&self, assets: &[AssetInfo]) -> Result<Option<Missing>> {
        self.outbox.catch_up(assets.iter().map(|asset| asset.id)).await
    }

    /// The wallet's payments in `asset`.
    pub async fn history(&self, asset: &AssetInfo) -> Result<History> {
        self.history_reader().history(asset).await
    }

    /// Those of them that pass `filter`.
    pub async fn filtered_history(
        &self,
        asset: &AssetInfo,
        filter: &HistoryFilter,
    ) -> Result<History> {
        self.history_reader().filtered(asset, filter).await
    }

    /// The confidential balance in `asset` at the end of each of the `days` up to `to`, or else up to today, in the
    /// home's time zone.
    pub async fn daily_balances(
        &self,
        asset: &AssetInfo,
        days: u32,
        to: Option<NaiveDate>,
    ) -> Result<DailyBalances> {
        self.history_reader().daily_balances(asset, days, to).await
    }

    /// Up to `most` wanted payments from the journal, newest first, and where to go on if there may be
    /// more. It asks no node, so [`Self::catch_up`] first.
    pub fn history_page(
        &self,
        asset: &AssetInfo,
        before: Option<Bookmark>,
        most: usize,
        is_wanted: impl Fn(&Entry) -> bool,
    ) -> Result<(Vec<Entry>, Option<Bookmark>)> {
        self.outbox.journal.page(asset.id, before, most, is_wanted)
    }

    /// The same, of the payments that pass `filter`. The others cost it no time.
    pub fn filtered_page(
        &self,
        asset: &AssetInfo,
        filter: &HistoryFilter,
        before: Option<Bookmark>,
        most: usize,
        is_wanted: impl Fn(&Entry) -> bool,
    ) -> Result<(Vec<Entry>, Option<Bookmark>)> {
        self.history_reader().page(asset, filter, before, most, is_wanted)
    }

    /// Up to `most` of the journal's events `after` a place, oldest first. It asks no node either.
    pub fn events(&self, after: Cursor, most: u32) -> Result<Vec<Event>> {
        let journal = &self.outbox.journal;
        let linked = |event: Event| Ok(Event { entry: journal.linked(event.entry)?, ..event });
        journal.events(after, most)?.into_iter().map(linked).collect()
    }

    /// The place after the journal's last event.
    pub fn last_cursor(&self) -> Result<Cursor> {
        self.outbox.journal.last_cursor()
    }

    /// The payment with `id`: this wallet's own ID for it, or the ID on chain as history shows it. Where
    /// several senders have used that, `SENDER:ID` names one.
    pub async fn payment(&self, id: &str) -> Result<(Entry, AssetInfo)> {
        self.history_reader().payment(id).await
    }

    /// The statement of the wallet's confidential balance in `asset`, for the days `from` to `to` in the
    /// home's time zone. They default to the day of its first payment, and today.
    pub async fn statement(
        &self,
        asset: &AssetInfo,
        from: Option<NaiveDate>,
        to: Option<NaiveDate>,
    ) -> Result<Statement> {
        self.statement_in(self.view.home.time_zone()?, asset, from, to).await
    }

    /// The same, in any time `zone`.
    pub async fn statement_in(
        &self,
        zone: Tz,
        asset: &AssetInfo,
        from: Option<NaiveDate>,
        to: Option<NaiveDate>,
    ) -> Result<Statement> {
        self.history_reader().statement(&self.name, asset, from, to, zone).await
    }

    /// For benchmarks alone: writes `count` payments with `parties` into the journal, though nobody made them.
    /// They lie in the year that ended a day ago, and add up to nothing.
    #[cfg(feature = "synthetic-history")]
    pub fn add_synthetic_history(
        &self,
        asset: &AssetInfo,
        parties: &[crate::Address],
        count: u64,
    ) -> Result<()> {
        self.history_reader().add_synthetic(asset, parties, count)
    }
}
