use std::path::PathBuf;

use antipode_cuboids::masked::is_solved_by;
use antipode_search::Budget;

use super::Job;
use super::endpoints::Endpoints;
use super::masked::Masked;
use super::move_list::{MoveList, Replay};
use crate::error::{Error, Status};
use crate::family::PuzzleTask;
use crate::lines::ListFile;
use crate::puzzle_options::PuzzleOptions;
use crate::report::{Report, integer};
use crate::subject::Subject;

pub(super) const FIELDS: &[&str] = &["valid", "length", "error", "stopped"];

#[derive(clap::Args, Clone, Debug)]
pub struct Verify {
    #[command(flatten)]
    pub(super) endpoints: Endpoints,
    /// The moves, separated by white space or commas; - is standard input
    #[arg(long, value_name = "FILE")]
    moves_file: PathBuf,
    #[command(flatten)]
    pub(super) puzzle: PuzzleOptions,
}

impl PuzzleTask for Verify {
    fn prepare<S: Subject>(self, subject: S, budget: &Budget) -> Result<Job, Error> {
        let (start, goals) =
            (self.endpoints.start(&subject, budget)?, self.endpoints.goals(&subject, budget)?);
        let mut moves = MoveList::new(&subject, ListFile::open(&self.moves_file)?, 1, budget)?;
        Ok(Job::report(true, move |budget| {
            let mut position = start.instance(&subject, budget)?.position;
            let Replay { length, foul } = moves.replay(&subject, &mut position, budget)?;
            let wrong_end = || match subject.is_bulky() {
                true => "the moves do not end at the goal".to_owned(),
                false => format!(
                    "the moves end at {}, not at the goal",
                    subject.write_position(&position)
                ),
            };
            let is_solved = goals.iter().any(|goal| subject.is_same(&position, goal));
            Ok(report(
                length,
                foul.map(|foul| foul.to_string()).or_else(|| (!is_solved).then(wrong_end)),
            ))
        }))
    }
}

impl Verify {
    pub(super) fn prepare_masked(self, start: Masked, budget: &Budget) -> Result<Job, Error> {
        let Masked { cuboid, position, mask, move_budget } = start;
        let moves = MoveList::new(&cuboid, ListFile::open(&self.moves_file)?, 1, budget)?
            .moves(&cuboid, budget)?;
        Ok(Job::report(true, move |budget| {
            let length = moves.iter().map(|&turn| cuboid.cost(turn)).sum();
            let error = match is_solved_by(cuboid, &position, &mask, &moves, budget)? {
                true => move_budget
                    .filter(|&most| length > most)
                    .map(|most| format!("the length {length} is over the budget of {most}")),
                false => Some("the moves do not solve the important cubies".to_owned()),
            };
            Ok(report(length, error))
        }))
    }
}

fn report(length: u64, error: Option<String>) -> Report {
    let mut report = Report::new(if error.is_none() { Status::Done } else { Status::No });
    report.say(match &error {
        None => format!("Valid. Length: {length}"),
        Some(error) => format!("Invalid: {error}"),
    });
    report.set("valid", error.is_none());
    report.set("length", integer(length));
    report.set("error", error);
    report.set_stopped(None);
    report
}
