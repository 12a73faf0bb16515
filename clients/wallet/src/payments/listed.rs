//! Paying the lines of an approved list. The list has fixed each slot, so only the encryption and the proof are new.

use super::{
    Payments,
    bundling::bundle_size,
    job::{Companions, Guard, Job, Listed},
};
use crate::{
    Address, Entry, Error, Route,
    error::Result,
    list_format::Slot,
    outbox::{Listing, RetryState, Round},
    planner,
    prover::Leg,
    view::{Position, Reader},
};
use std::{collections::BTreeMap, sync::Arc};
use tacit_client::{Call, Snapshot};
use tacit_protocol::{ListedCall, PaymentId, PerSlot, SkippedSlot};

/// The key of each payee that has been read, unless the payee may not be paid.
type Payees = BTreeMap<Address, Option<Reader>>;

struct Line {
    at: u32,
    job: Arc<Job>,
    entry: Entry,
}

impl Listed {
    fn position(&self, job: &Job) -> Result<u32> {
        let unlisted = || Error::NotPayable(self.name, "has no such line");
        self.lines.find(&job.order.id).ok_or_else(unlisted)
    }

    pub(super) fn hides_payee(&self, job: &Job) -> Result<bool> {
        Ok(self.lines.line(self.position(job)?).circle.is_some())
    }
}

impl Payments<'_> {
    /// Sends the line `first`, with those of its `companions` that fit. Returns its ID on chain if it left.
    pub(super) async fn send_listed(
        &self,
        list: &Listed,
        (round, state): (&Round<'_>, &mut RetryState<'_>),
        (job, entry): (Arc<Job>, Entry),
        Companions { jobs, .. }: Companions<'_>,
        guard: Guard<'_>,
    ) -> Result<Option<PaymentId>> {
        let (at, account) = (list.position(&job)?, self.view.address());
        let Some(open) = self.check_payable(&round.best, list, at).await.ok() else {
            return Err(Error::confirmed_by(self.check_payable(&round.finalized, list, at).await));
        };
        let (leaves, slots) = (list.lines.prove([at].into_iter()), list.lines.slots_digest(at));
        state.listing = Some(Listing { account, list: list.name.0, leaves, slots });
        let mut payees = Payees::new();
        self.read_payees(round, list, &job, &mut payees).await?;
        let draft = self.draft(round, state, &job, &entry).await?;
        let Some(from) = draft.and_then(|it| it.into_position()) else { return Ok(None) };

        let (overview, mut slots) = (&from.overview, list.lines.payees(at).len());
        let can_prove = |kind| self.prover.system.can_prove(kind, overview);
        let room =
            overview.max_pending_terms.saturating_sub(overview.pending_terms).saturating_sub(1);
        let most = bundle_size(room as usize, can_prove).filter(|_| !state.has_met_refusal());
        let mut lines = vec![Line { at, job: job.clone(), entry }];
        for job in jobs {
            let at = list.position(&job)?;
            slots += list.lines.payees(at).len();
            if Some(slots) > most || !open.has_open(at) {
                break;
            }
            let earlier = lines.iter().map(|it| (&*it.job, &it.entry));
            let Ok(Some(entry)) = self.companion(&job, round, &from, earlier, guard).await else {
                break;
            };
            if self.read_payees(round, list, &job, &mut payees).await.is_err() {
                break;
            }
            lines.push(Line { at, job, entry });
        }
        let is_direct = |line: &Line| list.lines.line(line.at).circle.is_none();
        if lines.iter().all(is_direct) {
            lines.truncate(bundle_size(lines.len(), can_prove).unwrap_or(1));
        }
        let is_single = matches!(&lines[..], [only] if is_direct(only));
        lines.sort_by_key(|line| line.at);

        let (call, entries) = self.build_listed(list, &from, (&lines, is_single), &payees).await?;
        let own = entries.iter().find(|it| it.idempotency_key.as_ref() == Some(&job.order.id));
        let (real, void): (Vec<_>, Vec<_>) =
            lines.iter().partition(|it| payees[&it.entry.recipient].is_some());
        void.iter().for_each(|it| it.job.state().decoy = entries.first().map(|it| it.key.id));
        let jobs = Vec::from_iter(real.iter().map(|it| &*it.job));
        let has_tried = self.send_shared(round, state, call, &jobs, &entries).await?;
        Ok(own.map(|it| it.key.id).filter(|_| has_tried))
    }

    /// The list as a block has it, if that would let the wallet's signer send its `line`.
    async fn check_payable(
        &self,
        at: &Snapshot<'_>,
        list: &Listed,
        line: u32,
    ) -> Result<tacit_protocol::List<Address>> {
        let (own, time) = (self.view.address(), at.time().await?);
        let (epoch, refuse) =
            (at.rekeys(&own).await?.len() as u32, |why| Err(Error::NotPayable(list.name, why)));
        let Some(stored) =
            at.list(&own, list.name.0).await?.filter(|it| it.end_at(time, epoch).is_none())
        else {
            return refuse("is closed");
        };
        match stored {
            _ if !stored.is_approved() => refuse("does not have enough approvals"),
            _ if !stored.has_open(line) => refuse("has sent or cancelled this line"),
            _ if time > list.lines.content.end_of(list.lines.line(line)) => {
                refuse("can no longer pay this line")
            }
            stored => Ok(stored),
        }
    }

    /// Reads all who get a slot of `job` alike. Fails if none may be paid. A line through a circle goes
    /// out even without its payee's slot, since holding it back would name the payee.
    async fn read_payees(
        &self,
        round: &Round<'_>,
        list: &Listed,
        job: &Job,
        known: &mut Payees,
    ) -> Result<()> {
        let (at, asset) = (list.position(job)?, &job.order.asset);
        let (best, finalized, mut refusal) = (&round.best, &round.finalized, None);
        for &payee in list.lines.payees(at) {
            if known.get(&payee).and_then(|it| it.as_ref()?.memo_key).is_some() {
                continue;
            }
            let verdict = async |at: &Snapshot<'_>| {
                Ok::<_, Error>(planner::check_may_receive(
                    asset,
                    payee,
                    at.controls(&payee, asset.id).await?,
                ))
            };
            let (now, soon) = (verdict(finalized).await?, verdict(best).await?);
            if now.is_ok() != soon.is_ok() {
                return Err(Error::Unconfirmed);
            }
            let is_real = payee == job.wanted.recipient;
            let reader = match self.view.current_counterparty(best, finalized, "payee", payee).await
            {
                // The chain lets no such slot be skipped, so a member with an unsigned key could stop the circle.
                Err(why @ Error::Untrusted(_)) if !is_real => {
                    let (keys, key) = finalized.account_keys(&payee).await?.ok_or(why)?;
                    Reader { name: keys.key, key, memo_key: None }
                }
                Err(Error::Untrusted(_)) => {
                    return Err(Error::NotPayable(
                        list.name,
                        "has a payee whose keys cannot be verified",
                    ));
                }
                reader => reader?,
            };
            known.insert(payee, now.is_ok().then_some(reader));
            refusal = refusal.or(now.err().filter(|_| is_real));
        }
        let has_slot = list.lines.payees(at).iter().any(|it| known[it].is_some());
        refusal.filter(|_| !has_slot).map_or(Ok(()), Err)
    }

    /// The call that pays `lines`, and an entry for each of its slots.
    async fn build_listed(
        &self,
        list: &Listed,
        from: &Position<'_>,
        (lines, is_single): (&[Line], bool),
        payees: &Payees,
    ) -> Result<(Call, Vec<Entry>)> {
        let (mut legs, mut entries, mut skipped) = (Vec::new(), Vec::new(), Vec::new());
        let slots =
            lines.iter().flat_map(|line| list.lines.slots(line.at).map(move |slot| (line, slot)));
        for ((line, slot), position) in slots.zip(0..) {
            let Some(payee) = payees[&slot.payee].clone() else {
                skipped.push(SkippedSlot {
                    position,
                    payee: slot.payee,
                    digest: list.lines.digest(&slot),
                });
                continue;
            };
            let Slot { id, payee: recipient, amount, memo, annotation, randomness } = slot;
            let mut entry = Entry { key: self.outbox.indexer.own_key(id), ..line.entry.clone() };
            let circle = list.lines.content.circle_of(list.lines.line(line.at));
            entry.origin.route = circle.map_or(Route::Direct, |it| Route::Circle(it.name.clone()));
            entries.push(if annotation.is_some() {
                entry
            } else {
                entry.into_zero_slot(recipient)
            });
            legs.push(Leg { id, recipient, payee, amount, memo, annotation, randomness });
        }
        let call = match legs.pop_if(|_| is_single) {
            Some(leg) => {
                let (transfer, proof) = self.prover.transfer(from, leg, None).await?;
                ListedCall::Transfer(transfer, proof)
            }
            None => {
                let (bundle, proof) = self.prover.bundle(from, legs, None).await?;
                ListedCall::Bundle(bundle, proof, PerSlot::truncate_from(skipped))
            }
        };
        let leaves = list.lines.prove(lines.iter().map(|line| line.at));
        Ok((
            Call::SendListed { account: from.cells.owner, list: list.name.0, leaves, call },
            entries,
        ))
    }
}
