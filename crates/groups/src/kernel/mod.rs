//! The permutation kernel: the bitmap and block engines for any puzzle whose moves permute
//! labelled slots.
//!
//! A puzzle gives a [`Description`]. What there is to know about a state (which piece is where,
//! and how each is twisted) is [`split`] three ways: the *outer* part picks a block, and the other
//! two a row and a column of the block's bit matrix. [`coordinates`] enumerates the values that
//! moves really reach, one outer value for each class under the puzzle's [`symmetry`], and finds
//! how each move permutes rows and columns. [`matrix`] carries bits along those permutations.
//! Pieces of only a few kinds make no such matrix, and are ranked as a [`multiset`].

mod coordinates;
mod description;
mod factor;
mod foresight;
mod matrix;
mod multiset;
mod outer;
mod plan;
mod ranked;
mod rectangles;
mod size;
mod split;
mod symmetry;

pub use description::{Description, Generator, Label, MAX_SLOTS};
pub use plan::PlanKind;
pub(crate) use symmetry::{Symmetry, symmetries_where};
