//! [`Vector`] as plain words, for any processor.

use std::array::from_fn;

use super::vector::{Vector, operator};

#[derive(Clone, Copy)]
pub(super) struct Portable([u64; 4]);

operator!(Portable: BitAnd::bitand, |a, b| from_fn(|i| a[i] & b[i]));
operator!(Portable: BitOr::bitor, |a, b| from_fn(|i| a[i] | b[i]));
operator!(Portable: BitXor::bitxor, |a, b| from_fn(|i| a[i] ^ b[i]));

impl Portable {
    #[inline(always)]
    fn by_bytes(self, other: Self, combine: impl Fn(u8, u8) -> u8) -> Self {
        let [a, b]: [[u8; 32]; 2] = [self.0, other.0].map(bytemuck::cast);
        Portable(bytemuck::cast::<[u8; 32], _>(from_fn(|i| combine(a[i], b[i]))))
    }
}

impl Vector for Portable {
    #[inline(always)]
    fn from_words(words: [u64; 4]) -> Self {
        Portable(words)
    }

    #[inline(always)]
    fn words(self) -> [u64; 4] {
        self.0
    }

    #[inline(always)]
    fn shift_up(self, bits: u32) -> Self {
        Portable(self.0.map(|word| word << bits))
    }

    #[inline(always)]
    fn shift_down(self, bits: u32) -> Self {
        Portable(self.0.map(|word| word >> bits))
    }

    #[inline(always)]
    fn shuffle_bytes(self, indices: Self) -> Self {
        let bytes = self.0.map(u64::to_le_bytes);
        Portable(from_fn(|word| {
            let lane = &bytes.as_flattened()[word / 2 * 16..][..16];
            u64::from_le_bytes(indices.0[word].to_le_bytes().map(|i| lane[usize::from(i % 16)]))
        }))
    }

    #[inline(always)]
    fn add_bytes(self, other: Self) -> Self {
        self.by_bytes(other, u8::wrapping_add)
    }

    #[inline(always)]
    fn min_bytes(self, other: Self) -> Self {
        self.by_bytes(other, u8::min)
    }

    #[inline(always)]
    fn top_bits(self) -> u32 {
        // The product has each byte's top bit in a place of its own in the highest byte.
        let gather =
            |word: u64| (word & 0x8080_8080_8080_8080).wrapping_mul(0x0002_0408_1020_4081) >> 56;
        u32::from_le_bytes(self.0.map(|word| gather(word) as u8))
    }

    #[inline(always)]
    fn is_zero(self) -> bool {
        self.0 == [0; 4]
    }

    #[inline(always)]
    fn prefetch(_: &u64) {}
}
