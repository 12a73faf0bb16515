//! Finding or opening a cycle, and posting a row in it.

use super::{Clearer, Clearing, CycleReport, CycleTerms, Watcher};
use crate::{
    Address, Error, FilePayment, Progress,
    error::Result,
    journal::Fact,
    outbox::{RetryState, Round},
    planner::Need,
    upkeep::UpkeepSender,
    view::{Numbered, check_controls},
};
use std::time::Duration;
use tacit_client::{Call, Snapshot};
use tacit_protocol::{AssetId, Cycle, CycleId, CycleOutcome, PerMember};

/// Two minutes, or on a parachain 24.
const DEFAULT_SLOTS: u32 = 240;
/// In fewer, it could end before any member has seen it in a final block.
const MIN_SLOTS: u32 = 10;
/// The chain allows no more.
const MAX_LIFETIME: Duration = Duration::from_secs(24 * 60 * 60);
/// For how long after a settlement the same command means that cycle.
const RETRY_MILLIS: u64 = 60 * 60 * 1000;

/// A cycle, and the digest of the list that it was entered with. Its encoding is part of the journal's format.
pub type Entered = (CycleId, Option<[u8; 16]>);

impl Clearing {
    fn list(&self) -> Option<[u8; 16]> {
        self.file.as_ref().map(|file| file.run_id().list)
    }
}

impl Clearer<'_> {
    /// Returns once every row is in, or the cycle has ended.
    pub async fn enter(
        &self,
        clearing: &mut Clearing,
        terms: &CycleTerms,
        watch: Watcher<'_>,
    ) -> Result<CycleReport> {
        if terms.lifetime.is_some_and(|it| it > MAX_LIFETIME) {
            return Err(Error::Invalid("a cycle stays open for at most a day".into()));
        }
        if let Some(file) = &clearing.file {
            file.check_is_payable()?;
            self.files().note_decisions(file).await?;
        }
        self.outbox.read_backlog().await?;
        let outcome = self.outbox.drive(async |round, state| {
            state.is_clearing = true;
            if clearing.cycle.is_none() {
                clearing.cycle = self.choose(clearing, terms, (round, state)).await?;
            }
            let Some(id) = clearing.cycle else { return Ok(None) };
            let cycle = self.follow(clearing, (round, state), id).await?;
            if cycle.outcome.is_some() {
                return self.finish(clearing, round, (id, &cycle)).await.map(Some);
            }
            if let Some(debts) = &clearing.debts {
                self.check_row_is_ordered(clearing, (id, &cycle), debts)?;
                let funds = self.view.balance_at(&round.finalized, &clearing.asset).await?.total;
                return self.report(clearing, round, (id, &cycle), funds).map(Some);
            }
            watch(&self.report(clearing, round, (id, &cycle), 0)?);
            self.advance(clearing, (round, state), (id, &cycle)).await.map(|()| None)
        });
        outcome.await.map_err(|error| clearing.error(error))
    }

    /// Posts the row and then, while the others' come in, takes in the inbox.
    async fn advance(
        &self,
        clearing: &mut Clearing,
        (round, state): (&Round<'_>, &mut RetryState<'_>),
        numbered @ (id, cycle): (CycleId, &Cycle<Address>),
    ) -> Result<()> {
        if !cycle.is_open_at(round.finalized.block.number) {
            return self.end(round, state, id).await;
        }
        let (own, asset) = (self.view.address(), &clearing.asset.clone());
        let Some(best) = self.open_at_best(round, id).await? else { return Ok(()) };
        // The cycle will name an account that the issuer has stopped meanwhile.
        if check_controls(&round.best, asset, Some(own), Some(own)).await.is_err() {
            return Ok(());
        }
        if self.own_part(&best)?.row.is_none() {
            let call = self.row(clearing, round, numbered).await?;
            return self.outbox.attempt(round, state, call, &[]).await;
        }
        let upkeep = UpkeepSender { outbox: self.outbox, prover: self.prover };
        upkeep
            .make_ready(round, state, self.view.own_cells(asset.id), asset, Need::Inbox)
            .await
            .map(drop)
    }

    /// The cycle to take part in. If a final block has none, it takes the next step toward opening one.
    async fn choose(
        &self,
        clearing: &mut Clearing,
        terms: &CycleTerms,
        (round, state): (&Round<'_>, &mut RetryState<'_>),
    ) -> Result<Option<CycleId>> {
        let (at, own, circle) = (&round.finalized, self.view.address(), clearing.circle.id);
        let mut open = at.open_cycles(circle).await?;
        open.retain(|(_, cycle)| cycle.index_of(&own).is_some());
        if let Some(id) = self.settled_before(clearing, round, open.is_empty()).await? {
            clearing.is_repeat = true;
            return Ok(Some(id));
        }
        let is_live = |cycle: &Cycle<_>| cycle.is_open_at(at.block.number.saturating_add(1));
        let has_row = |cycle: &Cycle<_>| self.own_part(cycle).is_ok_and(|it| it.row.is_some());
        let mut found = open.iter().find(|(_, it)| is_live(it) && has_row(it));
        if let Some((id, cycle)) = found {
            self.check_can_resume(clearing, terms, (*id, cycle)).await?;
        } else {
            let participants = self.participants(at, clearing, terms).await?;
            let is_wanted = |cycle: &Cycle<_>| cycle.accounts().eq(&participants);
            found = open.iter().find(|(_, it)| is_live(it) && is_wanted(it));
            if found.is_none() {
                let is_in_the_way = |(_, it): &&(_, Cycle<_>)| is_wanted(it) || it.opener == own;
                if let Some((id, _)) = open.iter().find(is_in_the_way) {
                    self.end(round, state, *id).await?;
                } else if !round.is_preparing()
                    && !round.best.open_cycles(circle).await?.iter().any(|it| is_in_the_way(&it))
                {
                    let blocks = terms
                        .lifetime
                        .map_or(DEFAULT_SLOTS, |it| self.view.blocks_in(it).max(MIN_SLOTS));
                    let call = Call::OpenCycle { circle, participants, blocks };
                    self.outbox.attempt(round, state, call, &[]).await?;
                }
            }
        }
        let Some(&(id, _)) = found else { return Ok(None) };
        for (other, _) in open.iter().filter(|(other, it)| *other != id && is_live(it)) {
            (self.outbox.observer)(Progress::OtherCycle(*other));
        }
        self.outbox
            .journal
            .set_fact(&Fact::Entered(circle), &Some::<Entered>((id, clearing.list())))?;
        state.renew();
        Ok(Some(id))
    }

    /// Fails if the account's row is in a cycle that is not the one which this command asks for.
    async fn check_can_resume(
        &self,
        clearing: &Clearing,
        terms: &CycleTerms,
        numbered @ (id, cycle): Numbered<'_>,
    ) -> Result<()> {
        if cycle.accounts().any(|it| terms.without.contains(it)) {
            return Err(Error::Invalid(format!(
                "this account's row is in cycle {id}, which has a member that this command leaves out; end that cycle with --abandon first"
            )));
        }
        let debts = self.view.own_debts_of(numbered, self.view.address()).await?;
        self.check_row_is_ordered(clearing, numbered, &debts).map(drop)
    }

    /// The cycle that has done this command's work already: one that a command like it entered and never reported
    /// on or, if the circle `is_idle`, the last that paid a line of a file with nothing left to pay.
    async fn settled_before(
        &self,
        clearing: &Clearing,
        round: &Round<'_>,
        is_idle: bool,
    ) -> Result<Option<CycleId>> {
        let at = &round.finalized;
        let entered =
            self.outbox.journal.fact::<Option<Entered>>(&Fact::Entered(clearing.circle.id))?;
        let mut candidate = entered.flatten().filter(|it| it.1 == clearing.list()).map(|it| it.0);
        let lines = clearing.file.iter().flat_map(|file| &file.payments);
        if candidate.is_none() && is_idle && !lines.clone().any(FilePayment::is_unpaid) {
            for order in lines.filter_map(|it| it.order.as_ref()) {
                let entry = self.outbox.indexer.find(round.epoch, &order.id)?;
                candidate = entry.and_then(|it| it.cycle()).max(candidate);
            }
        }
        let Some(id) = candidate else { return Ok(None) };
        let (cycle, now) = (at.cycle(id).await?, at.time().await?);
        let is_recent = |it: &Cycle<_>| matches!(it.outcome, Some(CycleOutcome::Settled(_, time)) if now.saturating_sub(time) <= RETRY_MILLIS);
        Ok(cycle.filter(|it| it.circle == clearing.circle.id && is_recent(it)).map(|_| id))
    }

    /// The circle's members, but for those whom the `terms` leave out or who cannot take part.
    async fn participants(
        &self,
        at: &Snapshot<'_>,
        Clearing { circle, asset, .. }: &Clearing,
        terms: &CycleTerms,
    ) -> Result<PerMember<Address>> {
        let own = self.view.address();
        terms.without.iter().try_for_each(|&member| circle.check_has(member))?;
        check_controls(at, asset, Some(own), Some(own)).await?;
        let found = at.circle(circle.id).await?;
        let members = found.ok_or_else(|| Error::UnknownCircle(circle.name.clone()))?.terms.members;
        let mut participants = Vec::new();
        for member in members.into_iter().filter(|it| !terms.without.contains(it)) {
            if member == own || self.can_take_part(at, member, asset.id).await? {
                participants.push(member);
            }
        }
        if participants.len() < 2 || !participants.contains(&own) {
            return Err(Error::Invalid(
                "a cycle needs this account and another member, neither left out nor frozen".into(),
            ));
        }
        Ok(PerMember::truncate_from(participants))
    }

    /// Every member leaves the same ones out, so none of these can keep the rest from clearing.
    async fn can_take_part(
        &self,
        at: &Snapshot<'_>,
        member: Address,
        asset: AssetId,
    ) -> Result<bool> {
        match self.view.counterparty(at, "member", member).await {
            Err(Error::Untrusted(_)) => return Ok(false),
            reader => reader?,
        };
        let controls = at.controls(&member, asset).await?;
        let is_suspended = at.bar(&member, false).await?.is_some() && !at.is_paused().await?;
        Ok(controls.may_send() && controls.may_receive() && !is_suspended)
    }
}
