//! The a×b×1 puzzle, on which a move flips a row or a column.
//!
//! A line and its mirror image form a pair. The four cubies where a pair of columns meets a pair of
//! rows form a cluster, and never leave it. Its cells are numbered
//!
//! ```text
//! 0 = (x, y)    1 = (x̄, y)
//! 2 = (x, ȳ)    3 = (x̄, ȳ)
//! ```
//!
//! and each of the four flips exchanges two of them. A few flips first solve the middle cross and
//! make every cluster an even permutation. After that each line is flipped an even number of times.

mod commutators;
mod parity;
mod tour;

use antipode_puzzles::cuboid::geometry::{Point, Rotation, Shape};
use antipode_search::{Budget, Stop};
use rand::seq::SliceRandom;
use rand::{Rng, RngExt};

use crate::colours::{is_odd, renamed_to_suit_corner};
use crate::slices::{BYTES_PER_SLICE, Slice};
use crate::{Solver, Violation, replay};
use parity::Evened;

/// The two kinds of line, as indices.
pub(crate) const COLUMN: usize = 0;
pub(crate) const ROW: usize = 1;

/// For each cell of a cluster, the home of its cubie. An inner cubie shows only which diagonal it
/// is from, and is given the home 0 or 1.
type Homes = [u8; 4];

/// The cells that a flip exchanges, by kind of line and by whether it is the mirror image.
const EXCHANGED: [[(usize, usize); 2]; 2] = [[(0, 2), (1, 3)], [(0, 1), (2, 3)]];

fn flipped(mut homes: Homes, kind: usize, side: usize) -> Homes {
    let (a, b) = EXCHANGED[kind][side];
    homes.swap(a, b);
    homes
}

/// A shape with exactly one side of length 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Flat {
    pub shape: Shape,
    pub thin: usize,
    /// The axes along which the columns and the rows are counted.
    pub axes: [usize; 2],
    /// The number of columns and of rows.
    pub sizes: [usize; 2],
}

impl Flat {
    pub fn of(shape: Shape) -> Option<Self> {
        let thin = shape.sizes().iter().position(|&size| size == 1)?;
        let axes = [[1, 2], [0, 2], [0, 1]][thin];
        let sizes = axes.map(|axis| shape.sizes()[axis]);
        (!sizes.contains(&1)).then_some(Flat { shape, thin, axes, sizes })
    }

    /// The number of pairs of one kind of line.
    fn pairs(self, kind: usize) -> usize {
        self.sizes[kind] / 2
    }

    /// A line of a pair: side 0 is the line itself, and side 1 its mirror image.
    pub fn line(self, kind: usize, pair: usize, side: usize) -> usize {
        if side == 0 { pair } else { self.sizes[kind] - 1 - pair }
    }

    pub fn flip(self, kind: usize, pair: usize, side: usize) -> Slice {
        Slice::new(self.axes[kind], self.line(kind, pair, side), 2)
    }

    /// The cubie in a column and a row.
    pub fn cubie(self, lines: [usize; 2]) -> Point {
        let mut cubie = [0; 3];
        for (axis, line) in self.axes.into_iter().zip(lines) {
            cubie[axis] = self.shape.centre(axis, line);
        }
        cubie
    }

    /// The cubie in a cell of the cluster of a pair of columns and a pair of rows.
    pub fn cell(self, pairs: [usize; 2], cell: usize) -> Point {
        self.cubie([COLUMN, ROW].map(|kind| self.line(kind, pairs[kind], cell >> kind & 1)))
    }

    /// Solves a position that has passed [`Flat::violation`].
    pub fn solve(
        self,
        solver: Solver,
        colours: &[u8],
        budget: &Budget,
    ) -> Result<Vec<Slice>, Stop> {
        let clusters = (self.pairs(COLUMN) * self.pairs(ROW)) as u64;
        let slices = match solver {
            Solver::Cluster => 4 * clusters,
            Solver::Bulk => 2 * clusters,
            _ => clusters * 2 / 3,
        };
        let held = colours.len() as u64 + 8 * clusters + slices * BYTES_PER_SLICE;
        budget.check_memory(held)?;
        let evened = Evened::new(self, renamed_to_suit_corner(self.shape, colours));
        let mut word = evened.word();
        commutators::solve_border(&evened, solver != Solver::Cluster, &mut word);
        match solver {
            Solver::Cluster => commutators::solve_singly(&evened, &mut word, budget)?,
            Solver::Bulk => commutators::solve_in_bulk(&evened, &mut word, budget)?,
            _ => tour::solve(&evened, &mut word, &budget.less(held))?,
        }
        Ok(word)
    }

    /// Why no flips solve a position whose cubies are all in their clusters, if none do.
    pub fn violation(self, colours: &[u8]) -> Option<Violation> {
        Evened::new(self, renamed_to_suit_corner(self.shape, colours)).violation()
    }

    /// A uniformly random position. Those with the cross solved and every cluster even form a
    /// normal subgroup, and each of its cosets is equally many sets of flips.
    pub fn random(self, random: &mut impl Rng, budget: &Budget) -> Result<Vec<u8>, Stop> {
        let shape = self.shape;
        let mut colours = Vec::with_capacity(shape.sticker_count());
        (0..6).for_each(|face| colours.resize(colours.len() + shape.face_len(face), face as u8));
        let [by_column, by_row] = self.axes.map(|axis| Rotation::about(axis, 2));
        let journeys = [Rotation::IDENTITY, by_row, by_column, by_row.then(by_column)];
        for y in 0..self.pairs(ROW) {
            budget.check()?;
            for x in 0..self.pairs(COLUMN) {
                let mut homes: Homes = [0, 1, 2, 3];
                homes.shuffle(random);
                if is_odd(&homes) {
                    homes.swap(0, 1);
                }
                for (cell, home) in homes.into_iter().enumerate() {
                    let journey = journeys[cell ^ usize::from(home)];
                    for sticker in shape.stickers_of(self.cell([x, y], cell)) {
                        colours[shape.index(sticker)] = shape.face(journey.apply(sticker)) as u8;
                    }
                }
            }
        }
        let lines = |kind: usize| (0..self.sizes[kind]).map(move |line| self.flip(kind, line, 0));
        let word: Vec<Slice> =
            lines(COLUMN).chain(lines(ROW)).filter(|_| random.random()).collect();
        replay::after(shape, &colours, &word, budget)
    }
}
