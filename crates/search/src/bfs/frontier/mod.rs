//! Breadth-first search with layers as sorted runs, for spaces too large to index.
//!
//! A state is a [`key`](keys) of a few words, scrambled so that keys spread evenly. The successors
//! of a layer are dealt into [`buckets`] by their first bits, and duplicates are removed late: each
//! bucket is [`sort`]ed in the cache and merged with the older layers (Korf, *Linear-time disk-based
//! implicit graph search*, 2008). What is left is stored as a [`set`] of compressed runs.
//!
//! Successors that do not fit in memory are made again in further passes, or else spill to disk,
//! as the [`schedule`] finds cheaper. Workers [`exchange`] them by a hash of the key.

mod bounded;
mod buckets;
mod exchange;
mod forecast;
mod keys;
mod layer;
mod packed;
mod schedule;
mod search;
mod set;
mod sort;
mod space;

pub use bounded::{Frontier, heuristic_search};
pub use forecast::frontier_forecast;
pub(super) use packed::PackedPuzzle;
pub(super) use search::{FrontierSearch, Namer};
pub use space::KeySpace;
