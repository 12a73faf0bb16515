//! The calls that the wallet has signed, and that may still run.

use super::Journal;
use crate::{Entry, IdempotencyKey, Status, error::Result};
use codec::{Decode, Encode, Input, Output};
use std::{collections::BTreeSet, sync::PoisonError};
use tacit_client::{Block, Call, LIFETIME, RawCall};
use tacit_protocol::*;

/// One call under one nonce. Its encoding is part of the journal's format.
#[derive(Clone, Encode, Decode)]
pub struct Attempt {
    pub call: RawCall,
    pub nonce: u32,
    /// The final block that its lifetime counts from.
    pub anchor: Block,
    /// The payments that it makes. A call with none, such as a refresh, only prepares for one.
    pub payments: PaymentIds,
    /// The digest of its transfer or its bundle, if it has one.
    pub transfer: Option<Hash>,
    /// How it moves an allowance, if it does.
    pub step: Option<(AssetId, Step)>,
    /// The wallet no longer sends it or builds on it, though some pool may still hold it.
    pub is_abandoned: bool,
}

/// Encodes as one byte for their number and then the IDs, so none or one encodes as an `Option` does.
#[derive(Clone)]
pub struct PaymentIds(pub Vec<PaymentId>);

impl Encode for PaymentIds {
    fn encode_to<T: Output + ?Sized>(&self, output: &mut T) {
        output.push_byte(self.0.len() as u8);
        self.0.iter().for_each(|id| id.encode_to(output));
    }
}

impl Decode for PaymentIds {
    fn decode<I: Input>(input: &mut I) -> std::result::Result<Self, codec::Error> {
        let ids = (0..input.read_byte()?).map(|_| PaymentId::decode(input));
        ids.collect::<std::result::Result<_, _>>().map(Self)
    }
}

impl Attempt {
    pub fn new(call: Call, nonce: u32, anchor: Block) -> Self {
        let (ids, transfer, step) = match &call {
            Call::Transfer { transfer: it, .. }
            | Call::Swap { transfer: it, .. }
            | Call::SendListed { call: ListedCall::Transfer(it, _), .. } => {
                (vec![it.id], Some(it.digest()), Some((it.asset, it.step.clone())))
            }
            Call::TransferBundle { bundle: it, .. }
            | Call::SendListed { call: ListedCall::Bundle(it, ..), .. } => (
                it.slots.iter().map(|slot| slot.id).collect(),
                Some(it.digest()),
                Some((it.asset, it.step.clone())),
            ),
            Call::Withdraw { withdrawal: it, .. } | Call::Burn { withdrawal: it, .. } => {
                (vec![it.id], None, Some((it.asset, it.step.clone())))
            }
            Call::Issue { id, .. } | Call::Deposit { id, .. } => (vec![*id], None, None),
            Call::Refresh { refresh: it, .. }
            | Call::SendListed { call: ListedCall::Refresh(it, ..), .. } => {
                (vec![], None, Some((it.asset, it.step.clone())))
            }
            _ => (vec![], None, None),
        };
        Self {
            call: call.into(),
            nonce,
            anchor,
            payments: PaymentIds(ids),
            transfer,
            step,
            is_abandoned: false,
        }
    }

    pub(super) fn name(&self) -> Hash {
        hash("tacit/attempt/v1", &(&self.call, self.nonce, self.anchor))
    }

    pub fn has_lapsed(&self, at: &Block) -> bool {
        at.number >= self.anchor.number.saturating_add(LIFETIME)
    }

    /// Whether it opens a cycle, or takes part in one.
    pub fn clears(&self) -> bool {
        matches!(self.call.parts().1, "open_cycle" | "post_row" | "confirm_position")
    }

    pub fn pays(&self, id: &PaymentId) -> bool {
        self.payments.0.contains(id)
    }
}

impl Journal {
    /// Every attempt, by rising nonce.
    pub fn attempts(&self) -> Result<Vec<Attempt>> {
        let mut attempts: Vec<Attempt> =
            self.select("SELECT key, sealed FROM attempts ORDER BY rowid", [])?;
        attempts.sort_by_key(|attempt| attempt.nonce);
        Ok(attempts)
    }

    /// Whether this wallet built the transfer or the bundle with this `digest`. Each payment of a bundle asks in turn,
    /// and only the first needs to unseal the attempts.
    pub fn has_attempted(&self, digest: &Hash) -> Result<bool> {
        let mut last = self.last_attempted.lock().unwrap_or_else(PoisonError::into_inner);
        let wanted = Some(*digest);
        if *last != wanted && self.attempts()?.iter().any(|attempt| attempt.transfer == wanted) {
            *last = wanted;
        }
        Ok(*last == wanted)
    }

    /// The attempts at the payment that the user calls `idempotency_key`, under any ID on chain.
    pub fn attempts_at(&self, idempotency_key: &IdempotencyKey) -> Result<Vec<Attempt>> {
        let ids = Vec::from_iter(
            self.entries_by_idempotency_key(idempotency_key)?.iter().map(|entry| entry.key.id),
        );
        let attempts = if ids.is_empty() { Vec::new() } else { self.attempts()? };
        Ok(attempts.into_iter().filter(|attempt| ids.iter().any(|id| attempt.pays(id))).collect())
    }

    /// The payments that the wallet's other signers may still come to make after the final block `at`.
    pub fn in_doubt_elsewhere(&self, at: &Block) -> Result<Vec<Entry>> {
        let mut in_doubt = Vec::new();
        for sibling in self.siblings() {
            let attempts = sibling.attempts()?.into_iter().filter(|it| !it.has_lapsed(at));
            let ids = BTreeSet::from_iter(attempts.flat_map(|attempt| attempt.payments.0));
            for entry in sibling.open_entries()? {
                let is_live =
                    entry.is_unresolved() && !entry.is_hidden() && ids.contains(&entry.key.id);
                if is_live && self.entry(&entry.key)?.is_none_or(|it| it.status == Status::Failed) {
                    in_doubt.push(entry);
                }
            }
        }
        Ok(in_doubt)
    }

    pub fn abandon(&self, mut attempts: Vec<Attempt>) -> Result<()> {
        attempts.retain_mut(|attempt| !std::mem::replace(&mut attempt.is_abandoned, true));
        self.save(&[], &attempts)
    }

    pub fn remove(&self, attempts: &[Attempt]) -> Result<()> {
        if attempts.is_empty() {
            return Ok(());
        }
        self.transact(|change| {
            let mut delete = change.prepare_cached("DELETE FROM attempts WHERE key = ?")?;
            attempts.iter().try_for_each(|attempt| delete.execute([attempt.name()]).map(drop))
        })
    }
}
