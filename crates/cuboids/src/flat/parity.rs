//! The first stage on a×b×1: at most one flip of each line, which solves the middle cross and makes
//! the border clusters even. A position is solvable exactly when that works.

use antipode_puzzles::cuboid::geometry::Point;
use antipode_puzzles::groups::is_odd;

use crate::flat_shape::{COLUMN, Flat, Homes, ROW, flipped};
use crate::invariant::{Invariant, Violation};
use crate::slices::Word;

/// A position together with the flips of the first stage: the middle lines, the columns, the rows.
pub(super) struct EvenPosition {
    pub flat: Flat,
    colours: Vec<u8>,
    flips_middle: [bool; 2],
    /// By kind of line, pair and side.
    flips: [Vec<[bool; 2]>; 2],
}

impl EvenPosition {
    pub fn new(flat: Flat, colours: Vec<u8>) -> Self {
        let flips = [COLUMN, ROW].map(|kind| vec![[false; 2]; flat.pairs(kind)]);
        let mut even = EvenPosition { flat, colours, flips_middle: [false; 2], flips };
        let on = |kind: usize, line: usize, crossing: usize| {
            if kind == COLUMN { [line, crossing] } else { [crossing, line] }
        };
        let has_middle = |kind: usize| flat.sizes[kind] % 2 == 1;
        for kind in [COLUMN, ROW].into_iter().filter(|&kind| has_middle(1 - kind)) {
            // The middle line that crosses these shows which of them to flip.
            let cubie = |line| flat.cubie(on(kind, line, flat.pairs(1 - kind)));
            let is_reversed = even.is_wrong(cubie(0), flat.axes[kind], -1);
            even.flips_middle[1 - kind] = is_reversed;
            for pair in 0..flat.pairs(kind) {
                even.flips[kind][pair] = [0, 1].map(|side| {
                    let source = cubie(flat.line(kind, pair, side ^ usize::from(is_reversed)));
                    even.is_wrong(source, flat.thin, 1) != is_reversed
                });
            }
        }
        for kind in [COLUMN, ROW].into_iter().filter(|&kind| !has_middle(1 - kind)) {
            // Where both kinds are free, the corners are settled once, by the columns.
            for pair in usize::from(kind == ROW && !has_middle(ROW))..flat.pairs(kind) {
                even.flips[kind][pair][1] = is_odd(&even.homes(on(kind, pair, 0)));
            }
        }
        even
    }

    /// Whether the sticker on one side of a cubie differs from its face.
    fn is_wrong(&self, mut cubie: Point, axis: usize, sign: i32) -> bool {
        cubie[axis] += sign;
        usize::from(self.colours[self.flat.shape.index(cubie)]) != self.flat.shape.face(cubie)
    }

    /// A cluster after the first stage.
    pub fn homes(&self, pairs: [usize; 2]) -> Homes {
        let mut homes = [0, 1, 2, 3].map(|cell: u8| {
            let cubie = self.flat.cell(pairs, cell.into());
            let is_over = u8::from(self.is_wrong(cubie, self.flat.thin, 1));
            let Some(kind) = pairs.iter().position(|&pair| pair == 0) else {
                return (cell ^ cell >> 1 ^ is_over) & 1;
            };
            let axis = self.flat.axes[kind];
            let has_crossed = u8::from(self.is_wrong(cubie, axis, cubie[axis].signum()));
            // Each journey across either axis turns a cubie over.
            cell ^ has_crossed << kind ^ (has_crossed ^ is_over) << (1 - kind)
        });
        for (kind, side) in [(COLUMN, 0), (COLUMN, 1), (ROW, 0), (ROW, 1)] {
            if self.flips[kind][pairs[kind]][side] {
                homes = flipped(homes, kind, side);
            }
        }
        homes
    }

    pub fn word(&self) -> Word {
        let middles = [COLUMN, ROW].into_iter().filter(|&kind| self.flips_middle[kind]);
        let mut word: Vec<_> = middles.map(|k| self.flat.flip(k, self.flat.pairs(k), 0)).collect();
        for kind in [COLUMN, ROW] {
            for (pair, sides) in self.flips[kind].iter().enumerate() {
                word.extend((0..2).filter(|&s| sides[s]).map(|s| self.flat.flip(kind, pair, s)));
            }
        }
        word
    }

    /// The clusters that have side colours.
    pub fn border(&self) -> impl Iterator<Item = [usize; 2]> {
        let along_row = (0..self.flat.pairs(COLUMN)).map(|x| [x, 0]);
        along_row.chain((1..self.flat.pairs(ROW)).map(|y| [0, y]))
    }

    pub fn violation(&self) -> Option<Violation> {
        if self.flat.sizes.iter().all(|size| size % 2 == 1) {
            let is_over = self.is_wrong([0; 3], self.flat.thin, 1);
            if is_over != (self.flips_middle[COLUMN] != self.flips_middle[ROW]) {
                let detail = "the centre is turned over when exactly one pair of middle edges is \
                              exchanged, and here it disagrees with them";
                return Some(Violation::new(Invariant::CentreFlip, detail));
            }
        }
        let [x, y] = self.border().find(|&pairs| is_odd(&self.homes(pairs)))?.map(|pair| pair + 1);
        let detail = format!(
            "the four cubies at depths {x} and {y} from the sides are permuted with a parity that \
             disagrees with the cubies that are turned over in the middle lines"
        );
        Some(Violation::new(Invariant::LineParity, detail))
    }
}
