//! Transposing, listing and counting bits.

use super::vector::Vector;

/// Transposes four 64×64 bit matrices at once, one in each word of the vectors: bit `c` of
/// `rows[r]` changes places with bit `r` of `rows[c]`.
#[inline(always)]
pub fn transpose<V: Vector>(rows: &mut [[u64; 4]; 64]) {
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
pub fn set_bits(mut word: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let bit = (word != 0).then(|| word.trailing_zeros() as usize)?;
        word &= word - 1;
        Some(bit)
    })
}

/// The number of set bits in some words.
#[inline(always)]
pub fn count_bits(words: &[u64]) -> u32 {
    let mut count = 0;
    for word in words {
        count += word.count_ones();
    }
    count
}
