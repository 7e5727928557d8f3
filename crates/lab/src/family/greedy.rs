//! A rule that picks each next move, as a solver.

use std::sync::Arc;

use antipode_search::Budget;

use super::domain::Domain;
use super::solution::Solution;
use super::solver::Solver;
use crate::error::Error;

pub(super) type GoalTest<D> = fn(&D, &<D as Domain>::Position) -> bool;

pub(super) struct Greedy<D: Domain> {
    pub(super) domain: Arc<D>,
    #[allow(clippy::type_complexity)]
    pub(super) pick:
        Arc<dyn Fn(&D, &D::Position, Option<&D::Position>) -> Option<D::Move> + Send + Sync>,
    pub(super) goal_test: Option<GoalTest<D>>,
}

impl<D: Domain> Solver<D::Position, D::Move> for Greedy<D> {
    fn solve(
        &self,
        from: &D::Position,
        to: Option<&D::Position>,
        budget: &Budget,
    ) -> Result<Solution<D::Move>, Error> {
        let domain = &*self.domain;
        let (mut position, mut landmark, mut moves) = (from.clone(), from.clone(), Vec::new());
        let failure = |what: &str, position: &D::Position| {
            Ok(Solution::failed(format!("the rule {what} at {}", domain.write_state(position))))
        };
        let is_goal = |position: &D::Position| match to {
            Some(to) => domain.is_same(position, to),
            None => self.goal_test.is_some_and(|test| test(domain, position)),
        };
        while !is_goal(&position) {
            let Some(step) = (self.pick)(domain, &position, to) else {
                return failure("has no move", &position);
            };
            if domain.play(&mut position, step).is_err() {
                return failure(
                    &format!("picks the illegal {}", domain.write_move(step)),
                    &position,
                );
            } else if position == landmark {
                return failure("goes round in a circle", &position);
            }
            moves.push(step);
            // Brent's method: a landmark at each power of two lies on any circle sooner or later.
            if moves.len().is_power_of_two() {
                budget.check_memory(3 * size_of_val(&moves[..]) as u64)?;
                landmark = position.clone();
            }
            budget.check()?;
        }
        Ok(Solution::listed(moves, 0))
    }
}
