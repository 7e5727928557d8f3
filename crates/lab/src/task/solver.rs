//! A named solver, ready to be asked about many positions.

use std::sync::Arc;
use std::time::Duration;

use antipode_search::{Budget, Stop};
use num_bigint::BigUint;

use crate::error::{At, Error};
use crate::family::{
    Answer, Effort, Goals, OwnSolver, Position, Problem, Space, Tuning, Ways, is_informed,
};

pub(super) struct NamedSolver {
    pub(super) problem: Arc<Problem>,
    pub(super) name: &'static str,
    /// The graph, if the solver is a search.
    space: Option<Arc<dyn Space>>,
    tuning: Tuning,
}

fn only_goal<'a>(
    name: &str,
    own: &dyn OwnSolver,
    goals: &'a Goals,
) -> Result<Option<&'a Position>, Error> {
    match goals.positions.len() <= 1 || own.is_anytime() {
        true => Ok(goals.positions.first()),
        false => {
            Err(Error::bad_input(format!("`{name}` takes one goal; try --solver bfs")).at("--to"))
        }
    }
}

/// Fails at once if a solver of the puzzle's own does not apply. A start that is yet to be drawn
/// is `None`.
pub(super) fn check(
    problem: &Problem,
    name: &str,
    from: Option<&Position>,
    goals: &Goals,
) -> Result<(), Error> {
    problem.own_solver(name).map_or(Ok(()), |own| own.check(from, only_goal(name, &**own, goals)?))
}

impl NamedSolver {
    pub(super) fn new(
        problem: &Arc<Problem>,
        name: &'static str,
        tuning: Tuning,
        budget: &Budget,
    ) -> Result<Self, Error> {
        let space = match problem.own_solver(name) {
            Some(own) => own.prepare(budget).map(|()| None)?,
            None => Some(problem.space(budget)?),
        };
        let tuning = Tuning { solver: name, ..tuning };
        Ok(NamedSolver { problem: problem.clone(), name, space, tuning })
    }

    /// Whether it keeps tables and may use every thread, and so takes one position at a time.
    pub(super) fn is_exclusive(&self) -> bool {
        let has_tables =
            self.problem.offers.has_tables && !self.tuning.is_plain && is_informed(self.name);
        has_tables || self.problem.own_solver(self.name).is_some_and(|own| own.is_parallel())
    }

    /// The bytes of its tables, and the time that they took.
    pub(super) fn tables(&self) -> (u64, Duration) {
        self.space.as_ref().map_or_else(Default::default, |space| space.tables())
    }

    /// Builds the tables that were asked for by name.
    pub(super) fn build_tables(&self, goals: &Goals, budget: &Budget) -> Result<(), Error> {
        self.space.as_ref().map_or(Ok(()), |space| space.build_tables(goals, &self.tuning, budget))
    }

    /// The number of solutions that cost `optimum`, which must be the least.
    pub(super) fn count(
        &self,
        from: &Position,
        goals: &Goals,
        optimum: &BigUint,
        budget: &Budget,
    ) -> Result<Ways, Error> {
        let own = self.problem.offers.counters.iter().find(|counter| counter.0 == self.name);
        match (own, &self.space, u64::try_from(optimum)) {
            (Some((_, count)), ..) => count(from, &goals.positions[0], budget).map(Some),
            (_, Some(space), Ok(optimum)) => {
                space.count(&self.tuning, (from, goals), optimum, budget)
            }
            _ => Err(Stop::Overflow.into()),
        }
    }

    /// Solves towards the nearest of the goals. The answer is yet to be replayed.
    pub(super) fn solve(
        &self,
        from: &Position,
        goals: &Goals,
        budget: &Budget,
    ) -> Result<(Answer, Option<Effort>), Error> {
        let (problem, name) = (&self.problem, self.name);
        let Some(own) = problem.own_solver(name) else {
            let space = self.space.as_ref().expect("a search has its graph");
            let (answer, effort) = space.search(&self.tuning, from, goals, budget)?;
            return Ok((answer, Some(effort)));
        };
        let reached = goals
            .positions
            .iter()
            .find(|goal| own.is_anytime() && problem.rules.is_same(from, goal));
        let mut answer = own.solve(
            from,
            only_goal(name, &**own, goals)?.map(|to| reached.unwrap_or(to)),
            budget,
        )?;
        // Another goal may be nearer.
        if let (Answer::Solved(solved), 2..) = (&mut answer, goals.positions.len()) {
            solved.lower_bound = BigUint::ZERO;
        }
        // A list of moves does not say what it costs.
        if let Answer::Solved(solved) = &mut answer
            && problem.has_costs
            && solved.moves.held.is_some()
        {
            let replay = problem.rules.replay(&mut from.clone(), &solved.moves, u64::MAX, budget);
            solved.cost = replay.at("adding up the costs")?.cost.into();
        }
        Ok((answer, None))
    }
}
