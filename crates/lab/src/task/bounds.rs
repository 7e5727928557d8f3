use antipode_puzzles::file::FilePuzzle;
use antipode_search::Budget;
use antipode_search::wording::counted;
use num_bigint::BigUint;

use super::Job;
use crate::error::{At, Error, Status, printable};
use crate::family::{Instance, cuboid_sizes};
use crate::puzzle_options::PuzzleOptions;
use crate::report::{Report, grouped, integer};

pub(super) const FIELDS: &[&str] = &["states", "log10_states", "lower_bound", "method", "stopped"];

/// A longer number is shown by its logarithm in the text.
const SHOWN_DIGITS: f64 = 60.0;

#[derive(clap::Args, Clone, Debug)]
pub struct Bounds {
    #[command(flatten)]
    puzzle: PuzzleOptions,
}

impl Bounds {
    pub(super) fn prepare(self, budget: &Budget) -> Result<Job, Error> {
        let Some(spec) = self.puzzle.built_in()? else {
            let Instance::File(puzzle) = self.puzzle.load(budget)? else {
                unreachable!("it is not built in")
            };
            return Ok(Job::report(true, move |budget| of_file(&puzzle, budget)));
        };
        let place = format!("spec `{}`", printable(spec));
        let (sizes, metric) = cuboid_sizes(spec).at(&place)?;
        let bounds = antipode_cuboids::bounds(sizes, metric).at(place)?;
        let method = if bounds.is_exact { "integers" } else { "logarithms" };
        let report = report(bounds.states, bounds.log10_states, bounds.lower_bound, method);
        Ok(Job::report(true, move |_| Ok(report)))
    }
}

fn of_file(puzzle: &FilePuzzle, budget: &Budget) -> Result<Report, Error> {
    let Some((states, bound)) = puzzle.position_count(budget)?.zip(puzzle.counting_bound(budget)?)
    else {
        let cause = "the group does not tell how many positions there are; `bfs` counts them";
        return Err(Error::new(Status::Stopped, cause));
    };
    let digits = states.to_string();
    let log10 = digits.len() as f64 + format!("0.{digits}").parse().map_or(0.0, f64::log10);
    Ok(report(Some(states), log10, bound.into(), "integers"))
}

fn report(states: Option<BigUint>, log10_states: f64, lower_bound: u128, method: &str) -> Report {
    let mut report = Report::new(Status::Done);
    report.say(match states.as_ref().filter(|_| log10_states < SHOWN_DIGITS) {
        Some(states) => format!("Positions: {}", grouped(states)),
        None => format!("Positions: 10^{log10_states:.2}"),
    });
    let moves = counted(grouped(lower_bound), "move");
    report.say(format!("Some need at least {moves}, by counting in {method}."));
    report.set("states", states.map(integer));
    report.set("log10_states", log10_states);
    report.set("lower_bound", integer(lower_bound));
    report.set("method", method);
    report.set_stopped(None);
    report
}
