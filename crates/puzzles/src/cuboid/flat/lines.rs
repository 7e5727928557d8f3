//! The rows and the columns, which moves flip.

pub(super) const MAX_PAIRS: usize = 4;
/// The most pairs of lines for a block that is a matrix. The fourth takes the inner clusters from
/// four to nine.
pub(super) const MATRIX_PAIRS: usize = 3;

/// The two directions of lines, as indices.
pub(super) const ROWS: usize = 0;
pub(super) const COLUMNS: usize = 1;

/// The line that a move flips.
#[derive(Clone, Copy)]
pub(super) enum Line {
    Paired { direction: usize, pair: usize, side: usize },
    Middle { direction: usize },
}
