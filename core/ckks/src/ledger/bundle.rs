//! Many amounts under one `c1`.
//!
//! A polynomial's *window* `i` is its sixteen coefficients from `16 * i`. Window zero holds the total, and each amount
//! has a later window to itself, since one key that masked two amounts in one window would reveal their difference.

use super::{
    CellCiphertext, Ciphertext, DEGREE, DIGITS, Full, Head, PublicKey, Randomness, Small,
    ciphertext::masked, exact_product, modulus,
};
use alloc::vec::Vec;
use codec::{Decode, DecodeWithMemTracking, Encode, MaxEncodedLen};
use rand::{CryptoRng, RngCore};
use scale_info::TypeInfo;

/// The number of a window.
pub type Window = u8;

/// How many windows a polynomial has.
pub const WINDOWS: usize = DEGREE / DIGITS;

/// The keys that a bundle is encrypted for.
#[derive(Clone, Debug, PartialEq, Eq, Encode, Decode)]
pub struct BundleKeys {
    /// Reads the total.
    pub sender: PublicKey,
    /// Reads the total and every amount.
    pub auditor: PublicKey,
    /// Each reads its own amount.
    pub payees: Vec<PublicKey>,
}

/// One amount of a bundle: the `c0` of its payee, and that of the auditor.
#[derive(Clone, Debug, Default, PartialEq, Eq, TypeInfo)]
#[derive(Encode, Decode, DecodeWithMemTracking, MaxEncodedLen)]
pub struct SlotCiphertext(pub [Head; 2]);

/// A bundle's amounts.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct BundleCiphertext {
    /// The shared `c1`, and the total for the sender and the auditor.
    pub total: CellCiphertext,
    /// Each amount, from window one on.
    pub slots: Vec<SlotCiphertext>,
}

/// The secrets behind a bundle. Wiped when dropped.
#[derive(Clone)]
pub struct BundleRandomness {
    /// `u`, `e1`, and the errors of the total.
    pub total: Randomness<2>,
    /// For each slot, the payee's wide errors and the auditor's narrow ones.
    pub slots: Vec<[Small; 2]>,
}

/// The window of the slot at `position`, counted from zero.
pub const fn window_of(position: usize) -> Window {
    position as Window + 1
}

impl Full {
    /// `X^(-16 * window)` times this polynomial, which brings that window to the front.
    pub fn rotated(&self, window: Window) -> Self {
        let mut rotated = self.clone();
        let shift = usize::from(window) % WINDOWS * DIGITS;
        let coefficients = rotated.coefficients_mut();
        coefficients[..shift].iter_mut().for_each(|it| *it = modulus::sub(0, *it));
        coefficients.rotate_left(shift);
        rotated
    }
}

impl SlotCiphertext {
    /// The ordinary term that credits this slot, which is in `window` of a bundle with this `c1`.
    pub fn term(&self, c1: &Full, window: Window) -> CellCiphertext {
        Ciphertext { version: Default::default(), c1: c1.rotated(window), c0: self.0.clone() }
    }
}

impl BundleCiphertext {
    /// Encrypts one of `amounts` for each payee, with fresh randomness. `None` unless there is one amount and one
    /// window for each, and their total fits 64 bits.
    pub fn encrypt(
        amounts: &[u64],
        keys: &BundleKeys,
        rng: &mut (impl RngCore + CryptoRng),
    ) -> Option<(Self, BundleRandomness)> {
        let total = Randomness::sample(rng);
        let errors = |_| [Small::wide_error(DIGITS, rng), Small::error(DIGITS, rng)];
        let randomness = BundleRandomness { total, slots: amounts.iter().map(errors).collect() };
        Some((Self::from_randomness(amounts, keys, &randomness)?, randomness))
    }

    /// The ciphertext that `randomness` gives. Anything but a check or a test should call [`Self::encrypt`].
    pub fn from_randomness(
        amounts: &[u64],
        BundleKeys { sender, auditor, payees }: &BundleKeys,
        randomness: &BundleRandomness,
    ) -> Option<Self> {
        let count = amounts.len();
        (count < WINDOWS && [payees.len(), randomness.slots.len()] == [count; 2]).then_some(())?;
        let total = amounts.iter().try_fold(0u64, |sum, &amount| sum.checked_add(amount))?;
        let (u, readers) = (&randomness.total.u, [sender.clone(), auditor.clone()]);
        let audit_mask = exact_product(&auditor.0, u);
        let slot = |at: usize| {
            let (start, [wide, narrow]) =
                (usize::from(window_of(at)) * DIGITS, &randomness.slots[at]);
            SlotCiphertext([
                masked(&exact_product(&payees[at].0, u)[start..], wide, amounts[at]),
                masked(&audit_mask[start..], narrow, amounts[at]),
            ])
        };
        Some(Self {
            total: Ciphertext::from_randomness(total, &readers, &randomness.total),
            slots: (0..count).map(slot).collect(),
        })
    }
}
