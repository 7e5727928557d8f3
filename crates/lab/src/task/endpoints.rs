//! The start and the goal of `solve`, `verify` and `group`.

use std::path::{Path, PathBuf};

use antipode_search::Budget;

use super::instances::{self, Instance};
use super::move_list::MoveList;
use crate::error::{At, Error};
use crate::files::Text;
use crate::lines::ListFile;
use crate::subject::Subject;

#[derive(clap::Args, Clone, Debug)]
pub(super) struct Endpoints {
    /// Start from this position, or from the one in this file [default for Hanoi: the tower on A]
    #[arg(long, group = "start", value_name = "STATE", allow_hyphen_values = true)]
    from: Option<String>,
    /// Start from where these moves lead
    #[arg(long, group = "start", value_name = "MOVES")]
    scramble: Option<String>,
    /// Start from where the moves in this file lead, or from its one scramble or pattern
    #[arg(long, group = "start", value_name = "FILE")]
    scramble_file: Option<PathBuf>,
    /// Start from a uniformly random position
    #[arg(long, group = "start", value_name = "SEED")]
    random: Option<u64>,
    /// The goal, or a file that holds it; a puzzle file takes several, of which any will do
    /// [default: solved, or Hanoi's tower on the last peg]
    #[arg(long, value_name = "STATE", allow_hyphen_values = true)]
    to: Vec<String>,
    /// Accept the goal in any of the file's rotations
    #[arg(long, help_heading = "Puzzle files")]
    any_rotation: bool,
}

/// A start that has been checked. Drawing a random one can take a while, so that waits.
pub(super) enum Start<Position> {
    Given(Instance<Position>),
    Random(u64),
}

impl<Position> Start<Position> {
    pub(super) fn instance<S>(
        self,
        subject: &S,
        budget: &Budget,
    ) -> Result<Instance<Position>, Error>
    where
        S: Subject<Position = Position>,
    {
        match self {
            Start::Given(instance) => Ok(instance),
            Start::Random(seed) => Ok(Instance::new((subject.random(seed, budget)?, true))),
        }
    }
}

/// The positions that an option gives: the one typed, or those of the file that it names.
fn positions<S: Subject>(
    subject: &S,
    value: &str,
    option: &str,
    budget: &Budget,
) -> Result<Vec<Instance<S::Position>>, Error> {
    let typed = subject.read_position(&Text::typed(value, option).text).at(option);
    match typed {
        Err(_) if Text::is_file(value) => {
            instances::read(subject, ListFile::open(value.as_ref())?, budget)
        }
        Err(_) if Text::looks_like_file(value) => {
            Text::read(value.as_ref(), budget).map(|_| Vec::new()).at(option)
        }
        typed => Ok(vec![Instance::new((typed?, false))]),
    }
}

fn only<Position>(
    mut found: Vec<Instance<Position>>,
    origin: &str,
) -> Result<Instance<Position>, Error> {
    match found.len() {
        1 => Ok(found.remove(0)),
        count => Err(Error::bad_input(format!(
            "{origin}: found {count} positions where one is needed; `solve --instances` takes many"
        ))),
    }
}

/// The position that `--from` gives.
pub(super) fn position<S: Subject>(
    subject: &S,
    value: &str,
    budget: &Budget,
) -> Result<Instance<S::Position>, Error> {
    only(positions(subject, value, "--from", budget)?, "--from")
}

impl Endpoints {
    pub(super) fn is_random(&self) -> bool {
        self.random.is_some()
    }

    pub(super) fn has_start(&self) -> bool {
        self.from.is_some()
            || self.scramble.is_some()
            || self.scramble_file.is_some()
            || self.is_random()
    }

    pub(super) fn has_goal(&self) -> bool {
        !self.to.is_empty() || self.any_rotation
    }

    /// The file that the start is in, if it can be read twice.
    pub(super) fn start_file(&self) -> Option<&Path> {
        let path = self.from.as_deref().map(Path::new).or(self.scramble_file.as_deref());
        path.filter(|path| path.to_str().is_some_and(Text::is_file))
    }

    /// The value of `--to`, if there is just one.
    pub(super) fn only_goal(&self) -> Option<&str> {
        self.to.first().filter(|_| self.to.len() == 1).map(String::as_str)
    }

    pub(super) fn goals<S: Subject>(
        &self,
        subject: &S,
        budget: &Budget,
    ) -> Result<Vec<S::Position>, Error> {
        const MAX_GOALS: usize = 1024;
        let mut listed = Vec::from_iter(self.to.is_empty().then(|| subject.goal()));
        for value in &self.to {
            listed.extend(
                positions(subject, value, "--to", budget)?.into_iter().map(|goal| goal.position),
            );
        }
        if listed.len() > 1 && !S::IS_FILE {
            return Err(Error::bad_input("--to: only a puzzle file takes several goals"));
        }
        let mut goals: Vec<S::Position> = Vec::new();
        for goal in listed {
            let rotated = if self.any_rotation {
                subject.rotations(&goal).at("--any-rotation")?
            } else {
                vec![goal]
            };
            for goal in rotated {
                if !goals.iter().any(|known| subject.is_same(known, &goal)) {
                    goals.push(goal);
                }
            }
            if goals.len() > MAX_GOALS {
                return Err(Error::limit(format!(
                    "--to: the goals are past the limit of {MAX_GOALS}; try --pattern"
                )));
            }
        }
        Ok(goals)
    }

    pub(super) fn optional_start<S: Subject>(
        &self,
        subject: &S,
        budget: &Budget,
    ) -> Result<Option<Start<S::Position>>, Error> {
        let file = self.scramble_file.as_deref().map(ListFile::open).transpose()?;
        let typed = self.scramble.as_ref().map(|text| Text::typed(text, "--scramble").into());
        let instance = match (file.or(typed), &self.from) {
            (Some(mut file), _) => match instances::is_structured(&mut file, budget)? {
                true => {
                    let origin = file.origin.clone();
                    only(instances::read(subject, file, budget)?, &origin)?
                }
                false => {
                    let mut moves = MoveList::new(subject, file, 1, budget)?;
                    Instance::new(moves.scramble(subject, budget)?)
                }
            },
            (None, Some(value)) => position(subject, value, budget)?,
            (None, None) => match (self.random, subject.default_start()) {
                (None, Some(start)) => Instance::new((start, true)),
                (seed, _) => return Ok(seed.map(Start::Random)),
            },
        };
        Ok(Some(Start::Given(instance)))
    }

    pub(super) fn start<S: Subject>(
        &self,
        subject: &S,
        budget: &Budget,
    ) -> Result<Start<S::Position>, Error> {
        let advice =
            "give a start: --from STATE, --scramble MOVES, --scramble-file FILE or --random SEED";
        self.optional_start(subject, budget)?.ok_or_else(|| Error::bad_input(advice))
    }
}
