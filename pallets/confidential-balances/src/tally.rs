//! The weight of a settlement, from what it turned out to apply.

use crate::{cutting::size_of_term, *};
use alloc::vec::Vec;
use frame_support::{DefaultNoBound, traits::Get, weights::Weight};
use tacit_protocol::{Cell, CiphertextKey, Term};

/// A settlement is first charged as if each term had a ciphertext of its own, and each cell had more terms waiting.
#[derive(DefaultNoBound)]
pub struct Tally<T: Config> {
    cells: usize,
    /// Cells that do not rejoin the queue, which spares a write.
    finished_cells: u64,
    terms: u32,
    /// Terms that bring no further ciphertext into the batch.
    shared_terms: u32,
    ciphertexts: Vec<CiphertextKey<T::AccountId>>,
}

impl<T: Config> Tally<T> {
    pub fn add_term(&mut self, term: &Term<T::AccountId>) {
        self.terms = self.terms.saturating_add(size_of_term(&term.side));
        match term.ciphertext_key().filter(|key| !self.ciphertexts.contains(key)) {
            Some(key) => self.ciphertexts.push(key),
            None => self.shared_terms = self.shared_terms.saturating_add(1),
        }
    }

    /// Counts a `cell` whose terms have been applied.
    pub fn add_cell(&mut self, cell: &Cell) {
        self.cells = self.cells.saturating_add(1);
        self.finished_cells = self.finished_cells.saturating_add((cell.pending() == 0).into());
    }

    pub fn weight(&self) -> Weight {
        let marginal = |of: fn(u32) -> Weight| of(self.shared_terms).saturating_sub(of(0));
        let unread = marginal(WeightOf::<T>::settle_more_terms)
            .saturating_sub(marginal(WeightOf::<T>::settle_shared_terms));
        Pallet::<T>::settle_weight(self.cells, self.terms)
            .saturating_sub(unread)
            .saturating_sub(T::DbWeight::get().writes(self.finished_cells))
    }
}
