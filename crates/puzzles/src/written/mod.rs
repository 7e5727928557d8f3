//! The readers that serve every puzzle, so that a form which one takes, all take.

mod grid;
mod sequence;

pub(crate) use grid::{entries, is_punctuation, permutation, rows};
pub use sequence::{Alg, MAX_MOVES, open_brackets};
pub(crate) use sequence::{MAX_NESTING, amount};
