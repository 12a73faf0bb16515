//! Putting payments that are due together under one proof.
//!
//! A companion joins only if it passes every check that it would alone. Otherwise it is left for its own turn, which
//! reports the cause.

use super::{
    Payments,
    job::{Companions, Guard, Job, leg},
    task::{Due, Step},
};
use crate::{
    Action, Entry,
    error::Result,
    outbox::{RetryState, Round},
    planner,
    view::{Position, Reader},
};
use rand::rngs::OsRng;
use std::sync::Arc;
use tacit_circuits::Opening;
use tacit_client::Call;
use tacit_protocol::{Amount, LARGE_BUNDLE, SMALL_BUNDLE, StatementKind};

/// Validators combine a bundle's keys afresh, so fewer payments than this cost them far less one by one.
const FEWEST: usize = 4;

/// One payment of a bundle.
pub struct Line {
    job: Arc<Job>,
    entry: Entry,
    payee: Reader,
}

/// How many of the payments that are `ready` to put in a bundle, if any. The larger proof takes about twice as long as
/// the smaller, which takes as long as a transfer's, so the fullest bundle is always the cheapest.
pub(super) fn bundle_size(
    ready: usize,
    can_prove: impl Fn(StatementKind) -> bool,
) -> Option<usize> {
    let sizes = [LARGE_BUNDLE, SMALL_BUNDLE].map(|most| most.min(ready));
    sizes.into_iter().find(|&size| size >= FEWEST && can_prove(StatementKind::of_bundle(size)))
}

fn total<'a>(payments: impl Iterator<Item = (&'a Job, &'a Entry)>) -> Amount {
    payments.map(|(_, entry)| entry.amount).fold(0, Amount::saturating_add)
}

impl Payments<'_> {
    /// The lines of a bundle that starts with `job`. `None` if that is to go alone.
    pub(super) async fn gather(
        &self,
        round: &Round<'_>,
        from: &Position<'_>,
        (job, entry, payee): (Arc<Job>, Entry, Reader),
        Companions { jobs, keep_order }: Companions<'_>,
        guard: Guard<'_>,
    ) -> Result<Option<Vec<Line>>> {
        let (mut jobs, overview) = (jobs.peekable(), &from.overview);
        let can_prove = |kind| self.prover.system.can_prove(kind, overview);
        if jobs.peek().is_none() || !self.outbox.may_pay(&round.finalized).await? {
            return Ok(None);
        }
        // The debit takes a term too.
        let room =
            overview.max_pending_terms.saturating_sub(overview.pending_terms).saturating_sub(1);
        let Some(most) = bundle_size(room as usize, can_prove) else { return Ok(None) };

        let mut lines = vec![Line { job, entry, payee }];
        while lines.len() < most
            && let Some(job) = jobs.next()
        {
            match self.line(job, round, from, &lines, guard).await {
                Ok(Some(line)) => lines.push(line),
                _ if keep_order => break,
                _ => {}
            }
        }
        Ok(bundle_size(lines.len(), can_prove).map(|size| {
            lines.truncate(size);
            lines
        }))
    }

    /// The line of `job`, if it is direct and can follow the `earlier` ones.
    async fn line(
        &self,
        job: Arc<Job>,
        round: &Round<'_>,
        from: &Position<'_>,
        earlier: &[Line],
        guard: Guard<'_>,
    ) -> Result<Option<Line>> {
        job.terms.read_routes(round, self.view.address()).await?;
        if job.circle()?.is_some() {
            return Ok(None);
        }
        let earlier = earlier.iter().map(|line| (&*line.job, &line.entry));
        let Some(entry) = self.companion(&job, round, from, earlier, guard).await? else {
            return Ok(None);
        };
        let (asset, payee) = (&job.order.asset, entry.recipient);
        planner::check_may_receive(asset, payee, round.best.controls(&payee, asset.id).await?)?;
        let payee =
            self.view.current_counterparty(&round.best, &round.finalized, "payee", payee).await?;
        Ok(Some(Line { job, entry, payee }))
    }

    /// The entry of `job`, if it is due and can share a proof with the `earlier` payments. It asks nothing about the payee.
    pub(super) async fn companion<'j>(
        &self,
        job: &Job,
        round: &Round<'_>,
        from: &Position<'_>,
        earlier: impl Iterator<Item = (&'j Job, &'j Entry)> + Clone,
        guard: Guard<'_>,
    ) -> Result<Option<Entry>> {
        let order = &job.order;
        let needed = total(earlier.clone()).checked_add(order.amount);
        if !matches!(order.action, Action::Pay { .. })
            || order.asset.id != from.cells.asset
            || needed.is_none_or(|it| it > from.state.held)
        {
            return Ok(None);
        }
        let Step::Send(known) = self.next_step(job, round).await? else { return Ok(None) };
        let Due::Payment(entry) = self.check_due(job, round, known, guard).await? else {
            return Ok(None);
        };
        if earlier.clone().any(|(_, other)| other.key == entry.key) {
            return Ok(None);
        }
        if job.may_be_known() {
            round.check_knows_steps_to(from)?;
        }
        let budget = |job: &Job| job.budget().map(|it| it.name.clone());
        let uncharged =
            earlier.filter(|(other, _)| budget(other) == budget(job) && !other.state().is_charged);
        self.check_budget(job, total(uncharged))?;
        self.view.pinned(&order.asset).map(|_| Some(*entry))
    }

    /// Proves and sends `lines`. Returns whether it tried to.
    pub(super) async fn send_bundle(
        &self,
        round: &Round<'_>,
        state: &mut RetryState<'_>,
        from: &Position<'_>,
        lines: Vec<Line>,
    ) -> Result<bool> {
        let mut legs = Vec::from_iter(lines.iter().map(|Line { job, entry, payee }| {
            leg(&job.order, entry, payee.clone(), Opening::random(entry.amount, &mut OsRng))
        }));
        // A list may be sorted by amount, so slots go by their IDs, which are keyed hashes.
        legs.sort_by_key(|leg| leg.id);
        let (bundle, proof) = self.prover.bundle(from, legs, None).await?;
        let (jobs, entries): (Vec<_>, Vec<_>) =
            lines.iter().map(|it| (&*it.job, it.entry.clone())).unzip();
        self.send_shared(round, state, Call::TransferBundle { bundle, proof }, &jobs, &entries)
            .await
    }

    /// Sends the `call` that pays `jobs`. Returns whether it tried to, which it does not if a job's call has ended meanwhile.
    pub(super) async fn send_shared(
        &self,
        round: &Round<'_>,
        state: &mut RetryState<'_>,
        call: Call,
        jobs: &[&Job],
        entries: &[Entry],
    ) -> Result<bool> {
        let outcome = async {
            if !jobs.iter().all(|job| job.claim()) {
                return Ok(false);
            }
            jobs.iter().try_for_each(|job| self.charge_once(job))?;
            self.outbox.attempt(round, state, call, entries).await.map(|()| true)
        };
        let (outcome, attempts) = (outcome.await, self.outbox.journal.attempts()?);
        for job in jobs {
            let own = entries.iter().find(|it| {
                it.idempotency_key
                    .as_ref()
                    .is_some_and(|id| id.significant() == job.order.id.significant())
            });
            job.note_attempts(
                attempts.iter().filter(|it| own.is_some_and(|own| it.pays(&own.key.id))),
            );
        }
        outcome
    }
}

#[cfg(test)]
#[test]
fn the_fullest_bundle_that_can_be_proved_is_chosen() {
    use StatementKind::{LargeBundle, SmallBundle};
    let sizes = |kinds: &[_]| {
        [3, 4, 9, 10, 56].map(|it| bundle_size(it, |kind| kinds.contains(&kind)).unwrap_or(1))
    };
    assert_eq!(sizes(&[SmallBundle, LargeBundle]), [1, 4, 9, 10, 55]);
    assert_eq!(sizes(&[SmallBundle]), [1, 4, 9, 9, 9]);
    assert_eq!(sizes(&[LargeBundle]), [1, 1, 1, 10, 55]);
    assert_eq!(sizes(&[]), [1; 5]);
}
