//! Iterative-deepening A* (Korf, 1985) with a bounded transposition table.
//!
//! Plain IDA* walks every path, which is hopeless in a graph of short cycles such as Hanoi's.
//! The table remembers the least depth at which a state was met, as far as memory allows.

use hashbrown::HashMap;

use super::{Search, Tally};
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
    // A hash table is at worst under half full, and is held with its old self while it grows.
    let entry_bytes = 4 * size_of::<(P::State, Met)>() + puzzle.heap_bytes_per_state();
    let capacity = ((budget.memory() / 2).min(MAX_TABLE_BYTES) / entry_bytes as u64) as usize;
    let mut search = Deepening { puzzle, goal, heuristic, budget, table: HashMap::new(), capacity };
    Tally::run(|tally| {
        tally.lower_bound = (search.heuristic)(start);
        loop {
            match search.iterate(start, tally)? {
                Iteration::Found(moves) => return Ok(Some(moves)),
                Iteration::Exhausted => return Ok(None),
                Iteration::NextBound(bound) => tally.lower_bound = bound,
            }
        }
    })
}

/// The least depth at which a state has been met, and the bound of the last search below it.
#[derive(Clone, Copy)]
struct Met {
    depth: u64,
    bound: u64,
}

enum Iteration<Move> {
    Found(Vec<Move>),
    Exhausted,
    NextBound(u64),
}

/// A state that waits on the depth-first stack.
struct Pending<P: Puzzle> {
    state: P::State,
    depth: usize,
    step: Option<P::Move>,
}

struct Deepening<'a, P: Puzzle, H> {
    puzzle: &'a P,
    goal: &'a P::State,
    heuristic: H,
    budget: &'a Budget,
    table: HashMap<P::State, Met>,
    capacity: usize,
}

impl<P: Puzzle, H: Fn(&P::State) -> u64> Deepening<'_, P, H> {
    /// Searches every path whose estimated length is within the lower bound.
    fn iterate(&mut self, start: &P::State, tally: &mut Tally) -> Result<Iteration<P::Move>, Stop> {
        let bound = tally.lower_bound;
        let mut next_bound = None;
        // An explicit stack, because solutions can be millions of moves long.
        let mut stack = vec![Pending::<P> { state: start.clone(), depth: 0, step: None }];
        let mut path: Vec<Pending<P>> = Vec::new();
        let pending_bytes = 2 * size_of::<Pending<P>>() + self.puzzle.heap_bytes_per_state();
        while let Some(node) = stack.pop() {
            path.truncate(node.depth);
            if self.was_met(&node.state, Met { depth: node.depth as u64, bound }) {
                continue;
            }
            let estimate = (node.depth as u64).saturating_add((self.heuristic)(&node.state));
            if estimate > bound {
                next_bound = Some(next_bound.map_or(estimate, |least: u64| least.min(estimate)));
                continue;
            }
            if node.state == *self.goal {
                let steps = path.iter().chain([&node]).filter_map(|node| node.step);
                return Ok(Iteration::Found(steps.collect()));
            }
            tally.count_expansion(self.budget)?;
            self.budget.check_memory((2 * (stack.len() + path.len()) * pending_bytes) as u64)?;
            self.puzzle.successors(&node.state, |step, state| {
                if path.last().is_none_or(|parent| parent.state != state) {
                    stack.push(Pending { state, depth: node.depth + 1, step: Some(step) });
                }
            });
            path.push(node);
        }
        Ok(next_bound.map_or(Iteration::Exhausted, Iteration::NextBound))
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
