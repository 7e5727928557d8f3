//! BAE*: bidirectional A* with the heuristics' errors added (Sadhukhan, 2013; Alcázar, Riddle and
//! Barley, 2020).
//!
//! A state's priority is its cost, its estimate to the far end, and by how much the opposite
//! heuristic underestimates that cost. The mean of the two least priorities bounds every path that
//! is yet to be found.

use super::frontier::Frontier;
use super::query::{Direction, Query};
use crate::outcome::Search;
use crate::{Budget, Reversible, Stop};

impl<P: Reversible> Query<'_, P, [P::State]> {
    /// A cheapest path, searched for from both ends. `to_goal` estimates the cost from a state to the
    /// nearest goal, and `from_start` that from the nearest start to it. Both must be consistent.
    pub fn bae(
        &self,
        to_goal: &dyn Fn(&P::State) -> u64,
        from_start: &dyn Fn(&P::State) -> u64,
        budget: &Budget,
    ) -> Search<P::Move> {
        let priority = |ahead: u64, behind: u64, cost: u64| {
            let error = cost.saturating_sub(behind);
            (ahead < u64::MAX).then(|| cost.saturating_add(ahead).saturating_add(error))
        };
        let forward = |state: &P::State, cost| priority(to_goal(state), from_start(state), cost);
        let backward = |state: &P::State, cost| priority(from_start(state), to_goal(state), cost);
        self.run(budget, &mut |counters, budget| {
            counters.lower_bound = self.starts.iter().map(to_goal).min().unwrap_or(0);
            let first =
                Frontier::new(self.puzzle, self.starts, Direction::forward(), &forward, budget)?;
            let left = budget.less(first.bytes());
            let mut sides = [
                first,
                Frontier::new(self.puzzle, self.goal, Direction::backward(), &backward, &left)?,
            ];
            // The least cost of a path so far, and the state at which its halves meet.
            let shared = self.starts.iter().find(|start| sides[1].reached.id(start).is_some());
            let mut best = shared.map(|start| (0, start.clone()));
            let mut has_overflowed = false;
            while let [Some(one), Some(other)] = sides.each_ref().map(Frontier::least) {
                let bound = (u128::from(one) + u128::from(other)).div_ceil(2) as u64;
                if best.as_ref().is_some_and(|(cost, _)| *cost <= bound) {
                    break;
                }
                counters.lower_bound = counters.lower_bound.max(bound);
                let [ahead, behind] = &mut sides;
                let (near, far) = if ahead.waiting() <= behind.waiting() {
                    (ahead, &*behind)
                } else {
                    (behind, &*ahead)
                };
                near.take_batch(counters);
                near.expand(counters, far.bytes(), budget)?;
                for &id in &near.improved {
                    let state = near.reached.state(id);
                    let Some(twin) = far.reached.id(&state) else { continue };
                    match near.reached.cost(id).checked_add(far.reached.cost(twin)) {
                        Some(cost) if best.as_ref().is_none_or(|best| cost < best.0) => {
                            best = Some((cost, state.into_owned()))
                        }
                        cost => has_overflowed |= cost.is_none(),
                    }
                }
            }
            counters.lower_bound = u64::MAX;
            let Some((_, meeting)) = best else {
                has_overflowed |= sides.iter().any(|side| side.has_overflowed);
                return if has_overflowed { Err(Stop::Overflow) } else { Ok(None) };
            };
            Ok(Some(sides[0].reached.joined(&sides[1].reached, &meeting)))
        })
    }
}
