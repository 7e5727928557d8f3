//! The middle cross of an odd puzzle, as nine bits.
//!
//! Each paired line meets the middle line of the other direction in one cubie, and turns it over.
//! Whether the two cubies of a pair differ is the parity of that pair's flips, and the border
//! fixes all those parities once one is known. That leaves:
//!
//! ```text
//! bit   8  7     6  5  4  3     2          1  0
//!       outer    inner pairs    parity of  whether each middle line is reversed
//!       pairs                   the outer
//!       is side 0 face down?    columns
//! ```
//!
//! Moves and symmetries act on these bits affinely, and keep each group to itself except that bit
//! 2 feeds those above it. So in a 512-bit set of crosses they move whole 128-bit lanes, shuffle
//! the bytes of a lane, and permute the bits of a nibble, differently for the two nibbles.

use std::array::from_fn;

use super::border::{Border, BorderSymmetry};
use super::cluster::BORDER;
use super::lines::{COLUMNS, Line, MATRIX_PAIRS, ROWS};

const BITS: usize = 9;
/// The words in a set of crosses.
pub(super) const CELL_WORDS: usize = (1 << BITS) / 64;

/// The bit that holds side 0 of each pair, by direction.
const BIT_OF: [[usize; MATRIX_PAIRS]; 2] = [[7, 3, 4], [8, 5, 6]];

#[derive(Clone, Copy, Default)]
pub(super) struct Cross {
    /// `face_down[direction][pair][side]`: the cubie where that line meets the cross.
    pub(super) face_down: [[[bool; 2]; MATRIX_PAIRS]; 2],
    /// Whether the middle line that the lines of a direction meet is end for end.
    pub(super) reversed: [bool; 2],
}

/// Reads crosses that go with one border.
pub(super) struct Decoder {
    /// The parity of each pair's flips when that of the outer columns is even.
    parities: [[bool; MATRIX_PAIRS]; 2],
    pairs: usize,
}

impl Decoder {
    pub(super) fn new(border: Border, pairs: usize) -> Self {
        // A cluster is odd when its row pair and its column pair differ in parity.
        let is_odd = |direction, pair| BORDER.is_odd(border.along(direction, pair));
        let rows: [bool; MATRIX_PAIRS] = from_fn(|pair| is_odd(ROWS, pair));
        Decoder { parities: [rows, from_fn(|pair| is_odd(COLUMNS, pair) ^ rows[0])], pairs }
    }

    pub(super) fn decode(&self, bits: usize) -> Cross {
        let bit = |index: usize| bits >> index & 1 == 1;
        let sides = |direction: usize, pair: usize| {
            let first = bit(BIT_OF[direction][pair]);
            [first, first ^ (pair < self.pairs && self.parities[direction][pair] ^ bit(2))]
        };
        Cross { face_down: from_fn(|d| from_fn(|pair| sides(d, pair))), reversed: from_fn(bit) }
    }

    /// What a move and then a symmetry do to crosses.
    pub(super) fn map(&self, line: Line, symmetry: &BorderSymmetry) -> AffineMap {
        let image = |bits| {
            self.decode(bits).flipped(line, self.pairs).mapped(symmetry, self.pairs).encode()
        };
        let offset = image(0);
        AffineMap { offset, columns: from_fn(|bit| image(1 << bit) ^ offset) }
    }
}

impl Cross {
    fn encode(&self) -> u16 {
        let [a, b] = self.face_down[COLUMNS][0];
        let low =
            u16::from(self.reversed[0]) | u16::from(self.reversed[1]) << 1 | u16::from(a ^ b) << 2;
        let sides = self.face_down.as_flattened().iter().zip(BIT_OF.as_flattened());
        sides.fold(low, |bits, (sides, bit)| bits | u16::from(sides[0]) << bit)
    }

    fn flipped(mut self, line: Line, pairs: usize) -> Self {
        match line {
            Line::Paired { direction, pair, side } => self.face_down[direction][pair][side] ^= true,
            Line::Middle { direction } => {
                self.reversed[1 - direction] ^= true;
                for sides in &mut self.face_down[1 - direction][..pairs] {
                    *sides = [!sides[1], !sides[0]];
                }
            }
        }
        self
    }

    fn mapped(mut self, symmetry: &BorderSymmetry, pairs: usize) -> Self {
        if symmetry.transposed {
            self.face_down.reverse();
            self.reversed.reverse();
        }
        for direction in [ROWS, COLUMNS] {
            for pair in (0..pairs).filter(|&pair| symmetry.swapped[direction][pair]) {
                self.face_down[direction][pair].reverse();
            }
            if symmetry.turn >> direction & 1 == 1 {
                self = self.flipped(Line::Middle { direction }, pairs);
                for sides in &mut self.face_down[direction][..pairs] {
                    *sides = [!sides[0], !sides[1]];
                }
            }
            if symmetry.reorders(direction) {
                self.face_down[direction].swap(1, 2);
            }
        }
        self
    }
}

/// An affine map of the nine bits.
#[derive(Clone, Copy, Default)]
pub(super) struct AffineMap {
    offset: u16,
    columns: [u16; BITS],
}

impl AffineMap {
    #[inline(always)]
    pub(super) fn image(&self, bits: usize) -> usize {
        let mut image = self.offset;
        for (bit, column) in self.columns.iter().enumerate() {
            image ^= column * (bits >> bit & 1) as u16;
        }
        image.into()
    }
}
