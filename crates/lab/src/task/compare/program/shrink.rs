//! Smaller instances on which a program fails in the same way. A limit ends the search for one.

use std::sync::Arc;

use antipode_search::Budget;

use super::judge::{Failure, judge};
use super::process::Program;
use crate::error::Error;
use crate::family::{Contest, Goals, Problem, Registry, Trial};
use crate::task::compare::answer::Counterexample;
use crate::task::compare::tally::Case;
use crate::task::solver::NamedSolver;

/// A contest's test, as an instance of the puzzle at its size.
pub(super) fn case_of(problem: &Problem, trial: &Trial, index: u64) -> Result<Case, Error> {
    let (from, to) =
        (problem.rules.read(&trial.from)?, Goals::given([problem.rules.read(&trial.to)?]));
    Ok(Case { from, to, length: None, optimum: trial.optimum, index })
}

pub(super) struct Shrunk {
    pub(super) spec: String,
    pub(super) problem: Arc<Problem>,
    pub(super) failure: Failure,
}

/// Shrinks as the contest does, which may make the puzzle itself smaller. Returns whether none is smaller.
pub(super) fn by_contest(
    best: &mut Shrunk,
    contest: &dyn Contest,
    registry: &Registry,
    program: &Program,
    budget: &Budget,
) -> bool {
    let Counterexample { from, to, optimum, .. } =
        Counterexample::of(&best.problem, &best.failure.0);
    let failed = Trial { spec: best.spec.clone(), from, to: to.unwrap_or_default(), optimum };
    contest.shrink(failed, &mut |trial| {
        let problem = registry.problem(&trial.spec, budget).ok()?;
        let case = case_of(&problem, trial, 0).ok()?;
        let judgement = judge(&problem, program, &case, budget).ok()?;
        let fails = judgement.verdict == best.failure.1.verdict;
        if fails {
            *best = Shrunk { spec: trial.spec.clone(), problem, failure: (case, judgement) };
        }
        Some(fails)
    })
}

/// The position nearest to the goal, on a cheapest way there, at which it fails.
pub(super) fn along_a_solution(
    solver: &NamedSolver,
    program: &Program,
    (case, judgement): &Failure,
    budget: &Budget,
) -> Option<Failure> {
    let (problem, mut cases) = (&solver.problem, vec![case.clone()]);
    for word in solver.checked_words(&case.from, &case.to, budget).ok()??.0 {
        let mut nearer = cases[cases.len() - 1].clone();
        nearer.optimum -= problem.rules.play(&mut nearer.from, &word).ok()?;
        cases.push(nearer);
    }
    let judged =
        |case: Case| judge(problem, program, &case, budget).ok().map(|judgement| (case, judgement));
    cases
        .into_iter()
        .skip(1)
        .rev()
        .map_while(judged)
        .find(|(_, other)| other.verdict == judgement.verdict)
}
