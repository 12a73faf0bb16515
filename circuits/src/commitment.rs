//! Poseidon commitments, computed outside a circuit.

use crate::{
    Blinder, field,
    gadgets::{Domain, Evaluator, allocate_secret, poseidon},
};
use ark_bn254::Fr;
use ark_ff::AdditiveGroup;
use rand::{CryptoRng, RngCore};
use tacit_ckks::ledger::SecretKey;
use tacit_protocol::{Amount, Scalar};
use zeroize::Zeroize;

/// What an allowance or an amount commitment hides. Wiped when dropped.
#[derive(Clone)]
pub struct Opening {
    /// The committed value.
    pub value: Amount,
    /// Its blinder.
    pub blinder: Blinder,
}

impl Drop for Opening {
    fn drop(&mut self) {
        self.value.zeroize();
    }
}

impl Opening {
    /// Bytes in an encoded opening.
    pub const BYTES: usize = 40;

    /// Opens [`tacit_protocol::ZERO_ALLOWANCE`].
    pub fn zero() -> Self {
        Self::unblinded(0)
    }

    /// `value` under a zero blinder, which hides nothing.
    pub fn unblinded(value: Amount) -> Self {
        Self { value, blinder: Blinder(Fr::ZERO) }
    }

    /// `value` under a fresh blinder.
    pub fn random(value: Amount, rng: &mut (impl RngCore + CryptoRng)) -> Self {
        Self { value, blinder: Blinder::random(rng) }
    }

    /// The allowance that this opens.
    pub fn allowance(&self) -> Scalar {
        commit(Domain::Allowance, self.value.into(), &self.blinder)
    }

    /// The amount commitment that this opens.
    pub fn amount_commitment(&self) -> Scalar {
        commit(Domain::Amount, self.value.into(), &self.blinder)
    }

    /// The value, then the blinder, little-endian.
    pub fn to_bytes(&self) -> [u8; Self::BYTES] {
        let mut bytes = [0; Self::BYTES];
        bytes[..8].copy_from_slice(&self.value.to_le_bytes());
        bytes[8..].copy_from_slice(field::scalar(self.blinder.0).bytes());
        bytes
    }

    /// Reverses [`Self::to_bytes`].
    pub fn from_bytes(bytes: &[u8; Self::BYTES]) -> Option<Self> {
        let blinder = Blinder(field::element(&Scalar::new(*bytes.last_chunk()?)?));
        Some(Self { value: u64::from_le_bytes(*bytes.first_chunk()?), blinder })
    }
}

pub(crate) fn commit(domain: Domain, value: Fr, blinder: &Blinder) -> Scalar {
    field::scalar(poseidon::hash(&mut Evaluator::default(), domain, blinder, &[value]))
}

/// The hiding commitment to a ledger secret that registration publishes. Like a proof, it takes a
/// time that depends on the secret.
pub fn key_id(secret: &SecretKey, blinder: &Blinder) -> Scalar {
    field::scalar(allocate_secret(&mut Evaluator::default(), &secret.s, blinder).key_id)
}
