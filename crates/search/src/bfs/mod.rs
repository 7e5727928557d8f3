//! Breadth-first search: how many states lie at each distance from a start.
//!
//! | Engine | The puzzle offers | Memory |
//! |---|---|---|
//! | [`hash()`] | [`Puzzle`](crate::Puzzle) | A table entry per state of three layers; per state seen if the graph is directed |
//! | [`bitmap()`] | [`Ranked`](crate::Ranked) | Two bits per state |
//! | [`block()`] | [`BlockSpace`] | Two bits per state of one block in each symmetry class |
//! | [`Frontier`] | [`KeySpace`], or a packed state | A few bytes for each symmetry class of three layers, in memory or on disk |
//!
//! All four give the same counts, so each is the oracle of the next. [`auto()`] picks one, and
//! [`auto_with`] adds checkpoints, a scratch folder and other workers.

mod auto;
mod bitmap;
mod block;
mod checkpoint;
mod choice;
mod driver;
mod failure;
mod forecast;
mod frontier;
mod hash;
mod indexed;
mod layer_search;
mod layers;
mod peers;
mod plan;
mod scratch;
mod sorted;
mod tiered;

pub use auto::{Facilities, auto, auto_from, auto_with};
pub use bitmap::{bitmap, bitmap_memory};
pub(crate) use block::{AnySpace, each_layer};
pub use block::{Block, BlockSpace, Costs, Divisible, Sources, block, block_memory};
pub use checkpoint::Checkpoint;
pub use failure::{Failure, Refusal};
pub use forecast::{Forecast, forecast};
pub use frontier::{Frontier, KeySpace, frontier_forecast, heuristic_search};
pub use hash::{hash, hash_from};
pub use indexed::Options;
pub use layers::{Census, End, Engine, Layers};
pub use peers::Peers;
pub use plan::Plan;
pub use tiered::Tiered;
