//! Iterative-deepening A* (Korf, 1985) with a bounded transposition table.
//!
//! Plain IDA* walks every path, which is hopeless in a graph of short cycles such as Hanoi's.
//! The table remembers the least cost at which a state was reached, as far as memory allows.
//!
//! With costs, the next larger bound may add only a few nodes. So the bound rises by steps that
//! about double the work, and a pass that finds a solution goes on for cheaper ones (Sarkar,
//! Chakrabarti, Ghose and De Sarkar, 1991).

use std::time::Instant;

use hashbrown::HashMap;

use super::query::{Counters, Query};
use crate::deepening::{Deepening, Iteration, solution_bytes};
use crate::outcome::Search;
use crate::{Budget, Goal, Puzzle, Stop};

/// Past this, a table costs more in cache misses than it saves.
const MAX_TABLE_BYTES: u64 = 256 << 20;

/// [`Query::ida`] from one state to another.
pub fn ida<P: Puzzle>(
    puzzle: &P,
    start: &P::State,
    goal: &P::State,
    heuristic: impl Fn(&P::State) -> u64,
    budget: &Budget,
) -> Search<P::Move> {
    Query::between(puzzle, start, goal).ida(heuristic, budget)
}

impl<Move: Copy> Deepening<Move> {
    /// [`Query::deepen`] from one state to another.
    pub fn run_on_graph<P: Puzzle<Move = Move>>(
        &mut self,
        puzzle: &P,
        start: &P::State,
        goal: &P::State,
        heuristic: impl Fn(&P::State) -> u64,
        patience: u64,
        budget: &Budget,
    ) -> bool {
        Query::between(puzzle, start, goal).deepen(self, heuristic, patience, budget)
    }
}

impl<P: Puzzle, G: Goal<P::State> + ?Sized> Query<'_, P, G> {
    /// A cheapest path in memory that does not grow with the search. The heuristic must be
    /// admissible.
    ///
    /// A goal that cannot be reached is reported only if the table can hold all the reachable states.
    /// Otherwise the search runs until its budget ends.
    pub fn ida(&self, heuristic: impl Fn(&P::State) -> u64, budget: &Budget) -> Search<P::Move> {
        let mut search = Deepening::new(false);
        self.deepen(&mut search, heuristic, u64::MAX, budget);
        let (cost, start) = (search.costs.first().copied(), search.starts.first().copied());
        let ([expanded, generated], lower_bound) = (search.work(), search.lower_bound);
        Search { outcome: search.outcome(), expanded, generated, lower_bound, cost, start }
    }

    /// As [`Deepening::run`], for a graph of short cycles: on one thread, with the table of
    /// [`Query::ida`], and counting the nodes that it expands.
    ///
    /// If all solutions are wanted, it lists the cheapest paths that repeat no state and end at the
    /// first goal on their way.
    pub fn deepen(
        &self,
        search: &mut Deepening<P::Move>,
        heuristic: impl Fn(&P::State) -> u64,
        patience: u64,
        budget: &Budget,
    ) -> bool {
        // A hash table is at worst under half full, and is held with its old self while it grows.
        let entry_bytes = 4 * size_of::<(P::State, Visit)>() + self.puzzle.heap_bytes_per_state();
        let capacity = ((budget.memory() / 2).min(MAX_TABLE_BYTES) / entry_bytes as u64) as usize;
        let may_follow = self.may_follow.filter(|_| !search.wants_all);
        let (this, capacity) = (Query { may_follow, ..*self }, may_follow.map_or(capacity, |_| 0));
        let mut visits = Visits { table: HashMap::new(), capacity, epoch: 0, pass_epoch: 0 };
        let least = self.starts.iter().map(&heuristic).min();
        search.lower_bound = search.lower_bound.max(least.unwrap_or(0));
        let (first, mut bound) = (search.iterations.len(), search.lower_bound);
        let (leaps, mut leap, mut last_nodes) =
            (self.puzzle.costs().is_some() && !search.wants_all, 0, 0);
        if least == Some(u64::MAX) {
            search.stopped = None;
            return true;
        }
        while search.forecast(first) < patience {
            let (mut counters, started) = (Counters::from(search.lower_bound), Instant::now());
            let next_bound =
                this.pass(search, bound, &heuristic, &mut visits, &mut counters, budget);
            let (Counters { expanded, generated, .. }, time) = (counters, started.elapsed());
            search.iterations.push(Iteration { bound, nodes: expanded, expanded, generated, time });
            search.stopped = next_bound.err();
            match next_bound {
                Ok(Some(least)) if search.solutions.is_empty() => {
                    leap = match expanded {
                        _ if !leaps => 0,
                        nodes if nodes < 2 * last_nodes => {
                            (least - bound).max(leap).saturating_mul(2)
                        }
                        nodes if nodes > 6 * last_nodes => leap / 2,
                        _ => leap,
                    };
                    (search.lower_bound, last_nodes) = (least, expanded);
                    bound = least.max(bound.saturating_add(leap));
                    continue;
                }
                Ok(_) => search.lower_bound = search.costs.first().copied().unwrap_or(bound),
                // Nothing has proved that a solution from beyond the lower bound is cheapest.
                Err(_) if !search.wants_all => {
                    (search.solutions, search.starts, search.costs) = Default::default()
                }
                Err(_) => {}
            }
            return true;
        }
        false
    }

    /// Searches every path whose estimated cost is within a bound, and returns the least
    /// estimate beyond it.
    fn pass(
        &self,
        search: &mut Deepening<P::Move>,
        mut bound: u64,
        heuristic: &impl Fn(&P::State) -> u64,
        visits: &mut Visits<P::State>,
        counters: &mut Counters,
        budget: &Budget,
    ) -> Result<Option<u64>, Stop> {
        let move_cost = self.puzzle.costs();
        let (mut next_bound, mut has_overflowed) = (None, false);
        visits.epoch += 1;
        visits.pass_epoch = visits.epoch;
        // An explicit stack, because solutions can be millions of moves long.
        let (mut stack, mut path) = (Vec::new(), Vec::<Pending<P>>::new());
        // What each state of the path cost to reach. It stays empty if every move costs one.
        let mut costs = Vec::new();
        let pending_bytes = 2 * size_of::<Pending<P>>() + self.puzzle.heap_bytes_per_state();
        // How many states of the path lie on the last solution, and the bytes of all solutions.
        let (mut solved_depth, mut listed_bytes) = (0, 0);
        for (start, state) in self.starts.iter().enumerate() {
            stack.push(Pending::<P> { state: state.clone(), depth: 0, step: None });
            while let Some(node) = stack.pop() {
                path.truncate(node.depth);
                if node.depth < solved_depth {
                    solved_depth = node.depth;
                    visits.epoch += 1;
                }
                let (mut cost, mut is_free) = (node.depth as u64, false);
                if let Some(move_cost) = &move_cost {
                    costs.truncate(node.depth);
                    if let (Some(parent), Some(step)) = (path.last(), node.step) {
                        let last = move_cost(&parent.state, step);
                        let Some(sum) = last.checked_add(costs[node.depth - 1]) else {
                            has_overflowed = true;
                            continue;
                        };
                        (cost, is_free) = (sum, last == 0);
                    }
                    // The table cuts a cycle of free moves only while it remembers the whole path.
                    if is_free && (solved_depth > 0 || visits.is_full()) {
                        let mut free = path.iter().zip(&costs).rev().take_while(|n| *n.1 == cost);
                        if free.any(|(earlier, _)| earlier.state == node.state) {
                            continue;
                        }
                    }
                    costs.push(cost);
                }
                if !visits.enter(&node.state, cost, is_free) {
                    continue;
                }
                let estimate = match heuristic(&node.state) {
                    u64::MAX => continue,
                    left => cost.saturating_add(left),
                };
                if estimate > bound {
                    next_bound = Some(estimate.min(next_bound.unwrap_or(estimate)));
                    continue;
                }
                if self.goal.is_met(&node.state) {
                    let solution = path.iter().chain([&node]);
                    if !search.wants_all {
                        (search.solutions, search.starts, search.costs) = Default::default();
                    }
                    search.solutions.push(solution.clone().filter_map(|node| node.step).collect());
                    search.starts.push(start);
                    search.costs.push(cost);
                    if !search.wants_all && cost <= counters.lower_bound {
                        return Ok(None);
                    } else if !search.wants_all {
                        bound = cost - 1;
                        continue;
                    }
                    // Any other way to these states is another solution.
                    solution.for_each(|node| visits.expire(&node.state));
                    solved_depth = node.depth + 1;
                    listed_bytes += solution_bytes(node.depth as u64);
                    continue;
                }
                counters.count_expansion(budget)?;
                let pending = 2 * (stack.len() + path.len()) * pending_bytes + 16 * costs.len();
                budget.check_memory(pending as u64 + 2 * listed_bytes)?;
                self.puzzle.successors(&node.state, |step, state| {
                    let is_pruned =
                        self.may_follow.zip(node.step).is_some_and(|(may, last)| !may(last, step));
                    if !is_pruned && path.last().is_none_or(|parent| parent.state != state) {
                        counters.generated += 1;
                        stack.push(Pending { state, depth: node.depth + 1, step: Some(step) });
                    }
                });
                path.push(node);
            }
        }
        if has_overflowed && next_bound.is_none() && search.solutions.is_empty() {
            search.lower_bound = u64::MAX;
            return Err(Stop::Overflow);
        }
        Ok(next_bound)
    }
}

/// A state that waits on the depth-first stack.
struct Pending<P: Puzzle> {
    state: P::State,
    depth: usize,
    step: Option<P::Move>,
}

/// The cheapest way to a state so far.
struct Visit {
    cost: u64,
    epoch: u64,
    /// Whether the search below it need not be repeated in this pass, rather than in this epoch.
    lasts_the_pass: bool,
}

/// The transposition table.
///
/// The search below a state that a free move reached may fail only because its ways out lead back
/// into the path. They open again once the path gives up a state of a solution, so that begins a new
/// epoch, as does each pass.
struct Visits<State> {
    table: HashMap<State, Visit>,
    capacity: usize,
    epoch: u64,
    /// The first epoch of this pass.
    pass_epoch: u64,
}

impl<State: Clone + Eq + std::hash::Hash> Visits<State> {
    fn is_full(&self) -> bool {
        self.table.len() >= self.capacity
    }

    /// Notes a visit, unless a cheaper way to the state is known or one as cheap has been tried.
    fn enter(&mut self, state: &State, cost: u64, is_free: bool) -> bool {
        let visit = Visit { cost, epoch: self.epoch, lasts_the_pass: !is_free };
        if let Some(known) = self.table.get_mut(state) {
            let since = if known.lasts_the_pass { self.pass_epoch } else { self.epoch };
            if known.cost < cost || (known.cost == cost && known.epoch >= since) {
                return false;
            }
            *known = visit;
        } else if !self.is_full() {
            self.table.insert(state.clone(), visit);
        }
        true
    }

    /// Lets a state be searched again from the next epoch on.
    fn expire(&mut self, state: &State) {
        self.table.get_mut(state).into_iter().for_each(|visit| visit.lasts_the_pass = false);
    }
}
