//! Iterative-deepening A* (Korf, 1985) with a bounded transposition table.
//!
//! Plain IDA* walks every path, which is hopeless in a graph of short cycles such as Hanoi's.
//! The table remembers the least depth at which a state was met, as far as memory allows.

use std::time::Instant;

use hashbrown::HashMap;

use super::{Search, Tally};
use crate::deepening::{Deepening, Iteration, solution_bytes};
use crate::{Budget, Puzzle, Stop};

/// Past this, a table costs more in cache misses than it saves.
const MAX_TABLE_BYTES: u64 = 256 << 20;

/// A shortest path in memory that does not grow with the search. The heuristic must be admissible.
///
/// A goal that cannot be reached is reported only if the table can hold all the reachable states.
/// Otherwise the search runs until its budget ends.
pub fn ida<P: Puzzle>(
    puzzle: &P,
    start: &P::State,
    goal: &P::State,
    heuristic: impl Fn(&P::State) -> u64,
    budget: &Budget,
) -> Search<P::Move> {
    let mut search = Deepening::new(false);
    search.run_on_graph(puzzle, start, goal, heuristic, u64::MAX, budget);
    Search { outcome: search.outcome(), expanded: search.nodes() }
}

impl<Move: Copy> Deepening<Move> {
    /// As [`Deepening::run`], for a graph of short cycles: on one thread, with the table of
    /// [`ida()`], and counting the nodes that it expands.
    pub fn run_on_graph<P: Puzzle<Move = Move>>(
        &mut self,
        puzzle: &P,
        start: &P::State,
        goal: &P::State,
        heuristic: impl Fn(&P::State) -> u64,
        patience: u64,
        budget: &Budget,
    ) -> bool {
        // A hash table is at worst under half full, and is held with its old self while it grows.
        let entry_bytes = 4 * size_of::<(P::State, Met)>() + puzzle.heap_bytes_per_state();
        let capacity = ((budget.memory() / 2).min(MAX_TABLE_BYTES) / entry_bytes as u64) as usize;
        self.lower_bound = self.lower_bound.max(heuristic(start));
        let mut walk = Walk { puzzle, goal, heuristic, budget, table: HashMap::new(), capacity };
        let first = self.iterations.len();
        while self.forecast(first) < patience {
            let (bound, started) = (self.lower_bound, Instant::now());
            let mut tally = Tally { expanded: 0, lower_bound: bound };
            let next_bound = walk.iterate(start, self, &mut tally);
            self.iterations.push(Iteration {
                bound,
                nodes: tally.expanded,
                time: started.elapsed(),
            });
            self.stopped = next_bound.err();
            match next_bound {
                Ok(Some(bound)) if self.solutions.is_empty() => self.lower_bound = bound,
                _ => return true,
            }
        }
        false
    }
}

/// The least depth at which a state has been met, and the bound of the last search below it that
/// found nothing.
#[derive(Clone, Copy)]
struct Met {
    depth: u64,
    bound: Option<u64>,
}

/// A state that waits on the depth-first stack.
struct Pending<P: Puzzle> {
    state: P::State,
    depth: usize,
    step: Option<P::Move>,
}

struct Walk<'a, P: Puzzle, H> {
    puzzle: &'a P,
    goal: &'a P::State,
    heuristic: H,
    budget: &'a Budget,
    table: HashMap<P::State, Met>,
    capacity: usize,
}

impl<P: Puzzle, H: Fn(&P::State) -> u64> Walk<'_, P, H> {
    /// Searches every path whose estimated length is within the lower bound, and returns the least
    /// estimate beyond it.
    fn iterate(
        &mut self,
        start: &P::State,
        search: &mut Deepening<P::Move>,
        tally: &mut Tally,
    ) -> Result<Option<u64>, Stop> {
        let bound = tally.lower_bound;
        let mut next_bound = None;
        // An explicit stack, because solutions can be millions of moves long.
        let mut stack = vec![Pending::<P> { state: start.clone(), depth: 0, step: None }];
        let mut path: Vec<Pending<P>> = Vec::new();
        let pending_bytes = 2 * size_of::<Pending<P>>() + self.puzzle.heap_bytes_per_state();
        while let Some(node) = stack.pop() {
            path.truncate(node.depth);
            if self.was_met(&node.state, Met { depth: node.depth as u64, bound: Some(bound) }) {
                continue;
            }
            let estimate = (node.depth as u64).saturating_add((self.heuristic)(&node.state));
            if estimate > bound {
                next_bound = Some(next_bound.map_or(estimate, |least: u64| least.min(estimate)));
                continue;
            }
            if node.state == *self.goal {
                let solution = path.iter().chain([&node]);
                search.solutions.push(solution.clone().filter_map(|node| node.step).collect());
                if !search.wants_all {
                    break;
                }
                // Any other way to these states is another solution.
                for node in solution {
                    self.table.get_mut(&node.state).into_iter().for_each(|met| met.bound = None);
                }
                continue;
            }
            tally.count_expansion(self.budget)?;
            let listed = search.solutions.len() as u64 * solution_bytes(bound.min(1 << 32));
            let pending = (2 * (stack.len() + path.len()) * pending_bytes) as u64;
            self.budget.check_memory(pending + 2 * listed)?;
            self.puzzle.successors(&node.state, |step, state| {
                if path.last().is_none_or(|parent| parent.state != state) {
                    stack.push(Pending { state, depth: node.depth + 1, step: Some(step) });
                }
            });
            path.push(node);
        }
        Ok(next_bound)
    }

    /// Whether a shorter way to the state is known, or one as short was tried under this bound.
    fn was_met(&mut self, state: &P::State, now: Met) -> bool {
        if let Some(met) = self.table.get_mut(state) {
            if met.depth < now.depth || (met.depth, met.bound) == (now.depth, now.bound) {
                return true;
            }
            *met = now;
        } else if self.table.len() < self.capacity {
            self.table.insert(state.clone(), now);
        }
        false
    }
}
