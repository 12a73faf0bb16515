//! A batch's inputs.

use crate::*;
use alloc::vec::Vec;
use codec::Encode;
use core::ops::Range;
use tacit_ckks::ledger::{CellCiphertext, PaymentCiphertext};
use tacit_protocol::*;

/// The positions of the `count` oldest pending terms of `cell`.
pub fn oldest(cell: &Cell, count: u32) -> Range<u32> {
    cell.applied..cell.applied.saturating_add(count)
}

/// A cell, the digest of its ciphertext, and the terms that a batch adds to it.
pub type Input<A> = (CellId<A>, Hash, Vec<Term<A>>);

/// Commits to every ciphertext that a batch reads, through the digests in its cells and terms.
pub fn inputs_hash<A: Encode>(inputs: &[Input<A>]) -> Hash {
    // Open batches outlive an upgrade, so the options stay in the encoding.
    let each = inputs
        .iter()
        .map(|(id, digest, terms)| Some((id, digest, Vec::from_iter(terms.iter().map(Some)))));
    hash("tacit/inputs/v1", &Vec::from_iter(each))
}

impl<T: Config> Pallet<T> {
    /// What executors compute for the open batch `id`.
    pub fn work(id: BatchId) -> Option<Work> {
        let mut builder = WorkBuilder::default();
        for cut in Batches::<T>::get(id)? {
            let (cell, start) = Self::cell(&cut.cell)?;
            builder.add_job(start, Self::terms(&cut.cell, oldest(&cell, cut.terms))?);
        }
        Self::with_ciphertexts(builder)
    }

    /// The sum of a cell's pending terms from position `from`, at most [`TERMS_PER_QUERY`] of them.
    pub fn pending_sum(id: &CellId<T::AccountId>, from: u32) -> Option<CellCiphertext> {
        let end = Cells::<T>::get(id)?.terms.min(from.saturating_add(TERMS_PER_QUERY));
        let mut builder = WorkBuilder::default();
        builder.add_job(CellCiphertext::default(), Self::terms(id, from..end)?);
        Self::with_ciphertexts(builder)?.evaluate()?.pop()
    }

    pub(crate) fn terms(
        cell: &CellId<T::AccountId>,
        positions: Range<u32>,
    ) -> Option<Vec<Term<T::AccountId>>> {
        positions.map(|at| Terms::<T>::get(cell, at)).collect()
    }

    fn with_ciphertexts(builder: WorkBuilder<T::AccountId>) -> Option<Work> {
        let read = |key: &CiphertextKey<T::AccountId>| match key {
            CiphertextKey::Transfer(key) => PaymentCiphertexts::<T>::get(key),
            CiphertextKey::Bundle(key) => {
                BundleTotals::<T>::get(key).map(PaymentCiphertext::of_total)
            }
        };
        let payments = builder.ciphertext_keys().iter().map(read).collect::<Option<_>>()?;
        Some(builder.finish(payments))
    }
}
