//! Shortest solutions, for one position or for a file of them.

mod many;
mod one;
pub(super) mod solver;

use std::collections::hash_map::{Entry, HashMap};
use std::path::PathBuf;

use antipode_puzzles::optimal::{Heuristic, Settings};
use antipode_search::Budget;
use antipode_search::pattern::Cache;

use super::endpoints::{Endpoints, Start};
use super::instances::{self, Instance};
use super::{Job, is_small};
use crate::error::{At, Error};
use crate::family::PuzzleTask;
use crate::files::Text;
use crate::puzzle_options::PuzzleOptions;
use crate::subject::Subject;
use solver::{Answer, Effort, Solver, solver_named};

pub(super) const FIELDS: &[&str] = &[
    "moves",
    "length",
    "optimal",
    "lower_bound",
    "solvable",
    "solver",
    "from",
    "to",
    "stopped",
    "solutions",
    "solution_count",
    "heuristic",
    "table_memory",
    "nodes",
    "nodes_per_second",
    "iterations",
    "rows",
    "solved",
    "unsolvable",
    "mismatched",
    "total_length",
];

#[derive(clap::ValueEnum, Clone, Copy, Debug)]
enum HeuristicChoice {
    /// Tables that grow with the effort that the positions take
    Auto,
    /// The largest pattern databases that fit, from the start
    Tables,
    /// Tiles only
    Manhattan,
    /// Tiles only
    LinearConflict,
    /// Pancakes only
    Gap,
}

#[derive(clap::Args, Clone, Debug)]
pub struct Solve {
    #[command(flatten)]
    pub(super) endpoints: Endpoints,
    /// Solve each position in this file, with one set of tables
    #[arg(long, group = "start", value_name = "FILE")]
    instances: Option<PathBuf>,
    /// Solve only this one of the instances, counting from 1
    #[arg(long, value_name = "N", requires = "instances")]
    instance: Option<usize>,
    /// One of the solvers that `antipode list` shows [default: the best for the position]
    #[arg(long, value_name = "NAME")]
    solver: Option<String>,
    /// The estimate that guides IDA*
    #[arg(long, value_enum, ignore_case = true)]
    heuristic: Option<HeuristicChoice>,
    /// List every shortest solution
    #[arg(long)]
    all: bool,
    /// Give the length without the moves
    #[arg(long)]
    length_only: bool,
    #[command(flatten)]
    pub(super) puzzle: PuzzleOptions,
}

/// A goal, and the solvers that have been used for it.
struct Session<S: Subject> {
    subject: S,
    goals: Vec<S::Position>,
    named: Option<&'static str>,
    settings: Settings,
    solvers: HashMap<&'static str, Solver<S>>,
}

/// What came of one position.
struct Found<Move> {
    solver: &'static str,
    answer: Answer<Move>,
    effort: Option<Effort<Move>>,
}

impl<S: Subject> Session<S> {
    fn solve(
        &mut self,
        start: &Instance<S::Position>,
        budget: &Budget,
    ) -> Result<Found<S::Move>, Error> {
        let (subject, from) = (&self.subject, &start.position);
        let name = self.named.unwrap_or_else(|| subject.best_solver(from, &self.goals[0]));
        let (mut goals, mut reason) = (Vec::new(), None);
        for goal in &self.goals {
            let is_known = start.is_scrambled && subject.is_same(goal, &subject.origin());
            match if is_known { None } else { subject.obstacle(from, goal, budget)? } {
                None => goals.push(goal.clone()),
                obstacle => reason = obstacle,
            }
        }
        if let Some(reason) = reason.filter(|_| goals.is_empty()) {
            return Ok(Found { solver: name, answer: Answer::Unsolvable(reason), effort: None });
        }
        let solver = match self.solvers.entry(name) {
            Entry::Occupied(entry) => entry.into_mut(),
            Entry::Vacant(entry) => {
                entry.insert(Solver::new(subject, name, Some(self.settings.clone()), budget)?)
            }
        };
        let (answer, effort) = solver.nearest(from, &goals, budget)?;
        Ok(Found { solver: name, answer, effort })
    }
}

impl Solve {
    fn session<S: Subject>(&self, subject: &S, budget: &Budget) -> Result<Session<S>, Error> {
        use Heuristic::{Auto, Gap, LinearConflict, Manhattan, Tables};
        let mut settings = Settings::default();
        (settings.all, settings.cache) = (self.all, Cache::for_user());
        settings.heuristic = self
            .heuristic
            .map_or(Auto, |choice| [Auto, Tables, Manhattan, LinearConflict, Gap][choice as usize]);
        let goals = self.endpoints.goals(subject, budget)?;
        let mut named = self.solver.as_deref().map(solver_named::<S>).transpose()?;
        if self.all || settings.heuristic != Auto {
            let (option, solver) =
                (if self.all { "--all" } else { "--heuristic" }, *named.get_or_insert("ida"));
            let (graph, _) = subject.graph(budget)?;
            let informed = subject.informed(
                &graph,
                &[subject.state(&graph, &goals[0])],
                solver,
                settings.clone(),
                budget,
            );
            if informed.at(option)?.is_none() || (self.all && solver != "ida") {
                return Err(Error::bad_input(format!(
                    "{option} needs `--solver ida`, not `{solver}`"
                )));
            }
        }
        Ok(Session { subject: subject.clone(), goals, named, settings, solvers: HashMap::new() })
    }
}

impl PuzzleTask for Solve {
    fn prepare<S: Subject>(self, subject: S, budget: &Budget) -> Result<Job, Error> {
        let file = self.instances.as_deref().map(|path| Text::read(path, budget)).transpose()?;
        let listed = file.map(|file| instances::read(&subject, &file, budget)).transpose()?;
        let start = match (listed, self.instance) {
            (Some(listed), None) => {
                let mut session = self.session(&subject, budget)?;
                session.settings.positions = listed.len();
                let work =
                    move |budget: &Budget| many::report(session, listed, self.length_only, budget);
                return Ok(Job::report(is_small(&subject, 6.0), work));
            }
            (Some(listed), Some(number)) => {
                let missing = || {
                    Error::bad_input(format!(
                        "--instance: the file has positions 1 to {}",
                        listed.len()
                    ))
                };
                Start::Given(listed.get(number.wrapping_sub(1)).ok_or_else(missing)?.clone())
            }
            (None, _) => self.endpoints.start(&subject, budget)?,
        };
        let mut session = self.session(&subject, budget)?;
        let rule = session.named.filter(|name| S::RULES.contains(name));
        if let Some(rule) = rule {
            // A rule costs little, and trying it is how to learn whether it applies.
            let from = match &start {
                Start::Given(instance) => instance.position.clone(),
                Start::Random(seed) => subject.random(*seed, budget)?,
            };
            subject.apply_rule(rule, &from, &session.goals[0])?;
        }
        Ok(Job::report(rule.is_some() || is_small(&subject, 6.0), move |budget| {
            let start = start.instance(&subject, budget)?;
            let mut report = one::report(
                &subject,
                session.solve(&start, budget)?,
                start.expected,
                self.length_only,
            );
            report.set("from", subject.write_position(&start.position));
            report.set("to", subject.write_position(&session.goals[0]));
            if self.endpoints.is_random() {
                report.say(format!("From: {}", subject.write_position(&start.position)));
            }
            Ok(report)
        }))
    }
}
