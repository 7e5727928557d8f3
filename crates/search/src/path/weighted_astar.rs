//! Weighted A* (Pohl, 1970).

use super::best_first::Weights;
use super::query::Query;
use crate::outcome::Search;
use crate::{Budget, Goal, Puzzle};

impl<P: Puzzle, G: Goal<P::State> + ?Sized> Query<'_, P, G> {
    /// A path that costs at most `weight` times the least: A*, with the heuristic multiplied by that.
    /// The weight is at least 1, and is rounded down to thousandths.
    pub fn weighted_astar(
        &self,
        heuristic: impl Fn(&P::State) -> u64,
        weight: f64,
        budget: &Budget,
    ) -> Search<P::Move> {
        let thousandths = (weight.max(1.0) * 1000.0 + 1e-6) as u64;
        self.best_first(&heuristic, Weights { cost: 1000, estimate: thousandths }, budget)
    }
}
