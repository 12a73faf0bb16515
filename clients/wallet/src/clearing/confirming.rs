//! Confirming a position, again if need be, until the cycle ends.

use super::{Clearer, Clearing, CycleReport, NetPosition, Watcher};
use crate::{
    Address, Error, Progress,
    error::Result,
    outbox::{RetryState, Round},
    planner::Need,
    upkeep::UpkeepSender,
    view::{Numbered, Position, Sources, check_controls},
};
use tacit_client::{Call, Snapshot};
use tacit_protocol::*;

/// Whether the confirmation of `participant` still holds `at` a block.
async fn is_current(
    at: &Snapshot<'_>,
    participant: &Participant<Address>,
    asset: AssetId,
) -> Result<bool> {
    let Some(confirmed) = participant.confirmed else { return Ok(false) };
    Ok(at.holding(&participant.account, asset).await?.seq == confirmed.seq)
}

/// Whether nothing keeps an open `cycle` from settling. That is so once a freeze is lifted, and it then takes one
/// more confirmation.
async fn is_ready(at: &Snapshot<'_>, cycle: &Cycle<Address>) -> Result<bool> {
    if cycle.participants.iter().any(|it| it.confirmed.is_none()) {
        return Ok(false);
    }
    for participant @ Participant { account, .. } in &cycle.participants {
        let controls = at.controls(account, cycle.asset).await?;
        if !controls.may_send()
            || !controls.may_receive()
            || !is_current(at, participant, cycle.asset).await?
            || at.bar(account, false).await?.is_some()
        {
            return Ok(false);
        }
    }
    Ok(true)
}

impl Clearer<'_> {
    /// Returns once the cycle that `clearing` has entered has ended.
    pub async fn confirm(
        &self,
        clearing: &mut Clearing,
        watch: Watcher<'_>,
    ) -> Result<CycleReport> {
        let id =
            clearing.cycle.ok_or_else(|| Error::Invalid("no cycle has been entered".into()))?;
        // What it last knew of its funds, and why it is ending the cycle.
        let (mut funds, mut stale) = (Amount::MAX, None);
        let outcome = self.outbox.drive(async |round, state| {
            let cycle = self.follow(clearing, (round, state), id).await?;
            let numbered = (id, &cycle);
            if cycle.outcome.is_some() {
                let report = self.finish(clearing, round, numbered).await?;
                return Ok(Some(CycleReport { stale: stale.take(), ..report }));
            }
            let report = self.report(clearing, round, numbered, funds)?;
            watch(&report);
            if stale.is_some() || !cycle.is_open_at(round.finalized.block.number) {
                return self.end(round, state, id).await.map(|()| None);
            }
            let Some(position) = report.position else { return Ok(None) };
            let Some(from) = self.holding_to_confirm(clearing, (round, state), id).await? else {
                return Ok(None);
            };
            funds = from.state.held;
            if funds < position.needs() {
                // Money may yet arrive before the deadline.
                state.intakes.clear();
                return Ok(None);
            }
            self.outbox.hold_payments(cycle.asset, id)?;
            let Some(sources) = self.sources(round, &from, id).await? else { return Ok(None) };
            // The proof is for this very `seq`, so no payment that this check misses can run as well.
            stale = self.why_row_is_stale(clearing, round, numbered).await?;
            if stale.is_none() {
                self.send(clearing, (round, state), numbered, (&from, &sources), &position).await?;
            }
            Ok(None)
        });
        outcome.await.map_err(|error| clearing.error(error))
    }

    /// The holding, if a confirmation is due and its inbox is taken in. Otherwise it sends what must come first.
    async fn holding_to_confirm(
        &self,
        Clearing { asset, .. }: &Clearing,
        (round, state): (&Round<'_>, &mut RetryState<'_>),
        id: CycleId,
    ) -> Result<Option<Position<'_>>> {
        let (best, own) = (&round.best, self.view.address());
        let Some(cycle) = self.open_at_best(round, id).await? else { return Ok(None) };
        let is_done = is_current(best, self.own_part(&cycle)?, asset.id).await?
            && !is_ready(best, &cycle).await?;
        if is_done || check_controls(best, asset, Some(own), Some(own)).await.is_err() {
            return Ok(None);
        }
        let upkeep = UpkeepSender { outbox: self.outbox, prover: self.prover };
        upkeep.make_ready(round, state, self.view.own_cells(asset.id), asset, Need::Inbox).await
    }

    /// The sum of `spendable` and the position, once a final block has both with no pending terms.
    async fn sources(
        &self,
        round: &Round<'_>,
        from: &Position<'_>,
        id: CycleId,
    ) -> Result<Option<Sources>> {
        let Some(Sources { spendable, .. }) = from.sources(&round.finalized).await? else {
            return Ok(None);
        };
        let position = round.finalized.cell(&from.cells.id(Slot::Position(id))).await?;
        let Some((cell, mut sum)) = position.filter(|(cell, _)| cell.epochs == from.state.epochs)
        else {
            return Ok(None);
        };
        let is_settled =
            cell.pending() == 0 && spendable.iter().all(|(cell, _)| cell.pending() == 0);
        spendable.iter().for_each(|(_, ciphertext)| sum.merge(ciphertext));
        Ok(is_settled.then_some(Sources { spendable: Some((cell, sum)), page: None }))
    }

    async fn send(
        &self,
        clearing: &mut Clearing,
        (round, state): (&Round<'_>, &mut RetryState<'_>),
        numbered @ (id, cycle): Numbered<'_>,
        (from, sources): (&Position<'_>, &Sources),
        position: &NetPosition,
    ) -> Result<()> {
        (self.outbox.observer)(Progress::Confirming);
        let rows = cycle.rows_digest().ok_or(Error::Unconfirmed)?;
        let after = Amount::try_from(i128::from(from.state.held) + position.net()).ok();
        let purpose = Some(Purpose::Confirmation(id, rows));
        let (refresh, proof) = self.prover.refresh_for(purpose, from, sources, after).await?;
        let disputed = cycle.those(|it| position.disputed.contains(&it.account));
        let participants = cycle.participants.len() as u8;
        let call = Call::ConfirmPosition {
            confirmation: Confirmation { cycle: id, participants, refresh, disputed },
            proof,
        };

        let now = round.finalized.time().await?;
        let lines =
            clearing.own_debts(self.view.address()).flat_map(|debt| debt.entries(numbered, now));
        let lines = Vec::from_iter(lines);
        clearing.is_under_way = true;
        self.outbox.attempt(round, state, call, &lines).await
    }
}
