use antipode_search::Budget;

use super::endpoints::Endpoints;
use super::puzzle_options::PuzzleOptions;
use super::request::{Prepared, Request, job};
use crate::error::{Ability, Error};
use crate::family::{GroupFacts, Registry};
use crate::outcome::{Count, answer, grouped};
use crate::report::{Outcome, Report};

/// `group`: the order of a puzzle's group, and whether a position belongs to it.
#[derive(clap::Args, Clone, Debug)]
#[non_exhaustive]
pub struct GroupRequest {
    /// The position, if any, and the goal.
    #[command(flatten)]
    pub endpoints: Endpoints,
    /// The puzzle.
    #[command(flatten)]
    pub puzzle: PuzzleOptions,
}

answer! {
    /// What `group` found.
    struct GroupAnswer {
        /// The order of the group of the moves.
        order: Count,
        /// The positions that they reach, if the group tells.
        states: Option<Count>,
        /// The moves.
        generators: Vec<String>,
        /// Whether the position can be solved, if the group tells.
        member: Option<bool>,
        /// How often its moves must be repeated for the solved state to come back, if that is known.
        position_order: Option<Count>,
        /// The position.
        from: Option<String>,
    }
}

impl Request for GroupRequest {
    type Outcome = Outcome<GroupAnswer>;

    fn prepare(mut self, registry: &Registry, budget: &Budget) -> Prepared<Self> {
        let problem = self.endpoints.load(&self.puzzle, registry, budget)?;
        if problem.offers.group.is_none() {
            return Err(Error::from(Ability::Group).at("`group`"));
        }
        let start = self.endpoints.optional_start(&problem, budget)?;
        let goals = self.endpoints.goals(&problem, budget)?;
        job(true, move |budget| {
            let from = start.map(|start| start.instance(&problem, budget)).transpose()?;
            let position_order = match (&problem.offers.order, &from) {
                (Some(order), Some(from)) => order(&from.position, from.scramble.as_deref())?,
                _ => None,
            };
            let (from, tell) = (from.map(|from| from.position), problem.offers.group.as_ref());
            let GroupFacts { generators, order, states, member } =
                tell.ok_or(Ability::Group)?(from.as_ref(), &goals.positions, budget)?;
            let from = from.map(|from| problem.rules.write(&from));

            let mut report = Report::new(member != Some(false));
            report.say(format!("Moves: {}", generators.join(" ")));
            report.say(format!("Order of their group: {}", grouped(&order)));
            report.say(match &states {
                Some(states) => format!("Positions that they reach: {}", grouped(states)),
                None => "The group does not tell how many positions they reach; `bfs` counts them."
                    .into(),
            });
            if let Some(from) = &from {
                report.say(format!("From: {from}"));
                report.say(match member {
                    Some(true) => "It can be solved.",
                    Some(false) => "It cannot be solved.",
                    None => "The group does not tell whether it can be solved; try `solve`.",
                });
                report.say_all(match &position_order {
                    Some(order) => Some(format!("Its order: {}", grouped(order))),
                    None => (member != Some(false)).then(|| {
                        "Its order depends on the moves that made it; give those as --scramble."
                            .into()
                    }),
                });
            }
            Ok(report.with(GroupAnswer {
                order: Count(order),
                states: states.map(Count),
                generators,
                member,
                position_order: position_order.map(Count),
                from,
            }))
        })
    }
}
