//! 256-bit vectors. A kernel is written once against [`Vector`], and [`run`] gives it AVX2 where
//! the processor has it and a portable twin elsewhere.
//!
//! Setting `ANTIPODE_PORTABLE` forces the twin.

#[cfg(target_arch = "x86_64")]
mod avx2;
mod portable;

use std::ops::{BitAnd, BitOr, BitXor};
use std::sync::LazyLock;

/// Four words, or two lanes of sixteen bytes with the least significant first.
///
/// Every function that is generic over this must be `#[inline(always)]`, or it is compiled
/// without the vector instructions and each operation becomes a call.
pub(crate) trait Vector:
    Copy + BitAnd<Output = Self> + BitOr<Output = Self> + BitXor<Output = Self>
{
    fn from_words(words: [u64; 4]) -> Self;
    fn from_lanes(low: [u64; 2], high: [u64; 2]) -> Self;
    fn words(self) -> [u64; 4];
    /// Shifts each word towards its high end.
    fn shift_up(self, bits: u32) -> Self;
    /// Shifts each word towards its low end.
    fn shift_down(self, bits: u32) -> Self;
    /// Byte `i` of each lane becomes that lane's byte `indices[i]`. Indices are below 16.
    fn shuffle_bytes(self, indices: Self) -> Self;
    /// Adds each pair of bytes, wrapping.
    fn add_bytes(self, other: Self) -> Self;
    /// The lesser of each pair of bytes.
    fn min_bytes(self, other: Self) -> Self;
    /// The top bit of each byte.
    fn top_bits(self) -> u32;
    fn is_zero(self) -> bool;
    /// Hints that `word` will be read soon.
    fn prefetch(word: &u64);

    #[inline(always)]
    fn splat(word: u64) -> Self {
        Self::from_words([word; 4])
    }

    /// The four words from `start` on.
    #[inline(always)]
    fn load(words: &[u64], start: usize) -> Self {
        Self::from_words(words[start..start + 4].try_into().expect("the range has four words"))
    }
}

/// Work that can be done with either kind of vector.
pub(crate) trait Kernel {
    type Output;
    fn run<V: Vector>(self) -> Self::Output;
}

static FORCE_PORTABLE: LazyLock<bool> =
    LazyLock::new(|| std::env::var_os("ANTIPODE_PORTABLE").is_some_and(|value| !value.is_empty()));

/// Runs `kernel` with the best vectors that this processor has.
#[inline]
pub(crate) fn run<K: Kernel>(kernel: K) -> K::Output {
    #[cfg(target_arch = "x86_64")]
    if let Some(proof) = avx2::Available::detect().filter(|_| !*FORCE_PORTABLE) {
        return proof.run(kernel);
    }
    kernel.run::<portable::Words>()
}

/// Transposes four 64×64 bit matrices at once, one in each word of the vectors: bit `c` of
/// `rows[r]` changes places with bit `r` of `rows[c]`.
#[inline(always)]
pub(crate) fn transpose<V: Vector>(rows: &mut [[u64; 4]; 64]) {
    // Two passes of three stages each, so that eight rows at a time stay in registers.
    for first in 0..8 {
        let masks = [0x0000_0000_ffff_ffff, 0x0000_ffff_0000_ffff, 0x00ff_00ff_00ff_00ff];
        exchange_eight::<V, 8>(rows, first, masks);
    }
    for first in (0..64).step_by(8) {
        let masks = [0x0f0f_0f0f_0f0f_0f0f, 0x3333_3333_3333_3333, 0x5555_5555_5555_5555];
        exchange_eight::<V, 1>(rows, first, masks);
    }
}

#[inline(always)]
fn exchange_eight<V: Vector, const STRIDE: usize>(
    rows: &mut [[u64; 4]; 64],
    first: usize,
    masks: [u64; 3],
) {
    let mut eight = [V::splat(0); 8];
    for (i, row) in eight.iter_mut().enumerate() {
        *row = V::from_words(rows[first + i * STRIDE]);
    }
    exchange(&mut eight, [0, 1, 2, 3], 4, STRIDE, masks[0]);
    exchange(&mut eight, [0, 1, 4, 5], 2, STRIDE, masks[1]);
    exchange(&mut eight, [0, 2, 4, 6], 1, STRIDE, masks[2]);
    for (i, row) in eight.iter().enumerate() {
        rows[first + i * STRIDE] = row.words();
    }
}

/// Swaps the off-diagonal squares between each row in `lower` and the one `gap` after it.
#[inline(always)]
fn exchange<V: Vector>(rows: &mut [V; 8], lower: [usize; 4], gap: usize, stride: usize, mask: u64) {
    let bits = (gap * stride) as u32;
    for i in lower {
        let swapped = (rows[i].shift_down(bits) ^ rows[i + gap]) & V::splat(mask);
        rows[i] = rows[i] ^ swapped.shift_up(bits);
        rows[i + gap] = rows[i + gap] ^ swapped;
    }
}

/// The positions of the set bits of a word, lowest first.
#[inline(always)]
pub(crate) fn set_bits(mut word: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let bit = (word != 0).then(|| word.trailing_zeros() as usize)?;
        word &= word - 1;
        Some(bit)
    })
}

/// The number of set bits in some words.
#[inline(always)]
pub(crate) fn count_bits(words: &[u64]) -> u32 {
    let mut count = 0;
    for word in words {
        count += word.count_ones();
    }
    count
}

#[cfg(test)]
mod tests {
    use rand::{RngExt, SeedableRng};

    use super::*;

    #[derive(Clone, Copy)]
    struct Everything([[u64; 4]; 64]);

    impl Kernel for Everything {
        type Output = ([[u64; 4]; 64], [[u64; 4]; 6]);

        fn run<V: Vector>(mut self) -> Self::Output {
            let (a, b) = (V::from_words(self.0[0]), V::from_words(self.0[1]));
            assert!(V::splat(0).is_zero() && !V::from_words([0, 0, 0, 1]).is_zero());
            let others = [
                a.shuffle_bytes(b & V::splat(0x0f0f_0f0f_0f0f_0f0f)),
                a.shift_up(27) | b.shift_down(5),
                V::from_lanes([1, 2], [3, 4]),
                a.add_bytes(b),
                a.min_bytes(b),
                V::splat(a.top_bits().into()),
            ];
            transpose::<V>(&mut self.0);
            (self.0, others.map(V::words))
        }
    }

    #[test]
    fn both_kinds_of_vector_agree_and_transpose() {
        let mut rng = rand_chacha::ChaCha8Rng::seed_from_u64(1);
        let input = Everything(std::array::from_fn(|_| std::array::from_fn(|_| rng.random())));
        let output = run(input);
        assert_eq!(output, input.run::<portable::Words>());
        for (r, c, word) in (0..64 * 64 * 4).map(|i| (i / 256, i / 4 % 64, i % 4)) {
            assert_eq!(output.0[r][word] >> c & 1, input.0[c][word] >> r & 1);
        }
    }
}
