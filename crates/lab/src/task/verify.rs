use std::path::PathBuf;

use antipode_search::Budget;

use super::endpoints::Endpoints;
use super::move_list::MoveList;
use super::puzzle_options::PuzzleOptions;
use super::request::{Prepared, Request, job};
use crate::error::Error;
use crate::family::{Registry, Replay};
use crate::outcome::answer;
use crate::report::{Outcome, Report};
use crate::text::ListFile;

/// `verify`: whether some moves are a solution.
#[derive(clap::Args, Clone, Debug)]
#[non_exhaustive]
pub struct VerifyRequest {
    /// The start and the goal.
    #[command(flatten)]
    pub endpoints: Endpoints,
    /// The moves, separated by white space or commas; - is standard input
    #[arg(long, value_name = "FILE", required = true)]
    pub moves_file: Option<PathBuf>,
    /// The puzzle.
    #[command(flatten)]
    pub puzzle: PuzzleOptions,
}

answer! {
    /// What `verify` found.
    struct VerifyAnswer {
        /// Whether the moves are legal and reach the goal.
        valid: bool,
        /// The legal moves, in the puzzle's metric.
        length: u64,
        /// What they cost. That is their length, unless the puzzle has costs.
        cost: u64,
        /// Why they are no solution.
        error: Option<String>,
    }
}

impl Request for VerifyRequest {
    type Outcome = Outcome<VerifyAnswer>;

    fn prepare(mut self, registry: &Registry, budget: &Budget) -> Prepared<Self> {
        let problem = self.endpoints.load(&self.puzzle, registry, budget)?;
        let (start, goals) =
            (self.endpoints.start(&problem, budget)?, self.endpoints.goals(&problem, budget)?);
        let path = self.moves_file.ok_or_else(|| Error::bad_input("give --moves-file"))?;
        let mut list = MoveList::new(&problem, ListFile::open(&path)?, 1, budget)?;
        job(true, move |budget| {
            let (posed, start) = start.posed(&problem, &goals, budget)?;
            let (problem, goals) =
                posed.map_or((problem, goals), |posed| (posed.clone(), posed.own_goals()));
            let mut end = start.position;
            let Replay { moves, cost, foul } = list.replay(&problem, &mut end, budget)?;
            let error = match foul.or(list.miscount()) {
                Some(foul) => Some(foul.to_string()),
                None if problem.is_goal(&end, &goals) => (problem.offers.cost_limit)
                    .filter(|&most| cost > most)
                    .map(|most| format!("the length {cost} is over the budget of {most}")),
                None if problem.offers.is_bulky => Some("the moves do not end at the goal".into()),
                None => {
                    Some(format!("the moves end at {}, not at the goal", problem.rules.write(&end)))
                }
            };
            let (valid, length) = (error.is_none(), if problem.has_costs { moves } else { cost });
            let mut report = Report::new(valid);
            report.say(match &error {
                None if problem.has_costs => format!("Valid. Length: {length}. Cost: {cost}"),
                None => format!("Valid. Length: {length}"),
                Some(error) => format!("Invalid: {error}"),
            });
            report.say_all(problem.offers.goal_note.iter().filter(|_| goals.is_own && !valid));
            Ok(report.with(VerifyAnswer { valid, length, cost, error }))
        })
    }
}
