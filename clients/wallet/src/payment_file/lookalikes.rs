//! Finding the earlier payments that a line repeats or resembles.

use super::identity::{is_derived, line_and_run};
use crate::{
    Entry, IdempotencyKey,
    resaving::{may_be_resaved, normalized},
    time::DAY_MILLIS,
};
use serde::Serialize;
use std::collections::HashMap;
use tacit_protocol::{Amount, AssetId};

/// For how long the same amount to the same payee is a doubt by itself.
const RECENT_MILLIS: u64 = 7 * DAY_MILLIS;
/// How many payments of one amount a line's texts are compared with.
const COMPARED: usize = 32;

/// Why a line needs its payer's word.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Reason {
    /// An earlier payment is the same in every way.
    Same,
    /// Its payee was paid under the same reference.
    Reference,
    /// Its payee was paid the same amount within a week.
    Amount,
    /// Its payee was paid the same amount, with a text that may be the same.
    Text,
    /// Its ID was used, and the node no longer has that payment's amount.
    Unchecked,
    /// It was approved or scheduled before, and then cancelled.
    Cancelled,
    /// The name beside its IBAN is not that of the contact who would be paid.
    Name,
}

#[derive(PartialEq, Eq, Hash)]
enum Key {
    Line(String),
    Content(Amount, String, String),
    Reference(String),
    Recent(Amount),
    Numbered(Amount, String),
    Amount(Amount),
}

/// An account's earlier transfers, by what a line can have in common with them.
#[derive(Default)]
pub struct Lookalikes {
    entries: Vec<Entry>,
    by_key: HashMap<([u8; 32], AssetId, Key), Vec<usize>>,
}

fn texts(entry: &Entry) -> (&str, &str) {
    entry.memo.as_ref().map_or(("", ""), |memo| (memo.reference(), memo.text()))
}

/// Whether its payer gave `entry` an ID, and so would have given a repeat the same one.
fn has_own_id(entry: &Entry) -> bool {
    entry.idempotency_key.as_ref().is_some_and(|idempotency_key| !is_derived(idempotency_key))
}

fn line_key(idempotency_key: &IdempotencyKey) -> Key {
    Key::Line(line_and_run(idempotency_key).0.into())
}

/// What `entry` has that another payment can share, from the surest sign to the weakest.
fn keys(entry: &Entry) -> impl Iterator<Item = (Key, Reason)> + use<> {
    let (amount, (reference, text)) = (entry.amount, texts(entry));
    let (reference, text) = (normalized(reference), normalized(text));
    let says_nothing = reference.is_empty() && text.is_empty() && has_own_id(entry);
    [
        entry
            .idempotency_key
            .as_ref()
            .map(|idempotency_key| (line_key(idempotency_key), Reason::Same)),
        (!says_nothing)
            .then(|| (Key::Content(amount, reference.clone(), text.clone()), Reason::Same)),
        (!reference.is_empty()).then_some((Key::Reference(reference), Reason::Reference)),
        Some((Key::Recent(amount), Reason::Amount)),
        // An export may number its references anew, while a number in the memo still names the invoice.
        text.contains(char::is_numeric).then_some((Key::Numbered(amount, text), Reason::Text)),
        Some((Key::Amount(amount), Reason::Text)),
    ]
    .into_iter()
    .flatten()
}

/// Whether two payments that share `key` look alike.
fn confirms(key: &Key, line: &Entry, earlier: &Entry) -> bool {
    let ((reference, text), (old_reference, old_text)) = (texts(line), texts(earlier));
    let has_reference = !normalized(reference).is_empty();
    match key {
        Key::Content(..) => has_reference || !(has_own_id(line) && has_own_id(earlier)),
        Key::Amount(_) if has_reference => may_be_resaved(reference, old_reference),
        Key::Amount(_) => match (&line.idempotency_key, &earlier.idempotency_key) {
            (Some(id), Some(old)) if !is_derived(id) => may_be_resaved(id.as_str(), old.as_str()),
            _ => {
                !normalized(text).is_empty()
                    && old_reference.is_empty()
                    && may_be_resaved(text, old_text)
            }
        },
        _ => true,
    }
}

impl Lookalikes {
    /// Adds a payment. Of several that share something with a line, the one that was added first is found. One that
    /// paid a line of the very list that is checked, `is_of_list`, looks like that line alone.
    pub fn add(&mut self, entry: Entry, is_of_list: bool, now: u64) {
        let is_recent = entry.is_unresolved() || now.saturating_sub(entry.time) <= RECENT_MILLIS;
        for (key, _) in keys(&entry) {
            let is_sign = match key {
                Key::Line(_) => true,
                Key::Recent(_) => is_recent && !is_of_list,
                _ => !is_of_list,
            };
            if is_sign {
                self.by_key
                    .entry((entry.recipient.0, entry.asset, key))
                    .or_default()
                    .push(self.entries.len());
            }
        }
        self.entries.push(entry);
    }

    /// The payments that `line` looks like, each with the surest reason.
    pub fn like(&self, line: &Entry) -> Vec<(Reason, &Entry)> {
        let mut found = Vec::<(Reason, &Entry)>::new();
        if self.entries.is_empty() {
            return found;
        }
        for (key, reason) in keys(line) {
            let key = (line.recipient.0, line.asset, key);
            let sharing = self.by_key.get(&key).into_iter().flatten().take(COMPARED);
            let first = sharing.map(|&at| &self.entries[at]).find(|it| confirms(&key.2, line, it));
            if let Some(entry) =
                first.filter(|new| found.iter().all(|(_, it)| !std::ptr::eq(*it, *new)))
            {
                found.push((reason, entry));
            }
        }
        found
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Kind, Memo, Status};
    use tacit_protocol::{PaymentId, PaymentKey};

    /// An ID, an amount, a reference and a memo.
    type Fields = (&'static str, Amount, &'static str, &'static str);

    fn entry((id, amount, reference, text): Fields) -> Entry {
        Entry {
            key: PaymentKey { sender: [1; 32].into(), id: PaymentId([0; 32]) },
            idempotency_key: id.parse().ok(),
            recipient: [2; 32].into(),
            asset: 0,
            amount,
            kind: Kind::Transfer,
            memo: Memo::new(reference, text).ok(),
            status: Status::Settled,
            time: 0,
            place: None,
            origin: Default::default(),
            links: Default::default(),
        }
    }

    #[test]
    fn a_line_resembles_what_it_may_be_and_nothing_else() {
        use Reason::*;
        for (earlier, line, days, expected) in [
            (("line-a@january", 100, "", ""), ("line-a", 100, "", ""), 400, Some(Same)),
            (("", 100, "", ""), ("line-a", 100, "", ""), 400, Some(Same)),
            (("by-hand", 100, "INV-1", ""), ("line-a", 100, "inv 001", ""), 400, Some(Same)),
            (("line-a", 2800, "PAY-01", ""), ("line-b", 2850, "PAY-01", ""), 400, Some(Reference)),
            (("line-a", 100, "A", ""), ("line-b", 100, "B", ""), 7, Some(Amount)),
            (
                ("line-a", 11, "E2E-1", "Invoice 501"),
                ("line-b", 11, "E2E-2", "Invoice 501"),
                400,
                Some(Text),
            ),
            (("line-a", 100, "2027-01", ""), ("line-b", 100, "Jan-27", ""), 20, Some(Text)),
            (("2027-01", 100, "", ""), ("Jan-27", 100, "", ""), 20, Some(Text)),
            (("line-a", 100, "A", ""), ("line-b", 100, "B", ""), 8, None),
            (("line-a", 20, "", ""), ("line-b", 35, "", ""), 0, None),
            (("by-hand", 100, "", ""), ("line-a", 100, "", ""), 30, None),
            (("1001", 100, "", "Salary"), ("2001", 100, "", "Salary"), 30, None),
            (("line-a", 100, "PAY-01", "Salary"), ("line-b", 100, "PAY-02", "Salary"), 30, None),
        ] {
            let mut lookalikes = Lookalikes::default();
            lookalikes.add(entry(earlier), false, days * DAY_MILLIS);
            let found = lookalikes.like(&entry(line));
            assert_eq!(found.first().map(|it| it.0), expected, "{earlier:?} and {line:?}");
        }
    }
}
