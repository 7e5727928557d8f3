use antipode_search::path::{self, Outcome};
use antipode_search::{Budget, Stop};
use serde_json::Value;

use super::endpoints::{Endpoints, Start};
use super::{Job, is_small};
use crate::error::{At, Error, Status, unknown};
use crate::family::PuzzleTask;
use crate::report::{LongList, Report, integer};
use crate::subject::{SEARCHES, Solution, Subject};

pub(super) const FIELDS: &[&str] =
    &["moves", "length", "optimal", "lower_bound", "solvable", "solver", "from", "to", "stopped"];

#[derive(clap::Args, Clone, Debug)]
pub struct Solve {
    /// The puzzle, such as hanoi:8; see `antipode list`
    pub(super) spec: String,
    #[command(flatten)]
    endpoints: Endpoints,
    /// One of the solvers that `antipode list` shows [default: the best for the position]
    #[arg(long, value_name = "NAME")]
    solver: Option<String>,
    /// Give the length without the moves
    #[arg(long)]
    length_only: bool,
}

pub(super) enum Answer<Move> {
    Solved(Solution<Move>),
    Unsolvable(&'static str),
    Stopped { stop: Stop, lower_bound: u64 },
}

/// The solver of this puzzle that a user means.
pub(super) fn solver_named<S: Subject>(name: &str) -> Result<&'static str, Error> {
    let names = S::solver_names();
    let found = names.iter().find(|known| known.eq_ignore_ascii_case(name.trim()));
    found.copied().ok_or_else(|| unknown("solver", name, &names)).at("--solver")
}

/// A solver, ready to be asked about many pairs of positions.
pub(super) struct Solver<S: Subject> {
    subject: S,
    name: &'static str,
    /// The graph and its bytes, if the solver is a search.
    graph: Option<(S::Graph, u64)>,
}

impl<S: Subject> Solver<S> {
    pub(super) fn new(subject: S, name: &'static str, budget: &Budget) -> Result<Self, Error> {
        let graph = SEARCHES.contains(&name).then(|| subject.graph(budget)).transpose()?;
        Ok(Solver { subject, name, graph })
    }

    pub(super) fn solve(
        &self,
        from: &S::Position,
        to: &S::Position,
        budget: &Budget,
    ) -> Result<Answer<S::Move>, Error> {
        let subject = &self.subject;

        let Some((graph, bytes)) = &self.graph else {
            return subject.apply_rule(self.name, from, to).map(Answer::Solved);
        };
        let (start, goal, budget) =
            (subject.state(graph, from), subject.state(graph, to), budget.less(*bytes));
        let estimate = |state: &_| subject.estimate(graph, state, &goal);
        let search = match self.name {
            "bfs" => path::bfs(graph, &start, &goal, &budget),
            "astar" => path::astar(graph, &start, &goal, estimate, &budget),
            "ida" => path::ida(graph, &start, &goal, estimate, &budget),
            _ => path::bidirectional(graph, &start, &goal, &budget),
        };
        Ok(match search.outcome {
            Outcome::Solved(path) => Answer::Solved(Solution {
                length: path.len().into(),
                lower_bound: path.len().into(),
                moves: Box::new(subject.moves_along(from, path).into_iter()),
            }),
            Outcome::Unsolvable => Answer::Unsolvable("the search ran out of states"),
            Outcome::Stopped { stop, lower_bound } => {
                Answer::Stopped { stop, lower_bound: lower_bound.max(estimate(&start)) }
            }
        })
    }
}

impl PuzzleTask for Solve {
    fn prepare<S: Subject>(self, subject: S, budget: &Budget) -> Result<Job, Error> {
        let (start, goal) = self.endpoints.read(&subject, budget)?;
        let named = self.solver.as_deref().map(solver_named::<S>).transpose()?;
        let rule = named.filter(|name| S::RULES.contains(name));
        if let Some(rule) = rule {
            // A rule costs little, and trying it is how to learn whether it applies.
            let from = match &start {
                Start::Given(position) => position.clone(),
                Start::Random(seed) => subject.random(*seed, budget)?,
            };
            subject.apply_rule(rule, &from, &goal)?;
        }
        Ok(Job::report(rule.is_some() || is_small(&subject, 6.0), move |budget| {
            let from = start.position(&subject, budget)?;
            let name = named.unwrap_or_else(|| subject.best_solver(&from, &goal));
            let answer = match subject.obstacle(&from, &goal, budget)? {
                Some(obstacle) => Answer::Unsolvable(obstacle),
                None => Solver::new(subject, name, budget)?.solve(&from, &goal, budget)?,
            };
            let mut report = self.report(subject, name, answer);
            report.set("from", subject.write_position(&from));
            report.set("to", subject.write_position(&goal));
            if self.endpoints.is_random() {
                report.say(format!("From: {}", subject.write_position(&from)));
            }
            Ok(report)
        }))
    }
}

impl Solve {
    fn report<S: Subject>(&self, subject: S, solver: &str, answer: Answer<S::Move>) -> Report {
        let mut report =
            Report::new(if let Answer::Unsolvable(_) = answer { Status::No } else { Status::Done });
        let (mut moves, mut stopped, mut solvable) = (None, None, None);
        let (length, lower_bound) = match answer {
            Answer::Solved(solution) => {
                let Solution { length, lower_bound, .. } = &solution;
                report.say(match length == lower_bound {
                    true => format!("Length: {length}, optimal (solver: {solver})"),
                    false => format!(
                        "Length: {length}; the optimum is at least {lower_bound} (solver: {solver})"
                    ),
                });
                (moves, solvable) =
                    (Some(solution.moves).filter(|_| !self.length_only), Some(true));
                (integer(solution.length), integer(solution.lower_bound))
            }
            Answer::Unsolvable(reason) => {
                report.say(format!("Unsolvable: {reason}."));
                solvable = Some(false);
                (Value::Null, Value::Null)
            }
            Answer::Stopped { stop, lower_bound } => {
                report.say(format!(
                    "No solution found yet. None is shorter than {lower_bound} moves."
                ));
                stopped = Some(stop.into());
                (Value::Null, integer(lower_bound))
            }
        };
        match moves {
            Some(moves) => {
                let words = moves.map(move |step| subject.write_move(step));
                report.set_long_list(LongList::Moves(Box::new(words)));
            }
            None => report.set("moves", Value::Null),
        }
        let optimal = !length.is_null() && length == lower_bound;
        report.set("length", length);
        report.set("optimal", optimal);
        report.set("lower_bound", lower_bound);
        report.set("solvable", solvable);
        report.set("solver", solver);
        report.set_stopped(stopped);
        report
    }
}
