//! Breadth-first search: how many states lie at each distance from a start.
//!
//! | Engine | The puzzle offers | Memory |
//! |---|---|---|
//! | [`hash()`] | [`Puzzle`](crate::Puzzle) | A table entry per state of three layers; per state seen if the graph is directed |
//! | [`bitmap()`] | [`Ranked`](crate::Ranked) | Two bits per state |
//! | [`block()`] | [`BlockSpace`] | Two bits per state of one block in each symmetry class |
//!
//! All three give the same counts, so each is the oracle of the next. [`auto()`] picks one.

mod auto;
mod bitmap;
mod block;
mod hash;

pub use auto::{Census, Engine, Options, Plan, Refusal, Tiered, auto};
pub use bitmap::{bitmap, bitmap_memory};
pub(crate) use block::each_layer;
pub use block::{Block, BlockSpace, Sources, block, block_memory};
pub use hash::hash;

use crate::{Budget, Stop};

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

    /// The same layers with the antipodes in another form.
    fn map_antipodes<Other>(self, convert: impl FnMut(State) -> Other) -> Layers<Other> {
        let antipodes = self.antipodes.into_iter().map(convert).collect();
        Layers { counts: self.counts, antipodes, end: self.end, traffic: self.traffic }
    }

    /// The outcome of a search that was stopped before its first move.
    fn stopped(stop: Stop) -> Self {
        Layers { counts: vec![1], antipodes: Vec::new(), end: End::Stopped(stop), traffic: None }
    }
}

/// A search that stands at the end of a layer.
trait Stepper {
    type State;

    /// Finds the next layer and returns its size. `spare` bytes of the budget are not its own.
    fn advance(&mut self, budget: &Budget, spare: u64) -> Result<u64, Stop>;

    /// A few states of the last layer that was not empty.
    fn farthest(&self) -> Vec<Self::State>;

    fn traffic(&self) -> Option<u64> {
        None
    }
}

/// Runs an engine from layer 0 to its end.
fn run<E: Stepper>(mut engine: E, max_depth: Option<u64>, budget: &Budget) -> Layers<E::State> {
    let mut counts = vec![1];
    let mut states = 1;
    let end = loop {
        let depth = counts.len() as u64 - 1;
        if max_depth.is_some_and(|max| depth >= max) {
            break End::MaxDepth;
        }
        // A path-like graph has a layer per state, so the counts themselves can fill memory.
        // They are held twice while the vector grows.
        let counts_bytes = 16 * counts.len() as u64;
        match budget.check().and_then(|()| engine.advance(budget, counts_bytes)) {
            Ok(0) => break End::Exhausted,
            Ok(count) => {
                counts.push(count);
                states += count;
                budget.report(states, None, "states", Some(depth + 1));
            }
            Err(stop) => break End::Stopped(stop),
        }
    };
    let antipodes = if end == End::Exhausted { engine.farthest() } else { Vec::new() };
    Layers { counts, antipodes, end, traffic: engine.traffic() }
}
