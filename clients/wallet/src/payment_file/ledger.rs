//! What the ledger would refuse of a file's payments.

use super::{CheckedFile, FileTotal, Files, whole_file};
use crate::{
    Address, AssetInfo, Cause, Error, Kind, Status, error::Result, indexer::AT_ONCE,
    planner::check_funds, view::check_controls,
};
use futures::{StreamExt, TryStreamExt, stream};
use std::collections::{BTreeMap, BTreeSet};
use tacit_client::Snapshot;
use tacit_protocol::*;

/// The ledger's reason to refuse, if that is how `outcome` failed.
fn refusal<T>(outcome: Result<T>) -> Result<Option<String>> {
    match outcome {
        Err(error) if error.cause() == Cause::Refused => Ok(Some(error.to_string())),
        outcome => outcome.map(|_| None),
    }
}

impl Files<'_> {
    /// Adds what the ledger would refuse as a problem.
    pub(super) async fn check_rules(&self, file: &mut CheckedFile) -> Result<()> {
        let at = &self.view.chain.finalized().await?;
        for FileTotal { asset, .. } in file.totals() {
            let lines = || {
                file.payments.iter().filter_map(|payment| {
                    let (payee, order) = payment.unsent()?;
                    (order.asset.id == asset.id).then_some((&payment.line, payee, order))
                })
            };
            if lines().next().is_none() {
                continue;
            }
            let may_send = async {
                self.view.own_reader(at).await?;
                check_controls(at, &asset, Some(self.view.address()), None).await
            };
            file.problems.extend(refusal(may_send.await)?.map(whole_file));

            let refused =
                refused_payees(at, &asset, lines().map(|(_, payee, _)| payee).collect()).await?;
            file.problems.extend(
                lines().filter_map(|(line, payee, _)| Some(line.remark(refused.get(&payee)?))),
            );

            // From one block, or a payment that becomes final meanwhile would count twice.
            let (lock, now) = self.outbox.lock_and_reconcile().await?;
            let held = self
                .view
                .balance_at(&now, &asset)
                .await?
                .total
                .saturating_sub(self.promised(&asset)?);
            drop(lock);
            let mut left = Some(held);
            let first_short = lines().find(|(.., order)| {
                left = left.and_then(|left| left.checked_sub(order.amount));
                left.is_none()
            });
            if let Some((line, ..)) = first_short {
                let needed = lines().fold(0, |sum, (.., order)| order.amount.saturating_add(sum));
                let shortfall = refusal(check_funds(&asset, needed, held, "balance"))?;
                let shortfall = shortfall.unwrap_or_else(|| "the sum is over any balance".into());
                file.problems
                    .push(line.remark(format!("{shortfall}; the money runs out at this line")));
            }
        }
        Ok(())
    }

    /// The sum of the wallet's debits that a node has, and no final block yet.
    fn promised(&self, asset: &AssetInfo) -> Result<Amount> {
        let debits = self.outbox.journal.open_entries()?.into_iter().filter(|entry| {
            let is_debit = !matches!(entry.kind, Kind::Issue | Kind::Deposit);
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
