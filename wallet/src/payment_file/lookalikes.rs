//! Recent payments that are not a file's own, and yet look like its lines.

use super::{
    CheckedFile, FilePayment, RECENT_MILLIS,
    identity::line_and_run,
    remark,
    resaving::{essence, may_be_resaved},
    whole_file,
};
use crate::{
    AssetInfo, Entry, Kind, Status, Wallet,
    error::Result,
    payment::{now, timestamp},
};
use std::collections::{BTreeMap, BTreeSet};
use tacit_protocol::Hash;

impl Wallet {
    /// `own` has the IDs on chain of the file's payments that were made before.
    pub(super) fn note_lookalikes(
        &self,
        file: &mut CheckedFile,
        assets: &[AssetInfo],
        own: &BTreeSet<Hash>,
    ) -> Result<()> {
        let (since, mut recent) = (now().saturating_sub(RECENT_MILLIS), Vec::new());
        for asset in assets {
            recent.extend(self.journal.entries_since(asset.id, since)?.into_iter().filter(|it| {
                it.kind == Kind::Transfer
                    && it.status != Status::Failed
                    && !own.contains(&it.key.id.0)
            }));
        }
        note_changed_lines(file, &recent);
        note_unfinished_runs(file, &recent);
        Ok(())
    }
}

/// A line whose texts changed after it was paid is a new payment, which few would mean.
fn note_changed_lines(file: &mut CheckedFile, recent: &[Entry]) {
    let recent =
        BTreeMap::from_iter(recent.iter().map(|it| ((it.recipient, it.asset, it.amount), it)));
    for payment in &file.payments {
        let Some((payee, order)) = payment.unpaid() else { continue };
        let Some(entry) = recent.get(&(payee, order.asset.id, order.amount)) else { continue };
        let (amount, time) = (order.asset.describe(order.amount), timestamp(entry.time));
        let sent = format!("this payee was sent {amount} at {time}");
        let line = payment.line.line;
        match garbled(payment, entry) {
            Some((what, remedy)) => file.problems.push(remark(
                line,
                format!(
                    "{sent}, with {what} that saving the file may have changed into this line's: \
                     put it back, or give the line {remedy} if it is another payment"
                ),
            )),
            None => {
                file.warnings.push(remark(line, format!("{sent}, and this is another payment")))
            }
        }
    }
}

/// What saving the file may have changed, if `payment` may be `entry`; and what would tell them apart.
fn garbled(payment: &FilePayment, entry: &Entry) -> Option<(&'static str, &'static str)> {
    let line = &payment.line;
    if let Some(id) = &line.id {
        let is_garbled = may_be_resaved(entry.label.as_ref()?.as_str(), id);
        return is_garbled.then_some(("an ID", "a different ID"));
    }
    let memo = entry.memo.as_ref()?;
    let texts = [(memo.reference(), &*line.reference), (memo.text(), &*line.memo)];
    let is_garbled = texts.iter().any(|(then, now)| essence(then) != essence(now))
        && texts.iter().all(|(then, now)| may_be_resaved(then, now));
    is_garbled.then_some(("a text", "an ID"))
}

/// What is left of a named run can be paid only under its name, which its payer may have forgotten.
fn note_unfinished_runs(file: &mut CheckedFile, recent: &[Entry]) {
    let derived = file.payments.iter().filter(|payment| payment.line.id.is_none());
    let ids = derived.filter_map(|payment| Some(&payment.order.as_ref()?.id));
    let lines = BTreeSet::from_iter(ids.map(|id| line_and_run(id).0));
    let mut runs = BTreeMap::<&str, usize>::new();
    let labels = recent.iter().filter_map(|entry| entry.label.as_ref());
    for (line, run) in labels.map(line_and_run) {
        if let Some(run) = run.filter(|_| lines.contains(line)) {
            *runs.entry(run).or_default() += 1;
        }
    }
    let unfinished = runs.into_iter().filter(|(_, count)| *count < lines.len());
    file.warnings.extend(unfinished.map(|(run, count)| {
        whole_file(format!(
            "the run {run:?} made {count} of these payments in the last week; \
             to finish that run, use its name"
        ))
    }));
}
