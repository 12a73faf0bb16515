//! Field arithmetic on several elements at once, in whatever vectors the processor has.

mod complex;
#[cfg(all(test, target_arch = "x86_64"))]
mod emulated;
#[cfg(target_arch = "x86_64")]
mod limbs;
mod single;
#[cfg(target_arch = "x86_64")]
mod x86;

use ark_ff::{Fp256, MontBackend};
use single::Single;

/// The most lanes in a vector.
const WIDEST: usize = 8;

type Prime<C> = Fp256<MontBackend<C, 4>>;

/// Arithmetic on `COUNT` elements of `F` at a time.
///
/// Results are not fully reduced. A vector is *tight* if it comes from `load`, a product or `reduce`,
/// and *loose* if it is the sum of two tight ones, or a tight one less either of those.
pub trait Lanes<F>: Copy + Send + Sync {
    const COUNT: usize;
    type Vector: Copy + Send + Sync;

    /// Runs `work` with the vector instructions enabled. Whatever uses them must be inlined into it.
    fn run<T>(self, work: impl FnOnce() -> T) -> T;
    /// Negates each element that comes with `true`.
    fn load_signed(self, lane: impl Fn(usize) -> (F, bool)) -> Self::Vector;
    fn store(self, vector: &Self::Vector, lane: impl FnMut(usize, F));
    fn add(self, left: &Self::Vector, right: &Self::Vector) -> Self::Vector;
    fn sub(self, left: &Self::Vector, right: &Self::Vector) -> Self::Vector;
    /// `left` may be loose.
    fn mul(self, left: &Self::Vector, right: &Self::Vector) -> Self::Vector;
    fn reduce(self, loose: &Self::Vector) -> Self::Vector;

    #[inline(always)]
    fn load(self, lane: impl Fn(usize) -> F) -> Self::Vector {
        self.load_signed(
            #[inline(always)]
            |at| (lane(at), false),
        )
    }

    #[inline(always)]
    fn square(self, tight: &Self::Vector) -> Self::Vector {
        self.mul(tight, tight)
    }
}

/// Starts to bring `value` into the cache, where the processor has a safe way to.
#[inline(always)]
pub fn prefetch<T>(#[cfg_attr(not(target_arch = "x86_64"), expect(unused_variables))] value: &T) {
    #[cfg(target_arch = "x86_64")]
    x86::prefetch(value);
}

/// The vector instructions in use.
#[derive(Clone, Copy)]
pub enum Vectors {
    None(Single),
    #[cfg(target_arch = "x86_64")]
    Avx2(limbs::Limbs<pulp::x86::V3, 9>),
    #[cfg(target_arch = "x86_64")]
    Ifma(limbs::Limbs<x86::Ifma, 5>),
}

/// Compiles `body` once for each of the [`Vectors`], and runs the one for `vectors`.
macro_rules! with_lanes {
    ($vectors:expr, |$lanes:ident| $body:expr) => {
        match $vectors {
            Vectors::None($lanes) => $body,
            #[cfg(target_arch = "x86_64")]
            Vectors::Avx2($lanes) => $body,
            #[cfg(target_arch = "x86_64")]
            Vectors::Ifma($lanes) => $body,
        }
    };
}
pub(crate) use with_lanes;

impl Vectors {
    /// The fastest that this processor has.
    pub fn fastest() -> Self {
        match Self::available().last() {
            #[cfg(target_arch = "x86_64")]
            Some(Self::Avx2(_)) if x86::has_slow_avx2() => Self::None(Single),
            widest => widest.unwrap_or(Self::None(Single)),
        }
    }

    /// All that this processor has, narrowest first.
    pub fn available() -> impl Iterator<Item = Self> {
        [
            Some(Self::None(Single)),
            #[cfg(target_arch = "x86_64")]
            pulp::x86::V3::try_new().map(limbs::Limbs).map(Self::Avx2),
            #[cfg(target_arch = "x86_64")]
            x86::Ifma::try_new().map(limbs::Limbs).map(Self::Ifma),
        ]
        .into_iter()
        .flatten()
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::None(_) => "none",
            #[cfg(target_arch = "x86_64")]
            Self::Avx2(_) => "AVX2",
            #[cfg(target_arch = "x86_64")]
            Self::Ifma(_) => "AVX-512 IFMA",
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use ark_bn254::{Fq, Fq2, Fr};
    use ark_ff::Field;
    use rand::{Rng, seq::SliceRandom};

    fn matches_arkworks<F: Field, L: Lanes<F>>(lanes: L) {
        let rng = &mut crate::tests::rng();
        // Elements are stored times 2^256, so these are the least and the greatest in memory.
        let unit = F::BasePrimeField::from(2).pow([256]).inverse().unwrap();
        let unit = F::from_base_prime_field_elems(vec![unit; F::extension_degree() as usize]);
        let mut pool = vec![F::ZERO, F::ONE, -F::ONE, unit.unwrap(), -unit.unwrap()];
        pool.extend((0..8).map(|_| F::rand(rng)));
        for _ in 0..2000 {
            let plain = [(); 4].map(|()| [(); 8].map(|()| *pool.choose(rng).unwrap()));
            let [a, b, c, d] = plain.map(|values| lanes.load(|lane| values[lane]));
            let signs: [bool; 8] = rng.r#gen();
            let signed = lanes.load_signed(|lane| (plain[0][lane], signs[lane]));
            lanes.store(&lanes.sub(&signed, &lanes.square(&b)), |lane, found| {
                let [a, b, ..] = plain.map(|values| values[lane]);
                assert_eq!(found, if signs[lane] { -a } else { a } - b.square());
            });

            let loose = lanes.sub(&a, &lanes.add(&b, &c));
            let product = lanes.mul(&loose, &d);
            let result = lanes.mul(&lanes.sub(&product, &product), &product);
            let result =
                lanes.reduce(&lanes.sub(&lanes.reduce(&loose), &lanes.add(&result, &product)));
            lanes.store(&result, |lane, found| {
                let [a, b, c, d] = plain.map(|values| values[lane]);
                assert_eq!(found, (a - b - c) * (F::ONE - d));
            });
        }
    }

    fn all_match_arkworks(lanes: impl Lanes<Fr> + Lanes<Fq> + Lanes<Fq2>) {
        matches_arkworks::<Fr, _>(lanes);
        matches_arkworks::<Fq, _>(lanes);
        matches_arkworks::<Fq2, _>(lanes);
    }

    #[test]
    fn every_field_matches_arkworks_in_every_kind_of_vector() {
        for vectors in Vectors::available() {
            with_lanes!(vectors, |lanes| all_match_arkworks(lanes));
        }
    }

    /// Most processors that run the tests have no IFMA.
    #[cfg(target_arch = "x86_64")]
    #[test]
    fn every_field_matches_arkworks_in_emulated_ifma() {
        all_match_arkworks(limbs::Limbs::<_, 5>(emulated::Ifma));
    }
}
