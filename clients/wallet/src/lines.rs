//! The lines of one slot of a row, sealed under the one-time key of that slot's memo.
//!
//! The bytes start with the root of a Merkle tree of the lines, so that a receipt can show one and none of the others.
//! In the padding, the sender leaves its own IDs for its other devices, as it does in a memo.

use crate::{
    Address, IdempotencyKey, Memo,
    file_run::FileRun,
    memo::Annotation,
    sealed::{OVERHEAD, SealingKey},
};
use codec::{Decode, Encode};
use tacit_protocol::{Amount, CycleId, Hash, PaymentId, hash};
use zeroize::Zeroizing;

const LINES: &[u8] = b"tacit/lines/v1";
const ANNOTATIONS: &[u8] = b"tacit/line-annotations/v1";
/// Every path is this long, so none shows how many lines there are.
const DEPTH: u8 = 16;

/// One payment that a cycle clears.
#[derive(Clone, Debug, PartialEq, Encode, Decode)]
pub struct Line {
    #[codec(compact)]
    pub amount: Amount,
    pub memo: Memo,
}

impl Line {
    pub fn leaf(&self, salt: &Hash) -> Hash {
        hash("tacit/line/v1", &(salt, self))
    }

    /// The bytes that it takes with its sender's `id`.
    pub fn size(&self, id: &IdempotencyKey) -> usize {
        self.encoded_size() + id.encoded_size()
    }
}

/// How many of a slot's `bytes` are left for the lines of `run`.
pub fn room(bytes: u32, run: Option<&FileRun>) -> usize {
    // Each of the two lists has a length, of at most four bytes.
    (bytes as usize).saturating_sub(size_of::<Hash>() + 2 * (OVERHEAD + 4) + run.encoded_size())
}

/// The ID of a line, by its `leaf`, or else of the sum of all that `sender` owes `recipient`.
pub fn line_id(
    cycle: CycleId,
    sender: &Address,
    recipient: &Address,
    leaf: Option<Hash>,
) -> PaymentId {
    PaymentId::in_cycle(cycle, &(sender, recipient, leaf))
}

fn parent(one: Hash, other: Hash) -> Hash {
    hash("tacit/line-pair/v1", &(one.min(other), one.max(other)))
}

/// The root that `path` leads to from `leaf`.
pub fn root_of(leaf: Hash, path: &[Hash]) -> Hash {
    path.iter().copied().fold(leaf, parent)
}

/// A slot's lines, with the key that they are sealed under.
pub struct Lines {
    pub lines: Vec<Line>,
    key: SealingKey,
    padding: Vec<u8>,
}

impl Lines {
    pub fn new(lines: Vec<Line>, key: SealingKey) -> Self {
        Self { lines, key, padding: Vec::new() }
    }

    pub fn salt(&self, at: usize) -> Hash {
        hash("tacit/line-salt/v1", &(&*self.key.0, at as u64))
    }

    pub fn leaves(&self) -> Vec<Hash> {
        self.lines.iter().enumerate().map(|(at, line)| line.leaf(&self.salt(at))).collect()
    }

    /// The root, and the path to it from the line `at`.
    pub fn tree(&self, mut at: usize) -> (Hash, Vec<Hash>) {
        let (mut level, mut path) = (self.leaves(), Vec::new());
        for height in 0..DEPTH {
            let filler = hash("tacit/line-filler/v1", &(&*self.key.0, height));
            level.resize(level.len().max(1).next_multiple_of(2), filler);
            path.extend(level.get(at ^ 1));
            level = level.as_chunks().0.iter().map(|&[one, other]| parent(one, other)).collect();
            at /= 2;
        }
        (level[0], path)
    }

    /// Exactly `bytes` bytes, unless the lines and their `ids` do not fit them.
    pub fn seal(
        &self,
        bytes: u32,
        (ids, run): (&[IdempotencyKey], Option<&FileRun>),
        note_key: &SealingKey,
    ) -> Option<Vec<u8>> {
        let (root, _) = self.tree(0);
        let (mut plain, mut own) = (Zeroizing::new(self.lines.encode()), (run, ids).encode());
        let left = (bytes as usize).checked_sub(root.len() + 2 * OVERHEAD + plain.len());
        own.resize(left.filter(|left| *left >= own.len())?, 0);
        plain.extend(note_key.seal(&own, &[ANNOTATIONS, &root].concat()));
        Some([&root[..], &self.key.seal(&plain, LINES)].concat())
    }

    /// The lines in `sealed`, if they are well formed, lead to its root and add up to `sum`.
    pub fn open(sealed: &[u8], key: SealingKey, sum: Amount) -> Option<Self> {
        let (root, body) = sealed.split_first_chunk()?;
        let plain = key.open(body, LINES)?;
        let mut padding = &plain[..];
        let lines = Vec::<Line>::decode(&mut padding).ok().filter(|it| it.len() <= 1 << DEPTH)?;
        let total = lines.iter().try_fold(0, |total: Amount, Line { amount, memo }| {
            Memo::new(memo.reference(), memo.text()).ok()?;
            total.checked_add(*amount).filter(|_| *amount > 0)
        });
        let lines = Self { lines, key, padding: padding.into() };
        (total == Some(sum) && lines.tree(0).0 == *root).then_some(lines)
    }

    /// What the sender, whose `note_key` this is, left for itself: one annotation for each line.
    pub fn annotations(&self, note_key: &SealingKey) -> Option<Vec<Annotation>> {
        let plain = note_key.open(&self.padding, &[ANNOTATIONS, &self.tree(0).0].concat())?;
        let (run, ids) = <(Option<FileRun>, Vec<_>)>::decode(&mut &plain[..]).ok()?;
        let annotation = |idempotency_key| Annotation { idempotency_key, run: run.clone() };
        (ids.len() == self.lines.len()).then(|| ids.into_iter().map(annotation).collect())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use tacit_protocol::MIN_LINE_BYTES;

    fn key(byte: u8) -> SealingKey {
        SealingKey([byte; 32].into())
    }

    fn sealed(amounts: &[Amount]) -> Vec<u8> {
        let line = |&amount| Line { amount, memo: Memo::new("INV", "").unwrap() };
        let ids = Vec::from_iter(amounts.iter().map(|it| format!("id-{it}").parse().unwrap()));
        let lines = Lines::new(amounts.iter().map(line).collect(), key(1));
        lines.seal(MIN_LINE_BYTES, (&ids, None), &key(2)).unwrap()
    }

    #[test]
    fn any_number_of_lines_takes_one_size_and_each_has_a_path_of_one_length() {
        for count in [0, 1, 2, 3, 100] {
            let bytes = sealed(&Vec::from_iter(1..=count));
            let opened = Lines::open(&bytes, key(1), (1..=count).sum()).unwrap();
            assert_eq!(
                (bytes.len(), opened.lines.len()),
                (MIN_LINE_BYTES as usize, count as usize)
            );
            for (at, leaf) in opened.leaves().into_iter().enumerate() {
                let (_, path) = opened.tree(at);
                assert_eq!((&root_of(leaf, &path)[..], path.len()), (&bytes[..32], 16));
            }
            assert_eq!(opened.annotations(&key(2)).unwrap().len(), count as usize);
            assert_eq!(opened.annotations(&key(1)), None);
        }
    }

    #[test]
    fn lines_that_misstate_their_sum_or_their_root_do_not_open() {
        let mut other_root = sealed(&[3, 4]);
        other_root[..32].copy_from_slice(&sealed(&[700])[..32]);
        for (bytes, sum) in [
            (sealed(&[3, 4]), 8),
            (sealed(&[Amount::MAX, 8]), 7),
            (sealed(&[0, 7]), 7),
            (other_root, 7),
            (vec![0; 2048], 0),
            (vec![], 0),
        ] {
            assert!(Lines::open(&bytes, key(1), sum).is_none());
        }
    }

    #[test]
    fn the_longest_line_fits_the_smallest_slot() {
        let wide = |count| "🧾".repeat(count);
        let line = Line { amount: Amount::MAX, memo: Memo::new(&wide(35), &wide(140)).unwrap() };
        let run = FileRun { list: [0; 16], name: Some(wide(64)), pays_all: true };
        let id = wide(128).parse().unwrap();
        assert!(line.size(&id) <= room(MIN_LINE_BYTES, Some(&run)));
        let lines = Lines::new(vec![line], key(1));
        assert!(lines.seal(MIN_LINE_BYTES, (&[id], Some(&run)), &key(2)).is_some());
    }
}
