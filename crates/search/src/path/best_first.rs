//! The loop of every search that expands the state of least priority next.

use super::frontier::Frontier;
use super::query::{Counters, Direction, Ending, Query};
use crate::outcome::Search;
use crate::{Budget, Goal, Puzzle, Stop};

/// A state's priority is `cost` times what it cost to reach, plus `estimate` times its estimate.
#[derive(Clone, Copy)]
pub(super) struct Weights {
    pub(super) cost: u64,
    pub(super) estimate: u64,
}

/// Runs until a state and its cost pass `is_end`. `bound` tells what a least priority proves.
pub(super) fn run<P: Puzzle>(
    mut frontier: Frontier<'_, P>,
    is_end: &mut dyn FnMut(&P::State, u64) -> bool,
    bound: &dyn Fn(u64) -> u64,
    counters: &mut Counters,
    budget: &Budget,
) -> Ending<P> {
    while let Some(priority) = frontier.take_batch(counters) {
        counters.lower_bound = counters.lower_bound.max(bound(priority));
        let reached = &frontier.reached;
        if let Some(&id) =
            frontier.batch.iter().find(|&&id| is_end(&reached.state(id), reached.cost(id)))
        {
            return Ok(Some(reached.path_to(id)));
        }
        frontier.expand(counters, 0, budget)?;
    }
    counters.lower_bound = u64::MAX;
    if frontier.has_overflowed { Err(Stop::Overflow) } else { Ok(None) }
}

impl<P: Puzzle, G: Goal<P::State> + ?Sized> Query<'_, P, G> {
    pub(super) fn best_first(
        &self,
        heuristic: &dyn Fn(&P::State) -> u64,
        weights: Weights,
        budget: &Budget,
    ) -> Search<P::Move> {
        let priority = |state: &P::State, cost: u64| {
            let estimate = Some(heuristic(state)).filter(|&estimate| estimate < u64::MAX)?;
            Some(
                cost.saturating_mul(weights.cost)
                    .saturating_add(estimate.saturating_mul(weights.estimate)),
            )
        };
        // Some state of a cheapest path waits with its least cost, if states are reopened.
        let reopens = weights.cost > 0;
        let bound = |priority: u64| if reopens { priority.div_ceil(weights.estimate) } else { 0 };
        self.run(budget, &mut |counters, budget| {
            counters.lower_bound = self.starts.iter().map(heuristic).min().unwrap_or(0);
            let mut frontier =
                Frontier::new(self.puzzle, self.starts, Direction::forward(), &priority, budget)?;
            frontier.reopens = reopens;
            run(frontier, &mut |state, _| self.goal.is_met(state), &bound, counters, budget)
        })
    }
}
