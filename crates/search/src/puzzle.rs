//! What a puzzle offers the algorithms, one small trait per ability.

use std::hash::Hash;

/// A state space in which every move costs one.
pub trait Puzzle: Sync {
    /// A position. Smaller states search faster.
    type State: Clone + Ord + Hash + Send + Sync;
    /// What a solution is a list of.
    type Move: Copy + Send + Sync;

    /// Calls `visit` with each legal move and the state that it leads to.
    fn successors(&self, state: &Self::State, visit: impl FnMut(Self::Move, Self::State));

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
