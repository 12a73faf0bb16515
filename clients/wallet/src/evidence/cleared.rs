//! What a receipt needs for a payment that a cycle cleared.
//!
//! A slot's lines are not proven. Its payee's confirmation says that they add up, and a receipt then shows one of them
//! by its path in the slot's tree. Where the payee disputed them, a receipt shows only the slot's sum.

use crate::{
    Address, Entry, Error, Memo,
    error::Result,
    lines::{Line, line_id, root_of},
    view::{View, ended_cycle, row_of, sealed_lines},
};
use serde::{Deserialize, Serialize};
use tacit_circuits::Opening;
use tacit_client::{Chain, Snapshot};
use tacit_protocol::*;

#[derive(Clone, Serialize, Deserialize)]
struct Sibling(#[serde(with = "hex")] Hash);

/// Where in a cycle a receipt's payment is.
#[derive(Clone, Serialize, Deserialize)]
pub struct InCycle {
    pub number: CycleId,
    /// Empty for a slot's sum.
    path: Vec<Sibling>,
}

impl InCycle {
    pub fn is_sum(&self) -> bool {
        self.path.is_empty()
    }
}

/// One slot of a row, in a cycle that has settled.
pub struct SettledSlot {
    pub cycle: Cycle<Address>,
    pub row: Row<Address>,
    pub at: usize,
    /// When the cycle settled.
    pub time: u64,
    is_disputed: bool,
}

/// The slot from `sender` to `recipient` in the cycle `id`, if that settled in `block`.
pub async fn find_slot(
    (chain, at): (&dyn Chain, &Snapshot<'_>),
    (id, block): (CycleId, BlockNumber),
    sender: &Address,
    recipient: &Address,
) -> Result<Option<SettledSlot>> {
    let Some(cycle) = ended_cycle(chain, at, id, block).await? else { return Ok(None) };
    let (Some(CycleOutcome::Settled(place, time)), Some(from), Some(to)) =
        (cycle.outcome, cycle.index_of(sender), cycle.index_of(recipient))
    else {
        return Ok(None);
    };
    let is_disputed = cycle.participants[to].confirmed.is_none_or(|it| it.disputed.contains(from));
    let row = row_of(chain, (id, &cycle), sender).await?;
    let at = row.bundle.slots.iter().position(|it| it.recipient == *recipient);
    Ok(at.filter(|_| place.block == block).map(|at| SettledSlot {
        cycle,
        row,
        at,
        time,
        is_disputed,
    }))
}

fn sum_of(cycle: CycleId, amount: Amount) -> Result<Line> {
    Ok(Line { amount, memo: Memo::new("", &format!("The sum that cycle {cycle} cleared"))? })
}

/// A line or a sum, with all that shows it.
pub struct Shown {
    pub line: Line,
    pub id: PaymentId,
    /// The line's salt, or the blinder of the sum.
    pub key: [u8; 32],
    pub in_cycle: InCycle,
}

impl SettledSlot {
    /// What a receipt for `entry` shows. `None` if the wallet cannot open the slot's memo.
    pub async fn show(&self, view: &View, entry: &Entry) -> Result<Option<Shown>> {
        let (number, sender, recipient) = (self.row.cycle, entry.key.sender, entry.recipient);
        let debts = view.own_debts_of((number, &self.cycle), sender).await?;
        let Some(debt) = debts.into_iter().find(|it| it.recipient == recipient) else {
            return Ok(None);
        };
        let id_of = |leaf| line_id(number, &sender, &recipient, leaf);
        let line = debt.lines.filter(|_| !self.is_disputed).and_then(|lines| {
            let at =
                lines.leaves().into_iter().position(|leaf| id_of(Some(leaf)) == entry.key.id)?;
            let in_cycle =
                InCycle { number, path: lines.tree(at).1.into_iter().map(Sibling).collect() };
            Some(Shown {
                line: lines.lines[at].clone(),
                id: entry.key.id,
                key: lines.salt(at),
                in_cycle,
            })
        });
        let (sum, in_cycle) = (sum_of(number, debt.sum)?, InCycle { number, path: Vec::new() });
        let blinder = debt.opening.and_then(|it| it.to_bytes().last_chunk().copied());
        Ok(line.or(blinder.map(|key| Shown { line: sum, id: id_of(None), key, in_cycle })))
    }

    /// Whether it holds what is `shown`, from `sender`.
    pub fn holds(
        &self,
        sender: &Address,
        Shown { line, id, key, in_cycle }: &Shown,
    ) -> Result<bool> {
        let (slot, number) = (&self.row.bundle.slots[self.at], in_cycle.number);
        let path = Vec::from_iter(in_cycle.path.iter().map(|it| it.0));
        let leaf = Some(line.leaf(key)).filter(|_| !in_cycle.is_sum());
        let is_in = match leaf {
            Some(leaf) => {
                !self.is_disputed
                    && sealed_lines(&self.row, &self.cycle, self.at)
                        .starts_with(&root_of(leaf, &path))
            }
            None => {
                let bytes = [&line.amount.to_le_bytes()[..], key].concat();
                let opening = bytes.first_chunk().and_then(Opening::from_bytes);
                *line == sum_of(number, line.amount)?
                    && opening.is_some_and(|it| it.amount_commitment() == slot.amount_commitment)
            }
        };
        Ok(is_in && *id == line_id(number, sender, &slot.recipient, leaf))
    }
}

/// The slot that holds the wallet's own `entry`, if a cycle cleared that in `block`.
pub async fn slot_of(
    view: &View,
    at: &Snapshot<'_>,
    entry: &Entry,
    block: BlockNumber,
) -> Result<Option<SettledSlot>> {
    let Some(cycle) = entry.cycle() else { return Ok(None) };
    let slot =
        find_slot((&*view.chain, at), (cycle, block), &entry.key.sender, &entry.recipient).await?;
    slot.map(Some).ok_or(Error::Pruned(block))
}
