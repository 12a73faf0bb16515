//! Which of a file's payments were made before.

use super::{AT_ONCE, CheckedFile, RECENT_MILLIS, local_day, remark, whole_file};
use crate::{
    Entry, Error, Kind, Status, Wallet,
    error::Result,
    payment::{now, timestamp},
};
use futures::{StreamExt, TryStreamExt, stream};
use std::collections::BTreeSet;
use tacit_banking::{Line, Remark};
use tacit_client::Snapshot;

impl Wallet {
    /// Gives each line the status that its ID has, from this device or another.
    pub(super) async fn look_up_lines(&self, file: &mut CheckedFile) -> Result<()> {
        let assets = Vec::from_iter(file.totals().into_iter().map(|total| total.asset));
        let missing = self.catch_up(&assets).await?;
        file.warnings.extend(missing.map(|missing| {
            whole_file(format!(
                "{missing}; a line that was paid among them, over 30 days ago, would be paid again"
            ))
        }));
        let (at, mut known) = (self.client.finalized().await?, BTreeSet::new());
        let at = missing.map(|_| &at);
        let sound = file.payments.iter_mut().filter_map(|payment| {
            let wanted = self.entry_for(payment.order.as_ref()?);
            Some(async move {
                let wanted = wanted?;
                let entry = self.earlier(at, &wanted).await?;
                Ok::<_, Error>((payment, entry.map(|entry| (entry.moves_like(&wanted), entry))))
            })
        });
        let (mut found, mut paid) = (stream::iter(sound).buffered(AT_ONCE), Vec::new());
        while let Some((payment, entry)) = found.try_next().await? {
            match (entry, &payment.order) {
                (Some((true, entry)), _) => {
                    payment.status = entry.status;
                    if entry.status >= Status::Paid {
                        file.problems.extend(paid_before_due(&payment.line, entry.time));
                        paid.push((entry.time, payment.line.id.is_some()));
                    }
                    known.insert(entry.key.id.0);
                }
                (Some(_), Some(order)) => file
                    .problems
                    .push(remark(payment.line.line, Error::IdConflict(order.id.as_str().into()))),
                _ => {}
            }
        }
        drop(found);
        note_paid(file, &paid);
        self.note_lookalikes(file, &assets, &known)
    }

    /// The payment that has the ID of `wanted`. Where the journal has gaps, it also asks the block `at`,
    /// which remembers an ID for longer than a pruned node keeps its amount.
    async fn earlier(&self, at: Option<&Snapshot<'_>>, wanted: &Entry) -> Result<Option<Entry>> {
        let known = self.journal.entry(&wanted.key)?.filter(|entry| entry.status != Status::Failed);
        let Some(at) = at.filter(|_| known.is_none()) else { return Ok(known) };
        Ok(at.payment(&wanted.key).await?.map(|payment| Entry {
            recipient: payment.recipient,
            asset: payment.asset,
            kind: Kind::of(payment.movement).0,
            time: payment.time,
            status: if payment.pending == 0 { Status::Settled } else { Status::Paid },
            ..wanted.clone()
        }))
    }
}

/// No line is paid before its execution date, so one that was may be a new payment like an old one.
fn paid_before_due(line: &Line, time: u64) -> Option<Remark> {
    let due = line.due.filter(|due| line.id.is_none() && local_day(time) < *due)?;
    let doubt = format!(
        "the same payment was made at {}, before this line's execution date {due}: \
         take the line out, or if it is due again, give the run a new name (--again NAME)",
        timestamp(time)
    );
    Some(remark(line.line, doubt))
}

/// Sums up the lines that are `paid`, each with its time and whether it has an ID of its own.
fn note_paid(file: &mut CheckedFile, paid: &[(u64, bool)]) {
    let Some(last) = paid.iter().map(|(time, _)| *time).max() else { return };
    let (count, all) = (paid.len(), file.payments.len());
    let oldest_without_id = paid.iter().filter(|(_, has_id)| !has_id).map(|(time, _)| *time).min();
    let before =
        format!("{count} of the {all} payments were made before, the last at {}", timestamp(last));
    let has_more = file.payments.iter().any(|payment| payment.unpaid().is_some());
    // Paying a new month's changed lines now, and all of it under a new name after, would pay those twice.
    if has_more && oldest_without_id.is_some_and(|time| now().saturating_sub(time) > RECENT_MILLIS)
    {
        return file.problems.push(whole_file(format!(
            "{before}; if this is a new list, give the run a new name (--again NAME), \
             and if only the rest is due, take the paid lines out"
        )));
    }
    let remedy = match oldest_without_id {
        None => "a line with an ID of its own is paid again only under a new ID",
        Some(_) => "to pay the list again on purpose, give this run a new name (--again NAME)",
    };
    file.warnings.push(whole_file(format!("{before}, and are not made again; {remedy}")));
}
