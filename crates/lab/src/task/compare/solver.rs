//! `compare --solver`: one of the puzzle's solvers against the optimum.

use std::sync::Arc;
use std::time::Duration;

use antipode_search::Budget;

use super::answer::{CompareAnswer, Counterexample, MAX_LISTED_MOVES, amount};
use super::instances::{Examiner, oracle, oracle_solver};
use super::options::CompareRequest;
use super::tally::Case;
use crate::error::{Ability, At, Error, Status};
use crate::family::{Answer, Problem, Tuning, is_informed};
use crate::files::write_atomically;
use crate::outcome::grouped;
use crate::report::{Outcome, Report};
use crate::task::replay::Referee;
use crate::task::solver::{self, NamedSolver};

/// What to ask of the solver, once it is known to suit the options.
pub(super) fn checked(
    request: &CompareRequest,
    problem: &Problem,
    name: &str,
    budget: &Budget,
) -> Result<Tuning, Error> {
    let name = problem.solver_named(name)?;
    solver::check(problem, name, Some(problem.origin()), &problem.own_goals())?;
    if request.counterexample_file.is_some() && problem.offers.contest.is_none() {
        return Err(Ability::Contest).at("--counterexample-file");
    }
    match request.sample.and(problem.own_solver(name)).and_then(|own| own.only_pairs()) {
        Some((_, pairs)) => {
            Err(Error::bad_input(format!("`{name}` is checked on {pairs}, with no sample")))
                .at("--sample")
        }
        None => {
            let tuning = request.guidance.tuning(problem, name, &problem.own_goals(), budget)?;
            // Tables are for one goal.
            Ok(Tuning { is_plain: problem.offers.compares_all_pairs, ..tuning })
        }
    }
}

pub(super) fn compare(
    request: &CompareRequest,
    problem: &Arc<Problem>,
    tuning: &Tuning,
    budget: &Budget,
) -> Result<Outcome<CompareAnswer>, Error> {
    let name = tuning.solver;
    let examiner = Examiner::new(problem, tuning.clone(), request.replay, budget)?;
    let oracle = oracle(problem, name, request.sample.is_some());
    let (ending, scope) =
        match (request.sample, problem.own_solver(name).and_then(|own| own.only_pairs())) {
            (Some(count), _) => (examiner.sample(count, request.seed, oracle), "a random sample"),
            (None, Some((pairs, scope))) => (examiner.listed(&pairs, oracle), scope),
            _ if problem.offers.compares_all_pairs => {
                (examiner.all_pairs(), "every ordered pair of states")
            }
            _ if problem.offers.instances.is_some() => (examiner.all_to_goal(), "every start"),
            _ => (examiner.all_to_goal(), "every state to the goal"),
        };
    let (tally, unsolvable, solver) = examiner.into_tally();
    let stopped = match ending {
        Err(error) if tally.instances == 0 || error.status() != Status::Stopped => {
            return Err(error);
        }
        ending => ending.err(),
    };
    let (oracle_name, truth) = match problem.own_solver(oracle) {
        Some(_) => (oracle, format!("the {oracle} solver")),
        None if is_informed(oracle) => (oracle, format!("the {oracle} solver")),
        None if problem.has_costs => ("dijkstra", "Dijkstra's search".to_owned()),
        None => ("bfs", "breadth-first search".to_owned()),
    };
    let mut found = CompareAnswer::counting(&tally, oracle_name);
    (found.replayed, found.unsolvable) = (tally.replayed == tally.instances, Some(unsolvable));

    let mut report = Report::new(tally.smallest.is_none() && tally.instances > 0);
    let share = 100.0 * tally.suboptimal as f64 / tally.instances.max(1) as f64;
    report.say(format!(
        "{name} against {truth}, on {}{scope}",
        if stopped.is_some() { "part of " } else { "" }
    ));
    report.say(format!("  instances       {}", grouped(tally.instances)));
    report.say(format!(
        "  {:<16}{} ({share:.3}%)",
        if problem.has_costs { "dearer" } else { "longer" },
        grouped(tally.suboptimal)
    ));
    report.say(format!("  largest excess  {}", grouped(tally.max_excess)));
    report.say_all(found.max_ratio.zip(found.mean_ratio).map(|(worst, mean)| {
        format!("  ratio           {worst:.4} at worst, {mean:.4} on average")
    }));
    let is_beyond_ratios =
        tally.smallest.as_ref().is_some_and(|case| case.optimum == 0 && case.length.is_some());
    report.say_all(
        is_beyond_ratios.then_some("                  (an optimum of 0 counts as a ratio of 1)"),
    );
    report.say(format!("  invalid         {}", grouped(tally.invalid)));
    report.say_all(
        (unsolvable > 0).then(|| {
            format!("States with no way to the goal, and left out: {}", grouped(unsolvable))
        }),
    );
    report.say(match tally.instances - tally.replayed {
        0 => "Every solution was replayed.".to_owned(),
        count => format!(
            "For {} of them only lengths were compared; --replay checks every move.",
            grouped(count)
        ),
    });
    if let Some(case) = &tally.smallest {
        let mut shown = Counterexample::of(problem, case);
        // The solver's moves are shown even if they are wrong, but the optimal ones must be right.
        shown.moves = words(&solver, case, false, budget)?;
        if let Ok(oracle) = oracle_solver(problem, oracle, budget) {
            shown.optimal_moves = words(&oracle, case, true, budget)?;
        }
        shown.detail = case.length.map_or_else(|| reason(&solver, case, budget), |_| None);
        let listed = |moves: &Option<Vec<String>>| {
            moves.as_ref().map_or("not listed".to_owned(), |moves| moves.join(" "))
        };
        report.say(format!("\nSmallest counterexample: {}", shown.ends()));
        report.say(match case.length {
            Some(length) => {
                format!("  {name}, {}: {}", amount(problem, length), listed(&shown.moves))
            }
            None => format!(
                "  {name}, no solution{}",
                shown.detail.as_ref().map(|reason| format!(": {reason}")).unwrap_or_default()
            ),
        });
        report.say(format!(
            "  optimal, {}: {}",
            amount(problem, case.optimum),
            listed(&shown.optimal_moves)
        ));
        if let Some((contest, input)) =
            problem.offers.contest.as_ref().zip(shown.judge_input.as_ref())
        {
            report.say(format!("As a {} input:\n{}", contest.name(), input.trim_end()));
            request
                .counterexample_file
                .iter()
                .try_for_each(|path| write_atomically(path, input))?;
        }
        found.counterexample = Some(shown);
    }
    Ok(report.stopped(stopped).with(found))
}

/// Why a solver has no solution.
fn reason(solver: &NamedSolver, case: &Case, budget: &Budget) -> Option<String> {
    match solver.solve(&case.from, &case.to, budget).ok()?.0 {
        Answer::Failed(reason) | Answer::Unsolvable(reason) => Some(reason),
        _ => None,
    }
}

/// A solver's moves for an instance, if it has any and they are few enough to list.
fn words(
    solver: &NamedSolver,
    case: &Case,
    must_solve: bool,
    budget: &Budget,
) -> Result<Option<Vec<String>>, Error> {
    let Ok((Answer::Solved(solved), _)) = solver.solve(&case.from, &case.to, budget) else {
        return Ok(None);
    };
    if solved.moves.held.map_or(solved.cost.clone(), Into::into) > MAX_LISTED_MOVES.into() {
        return Ok(None);
    } else if must_solve {
        let untimed = budget.with_grace(Duration::MAX);
        Referee::new(solver, &case.from, &case.to).check(&solved, MAX_LISTED_MOVES, &untimed)?;
    }
    Ok(Some(solver.problem.rules.words(solved.moves).collect()))
}
