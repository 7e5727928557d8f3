//! `solve` for a facelet file that has a mask or a move budget.

use antipode_cuboids::masked;
use antipode_cuboids::{Verdict, check};
use antipode_search::Budget;
use antipode_search::wording::counted;

use super::session::Found;
use super::solver::Answer;
use super::{Solve, one};
use crate::error::{At, Error, Status};
use crate::report::{Report, integer};
use crate::subject::cuboid::solvers::solution;
use crate::task::Job;
use crate::task::masked::Masked;
use crate::task::replay::Replayed;

impl Solve {
    pub(in crate::task) fn prepare_masked(self, start: Masked) -> Result<Job, Error> {
        let is_other =
            self.solver.as_deref().is_some_and(|name| !name.trim().eq_ignore_ascii_case("masked"));
        if is_other || self.all || self.heuristic.is_some() {
            return Err(Error::bad_input("only the solver `masked` takes a mask or a budget"))
                .at("--from");
        }
        Ok(Job::report(false, move |budget| report(&start, self.length_only, budget)))
    }
}

fn report(start: &Masked, length_only: bool, budget: &Budget) -> Result<Report, Error> {
    let Masked { cuboid, position, mask, move_budget } = start;
    let answer = match (check(*cuboid, position, budget)?, *move_budget) {
        (Verdict::Impossible(violation), _) => Answer::Unsolvable(violation.to_string()),
        (_, None) => Answer::Solved(solution(masked::solve(*cuboid, position, mask, budget)?)),
        (_, Some(moves)) => match masked::solve_within(*cuboid, position, mask, moves, budget)? {
            Some(found) => Answer::Solved(solution(found)),
            None => return Ok(over_budget(moves)),
        },
    };
    let is_within = move_budget.map(|_| matches!(answer, Answer::Solved(_)));
    // Whether a mask is solved cannot be told from the end alone, so its solver has replayed it.
    let replayed = matches!(answer, Answer::Solved(_)).then_some(Replayed::Whole);
    let found = Found { solver: "masked", answer, effort: None, replayed };
    let mut report = one::report(cuboid, found, None, None, length_only);
    report.set("move_budget", move_budget.map(integer));
    report.set("within_budget", is_within);
    Ok(report)
}

fn over_budget(moves: u64) -> Report {
    let mut report = Report::new(Status::No);
    report.say(format!("Proved: no solution is within the budget of {}.", counted(moves, "move")));
    report.set("moves", ());
    report.set("length", ());
    report.set("optimal", false);
    report.set("lower_bound", integer(moves + 1));
    report.set("solvable", true);
    report.set("solver", "masked");
    report.set("move_budget", integer(moves));
    report.set("within_budget", false);
    report.set_stopped(None);
    report
}
