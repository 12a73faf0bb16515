//! The start of a [`Packed`](super::Packed)'s bytes, which says how the rest is laid out. With it, a
//! backend can move coefficients without unpacking them.

use super::{Context, Error, row::Prime};
use crate::{ledger::Version, packing};
use codec::{Decode, Encode};
use std::sync::Arc;

pub(super) const NOT_REDUCED: Error =
    Error::Malformed("a coefficient is missing, or not below its prime");

/// What a [`Packed`](super::Packed) holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Encode, Decode)]
pub enum Kind {
    /// An encoded vector that is not encrypted.
    Plaintext,
    /// An encrypted vector.
    Ciphertext,
    /// The same at half the size, fresh from its key's owner.
    SeededCiphertext,
    /// A key that others encrypt with.
    PublicKey,
    /// The key for products of ciphertexts.
    Relinearisation,
    /// The key for a rotation by this many steps.
    Rotation(u16),
    /// The key for products under a joint key. No seed gives any of its polynomials.
    JointRelinearisation,
    /// A party's share of a joint public key.
    PublicKeyShare,
    /// Its share of a joint rotation key.
    RotationShare(u16),
    /// Its first share of a joint relinearisation key.
    FirstRelinearisationShare,
    /// Its second.
    SecondRelinearisationShare,
}

impl Kind {
    /// Whether its polynomials also have residues modulo the special prime.
    pub fn is_key(self) -> bool {
        !matches!(self, Self::Plaintext | Self::Ciphertext | Self::SeededCiphertext)
    }

    /// The kind that it is used as, whatever form it travels in.
    pub fn used_as(self) -> Self {
        match self {
            Self::SeededCiphertext => Self::Ciphertext,
            Self::JointRelinearisation => Self::Relinearisation,
            other => other,
        }
    }
}

/// Gives a uniform polynomial, which therefore need not travel.
pub type Seed = [u8; 32];

/// What some bytes hold. The *body* after it has the seeds, and then the polynomials.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Header {
    /// Their kind.
    pub kind: Kind,
    /// Their level.
    pub level: usize,
}

impl Header {
    /// Splits bytes that were written under `context` into their header and their body. It checks
    /// everything but the coefficients.
    pub fn read<'a>(context: &Context, mut bytes: &'a [u8]) -> Result<(Self, &'a [u8]), Error> {
        Version::decode(&mut bytes).map_err(|_| Error::Malformed("their version is unknown"))?;
        bytes =
            bytes.strip_prefix(&*parameters(context).encode()).ok_or(Error::ForeignParameters)?;
        let (kind, level) = <(Kind, u8)>::decode(&mut bytes)
            .map_err(|_| Error::Malformed("their kind is unknown"))?;
        let header = Self { kind, level: level.into() };
        if header.level > context.depth() {
            return Err(Error::Malformed("their level is above the parameters' depth"));
        }
        match bytes.len().checked_sub(header.body_length(context)) {
            Some(0) => Ok((header, bytes)),
            Some(_) => Err(Error::Malformed("they go on past their end")),
            None => Err(Error::Malformed("they end too soon")),
        }
    }

    /// Its own bytes.
    pub fn to_bytes(self, context: &Context) -> Vec<u8> {
        (Version::V1, parameters(context), self.kind, self.level as u8).encode()
    }

    /// How many polynomials the body has.
    pub fn polys(self) -> usize {
        match self.kind {
            Kind::Plaintext | Kind::SeededCiphertext | Kind::PublicKey | Kind::PublicKeyShare => 1,
            Kind::Ciphertext => 2,
            Kind::Relinearisation
            | Kind::Rotation(_)
            | Kind::RotationShare(_)
            | Kind::SecondRelinearisationShare => self.level + 1,
            Kind::JointRelinearisation | Kind::FirstRelinearisationShare => 2 * (self.level + 1),
        }
    }

    /// How many seeds it has: none, or one for each polynomial.
    pub fn seeds(self) -> usize {
        match self.kind {
            Kind::SeededCiphertext
            | Kind::PublicKey
            | Kind::Relinearisation
            | Kind::Rotation(_) => self.polys(),
            _ => 0,
        }
    }

    /// Bytes in the body, which are a whole number of words.
    pub fn body_length(self, context: &Context) -> usize {
        let rows = self.moduli(context).into_iter().map(|q| packing::length(context.degree(), q));
        self.seeds() * size_of::<Seed>() + self.polys() * rows.sum::<usize>()
    }

    /// Checks that `body` has the right length, and that each coefficient is below its prime.
    pub fn check(self, context: &Context, body: &[u8]) -> Result<(), Error> {
        let is_valid = body.len() == self.body_length(context)
            && self.rows(context, body).all(|(row, prime)| packing::is_reduced(row, prime));
        is_valid.then_some(()).ok_or(NOT_REDUCED)
    }

    pub(super) fn primes(self, context: &Context) -> Vec<Arc<Prime>> {
        match self.kind.is_key() {
            true => context.extended(self.level),
            false => context.chain(self.level).into(),
        }
    }

    pub(super) fn moduli(self, context: &Context) -> Vec<u64> {
        self.primes(context).iter().map(|prime| prime.value).collect()
    }

    /// The packed residues of each polynomial under each prime, in a `body` of the right length.
    pub(super) fn rows<'a>(
        self,
        context: &Context,
        body: &'a [u8],
    ) -> impl Iterator<Item = (&'a [u8], u64)> {
        let mut rest = &body[self.seeds() * size_of::<Seed>()..];
        self.moduli(context).repeat(self.polys()).into_iter().map_while(move |prime| {
            Some((rest.split_off(..packing::length(context.degree(), prime))?, prime))
        })
    }
}

fn parameters(context: &Context) -> impl Encode {
    (context.degree() as u32, Vec::from_iter(context.primes()))
}
