//! What every kind of vector offers.

use std::ops::{BitAnd, BitOr, BitXor};

/// Four words, or two lanes of sixteen bytes with the least significant first.
///
/// Every function that is generic over this must be `#[inline(always)]`, or it is compiled
/// without the vector instructions and each operation becomes a call.
pub trait Vector:
    Copy + BitAnd<Output = Self> + BitOr<Output = Self> + BitXor<Output = Self>
{
    /// The vector of these words.
    fn from_words(words: [u64; 4]) -> Self;
    /// Its words.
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
    /// Whether no bit is set.
    fn is_zero(self) -> bool;
    /// Hints that `word` will be read soon.
    fn prefetch(word: &u64);

    /// Hints at many scattered words, which will be read once all have been asked for.
    ///
    /// Work out their places beforehand. A hint holds up the instructions behind it until its page
    /// is found, so only hints that stand close together overlap.
    #[inline(always)]
    fn prefetch_all<'a>(words: impl Iterator<Item = &'a u64>) {
        for word in words {
            Self::prefetch(word);
        }
    }

    /// The lesser of each pair of sixteen-bit numbers.
    #[inline(always)]
    fn min_halfwords(self, other: Self) -> Self {
        let [a, b]: [[u16; 16]; 2] = [self.words(), other.words()].map(bytemuck::cast);
        Self::from_words(bytemuck::cast::<[u16; 16], _>(std::array::from_fn(|i| a[i].min(b[i]))))
    }

    /// The least of its sixteen-bit numbers.
    #[inline(always)]
    fn least_halfword(self) -> u16 {
        bytemuck::cast::<_, [u16; 16]>(self.words()).into_iter().fold(u16::MAX, u16::min)
    }

    /// The vector of these lanes.
    #[inline(always)]
    fn from_lanes(low: [u64; 2], high: [u64; 2]) -> Self {
        Self::from_words([low[0], low[1], high[0], high[1]])
    }

    /// One word four times.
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

/// Work that can be done with any kind of vector.
pub trait Kernel {
    /// What it gives.
    type Output;
    /// Does the work.
    fn run<V: Vector>(self) -> Self::Output;
}

/// Implements an operator for a vector, by an expression in the two values that vectors wrap.
macro_rules! operator {
    ($vector:ident: $name:ident::$method:ident, |$a:ident, $b:ident| $result:expr) => {
        impl std::ops::$name for $vector {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                let ($a, $b) = (self.0, other.0);
                $vector($result)
            }
        }
    };
}
pub(super) use operator;
