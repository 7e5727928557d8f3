//! Cheapest solutions, for one position or for a file of them.

mod listed;
mod many;
mod nearest;
mod numbers;
mod one;
mod rows;
mod session;
mod undoing;

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use antipode_search::Budget;

pub use listed::ListedAnswer;
pub use many::ListAnswer;
pub use one::{Pass, SolvedAnswer};
pub use rows::Row;

use super::bfs::count_layers;
use super::endpoints::{self, Endpoints, Start};
use super::guidance::Guidance;
use super::instances::{self, Instance, LeadingNumbers, ListOptions};
use super::puzzle_options::PuzzleOptions;
use super::request::{Prepared, Request, job};
use super::{replay, solver};
use crate::error::{Ability, At, Error};
use crate::family::{Position, Problem, Registry, Tuning, is_exact};
use crate::limits::parse_duration;
use crate::outcome::Fields;
use crate::report::Outcome;
use crate::text::ListFile;
use numbers::Numbers;
use session::Session;

const NOT_WITH_LISTS: [&str; 4] = ["all", "count", "instances", "gods_number"];

/// `solve`: moves from a start to a goal.
#[derive(clap::Args, Clone, Debug)]
#[non_exhaustive]
pub struct SolveRequest {
    /// The start and the goal.
    #[command(flatten)]
    pub endpoints: Endpoints,
    /// Solve each position in this file, with one set of tables
    #[arg(long, group = "start", value_name = "FILE")]
    pub instances: Option<PathBuf>,
    /// Solve only this one of the instances, counting from 1
    #[arg(long, value_name = "N", requires = "instances")]
    pub instance: Option<usize>,
    /// Give up on a position after this long, and go on to the next
    #[arg(long, value_name = "TIME", requires = "instances", value_parser = parse_duration)]
    pub instance_time_limit: Option<Duration>,
    /// How to read the file of instances.
    #[command(flatten)]
    pub list: ListOptions,
    /// One of the solvers that `antipode list` shows [default: the best for the position]
    #[arg(long, value_name = "NAME")]
    pub solver: Option<String>,
    /// The heuristic, the weight and the width.
    #[command(flatten)]
    pub guidance: Guidance,
    /// List every shortest solution
    #[arg(long)]
    pub all: bool,
    /// Count the shortest solutions, without listing them
    #[arg(long, conflicts_with = "all")]
    pub count: bool,
    /// List every solution of at most so many moves, the shortest first, as they are found
    #[arg(long, value_name = "L", conflicts_with_all = NOT_WITH_LISTS, value_parser = clap::value_parser!(u16))]
    pub max_length: Option<u16>,
    /// End that list after so many
    #[arg(long, value_name = "K", conflicts_with_all = NOT_WITH_LISTS, value_parser = clap::value_parser!(u64).range(1..))]
    pub solutions: Option<u64>,
    /// Give the length without the moves
    #[arg(long)]
    pub length_only: bool,
    /// Also find God's number, by breadth-first search from the solved state
    #[arg(long, conflicts_with = "instances")]
    pub gods_number: bool,
    /// The puzzle.
    #[command(flatten)]
    pub puzzle: PuzzleOptions,
}

/// What `solve` found.
#[derive(Debug, serde::Serialize)]
#[serde(untagged)]
#[non_exhaustive]
pub enum SolveAnswer {
    /// For one position.
    One(Box<SolvedAnswer>),
    /// For `--instances`.
    Many(Box<ListAnswer>),
    /// For `--max-length` and `--solutions`.
    Listed(Box<ListedAnswer>),
}

impl SolveAnswer {
    /// The answer, unless it is for `--instances` or is a list of solutions.
    pub fn one(&self) -> Option<&SolvedAnswer> {
        if let SolveAnswer::One(found) = self { Some(found) } else { None }
    }
}

impl Fields for SolveAnswer {
    fn declared() -> Vec<(&'static str, &'static str)> {
        [SolvedAnswer::declared(), ListAnswer::declared()].concat()
    }
}

impl SolveRequest {
    /// The option that asks for more than one solution.
    fn listing_option(&self) -> Option<&'static str> {
        let given = [self.all, self.max_length.is_some(), self.solutions.is_some()];
        ["--all", "--max-length", "--solutions"]
            .into_iter()
            .zip(given)
            .find(|option| option.1)
            .map(|option| option.0)
    }

    /// The starts besides the first.
    fn other_starts(&mut self, problem: &Problem, budget: &Budget) -> Result<Vec<Instance>, Error> {
        let others = std::mem::take(&mut self.endpoints.starts);
        let single = self.listing_option().or(self.count.then_some("--count"));
        match single.or(self.endpoints.is_posed.then_some("a file that sets its own goal")) {
            Some(what) if !others.is_empty() => {
                Err(Error::bad_input(format!("{what} takes only one start")).at("--from"))
            }
            _ => others.iter().map(|text| endpoints::position(problem, text, budget)).collect(),
        }
    }

    /// `first` is the start, unless that is yet to be drawn.
    fn session(
        &self,
        problem: &Arc<Problem>,
        first: Option<&Position>,
        budget: &Budget,
    ) -> Result<Session, Error> {
        let goals = self.endpoints.goals(problem, budget)?;
        let named = self.solver.as_deref().map(|name| problem.solver_named(name)).transpose()?;
        let listing = self.listing_option();
        let named =
            named.or(listing.map(|_| "ida")).or(self.guidance.implied_solver(problem, &goals));
        if let Some((option, solver)) = listing.zip(named).filter(|&(_, solver)| solver != "ida") {
            return Err(Error::bad_input(format!("{option} needs `--solver ida`, not `{solver}`")));
        }
        let is_inexact =
            |name: &&str| problem.own_solver(name).is_none() && !is_exact(name, problem.has_costs);
        if let Some(solver) = named.filter(is_inexact).filter(|_| self.count) {
            return Err(Error::bad_input(format!(
                "--count needs a solver that finds the least cost, and `{solver}` does not"
            )));
        }
        let tuning = named.map(|solver| self.guidance.tuning(problem, solver, &goals, budget));
        let tuning = Tuning { all: self.all, ..tuning.transpose()?.unwrap_or_default() };
        named.map_or(Ok(()), |name| solver::check(problem, name, first, &goals))?;
        let is_listed = !self.length_only && (self.instances.is_none() || self.instance.is_some());
        let replayed_moves = if is_listed { replay::LISTED_MOVES } else { replay::UNLISTED_MOVES };
        Ok(Session {
            problem: problem.clone(),
            goals,
            replayed_moves,
            named,
            wants_count: self.count,
            tuning,
            time_limit: self.instance_time_limit,
            begun: 0,
            solvers: HashMap::new(),
        })
    }
}

impl Request for SolveRequest {
    type Outcome = Outcome<SolveAnswer>;

    fn prepare(mut self, registry: &Registry, budget: &Budget) -> Prepared<Self> {
        let problem = self.endpoints.load(&self.puzzle, registry, budget)?;
        let (mut numbers, mut others) = (Numbers::Optima, self.other_starts(&problem, budget)?);
        let start = match self.instances.as_deref().map(ListFile::open).transpose()? {
            Some(mut file) => {
                let (mut count, mut chosen, mut first_number, mut counts_up) =
                    (0, None, None, true);
                for instance in instances::each(&problem, &mut file, &self.list, budget)? {
                    let instance = instance?;
                    // This only checks what the file sets.
                    instance.posed(&problem, &problem.own_goals())?;
                    let number = instance.expected.filter(|_| instance.is_bare);
                    first_number = first_number.or(number);
                    counts_up &= number.is_some()
                        && number == first_number.and_then(|n| n.checked_add(count as u64));
                    count += 1;
                    chosen =
                        chosen.or(Some(instance).filter(|_| count == self.instance.unwrap_or(1)));
                }
                // Two optima in a row prove little, unless they start where a numbering does.
                counts_up &= count > 2 || (count == 2 && first_number <= Some(1));
                numbers = match self.list.numbers {
                    Some(LeadingNumbers::Labels) => Numbers::Labels,
                    None if counts_up => Numbers::Either,
                    _ => Numbers::Optima,
                };
                let missing = || Error::bad_input(format!("the file has positions 1 to {count}"));
                let chosen = chosen.ok_or_else(missing).at("--instance")?;
                if self.instance.is_none() {
                    let mut session = self.session(&problem, Some(&chosen.position), budget)?;
                    session.tuning.positions = count;
                    return job(problem.is_small(6.0), move |budget| {
                        Ok(many::solve(
                            session,
                            file,
                            (&self.list, numbers),
                            self.length_only,
                            budget,
                        )?
                        .map(|found| SolveAnswer::Many(Box::new(found))))
                    });
                }
                Start::Given(chosen)
            }
            None => self.endpoints.start(&problem, budget)?,
        };
        let first =
            if let Start::Given(instance) = &start { Some(&instance.position) } else { None };
        let session = self.session(&problem, first, budget)?;
        let solved = self.gods_number.then(|| problem.own_goals().positions.first().cloned());
        let solved = solved
            .map(|solved| solved.ok_or(Ability::GoalState))
            .transpose()
            .at("--gods-number")?;
        let is_formula = session
            .named
            .is_some_and(|name| problem.own_solver(name).is_some_and(|own| !own.is_parallel()))
            && !self.count
            && !problem.rules.has_simulator()
            && !self.endpoints.is_posed;
        job(is_formula || problem.is_small(6.0), move |budget| {
            // The goal, the start, and the position that the referee moves.
            let left = budget.less(3 * problem.position_bytes);
            let (posed, mut start) = start.posed(&problem, &session.goals, &left)?;
            if posed.is_some() && !others.is_empty() {
                return Err(Error::bad_input(
                    "a start that sets its own problem must be the only one",
                )
                .at("--from"));
            }
            let mut session = posed.map(|posed| session.for_posed(posed)).unwrap_or(session);
            if self.max_length.is_some() || self.solutions.is_some() {
                let limits = [
                    self.max_length.unwrap_or(u16::MAX).into(),
                    self.solutions.unwrap_or(u64::MAX),
                ];
                let outcome = listed::list(session, &start, limits, self.length_only, &left)?;
                return Ok(outcome.map(|found| SolveAnswer::Listed(Box::new(found))));
            }
            let found = if others.is_empty() {
                session.solve(&start, &left)?
            } else {
                others.insert(0, start);
                let (place, found) = nearest::solve(&mut session, &others, &left)?;
                start = others.swap_remove(place);
                found
            };
            numbers.settle(&mut start, Some(&found.answer), budget);
            let mut outcome = one::tell(&session, &start, found, self.length_only);
            drop(session);
            if let Some(from) = outcome
                .from
                .clone()
                .filter(|_| self.endpoints.random.is_some() || !others.is_empty())
            {
                outcome.report.say(format!("From: {from}"));
            }
            if let Some(solved) = solved {
                let (problem, starts) = match &problem.offers.reversed {
                    Some(reverse) => (Arc::new(reverse()?), problem.origins(budget)?),
                    None => (problem.clone(), vec![solved]),
                };
                let census = count_layers(
                    &*problem.space(budget)?,
                    &starts,
                    budget,
                    "leave out --gods-number",
                )?;
                outcome.gods_number = census.layers.eccentricity();
                outcome.report.say_all(
                    outcome.found.gods_number.map(|moves| format!("God's number: {moves}")),
                );
            }
            Ok(outcome.map(|found| SolveAnswer::One(Box::new(found))))
        })
    }
}
