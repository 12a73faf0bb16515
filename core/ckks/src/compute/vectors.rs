//! Exact modular arithmetic on vectors of doubles.
//!
//! AVX2 has no wide integer product, but a fused multiply-add recovers the low half of a double's
//! product exactly. Every double here holds an integer, so results are the same on every machine.
//! Nothing branches on an operand.

use pulp::Simd;

/// The largest prime has this many bits, so a double holds any integer up to eight times a prime.
pub const MAX_BITS: u32 = 50;
/// Adding and subtracting this rounds a double of at most 2^51 to an integer.
pub const ROUNDER: f64 = (3u64 << 51) as f64;

/// The vector instructions in use.
#[derive(Clone, Copy, Debug)]
pub enum Vectors {
    None,
    #[cfg(target_arch = "x86_64")]
    Avx2(pulp::x86::V3),
    #[cfg(target_arch = "x86_64")]
    Avx512(pulp::x86::V4),
    /// AVX-512's layout, on any machine.
    #[cfg(test)]
    Emulated512,
}

/// Makes a closure `FnOnce`. Any other is called through a shim that the compiler may not inline,
/// and its vector instructions would then each be a call.
#[cfg(target_arch = "x86_64")]
#[inline(always)]
pub fn once<T, F: FnOnce() -> T>(closure: F) -> F {
    closure
}

/// Compiles `body` once for each of the [`Vectors`], and runs the one for `vectors`.
macro_rules! dispatch {
    ($vectors:expr, |$simd:ident| $body:expr) => {
        match $vectors {
            Vectors::None => dispatch!(@on pulp::Scalar, $simd, $body),
            #[cfg(target_arch = "x86_64")]
            Vectors::Avx2($simd) => $simd.vectorize(super::vectors::once(#[inline(always)] || $body)),
            #[cfg(target_arch = "x86_64")]
            Vectors::Avx512($simd) => $simd.vectorize(super::vectors::once(#[inline(always)] || $body)),
            #[cfg(test)]
            Vectors::Emulated512 => dispatch!(@on pulp::Scalar512b, $simd, $body),
        }
    };
    (@on $portable:expr, $simd:ident, $body:expr) => {{
        let $simd = $portable;
        $body
    }};
}
pub(super) use dispatch;

impl Vectors {
    /// The widest that this processor has.
    pub fn widest() -> Self {
        Self::available().last().unwrap_or(Self::None)
    }

    /// All that this processor has, narrowest first.
    pub fn available() -> impl Iterator<Item = Self> {
        [
            Some(Self::None),
            #[cfg(target_arch = "x86_64")]
            pulp::x86::V3::try_new().map(Self::Avx2),
            #[cfg(target_arch = "x86_64")]
            pulp::x86::V4::try_new().map(Self::Avx512),
        ]
        .into_iter()
        .flatten()
    }

    /// Doubles in one vector.
    pub fn lanes(self) -> usize {
        fn of<S: Simd>(_: S) -> usize {
            S::F64_LANES
        }
        dispatch!(self, |simd| of(simd))
    }
}

/// A centred multiplier, and its quotient by the prime.
pub type Factor<T> = [T; 2];

/// Arithmetic modulo a prime `q`. Bounds are in units of 2^50, and so at most in units of `q`.
#[derive(Clone, Copy)]
pub struct Field<S: Simd> {
    simd: S,
    prime: S::f64s,
    inverse: S::f64s,
    rounder: S::f64s,
}

impl<S: Simd> Field<S> {
    #[inline(always)]
    pub fn new(simd: S, prime: u64) -> Self {
        let prime = prime as f64;
        Self {
            simd,
            prime: simd.splat_f64s(prime),
            inverse: simd.splat_f64s(1.0 / prime),
            rounder: simd.splat_f64s(ROUNDER),
        }
    }

    #[inline(always)]
    pub fn view(self, row: &[f64]) -> &[S::f64s] {
        S::as_simd_f64s(row).0
    }

    #[inline(always)]
    pub fn view_mut(self, row: &mut [f64]) -> &mut [S::f64s] {
        S::as_mut_simd_f64s(row).0
    }

    #[inline(always)]
    pub fn splat(self, [value, quotient]: Factor<f64>) -> Factor<S::f64s> {
        [self.simd.splat_f64s(value), self.simd.splat_f64s(quotient)]
    }

    /// Does not reduce.
    #[inline(always)]
    pub fn add(self, left: S::f64s, right: S::f64s) -> S::f64s {
        self.simd.add_f64s(left, right)
    }

    /// Does not reduce.
    #[inline(always)]
    pub fn sub(self, left: S::f64s, right: S::f64s) -> S::f64s {
        self.simd.sub_f64s(left, right)
    }

    #[inline(always)]
    fn rounded_product(self, left: S::f64s, right: S::f64s) -> S::f64s {
        self.sub(self.simd.mul_add_f64s(left, right, self.rounder), self.rounder)
    }

    /// The one residue in `(-q/2, q/2)` of an integer below 4. The estimated quotient is off by less
    /// than `1/2q`, and no true one lies that near a half.
    #[inline(always)]
    pub fn reduce(self, value: S::f64s) -> S::f64s {
        self.simd.negate_mul_add_f64s(self.rounded_product(value, self.inverse), self.prime, value)
    }

    /// A residue of `value * factor`. For a `value` of `b`, at most 4, it is below `(1/2 + b/32) q`.
    #[inline(always)]
    pub fn times(self, value: S::f64s, [factor, quotient]: Factor<S::f64s>) -> S::f64s {
        let high = self.simd.mul_f64s(value, factor);
        let excess = self.simd.negate_mul_add_f64s(value, factor, high);
        let quotient = self.rounded_product(value, quotient);
        self.sub(self.simd.negate_mul_add_f64s(quotient, self.prime, high), excess)
    }

    /// The same for any `centred` multiplier, and below `(1/2 + b/8) q`.
    #[inline(always)]
    pub fn product(self, value: S::f64s, centred: S::f64s) -> S::f64s {
        self.times(value, [centred, self.simd.mul_f64s(centred, self.inverse)])
    }
}
