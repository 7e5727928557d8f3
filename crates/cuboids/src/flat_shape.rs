//! The lines and the clusters of a×b×1.
//!
//! A line and its mirror image form a pair. The four cubies where a pair of columns meets a pair of
//! rows form a cluster, and never leave it. Its cells are numbered
//!
//! ```text
//! 0 = (x, y)    1 = (x̄, y)
//! 2 = (x, ȳ)    3 = (x̄, ȳ)
//! ```
//!
//! and each of the four flips exchanges two of them.

use antipode_puzzles::cuboid::geometry::{Point, Shape};

use crate::slices::Slice;

/// The two kinds of line, as indices.
pub(crate) const COLUMN: usize = 0;
pub(crate) const ROW: usize = 1;

/// For each cell of a cluster, the home of its cubie. An inner cubie shows only which diagonal it
/// is from, and is given the home 0 or 1.
pub(crate) type Homes = [u8; 4];

/// The cells that a flip exchanges, by kind of line and by whether it is the mirror image.
const EXCHANGED: [[(usize, usize); 2]; 2] = [[(0, 2), (1, 3)], [(0, 1), (2, 3)]];

pub(crate) fn flipped(mut homes: Homes, kind: usize, side: usize) -> Homes {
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
    pub fn pairs(self, kind: usize) -> usize {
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
}
