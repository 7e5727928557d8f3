//! A* (Hart, Nilsson and Raphael, 1968).

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::{Parent, Search, Tally, moves_to_root};
use crate::puzzle::less_successors;
use crate::state_table::StateTable;
use crate::{Budget, Puzzle};

/// Ordered so that the least bound comes first, and among equals the deepest state.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Open {
    bound: Reverse<u64>,
    depth: u32,
    id: u32,
}

/// A shortest path by best-first search.
///
/// The heuristic must be admissible. It need not be consistent: a state that is reached again by
/// a shorter way is reopened.
pub fn astar<P: Puzzle>(
    puzzle: &P,
    start: &P::State,
    goal: &P::State,
    heuristic: impl Fn(&P::State) -> u64,
    budget: &Budget,
) -> Search<P::Move> {
    Tally::run(|tally| {
        let budget = &less_successors(puzzle, start, budget)?;
        let mut table =
            StateTable::new(puzzle, size_of::<Parent<P::Move>>() + size_of::<u32>(), budget);
        table.add(start.clone(), budget)?;
        let mut parents: Vec<Parent<P::Move>> = vec![None];
        let mut depths = vec![0];
        let mut open =
            BinaryHeap::from([Open { bound: Reverse(heuristic(start)), depth: 0, id: 0 }]);
        let mut successors = Vec::new();
        while let Some(Open { bound: Reverse(bound), depth, id }) = open.pop() {
            if depth > depths[id as usize] {
                continue;
            }
            if table.state(id) == goal {
                return Ok(Some(moves_to_root(&parents, id).into_iter().rev().collect()));
            }
            tally.lower_bound = tally.lower_bound.max(bound);
            tally.count_expansion(budget)?;
            budget.check_memory(table.bytes() + (2 * open.len() * size_of::<Open>()) as u64)?;
            puzzle.successors(table.state(id), |step, next| successors.push((step, next)));
            for (step, next) in successors.drain(..) {
                let (parent, depth) = (Some((id, step)), depth + 1);
                let id = match table.find(&next) {
                    Some(known) if depths[known as usize] <= depth => continue,
                    Some(known) => {
                        (parents[known as usize], depths[known as usize]) = (parent, depth);
                        known
                    }
                    None => {
                        parents.push(parent);
                        depths.push(depth);
                        table.add(next, budget)?
                    }
                };
                let bound = Reverse(u64::from(depth).saturating_add(heuristic(table.state(id))));
                open.push(Open { bound, depth, id });
            }
        }
        Ok(None)
    })
}
