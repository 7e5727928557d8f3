//! [`Vector`] in AVX2 registers.
//!
//! The type is private to this file and is named only in [`Available::run`], so none of its
//! methods can run unless the processor has been found to support them.
#![allow(unsafe_code)]

use std::arch::x86_64::*;

use super::vector::{Kernel, Vector, operator};

/// Proof that this processor has the instructions that the kernels use.
pub(super) struct Available(());

impl Available {
    #[inline]
    pub(super) fn detect() -> Option<Self> {
        let found = is_x86_feature_detected!("avx2")
            && is_x86_feature_detected!("bmi1")
            && is_x86_feature_detected!("bmi2")
            && is_x86_feature_detected!("popcnt");
        found.then_some(Available(()))
    }

    #[inline]
    pub(super) fn run<K: Kernel>(self, kernel: K) -> K::Output {
        #[target_feature(enable = "avx2,bmi1,bmi2,popcnt")]
        fn with_features<K: Kernel>(kernel: K) -> K::Output {
            kernel.run::<Avx2>()
        }
        // SAFETY: `self` exists only if those features were detected.
        unsafe { with_features(kernel) }
    }
}

#[derive(Clone, Copy)]
struct Avx2(__m256i);

/// Calls an intrinsic that needs AVX2 and touches no memory.
macro_rules! avx2 {
    ($call:expr) => {
        // SAFETY: `Avx2` is used only after detection, as the module comment explains.
        unsafe { $call }
    };
}

operator!(Avx2: BitAnd::bitand, |a, b| avx2!(_mm256_and_si256(a, b)));
operator!(Avx2: BitOr::bitor, |a, b| avx2!(_mm256_or_si256(a, b)));
operator!(Avx2: BitXor::bitxor, |a, b| avx2!(_mm256_xor_si256(a, b)));

impl Vector for Avx2 {
    #[inline(always)]
    fn from_words(words: [u64; 4]) -> Self {
        Avx2(bytemuck::cast(words))
    }

    #[inline(always)]
    fn from_lanes(low: [u64; 2], high: [u64; 2]) -> Self {
        let (low, high) = (bytemuck::cast(low), bytemuck::cast(high));
        Avx2(avx2!(_mm256_set_m128i(high, low)))
    }

    #[inline(always)]
    fn words(self) -> [u64; 4] {
        bytemuck::cast(self.0)
    }

    #[inline(always)]
    fn shift_up(self, bits: u32) -> Self {
        Avx2(avx2!(_mm256_sll_epi64(self.0, _mm_cvtsi32_si128(bits as i32))))
    }

    #[inline(always)]
    fn shift_down(self, bits: u32) -> Self {
        Avx2(avx2!(_mm256_srl_epi64(self.0, _mm_cvtsi32_si128(bits as i32))))
    }

    #[inline(always)]
    fn shuffle_bytes(self, indices: Self) -> Self {
        Avx2(avx2!(_mm256_shuffle_epi8(self.0, indices.0)))
    }

    #[inline(always)]
    fn add_bytes(self, other: Self) -> Self {
        Avx2(avx2!(_mm256_add_epi8(self.0, other.0)))
    }

    #[inline(always)]
    fn min_bytes(self, other: Self) -> Self {
        Avx2(avx2!(_mm256_min_epu8(self.0, other.0)))
    }

    #[inline(always)]
    fn min_halfwords(self, other: Self) -> Self {
        Avx2(avx2!(_mm256_min_epu16(self.0, other.0)))
    }

    #[inline(always)]
    fn least_halfword(self) -> u16 {
        let [low, high]: [__m128i; 2] = bytemuck::cast(self.0);
        avx2!(_mm_cvtsi128_si32(_mm_minpos_epu16(_mm_min_epu16(low, high)))) as u16
    }

    #[inline(always)]
    fn top_bits(self) -> u32 {
        avx2!(_mm256_movemask_epi8(self.0)) as u32
    }

    #[inline(always)]
    fn is_zero(self) -> bool {
        avx2!(_mm256_testz_si256(self.0, self.0)) != 0
    }

    #[inline(always)]
    fn prefetch_all<'a>(words: impl Iterator<Item = &'a u64>) {
        // The second cache can wait for more lines at once than the first.
        for word in words {
            avx2!(_mm_prefetch::<_MM_HINT_T1>(std::ptr::from_ref(word).cast()));
        }
    }

    #[inline(always)]
    fn prefetch(word: &u64) {
        avx2!(_mm_prefetch::<_MM_HINT_T0>(std::ptr::from_ref(word).cast()));
    }
}
