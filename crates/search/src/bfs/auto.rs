//! Choosing an engine, and refusing a search that cannot fit.

use std::fmt;

use super::{BlockSpace, Layers, bitmap, bitmap_memory, block, block_memory, hash};
use crate::{Budget, Puzzle, Ranked, Stop};

/// A depth-limited search this small is over before a faster engine has built its tables.
const SMALL_SEARCH: f64 = 1e5;
/// The hash engine keeps three layers of an undirected graph, which may be a small share of it.
/// It is refused in advance only if not even this share of the states would fit.
const LEAST_FRONTIER_SHARE: f64 = 1.0 / 64.0;

/// The three ways to run a breadth-first search.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Engine {
    /// See [`hash()`].
    Hash,
    /// See [`bitmap()`].
    Bitmap,
    /// See [`block()`].
    Block,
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

type Run<'a, State> = Box<dyn FnOnce(Option<u64>, &Budget) -> Layers<State> + 'a>;

/// A search whose tables are built and whose memory is known.
pub struct Plan<'a, State> {
    table_bytes: u64,
    engine_bytes: u64,
    run: Run<'a, State>,
}

impl<'a, State: 'a> Plan<'a, State> {
    /// A search of `space`, whose own tables hold `table_bytes`.
    pub fn block<S: BlockSpace<State = State> + 'a>(space: S, table_bytes: u64) -> Self {
        let engine_bytes = block_memory(space.block_count() as u64, space.block_words() as u64);
        let run = Box::new(move |max_depth, budget: &Budget| block(&space, max_depth, budget));
        Plan { table_bytes, engine_bytes, run }
    }

    /// A search of `puzzle`, whose own tables hold `table_bytes`.
    pub fn bitmap<P: Ranked<State = State> + 'a>(
        puzzle: P,
        start: State,
        table_bytes: u64,
    ) -> Self {
        let engine_bytes = bitmap_memory(puzzle.rank_count());
        let run = Box::new(move |depth, budget: &Budget| bitmap(&puzzle, &start, depth, budget));
        Plan { table_bytes, engine_bytes, run }
    }

    /// The same search with its antipodes in another form.
    pub fn map_antipodes<Other>(self, convert: impl FnMut(State) -> Other + 'a) -> Plan<'a, Other> {
        let Plan { table_bytes, engine_bytes, run } = self;
        let run = Box::new(move |depth, budget: &Budget| run(depth, budget).map_antipodes(convert));
        Plan { table_bytes, engine_bytes, run }
    }
}

/// A puzzle that tells [`auto()`] its size and which of the faster engines it supports.
pub trait Tiered: Puzzle {
    /// The base-ten logarithm of the number of states, or of a close upper bound on it.
    fn log10_states(&self) -> f64;

    /// Whether that bound may be far from close, so that it is no reason to refuse a search.
    fn may_be_much_smaller(&self) -> bool {
        false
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
}

/// Counts the layers around `start` on the engine asked for, or else the fastest that fits.
///
/// When none fits, the refusal carries the smallest of their estimates.
pub fn auto<P: Tiered>(
    puzzle: &P,
    start: &P::State,
    options: Options,
    budget: &Budget,
) -> Result<Census<P::State>, Refusal> {
    let engines = match options.engine {
        Some(engine) => vec![engine],
        None if is_small(puzzle, start, options.max_depth) => vec![Engine::Hash],
        None => vec![Engine::Block, Engine::Bitmap, Engine::Hash],
    };
    let mut least: Option<f64> = None;
    for engine in engines {
        match attempt(puzzle, start, engine, options, budget) {
            Err(Refusal::Unsupported) => {}
            Err(Refusal::Memory { log10_bytes }) => {
                least = Some(least.map_or(log10_bytes, |least| least.min(log10_bytes)));
            }
            settled => return settled,
        }
    }
    Err(least.map_or(Refusal::Unsupported, |log10_bytes| Refusal::Memory { log10_bytes }))
}

fn is_small<P: Puzzle>(puzzle: &P, start: &P::State, max_depth: Option<u64>) -> bool {
    let mut branching = 1.0_f64;
    puzzle.successors(start, |_, _| branching += 1.0);
    max_depth.is_some_and(|depth| branching.powf(depth as f64) <= SMALL_SEARCH)
}

fn attempt<P: Tiered>(
    puzzle: &P,
    start: &P::State,
    engine: Engine,
    options: Options,
    budget: &Budget,
) -> Result<Census<P::State>, Refusal> {
    let plan = match engine {
        Engine::Block => puzzle.block_plan(start, !options.no_symmetry, budget)?,
        Engine::Bitmap => puzzle.bitmap_plan(start, budget)?,
        Engine::Hash => {
            let bytes = 2 * (size_of::<P::State>() + 1) + puzzle.heap_bytes_per_state();
            let log10_bytes = puzzle.log10_states() + (bytes as f64).log10();
            let share = if puzzle.is_undirected() { LEAST_FRONTIER_SHARE } else { 1.0 };
            let hopeless = log10_bytes + share.log10() > (budget.memory() as f64).log10();
            if hopeless && !puzzle.may_be_much_smaller() && options.max_depth.is_none() {
                return Err(Refusal::Memory { log10_bytes });
            }
            let layers = hash(puzzle, start, options.max_depth, budget);
            return Ok(Census { layers, engine, estimated_memory: None });
        }
    };
    let estimate = plan.table_bytes.saturating_add(plan.engine_bytes);
    budget.check_memory(estimate)?;
    let layers = (plan.run)(options.max_depth, &budget.less(plan.table_bytes));
    Ok(Census { layers, engine, estimated_memory: Some(estimate) })
}
