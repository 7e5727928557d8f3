//! Rubik's 3×3×3 cube with its centres held still, solved optimally from one large table.
//!
//! The table holds the distance to a subgroup that the sixteen symmetries of one axis keep. It is
//! looked up along all three axes, for the position and for its inverse, and the solution grows at
//! whichever end has fewer moves to try. The method is that of Rokicki's nxopt.

mod cubies;
mod detail;
mod index;
mod kernel;
mod renamed;
mod series;
mod stickers;
mod tree;
mod two_phase;

pub(crate) use renamed::RenamedCube;
pub(crate) use series::CubeSeries;
pub(crate) use stickers::{AxialTurn, sticker_places};
pub(crate) use two_phase::TwoPhaseTables;
