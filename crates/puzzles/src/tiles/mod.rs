//! Sliding tiles on a rectangular board.
//!
//! A state lists the tiles row by row with 0 for the blank, and the goal is `0 1 2 …`. A move is
//! the way that the blank goes: `U`, `D`, `L` or `R`.

mod additive;
mod board;
mod counting;
mod detours;
mod grouping;
mod partitions;
mod puzzle;
mod series;
mod sums;
mod weighed;
mod zones;

pub use puzzle::{Slide, Tiles};
