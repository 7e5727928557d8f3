//! Pictures of states, from plain data.

mod games;
pub mod net;
mod puzzles;
pub mod shapes;
