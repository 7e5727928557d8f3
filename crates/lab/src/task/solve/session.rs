//! Solving position after position towards the same goals.

use std::collections::hash_map::{Entry, HashMap};
use std::rc::Rc;

use antipode_puzzles::optimal::Settings;
use antipode_search::{Budget, Stop};

use super::solver::{Answer, Effort, Solver};
use crate::error::{Error, Status};
use crate::subject::{Stage, Subject};
use crate::task::instances::Instance;
use crate::task::replay::{Referee, Replayed};

const OUT_OF_PATIENCE: &str = "stopped after the ten seconds or so that `solve` takes by default; \
    to search for longer, name a solver with --solver";

pub(super) struct Session<S: Subject> {
    pub(super) subject: S,
    pub(super) goals: Rc<[S::Position]>,
    /// The most generated moves that are replayed before a solution is given out.
    pub(super) replayed_moves: u64,
    pub(super) named: Option<&'static str>,
    pub(super) settings: Settings,
    /// Those that have been used, with their tables.
    pub(super) solvers: HashMap<&'static str, Solver<S>>,
}

/// What came of one position.
pub(super) struct Found<Move> {
    pub(super) solver: &'static str,
    pub(super) answer: Answer<Move>,
    pub(super) effort: Option<Effort<Move>>,
    /// How much of its solution was checked, if it has one.
    pub(super) replayed: Option<Replayed>,
}

impl<Move> Found<Move> {
    /// The shorter solution of the two, with the greater lower bound.
    fn improved_by(self, other: Self) -> Self {
        let bound = |found: &Self| match &found.answer {
            Answer::Solved(solution) => solution.lower_bound.clone(),
            Answer::Stopped { lower_bound, .. } => (*lower_bound).into(),
            Answer::Unsolvable(_) => 0_u8.into(),
        };
        let greater = bound(&self).max(bound(&other));
        let is_better = match (&self.answer, &other.answer) {
            (Answer::Solved(old), Answer::Solved(new)) => {
                new.length < old.length || new.length == new.lower_bound
            }
            (old, _) => !matches!(old, Answer::Solved(_)),
        };
        let mut best = if is_better { other } else { self };
        match &mut best.answer {
            Answer::Solved(solution) => solution.lower_bound = greater,
            Answer::Stopped { lower_bound, .. } => {
                *lower_bound = greater.try_into().unwrap_or(u64::MAX)
            }
            Answer::Unsolvable(_) => {}
        }
        best
    }

    fn leaves_work_for(&self, stage: &Stage) -> bool {
        match &self.answer {
            Answer::Solved(found) => {
                found.lower_bound < found.length && found.lower_bound <= stage.reach.into()
            }
            Answer::Stopped { .. } => true,
            Answer::Unsolvable(_) => false,
        }
    }
}

impl<S: Subject> Session<S> {
    pub(super) fn table_bytes(&self) -> u64 {
        self.solvers.values().map(Solver::table_bytes).sum()
    }

    pub(super) fn solve(
        &mut self,
        start: &Instance<S::Position>,
        budget: &Budget,
    ) -> Result<Found<S::Move>, Error> {
        let (subject, from) = (&self.subject, &start.position);
        let stages = self
            .named
            .map_or_else(|| subject.stages(from, &self.goals[0]), |name| vec![Stage::new(name)]);
        let (mut is_open, mut reason) = (Vec::new(), None);
        for goal in self.goals.iter() {
            let is_known = start.is_scrambled && subject.is_same(goal, &subject.origin());
            let obstacle = if is_known { None } else { subject.obstacle(from, goal, budget)? };
            is_open.push(obstacle.is_none());
            reason = obstacle.or(reason);
        }
        let open = self.goals.iter().zip(is_open).filter(|(_, is_open)| *is_open);
        let goals = match reason {
            Some(_) => open.map(|(goal, _)| goal.clone()).collect(),
            None => self.goals.clone(),
        };
        if let Some(reason) = reason.filter(|_| goals.is_empty()) {
            return Ok(Found {
                solver: stages[0].solver,
                answer: Answer::Unsolvable(reason),
                effort: None,
                replayed: None,
            });
        }
        let (mut best, mut refusal): (Option<Found<S::Move>>, _) = (None, None);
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
                    if stages.len() > 1 && error != Stop::Time.into() && budget.check().is_ok() {
                        budget.warn(format_args!("going on without `{}`: {error}", stage.solver));
                    }
                    refusal = refusal.or(Some(error))
                }
                Err(error) => return Err(error),
            }
        }
        // A stage that ends at its own time has met no limit of the user's.
        let explained = |cause: Error| match cause == Stop::Time.into() && budget.check().is_ok() {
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
            let stopped = if self.named.is_some() {
                solution.stopped
            } else {
                budget.check().err().filter(|_| stages.len() > 1)
            };
            solution.stopped = stopped.filter(|_| solution.length != solution.lower_bound);
        }
        Ok(best)
    }

    fn attempt(
        &mut self,
        stage: &Stage,
        from: &S::Position,
        goals: &Rc<[S::Position]>,
        budget: &Budget,
    ) -> Result<Found<S::Move>, Error> {
        let own_bytes = self.solvers.get(stage.solver).map_or(0, Solver::table_bytes);
        let budget = budget.less(self.table_bytes() - own_bytes);
        let own = stage.time.map_or(budget.clone(), |time| budget.clone().with_time_limit(time));
        let solver = match self.solvers.entry(stage.solver) {
            Entry::Occupied(entry) => entry.into_mut(),
            Entry::Vacant(entry) => {
                let mut settings = self.settings.clone();
                settings.patience = stage.nodes;
                entry.insert(Solver::new(&self.subject, stage.solver, Some(settings), &own)?)
            }
        };
        let (answer, effort) = solver.nearest(from, goals, &own)?;
        let mut replayed = None;
        if let Answer::Solved(solution) = &answer {
            let referee = || Referee::new(&self.subject, stage.solver, from, goals);
            replayed = Some(referee().check(solution, self.replayed_moves, &budget)?);
            let all = effort.iter().flat_map(|effort| &effort.all).flat_map(|all| &all.0);
            all.into_iter().try_for_each(|path| referee().check_path(path, &solution.length))?;
        }
        Ok(Found { solver: stage.solver, answer, effort, replayed })
    }
}
