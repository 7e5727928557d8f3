//! What a puzzle tells the code that chooses an engine.

use super::hash::{HashSearch, NumberedStates};
use super::layer_search::PausableSearch;
use super::{Engine, Plan, Refusal};
use crate::puzzle::branching;
use crate::{Budget, Puzzle};

/// A puzzle that tells [`auto()`](super::auto()) its size and which of the faster engines it supports.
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

    /// How many of the lowest bits that byte ever uses, so that the frontier engine can pack it.
    fn bits_of_byte(&self, _place: usize) -> u32 {
        8
    }

    /// Prepares a search from some different `starts` on the frontier engine. The default is
    /// [`Plan::packed`].
    fn frontier_plan(
        &self,
        starts: &[Self::State],
        _use_symmetry: bool,
        _budget: &Budget,
    ) -> Result<Plan<'_, Self::State>, Refusal>
    where
        Self: Sized,
    {
        Plan::packed(self, starts)
    }

    /// Prepares a search from `start` on the bitmap engine.
    fn bitmap_plan(
        &self,
        _start: &Self::State,
        _budget: &Budget,
    ) -> Result<Plan<'_, Self::State>, Refusal> {
        Err(Refusal::Unsupported)
    }

    /// The same from several starts.
    fn bitmap_plan_from(
        &self,
        _starts: &[Self::State],
        _budget: &Budget,
    ) -> Result<Plan<'_, Self::State>, Refusal> {
        Err(Refusal::Unsupported)
    }

    /// Whether the bitmap engine is faster from `start` than the block engine, as it rarely is.
    fn is_best_as_bitmap(&self, _start: &Self::State, _budget: &Budget) -> bool {
        false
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

/// A [`Tiered`] puzzle and its starts, with numbers for states. The first start is number 0.
pub(super) trait AnyPuzzle {
    /// The logarithm of the number of states, if it is close enough to refuse a search by.
    fn known_log10_states(&self) -> Option<f64>;
    fn is_undirected(&self) -> bool;
    /// The moves from the start.
    fn branching(&self) -> usize;
    /// The least that the hash engine holds for a state.
    fn hashed_state_bytes(&self) -> usize;
    fn to_bytes(&self, state: u64) -> Option<Vec<u8>>;
    fn read_state(&self, bytes: &[u8]) -> Option<u64>;
    fn plan(&self, engine: Engine, use_symmetry: bool, budget: &Budget) -> Planned<'_>;
    fn is_best_as_bitmap(&self, budget: &Budget) -> bool;
    fn hash_search(&self, budget: &Budget) -> Box<dyn PausableSearch + '_>;
}

pub(super) type Planned<'a> = Result<Plan<'a, u64>, Refusal>;

pub(super) struct Numbered<'a, P: Tiered> {
    pub(super) puzzle: &'a P,
    pub(super) starts: &'a [P::State],
    pub(super) states: NumberedStates<P::State>,
}

impl<P: Tiered> AnyPuzzle for Numbered<'_, P> {
    fn known_log10_states(&self) -> Option<f64> {
        (!self.puzzle.may_be_much_smaller()).then(|| self.puzzle.log10_states())
    }

    fn is_undirected(&self) -> bool {
        self.puzzle.is_undirected()
    }

    fn branching(&self) -> usize {
        branching(self.puzzle, &self.states.get(0))
    }

    fn hashed_state_bytes(&self) -> usize {
        2 * (size_of::<P::State>() + 1) + self.puzzle.heap_bytes_per_state()
    }

    fn to_bytes(&self, state: u64) -> Option<Vec<u8>> {
        self.puzzle.state_to_bytes(&self.states.get(state))
    }

    fn read_state(&self, bytes: &[u8]) -> Option<u64> {
        Some(self.states.add(self.puzzle.state_from_bytes(bytes)?))
    }

    fn plan(&self, engine: Engine, use_symmetry: bool, budget: &Budget) -> Planned<'_> {
        let plan = match (engine, self.starts) {
            (Engine::Frontier, starts) => self.puzzle.frontier_plan(starts, use_symmetry, budget),
            (Engine::Block, [start]) => self.puzzle.block_plan(start, use_symmetry, budget),
            (Engine::Block, _) => Err(Refusal::Unsupported),
            (_, [start]) => self.puzzle.bitmap_plan(start, budget),
            (_, starts) => self.puzzle.bitmap_plan_from(starts, budget),
        };
        Ok(plan?.map_antipodes(|state| self.states.add(state)))
    }

    fn is_best_as_bitmap(&self, budget: &Budget) -> bool {
        matches!(self.starts, [start] if self.puzzle.is_best_as_bitmap(start, budget))
    }

    fn hash_search(&self, budget: &Budget) -> Box<dyn PausableSearch + '_> {
        let mut search = HashSearch::new(self.puzzle, self.starts, &self.states, budget);
        (search.to_bytes, search.from_bytes) = (P::state_to_bytes, P::state_from_bytes);
        Box::new(search)
    }
}
