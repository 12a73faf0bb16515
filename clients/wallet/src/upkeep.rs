//! Carrying out the seals and refreshes that make a holding's money spendable.

use crate::{
    AssetInfo, Progress,
    error::Result,
    intake,
    journal::Fact,
    outbox::{Listing, Outbox, RetryState, Round},
    planner::{self, Need, Upkeep},
    prover::Prover,
    view::{Cells, Position},
};
use tacit_client::{Address, Call};
use tacit_protocol::ListedCall;

fn listed(Listing { account, list, leaves, .. }: &Listing, call: ListedCall<Address>) -> Call {
    Call::SendListed { account: *account, list: *list, leaves: leaves.clone(), call }
}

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
                match (keyring, &state.listing) {
                    (Some(_), _) => Call::ForceSeal { owner, asset, page },
                    (None, Some(line)) => listed(line, ListedCall::Seal(asset, page, line.slots)),
                    (None, None) => Call::Seal { asset, page },
                }
            }
            Upkeep::Refresh => {
                let Some(sources) = from.sources(&round.finalized).await? else { return Ok(()) };
                state.reach_page(page);
                if keyring.is_none()
                    && from.allowance.is_none()
                    && let Some(author) =
                        round.finalized.note_author(&owner, asset, from.holding.seq).await?
                {
                    (self.outbox.observer)(Progress::SpoiltNote(author));
                    self.outbox
                        .journal
                        .set_fact(&Fact::SpoiltNote, &(author, self.outbox.clock.now()))?;
                }
                let (refresh, proof) = self.prover.refresh(from, &sources).await?;
                match (keyring, &state.listing) {
                    (Some(_), _) => Call::ForceRefresh { owner, refresh, proof },
                    (None, Some(line)) => {
                        listed(line, ListedCall::Refresh(refresh, proof, line.slots))
                    }
                    (None, None) => Call::Refresh { refresh, proof },
                }
            }
        };
        self.outbox.attempt(round, state, call, &[]).await
    }
}
