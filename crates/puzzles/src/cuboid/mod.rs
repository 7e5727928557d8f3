//! Rubik's cuboids of any size, in four metrics.
//!
//! A cuboid is solved when each face has one colour, so positions are counted up to rotation of
//! the whole puzzle. [`Cuboid`] turns stickers as a person would. [`StateGraph`] is for searching,
//! and holds every position with the down-left-back corner at home.
//!
//! A position is written as the colours of the faces U R F D L B, each row by row as in the usual
//! unfolded picture. A colour is the letter of its home face: a solved 2×2×1 is
//! `UU/RR/FFFF/DD/LL/BBBB`.

mod colours;
mod flat;
pub mod geometry;
mod held;
mod notation;
mod optimal;
mod pieces;
mod puzzle;
mod state_graph;
mod two_phase;
mod undoing;

pub use held::HeldCuboid;
pub use puzzle::{Cuboid, Metric, Turn};
pub use state_graph::StateGraph;
pub use two_phase::TwoPhase;
