//! What a breadth-first search gives.

use std::fmt;
use std::time::Duration;

use crate::Stop;

/// The most antipodes that a search keeps.
pub(super) const ANTIPODES: usize = 4;

/// How many to keep of a layer of so many states, if it should be the last.
pub(super) fn wanted_antipodes(most: Option<u64>, states: u64) -> usize {
    if most >= Some(states) { ANTIPODES.max(states as usize) } else { ANTIPODES }
}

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
    /// For a search that packed its blocks, or spilled its layers: the most bytes in scratch files at one time, and all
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

    pub(super) fn new(counts: Vec<u64>, antipodes: Vec<State>, end: End) -> Self {
        Layers { counts, antipodes, end, traffic: None, disk: None, network_traffic: None }
    }

    /// The same layers with the antipodes in another form.
    pub(super) fn map_antipodes<Other>(self, convert: impl FnMut(State) -> Other) -> Layers<Other> {
        let Layers { counts, antipodes, end, traffic, disk, network_traffic } = self;
        let antipodes = antipodes.into_iter().map(convert).collect();
        Layers { counts, antipodes, end, traffic, disk, network_traffic }
    }
}

/// The ways to run a breadth-first search.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Engine {
    /// See [`hash()`](super::hash()).
    Hash,
    /// See [`bitmap()`](super::bitmap()).
    Bitmap,
    /// See [`block()`](super::block()).
    Block,
    /// See [`KeySpace`](super::KeySpace).
    Frontier,
}

impl fmt::Display for Engine {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Engine::Hash => "hash",
            Engine::Bitmap => "bitmap",
            Engine::Block => "block",
            Engine::Frontier => "frontier",
        })
    }
}

/// The layers that [`auto()`](super::auto()) counted, and how.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Census<State> {
    /// The result.
    pub layers: Layers<State>,
    /// The engine that ran.
    pub engine: Engine,
    /// The bytes that were set aside. The hash engine has no such figure: it counts as it grows.
    pub estimated_memory: Option<u64>,
    /// The depth of the checkpoint that it went on from.
    pub resumed_from: Option<u64>,
    /// Whether it started afresh because the folder had only parts of a checkpoint.
    pub checkpoint_was_incomplete: bool,
    /// What writing checkpoints took.
    pub time_saving: Duration,
}

impl<State> Census<State> {
    pub(super) fn new(layers: Layers<State>, engine: Engine, memory: Option<u64>) -> Self {
        Census {
            layers,
            engine,
            estimated_memory: memory,
            resumed_from: None,
            checkpoint_was_incomplete: false,
            time_saving: Duration::ZERO,
        }
    }

    /// The same census with its antipodes in another form.
    pub fn map_antipodes<Other>(self, convert: impl FnMut(State) -> Other) -> Census<Other> {
        Census {
            layers: self.layers.map_antipodes(convert),
            engine: self.engine,
            estimated_memory: self.estimated_memory,
            resumed_from: self.resumed_from,
            checkpoint_was_incomplete: self.checkpoint_was_incomplete,
            time_saving: self.time_saving,
        }
    }
}
