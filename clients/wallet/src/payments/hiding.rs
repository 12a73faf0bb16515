//! Paying through a circle: a bundle with a slot for every other member, and zero in all but the real ones.
//!
//! Nothing that is read or sent here depends on who the payee is.

use super::{
    Payments,
    job::{Companions, Guard, Job, leg},
};
use crate::{
    Address, AssetInfo, CircleInfo, Entry, Error, Status,
    error::Result,
    journal::Fact,
    outbox::{RetryState, Round},
    payment::Route,
    planner,
    prover::Leg,
    slot_id::slot_id,
    view::{Position, Reader},
};
use futures::{StreamExt, TryStreamExt, stream};
use rand::rngs::OsRng;
use std::sync::Arc;
use tacit_circuits::Opening;
use tacit_client::{Call, Final, Snapshot};
use tacit_protocol::{LARGE_BUNDLE, PaymentId, SMALL_BUNDLE, StatementKind, hash};

/// Members that are read at once.
const AT_ONCE: usize = 16;

/// A circle's members but for the payer, as they stand.
pub struct Members {
    circle: CircleInfo,
    /// Those who get a slot, in the circle's order.
    payees: Vec<(Address, Reader)>,
    /// Why each of the rest cannot be paid. Every payer leaves the same ones out.
    left_out: Vec<(Address, Error)>,
}

impl Members {
    fn has(&self, payee: Address) -> bool {
        self.payees.iter().any(|it| it.0 == payee)
    }

    /// Fails unless `payee` gets a slot.
    pub fn check_has(mut self, payee: Address) -> Result<Self> {
        if let Some(at) = self.left_out.iter().position(|it| it.0 == payee) {
            return Err(self.left_out.swap_remove(at).1);
        }
        self.circle.check_has(payee).map(|()| self)
    }
}

/// A payment of the bundle. Until that is built, its entry has the payment's own ID.
type Line = (Arc<Job>, Entry);

impl Payments<'_> {
    /// Reads every member of `circle` alike.
    pub(super) async fn members(
        &self,
        (best, finalized): (&Snapshot<'_>, &Final<'_>),
        circle: &CircleInfo,
        asset: &AssetInfo,
    ) -> Result<Members> {
        let (own, found) = (self.view.address(), finalized.circle(circle.id).await?);
        let found = found.ok_or_else(|| Error::UnknownCircle(circle.name.clone()))?;
        let circle = CircleInfo::from((circle.id, found));
        circle.check_is_usable_by(own)?;
        let read = async |member: Address| {
            let controls = finalized.controls(&member, asset.id).await?;
            let latest = best.controls(&member, asset.id).await?;
            if (latest.freeze, latest.is_unapproved) != (controls.freeze, controls.is_unapproved) {
                return Err(Error::Unconfirmed);
            }
            match self.view.current_counterparty(best, finalized, "member", member).await {
                // A member with an unsigned key could otherwise stop the whole circle.
                reader @ (Ok(_) | Err(Error::Untrusted(_))) => {
                    Ok((member, planner::check_may_receive(asset, member, controls).and(reader)))
                }
                Err(error) => Err(error),
            }
        };
        let others = circle.members.iter().copied().filter(|it| *it != own);
        let all: Vec<_> = stream::iter(others).map(&read).buffered(AT_ONCE).try_collect().await?;
        let mut members = Members { circle, payees: Vec::new(), left_out: Vec::new() };
        for (member, reader) in all {
            match reader {
                Ok(reader) => members.payees.push((member, reader)),
                Err(why) => members.left_out.push((member, why)),
            }
        }
        Ok(members)
    }

    /// Sends `first` through a circle, with those of its `companions` that fit. Returns its ID on chain if it left.
    pub(super) async fn send_hidden(
        &self,
        (round, state): (&Round<'_>, &mut RetryState<'_>),
        (from, members): (&Position<'_>, Members),
        first: Line,
        companions: Companions<'_>,
        guard: Guard<'_>,
    ) -> Result<Option<PaymentId>> {
        let (job, payee) = (first.0.clone(), first.1.recipient);
        if !members.has(payee) && !self.needs_decoy(&job, &members)? {
            return members.check_has(payee).map(|_| None);
        }
        let mut lines = vec![first];
        if !state.has_met_refusal() && self.outbox.may_pay(&round.finalized).await? {
            self.gather_hidden(round, (from, &members), &mut lines, companions, guard).await?;
        }
        let (call, entries) = self.build_hidden(from, &members, &lines).await?;
        let own = |it: &&Entry| it.idempotency_key.as_ref() == Some(&job.order.id);
        let id = entries.iter().find(own).map(|it| it.key.id);

        let (real, void): (Vec<_>, Vec<_>) =
            lines.iter().partition(|it| members.has(it.1.recipient));
        void.iter().for_each(|(job, _)| job.state().decoy = entries.first().map(|it| it.key.id));
        let jobs = Vec::from_iter(real.iter().map(|(job, _)| &**job));
        let outcome = self.send_shared(round, state, call, &jobs, &entries).await;
        if let (Err(Error::NeedsApproval(_)), Some(id)) = (&outcome, id) {
            self.note_handed_over(&job.order.id, id, from.expiry)?;
        }
        outcome.map(|has_tried| id.filter(|_| has_tried))
    }

    /// Whether a bundle must go out for `job`, though its payee can no longer be paid.
    fn needs_decoy(&self, job: &Job, members: &Members) -> Result<bool> {
        Ok(!members.payees.is_empty() && self.may_have_shown_circle(job)?)
    }

    /// Whether a node may have seen a bundle for `job`, and no decoy has followed. That node would take the lack of
    /// another to mean that the member who can no longer be paid was the payee.
    fn may_have_shown_circle(&self, job: &Job) -> Result<bool> {
        let (journal, decoy) = (&self.outbox.journal, job.state().decoy);
        let decoy = decoy.map(|id| journal.entry(&self.outbox.indexer.own_key(id))).transpose()?;
        Ok(decoy.flatten().is_none_or(|it| it.status < Status::Paid)
            && journal
                .entries_by_idempotency_key(&job.order.id)?
                .iter()
                .any(|it| it.circle().is_some()))
    }

    /// Adds the `companions` that go through the same circle, while every member can have as many slots as the
    /// one who is paid most often.
    async fn gather_hidden(
        &self,
        round: &Round<'_>,
        (from, members): (&Position<'_>, &Members),
        lines: &mut Vec<Line>,
        Companions { jobs, keep_order }: Companions<'_>,
        guard: Guard<'_>,
    ) -> Result<()> {
        let is_large = self.prover.system.can_prove(StatementKind::LargeBundle, &from.overview);
        let slots = if is_large { LARGE_BUNDLE } else { SMALL_BUNDLE };
        let most = slots / members.payees.len().max(1);
        for job in jobs {
            // A list stops at a line that cannot be paid.
            if keep_order && lines.last().is_some_and(|last| !members.has(last.1.recipient)) {
                break;
            }
            let payee = job.wanted.recipient;
            let is_routed = job.terms.read_routes(round, self.view.address()).await.is_ok();
            let fits = is_routed
                && job.circle().is_ok_and(|it| it.is_some_and(|it| it.id == members.circle.id))
                && lines.iter().filter(|it| it.1.recipient == payee).count() < most
                && (members.has(payee)
                    || job.state().decoy.is_none() && self.needs_decoy(&job, members)?);
            let earlier = lines.iter().map(|(job, entry)| (&**job, entry));
            let entry = if fits {
                self.companion(&job, round, from, earlier, guard).await
            } else {
                Ok(None)
            };
            match entry {
                Ok(Some(entry)) => lines.push((job, entry)),
                _ if keep_order => break,
                _ => {}
            }
        }
        Ok(())
    }

    /// The bundle of `lines`, and an entry for each of its slots.
    pub(super) async fn build_hidden(
        &self,
        from: &Position<'_>,
        members: &Members,
        lines: &[Line],
    ) -> Result<(Call, Vec<Entry>)> {
        let mut lines = Vec::from_iter(lines);
        lines.sort_by_key(|(_, entry)| entry.key.id);
        let paying = |payee| lines.iter().copied().filter(move |it| it.1.recipient == payee);
        let rounds = lines.iter().map(|it| paying(it.1.recipient).count()).max().unwrap_or(1);
        let slots =
            (0..rounds as u32).flat_map(|round| members.payees.iter().map(move |it| (round, it)));
        let slots =
            Vec::from_iter(slots.map(|(round, it)| (round, it, paying(it.0).nth(round as usize))));

        let content = Vec::from_iter(lines.iter().map(|(_, it)| (it.key.id, it.recipient)));
        let (content, note_key) = (
            hash("tacit/circle-bundle/v1", &content),
            from.cells.secrets(from.state.epochs)?.note(),
        );
        let ids = |generation: u32| {
            Vec::from_iter(slots.iter().map(|(round, (payee, _), line)| {
                let context = (content, generation, payee, round);
                slot_id(&note_key, members.circle.id, &context, line.map(|it| it.1.key.id))
            }))
        };
        // The same payments keep every ID, unless a bundle without their payee has used those up.
        let mut generation = 0;
        while self.is_any_used(&ids(generation))? {
            generation += 1;
        }

        let (mut legs, mut entries) = (Vec::new(), Vec::new());
        for (id, &(_, (payee, reader), line)) in ids(generation).into_iter().zip(&slots) {
            let (job, real) = line.unwrap_or(lines[0]);
            let mut entry = Entry { key: self.outbox.indexer.own_key(id), ..real.clone() };
            entry.origin.route = Route::Circle(members.circle.name.clone());
            if line.is_none() {
                entry = entry.into_zero_slot(*payee);
            }
            let real =
                leg(&job.order, &entry, reader.clone(), Opening::random(entry.amount, &mut OsRng));
            legs.push(Leg { annotation: real.annotation.filter(|_| line.is_some()), ..real });
            entries.push(entry);
        }
        let (bundle, proof) = self.prover.bundle(from, legs, None).await?;
        Ok((Call::TransferBundle { bundle, proof }, entries))
    }

    fn is_any_used(&self, ids: &[PaymentId]) -> Result<bool> {
        let journal = &self.outbox.journal;
        ids.iter().try_fold(false, |is_any, &id| {
            Ok(is_any
                || journal.fact::<()>(&Fact::Unread(id))?.is_some()
                || journal
                    .entry(&self.outbox.indexer.own_key(id))?
                    .is_some_and(|it| it.status >= Status::Paid))
        })
    }
}
