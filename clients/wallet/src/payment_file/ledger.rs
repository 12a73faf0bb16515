//! What the ledger would refuse of a file's payments.

use super::{CheckedFile, FileTotal, Files, whole_file};
use crate::{
    Address, AssetInfo, Cause, Error, Kind, Order, Status, error::Result, indexer::AT_ONCE,
    planner::check_funds, view::check_controls,
};
use futures::{StreamExt, TryStreamExt, stream};
use std::collections::{BTreeMap, BTreeSet};
use tacit_banking::Line;
use tacit_client::Snapshot;
use tacit_protocol::*;

/// The ledger's reason to refuse, if that is how `outcome` failed.
fn refusal<T>(outcome: Result<T>) -> Result<Option<String>> {
    match outcome {
        Err(error) if error.cause() == Cause::Refused => Ok(Some(error.to_string())),
        outcome => outcome.map(|_| None),
    }
}

/// The lines of `file` in `asset` that are still to be sent.
fn unsent<'a>(file: &'a CheckedFile, asset: &AssetInfo) -> Vec<(&'a Line, Address, &'a Order)> {
    let lines = file.payments.iter().filter_map(|payment| {
        let (payee, order) = payment.unsent()?;
        (order.asset.id == asset.id).then_some((&payment.line, payee, order))
    });
    lines.collect()
}

impl Files<'_> {
    /// Adds a problem if the wallet cannot send, and for each payee who cannot be paid.
    pub(super) async fn check_payees(&self, file: &mut CheckedFile) -> Result<()> {
        let (at, own) = (&self.view.chain.finalized().await?, self.view.address());
        for FileTotal { asset, .. } in file.totals() {
            let lines = unsent(file, &asset);
            if lines.is_empty() {
                continue;
            }
            let may_send = async {
                self.view.own_reader(at).await?;
                check_controls(at, &asset, Some(own), None).await
            };
            let mut problems = Vec::from_iter(refusal(may_send.await)?.map(whole_file));

            // To ask about one member of a circle, and not all, would name it.
            let mut payees = BTreeSet::new();
            for &(_, payee, _) in &lines {
                match file.routes.circle_for(&asset, payee) {
                    Ok(Some(circle)) => payees.extend(&circle.members),
                    _ => _ = payees.insert(payee),
                }
            }
            let refused = refused_payees(at, &asset, payees).await?;
            problems.extend(
                lines.iter().filter_map(|(line, payee, _)| Some(line.remark(refused.get(payee)?))),
            );
            file.problems.extend(problems);
        }
        Ok(())
    }

    /// Adds a problem at the line where the money would run out.
    pub(super) async fn check_funds(&self, file: &mut CheckedFile) -> Result<()> {
        for FileTotal { asset, .. } in file.totals() {
            // The money for a later day may yet come in.
            let today = file.zone.day(self.outbox.clock.now());
            let mut lines = unsent(file, &asset);
            lines.retain(|(line, ..)| line.due.is_none_or(|day| day <= today));
            if lines.is_empty() {
                continue;
            }
            // From one block, or a payment that becomes final meanwhile would count twice.
            let (lock, now) = self.outbox.lock_and_reconcile().await?;
            let balance = self.view.balance_at(&now, &asset).await?.total;
            let held = balance.saturating_sub(self.promised(&asset)?);
            let total = |lines: &[(&Line, Address, &Order)]| {
                lines.iter().fold(0, |sum, (.., order)| order.amount.saturating_add(sum))
            };
            if total(&lines) > held {
                // A killed command's lines may have been paid since the file was read, and are then out of `held`.
                let has_left = |order: &Order| {
                    let entries = self.outbox.journal.entries_by_idempotency_key(&order.id);
                    entries.is_ok_and(|all| all.iter().any(|it| it.status >= Status::Submitted))
                };
                lines.retain(|(.., order)| !has_left(order));
            }
            drop(lock);
            let mut left = Some(held);
            let first_short = lines.iter().find(|(.., order)| {
                left = left.and_then(|left| left.checked_sub(order.amount));
                left.is_none()
            });
            if let Some((line, ..)) = first_short {
                let shortfall = refusal(check_funds(&asset, total(&lines), held, "balance"))?;
                let shortfall = shortfall.unwrap_or_else(|| "the sum is over any balance".into());
                let problem = line.remark(format!("{shortfall}; the money runs out at this line"));
                file.problems.push(problem);
            }
        }
        Ok(())
    }

    /// The sum of the wallet's debits that a node has, and no final block yet.
    fn promised(&self, asset: &AssetInfo) -> Result<Amount> {
        let debits = self.outbox.journal.open_entries()?.into_iter().filter(|entry| {
            let is_debit =
                !matches!(entry.kind, Kind::Issue | Kind::Deposit) && entry.cycle().is_none();
            is_debit && entry.asset == asset.id && entry.status == Status::Submitted
        });
        Ok(debits.fold(0, |sum, entry| entry.amount.saturating_add(sum)))
    }
}

/// Those of `payees` who cannot be paid in `asset`, each with the reason.
async fn refused_payees(
    at: &Snapshot<'_>,
    asset: &AssetInfo,
    payees: BTreeSet<Address>,
) -> Result<BTreeMap<Address, String>> {
    let check = async |address: Address| -> Result<_> {
        let outcome = match at.account_keys(&address).await? {
            Some(_) => check_controls(at, asset, None, Some(address)).await,
            None => Err(Error::CounterpartyNotRegistered { role: "payee", address }),
        };
        Ok(refusal(outcome)?.map(|why| (address, why)))
    };
    let found: Vec<_> = stream::iter(payees).map(&check).buffered(AT_ONCE).try_collect().await?;
    Ok(found.into_iter().flatten().collect())
}
