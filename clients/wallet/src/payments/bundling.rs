//! Putting payments that are due together under one proof.
//!
//! A companion joins only if it passes every check that it would alone. Otherwise it is left for its own turn, which
//! reports the cause.

use super::{
    Payments,
    building::leg,
    job::{Companions, Job},
    task::{Due, Guard, Step},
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
fn bundle_size(ready: usize, can_prove: impl Fn(StatementKind) -> bool) -> Option<usize> {
    let sizes = [LARGE_BUNDLE, SMALL_BUNDLE].map(|most| most.min(ready));
    sizes.into_iter().find(|&size| size >= FEWEST && can_prove(StatementKind::of_bundle(size)))
}

fn total<'a>(lines: impl Iterator<Item = &'a Line>) -> Amount {
    lines.map(|line| line.entry.amount).fold(0, Amount::saturating_add)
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

    /// The line of `job`, if it can follow the `earlier` ones.
    async fn line(
        &self,
        job: Arc<Job>,
        round: &Round<'_>,
        from: &Position<'_>,
        earlier: &[Line],
        guard: Guard<'_>,
    ) -> Result<Option<Line>> {
        let order = &job.order;
        let Action::Pay { payee, .. } = order.action else { return Ok(None) };
        let needed = total(earlier.iter()).checked_add(order.amount);
        if order.asset.id != from.cells.asset || needed.is_none_or(|it| it > from.state.held) {
            return Ok(None);
        }
        let Step::Send(known) = self.next_step(&job, round).await? else { return Ok(None) };
        let Due::Payment(entry) = self.check_due(&job, round, known, guard).await? else {
            return Ok(None);
        };
        if earlier.iter().any(|line| line.entry.key == entry.key) {
            return Ok(None);
        }
        let budget = |job: &Job| job.terms.budget.as_ref().map(|it| it.name.clone());
        let uncharged = earlier
            .iter()
            .filter(|it| budget(&it.job) == budget(&job) && !it.job.state().is_charged);
        self.check_budget(&job, total(uncharged))?;

        self.view.pinned(&order.asset)?;
        let controls = round.best.controls(&payee, order.asset.id).await?;
        planner::check_may_receive(&order.asset, payee, controls)?;
        let payee =
            self.view.current_counterparty(&round.best, &round.finalized, "payee", payee).await?;
        Ok(Some(Line { job, entry: *entry, payee }))
    }

    /// Proves and sends `lines`. Returns whether it tried to, which it does not if a line's call has ended meanwhile.
    pub(super) async fn send_bundle(
        &self,
        round: &Round<'_>,
        state: &mut RetryState<'_>,
        from: &Position<'_>,
        lines: Vec<Line>,
    ) -> Result<bool> {
        let legs = lines.iter().map(|Line { job, entry, payee }| {
            leg(&job.order, entry, payee.clone(), Opening::random(entry.amount, &mut OsRng))
        });
        let (bundle, proof) = self.prover.bundle(from, legs.collect()).await?;
        let outcome = async {
            if !lines.iter().all(|line| line.job.claim()) {
                return Ok(false);
            }
            lines.iter().try_for_each(|line| self.charge_once(&line.job))?;
            let entries = Vec::from_iter(lines.iter().map(|line| line.entry.clone()));
            self.outbox
                .attempt(round, state, Call::TransferBundle { bundle, proof }, &entries)
                .await?;
            Ok(true)
        };
        let (outcome, attempts) = (outcome.await, self.outbox.journal.attempts()?);
        for Line { job, entry, .. } in &lines {
            job.note_attempts(attempts.iter().filter(|attempt| attempt.pays(&entry.key.id)));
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
