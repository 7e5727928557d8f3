//! Dijkstra's algorithm (1959).

use super::best_first;
use super::frontier::Frontier;
use super::query::{Counters, Direction, Query};
use crate::outcome::Search;
use crate::{Budget, Goal, Puzzle, Reversible, Stop};

type Visit<'a, P> = &'a mut dyn FnMut(&<P as Puzzle>::State, u64) -> bool;

impl<P: Puzzle, G: Goal<P::State> + ?Sized> Query<'_, P, G> {
    /// A cheapest path, without a heuristic.
    pub fn dijkstra(&self, budget: &Budget) -> Search<P::Move> {
        self.astar(|_| 0, budget)
    }
}

fn visit_all<P: Puzzle>(
    puzzle: &P,
    (roots, direction): (&[P::State], Direction<P>),
    visit: Visit<'_, P>,
    budget: &Budget,
) -> Result<(), Stop> {
    let frontier = Frontier::new(puzzle, roots, direction, &|_, cost| Some(cost), budget)?;
    let is_end = &mut |state: &P::State, cost| !visit(state, cost);
    best_first::run(frontier, is_end, &|cost| cost, &mut Counters::from(0), budget).map(drop)
}

/// Visits each state that the `starts` reach, with the least cost of that, the cheapest first and for
/// as long as `visit` returns true.
pub fn each_from<P: Puzzle>(
    puzzle: &P,
    starts: &[P::State],
    visit: Visit<'_, P>,
    budget: &Budget,
) -> Result<(), Stop> {
    visit_all(puzzle, (starts, Direction::forward()), visit, budget)
}

/// The same for each state that reaches one of the `goals`.
pub fn each_to<P: Reversible>(
    puzzle: &P,
    goals: &[P::State],
    visit: Visit<'_, P>,
    budget: &Budget,
) -> Result<(), Stop> {
    visit_all(puzzle, (goals, Direction::backward()), visit, budget)
}
