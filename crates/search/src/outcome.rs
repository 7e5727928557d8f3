//! What a search for a path gives.

use crate::stop::Stop;

/// What a search for a shortest path found.
#[derive(Clone, Debug, PartialEq)]
pub enum Outcome<Move> {
    /// A sequence of moves. [`Search::lower_bound`] tells whether it is the cheapest.
    Solved(Vec<Move>),
    /// Proved: no sequence of moves reaches the goal.
    Unsolvable,
    /// A limit came first.
    Stopped {
        /// Which limit.
        stop: Stop,
        /// Proved: no solution costs less than this.
        lower_bound: u64,
    },
}

/// An [`Outcome`] with the work that it took.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Search<Move> {
    /// What was found.
    pub outcome: Outcome<Move>,
    /// How many times a state's moves were listed.
    pub expanded: u64,
    /// The states that those moves led to, but for a step straight back and moves that are pruned.
    pub generated: u64,
    /// Proved: no solution costs less.
    pub lower_bound: u64,
    /// What the solution costs. A solution with the fewest moves lacks it if it is over `u64::MAX`.
    pub cost: Option<u64>,
    /// Which of the starts the solution leaves from.
    pub start: Option<usize>,
}
