//! What a list says. The chain keeps this text sealed, and every holder of the account's keys reads the same lines
//! from it. Lists stay open for a year, so its encoding never changes.

mod leaves;

pub use leaves::{Payable, Slot};

use crate::{
    Address, Error, Frequency, IdempotencyKey, Memo,
    calendar::{Day, Due, Zone},
    error::Result,
    file_run::FileRun,
    sealed::SealingKey,
};
use chrono::NaiveDate;
use codec::{Decode, Encode};
use std::collections::{BTreeSet, HashSet};
use tacit_protocol::*;
use zeroize::Zeroizing;

/// The most characters in a list's title.
pub const MAX_TITLE: usize = 140;
/// The most slots of all a list's lines. Each owner's wallet computes every one.
const MAX_SLOTS: usize = 1 << 16;
/// More than a weekly order has in a year. Checking each line counts the order's days from its first.
const MAX_ORDER_LINES: usize = 64;
/// A text's length tells nodes little of its lines' memos.
const PADDING: usize = 4 << 10;
const CONTEXT: &str = "tacit/list/v1";

/// Who is paid what.
#[derive(Clone, Debug, PartialEq, Eq, Encode, Decode)]
pub struct Instruction {
    pub payee: Address,
    pub asset: AssetId,
    pub amount: Amount,
    pub memo: Memo,
}

impl Instruction {
    /// Whether `other` differs only in what saving a file anew changes.
    pub fn is_like(&self, other: &Self) -> bool {
        (self.payee, self.asset, self.amount) == (other.payee, other.asset, other.amount)
            && self.memo.says_the_same(&other.memo)
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Encode, Decode)]
pub struct Line {
    pub id: IdempotencyKey,
    pub pays: Instruction,
    /// `None` if it is due once the list is approved.
    pub due: Option<Due>,
    /// Which of the list's circles it goes through.
    pub circle: Option<u8>,
    /// Its place among the lines as they were given. The list has them in another order, since nodes see that one.
    pub position: u32,
}

/// A circle as it stood when the list was prepared.
#[derive(Clone, Debug, PartialEq, Eq, Encode, Decode)]
pub struct ListedCircle {
    pub id: CircleId,
    pub name: String,
    /// Its members but for the payer.
    pub payees: Vec<Address>,
}

/// The standing order that a list's lines come from.
#[derive(Clone, Debug, PartialEq, Eq, Encode, Decode)]
pub struct Standing {
    pub id: IdempotencyKey,
    pub pays: Instruction,
    pub every: Frequency,
    pub first: Day,
    pub until: Option<Day>,
    pub zone: Zone,
}

impl Standing {
    /// The ID of its payment on `day`, which is the same on every device.
    pub fn id_on(&self, day: NaiveDate) -> IdempotencyKey {
        self.id.clone().followed_by(&format!("/{day}"))
    }

    pub fn days(&self) -> impl Iterator<Item = NaiveDate> {
        self.every.days(self.first.0).take_while(|day| self.until.is_none_or(|last| *day <= last.0))
    }

    fn has(&self, line: &Line) -> bool {
        line.due.is_some_and(|Due { day: Day(day), .. }| {
            line.pays == self.pays
                && self.first.0 >= NaiveDate::default()
                && line.id == self.id_on(day)
                && self.days().find(|it| *it >= day) == Some(day)
        })
    }
}

#[derive(Clone, PartialEq, Eq, Encode, Decode)]
pub struct Content {
    pub version: Version,
    /// Blinders, one-time keys and nonces derive from it, so a payment that is built again is still the approved one.
    pub seed: [u8; 32],
    pub title: String,
    /// From when its undated lines can be paid.
    pub time: u64,
    pub run: Option<FileRun>,
    pub standing: Option<Standing>,
    /// The last day that the order's earlier lists had. One that was cancelled there must not come back.
    pub through: Option<Day>,
    pub circles: Vec<ListedCircle>,
    pub lines: Vec<Line>,
}

pub fn text_hash(text: &[u8]) -> Hash {
    hash("tacit/list-text/v1", &text)
}

impl Content {
    pub fn seal(&self, note_key: &SealingKey, account: &Address) -> Vec<u8> {
        let mut plain = Zeroizing::new(self.encode());
        let padded = plain.len().next_multiple_of(PADDING);
        plain.resize(padded, 0);
        note_key.seal(&plain, &(CONTEXT, account).encode())
    }

    /// What `text` says, if it is sound for a list that was prepared at `time`. Its preparer may have written
    /// anything.
    pub fn open(text: &[u8], note_key: &SealingKey, account: &Address, time: u64) -> Option<Self> {
        let plain = note_key.open(text, &(CONTEXT, account).encode())?;
        Self::decode(&mut &plain[..]).ok().filter(|it| it.time <= time && it.check(account).is_ok())
    }

    pub fn circle_of(&self, line: &Line) -> Option<&ListedCircle> {
        self.circles.get(usize::from(line.circle?))
    }

    /// The first time at which `line` can be paid.
    pub fn start_of(&self, line: &Line) -> u64 {
        line.due.map_or(self.time, |due| due.start)
    }

    /// The last time.
    pub fn end_of(&self, line: &Line) -> u64 {
        self.start_of(line).saturating_add(LINE_MILLIS)
    }

    /// Fails unless it is within the limits, and each line is a payment that `account` could make.
    pub fn check(&self, account: &Address) -> Result<()> {
        let slots = |line| self.circle_of(line).map_or(1, |it| it.payees.len());
        if self.lines.len() > MAX_LIST_LINES as usize
            || self.lines.iter().map(slots).sum::<usize>() > MAX_SLOTS
        {
            return Err(Error::Invalid(format!(
                "a list holds up to {MAX_LIST_LINES} payments, and fewer through large circles: split the file"
            )));
        }
        let is_circle = |ListedCircle { name, payees, .. }: &ListedCircle| {
            is_circle_name(name.as_bytes())
                && name.len() <= MAX_CIRCLE_NAME as usize
                && payees.len() <= LARGE_BUNDLE
                && BTreeSet::from_iter(payees).len() == payees.len()
                && !payees.contains(account)
        };
        let mut ids = HashSet::new();
        let is_sound = self.title.chars().count() <= MAX_TITLE
            && (self.standing.is_none() || self.lines.len() <= MAX_ORDER_LINES)
            && self.circles.iter().all(is_circle)
            && self
                .lines
                .iter()
                .all(|line| ids.insert(line.id.significant()) && self.is_sound(line, account));
        is_sound
            .then_some(())
            .ok_or_else(|| Error::Invalid("these payments do not make a list".into()))
    }

    fn is_sound(&self, line: &Line, account: &Address) -> bool {
        let Instruction { payee, amount, memo, .. } = &line.pays;
        *amount > 0
            && payee != account
            && Memo::new(memo.reference(), memo.text()).is_ok()
            && line.id.as_str().parse().is_ok_and(|id: IdempotencyKey| id == line.id)
            && line.due.is_none_or(|due| {
                due.is_sound() && due.start <= self.time.saturating_add(LIST_MILLIS)
            })
            && (line.circle.is_none()
                || self.circle_of(line).is_some_and(|it| it.payees.contains(payee)))
            && self.standing.as_ref().is_none_or(|order| order.has(line))
    }
}

#[cfg(test)]
mod tests;
