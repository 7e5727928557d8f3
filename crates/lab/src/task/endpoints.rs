//! The start and the goal of `solve` and `verify`, and lists of moves.

use std::path::{Path, PathBuf};

use antipode_search::Budget;

use crate::error::{At, Error, printable};
use crate::files::{display_name, narrow, read_text};
use crate::subject::Subject;

#[derive(clap::Args, Clone, Debug)]
pub(super) struct Endpoints {
    /// Start from this position [default for Hanoi: the tower on A]
    #[arg(long, group = "start", value_name = "STATE", allow_hyphen_values = true)]
    from: Option<String>,
    /// Start from where these moves lead
    #[arg(long, group = "start", value_name = "MOVES")]
    scramble: Option<String>,
    /// Start from where the moves in this file lead
    #[arg(long, group = "start", value_name = "FILE")]
    scramble_file: Option<PathBuf>,
    /// Start from a uniformly random position
    #[arg(long, group = "start", value_name = "SEED")]
    random: Option<u64>,
    /// The goal [default: solved, or Hanoi's tower on the last peg]
    #[arg(long, value_name = "STATE", allow_hyphen_values = true)]
    to: Option<String>,
}

/// Moves as written: separated by white space or commas, with `#` starting a comment.
pub(super) struct MoveList {
    text: String,
    /// The file or the option that it came from.
    origin: String,
}

/// How a replay ended.
pub(super) struct Replay {
    /// The cost of the legal moves.
    pub(super) length: u64,
    /// The first illegal move, with its place.
    pub(super) foul: Option<Error>,
}

impl MoveList {
    pub(super) fn read(path: &Path, budget: &Budget) -> Result<Self, Error> {
        Ok(MoveList { text: narrow(&read_text(path, budget)?), origin: display_name(path) })
    }

    /// Each word, after the number of its line and its own number.
    fn words(&self) -> impl Iterator<Item = ((usize, &str), usize)> {
        let lines =
            self.text.lines().map(|line| line.split('#').next().unwrap_or_default()).zip(1..);
        let words = lines.flat_map(|(line, number)| {
            let words = line.split(|c: char| c.is_whitespace() || c == ',');
            words.filter(|word| !word.is_empty()).map(move |word| (number, word))
        });
        words.zip(1..)
    }

    fn place(&self, line: usize, number: usize) -> String {
        format!("{}: line {line}, move {number}", self.origin)
    }

    /// Fails on a word that is never a move of this puzzle.
    pub(super) fn check<S: Subject>(&self, subject: &S, budget: &Budget) -> Result<(), Error> {
        self.words().try_for_each(|((line, word), number)| {
            if number % 1024 == 0 {
                budget.check()?;
            }
            subject.read_move(word).map(drop).map_err(|error| error.at(self.place(line, number)))
        })
    }

    /// Makes the moves, up to the first that is illegal where it stands.
    pub(super) fn replay<S: Subject>(
        &self,
        subject: &S,
        position: &mut S::Position,
        budget: &Budget,
    ) -> Result<Replay, Error> {
        let mut length = 0;
        for ((line, word), number) in self.words() {
            // Each time, since one turn of a large cuboid can move millions of stickers.
            budget.check()?;
            match subject.referee(position, subject.read_move(word)?) {
                Ok(cost) => length += cost,
                Err(foul) => {
                    let place = format!("{}, `{}`", self.place(line, number), printable(word));
                    return Ok(Replay { length, foul: Some(foul.at(place)) });
                }
            }
        }
        Ok(Replay { length, foul: None })
    }
}

/// A start that has been checked. Drawing a random one can take a while, so that waits.
pub(super) enum Start<Position> {
    Given(Position),
    Random(u64),
}

impl<Position> Start<Position> {
    pub(super) fn position<S>(self, subject: &S, budget: &Budget) -> Result<Position, Error>
    where
        S: Subject<Position = Position>,
    {
        match self {
            Start::Given(position) => Ok(position),
            Start::Random(seed) => subject.random(seed, budget),
        }
    }
}

impl Endpoints {
    pub(super) fn is_random(&self) -> bool {
        self.random.is_some()
    }

    pub(super) fn read<S: Subject>(
        &self,
        subject: &S,
        budget: &Budget,
    ) -> Result<(Start<S::Position>, S::Position), Error> {
        let read = |text: &String, option: &str| subject.read_position(&narrow(text)).at(option);
        let goal =
            self.to.as_ref().map_or_else(|| Ok(subject.goal()), |text| read(text, "--to"))?;
        let typed =
            |text: &String| MoveList { text: narrow(text), origin: "--scramble".to_owned() };
        let scramble =
            self.scramble_file.as_deref().map(|path| MoveList::read(path, budget)).transpose()?;

        let start = if let Some(scramble) = scramble.or(self.scramble.as_ref().map(typed)) {
            let mut position = subject.origin();
            scramble.check(subject, budget)?;
            let replay = scramble.replay(subject, &mut position, budget)?;
            replay.foul.map_or(Ok(Start::Given(position)), Err)?
        } else if let Some(text) = &self.from {
            Start::Given(read(text, "--from")?)
        } else {
            let advice = "give a start: --from STATE, --scramble MOVES, --scramble-file FILE or --random SEED";
            let start = self
                .random
                .map(Start::Random)
                .or_else(|| subject.default_start().map(Start::Given));
            start.ok_or_else(|| Error::bad_input(advice))?
        };
        Ok((start, goal))
    }
}
