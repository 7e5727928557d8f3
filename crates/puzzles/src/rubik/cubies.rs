//! A position in one vector: the edges in the low lane and the corners in the high one. A byte is
//! the cubie at that place, plus sixteen times its flip or twist. A product is then one byte
//! shuffle, which is why the search keeps this form beside [`Permutation`].

use antipode_groups::Permutation;
use antipode_groups::simd::Vector;

const BYTES: u64 = 0x0101_0101_0101_0101;

#[derive(Clone, Copy, PartialEq, Eq)]
#[repr(align(32))]
pub(super) struct Cubies(pub(super) [u64; 4]);

impl Cubies {
    pub(super) fn from_stickers(stickers: &Permutation) -> Self {
        let position = stickers.to_bytes();
        let mut bytes: [u8; 32] = std::array::from_fn(|place| place as u8 % 16);
        (0..12).for_each(|edge| bytes[edge] = position[2 * edge] / 2 + position[2 * edge] % 2 * 16);
        for (byte, &sticker) in bytes[16..].iter_mut().zip(position[24..].iter().step_by(3)) {
            *byte = sticker / 3 % 8 + sticker % 3 * 16;
        }
        Cubies(std::array::from_fn(|word| u64::from_le_bytes(bytes.as_chunks().0[word])))
    }

    #[inline(always)]
    pub(super) fn load<V: Vector>(&self) -> V {
        V::from_words(self.0)
    }
}

/// Where the cubies are after `first` and then `second`, but not how they are turned.
#[inline(always)]
pub(super) fn places<V: Vector>(first: V, second: V) -> V {
    first.shuffle_bytes(second & V::splat(0x0f * BYTES))
}

/// `first` followed by `second`.
#[inline(always)]
pub(super) fn product<V: Vector>(first: V, second: V) -> V {
    let sum = places(first, second).add_bytes(second & V::splat(0x30 * BYTES));
    // Less a whole turn, which wraps to a large byte where there was none to take off.
    let less_a_turn = V::from_lanes([0xe0 * BYTES; 2], [0xd0 * BYTES; 2]);
    sum.min_bytes(sum.add_bytes(less_a_turn))
}
