//! Reading the rows of a cycle, as a participant or as the auditor.

use super::{ReadTransfer, View};
use crate::{
    Address, Entry, Error, Kind, Links, Memo, Status,
    error::Result,
    keys::EpochSecrets,
    lines::{Lines, line_id},
    memo::Annotation,
    payment::{Origin, Route},
    routing::name_as_text,
};
use tacit_circuits::Opening;
use tacit_ckks::ledger::PaymentReader;
use tacit_client::{Chain, PaidTransfer, Snapshot};
use tacit_protocol::*;

/// It stands in for the memo, so that every history and statement shows it.
const FLAGGED: &str = "LINES DO NOT ADD UP: this is the proven sum of the cycle's lines between these two accounts. Ask the sender for the lines.";

/// A cycle, with its number.
pub type Numbered<'a> = (CycleId, &'a Cycle<Address>);

/// What one participant owes another: one slot of its row.
pub struct Debt {
    pub sender: Address,
    pub recipient: Address,
    /// It is proven.
    pub sum: Amount,
    /// The opening of the slot's commitment, if its memo is sound.
    pub opening: Option<Opening>,
    /// `None` unless they add up to `sum`.
    pub lines: Option<Lines>,
    /// One for each line, if the wallet is their sender. Otherwise none.
    pub annotations: Vec<Annotation>,
}

/// The row of `sender`, which a final block holds.
pub async fn row_of(
    chain: &dyn Chain,
    (id, cycle): Numbered<'_>,
    sender: &Address,
) -> Result<Row<Address>> {
    let posted = cycle.index_of(sender).and_then(|index| cycle.participants[index].row);
    let posted =
        posted.ok_or_else(|| Error::Untrusted("a cycle without one of its rows".into()))?;
    chain.row(id, &posted).await?.ok_or(Error::Pruned(posted.place.block))
}

/// The sealed lines of the slot `at` of `row`.
pub fn sealed_lines<'a>(row: &'a Row<Address>, cycle: &Cycle<Address>, at: usize) -> &'a [u8] {
    row.lines.chunks(cycle.line_bytes.max(1) as usize).nth(at).unwrap_or_default()
}

/// The cycle `id`, which ended in the final `block`. The chain may have forgotten it `at` a later one.
pub async fn ended_cycle(
    chain: &dyn Chain,
    at: &Snapshot<'_>,
    id: CycleId,
    block: BlockNumber,
) -> Result<Option<Cycle<Address>>> {
    if let Some(cycle) = at.cycle(id).await? {
        return Ok(Some(cycle));
    }
    match chain.at(block).await?.ok_or(Error::NotFinal(block))?.cycle(id).await {
        Err(error) if error.is_pruned() => Err(Error::Pruned(block)),
        cycle => Ok(cycle?),
    }
}

impl View {
    /// What `sender` owes each other participant or, if `reader` is a recipient, this wallet alone.
    pub async fn debts_of(
        &self,
        numbered @ (_, cycle): Numbered<'_>,
        sender: Address,
        reader: PaymentReader,
        secrets: &EpochSecrets,
    ) -> Result<Vec<Debt>> {
        let (row, own) = (row_of(&*self.chain, numbered, &sender).await?, self.address());
        let read = |(at, slot): (usize, &BundleSlot<Address>)| {
            let (key, paid) = (
                PaymentKey { sender, id: slot.id },
                PaidTransfer::Slot(row.bundle.clone().into(), at),
            );
            let ReadTransfer { amount: sum, opened, .. } =
                self.read_paid(&key, &paid, reader, secrets)?;
            let (opening, key) = opened.map(|it| (it.amount, it.key)).unzip();
            let lines = key.and_then(|key| Lines::open(sealed_lines(&row, cycle, at), key, sum));
            let own_lines = lines.as_ref().filter(|_| reader == PaymentReader::Sender);
            let annotations =
                own_lines.and_then(|it| it.annotations(&secrets.note())).unwrap_or_default();
            Ok(Debt { sender, recipient: slot.recipient, sum, opening, lines, annotations })
        };
        let slots = row.bundle.slots.iter().enumerate();
        slots
            .filter(|it| reader != PaymentReader::Recipient || it.1.recipient == own)
            .map(read)
            .collect()
    }

    /// The same, with the wallet's keys as a participant.
    pub async fn own_debts_of(
        &self,
        numbered @ (_, cycle): Numbered<'_>,
        sender: Address,
    ) -> Result<Vec<Debt>> {
        let own = self.address();
        let index =
            cycle.index_of(&own).ok_or_else(|| Error::Untrusted("another's cycle".into()))?;
        let secrets = self.keys().epoch(cycle.participants[index].epoch)?;
        let reader = if sender == own { PaymentReader::Sender } else { PaymentReader::Recipient };
        self.debts_of(numbered, sender, reader, &secrets).await
    }

    /// All that the wallet owes and is owed in a cycle whose rows are in.
    pub async fn own_debts(&self, numbered @ (_, cycle): Numbered<'_>) -> Result<Vec<Debt>> {
        // Rows often share a block, and the client keeps the last one.
        let (mut senders, mut debts) = (Vec::from_iter(&cycle.participants), Vec::new());
        senders.sort_by_key(|it| it.row.map(|row| row.place));
        for sender in senders {
            debts.extend(self.own_debts_of(numbered, sender.account).await?);
        }
        Ok(debts)
    }
}

impl Debt {
    /// Its entries, which are settled if the cycle is, and otherwise on their way since `now`.
    pub fn entries(&self, (id, cycle): Numbered<'_>, now: u64) -> Vec<Entry> {
        let (status, place, time) = match cycle.outcome {
            Some(CycleOutcome::Settled(at, time)) => {
                (Status::Settled, Some((at.block, at.extrinsic)), time)
            }
            _ => (Status::Submitted, None, now),
        };
        let &Self { sender, recipient, .. } = self;
        let (circle, is_flagged) = (name_as_text(&cycle.name), self.lines.is_none());
        let entry = |leaf, amount, memo, annotation: Option<&Annotation>| Entry {
            key: PaymentKey { sender, id: line_id(id, &sender, &recipient, leaf) },
            idempotency_key: annotation.map(|it| it.idempotency_key.clone()),
            recipient,
            asset: cycle.asset,
            amount,
            kind: Kind::Transfer,
            memo,
            status,
            time,
            place,
            origin: Origin {
                run: annotation.and_then(|it| it.run.clone()),
                is_acknowledged: false,
                route: Route::Cycle { circle: circle.clone(), cycle: id, is_flagged },
            },
            links: Links::default(),
        };
        let Some(lines) = &self.lines else {
            let sum = entry(None, self.sum, Memo::new("", FLAGGED).ok(), None);
            return Vec::from_iter(Some(sum).filter(|_| self.sum > 0));
        };
        let each = lines.lines.iter().zip(lines.leaves()).enumerate().map(|(at, (line, leaf))| {
            entry(Some(leaf), line.amount, Some(line.memo.clone()), self.annotations.get(at))
        });
        each.collect()
    }
}
