use antipode_search::Budget;

use super::Job;
use super::endpoints::Endpoints;
use crate::error::{Error, Status};
use crate::family::Instance;
use crate::puzzle_options::PuzzleOptions;
use crate::report::{Report, grouped, integer};

pub(super) const FIELDS: &[&str] = &["order", "states", "generators", "member", "from", "stopped"];

#[derive(clap::Args, Clone, Debug)]
pub struct Group {
    #[command(flatten)]
    endpoints: Endpoints,
    #[command(flatten)]
    puzzle: PuzzleOptions,
}

impl Group {
    pub(super) fn prepare(self, budget: &Budget) -> Result<Job, Error> {
        let Instance::File(puzzle) =
            self.puzzle.load_for_goal(self.endpoints.only_goal(), budget)?
        else {
            return Err(Error::bad_input(
                "`group` takes a puzzle file, or generators as in `cycles:(1 2 3),(1 2)`",
            ));
        };
        let (start, goals) = (
            self.endpoints.optional_start(&puzzle, budget)?,
            self.endpoints.goals(&puzzle, budget)?,
        );
        Ok(Job::report(true, move |budget| {
            let (order, states) = (puzzle.group_order(budget)?, puzzle.position_count(budget)?);
            let from = start
                .map(|start| start.instance(&puzzle, budget))
                .transpose()?
                .map(|start| start.position);
            let answers = from
                .iter()
                .flat_map(|from| goals.iter().map(|goal| puzzle.connects(from, goal, budget)));
            let answers: Vec<Option<bool>> = answers.collect::<Result<_, _>>()?;
            let member = if answers.contains(&Some(true)) {
                Some(true)
            } else {
                answers.into_iter().min().flatten()
            };
            let (from, moves) = (
                from.map(|from| puzzle.format_position(&from)),
                puzzle.moves().map(|step| puzzle.format_move(step)),
            );
            let generators: Vec<String> = moves.collect();

            let mut report =
                Report::new(if member == Some(false) { Status::No } else { Status::Done });
            report.say(format!("Moves: {}", generators.join(" ")));
            report.say(format!("Order of their group: {}", grouped(&order)));
            report.say(match &states {
                Some(states) => format!("Positions that they reach: {}", grouped(states)),
                None => "The group does not tell how many positions they reach; `bfs` counts them."
                    .to_owned(),
            });
            if let Some(from) = &from {
                report.say(format!("From: {from}"));
                report.say(match member {
                    Some(true) => "It can be solved.",
                    Some(false) => "It cannot be solved.",
                    None => "The group does not tell whether it can be solved; try `solve`.",
                });
            }
            report.set("order", integer(order));
            report.set("states", states.map(integer));
            report.set("generators", generators);
            report.set("member", member);
            report.set("from", from);
            report.set_stopped(None);
            Ok(report)
        }))
    }
}
