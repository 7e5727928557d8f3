//! Greedy best-first search (Doran and Michie, 1966).

use super::best_first::Weights;
use super::query::Query;
use crate::outcome::Search;
use crate::{Budget, Goal, Puzzle};

impl<P: Puzzle, G: Goal<P::State> + ?Sized> Query<'_, P, G> {
    /// A path, found by expanding the state with the least estimate next, and none twice.
    pub fn greedy_best_first(
        &self,
        heuristic: impl Fn(&P::State) -> u64,
        budget: &Budget,
    ) -> Search<P::Move> {
        self.best_first(&heuristic, Weights { cost: 0, estimate: 1 }, budget)
    }
}
