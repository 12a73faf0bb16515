//! Secret and public keys: making other keys, encrypting and decrypting.

use super::{
    Ciphertext, Context, Error, Kind, Packed, Precise,
    encoding::widened,
    header::Seed,
    packed::expand,
    rns::Rns,
    row::{Prime, Row},
};
use crate::small::Small;
use rand::{CryptoRng, Rng};
use std::sync::Arc;
use zeroize::Zeroizing;

/// A compute secret, independent of any ledger secret. It is wiped when dropped, and has no `Debug`.
pub struct SecretKey {
    pub(super) context: Context,
    pub(super) values: Zeroizing<Rns>,
}

/// Lets others encrypt for a [`SecretKey`], whose owner can then read all that they encrypt.
pub struct PublicKey {
    pub(super) context: Context,
    pub(super) parts: Vec<Rns>,
}

fn coefficients(primes: &[Arc<Prime>], small: &Small) -> Zeroizing<Rns> {
    Zeroizing::new(Rns::from_fn(primes, |prime| Row::new(prime, small.iter().map(|&c| c as f64))))
}

/// The values of `small`. Its coefficients are the same under every prime, so one row holds them.
pub(super) fn transformed(primes: &[Arc<Prime>], small: &Small) -> Rns {
    let row = Zeroizing::new(Row::new(&primes[0], small.iter().map(|&c| c as f64)));
    Rns::from_fn(primes, |prime| Row::transform(prime, &row.entries))
}

pub(super) fn ternary(context: &Context, rng: &mut (impl Rng + CryptoRng)) -> Zeroizing<Rns> {
    transformed(&context.0.primes, &Small::ternary(context.degree(), rng)).into()
}

/// The values of the polynomial of `seed`.
pub(super) fn uniform(context: &Context, primes: &[Arc<Prime>], seed: Seed) -> Rns {
    let residues = expand(seed, context.degree(), primes.iter().map(|prime| prime.value));
    let rows = primes.iter().zip(residues).map(|(prime, row)| Row::from_residues(prime, &row));
    Rns(rows.collect()).transform()
}

impl SecretKey {
    /// Samples a key. A seeded `rng` always gives the same one.
    pub fn generate(context: &Context, rng: &mut (impl Rng + CryptoRng)) -> Self {
        Self { context: context.clone(), values: ternary(context, rng) }
    }

    /// The seed of a polynomial `a`, and the coefficients of `-a*s + e`.
    fn sample(&self, primes: &[Arc<Prime>], rng: &mut (impl Rng + CryptoRng)) -> (Seed, Rns) {
        let (seed, degree) = (rng.r#gen(), self.context.degree());
        let mask = uniform(&self.context, primes, seed);
        let hidden = Zeroizing::new(mask.map(|row| {
            Zeroizing::new(Rns::products(&row.prime, &[[&mask, &self.values]])).coefficients()
        }));
        let mut body = Rns::clone(&coefficients(primes, &Small::error(degree, rng)));
        body.add_multiple(&hidden, -1.0);
        (seed, body)
    }

    /// A key for others to encrypt with.
    pub fn public_key(&self, rng: &mut (impl Rng + CryptoRng)) -> Packed {
        let (seed, body) = self.sample(&self.context.0.primes, rng);
        Packed::new(&self.context, Kind::PublicKey, vec![seed], &[body])
    }

    /// The key for multiplying ciphertexts of up to `level`.
    pub fn relinearisation_key(&self, level: usize, rng: &mut (impl Rng + CryptoRng)) -> Packed {
        let square = self.values.map(|row| Rns::products(&row.prime, &[[&self.values; 2]]));
        self.switching_key(Kind::Relinearisation, square.into(), level, rng)
    }

    /// The key for rotating ciphertexts of up to `level` by `steps`.
    pub fn rotation_key(
        &self,
        steps: usize,
        level: usize,
        rng: &mut (impl Rng + CryptoRng),
    ) -> Packed {
        let steps = steps % self.context.slots();
        let rotated = self.values.permuted(&self.context.rotation(steps));
        self.switching_key(Kind::Rotation(steps as u16), rotated.into(), level, rng)
    }

    /// Sample `j` hides `other` times the special prime, in row `j` alone.
    fn switching_key(
        &self,
        kind: Kind,
        other: Zeroizing<Rns>,
        level: usize,
        rng: &mut (impl Rng + CryptoRng),
    ) -> Packed {
        let level = level.min(self.context.depth());
        let (primes, other) = (self.context.extended(level), Zeroizing::new(other.coefficients()));
        let sample = |digit: usize| {
            let (seed, mut body) = self.sample(&primes, rng);
            body.0[digit]
                .add_multiple(&other.0[digit].entries, self.context.special().value as f64);
            (seed, body)
        };
        let (seeds, bodies): (_, Vec<_>) = (0..=level).map(sample).unzip();
        Packed::new(&self.context, kind, seeds, &bodies)
    }

    /// Encrypts `values` in the first slots, and zero in the rest.
    pub fn encrypt(
        &self,
        values: &[f64],
        rng: &mut (impl Rng + CryptoRng),
    ) -> Result<Packed, Error> {
        let (seed, mut body) = self.sample(self.context.chain(self.context.depth()), rng);
        body.add_multiple(&Zeroizing::new(self.context.embed(&widened(values))?), 1.0);
        Ok(Packed::new(&self.context, Kind::SeededCiphertext, vec![seed], &[body]))
    }

    /// Every slot over `divisor`, rounded to `decimals` places.
    ///
    /// What lies below a result's accuracy is noise, and noise reveals the key to whoever has the
    /// ciphertext. Ask for no more places than the computation's error bound leaves exact.
    pub fn decrypt(
        &self,
        ciphertext: &Ciphertext,
        divisor: f64,
        decimals: i8,
    ) -> Result<Vec<f64>, Error> {
        self.context.check_same(&ciphertext.context)?;
        let noisy = ciphertext.parts[0].map(|row| {
            let mut row = Zeroizing::new(row.clone());
            if let Some(mask) = ciphertext.parts.get(1) {
                let (mask, secret) = (mask.row(&row.prime), self.values.row(&row.prime));
                row.add_product(mask, secret);
            }
            row.coefficients()
        });
        let unit = 10f64.powi(decimals.unsigned_abs().into());
        let round = |value: f64| match decimals {
            0.. => (value * unit).round() / unit,
            _ => (value / unit).round() * unit,
        };
        // Adding zero clears the sign of a negative zero, which is the sign of the noise.
        Ok(self.context.extract(noisy).iter().map(|value| round(value / divisor) + 0.0).collect())
    }
}

impl TryFrom<&Packed> for PublicKey {
    type Error = Error;

    fn try_from(packed: &Packed) -> Result<Self, Error> {
        if packed.kind() != Kind::PublicKey || packed.level() != packed.context.depth() {
            return Err(Error::WrongKind(packed.kind()));
        }
        Ok(Self { context: packed.context.clone(), parts: packed.polys() })
    }
}

impl PublicKey {
    /// Encrypts `values` in the first slots, and zero in the rest.
    pub fn encrypt(
        &self,
        values: &[f64],
        rng: &mut (impl Rng + CryptoRng),
    ) -> Result<Packed, Error> {
        self.encrypt_precise(&widened(values), rng)
    }

    /// The same, for values that a double is too short for.
    pub fn encrypt_precise(
        &self,
        values: &[Precise],
        rng: &mut (impl Rng + CryptoRng),
    ) -> Result<Packed, Error> {
        let (context, u) = (&self.context, ternary(&self.context, rng));
        let mut part = |key: &Rns| {
            let error = Small::error(context.degree(), rng);
            let mut part = Zeroizing::new(transformed(&context.0.primes, &error));
            part.0
                .iter_mut()
                .zip(key.0.iter().zip(&u.0))
                .for_each(|(sum, (key, u))| sum.add_product(key, u));
            // Dividing by the special prime leaves only the noise of rounding.
            part.divided_by_last(1).coefficients()
        };
        let mut parts = Vec::from_iter(self.parts.iter().map(&mut part));
        parts[0].add_multiple(&Zeroizing::new(context.embed(values)?), 1.0);
        Ok(Packed::new(context, Kind::Ciphertext, Vec::new(), &parts))
    }
}
