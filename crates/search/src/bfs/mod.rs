//! Breadth-first search: how many states lie at each distance from a start.
//!
//! | Engine | The puzzle offers | Memory |
//! |---|---|---|
//! | [`hash()`] | [`Puzzle`](crate::Puzzle) | A table entry per state of three layers; per state seen if the graph is directed |
//! | [`bitmap()`] | [`Ranked`](crate::Ranked) | Two bits per state |
//! | [`block()`] | [`BlockSpace`] | Two bits per state of one block in each symmetry class |
//!
//! All three give the same counts, so each is the oracle of the next. [`auto()`] picks one, and
//! [`auto_with`] adds checkpoints, a scratch folder and other workers.

mod auto;
mod bitmap;
mod block;
mod checkpoint;
mod course;
mod facilities;
mod forecast;
mod hash;
mod indexed;
mod peers;
mod plan;
mod race;

pub use auto::{Census, Engine, Options, Refusal, Tiered, auto};
pub use bitmap::{bitmap, bitmap_memory};
pub(crate) use block::each_layer;
pub use block::{Block, BlockSpace, Costs, Divisible, Sources, block, block_memory};
pub use checkpoint::Checkpoint;
pub use facilities::{Facilities, Failure, auto_with};
pub use forecast::{Forecast, forecast};
pub use hash::{hash, hash_from};
pub use peers::Peers;
pub use plan::Plan;

use crate::Stop;

/// The most antipodes that a search keeps.
const ANTIPODES: usize = 4;

/// Why a breadth-first search ended.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum End {
    /// Every reachable state was counted.
    Exhausted,
    /// The requested depth was reached.
    MaxDepth,
    /// A limit cut the search short. The layers that are reported are whole.
    Stopped(Stop),
}

/// The outcome of a breadth-first search.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Layers<State> {
    /// The number of states at each distance, with symmetry expanded.
    pub counts: Vec<u64>,
    /// A few of the farthest states; none unless the search was exhaustive.
    pub antipodes: Vec<State>,
    /// Why the search ended.
    pub end: End,
    /// For the block engine, the bytes of blocks read and written. Divided by the time, it shows
    /// how near a kernel comes to the bandwidth of memory.
    pub traffic: Option<u64>,
    /// For a search that packed its blocks: the most bytes in scratch files at one time, and all
    /// that were written to them and read from them.
    pub disk: Option<[u64; 2]>,
    /// For a search on several workers, the bytes that they sent.
    pub network_traffic: Option<u64>,
}

impl<State> Layers<State> {
    /// The number of states counted.
    pub fn states(&self) -> u64 {
        self.counts.iter().sum()
    }

    /// The distance from the start to the farthest state, if the search was exhaustive.
    ///
    /// That is the diameter of the graph only when every state looks alike.
    pub fn eccentricity(&self) -> Option<u64> {
        (self.end == End::Exhausted).then(|| self.counts.len() as u64 - 1)
    }

    fn new(counts: Vec<u64>, antipodes: Vec<State>, end: End) -> Self {
        Layers { counts, antipodes, end, traffic: None, disk: None, network_traffic: None }
    }

    /// The same layers with the antipodes in another form.
    fn map_antipodes<Other>(self, convert: impl FnMut(State) -> Other) -> Layers<Other> {
        let Layers { counts, antipodes, end, traffic, disk, network_traffic } = self;
        let antipodes = antipodes.into_iter().map(convert).collect();
        Layers { counts, antipodes, end, traffic, disk, network_traffic }
    }

    /// The outcome of a search that was stopped before its first move.
    fn stopped(stop: Stop) -> Self {
        Layers::new(vec![1], Vec::new(), End::Stopped(stop))
    }
}
