//! Keys as the engine holds them: the first word is scrambled with the others, in a way that can be
//! undone. So keys spread evenly, and their first bits name a bucket.

const FACTORS: [u64; 2] = [0x9e37_79b9_7f4a_7c15, 0xd6e8_feb8_6659_fd93];
const INVERSES: [u64; 2] = [inverse(FACTORS[0]), inverse(FACTORS[1])];

/// Newton's method doubles the right bits in each step.
const fn inverse(odd: u64) -> u64 {
    let (mut inverse, mut bits) = (odd, 3);
    while bits < 64 {
        inverse = inverse.wrapping_mul(2_u64.wrapping_sub(odd.wrapping_mul(inverse)));
        bits *= 2;
    }
    inverse
}

/// Evaluates `$body` with `$words` as a constant where keys are short, so that inlined loops over
/// a key unroll.
macro_rules! unrolled {
    ($words:ident = $value:expr => $body:expr) => {
        unrolled!(@ $words, $value, $body, 1 2 3 4)
    };
    (@ $words:ident, $value:expr, $body:expr, $($short:literal)*) => {
        match $value {
            $($short => {
                let $words: usize = $short;
                $body
            })*
            $words => $body,
        }
    };
}
pub(super) use unrolled;

/// The size of a key.
#[derive(Clone, Copy)]
pub(super) struct Format {
    pub(super) words: usize,
    /// The bits that a key of one word does not need. They are the lowest once it is scrambled.
    pub(super) idle_bits: u32,
    /// The bytes that the words after the first need.
    pub(super) tail_bytes: usize,
}

#[inline(always)]
fn digest(tail: &[u64]) -> u64 {
    tail.iter().fold(0, |sum, word| {
        let product = (sum ^ word).wrapping_mul(FACTORS[1]);
        product ^ product >> 29
    })
}

impl Format {
    pub(super) fn new(bits: usize) -> Self {
        let bits = bits.max(1);
        Format {
            words: bits.div_ceil(64),
            idle_bits: 64_usize.saturating_sub(bits) as u32,
            tail_bytes: bits.saturating_sub(64).div_ceil(8),
        }
    }

    pub(super) fn key_bytes(self) -> u64 {
        8 * self.words as u64
    }

    /// About what each of so many keys takes in a run.
    pub(super) fn stored_bytes(self, keys: f64) -> f64 {
        // A run's gaps are as wide as its widest, which is some sixteen times the mean.
        let gap_bits = f64::from(64 - self.idle_bits) - keys.max(1.0).log2() + 4.0;
        (gap_bits / 8.0).ceil().clamp(1.0, 8.0) + self.tail_bytes as f64
    }

    #[inline(always)]
    fn stir(self, word: u64, [before, after]: [u64; 2]) -> u64 {
        let word = word.wrapping_mul(before);
        (word ^ (word >> 32 & u64::MAX << self.idle_bits)).wrapping_mul(after)
    }

    pub(super) fn scramble(self, keys: &mut [u64]) {
        unrolled!(words = self.words => for key in keys.chunks_exact_mut(words) {
            key[0] = self.stir(key[0] << self.idle_bits ^ digest(&key[1..]), FACTORS);
        });
    }

    pub(super) fn unscramble(self, keys: &mut [u64]) {
        let inverses = [INVERSES[1], INVERSES[0]];
        unrolled!(words = self.words => for key in keys.chunks_exact_mut(words) {
            key[0] = (self.stir(key[0], inverses) ^ digest(&key[1..])) >> self.idle_bits;
        });
    }
}

/// The worker that keeps a scrambled key. It is independent of the key's bucket.
#[inline(always)]
pub(super) fn owner(key: &[u64], workers: usize) -> usize {
    let hash = (key[0] ^ key[0] >> 32).wrapping_mul(FACTORS[0]) >> 32;
    ((hash * workers as u64) >> 32) as usize
}

/// Whether one key is less than another, and whether they are equal, without a branch.
#[inline(always)]
pub(super) fn compare(a: &[u64], b: &[u64]) -> (bool, bool) {
    a.iter().zip(b).fold((false, true), |(is_less, is_equal), (a, b)| {
        (is_less | (is_equal & (a < b)), is_equal & (a == b))
    })
}

#[cfg(test)]
mod tests {
    use rand::{RngExt, SeedableRng};

    use super::*;

    #[test]
    fn scrambling_is_undone_at_every_size() {
        let mut rng = rand_chacha::ChaCha8Rng::seed_from_u64(1);
        for bits in 1..400 {
            let format = Format::new(bits);
            let word = |index: usize| {
                let used = (bits - index % format.words * 64).min(64);
                rng.random::<u64>() >> (64 - used)
            };
            let keys = Vec::from_iter((0..20 * format.words).map(word));
            let mut copy = keys.clone();
            format.scramble(&mut copy);
            assert!(
                copy.iter().step_by(format.words).all(|w| w.trailing_zeros() >= format.idle_bits)
            );
            format.unscramble(&mut copy);
            assert_eq!(copy, keys, "{bits} bits");
        }
    }
}
