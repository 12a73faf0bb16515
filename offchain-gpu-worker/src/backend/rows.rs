//! Ciphertexts as flat rows of coefficients: `c1`, then each `c0`.

use tacit_ckks::ledger::{CellCiphertext, Ciphertext, DEGREE, DIGITS, Full, Head, Version};

/// Coefficients in a cell's row.
pub const CELL_WIDTH: usize = DEGREE + 2 * DIGITS;
/// Coefficients in a payment's.
pub const PAYMENT_WIDTH: usize = DEGREE + 3 * DIGITS;

/// What makes up the row of `ciphertext`.
pub fn pieces<const READERS: usize>(
    ciphertext: &Ciphertext<READERS>,
) -> impl Iterator<Item = &[u64]> {
    let c0 = ciphertext.c0.iter().map(|c0| c0.coefficients());
    std::iter::once(ciphertext.c1.coefficients()).chain(c0)
}

/// The cell in `row`, unless a coefficient is out of range.
pub fn cell(row: &[u64]) -> Option<CellCiphertext> {
    let (c1, c0) = row.split_at_checked(DEGREE)?;
    let (owner, auditor) = c0.split_at_checked(DIGITS)?;
    let c0 = [Head::new(owner)?, Head::new(auditor)?];
    Some(Ciphertext { version: Version::V1, c1: Full::new(c1)?, c0 })
}
