//! Choosing the lines of a row and building it, and checking later that they are still to be paid.

use super::{Clearer, Clearing};
use crate::{
    Action, Address, Decision, Entry, Error, IdempotencyKey, Memo, Order, Status,
    error::Result,
    lines::{self, Line, Lines, line_id},
    memo::Envelope,
    memo::Randomness,
    outbox::Round,
    planner::Need,
    prover::Leg,
    view::{Debt, Numbered, Position},
};
use futures::future::try_join_all;
use rand::rngs::OsRng;
use std::collections::{BTreeMap, HashMap};
use tacit_circuits::Opening;
use tacit_ckks::ledger::PaymentReader;
use tacit_client::Call;
use tacit_protocol::{Amount, BundleSlot, CycleId, PaymentKey, Purpose, Row};

/// The lines to one participant, with the sender's IDs for them.
#[derive(Default)]
struct Slot {
    lines: Vec<Line>,
    ids: Vec<IdempotencyKey>,
    /// The bytes of all the lines so far, those that did not fit included. None passes one that has to wait.
    bytes: usize,
    sum: Amount,
}

impl Clearing {
    /// The orders that its user wants paid.
    fn orders(&self) -> impl Iterator<Item = &Order> {
        let lines = self.file.iter().flat_map(|file| &file.payments);
        lines.filter(|it| it.decision == Decision::Pay).filter_map(|it| it.order.as_ref())
    }

    pub(super) fn own_debts(&self, own: Address) -> impl Iterator<Item = &Debt> {
        self.debts.iter().flatten().filter(move |debt| debt.sender == own)
    }
}

impl Clearer<'_> {
    /// Whether nothing but the cycle `id` has paid `order`, or may. The journal must be up to the final block.
    fn is_free(
        &self,
        clearing: &mut Clearing,
        round: &Round<'_>,
        id: CycleId,
        order: &Order,
    ) -> Result<bool> {
        let (journal, indexer) = (&self.outbox.journal, &self.outbox.indexer);
        let is_taken = |it: Entry| it.status != Status::Failed && it.cycle() != Some(id);
        if indexer.find(round.epoch, &order.id)?.is_some_and(is_taken)
            || journal.is_cancelled_since(clearing.cancellations, &order.id)?
        {
            return Ok(false);
        }
        clearing
            .concurrent
            .iter_mut()
            .try_for_each(|it| it.check(self.files(), order))
            .map(|()| true)
    }

    async fn slots(
        &self,
        clearing: &mut Clearing,
        round: &Round<'_>,
        (id, cycle): Numbered<'_>,
    ) -> Result<BTreeMap<Address, Slot>> {
        self.outbox.sync(round).await?;
        let others = cycle.accounts().filter(|it| **it != self.view.address());
        let mut slots = BTreeMap::from_iter(others.map(|&it| (it, Slot::default())));
        let room = lines::room(cycle.line_bytes, clearing.file.as_ref().map(|file| file.run_id()));
        let mut left = cycle.cap.amount();
        for order in Vec::from_iter(clearing.orders().cloned()) {
            let Action::Pay { payee, memo } = &order.action else { continue };
            let Some(slot) = slots.get_mut(payee).filter(|slot| slot.bytes <= room) else {
                continue;
            };
            if !self.is_free(clearing, round, id, &order)? {
                continue;
            }
            let line = Line { amount: order.amount, memo: memo.clone() };
            slot.bytes += line.size(&order.id);
            if slot.bytes <= room {
                left = left.checked_sub(order.amount).ok_or_else(|| {
                    let cap = clearing.asset.describe(cycle.cap.amount());
                    Error::Invalid(format!("a member can owe at most {cap} in this cycle"))
                })?;
                slot.sum += order.amount;
                slot.lines.push(line);
                slot.ids.push(order.id);
            }
        }
        Ok(slots)
    }

    /// The call that posts the account's row.
    pub(super) async fn row(
        &self,
        clearing: &mut Clearing,
        round: &Round<'_>,
        numbered @ (id, cycle): Numbered<'_>,
    ) -> Result<Call> {
        let mut slots = self.slots(clearing, round, numbered).await?;
        let slots = Vec::from_iter(cycle.accounts().filter_map(|it| slots.remove_entry(it)));
        let (view, sender, asset) = (self.view, self.view.address(), &clearing.asset);
        let leg = async |&(recipient, ref slot): &(Address, Slot)| -> Result<_> {
            Ok(Leg {
                randomness: Randomness::fresh(),
                id: line_id(id, &sender, &recipient, None),
                recipient,
                payee: view
                    .current_counterparty(&round.best, &round.finalized, "member", recipient)
                    .await?,
                amount: Opening::random(slot.sum, &mut OsRng),
                memo: Memo::default(),
                annotation: None,
            })
        };
        let legs = try_join_all(slots.iter().map(&leg)).await?;

        // A row is drawn on the cycle's cap, and not on the holding.
        let mut from =
            Position::read(view.own_cells(asset.id), round.basis()?, asset, Need::Inbox).await?;
        let cap = Opening::unblinded(cycle.cap.amount());
        (from.holding.seq, from.holding.allowance, from.allowance) =
            (0, cap.allowance(), Some(cap));
        let (bundle, proof) = self.prover.bundle(&from, legs, Some(Purpose::Row(id))).await?;

        let (secrets, run) =
            (view.keys().epoch(round.epoch)?, clearing.file.as_ref().map(|it| it.run_id()));
        let seal = |(BundleSlot { id, memo, amount_commitment, .. }, (_, slot)): (
            &BundleSlot<_>,
            (_, Slot),
        )| {
            let payment = &PaymentKey { sender, id: *id };
            let envelope = Envelope { sealed: memo, payment, commitment: amount_commitment };
            let key = envelope.open(PaymentReader::Sender, &secrets.memo())?.key;
            Lines::new(slot.lines, key).seal(cycle.line_bytes, (&slot.ids, run), &secrets.note())
        };
        let lines = bundle.slots.iter().zip(slots).map(seal).collect::<Option<Vec<_>>>();
        let lines = lines.and_then(|lines| lines.concat().try_into().ok());
        let lines = lines.ok_or_else(|| Error::Invalid("these lines do not fit a row".into()))?;
        Ok(Call::PostRow { row: Row { cycle: id, bundle, lines }, proof })
    }

    /// The order behind each line of the account's row. An earlier command, or another device, may have posted that
    /// with other lines than this command's user has seen.
    pub(super) fn check_row_is_ordered(
        &self,
        clearing: &Clearing,
        numbered: Numbered<'_>,
        debts: &[Debt],
    ) -> Result<Vec<Order>> {
        let orders =
            HashMap::<_, _>::from_iter(clearing.orders().map(|it| (it.id.significant(), it)));
        let order_of = |line: Entry| {
            let order = orders.get(line.idempotency_key.as_ref()?.significant())?;
            self.files().wanted(order).ok()?.has_content_of(&line).then(|| (*order).clone())
        };
        let own = debts.iter().filter(|debt| debt.sender == self.view.address());
        let lines = own.flat_map(|debt| debt.entries(numbered, 0));
        lines.map(order_of).collect::<Option<_>>().ok_or_else(|| {
            Error::Invalid(format!(
                "this account's row in cycle {} has lines that this command does not pay; repeat the command that posted it, or end the cycle with --abandon",
                numbered.0
            ))
        })
    }

    /// Why the account's row must not be paid after all, if one of its lines was paid in another way or cancelled.
    pub(super) async fn why_row_is_stale(
        &self,
        clearing: &mut Clearing,
        round: &Round<'_>,
        numbered: Numbered<'_>,
    ) -> Result<Option<String>> {
        self.outbox.sync(round).await?;
        let debts = clearing.debts.as_deref().unwrap_or_default();
        for order in self.check_row_is_ordered(clearing, numbered, debts)? {
            match self.is_free(clearing, round, numbered.0, &order) {
                Ok(true) => {}
                Ok(false) => {
                    let id = order.id.as_str();
                    return Ok(Some(format!(
                        "the line {id:?} was paid in another way, or cancelled"
                    )));
                }
                Err(Error::Invalid(why)) => return Ok(Some(why)),
                Err(error) => return Err(error),
            }
        }
        Ok(None)
    }
}
