//! What a caller asks of [`auto()`], and what it gets.

use std::fmt;
use std::time::Duration;

use super::{Facilities, Failure, Layers, Plan, auto_with};
use crate::{Budget, Puzzle, Stop};

/// The three ways to run a breadth-first search.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Engine {
    /// See [`hash()`](super::hash()).
    Hash,
    /// See [`bitmap()`](super::bitmap()).
    Bitmap,
    /// See [`block()`](super::block()).
    Block,
}

impl Engine {
    pub(super) const FASTEST_FIRST: [Engine; 3] = [Engine::Block, Engine::Bitmap, Engine::Hash];
}

impl fmt::Display for Engine {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Engine::Hash => "hash",
            Engine::Bitmap => "bitmap",
            Engine::Block => "block",
        })
    }
}

/// What to search for. The default is the whole space, on the fastest engine that fits.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct Options {
    /// The engine to use; `None` leaves the choice to [`auto()`].
    pub engine: Option<Engine>,
    /// The last depth to count.
    pub max_depth: Option<u64>,
    /// Store every block, not one of each symmetry class.
    pub no_symmetry: bool,
}

/// Why a search was not started.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Refusal {
    /// The puzzle does not offer what the engine needs.
    Unsupported,
    /// The search would not fit in memory.
    Memory {
        /// The estimate, as a logarithm because it can be astronomical.
        log10_bytes: f64,
    },
    /// Time ran out, or the search was cancelled, while tables were being built.
    Stopped(Stop),
}

impl From<Stop> for Refusal {
    fn from(stop: Stop) -> Self {
        match stop {
            Stop::Memory { needed } => Refusal::Memory { log10_bytes: (needed as f64).log10() },
            other => Refusal::Stopped(other),
        }
    }
}

/// A puzzle that tells [`auto()`] its size and which of the faster engines it supports.
pub trait Tiered: Puzzle {
    /// The base-ten logarithm of the number of states, or of a close upper bound on it.
    ///
    /// A puzzle that does not know its size gives 0, and says that it
    /// [`may_be_much_smaller`](Tiered::may_be_much_smaller).
    fn log10_states(&self) -> f64;

    /// Whether that bound may be far from close, so that it is no reason to refuse a search.
    fn may_be_much_smaller(&self) -> bool {
        false
    }

    /// A state as a checkpoint stores it. Without this, the hash engine cannot be saved, and the
    /// checkpoint of a finished search has no antipodes.
    fn state_to_bytes(&self, _state: &Self::State) -> Option<Vec<u8>> {
        None
    }

    /// Undoes [`Tiered::state_to_bytes`].
    fn state_from_bytes(&self, _bytes: &[u8]) -> Option<Self::State> {
        None
    }

    /// Prepares a search from `start` on the bitmap engine.
    fn bitmap_plan(
        &self,
        _start: &Self::State,
        _budget: &Budget,
    ) -> Result<Plan<'_, Self::State>, Refusal> {
        Err(Refusal::Unsupported)
    }

    /// Prepares a search from `start` on the block engine.
    fn block_plan(
        &self,
        _start: &Self::State,
        _use_symmetry: bool,
        _budget: &Budget,
    ) -> Result<Plan<'_, Self::State>, Refusal> {
        Err(Refusal::Unsupported)
    }
}

/// The layers that [`auto()`] counted, and how.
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
    pub(super) fn new(
        layers: Layers<State>,
        engine: Engine,
        estimated_memory: Option<u64>,
    ) -> Self {
        Census {
            layers,
            engine,
            estimated_memory,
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

/// Counts the layers around `start` on the engine asked for, or else the fastest that fits.
///
/// Left to choose, it takes at most about twice as long as [`hash()`](super::hash()) would. When
/// none fits, the refusal carries the smallest of their estimates.
pub fn auto<P: Tiered>(
    puzzle: &P,
    start: &P::State,
    options: Options,
    budget: &Budget,
) -> Result<Census<P::State>, Refusal> {
    auto_with(puzzle, start, options, &Facilities::default(), budget).map_err(|failure| {
        match failure {
            Failure::Refused(refusal) => refusal,
            _ => unreachable!("it used no disk and no peer"),
        }
    })
}
