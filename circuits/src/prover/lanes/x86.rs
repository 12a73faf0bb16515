//! The instructions of AVX2 and of AVX-512 IFMA.

use super::limbs::{WIDEST, Words};
use core::arch::x86_64::{__m256i, __m512i};
use pulp::{cast, x86::V3};

pulp::simd_type! {
    pub struct Ifma {
        pub avx512f: "avx512f",
        pub avx512ifma: "avx512ifma",
    }
}

/// Four lanes. A word holds the sum of 18 whole products of 29-bit limbs.
impl Words for V3 {
    const COUNT: usize = 4;
    const BITS: usize = 29;
    type Word = __m256i;

    #[inline(always)]
    fn run<T>(self, work: impl FnOnce() -> T) -> T {
        self.vectorize(work)
    }

    #[inline(always)]
    fn read(self, lanes: [u64; WIDEST]) -> __m256i {
        cast::<_, [__m256i; 2]>(lanes)[0]
    }

    #[inline(always)]
    fn write(self, word: __m256i) -> [u64; WIDEST] {
        cast([word; 2])
    }

    #[inline(always)]
    fn add(self, left: __m256i, right: __m256i) -> __m256i {
        self.avx2._mm256_add_epi64(left, right)
    }

    #[inline(always)]
    fn sub(self, left: __m256i, right: __m256i) -> __m256i {
        self.avx2._mm256_sub_epi64(left, right)
    }

    #[inline(always)]
    fn and(self, left: __m256i, right: __m256i) -> __m256i {
        self.avx2._mm256_and_si256(left, right)
    }

    #[inline(always)]
    fn shift(self, word: __m256i, bits: isize) -> __m256i {
        let count = self.splat(bits.unsigned_abs() as u64);
        match bits {
            0.. => self.avx2._mm256_sllv_epi64(word, count),
            _ => self.avx2._mm256_srlv_epi64(word, count),
        }
    }

    #[inline(always)]
    fn mul_add(self, [low, high]: [__m256i; 2], left: __m256i, right: __m256i) -> [__m256i; 2] {
        [self.add(low, self.avx2._mm256_mul_epu32(left, right)), high]
    }
}

/// Eight lanes, with each half of a product of 52-bit limbs in one instruction.
impl Words for Ifma {
    const COUNT: usize = 8;
    const BITS: usize = 52;
    type Word = __m512i;

    #[inline(always)]
    fn run<T>(self, work: impl FnOnce() -> T) -> T {
        self.vectorize(work)
    }

    #[inline(always)]
    fn read(self, lanes: [u64; WIDEST]) -> __m512i {
        cast(lanes)
    }

    #[inline(always)]
    fn write(self, word: __m512i) -> [u64; WIDEST] {
        cast(word)
    }

    #[inline(always)]
    fn add(self, left: __m512i, right: __m512i) -> __m512i {
        self.avx512f._mm512_add_epi64(left, right)
    }

    #[inline(always)]
    fn sub(self, left: __m512i, right: __m512i) -> __m512i {
        self.avx512f._mm512_sub_epi64(left, right)
    }

    #[inline(always)]
    fn and(self, left: __m512i, right: __m512i) -> __m512i {
        self.avx512f._mm512_and_si512(left, right)
    }

    #[inline(always)]
    fn shift(self, word: __m512i, bits: isize) -> __m512i {
        let count = self.splat(bits.unsigned_abs() as u64);
        match bits {
            0.. => self.avx512f._mm512_sllv_epi64(word, count),
            _ => self.avx512f._mm512_srlv_epi64(word, count),
        }
    }

    #[inline(always)]
    fn mul_add(self, [low, high]: [__m512i; 2], left: __m512i, right: __m512i) -> [__m512i; 2] {
        [
            self.avx512ifma._mm512_madd52lo_epu64(low, left, right),
            self.avx512ifma._mm512_madd52hi_epu64(high, left, right),
        ]
    }
}
