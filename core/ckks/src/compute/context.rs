//! A parameter set, and the tables that follow from it.

use super::{
    Error,
    encoder::Encoder,
    modular, ntt,
    row::Prime,
    vectors::{MAX_BITS, Vectors},
};
use crate::security::most_bits;
use std::{collections::HashMap, sync::Arc};
use tfhe_ntt::prime::largest_prime_in_arithmetic_progression64;

/// With fewer, the primes lie too far from their power of two for the scales to stay near it.
const MIN_BITS: u32 = 30;

/// A parameter set. Clones share their tables.
#[derive(Clone)]
pub struct Context(pub(super) Arc<Tables>);

pub(super) struct Tables {
    pub degree: usize,
    /// The chain, then the special prime.
    pub primes: Vec<Arc<Prime>>,
    /// The scale of each level.
    scales: Vec<f64>,
    lanes: usize,
    pub encoder: Encoder,
}

impl Context {
    /// The parameters of ring `degree` with primes of the sizes in `chain`, and a special prime of
    /// `special` bits for key switching.
    ///
    /// All of the chain but its first prime have one size, and each allows one multiplication. Every
    /// scale has that size too. A result must stay below its level's primes over twice its scale.
    pub fn new(degree: usize, chain: &[u32], special: u32) -> Result<Self, Error> {
        Self::on(Vectors::widest(), degree, chain, special)
    }

    pub(super) fn on(
        vectors: Vectors,
        degree: usize,
        chain: &[u32],
        special: u32,
    ) -> Result<Self, Error> {
        let most = most_bits(degree).ok_or(Error::Degree(degree))?.into();
        let sizes = [chain, &[special]].concat();
        let bits = sizes.iter().copied().map(u64::from).sum();
        if bits > most {
            return Err(Error::Insecure { bits, most });
        }
        let [first, scale, rest @ ..] = chain else {
            return Err(Error::Chain("it needs two primes or more"));
        };
        for (holds, why) in [
            (
                sizes.iter().all(|size| (MIN_BITS..=MAX_BITS).contains(size)),
                "a prime has 30 to 50 bits",
            ),
            (
                rest.iter().all(|size| size == scale),
                "all primes after the first must have one size",
            ),
            (first >= scale, "the first prime must be as large as the others"),
            (special >= *first, "the special prime must be as large as the first"),
        ] {
            holds.then_some(()).ok_or(Error::Chain(why))?;
        }

        let primes = choose_primes(degree, &sizes)
            .ok_or(Error::Chain("it has too few primes of that size"))?;
        // A product of two operands at one level's scale, once rescaled, is at the next one's.
        let mut scales = vec![primes[chain.len() - 1] as f64; chain.len()];
        for level in (1..chain.len()).rev() {
            scales[level - 1] = scales[level] * scales[level] / primes[level] as f64;
        }
        // Each level doubles the scale's distance from the primes.
        if scales[0] < (1u64 << (scale - 1)) as f64 {
            return Err(Error::Chain("it is too long for primes this small"));
        }
        let primes = primes.into_iter().map(|value| Prime::new(value, degree, vectors).into());
        let (primes, lanes, encoder) = (primes.collect(), vectors.lanes(), Encoder::new(degree));
        Ok(Self(Arc::new(Tables { degree, primes, scales, lanes, encoder })))
    }

    /// The ring's degree.
    pub fn degree(&self) -> usize {
        self.0.degree
    }

    /// How many values a ciphertext holds.
    pub fn slots(&self) -> usize {
        self.0.degree / 2
    }

    /// The level of a fresh ciphertext: how many multiplications in a row it allows.
    pub fn depth(&self) -> usize {
        self.0.primes.len() - 2
    }

    /// The chain's primes, then the special one.
    pub fn primes(&self) -> impl Iterator<Item = u64> {
        self.0.primes.iter().map(|prime| prime.value)
    }

    /// The bits in the vectors that this processor computes with.
    pub fn vector_bits(&self) -> usize {
        64 * self.0.lanes
    }

    /// The rotations that summing all slots takes.
    pub fn rotations_for_sums(&self) -> impl Iterator<Item = usize> + use<> {
        (0..self.slots().ilog2()).map(|bit| 1 << bit)
    }

    /// The integer that stands for `real` at `level`.
    pub fn constant(&self, real: f64, level: usize) -> f64 {
        (real * self.scale(level)).round()
    }

    /// The integer that multiplies a value at the level `from` by `real`, if the product is then
    /// rescaled from just above the level `to`.
    pub fn multiplier(&self, real: f64, from: usize, to: usize) -> f64 {
        (real * (self.scale(to) / self.scale(from) * self.0.primes[to + 1].value as f64)).round()
    }

    /// What values at `level` are multiplied by, to the precision of a double.
    pub fn scale(&self, level: usize) -> f64 {
        self.0.scales[level]
    }

    /// The primes of `level`.
    pub(super) fn chain(&self, level: usize) -> &[Arc<Prime>] {
        &self.0.primes[..=level]
    }

    pub(super) fn special(&self) -> &Arc<Prime> {
        &self.0.primes[self.depth() + 1]
    }

    /// The primes of `level`, then the special one.
    pub(super) fn extended(&self, level: usize) -> Vec<Arc<Prime>> {
        self.chain(level).iter().chain([self.special()]).cloned().collect()
    }

    pub(super) fn check_same(&self, other: &Self) -> Result<(), Error> {
        let is_same = self.0.degree == other.0.degree && self.primes().eq(other.primes());
        is_same.then_some(()).ok_or(Error::ForeignParameters)
    }

    /// For each value of a polynomial whose slots are rotated by `steps`, where it lay before.
    pub(super) fn rotation(&self, steps: usize) -> Vec<usize> {
        let Tables { degree, lanes, .. } = *self.0;
        let (power, mut sources) = (modular::rotation_power(steps, degree), vec![0; degree]);
        let place = |root: usize| ntt::position(modular::reversed(root / 2, degree), lanes);
        for root in (1..2 * degree).step_by(2) {
            sources[place(root)] = place((root * power) & (2 * degree - 1));
        }
        sources
    }
}

/// The largest primes of these sizes that have an NTT, each different from those before it.
fn choose_primes(degree: usize, sizes: &[u32]) -> Option<Vec<u64>> {
    let mut ceilings = HashMap::new();
    let choose = |&bits: &u32| {
        let ceiling = ceilings.entry(bits).or_insert(1 << bits);
        let (step, floor) = (2 * degree as u64, 1 << (bits - 1));
        *ceiling = largest_prime_in_arithmetic_progression64(step, 1, floor, *ceiling - 1)?;
        Some(*ceiling)
    };
    sizes.iter().map(choose).collect()
}
