//! What travels between wallets and executors, and its one byte format.

use super::{
    Context, Error,
    rns::Rns,
    row::{Prime, Row},
};
use crate::{ledger::Version, packing};
use codec::{Decode, Encode};
use rand::SeedableRng;
use rand_chacha::ChaCha20Rng;
use std::sync::Arc;

/// What a [`Packed`] holds.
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
}

/// Gives a uniform polynomial, which therefore need not travel.
pub type Seed = [u8; 32];

impl Kind {
    /// How many polynomials travel, and whether each has a seed.
    fn layout(self, level: usize) -> (usize, bool) {
        match self {
            Self::Plaintext => (1, false),
            Self::Ciphertext => (2, false),
            Self::SeededCiphertext | Self::PublicKey => (1, true),
            Self::Relinearisation | Self::Rotation(_) => (level + 1, true),
        }
    }

    fn is_key(self) -> bool {
        !matches!(self, Self::Plaintext | Self::Ciphertext | Self::SeededCiphertext)
    }
}

/// A plaintext, ciphertext or key as plain coefficients, which mean the same under any NTT.
#[derive(Clone)]
pub struct Packed {
    pub(super) context: Context,
    kind: Kind,
    level: usize,
    seeds: Vec<Seed>,
    /// Each polynomial's residues, prime by prime.
    words: Vec<u64>,
}

/// The polynomial of `seed`, as its residues modulo each of `primes` in turn.
pub fn expand(seed: Seed, degree: usize, primes: impl IntoIterator<Item = u64>) -> Vec<Vec<u64>> {
    let stream = &mut ChaCha20Rng::from_seed(seed);
    primes.into_iter().map(|prime| packing::uniform(stream, degree, prime)).collect()
}

impl Packed {
    pub(super) fn new(context: &Context, kind: Kind, seeds: Vec<Seed>, polys: &[Rns]) -> Self {
        let level = polys[0].0.len() - 1 - usize::from(kind.is_key());
        let mut words = Vec::with_capacity(polys.len() * polys[0].0.len() * context.degree());
        polys.iter().flat_map(|poly| &poly.0).for_each(|row| words.extend(row.residues()));
        Self { context: context.clone(), kind, level, seeds, words }
    }

    /// The ciphertext with these [`words`](Self::words), as another backend has computed them.
    pub fn ciphertext(context: &Context, level: usize, words: Vec<u64>) -> Result<Self, Error> {
        let (kind, seeds) = (Kind::Ciphertext, Vec::new());
        let packed = Self { context: context.clone(), kind, level, seeds, words };
        let is_whole =
            level <= context.depth() && packed.words.len() == 2 * (level + 1) * context.degree();
        let is_valid = is_whole && packed.rows().all(|(row, q)| row.iter().all(|&word| word < q));
        is_valid.then_some(packed).ok_or(NOT_REDUCED)
    }

    /// What it holds.
    pub fn kind(&self) -> Kind {
        self.kind
    }

    /// Its level. A key serves ciphertexts up to its own.
    pub fn level(&self) -> usize {
        self.level
    }

    fn primes(&self) -> Vec<Arc<Prime>> {
        match self.kind.is_key() {
            true => self.context.extended(self.level),
            false => self.context.chain(self.level).into(),
        }
    }

    fn moduli(&self) -> Vec<u64> {
        self.primes().iter().map(|prime| prime.value).collect()
    }

    fn rows(&self) -> impl Iterator<Item = (&[u64], u64)> {
        self.words.chunks(self.context.degree()).zip(self.moduli().into_iter().cycle())
    }

    /// Every polynomial's residues, prime by prime; a key's last prime is the special one. Each
    /// seed's polynomial follows the one that it travels with.
    pub fn words(&self) -> Vec<u64> {
        let (degree, moduli) = (self.context.degree(), self.moduli());
        let mut words = Vec::with_capacity(2 * self.words.len());
        for (at, poly) in self.words.chunks(degree * moduli.len()).enumerate() {
            words.extend_from_slice(poly);
            if let Some(&seed) = self.seeds.get(at) {
                expand(seed, degree, moduli.clone()).iter().for_each(|row| words.extend(row));
            }
        }
        words
    }

    /// Every polynomial, as values.
    pub(super) fn polys(&self) -> Vec<Rns> {
        let (degree, primes) = (self.context.degree(), self.primes());
        let poly = |words: &[u64]| {
            let rows = primes.iter().zip(words.chunks(degree));
            Rns(rows.map(|(prime, residues)| Row::from_residues(prime, residues)).collect())
        };
        self.words().chunks(degree * primes.len()).map(|words| poly(words).transform()).collect()
    }

    /// Its bytes.
    pub fn to_bytes(&self) -> Vec<u8> {
        let mut bytes =
            (Version::V1, parameters(&self.context), self.kind, self.level as u8).encode();
        bytes.extend(self.seeds.as_flattened());
        self.rows().for_each(|(row, prime)| packing::pack(row, prime, &mut bytes));
        bytes
    }

    /// Reads bytes that were written under the parameters of `context`.
    pub fn from_bytes(context: &Context, mut bytes: &[u8]) -> Result<Self, Error> {
        Version::decode(&mut bytes).map_err(|_| Error::Malformed("their version is unknown"))?;
        bytes =
            bytes.strip_prefix(&*parameters(context).encode()).ok_or(Error::ForeignParameters)?;
        let (kind, level) = <(Kind, u8)>::decode(&mut bytes)
            .map_err(|_| Error::Malformed("their kind is unknown"))?;
        let level = usize::from(level);
        if level > context.depth() {
            return Err(Error::Malformed("their level is above the parameters' depth"));
        }
        let (count, is_seeded) = kind.layout(level);
        let mut take =
            |length| bytes.split_off(..length).ok_or(Error::Malformed("they end too soon"));
        let seeds =
            take(if is_seeded { count * size_of::<Seed>() } else { 0 })?.as_chunks().0.into();
        let mut packed = Self { context: context.clone(), kind, level, seeds, words: Vec::new() };
        for prime in packed.moduli().repeat(count) {
            let row = take(packing::length(context.degree(), prime))?;
            packed.words.extend(packing::unpack(row, prime).ok_or(NOT_REDUCED)?);
        }
        bytes.is_empty().then_some(packed).ok_or(Error::Malformed("they go on past their end"))
    }
}

const NOT_REDUCED: Error = Error::Malformed("a coefficient is missing, or not below its prime");

fn parameters(context: &Context) -> impl Encode {
    (context.degree() as u32, Vec::from_iter(context.primes()))
}
