//! From a list's lines to its leaves. Every wallet must derive the same ones, in every release.

use super::{Content, Line};
use crate::{
    Address, IdempotencyKey, Keys, Memo,
    error::Result,
    keys::derive,
    memo::{Annotation, Randomness},
    sealed::SealingKey,
    slot_id::slot_id,
};
use codec::Encode;
use std::{collections::HashMap, sync::Arc};
use tacit_circuits::{Blinder, Opening};
use tacit_protocol::*;

/// One slot of a line, with all that its commitment and its memo are made of.
pub struct Slot {
    pub id: PaymentId,
    pub payee: Address,
    pub amount: Opening,
    pub memo: Memo,
    /// `None` in a circle's zero slot.
    pub annotation: Option<Annotation>,
    pub randomness: Randomness,
}

/// A list's lines, with their tree.
pub struct Payable {
    pub content: Arc<Content>,
    account: Address,
    note_key: SealingKey,
    /// Each line's own ID on chain.
    ids: Vec<PaymentId>,
    lines: HashMap<String, u32>,
    tree: ListTree,
}

impl Payable {
    pub fn new(content: Arc<Content>, keys: &Keys, epoch: Epoch) -> Result<Self> {
        let names = content.lines.iter().map(|line| line.id.significant().to_owned());
        let ids = content.lines.iter().map(|line| keys.payment_id(epoch, &line.id));
        let mut list = Self {
            account: keys.address(),
            note_key: keys.epoch(epoch)?.note(),
            ids: ids.collect::<Result<_>>()?,
            lines: names.zip(0..).collect(),
            tree: ListTree::new(Vec::new()),
            content,
        };
        let node = |at| list.leaf(at).node(list.line(at).pays.asset, &list.slots_digest(at));
        list.tree = ListTree::new((0..list.ids.len() as u32).map(node).collect());
        Ok(list)
    }

    pub fn root(&self) -> Hash {
        self.tree.root()
    }

    /// The last time at which any of its lines can be paid.
    pub fn expiry(&self) -> u64 {
        self.content.lines.iter().map(|line| self.content.end_of(line)).max().unwrap_or(0)
    }

    pub fn find(&self, id: &IdempotencyKey) -> Option<u32> {
        self.lines.get(id.significant()).copied()
    }

    pub fn line(&self, at: u32) -> &Line {
        &self.content.lines[at as usize]
    }

    /// Those who get a slot of the line.
    pub fn payees(&self, at: u32) -> &[Address] {
        let line = self.line(at);
        self.content.circle_of(line).map_or(std::slice::from_ref(&line.pays.payee), |it| &it.payees)
    }

    fn leaf(&self, at: u32) -> Leaf {
        let (first, last) =
            (self.content.start_of(self.line(at)), self.content.end_of(self.line(at)));
        Leaf { line: at, first, last, slots: self.payees(at).len() as u8 }
    }

    /// The proof for up to a bundle's `lines`, in rising order.
    pub fn prove(&self, lines: impl Iterator<Item = u32>) -> LeafProof {
        let leaves = lines.map(|at| self.leaf(at)).collect();
        self.tree.prove(leaves).expect("they are some lines of the list, and fit a bundle")
    }

    pub fn slots(&self, at: u32) -> impl Iterator<Item = Slot> {
        let (content, line, own) = (&*self.content, self.line(at), self.ids[at as usize]);
        self.payees(at).iter().map(move |&payee| {
            let (is_real, place) = (payee == line.pays.payee, (at, payee).encode());
            let hidden = |circle| {
                let context = ("list", content.seed, own, payee, is_real);
                slot_id(&self.note_key, circle, &context, is_real.then_some(own))
            };
            let blinder = Blinder::from_uniform(&derive(&content.seed, "list-blinder", &place));
            let annotation =
                || Annotation { idempotency_key: line.id.clone(), run: content.run.clone() };
            Slot {
                id: content.circle_of(line).map_or(own, |circle| hidden(circle.id)),
                payee,
                amount: Opening { value: if is_real { line.pays.amount } else { 0 }, blinder },
                memo: if is_real { line.pays.memo.clone() } else { Memo::default() },
                annotation: is_real.then(annotation),
                randomness: Randomness::from_bytes(&derive(&content.seed, "list-memo", &place)),
            }
        })
    }

    pub fn digest(&self, slot: &Slot) -> Hash {
        let payment = PaymentKey { sender: self.account, id: slot.id };
        let annotation = slot.annotation.as_ref().zip(Some(&self.note_key));
        let memo = slot.randomness.seal(&slot.memo, &slot.amount, &payment, [None; 3], annotation);
        slot_digest(&slot.id, &slot.amount.amount_commitment(), &memo)
    }

    pub fn slots_digest(&self, at: u32) -> Hash {
        slots_digest(&Vec::from_iter(self.slots(at).map(|slot| (slot.payee, self.digest(&slot)))))
    }
}
