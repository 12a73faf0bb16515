//! Which of a file's payments were made before, and which only look so.

use super::{
    AT_ONCE, CheckedFile,
    identity::{essence, may_be_resaved},
    remark, whole_file,
};
use crate::{
    AssetInfo, Entry, Error, Kind, Status, Wallet,
    error::Result,
    payment::{now, timestamp},
};
use futures::{StreamExt, TryStreamExt, stream};
use std::collections::{BTreeMap, BTreeSet};
use tacit_client::Snapshot;
use tacit_protocol::Hash;

/// How long a payment counts as recent.
const WEEK_MILLIS: u64 = 7 * 24 * 60 * 60 * 1000;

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

    /// A line whose reference or memo changed after it was paid is a new payment, which few would mean.
    fn note_lookalikes(
        &self,
        file: &mut CheckedFile,
        assets: &[AssetInfo],
        own: &BTreeSet<Hash>,
    ) -> Result<()> {
        let mut recent = BTreeMap::new();
        for asset in assets {
            for entry in self.journal.entries_since(asset.id, now().saturating_sub(WEEK_MILLIS))? {
                let Entry { key, recipient, amount, kind, status, time, memo, .. } = entry;
                if kind == Kind::Transfer && status != Status::Failed && !own.contains(&key.id.0) {
                    recent.insert((recipient, asset.id, amount), (time, memo.unwrap_or_default()));
                }
            }
        }
        for payment in &file.payments {
            let Some((payee, order)) = payment.unpaid() else { continue };
            let Some((time, memo)) = recent.get(&(payee, order.asset.id, order.amount)) else {
                continue;
            };
            let line = &payment.line;
            let texts = [(memo.reference(), &*line.reference), (memo.text(), &*line.memo)];
            let is_garbled = line.id.is_none()
                && texts.iter().any(|(then, now)| essence(then) != essence(now))
                && texts.iter().all(|(then, now)| may_be_resaved(then, now));
            let sent = format!(
                "this payee was sent {} at {}",
                order.asset.describe(order.amount),
                timestamp(*time)
            );
            if is_garbled {
                let doubt = "with a text that saving the file may have changed into this line's: \
                             put it back, or give the line an ID if it is another payment";
                file.problems.push(remark(line.line, format!("{sent}, {doubt}")));
            } else {
                file.warnings
                    .push(remark(line.line, format!("{sent}, and this is another payment")));
            }
        }
        Ok(())
    }
}

/// Sums up the lines that are `paid`, each with its time and whether it has an ID of its own.
fn note_paid(file: &mut CheckedFile, paid: &[(u64, bool)]) {
    let Some(last) = paid.iter().map(|(time, _)| *time).max() else { return };
    let (count, all, has_ids) =
        (paid.len(), file.payments.len(), paid.iter().any(|(_, has_id)| *has_id));
    let before =
        format!("{count} of the {all} payments were made before, the last at {}", timestamp(last));
    let has_more = file.payments.iter().any(|payment| payment.unpaid().is_some());
    // Paying a new month's changed lines now, and all of it under a new name after, would pay those twice.
    if has_more && !has_ids && now().saturating_sub(last) > WEEK_MILLIS {
        return file.problems.push(whole_file(format!(
            "{before}; if this is a new list, give the run a new name (--again NAME), \
             and if only the rest is due, take the paid lines out"
        )));
    }
    let remedy = match has_ids {
        true => "a line with an ID of its own is paid again only under a new ID",
        false => "to pay the list again on purpose, give this run a new name (--again NAME)",
    };
    file.warnings.push(whole_file(format!("{before}, and are not made again; {remedy}")));
}
