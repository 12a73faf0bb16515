//! The randomness in a commitment.

use crate::field;
use ark_bn254::Fr;
use ark_ff::UniformRand;
use rand::{CryptoRng, RngCore};
use zeroize::ZeroizeOnDrop;

/// The randomness that makes a commitment hide its value. Wiped when dropped.
#[derive(Clone, ZeroizeOnDrop)]
pub struct Blinder(pub(crate) Fr);

impl Blinder {
    /// A fresh blinder.
    pub fn random(rng: &mut (impl RngCore + CryptoRng)) -> Self {
        Self(Fr::rand(rng))
    }

    /// A blinder from derived key material.
    pub fn from_uniform(bytes: &[u8; 64]) -> Self {
        Self(field::from_wide(bytes))
    }
}
