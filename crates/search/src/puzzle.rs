//! What a puzzle offers the algorithms, one small trait per ability.

use std::hash::Hash;

use crate::{Budget, Stop};

/// A state space.
pub trait Puzzle: Sync {
    /// A position. Smaller states search faster.
    type State: Clone + Ord + Hash + Send + Sync;
    /// What a solution is a list of.
    type Move: Copy + Send + Sync;

    /// Calls `visit` with each legal move and the state that it leads to.
    fn successors(&self, state: &Self::State, visit: impl FnMut(Self::Move, Self::State));

    /// What a move costs in the state that it is made from, or `None` if every move costs one.
    ///
    /// A move may cost nothing. Only the searches of [`path`](crate::path) heed costs: layers and
    /// diameters count moves.
    fn costs(&self) -> Option<impl Fn(&Self::State, Self::Move) -> u64> {
        None::<fn(&Self::State, Self::Move) -> u64>
    }

    /// How to put any state into 64 bits and to take it out again, if they are enough. The searches
    /// of [`path`](crate::path) then store those in the place of states.
    #[allow(clippy::type_complexity)]
    fn packing(&self) -> Option<(impl Fn(&Self::State) -> u64, impl Fn(u64) -> Self::State)> {
        None::<(fn(&Self::State) -> u64, fn(u64) -> Self::State)>
    }

    /// Whether every move can be undone by one move.
    ///
    /// Saying so lets a search forget old layers and work backward. Saying so wrongly gives
    /// wrong answers, hence the default.
    fn is_undirected(&self) -> bool {
        false
    }

    /// The bytes that one state owns on the heap, so that memory budgets can count them.
    fn heap_bytes_per_state(&self) -> usize {
        0
    }
}

/// The states at which a path may end: a predicate, or a slice of states.
pub trait Goal<State> {
    /// Whether a path may end at `state`.
    fn is_met(&self, state: &State) -> bool;
}

impl<State, F: Fn(&State) -> bool + ?Sized> Goal<State> for F {
    fn is_met(&self, state: &State) -> bool {
        self(state)
    }
}

/// Each test reads the whole slice, so a long one is better put in a set behind a predicate.
impl<State: PartialEq> Goal<State> for [State] {
    fn is_met(&self, state: &State) -> bool {
        match self {
            [goal] => goal == state,
            goals => goals.contains(state),
        }
    }
}

/// The number of moves from a state.
pub(crate) fn branching<P: Puzzle>(puzzle: &P, state: &P::State) -> usize {
    let mut moves = 0;
    puzzle.successors(state, |_, _| moves += 1);
    moves
}

/// The bytes of so many states.
pub(crate) fn state_bytes<P: Puzzle>(puzzle: &P, states: usize) -> u64 {
    (size_of::<P::State>() + puzzle.heap_bytes_per_state()).max(1) as u64 * states as u64
}

/// What is left of a budget while the successors of one state like this are held.
pub(crate) fn less_successors<P: Puzzle>(
    puzzle: &P,
    state: &P::State,
    budget: &Budget,
) -> Result<Budget, Stop> {
    let bytes = state_bytes(puzzle, branching(puzzle, state));
    budget.check_memory(bytes).map(|()| budget.less(bytes))
}

/// A puzzle that can be searched backward from its goal.
pub trait Reversible: Puzzle {
    /// Calls `visit(m, earlier)` for each state `earlier` from which move `m` leads to `state`.
    fn predecessors(&self, state: &Self::State, visit: impl FnMut(Self::Move, Self::State));
}

/// A puzzle whose states are numbered densely. Some ranks may be unreachable.
pub trait Ranked: Puzzle {
    /// One more than the largest rank.
    fn rank_count(&self) -> u64;

    /// The number of a state.
    fn rank(&self, state: &Self::State) -> u64;

    /// The state with a given number.
    fn unrank(&self, rank: u64) -> Self::State;

    /// The ranks of the successors. Override it where move tables beat unranking.
    fn successor_ranks(&self, rank: u64, mut visit: impl FnMut(u64)) {
        self.successors(&self.unrank(rank), |_, next| visit(self.rank(&next)));
    }
}
