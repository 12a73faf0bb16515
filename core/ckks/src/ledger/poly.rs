//! Public polynomials and their one encoding.

use super::{
    DEGREE, DIGITS,
    modulus::{self, MODULUS},
};
use crate::packing;
use alloc::{boxed::Box, vec, vec::Vec};
use codec::{
    Compact, CompactLen, Decode, DecodeWithMemTracking, Encode, Error, Input, MaxEncodedLen, Output,
};
use core::{fmt, ops};
use rand::SeedableRng;
use rand_chacha::ChaCha20Rng;
use scale_info::{Type, TypeInfo};

/// `LEN` coefficients, each in `[0, q)`.
///
/// It encodes as a byte string of 53-bit little-endian fields. Decoding refuses any other length
/// and any field of q or more, so a polynomial has exactly one encoding.
#[derive(Clone, PartialEq, Eq)]
pub struct Poly<const LEN: usize>(Box<[u64]>);

/// A whole ring element.
pub type Full = Poly<DEGREE>;
/// The coefficients of a ring element that carry digits.
pub type Head = Poly<DIGITS>;

impl<const LEN: usize> Poly<LEN> {
    const BYTES: usize = {
        assert!(LEN.is_multiple_of(8), "fields must fill whole bytes");
        packing::length(LEN, MODULUS)
    };

    /// Takes `coefficients` if there are `LEN` of them and each is below q.
    pub fn new(coefficients: &[u64]) -> Option<Self> {
        (coefficients.len() == LEN && coefficients.iter().all(|&c| c < MODULUS))
            .then(|| Self(coefficients.into()))
    }

    /// Reduces the integer that `coefficient` gives for each index.
    pub(super) fn from_integers(coefficient: impl FnMut(usize) -> i128) -> Self {
        Self((0..LEN).map(coefficient).map(modulus::reduce).collect())
    }

    /// A uniform polynomial that anyone can derive from `label`.
    pub(super) fn expand(label: &str) -> Self {
        let mut seed = [0; 32];
        let digest = blake2b_simd::Params::new().hash_length(32).hash(label.as_bytes());
        seed.copy_from_slice(digest.as_bytes());
        Self(packing::uniform(&mut ChaCha20Rng::from_seed(seed), LEN, MODULUS).into())
    }

    /// The coefficients, lowest degree first.
    pub fn coefficients(&self) -> &[u64] {
        &self.0
    }

    /// Each must be left below q.
    pub(super) fn coefficients_mut(&mut self) -> &mut [u64] {
        &mut self.0
    }

    /// The coefficients in `(-q/2, q/2)`, as proofs take them.
    pub fn centred(&self) -> impl DoubleEndedIterator<Item = i64> + ExactSizeIterator + '_ {
        self.0.iter().map(|&c| modulus::centred(c))
    }

    fn combine(&mut self, other: &Self, operation: impl Fn(u64, u64) -> u64) {
        self.0.iter_mut().zip(&other.0).for_each(|(own, &other)| *own = operation(*own, other));
    }

    fn pack(&self) -> Vec<u8> {
        let mut bytes = Vec::new();
        packing::pack(&self.0, MODULUS, &mut bytes);
        bytes
    }
}

impl<const LEN: usize> Default for Poly<LEN> {
    fn default() -> Self {
        Self(vec![0; LEN].into())
    }
}

impl<const LEN: usize> ops::AddAssign<&Self> for Poly<LEN> {
    fn add_assign(&mut self, other: &Self) {
        self.combine(other, modulus::add);
    }
}

impl<const LEN: usize> ops::SubAssign<&Self> for Poly<LEN> {
    fn sub_assign(&mut self, other: &Self) {
        self.combine(other, modulus::sub);
    }
}

impl<const LEN: usize> fmt::Debug for Poly<LEN> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Poly<{LEN}>({:x?}..)", self.0.get(..2).unwrap_or_default())
    }
}

impl<const LEN: usize> Encode for Poly<LEN> {
    fn size_hint(&self) -> usize {
        Self::max_encoded_len()
    }

    fn encode_to<O: Output + ?Sized>(&self, output: &mut O) {
        self.pack().encode_to(output);
    }
}

impl<const LEN: usize> Decode for Poly<LEN> {
    fn decode<I: Input>(input: &mut I) -> Result<Self, Error> {
        if Compact::<u32>::decode(input)?.0 as usize != Self::BYTES {
            return Err("a polynomial has the wrong length".into());
        }
        input.on_before_alloc_mem(LEN * size_of::<u64>())?;
        let mut bytes = vec![0; Self::BYTES];
        input.read(&mut bytes)?;
        let coefficients = packing::unpack(&bytes, MODULUS);
        Ok(Self(coefficients.ok_or("a coefficient is not below the modulus")?.into()))
    }
}

impl<const LEN: usize> DecodeWithMemTracking for Poly<LEN> {}

impl<const LEN: usize> codec::EncodeLike for Poly<LEN> {}

impl<const LEN: usize> MaxEncodedLen for Poly<LEN> {
    fn max_encoded_len() -> usize {
        Compact::<u32>::compact_len(&(Self::BYTES as u32)) + Self::BYTES
    }
}

impl<const LEN: usize> TypeInfo for Poly<LEN> {
    type Identity = [u8];

    fn type_info() -> Type {
        <[u8]>::type_info()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn encoding_round_trips_at_the_stated_sizes() {
        let (full, head) = (Full::expand("full"), Head::new(&[MODULUS - 1; DIGITS]).unwrap());
        assert_eq!((full.pack().len(), head.pack().len()), (13_568, 106));
        assert_eq!(full.encode().len(), Full::max_encoded_len());
        assert_eq!(Full::decode(&mut &full.encode()[..]), Ok(full));
        assert_eq!(Head::decode(&mut &head.encode()[..]), Ok(head));
    }

    #[test]
    fn a_coefficient_of_q_or_more_is_refused_at_every_position() {
        for (position, value) in
            (0..DIGITS).flat_map(|p| [(p, MODULUS), (p, (1 << modulus::BITS) - 1)])
        {
            let mut head = Head::default();
            head.0[position] = value;
            assert!(Head::decode(&mut &head.encode()[..]).is_err());
            assert_eq!(Head::new(&head.0), None);
        }
    }

    #[test]
    fn other_lengths_are_refused() {
        for length in [0, 105, 107] {
            assert!(Head::decode(&mut &vec![0u8; length].encode()[..]).is_err());
        }
        assert!(Head::decode(&mut &Head::default().encode()[..100]).is_err());
    }
}
