//! A* (Hart, Nilsson and Raphael, 1968), and Dijkstra's algorithm as A* without a heuristic.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::query::{PathTree, Query};
use crate::outcome::Search;
use crate::{Budget, Goal, Puzzle, Stop};

/// Ordered so that the least bound comes first, and among equals the state that cost most to reach.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Open {
    bound: Reverse<u64>,
    /// At most `u32::MAX`. Past that, an outdated entry may only repeat an expansion.
    cost: u32,
    id: u32,
}

/// The least cost so far of reaching each state. The high halves take no room until one is needed.
struct PathCosts {
    low: Vec<u32>,
    high: Vec<u32>,
}

impl PathCosts {
    #[inline]
    fn get(&self, id: u32) -> u64 {
        let high = self.high.get(id as usize).map_or(0, |&high| u64::from(high) << 32);
        high | u64::from(self.low[id as usize])
    }

    #[inline]
    fn set(&mut self, id: u32, cost: u64) {
        self.low[id as usize] = cost as u32;
        if cost >> 32 != 0 || !self.high.is_empty() {
            self.high.resize(self.low.len(), 0);
            self.high[id as usize] = (cost >> 32) as u32;
        }
    }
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
        self.run(budget, |counters, budget| {
            let move_cost = self.puzzle.costs();
            let cost_bytes = if move_cost.is_some() { 8 } else { 4 };
            let mut tree = PathTree::new(self.puzzle, self.starts, cost_bytes, budget)?;
            let mut costs = PathCosts { low: vec![0; tree.table.len()], high: Vec::new() };
            let entry = |state: &P::State, cost: u64, id| {
                let bound = Reverse(cost.saturating_add(heuristic(state)));
                Open { bound, cost: cost.try_into().unwrap_or(u32::MAX), id }
            };
            let mut open = BinaryHeap::new();
            (0..tree.len()).for_each(|id| open.push(entry(tree.table.state(id), 0, id)));
            let (mut successors, mut has_overflowed) = (Vec::new(), false);
            while let Some(Open { bound: Reverse(bound), cost: queued_cost, id }) = open.pop() {
                let cost = costs.get(id);
                if u64::from(queued_cost) > cost {
                    continue;
                }
                if self.goal.is_met(tree.table.state(id)) {
                    return Ok(Some(self.solution(&tree, id)));
                }
                counters.lower_bound = counters.lower_bound.max(bound);
                counters.count_expansion(budget)?;
                let PathTree { table, parents } = &mut tree;
                budget.check_memory(table.bytes() + (2 * open.len() * size_of::<Open>()) as u64)?;
                self.puzzle.successors(table.state(id), |step, next| successors.push((step, next)));
                for (step, next) in successors.drain(..) {
                    let (parent, known) = (Some((id, step)), table.find(&next));
                    let last = move_cost.as_ref().map_or(1, |cost| cost(table.state(id), step));
                    let Some(cost) = cost.checked_add(last) else {
                        has_overflowed |= known.is_none();
                        continue;
                    };
                    let id = match known {
                        Some(known) if costs.get(known) <= cost => continue,
                        Some(known) => known,
                        None => {
                            parents.push(None);
                            costs.low.push(0);
                            table.add(next, budget)?
                        }
                    };
                    parents[id as usize] = parent;
                    costs.set(id, cost);
                    open.push(entry(table.state(id), cost, id));
                }
            }
            counters.lower_bound = u64::MAX;
            if has_overflowed { Err(Stop::Overflow) } else { Ok(None) }
        })
    }
}
