//! Paying a file that has passed its check.

use super::{
    CheckedFile, Decision, FilePayment, Files, earlier::is_transfer, lookalikes::Lookalikes,
};
use crate::{
    Budget, Cursor, Error, IdOrigin, Kind, Order, SendOptions, Status, Stop,
    error::Result,
    file_run::FileRun,
    journal::Fact,
    lists::Lists,
    payments::{Payments, Update},
    time::timestamp,
};
use std::collections::{BTreeMap, BTreeSet};
use tacit_protocol::{AssetId, PaymentId};

const EVENTS_AT_ONCE: u32 = 1000;

/// The payments that other calls and devices have made since a file's check, of which its payer knows nothing.
pub struct ConcurrentPayments {
    run: FileRun,
    checked_at: u64,
    cursor: Cursor,
    known: BTreeSet<PaymentId>,
    lookalikes: Lookalikes,
}

impl ConcurrentPayments {
    pub fn since_check_of(file: &CheckedFile) -> Self {
        let (run, (cursor, known)) = (file.run.id.clone(), file.seen.clone());
        Self { run, checked_at: file.time, cursor, known, lookalikes: Lookalikes::default() }
    }

    /// Fails if one of them looks like `order`, or if the wallet cannot see them all.
    pub fn check(&mut self, files: Files<'_>, order: &Order) -> Result<()> {
        let unseen = files.outbox.indexer.unseen(order.asset.id, Kind::Transfer)?;
        if let Some(unseen) = unseen.filter(|it| it.until > self.checked_at) {
            return Err(Error::Invalid(format!(
                "the file must be checked again, since this wallet cannot tell what was paid after its check: {unseen}"
            )));
        }
        let (journal, own) = (&files.outbox.journal, files.view.address());
        while let events @ [.., last] = &journal.events(self.cursor, EVENTS_AT_ONCE)?[..] {
            self.cursor = last.cursor;
            for entry in events.iter().map(|event| &event.entry) {
                let is_of_run = entry.origin.run.as_ref().is_some_and(|it| it.is(&self.run));
                let is_others = entry.key.sender == own && !is_of_run;
                if is_others && is_transfer(entry) && self.known.insert(entry.key.id) {
                    let is_of_list =
                        entry.origin.run.as_ref().is_some_and(|it| it.list == self.run.list);
                    self.lookalikes.add(entry.clone(), is_of_list, entry.time);
                }
            }
        }
        self.lookalikes.like(&files.wanted(order)?).first().map_or(Ok(()), |(_, entry)| {
            Err(Error::Invalid(format!(
                "a payment like this one was sent at {}, after the file was checked",
                timestamp(entry.time)
            )))
        })
    }
}

impl CheckedFile {
    pub(crate) fn limit_to(
        &mut self,
        budgets: BTreeMap<AssetId, Budget>,
        payments: Payments<'_>,
    ) -> Result<()> {
        for (asset, budget) in &budgets {
            let unsent = self
                .payments
                .iter()
                .filter(|it| !it.is_for_list)
                .filter_map(|it| Some(it.unsent()?.1));
            let orders = Vec::from_iter(unsent.filter(|order| order.asset.id == *asset));
            payments.check_total(budget, &orders)?;
        }
        self.budgets = budgets;
        Ok(())
    }
}

impl Files<'_> {
    pub async fn pay(
        &self,
        lists: Lists<'_>,
        file: &mut CheckedFile,
        until: Status,
        mut report: impl FnMut(usize, &FilePayment),
    ) -> std::result::Result<(), Stop> {
        let (payments, stopped) = (lists.payments, |error| Stop { position: None, error });
        file.check_is_payable().map_err(stopped)?;
        // The check has asked about any history that the wallet cannot see.
        let options = SendOptions { id_origin: IdOrigin::AssumedNew, ..SendOptions::default() };
        let terms = payments.terms(options, Some(file.run.id.clone())).map_err(stopped)?;
        let terms = terms.with_routes(file.routes.clone()).with_budgets(file.budgets.clone());
        let terms = terms.with_cancellations(file.cancellations);
        self.note_decisions(file).await.map_err(stopped)?;
        self.list(lists, file).await.map_err(stopped)?;

        let is_due = |it: &FilePayment| {
            it.decision == Decision::Pay && !it.is_for_list && it.status < until.max(Status::Paid)
        };
        let due = file.payments.iter().enumerate().filter(|(_, it)| is_due(it));
        let (positions, orders): (Vec<_>, Vec<_>) =
            due.filter_map(|(at, it)| Some((at, it.order.clone()?))).unzip();
        let mut concurrent = ConcurrentPayments::since_check_of(file);
        let note = |Update { position, status, paid_before }| {
            let payment = &mut file.payments[positions[position]];
            (payment.status, payment.paid_before) = (status, paid_before.or(payment.paid_before));
            report(positions[position], payment);
        };
        let outcome = payments
            .send_all(&orders, &terms, until, |order| concurrent.check(*self, order), note)
            .await;
        let outcome = match outcome {
            Ok(()) => self.pay_listed(lists, file, until).await.map_err(stopped),
            Err(stop) => Err(Stop { position: stop.position.map(|at| positions[at]), ..stop }),
        };
        let listed = file.payments.iter().enumerate().filter(|(_, it)| it.list.is_some());
        listed.for_each(|(position, payment)| report(position, payment));
        outcome
    }

    pub async fn note_decisions(&self, file: &CheckedFile) -> Result<()> {
        let Some(decisions) = &file.decisions else { return Ok(()) };
        let (outbox, list) = (self.outbox, &file.run.id.list);
        let _lock = outbox.locks.wallet(&*outbox.clock, outbox.timeout).await?;
        let mut runs = self.noted_runs(list)?;
        runs.retain(|run| run.name != decisions.name);
        runs.push(decisions.clone());
        outbox.journal.set_fact(&Fact::FileRuns(outbox.journal.keyed_hash(list)), &runs)
    }
}
