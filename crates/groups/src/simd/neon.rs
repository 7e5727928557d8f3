//! [`Vector`] in two NEON registers, one for each lane.
//!
//! The module is compiled only for little-endian targets on which every processor has NEON.
#![allow(unsafe_code)]

use std::arch::aarch64::*;

use bytemuck::cast;

use super::vector::{Vector, operator};

#[derive(Clone, Copy)]
pub(super) struct Neon([uint8x16_t; 2]);

/// Calls intrinsics that need NEON and touch no memory.
macro_rules! neon {
    ($call:expr) => {
        // SAFETY: the target has NEON, as the module comment explains.
        unsafe { $call }
    };
}

/// Applies such an intrinsic to each lane of two vectors.
macro_rules! by_lanes {
    ($intrinsic:ident, $a:expr, $b:expr) => {
        neon!([$intrinsic($a[0], $b[0]), $intrinsic($a[1], $b[1])])
    };
}

operator!(Neon: BitAnd::bitand, |a, b| by_lanes!(vandq_u8, a, b));
operator!(Neon: BitOr::bitor, |a, b| by_lanes!(vorrq_u8, a, b));
operator!(Neon: BitXor::bitxor, |a, b| by_lanes!(veorq_u8, a, b));

impl Neon {
    /// Shifts each word up, or down by a negative count.
    #[inline(always)]
    fn shift(self, bits: i64) -> Self {
        let (words, counts): ([uint64x2_t; 2], [int64x2_t; 2]) = (cast(self.0), cast([bits; 4]));
        Neon(cast(by_lanes!(vshlq_u64, words, counts)))
    }
}

impl Vector for Neon {
    #[inline(always)]
    fn from_words(words: [u64; 4]) -> Self {
        Neon(cast(words))
    }

    #[inline(always)]
    fn words(self) -> [u64; 4] {
        cast(self.0)
    }

    #[inline(always)]
    fn shift_up(self, bits: u32) -> Self {
        self.shift(bits.into())
    }

    #[inline(always)]
    fn shift_down(self, bits: u32) -> Self {
        self.shift(-i64::from(bits))
    }

    #[inline(always)]
    fn shuffle_bytes(self, indices: Self) -> Self {
        Neon(by_lanes!(vqtbl1q_u8, self.0, indices.0))
    }

    #[inline(always)]
    fn add_bytes(self, other: Self) -> Self {
        Neon(by_lanes!(vaddq_u8, self.0, other.0))
    }

    #[inline(always)]
    fn min_bytes(self, other: Self) -> Self {
        Neon(by_lanes!(vminq_u8, self.0, other.0))
    }

    #[inline(always)]
    fn top_bits(self) -> u32 {
        // A byte whose top bit is set keeps its place value, and three pairwise sums add up eights.
        let [tops, values] = [0x8080_8080_8080_8080, 0x8040_2010_0804_0201].map(Self::splat);
        let [low, high] = (Neon(by_lanes!(vtstq_u8, self.0, tops.0)) & values).0;
        let twos = neon!(vpaddq_u8(low, high));
        let fours = neon!(vpaddq_u8(twos, twos));
        cast::<_, [u32; 4]>(neon!(vpaddq_u8(fours, fours)))[0]
    }

    #[inline(always)]
    fn is_zero(self) -> bool {
        neon!(vmaxvq_u32(cast(vorrq_u8(self.0[0], self.0[1])))) == 0
    }

    #[inline(always)]
    fn prefetch(word: &u64) {
        // SAFETY: `prfm` is only a hint. It cannot fault, and changes no memory, stack or flag.
        unsafe {
            std::arch::asm!("prfm pldl1keep, [{}]", in(reg) word, options(readonly, nostack, preserves_flags));
        }
    }
}
