//! What travels between wallets and executors, and its one byte format.

use super::{
    Context, Error,
    header::{Header, Kind, NOT_REDUCED, Seed},
    rns::Rns,
    row::Row,
};
use crate::packing;
use rand::SeedableRng;
use rand_chacha::ChaCha20Rng;

/// A plaintext, ciphertext or key as plain coefficients, which mean the same under any NTT.
#[derive(Clone)]
pub struct Packed {
    pub(super) context: Context,
    header: Header,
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
        Self { context: context.clone(), header: Header { kind, level }, seeds, words }
    }

    /// The ciphertext with these [`words`](Self::words).
    pub fn ciphertext(context: &Context, level: usize, words: Vec<u64>) -> Result<Self, Error> {
        let header = Header { kind: Kind::Ciphertext, level };
        let packed = Self { context: context.clone(), header, seeds: Vec::new(), words };
        let is_whole =
            level <= context.depth() && packed.words.len() == 2 * (level + 1) * context.degree();
        let is_valid = is_whole && packed.rows().all(|(row, q)| row.iter().all(|&word| word < q));
        is_valid.then_some(packed).ok_or(NOT_REDUCED)
    }

    /// What it holds.
    pub fn kind(&self) -> Kind {
        self.header.kind
    }

    /// Its level. A key serves ciphertexts up to its own.
    pub fn level(&self) -> usize {
        self.header.level
    }

    fn rows(&self) -> impl Iterator<Item = (&[u64], u64)> {
        let moduli = self.header.moduli(&self.context);
        self.words.chunks(self.context.degree()).zip(moduli.into_iter().cycle())
    }

    /// Every polynomial's residues, prime by prime; a key's last prime is the special one. Each
    /// seed's polynomial follows the one that it travels with.
    pub fn words(&self) -> Vec<u64> {
        let (degree, moduli) = (self.context.degree(), self.header.moduli(&self.context));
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
        let (degree, primes) = (self.context.degree(), self.header.primes(&self.context));
        let poly = |words: &[u64]| {
            let rows = primes.iter().zip(words.chunks(degree));
            Rns(rows.map(|(prime, residues)| Row::from_residues(prime, residues)).collect())
        };
        self.words().chunks(degree * primes.len()).map(|words| poly(words).transform()).collect()
    }

    /// Its bytes.
    pub fn to_bytes(&self) -> Vec<u8> {
        let mut bytes = self.header.to_bytes(&self.context);
        bytes.extend(self.seeds.as_flattened());
        self.rows().for_each(|(row, prime)| packing::pack(row, prime, &mut bytes));
        bytes
    }

    /// Reads bytes that were written under the parameters of `context`.
    pub fn from_bytes(context: &Context, bytes: &[u8]) -> Result<Self, Error> {
        let (header, body) = Header::read(context, bytes)?;
        let seeds = body[..header.seeds() * size_of::<Seed>()].as_chunks().0.into();
        let mut words = Vec::new();
        for (row, prime) in header.rows(context, body) {
            words.extend(packing::unpack(row, prime).ok_or(NOT_REDUCED)?);
        }
        Ok(Self { context: context.clone(), header, seeds, words })
    }
}
