//! The options that steer a search, which `solve` and `compare` share.

use antipode_search::Budget;

use crate::error::{At, Error};
use crate::family::{Goals, Problem, Tuning, is_informed};

const WEIGHT: f64 = 1.5;
const WIDTH: usize = 1000;
const MAX_WEIGHT: f64 = 1e6;

/// What steers an informed search.
#[derive(clap::Args, Clone, Debug, Default)]
#[non_exhaustive]
pub struct Guidance {
    /// The estimate that guides the search: auto, zero, tables (the largest that fit, from the
    /// start), or one of the puzzle's, such as manhattan, linear-conflict, gap or gap-2
    #[arg(long, value_name = "NAME")]
    pub heuristic: Option<String>,
    /// For weighted-astar: the most that a solution may cost, in optima [default: 1.5]
    #[arg(long, value_name = "W", allow_negative_numbers = true)]
    pub weight: Option<f64>,
    /// For beam: the states that it keeps of each layer [default: 1000]
    #[arg(long, value_name = "N")]
    pub width: Option<usize>,
}

/// The name of a heuristic as a [`Tuning`] has it.
pub(super) fn heuristic_named(name: &str) -> Option<String> {
    Some(name.trim().to_lowercase()).filter(|name| name != "auto")
}

impl Guidance {
    /// The solver that these options are for, where none is named.
    pub(super) fn implied_solver(&self, problem: &Problem, goals: &Goals) -> Option<&'static str> {
        match (self.weight, self.width) {
            (Some(_), _) => Some("weighted-astar"),
            (_, Some(_)) => Some("beam"),
            // IDA* is hopeless among the short cycles that most rules make.
            _ if problem.offers.reversed.is_some()
                || (problem.offers.has_heuristic && goals.is_own) =>
            {
                self.named().map(|_| {
                    Some(problem.best_solver(goals))
                        .filter(|best| is_informed(best))
                        .unwrap_or("astar")
                })
            }
            _ => self.named().map(|_| "ida"),
        }
    }

    fn named(&self) -> Option<String> {
        self.heuristic.as_deref().and_then(heuristic_named)
    }

    /// What to ask of a named solver, once that is known to suit the puzzle.
    pub(super) fn tuning(
        &self,
        problem: &Problem,
        solver: &'static str,
        goals: &Goals,
        budget: &Budget,
    ) -> Result<Tuning, Error> {
        let (weight, width) = (self.weight.unwrap_or(WEIGHT), self.width.unwrap_or(WIDTH));
        if !(1.0..=MAX_WEIGHT).contains(&weight) {
            return Err(Error::bad_input(format!("it goes from 1 to {MAX_WEIGHT}")).at("--weight"));
        } else if width == 0 {
            return Err(Error::bad_input("a beam keeps at least one state").at("--width"));
        }
        let heuristic = self.named();
        let mut tuning = Tuning {
            solver,
            heuristic,
            weight,
            width: Some(width),
            is_named: true,
            ..Tuning::default()
        };
        // A sweep over solvers gives each the same options, so one that is of no use is no error.
        let idle = [
            ("--weight", self.weight.is_some() && solver != "weighted-astar"),
            ("--width", self.width.is_some() && solver != "beam"),
            ("--heuristic", tuning.heuristic.is_some() && solver == "dijkstra"),
        ];
        for (option, _) in idle.into_iter().filter(|idle| idle.1) {
            budget.warn(format_args!("`{solver}` makes no use of {option}"));
        }
        if solver == "dijkstra" {
            tuning.heuristic = None;
        } else if tuning.heuristic.is_some() && !is_informed(solver) {
            return Err(Error::bad_input(format!(
                "--heuristic needs an informed search such as `--solver ida`, not `{solver}`"
            )));
        } else if tuning.heuristic.is_some() {
            problem.space(budget)?.check_heuristic(goals, &tuning, budget).at("--heuristic")?;
        }
        Ok(tuning)
    }
}
