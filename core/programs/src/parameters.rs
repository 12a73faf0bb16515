//! The parameter sets that programs use, and how a run's rows fill ciphertexts under them.

use tacit_ckks::security::{DEGREES, most_bits};
use tacit_protocol::wire_types;

/// The sizes of primes. Scales drift too far over a chain of smaller ones.
const BITS: core::ops::RangeInclusive<u32> = 35..=50;
/// The greatest boost of a program with one reader. A joint program also has a flood to afford.
const MAX_BOOST: u8 = 24;

wire_types! {
    /// One of the secure parameter sets. All its primes are as large as security allows.
    #[derive(Copy, PartialOrd, Ord)]
    pub struct Parameters {
        /// The ring's degree.
        pub degree: u32,
        /// Primes in the chain. One more serves for switching keys.
        pub chain: u8,
        /// Inputs are encoded at two to this power times their value, which shrinks all noise alike.
        pub boost: u8,
    }
}

/// The size of one run.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shape {
    /// Its rows.
    pub rows: u32,
    /// The ciphertexts in each of its columns. Each party's rows start a new one.
    pub chunks: u32,
}

impl Parameters {
    /// Every set, the cheapest first.
    pub fn all() -> impl Iterator<Item = Self> {
        Self::boosted_up_to(MAX_BOOST)
    }

    pub(crate) fn boosted_up_to(most: u8) -> impl Iterator<Item = Self> {
        let sizes =
            DEGREES.into_iter().flat_map(|degree| (2..16).map(move |chain| (degree, chain)));
        let boosted = move |(degree, chain)| {
            (0..=most).map(move |boost| Self { degree: degree as u32, chain, boost })
        };
        sizes.flat_map(boosted).filter(|parameters| BITS.contains(&parameters.bits()))
    }

    pub(crate) fn is_valid(self) -> bool {
        self.chain >= 2 && self.boost <= MAX_BOOST && BITS.contains(&self.bits())
    }

    /// Bits in each prime.
    pub fn bits(self) -> u32 {
        let most = most_bits(self.degree as usize).unwrap_or(0);
        (most / (u32::from(self.chain) + 1)).min(*BITS.end())
    }

    /// Rows in one ciphertext.
    pub fn slots(self) -> u32 {
        self.degree / 2
    }

    /// The level of an input.
    pub fn top_level(self) -> u8 {
        self.chain.saturating_sub(1)
    }

    /// The shape of a run whose parties bring these many rows.
    pub fn shape(self, parts: &[u32]) -> Shape {
        let total = |each: &dyn Fn(u32) -> u32| {
            parts.iter().map(|&rows| each(rows)).fold(0, u32::saturating_add)
        };
        Shape {
            rows: total(&|rows| rows),
            chunks: total(&|rows| rows.div_ceil(self.slots().max(1))),
        }
    }

    /// The scheme's tables, which are built once for each set.
    #[cfg(feature = "std")]
    pub fn context(self) -> tacit_ckks::compute::Context {
        use std::{collections::BTreeMap, sync::Mutex};
        use tacit_ckks::compute::Context;

        static BUILT: Mutex<BTreeMap<(u32, u8), Context>> = Mutex::new(BTreeMap::new());
        let build = || {
            Context::new(self.degree as usize, &vec![self.bits(); self.chain.into()], self.bits())
                .expect("every valid set builds")
        };
        let mut built = BUILT.lock().unwrap_or_else(std::sync::PoisonError::into_inner);
        built.entry((self.degree, self.chain)).or_insert_with(build).clone()
    }
}

impl Shape {
    /// Slots in a column that hold no row.
    pub(crate) fn padding(self, parameters: Parameters) -> f64 {
        f64::from(self.chunks) * f64::from(parameters.slots()) - f64::from(self.rows)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_set_builds_with_a_modulus_near_its_nominal_size() {
        let sets = Vec::from_iter(Parameters::all().filter(|set| set.boost == 0));
        assert_eq!(sets.len(), 4 + 10);
        for set in sets {
            let bits: f64 = set.context().primes().map(|prime| (prime as f64).log2()).sum();
            assert!(f64::from(set.bits() * (u32::from(set.chain) + 1)) - bits < 0.01);
        }
    }
}
