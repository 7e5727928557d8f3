//! A* (Hart, Nilsson and Raphael, 1968).

use super::best_first::Weights;
use super::query::Query;
use crate::outcome::Search;
use crate::{Budget, Goal, Puzzle};

/// [`Query::astar`] from one state to another.
pub fn astar<P: Puzzle>(
    puzzle: &P,
    start: &P::State,
    goal: &P::State,
    heuristic: impl Fn(&P::State) -> u64,
    budget: &Budget,
) -> Search<P::Move> {
    Query::between(puzzle, start, goal).astar(heuristic, budget)
}

impl<P: Puzzle, G: Goal<P::State> + ?Sized> Query<'_, P, G> {
    /// A cheapest path by best-first search.
    ///
    /// The heuristic need not be consistent: a state that is reached again by a cheaper way is reopened.
    pub fn astar(&self, heuristic: impl Fn(&P::State) -> u64, budget: &Budget) -> Search<P::Move> {
        self.best_first(&heuristic, Weights { cost: 1, estimate: 1 }, budget)
    }
}
