//! Key pairs and decryption.

use super::{DEGREE, DIGIT_BITS, Full, Head, SCALE_BITS, Small, exact_product, modulus};
use codec::{Decode, DecodeWithMemTracking, Encode, MaxEncodedLen};
use rand::{CryptoRng, RngCore};
use scale_info::TypeInfo;

/// The polynomial `a` that all keys share.
pub fn shared_polynomial() -> Full {
    Full::expand("tacit/ledger/a/v1")
}

/// `b = -a*s + e`.
#[derive(
    Clone,
    Debug,
    PartialEq,
    Eq,
    Encode,
    Decode,
    DecodeWithMemTracking,
    MaxEncodedLen,
    TypeInfo
)]
pub struct PublicKey(pub Full);

impl PublicKey {
    /// A key whose secret nobody has. It stands in for the auditor of an asset that has none.
    pub fn nobody() -> Self {
        Self(Full::expand("tacit/ledger/nobody/v1"))
    }
}

/// A ledger secret, with the error that hides it in the public key. Wiped when dropped.
#[derive(Clone)]
pub struct SecretKey {
    /// The secret, N ternary coefficients.
    pub s: Small,
    /// The error, N coefficients.
    pub e: Small,
}

/// The ciphertext is not for this key, or is no sum of proven terms.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("the ciphertext holds no 64-bit amount under this key")]
pub struct DecryptError;

impl SecretKey {
    /// Samples a key. A seeded `rng` always gives the same one.
    pub fn generate(rng: &mut (impl RngCore + CryptoRng)) -> Self {
        Self { s: Small::ternary(DEGREE, rng), e: Small::error(DEGREE, rng) }
    }

    /// The matching public key.
    pub fn public_key(&self) -> PublicKey {
        let product = exact_product(&shared_polynomial(), &self.s);
        PublicKey(Full::from_integers(|i| i128::from(self.e[i]) - product[i]))
    }

    /// The amount in `(c0, c1)`. Only the rounded value leaves: the noise would reveal the key.
    ///
    /// Under a wrong key it gives a wrong amount about once in 2^16 times, so choose the key by the
    /// cell's epoch, never by trying several.
    pub fn decrypt(&self, (c0, c1): (&Head, &Full)) -> Result<u64, DecryptError> {
        let product = exact_product(c1, &self.s);
        let amount = c0.centred().zip(product.iter()).rev().fold(0, |sum, (c0, product)| {
            let (noisy, _) = modulus::divide(i128::from(c0) + product);
            let digit = (noisy + (1 << (SCALE_BITS - 1))) >> SCALE_BITS;
            (sum << DIGIT_BITS) + i128::from(digit)
        });
        u64::try_from(amount).map_err(|_| DecryptError)
    }
}
