//! Any permutation puzzle as keys, for the frontier engine.
//!
//! A *cell* is a place for a piece together with what it holds, so a state is a list of cells. Moves,
//! symmetries and inversion all just rename cells, and a key is the XOR of one row of a table for
//! each. So is a hash of every symmetric image at once, and the image with the least hash stands for
//! its class. Only that one is ever made.

mod cells;
mod kernel;
mod space;
mod tables;

pub(crate) use space::plan;
