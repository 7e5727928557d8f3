//! Puzzles for the engines of [`antipode_search`], each with its notation and its own solvers.
//!
//! ```
//! use antipode_puzzles::cuboid::{Cuboid, Metric, StateGraph};
//! use antipode_search::{Budget, bfs};
//!
//! let (cuboid, budget) = (Cuboid::new([5, 5, 1], Metric::Slice)?, Budget::unlimited());
//! let graph = StateGraph::new(cuboid, &budget)?;
//! let census = bfs::auto(&graph, &cuboid.solved(), bfs::Options::default(), &budget).unwrap();
//! assert_eq!(census.layers.states(), 2_654_208);
//! assert_eq!(census.layers.eccentricity(), Some(12));
//! # Ok::<(), antipode_puzzles::Error>(())
//! ```

mod arrangement;
pub mod cuboid;
mod error;
mod estimated;
pub mod file;
pub mod hanoi;
#[doc(hidden)]
pub mod messages;
pub mod optimal;
pub mod pancake;
pub mod phases;
pub mod psvn;
mod rubik;
pub mod tiles;
mod translated;
#[doc(hidden)]
pub mod written;

#[doc(hidden)]
pub use antipode_groups as groups;
pub use arrangement::Arrangement;
pub use error::Error;
