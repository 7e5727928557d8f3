//! Shortest solutions, for one position or for a file of them.

mod many;
mod masked;
mod one;
mod rows;
mod session;
pub(super) mod solver;

use std::collections::HashMap;
use std::path::PathBuf;

use antipode_puzzles::optimal::{Heuristic, Settings};
use antipode_search::Budget;
use antipode_search::pattern::Cache;

use super::bfs::count_layers;
use super::endpoints::{Endpoints, Start};
use super::instances;
use super::replay::{self, Referee, Replayed};
use super::{Job, is_small};
use crate::error::{At, Error};
use crate::family::PuzzleTask;
use crate::lines::ListFile;
use crate::puzzle_options::PuzzleOptions;
use crate::subject::Subject;
use session::Session;
use solver::solver_named;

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
    "reason",
    "long_moves",
    "long_move_bound",
    "counting_bound",
    "times_counting_bound",
    "moves_per_n2",
    "moves_log_n_per_n2",
    "gods_number",
    "move_budget",
    "within_budget",
    "checked",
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
    /// Also find God's number, by breadth-first search from the solved state
    #[arg(long, conflicts_with = "instances")]
    gods_number: bool,
    #[command(flatten)]
    pub(super) puzzle: PuzzleOptions,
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
        let is_listed = !self.length_only && (self.instances.is_none() || self.instance.is_some());
        Ok(Session {
            subject: subject.clone(),
            goals: goals.into(),
            replayed_moves: if is_listed { replay::LISTED_MOVES } else { replay::UNLISTED_MOVES },
            named,
            settings,
            solvers: HashMap::new(),
        })
    }
}

impl Solve {
    fn prepare_many<S: Subject>(
        self,
        subject: &S,
        (file, count): (ListFile, usize),
        first: &S::Position,
        budget: &Budget,
    ) -> Result<Job, Error> {
        let mut session = self.session(subject, budget)?;
        if let Some(rule) = session.named.filter(|name| S::RULES.contains(name)) {
            subject.check_rule(rule, Some(first), &session.goals[0])?;
        }
        session.settings.positions = count;
        let work = move |budget: &Budget| many::report(session, file, self.length_only, budget);
        Ok(Job::report(is_small(subject, 6.0), work))
    }
}

impl PuzzleTask for Solve {
    fn prepare<S: Subject>(self, subject: S, budget: &Budget) -> Result<Job, Error> {
        let start = match self.instances.as_deref().map(ListFile::open).transpose()? {
            Some(mut file) => {
                let (mut count, mut chosen) = (0, None);
                for instance in instances::each(&subject, &mut file, budget)? {
                    count += 1;
                    chosen =
                        chosen.or(Some(instance?).filter(|_| count == self.instance.unwrap_or(1)));
                }
                let missing = || format!("--instance: the file has positions 1 to {count}");
                let chosen = chosen.ok_or_else(|| Error::bad_input(missing()))?;
                if self.instance.is_none() {
                    return self.prepare_many(&subject, (file, count), &chosen.position, budget);
                }
                Start::Given(chosen)
            }
            None => self.endpoints.start(&subject, budget)?,
        };
        let mut session = self.session(&subject, budget)?;
        let rule = session.named.filter(|name| S::RULES.contains(name));
        if let Some(rule) = rule {
            let from =
                if let Start::Given(instance) = &start { Some(&instance.position) } else { None };
            subject.check_rule(rule, from, &session.goals[0])?;
        }
        let is_light = (rule.is_some() && !S::PLAYS_AT_ONCE) || is_small(&subject, 6.0);
        Ok(Job::report(is_light, move |budget| {
            // The goal, the start, and the position that the referee moves.
            let left = budget.less(3 * subject.position_bytes());
            let start = start.instance(&subject, &left)?;
            let found = session.solve(&start, &left)?;
            let referee = (found.replayed == Some(Replayed::Beginning))
                .then(|| Referee::new(&subject, found.solver, &start.position, &session.goals));
            let is_printed = !subject.is_bulky() || !S::RULES.contains(&found.solver);
            let mut report =
                one::report(&subject, found, referee, start.expected, self.length_only);
            report.set("from", is_printed.then(|| subject.write_position(&start.position)));
            report.set("to", is_printed.then(|| subject.write_position(&session.goals[0])));
            if self.endpoints.is_random() && is_printed {
                report.say(format!("From: {}", subject.write_position(&start.position)));
            }
            if self.gods_number {
                drop(session);
                let (graph, bytes) = subject.graph(budget)?;
                let goal = subject.state(&graph, &subject.goal());
                let census = count_layers(
                    &graph,
                    &goal,
                    Default::default(),
                    &budget.less(bytes),
                    "leave out --gods-number",
                )?;
                let farthest = census.layers.eccentricity();
                farthest.iter().for_each(|moves| report.say(format!("God's number: {moves}")));
                report.set("gods_number", farthest);
            }
            Ok(report)
        }))
    }
}
