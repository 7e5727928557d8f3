//! The start and the goal of `solve`, `verify` and `group`.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use antipode_search::Budget;

use super::instances::{self, Instance};
use super::move_list::MoveList;
use super::puzzle_options::PuzzleOptions;
use super::sequence::without_comment;
use crate::error::{Ability, At, Error, Status};
use crate::family::{Goals, MAX_GOALS, Position, Problem, Registry};
use crate::text::{ListFile, Text};

/// The start and the goal of a request. At most one of the four starts may be set.
#[derive(clap::Args, Clone, Debug)]
#[non_exhaustive]
pub struct Endpoints {
    /// The position to start from, or a file that holds it.
    #[arg(skip)]
    pub from: Option<String>,
    /// Start from this position, or from the one in this file; `solve` takes several, and starts from
    /// the nearest [default for Hanoi: the tower on A]
    #[arg(id = "from", long, group = "start", value_name = "STATE", allow_hyphen_values = true)]
    pub starts: Vec<String>,
    /// Start from where these moves lead
    #[arg(long, group = "start", value_name = "MOVES")]
    pub scramble: Option<String>,
    /// Start from where the moves in this file lead, or from its one scramble or pattern
    #[arg(long, group = "start", value_name = "FILE")]
    pub scramble_file: Option<PathBuf>,
    /// Start from a uniformly random position
    #[arg(long, group = "start", value_name = "SEED")]
    pub random: Option<u64>,
    /// The goal, or a file that holds it; of several, any will do
    /// [default: solved, or Hanoi's tower on the last peg]
    #[arg(long, value_name = "STATE", allow_hyphen_values = true)]
    pub to: Vec<String>,
    /// Accept the goal in any of the file's rotations
    #[arg(long, help_heading = "Puzzle files")]
    pub any_rotation: bool,
    /// Whether the start's file has set a problem of its own, which now holds the start.
    #[arg(skip)]
    pub(super) is_posed: bool,
}

/// A start that has been checked. Drawing a random one can take a while, so that waits.
pub(super) enum Start {
    Given(Instance),
    Random(u64),
}

impl Start {
    fn drawn(self, problem: &Problem, budget: &Budget) -> Result<Instance, Error> {
        match self {
            Start::Given(instance) => Ok(instance),
            Start::Random(seed) => Ok(Instance::new((problem.random(seed, budget)?, true))),
        }
    }

    pub(super) fn instance(self, problem: &Problem, budget: &Budget) -> Result<Instance, Error> {
        self.drawn(problem, budget)?.whole()
    }

    /// For `solve` and `verify`: the start, and any problem that its file sets in the puzzle's place.
    pub(super) fn posed(
        self,
        problem: &Problem,
        goals: &Goals,
        budget: &Budget,
    ) -> Result<(Option<Arc<Problem>>, Instance), Error> {
        let start = self.drawn(problem, budget)?;
        Ok(start
            .posed(problem, goals)?
            .map_or((None, start), |(posed, start)| (Some(posed), start)))
    }
}

/// The positions that an option gives: the one typed, or those of the file that it names.
fn positions(
    problem: &Problem,
    value: &str,
    option: &str,
    budget: &Budget,
) -> Result<Vec<Instance>, Error> {
    let typed = problem.rules.read(&Text::typed(value, option).text).at(option);
    match typed {
        Err(_) if Text::is_file(value) => {
            let mut file = ListFile::open(value.as_ref())?;
            let listed = instances::read(problem, &mut file, budget);
            if listed.as_ref().is_ok_and(|listed| listed.len() == 1) {
                return listed;
            }
            // The rows of one state may each look like a scramble.
            let text = file
                .text(budget)
                .map(|whole| Vec::from_iter(whole.text.lines().map(without_comment)).join("\n"));
            match text.and_then(|text| problem.rules.read(&text)) {
                Ok(position) => Ok(vec![Instance::new((position, false))]),
                Err(impossible) if impossible.status() == Status::No => {
                    Err(impossible.at(file.origin))
                }
                Err(_) => listed,
            }
        }
        Err(_) if Text::looks_like_file(value) => {
            Text::read(value.as_ref(), budget).map(|_| Vec::new()).at(option)
        }
        typed => Ok(vec![Instance::new((typed?, false))]),
    }
}

fn only(mut found: Vec<Instance>, origin: impl std::fmt::Display) -> Result<Instance, Error> {
    match found.len() {
        1 => Ok(found.remove(0)),
        count => Err(Error::bad_input(format!(
            "{origin}: found {count} positions where one is needed; `solve --instances` takes many"
        ))),
    }
}

/// The position that `--from` gives.
pub(super) fn position(problem: &Problem, value: &str, budget: &Budget) -> Result<Instance, Error> {
    only(positions(problem, value, "--from", budget)?, "--from")?.whole()
}

impl Endpoints {
    pub(super) fn has_start(&self) -> bool {
        self.from.is_some()
            || !self.starts.is_empty()
            || self.scramble.is_some()
            || self.scramble_file.is_some()
            || self.random.is_some()
    }

    pub(super) fn has_goal(&self) -> bool {
        !self.to.is_empty() || self.any_rotation
    }

    /// The puzzle, or the problem that the start's file sets in its place.
    pub(super) fn load(
        &mut self,
        puzzle: &PuzzleOptions,
        registry: &Registry,
        budget: &Budget,
    ) -> Result<Arc<Problem>, Error> {
        if self.from.is_none() && !self.starts.is_empty() {
            self.from = Some(self.starts.remove(0));
        }
        let only_goal = self.to.first().filter(|_| self.to.len() == 1).map(String::as_str);
        let (family, spec) = puzzle.read(registry, only_goal, budget)?;
        let problem = family.build_problem(&spec)?;
        let path = self.from.as_deref().map(Path::new).or(self.scramble_file.as_deref());
        // Only a file can be read twice.
        let path = path.filter(|path| path.to_str().is_some_and(Text::is_file));
        let Some((read, path)) = problem.offers.posed.as_ref().zip(path) else {
            return Ok(problem);
        };
        let mut file = ListFile::open(path)?;
        let first = instances::first_code(&mut file, budget)?.unwrap_or_default();
        let text =
            instances::opens_document(&problem, &first).then(|| file.text(budget)).transpose()?;
        match text.map(|text| read(&text.text).at(text.origin)).transpose()?.flatten() {
            None => Ok(problem),
            Some(_) if self.has_goal() => {
                Err(Error::bad_input("the start's file sets the goal, so there is no other")
                    .at("--to"))
            }
            Some(posed) => {
                (self.from, self.scramble_file, self.is_posed) = (None, None, true);
                Ok(Arc::new(posed))
            }
        }
    }

    pub(super) fn goals(&self, problem: &Problem, budget: &Budget) -> Result<Goals, Error> {
        if !self.has_goal() {
            return problem.check_goals().map(|()| problem.own_goals());
        }
        let rotate =
            self.any_rotation.then(|| problem.offers.rotations.as_ref().ok_or(Ability::Rotations));
        let rotate = rotate.transpose().at("--any-rotation")?;
        let mut listed =
            if self.to.is_empty() { problem.own_goals().positions.to_vec() } else { vec![] };
        for value in &self.to {
            for goal in positions(problem, value, "--to", budget)? {
                listed.push(goal.whole()?.position);
            }
        }
        let mut goals: Vec<Position> = Vec::new();
        for goal in listed {
            let rotated = match rotate {
                Some(rotate) => rotate(&goal).at("--any-rotation")?,
                None => vec![goal],
            };
            for goal in rotated {
                if !goals.iter().any(|known| problem.rules.is_same(known, &goal)) {
                    goals.push(goal);
                }
            }
            if goals.len() > MAX_GOALS {
                return Err(Error::limit(format!(
                    "the goals are past the limit of {MAX_GOALS}; try --pattern"
                ))
                .at("--to"));
            }
        }
        Ok(Goals::given(goals))
    }

    pub(super) fn optional_start(
        &self,
        problem: &Problem,
        budget: &Budget,
    ) -> Result<Option<Start>, Error> {
        let mut given = self.from.iter().chain(&self.starts);
        let from = given.next();
        if given.next().is_some() {
            return Err(Error::bad_input("only `solve` and `bfs` take several starts").at("--from"));
        }
        let file = self.scramble_file.as_deref().map(ListFile::open).transpose()?;
        let typed = self.scramble.as_ref().map(|text| Text::typed(text, "--scramble").into());
        let instance = match (file.or(typed), from) {
            (Some(mut file), _) => match instances::is_structured(problem, &mut file, budget)? {
                true => only(instances::read(problem, &mut file, budget)?, &file.origin)?,
                false => {
                    let (origin, moves) =
                        (file.origin.clone(), MoveList::new(problem, file, 1, budget)?);
                    if moves.moves == 0 && self.scramble_file.is_some() {
                        return Err(
                            Error::bad_input("it is empty: there is no move in it").at(origin)
                        );
                    }
                    Instance::scrambled(moves, problem, budget)?
                }
            },
            (None, Some(value)) => only(positions(problem, value, "--from", budget)?, "--from")?,
            (None, None) => match (self.random, problem.offers.start.clone()) {
                (None, Some(start)) => Instance::new((start, !self.is_posed)),
                (seed, _) => return Ok(seed.map(Start::Random)),
            },
        };
        Ok(Some(Start::Given(instance)))
    }

    pub(super) fn start(&self, problem: &Problem, budget: &Budget) -> Result<Start, Error> {
        let advice =
            "give a start: --from STATE, --scramble MOVES, --scramble-file FILE or --random SEED";
        self.optional_start(problem, budget)?.ok_or_else(|| Error::bad_input(advice))
    }
}
