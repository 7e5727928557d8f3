//! A* (Hart, Nilsson and Raphael, 1968), and Dijkstra's algorithm as A* without a heuristic.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::query::{PathTree, Query};
use crate::outcome::Search;
use crate::{Budget, Goal, Puzzle, Stop};

/// Ordered so that the least bound comes first, and among equals the state that cost most to reach.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Open<Cost> {
    bound: Reverse<u64>,
    cost: Cost,
    id: u32,
}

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
    /// A cheapest path, without a heuristic.
    pub fn dijkstra(&self, budget: &Budget) -> Search<P::Move> {
        self.astar(|_| 0, budget)
    }

    /// A cheapest path by best-first search.
    ///
    /// The heuristic must be admissible. It need not be consistent: a state that is reached again by
    /// a cheaper way is reopened.
    pub fn astar(&self, heuristic: impl Fn(&P::State) -> u64, budget: &Budget) -> Search<P::Move> {
        match self.puzzle.costs() {
            Some(costs) => self.best_first::<u64>(costs, heuristic, budget),
            // A depth is less than the number of states, so half the bytes hold it.
            None => self.best_first::<u32>(|_, _| 1, heuristic, budget),
        }
    }

    fn best_first<Cost: Copy + Default + Ord + Into<u64> + TryFrom<u64>>(
        &self,
        move_cost: impl Fn(&P::State, P::Move) -> u64,
        heuristic: impl Fn(&P::State) -> u64,
        budget: &Budget,
    ) -> Search<P::Move> {
        self.run(budget, |counters, budget| {
            let mut tree = PathTree::new(self.puzzle, self.starts, size_of::<Cost>(), budget)?;
            let mut costs = vec![Cost::default(); tree.table.len()];
            let entry = |state: &P::State, cost: Cost, id| Open {
                bound: Reverse(heuristic(state).saturating_add(cost.into())),
                cost,
                id,
            };
            let mut open = BinaryHeap::new();
            for id in 0..tree.len() {
                open.push(entry(tree.table.state(id), Cost::default(), id));
            }
            let (mut successors, mut has_overflowed) = (Vec::new(), false);
            while let Some(Open { bound: Reverse(bound), cost, id }) = open.pop() {
                if cost > costs[id as usize] {
                    continue;
                }
                if self.goal.is_met(tree.table.state(id)) {
                    return Ok(Some(self.solution(&tree, id)));
                }
                counters.lower_bound = counters.lower_bound.max(bound);
                counters.count_expansion(budget)?;
                let PathTree { table, parents } = &mut tree;
                let open_bytes = 2 * open.len() * size_of::<Open<Cost>>();
                budget.check_memory(table.bytes() + open_bytes as u64)?;
                self.puzzle.successors(table.state(id), |step, next| successors.push((step, next)));
                for (step, next) in successors.drain(..) {
                    let (parent, known) = (Some((id, step)), table.find(&next));
                    let sum = move_cost(table.state(id), step).checked_add(cost.into());
                    let Some(cost) = sum.and_then(|sum| Cost::try_from(sum).ok()) else {
                        has_overflowed |= known.is_none();
                        continue;
                    };
                    let id = match known {
                        Some(known) if costs[known as usize] <= cost => continue,
                        Some(known) => {
                            (parents[known as usize], costs[known as usize]) = (parent, cost);
                            known
                        }
                        None => {
                            parents.push(parent);
                            costs.push(cost);
                            table.add(next, budget)?
                        }
                    };
                    open.push(entry(table.state(id), cost, id));
                }
            }
            counters.lower_bound = u64::MAX;
            if has_overflowed { Err(Stop::Overflow) } else { Ok(None) }
        })
    }
}
