//! Beam search (Lowerre, 1976): breadth-first, keeping only the most promising states of each layer.

use super::query::{Counters, Direction, Ending, Neighbour, Query};
use super::reached::Reached;
use crate::outcome::Search;
use crate::puzzle::state_bytes;
use crate::{Budget, Goal, Puzzle, Stop};

const FIRST_WIDTH: usize = 16;
/// A narrow beam that has come no nearer for so many layers, beyond those that it took to come so
/// near, gives way to a wider one.
const IDLE_LAYERS: u64 = 100;

/// The most states that are estimated at once.
const BATCH: usize = 1 << 14;

type Batched<'a, State> = &'a dyn Fn(&[State]) -> Vec<u64>;

struct Beam<'a, P: Puzzle> {
    heuristic: Batched<'a, P::State>,
    width: usize,
    /// Only a path that costs less is wanted.
    ceiling: u64,
    idle_layers: u64,
    has_dropped: bool,
}

impl<P: Puzzle, G: Goal<P::State> + ?Sized> Query<'_, P, G> {
    /// A path, found by keeping in each layer the `width` new states with the least estimates, and
    /// among equals the cheapest. It may end at a [`Stop::DeadEnd`].
    pub fn beam(
        &self,
        heuristic: impl Fn(&P::State) -> u64,
        width: usize,
        budget: &Budget,
    ) -> Search<P::Move> {
        self.beam_in_batches(&|states| states.iter().map(&heuristic).collect(), width, budget)
    }

    /// The same with a heuristic that is given many states at once, as a learned one likes.
    pub fn beam_in_batches(
        &self,
        heuristic: Batched<'_, P::State>,
        width: usize,
        budget: &Budget,
    ) -> Search<P::Move> {
        let [ceiling, idle_layers] = [u64::MAX; 2];
        let mut beam = Beam { heuristic, width, ceiling, idle_layers, has_dropped: false };
        self.run(budget, &mut |counters, budget| self.sweep(&mut beam, counters, budget))
    }

    /// The cheapest path that ever wider beams find, until the budget ends or one drops no state.
    pub fn widening_beam(
        &self,
        heuristic: impl Fn(&P::State) -> u64,
        budget: &Budget,
    ) -> Search<P::Move> {
        let each = |states: &[P::State]| states.iter().map(&heuristic).collect();
        let (heuristic, width, ceiling) = (&each, FIRST_WIDTH, u64::MAX);
        let mut beam =
            Beam { heuristic, width, ceiling, idle_layers: IDLE_LAYERS, has_dropped: true };
        self.run(budget, &mut |counters, budget| {
            let mut best = None;
            while std::mem::take(&mut beam.has_dropped) && counters.lower_bound < beam.ceiling {
                match self.sweep(&mut beam, counters, budget) {
                    Ok(found) => best = found.or(best.take()),
                    Err(Stop::DeadEnd) => {}
                    Err(stop) => return best.ok_or(stop).map(Some),
                }
                beam.width = beam.width.saturating_mul(2);
            }
            Ok(best)
        })
    }

    /// Runs one beam, and lowers its ceiling to the cost of the path that it finds.
    fn sweep(&self, beam: &mut Beam<'_, P>, counters: &mut Counters, budget: &Budget) -> Ending<P> {
        counters.lower_bound = (beam.heuristic)(self.starts).into_iter().min().unwrap_or(0);
        let mut reached = Reached::new(self.puzzle, self.starts, budget)?;
        let (mut layer, mut neighbours) = (0..reached.len(), Vec::new());
        let (mut states, mut ranks) = (Vec::new(), Vec::new());
        let (mut depth, mut nearest) = (0_u64, (u64::MAX, 0_u64));
        while !layer.is_empty() {
            let goals = layer.clone().filter(|&id| self.goal.is_met(&reached.state(id)));
            if let Some(id) = goals.min_by_key(|&id| reached.cost(id)) {
                beam.ceiling = reached.cost(id);
                return Ok(Some(reached.path_to(id)));
            }
            for parent in layer {
                counters.count_expansion(budget)?;
                Direction::forward().list(self.puzzle, &reached.state(parent), &mut neighbours);
                for Neighbour { cost, state, .. } in neighbours.drain(..) {
                    let (key, cost) =
                        (reached.key(&state), cost.saturating_add(reached.cost(parent)));
                    if reached.is(reached.parent(parent), key, &state) {
                        continue;
                    }
                    counters.generated += 1;
                    ranks.push((0, cost, states.len() as u32, parent));
                    states.push(state);
                    beam.has_dropped |= cost == u64::MAX;
                }
                let waiting =
                    2 * (state_bytes(self.puzzle, states.len()) + size_of_val(&ranks[..]) as u64);
                budget.check_memory(reached.bytes() + waiting)?;
            }
            for (ranks, states) in ranks.chunks_mut(BATCH).zip(states.chunks(BATCH)) {
                budget.check()?;
                ranks
                    .iter_mut()
                    .zip((beam.heuristic)(states))
                    .for_each(|(rank, estimate)| rank.0 = estimate);
            }
            ranks.retain(|&(estimate, cost, ..)| cost.saturating_add(estimate) < beam.ceiling);
            ranks.sort_unstable();
            layer = reached.len()..reached.len();
            for &(estimate, cost, place, parent) in &ranks {
                let state = &states[place as usize];
                let key = reached.key(state);
                if reached.find(key, state).is_some() {
                    continue;
                } else if layer.len() == beam.width {
                    beam.has_dropped = true;
                    break;
                }
                layer.end = 1 + reached.add(key, state.clone(), parent, cost, budget)?;
                nearest = nearest.min((estimate, depth));
            }
            states.clear();
            ranks.clear();
            depth += 1;
            if beam.has_dropped && depth > beam.idle_layers.saturating_add(2 * nearest.1) {
                break;
            }
        }
        if beam.has_dropped { Err(Stop::DeadEnd) } else { Ok(None) }
    }
}
