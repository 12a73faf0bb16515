//! The slots of a bundle, and the one equation that checks all its parts.

use super::{Bits, Builder, Challenge, Clause, Encryption, Wire, encryption::Digits};
use ark_bn254::Fr;
use tacit_ckks::ledger::{
    DIGITS, ERROR_BITS, PublicKey, SlotCiphertext, Small, WIDE_ERROR_BITS, Window, exact_product,
};
use zeroize::Zeroizing;

/// What a sender knows of one slot. Each pair is the payee's, then the auditor's.
pub struct SlotWitness {
    ciphertext: SlotCiphertext,
    digits: Small,
    /// The slot's window of `b * u`.
    masks: [Zeroizing<Vec<i128>>; 2],
    errors: [Small; 2],
}

impl SlotWitness {
    pub fn new(
        ciphertext: &SlotCiphertext,
        keys: [&PublicKey; 2],
        window: Window,
        digits: Small,
        (u, errors): (&Small, &[Small; 2]),
    ) -> Self {
        let masks = keys.map(|key| exact_product(&key.0.rotated(window), u));
        Self { ciphertext: ciphertext.clone(), digits, masks, errors: errors.clone() }
    }

    /// The verifier takes zero for the keys and the parts of such a slot, which no amount but zero fits.
    pub fn unused() -> Self {
        let zero = || Small::from_fn(DIGITS, |_| 0);
        let masks = [(); 2].map(|()| Zeroizing::new(vec![0; DIGITS]));
        Self { ciphertext: Default::default(), digits: zero(), masks, errors: [zero(), zero()] }
    }
}

/// The range-checked witness of one slot.
pub struct SlotEncryption<W> {
    /// The amount.
    pub amount: W,
    /// `scale*digits + e0 - q*k0`, for the payee and the auditor.
    slack: [Vec<W>; 2],
}

impl<W: Wire> SlotEncryption<W> {
    pub fn allocate(
        cs: &mut impl Builder<Wire = W>,
        bits: &mut Bits<W>,
        SlotWitness { ciphertext, digits, masks, errors }: &SlotWitness,
    ) -> Self {
        let (digits, widths) = (Digits::allocate(cs, bits, digits), [WIDE_ERROR_BITS, ERROR_BITS]);
        let slack = core::array::from_fn(|at| {
            digits.part_slack(cs, bits, &masks[at], (&errors[at], widths[at]), &ciphertext.0[at])
        });
        Self { amount: digits.amount(), slack }
    }
}

impl<W: Wire> Encryption<W, 2> {
    /// Checks a bundle of which this is the total, against `c1` and all its parts laid end to end in `c0`. The
    /// coefficients of the `combined_key` become public inputs.
    pub fn enforce_with_slots(
        &self,
        cs: &mut impl Builder<Wire = W>,
        challenge: &Challenge<W>,
        slots: &[SlotEncryption<W>],
        combined_key: Vec<Fr>,
        [c1, c0]: [&W; 2],
    ) {
        let u = self.enforce_shared(cs, challenge, c1);
        let [masks] = u.times_field_inputs(cs, [combined_key]);
        let parts = self.reader_slack.iter().chain(slots.iter().flat_map(|slot| &slot.slack));
        let slack = challenge.evaluate(cs, &Vec::from_iter(parts.flatten().cloned()));
        cs.equal(Clause::BundleParts, &(masks + &slack), c0);
    }
}
