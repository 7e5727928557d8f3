//! Solving position after position towards the same goals.

use std::collections::hash_map::{Entry, HashMap};
use std::sync::Arc;
use std::time::Duration;

use antipode_search::{Budget, Stop};
use num_bigint::BigUint;

use super::undoing;
use crate::error::{At, Cause, Error, Status};
use crate::family::{Answer, Effort, Goals, Position, Problem, Solved, Stage, Tuning, Ways};
use crate::task::instances::Instance;
use crate::task::replay::{Referee, Replayed};
use crate::task::solver::NamedSolver;

const OUT_OF_PATIENCE: &str = "stopped after the ten seconds or so that `solve` takes by default; \
    to search for longer, name a solver with --solver";

pub(super) struct Session {
    pub(super) problem: Arc<Problem>,
    pub(super) goals: Goals,
    /// The most generated moves that are replayed before a solution is given out.
    pub(super) replayed_moves: u64,
    pub(super) named: Option<&'static str>,
    pub(super) wants_count: bool,
    pub(super) tuning: Tuning,
    /// The time for each position.
    pub(super) time_limit: Option<Duration>,
    /// The positions that it has been given.
    pub(super) begun: usize,
    /// Those that have been used, with their tables.
    pub(super) solvers: HashMap<&'static str, NamedSolver>,
}

/// What came of one position.
pub(super) struct Found {
    pub(super) solver: &'static str,
    pub(super) answer: Answer,
    pub(super) effort: Option<Effort>,
    /// How much of its solution was checked, if it has one.
    pub(super) replayed: Option<Replayed>,
    /// The number of cheapest solutions if it was asked for, or the limit that ended the count.
    pub(super) ways: Option<Result<Ways, Error>>,
}

impl Found {
    /// The shorter solution of the two, with the greater lower bound.
    fn improved_by(self, other: Self) -> Self {
        let greater = self.answer.lower_bound().max(other.answer.lower_bound());
        let is_better = match (&self.answer, &other.answer) {
            (Answer::Solved(old), Answer::Solved(new)) => {
                new.cost < old.cost || new.cost == new.lower_bound
            }
            (Answer::Stopped { .. }, Answer::Failed(_)) => false,
            (old, _) => !matches!(old, Answer::Solved(_)),
        };
        let mut best = if is_better { other } else { self };
        match &mut best.answer {
            Answer::Solved(solution) => solution.lower_bound = greater,
            Answer::Stopped { lower_bound, .. } => {
                *lower_bound = greater.try_into().unwrap_or(u64::MAX)
            }
            _ => {}
        }
        best
    }

    fn leaves_work_for(&self, stage: &Stage) -> bool {
        match &self.answer {
            Answer::Solved(found) => {
                found.lower_bound < found.cost && found.lower_bound <= stage.reach.into()
            }
            Answer::Stopped { .. } | Answer::Failed(_) => true,
            Answer::Unsolvable(_) | Answer::OverLimit => false,
        }
    }
}

fn is_out_of_time(error: &Error) -> bool {
    *error.cause() == Cause::Stopped(Stop::Time)
}

impl Session {
    /// The same request, of a problem that a file has set in the puzzle's place.
    pub(super) fn for_posed(&self, problem: Arc<Problem>) -> Session {
        let (goals, tuning) = (problem.own_goals(), Tuning { positions: 1, ..self.tuning.clone() });
        Session { problem, goals, tuning, solvers: HashMap::new(), ..*self }
    }

    pub(super) fn table_bytes(&self) -> u64 {
        self.solvers.values().map(|solver| solver.tables().0).sum()
    }

    /// Builds the tables that were asked for by name, so that no position's time goes on them, and
    /// returns the time that they took.
    pub(super) fn build_tables(&mut self, budget: &Budget) -> Result<Duration, Error> {
        let Some(name) = self.named else { return Ok(Duration::ZERO) };
        let goals = self.goals.clone();
        let solver = self.solver(&Stage::new(name), budget)?;
        solver.build_tables(&goals, budget).map(|()| solver.tables().1)
    }

    fn solver(&mut self, stage: &Stage, budget: &Budget) -> Result<&NamedSolver, Error> {
        Ok(match self.solvers.entry(stage.solver) {
            Entry::Occupied(entry) => entry.into_mut(),
            Entry::Vacant(entry) => {
                let tuning =
                    Tuning { patience: stage.nodes, wants_proof: true, ..self.tuning.clone() };
                entry.insert(NamedSolver::new(&self.problem, stage.solver, tuning, budget)?)
            }
        })
    }

    /// The goals that no invariant rules out, and if it rules out all, why.
    pub(super) fn open_goals(
        &self,
        start: &Instance,
        budget: &Budget,
    ) -> Result<(Goals, Option<String>), Error> {
        let (problem, mut open, mut reason) = (&self.problem, Vec::new(), None);
        for goal in self.goals.positions.iter() {
            let is_known = start.is_scrambled && problem.rules.is_same(goal, problem.origin());
            match if is_known { None } else { problem.obstacle(&start.position, goal, budget)? } {
                None => open.push(goal.clone()),
                obstacle => reason = obstacle,
            }
        }
        let reason = reason.filter(|_| open.is_empty());
        Ok((Goals { positions: open.into(), ..self.goals }, reason))
    }

    pub(super) fn solve(&mut self, start: &Instance, budget: &Budget) -> Result<Found, Error> {
        let (problem, from) = (&self.problem, &start.position);
        let budget =
            &self.time_limit.map_or(budget.clone(), |time| budget.clone().with_time_limit(time));
        // The positions of a list repay large tables, which a stage would not have the time for.
        let waits = self.tuning.positions > 1 && self.time_limit.is_none();
        let counting = self.wants_count.then(|| problem.counting_solver(from, &self.goals));
        let named = self.named.and_then(|name| problem.own_solver(name));
        let yields = counting.is_none()
            && self.named.is_none_or(|_| named.is_some_and(|own| own.yields_to_scramble()));
        let to_come =
            self.tuning.positions.saturating_sub(self.begun).clamp(1, u32::MAX as usize) as u32;
        let share =
            budget.time_left().filter(|_| waits && named.is_some_and(|own| own.is_anytime()));
        let stages = self.named.or(counting).map_or_else(
            || problem.stages(from, &self.goals, waits, budget),
            |name| vec![Stage { time: share.map(|left| left / to_come), ..Stage::new(name) }],
        );
        self.begun += 1;
        let (goals, reason) = self.open_goals(start, budget)?;
        if let Some(reason) = reason {
            return Ok(Found {
                solver: stages[0].solver,
                answer: Answer::Unsolvable(reason),
                effort: None,
                replayed: None,
                ways: counting.map(|_| Ok(Some(BigUint::ZERO))),
            });
        }
        let (mut best, mut refusal): (Option<Found>, _) = (None, None);
        for stage in &stages {
            let is_spent = (best.is_some() || refusal.is_some()) && budget.check().is_err();
            if is_spent || best.as_ref().is_some_and(|best| !best.leaves_work_for(stage)) {
                continue;
            }
            match self.attempt(stage, from, &goals, budget) {
                Ok(found) => {
                    best = Some(match best {
                        Some(best) => best.improved_by(found),
                        None => found,
                    })
                }
                Err(error) if error.status() == Status::Stopped => {
                    if stages.len() > 1 && !is_out_of_time(&error) && budget.check().is_ok() {
                        budget.warn(format_args!("going on without `{}`: {error}", stage.solver));
                    }
                    refusal = refusal.or(Some(error))
                }
                Err(error) => return Err(error),
            }
        }
        if yields
            && let Some(undone) =
                undoing::shorter(&self.problem, (start, &goals), best.as_ref(), budget)?
        {
            best = Some(undone);
        }
        // A stage that ends at its own time has met no limit of the user's.
        let explained = |cause: Error| match is_out_of_time(&cause) && budget.check().is_ok() {
            true => Error::limit(OUT_OF_PATIENCE),
            false => cause,
        };
        let Some(mut best) = best else {
            return Err(explained(refusal.expect("a stage was tried")));
        };
        if let Answer::Stopped { cause, .. } = &mut best.answer {
            *cause = explained(cause.clone());
        }
        if let Answer::Solved(solution) = &mut best.answer {
            // The end of a stage's own time is no limit of the user's.
            let stopped = if (self.named.is_some() && share.is_none())
                || (best.solver == undoing::NAME && stages.len() == 1)
            {
                solution.stopped
            } else {
                budget.check().err().filter(|_| stages.len() > 1 || share.is_some())
            };
            solution.stopped = stopped.filter(|_| solution.cost != solution.lower_bound);
        }
        best.ways = match (counting, &best.answer) {
            (Some(_), Answer::Unsolvable(_)) => Some(Ok(Some(BigUint::ZERO))),
            (Some(usual), Answer::Solved(solution)) if solution.stopped.is_none() => {
                Some(match self.count(usual, (from, &goals), solution, budget) {
                    Err(error) if error.status() != Status::Stopped => return Err(error),
                    counted => counted.at("counting the solutions"),
                })
            }
            _ => None,
        };
        Ok(best)
    }

    /// Counts by the search that was named, or else by the `usual` solver.
    fn count(
        &mut self,
        usual: &'static str,
        (from, goals): (&Position, &Goals),
        solution: &Solved,
        budget: &Budget,
    ) -> Result<Ways, Error> {
        let name =
            self.named.filter(|name| self.problem.own_solver(name).is_none()).unwrap_or(usual);
        if solution.cost != solution.lower_bound {
            let cause = format!(
                "`{}` has not proved its answer the least; leave out --solver",
                self.named.unwrap_or(usual)
            );
            return Err(Error::bad_input(cause).at("--count"));
        }
        self.solver(&Stage::new(name), budget)?.count(from, goals, &solution.cost, budget)
    }

    fn attempt(
        &mut self,
        stage: &Stage,
        from: &Position,
        goals: &Goals,
        budget: &Budget,
    ) -> Result<Found, Error> {
        let own_bytes = self.solvers.get(stage.solver).map_or(0, |solver| solver.tables().0);
        let budget = budget.less(self.table_bytes() - own_bytes);
        let own = stage.time.map_or(budget.clone(), |time| budget.clone().with_time_limit(time));
        let solver = self.solver(stage, &own)?;
        let (answer, effort) = solver.solve(from, goals, &own)?;
        let mut replayed = None;
        if let Answer::Solved(solution) = &answer {
            let referee = Referee::new(solver, from, goals);
            replayed = Some(referee.check(solution, self.replayed_moves, &budget)?);
            let untimed = budget.with_grace(Duration::MAX);
            for moves in effort.iter().flat_map(|effort| &effort.all).flat_map(|all| &all.0) {
                referee.check_moves(moves, &solution.cost, u64::MAX, &untimed)?;
            }
        }
        Ok(Found { solver: stage.solver, answer, effort, replayed, ways: None })
    }
}
