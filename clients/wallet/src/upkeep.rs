//! Carrying out the seals and refreshes that make a holding's money spendable.

use crate::{
    AssetInfo, Progress,
    error::Result,
    intake,
    outbox::{Outbox, RetryState, Round},
    planner::{self, Need, Upkeep},
    prover::Prover,
    view::{Cells, Position},
};
use tacit_client::Call;

#[derive(Clone, Copy)]
pub struct UpkeepSender<'a> {
    pub outbox: &'a Outbox,
    pub prover: &'a Prover,
}

impl UpkeepSender<'_> {
    /// The holding's position, if it can meet `need` with a debit. If not, it sends what brings that closer.
    pub async fn make_ready<'c>(
        &self,
        round: &Round<'_>,
        state: &mut RetryState<'_>,
        cells: Cells<'c>,
        asset: &AssetInfo,
        need: Need,
    ) -> Result<Option<Position<'c>>> {
        let from = intake::position(self.outbox, round, state, cells, asset, need).await?;
        if round.is_preparing() {
            return Ok(None);
        }
        match planner::upkeep(asset, &from.state, need, state.page)? {
            None => Ok(Some(from)),
            Some(upkeep) => self.send(round, state, &from, upkeep).await.map(|()| None),
        }
    }

    /// Takes in all that the holding has received so far, and returns once that is final.
    pub async fn refresh(&self, cells: Cells<'_>, asset: &AssetInfo) -> Result<()> {
        self.outbox
            .drive(async |round, state| {
                let from = self.make_ready(round, state, cells, asset, Need::Inbox).await?;
                Ok(from.filter(|from| from.state.is_final).map(drop))
            })
            .await
    }

    /// Sends the owner's call for `upkeep`, or the auditor's in its place.
    pub async fn send(
        &self,
        round: &Round<'_>,
        state: &mut RetryState<'_>,
        from: &Position<'_>,
        upkeep: Upkeep,
    ) -> Result<()> {
        let (Cells { owner, asset, keyring, .. }, page) = (from.cells, from.holding.oldest_page);
        let call = match upkeep {
            Upkeep::Wait => return Ok(()),
            Upkeep::Seal => {
                (self.outbox.observer)(Progress::Sealing);
                keyring.map_or(Call::Seal { asset, page }, |_| Call::ForceSeal {
                    owner,
                    asset,
                    page,
                })
            }
            Upkeep::Refresh => {
                let Some(sources) = from.sources(&round.finalized).await? else { return Ok(()) };
                state.reach_page(page);
                let (refresh, proof) = self.prover.refresh(from, &sources).await?;
                match keyring {
                    None => Call::Refresh { refresh, proof },
                    Some(_) => Call::ForceRefresh { owner, refresh, proof },
                }
            }
        };
        self.outbox.attempt(round, state, call, &[]).await
    }
}
