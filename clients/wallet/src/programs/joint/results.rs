//! What a party has read of a joint run, and paying the output that it owes.

use super::{JointRunInfo, Programs};
use crate::{
    Action, Address, AssetInfo, Entry, Error, History, IdempotencyKey, Memo, Order, Owed, Status,
    error::Result, history::HistoryReader, journal::Fact, time::timestamp,
};
use codec::{Decode, Encode};
use tacit_programs::{
    RunId,
    joint::{JointPlan, Opened, Results},
};
use tacit_protocol::{Amount, Epoch};

/// A joint run's outputs for one party. Its encoding is part of the journal's format.
#[derive(Clone, Debug, PartialEq, Encode, Decode)]
pub struct JointResult {
    /// Its ID.
    pub id: RunId,
    /// Its program's name.
    pub program: String,
    /// How many items its catalogue had.
    pub items: u32,
    /// The outputs that this party reads, in the program's order.
    pub outputs: Vec<Opened>,
}

/// What is owed, beside what has been paid.
#[derive(Clone, Debug)]
pub struct OwedStatus {
    /// The debt.
    pub owed: Owed,
    /// Its asset.
    pub asset: AssetInfo,
    /// The sum of the payer's final payments to the payee that cite the run, and were not sent back.
    pub paid: Amount,
}

/// The ID of the payment of what the run `id` says is owed.
fn payment_id(id: RunId) -> IdempotencyKey {
    id.to_string().parse().expect("it is short and plain")
}

fn needs_an_id(why: String) -> Error {
    Error::Invalid(format!(
        "{why}, so nothing was sent; to pay more, give a payee, an amount and an --id"
    ))
}

impl Programs<'_> {
    pub(super) async fn owed_asset(&self, plan: &JointPlan) -> Result<Option<AssetInfo>> {
        let Some(debt) = &plan.debt else { return Ok(None) };
        self.view.asset(&debt.asset).await.map(Some)
    }

    pub(super) async fn keep_result(
        &self,
        info: &JointRunInfo,
        items: usize,
        results: Results,
    ) -> Result<JointResult> {
        let (id, plan, journal) = (info.id(), &info.program.plan, &self.outbox.journal);
        if let (Some(debt), Some(asset)) = (&plan.debt, self.owed_asset(plan).await?)
            && let Some(amount) = results.owed(asset.terms.decimals)
        {
            let (payer, payee) = info.debt_parties().expect("each role has a party");
            let too_large =
                |_| Error::Withheld(id, "what is owed is more than any payment can be".into());
            let (output, amount) = (
                plan.outputs[debt.output].name.clone(),
                amount.max(0).try_into().map_err(too_large)?,
            );
            journal.set_fact(
                &Fact::Owed(id),
                &Owed { output, payer, payee, asset: asset.id, amount, since: info.time },
            )?;
        }
        let result = JointResult {
            id,
            program: info.program.name.clone(),
            items: items as u32,
            outputs: results.outputs,
        };
        journal.set_fact(&Fact::JointResult(id), &result)?;
        self.forget_rows(info).map(|()| result)
    }

    pub fn joint_result(&self, id: RunId) -> Result<Option<JointResult>> {
        self.outbox.journal.fact(&Fact::JointResult(id))
    }

    pub fn note_shown(&self, result: &JointResult) -> Result<()> {
        self.outbox.journal.set_fact(&Fact::Shown(result.id), &())
    }

    /// The part of the history that cites the run `id` toward `owed`, and has not failed or been sent back.
    async fn payments_toward(&self, id: RunId, owed: &Owed) -> Result<(AssetInfo, History)> {
        let asset = self.view.pinned_at(&*self.view.chain.finalized().await?, owed.asset).await?;
        let party = if owed.payer == self.view.address() { owed.payee } else { owed.payer };
        let filter = crate::HistoryFilter { party: Some(party), ..Default::default() };
        let reader = HistoryReader { view: self.view, outbox: self.outbox };
        let mut history = reader.filtered(&asset, &filter).await?;
        let stands = |it: &Entry| it.status != Status::Failed && it.links.returned_by.is_none();
        history.entries.retain(|entry| {
            owed.is_between(entry) && entry.cited_run() == Some(id) && stands(entry)
        });
        history.missing = history.missing.filter(|missing| missing.until >= owed.since);
        Ok((asset, history))
    }

    pub async fn owed(&self, id: RunId) -> Result<Option<OwedStatus>> {
        let owed = self.outbox.journal.fact::<Owed>(&Fact::Owed(id))?;
        let Some(owed) = owed.filter(|it| [it.payer, it.payee].contains(&self.view.address()))
        else {
            return Ok(None);
        };
        let (asset, History { entries, .. }) = self.payments_toward(id, &owed).await?;
        let paid = entries
            .iter()
            .filter(|it| it.status >= Status::Paid)
            .map(|it| it.amount)
            .fold(0, Amount::saturating_add);
        Ok(Some(OwedStatus { owed, asset, paid }))
    }

    /// Whom this account owes an output of the run `id`, whether or not this journal has read it.
    async fn creditor(&self, id: RunId) -> Result<Option<Address>> {
        let parties = match self.outbox.journal.fact::<Owed>(&Fact::Owed(id))? {
            Some(owed) => Some((owed.payer, owed.payee)),
            None => self.joint_run(id).await?.and_then(|info| info.debt_parties()),
        };
        Ok(parties.filter(|&(payer, _)| payer == self.view.address()).map(|(_, payee)| payee))
    }

    /// This account's final payment under the ID of the run `id`. It fails if that was sent back, since a repeat of it
    /// would leave the debt unpaid.
    async fn own_payment(&self, id: RunId) -> Result<Option<Entry>> {
        let epoch =
            self.view.chain.finalized().await?.rekeys(&self.view.address()).await?.len() as Epoch;
        let own = self.outbox.indexer.find(epoch, &payment_id(id))?;
        match own.map(|entry| self.outbox.journal.linked(entry)).transpose()? {
            Some(own) if own.links.returned_by.is_some() => {
                Err(needs_an_id(format!("the payment of {id} was sent back")))
            }
            own => Ok(own),
        }
    }

    pub async fn run_payment_id(&self, id: RunId, order: &Order) -> Result<Option<IdempotencyKey>> {
        let creditor = self.creditor(id).await?;
        if !matches!(order.action, Action::Pay { payee, .. } if Some(payee) == creditor) {
            return Ok(None);
        }
        self.outbox.catch_up([order.asset.id]).await?;
        let differs = |own: &Entry| (own.asset, own.amount) != (order.asset.id, order.amount);
        match self.own_payment(id).await? {
            Some(own) if own.status >= Status::Paid && differs(&own) => {
                Err(needs_an_id(format!("another amount is paid for {id} already")))
            }
            _ => Ok(Some(payment_id(id))),
        }
    }

    /// Fails if paying under the run's ID could pay `history` again, or would not pay what was sent back.
    async fn check_is_unpaid(
        &self,
        id: RunId,
        asset: &AssetInfo,
        history: &History,
        is_assumed_new: bool,
    ) -> Result<()> {
        let own = self.own_payment(id).await?;
        let other =
            history.entries.iter().find(|it| own.as_ref().is_none_or(|own| own.key != it.key));
        match (own.filter(|own| own.status >= Status::Paid), other, history.missing) {
            (None, Some(other), _) => {
                let (amount, time) = (asset.describe(other.amount), timestamp(other.time));
                Err(needs_an_id(format!(
                    "the payment {} of {amount} at {time} cites {id} already",
                    other.id()
                )))
            }
            (None, None, Some(missing)) if !is_assumed_new => {
                Err(Error::CannotTell(missing.to_string()))
            }
            _ => Ok(()),
        }
    }

    pub async fn run_order(&self, id: RunId, text: &str, is_assumed_new: bool) -> Result<Order> {
        let journal = &self.outbox.journal;
        if self.creditor(id).await?.is_none() {
            return self.check_citable(id).await.and(Err(Error::NothingOwed(id)));
        }
        let (Some(owed), true) =
            (journal.fact::<Owed>(&Fact::Owed(id))?, journal.has_fact(&Fact::Shown(id))?)
        else {
            let failure = self.joint_run(id).await?.and_then(|info| info.failure);
            return Err(failure.map_or(Error::NotShown(id), |why| Error::RunEnded(id, why)));
        };
        (owed.amount > 0).then_some(()).ok_or(Error::NothingOwed(id))?;
        let (asset, history) = self.payments_toward(id, &owed).await?;
        self.check_is_unpaid(id, &asset, &history, is_assumed_new).await?;
        let action = Action::Pay { payee: owed.payee, memo: Memo::new(&id.to_string(), text)? };
        Ok(Order { id: payment_id(id), asset, amount: owed.amount, action })
    }
}
