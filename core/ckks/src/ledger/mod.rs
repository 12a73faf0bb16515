//! The ledger scheme: exact 64-bit amounts that can be added and subtracted under encryption.
//!
//! An amount is sixteen base-16 digits, scaled by 2^33, in the first sixteen coefficients of a
//! polynomial in `Z_q[X]/(X^2048 + 1)`. Sums never carry, so each digit drifts by at most 15 a
//! term and the noise by at most [`MAX_FRESH_NOISE`]. Within [`MAX_TERMS`] terms, rounding gives
//! the exact sum whatever the senders chose.

mod bundle;
mod ciphertext;
mod keys;
pub mod modulus;
mod poly;
mod product;

pub use crate::small::Small;
pub use bundle::{
    BundleCiphertext, BundleKeys, BundleRandomness, SlotCiphertext, WINDOWS, Window, window_of,
};
pub use ciphertext::{
    CellCiphertext, CellReader, Ciphertext, PaymentCiphertext, PaymentReader, Randomness, Version,
    digits, scaled_digit,
};
pub use keys::{DecryptError, PublicKey, SecretKey, shared_polynomial};
pub use modulus::MODULUS;
pub use poly::{Full, Head, Poly};
pub use product::exact_product;

/// The ring degree, N.
pub const DEGREE: usize = 2048;
/// Digits in an amount.
pub const DIGITS: usize = 16;
/// Bits in a fresh digit.
pub const DIGIT_BITS: u32 = 4;
/// A digit is multiplied by two to this power.
pub const SCALE_BITS: u32 = 33;
/// Proofs hold each error coefficient to this many bits, signed: `[-32, 31]`.
pub const ERROR_BITS: u32 = 6;
/// The most noise that a proven ciphertext can carry, even if sender and reader collude.
pub const MAX_FRESH_NOISE: u64 = (2 * DEGREE as u64 + 1) << (ERROR_BITS - 1);
/// The most ciphertexts whose sum is certain to decrypt.
pub const MAX_TERMS: u32 = 32_000;
/// Proofs hold the errors in a payee's part of a bundle to this many bits, signed.
pub const WIDE_ERROR_BITS: u32 = 18;
/// The most noise that a proven slot of a bundle can carry.
pub const MAX_SLOT_NOISE: u64 =
    ((2 * DEGREE as u64) << (ERROR_BITS - 1)) + (1 << (WIDE_ERROR_BITS - 1));
/// The most ciphertexts whose sum is certain to decrypt, if any is a slot of a bundle.
pub const MAX_TERMS_WITH_SLOTS: u32 = 16_000;

const _: () = {
    assert!(MAX_TERMS_WITH_SLOTS as u64 * MAX_SLOT_NOISE <= MAX_TERMS as u64 * MAX_FRESH_NOISE);
    let noise = MAX_TERMS as u64 * MAX_FRESH_NOISE;
    let digit = MAX_TERMS as u64 * ((1 << DIGIT_BITS) - 1);
    assert!(noise < 1 << (SCALE_BITS - 1), "noise must round away");
    assert!((digit << SCALE_BITS) + noise < MODULUS / 2, "a digit must not wrap");
};
