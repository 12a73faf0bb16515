//! The instructions of AVX2 and of AVX-512 IFMA.

use super::{WIDEST, limbs::Words};
use core::arch::x86_64::{__m256i, __m512i, _MM_HINT_T0};
use pulp::{cast, core_arch::x86::Sse, x86::V3};

pulp::simd_type! {
    pub struct Ifma {
        pub avx512f: "avx512f",
        pub avx512ifma: "avx512ifma",
    }
}

/// Four lanes, with a whole product of 29-bit limbs in one word.
impl Words for V3 {
    const COUNT: usize = 4;
    const BITS: usize = 29;
    const IS_ROOMY: bool = true;
    type Word = __m256i;

    /// If LLVM moved the reads out of the product's loop, it would forget that the limbs have 32
    /// bits, and multiply their high halves too.
    #[inline(always)]
    fn factor<const N: usize>(limbs: &[__m256i; N]) -> &[__m256i; N] {
        core::hint::black_box(limbs)
    }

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
    const IS_ROOMY: bool = false;
    type Word = __m512i;

    #[inline(always)]
    fn factor<const N: usize>(limbs: &[__m512i; N]) -> &[__m512i; N] {
        limbs
    }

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

#[inline(always)]
pub fn prefetch<T>(value: &T) {
    const LINE: usize = 64;
    let (Some(sse), start) = (Sse::try_new(), core::ptr::from_ref(value).cast::<i8>()) else {
        return;
    };
    for offset in (0..size_of::<T>()).step_by(LINE).chain([size_of::<T>() - 1]) {
        sse._mm_prefetch::<_MM_HINT_T0>(start.wrapping_add(offset));
    }
}

/// Whether this is an AMD processor before Zen 3, where scalar products beat those of AVX2.
pub fn has_slow_avx2() -> bool {
    use std::{arch::x86_64::__cpuid, sync::LazyLock};
    // A virtual machine traps the instruction.
    static IS_SLOW: LazyLock<bool> =
        LazyLock::new(|| is_before_zen_3(__cpuid(0).ebx, __cpuid(1).eax));
    *IS_SLOW
}

fn is_before_zen_3(vendor: u32, signature: u32) -> bool {
    let family = ((signature >> 8) & 0xf) + ((signature >> 20) & 0xff);
    vendor.to_le_bytes() == *b"Auth" && family < 0x19
}

#[cfg(test)]
#[test]
fn only_early_amd_processors_go_without_avx2() {
    let [amd, intel] = [*b"Auth", *b"Genu"].map(u32::from_le_bytes);
    let processors = [(amd, 0x0080_0f12), (amd, 0x00a0_0f11), (intel, 0x0005_0654)];
    assert_eq!(processors.map(|(vendor, id)| is_before_zen_3(vendor, id)), [true, false, false]);
}
