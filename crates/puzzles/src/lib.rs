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
mod bit_matrix;
pub mod cuboid;
mod error;
pub mod file;
pub mod hanoi;
pub mod optimal;
pub mod pancake;
mod permutation;
mod rubik;
mod simd;
pub mod tiles;
mod twisty;

pub use arrangement::Arrangement;
pub use error::Error;

use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;

/// A generator that gives the same stream for a seed on every machine.
fn seeded(seed: u64) -> ChaCha8Rng {
    ChaCha8Rng::seed_from_u64(seed)
}
