//! Ciphertexts as flat rows of coefficients: `c1`, then each `c0`.

use tacit_ckks::ledger::{CellCiphertext, Ciphertext, DEGREE, DIGITS, Full, Head, Version};

/// Coefficients in a cell's row.
pub const CELL_WIDTH: usize = DEGREE + 2 * DIGITS;

pub fn flatten<'a, const READERS: usize>(
    ciphertexts: impl IntoIterator<Item = &'a Ciphertext<READERS>>,
) -> Vec<u64> {
    let mut rows = Vec::new();
    for Ciphertext { c1, c0, .. } in ciphertexts {
        rows.extend_from_slice(c1.coefficients());
        c0.iter().for_each(|c0| rows.extend_from_slice(c0.coefficients()));
    }
    rows
}

/// The cell in `row`, unless a coefficient is out of range.
pub fn cell(row: &[u64]) -> Option<CellCiphertext> {
    let (c1, c0) = row.split_at_checked(DEGREE)?;
    let (owner, auditor) = c0.split_at_checked(DIGITS)?;
    let c0 = [Head::new(owner)?, Head::new(auditor)?];
    Some(Ciphertext { version: Version::V1, c1: Full::new(c1)?, c0 })
}
