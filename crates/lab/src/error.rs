//! How a command ends.

use std::fmt;
use std::path::Path;

use antipode_search::Stop;
use antipode_search::bfs::{Failure, Refusal};

use crate::limits::{format_bytes, resident};

/// The kinds of ending, whose numbers are the exit codes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Status {
    /// Done, and any claim that was checked holds.
    Done = 0,
    /// Done, and the answer is no.
    No = 1,
    /// The input is wrong.
    BadInput = 2,
    /// Refused or stopped by a limit, or interrupted.
    Stopped = 3,
    /// The machine failed, or an answer failed its own check.
    MachineFailed = 4,
}

/// Something that a puzzle may offer, and that some commands need.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Ability {
    /// See [`Definition::with_inverse_moves`](crate::Definition::with_inverse_moves).
    InverseMoves,
    /// A goal that is a state, and not only a test.
    GoalState,
    /// See [`Definition::with_rank`](crate::Definition::with_rank).
    Rank,
    /// See [`Definition::with_engines`](crate::Definition::with_engines).
    Blocks,
    /// See [`Definition::with_group`](crate::Definition::with_group).
    Group,
    /// See [`Family::with_bounds`](crate::Family::with_bounds).
    Bounds,
    /// See [`Definition::with_rotations`](crate::Definition::with_rotations).
    Rotations,
    /// See [`Definition::with_picture`](crate::Definition::with_picture).
    Picture,
    /// See [`Definition::with_forms`](crate::Definition::with_forms).
    Forms,
    /// See [`Definition::with_contest`](crate::Definition::with_contest).
    Contest,
    /// See [`Puzzle::packing`](antipode_search::Puzzle::packing).
    Packing,
}

impl fmt::Display for Ability {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Ability::InverseMoves => "inverse moves (`Definition::with_inverse_moves`)",
            Ability::GoalState => "goal state, only a test; name one with --to",
            Ability::Rank => "rank (`Definition::with_rank`); try --engine auto",
            Ability::Blocks => {
                "blocks (`Definition::with_engines`); try --engine auto, in one process"
            }
            Ability::Packing => {
                "states packed to one size (`Puzzle::packing`, `Definition::with_rank` or `Tiered::state_to_bytes`); try another engine or solver, in one process"
            }
            Ability::Group => "group; try a puzzle file, or `cycles:(1 2 3),(1 2)`",
            Ability::Bounds => {
                "count of its states; try `bfs`, or an n×n×1, an n×n×n or a puzzle file"
            }
            Ability::Rotations => "rotations of its goal, which are for puzzle files",
            Ability::Picture => "picture (`Definition::with_picture`)",
            Ability::Forms => "facelets, which are for cuboids; try --format state",
            Ability::Contest => "contest format, which is for classic Hanoi on three pegs",
        })
    }
}

/// What went wrong.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Cause {
    /// The input is wrong.
    Invalid(String),
    /// The puzzle does not offer what was asked for.
    Lacks(Ability),
    /// The input is well formed, and the answer is no: such a position cannot exist.
    Impossible(String),
    /// The work is past a limit, and was refused or left unfinished.
    TooLarge(String),
    /// The budget ran out.
    Stopped(Stop),
    /// The disk, the network or another process failed.
    Machine(String),
    /// An answer failed its own check.
    Unsound(String),
}

impl fmt::Display for Cause {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Cause::Invalid(text)
            | Cause::Impossible(text)
            | Cause::TooLarge(text)
            | Cause::Machine(text) => f.write_str(text),
            Cause::Lacks(ability) => write!(f, "this puzzle offers no {ability}"),
            Cause::Stopped(Stop::Memory { needed }) => write!(
                f,
                "stopped at the memory limit: going on needs at least {}, and finishing may need \
                 more; raise --memory or try a smaller size",
                format_bytes(resident(*needed) as f64)
            ),
            Cause::Stopped(Stop::Disk { needed }) => write!(
                f,
                "stopped before the disk was full: going on needs more than {} there; try --scratch DIR",
                format_bytes(*needed as f64)
            ),
            Cause::Stopped(Stop::Time) => {
                f.write_str("stopped at the time limit; raise --time-limit to go further")
            }
            Cause::Stopped(stop) => stop.fmt(f),
            Cause::Unsound(fault) => write!(
                f,
                "an answer failed its check and is withheld: {fault}; this is a bug in Antipode or \
                 in the puzzle's definition, so please report the command"
            ),
        }
    }
}

/// Where something went wrong.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Place {
    /// A file as it was named, or `standard input`.
    File(String),
    /// A line, counted from 1.
    Line(usize),
    /// A move of a list.
    Move {
        /// The line that it stands on.
        line: usize,
        /// Its place among the moves, from 1.
        number: u64,
        /// The move as it was written, unless the cause quotes it.
        word: Option<String>,
    },
    /// A `[[job]]` table of an experiment file.
    Job {
        /// The line of the key at fault, or else of the table. JSON tells none.
        line: Option<usize>,
        /// Its place among the tables, from 1.
        number: usize,
        /// The keys of its sweep, with their values in the job at fault.
        sweep: Vec<(String, String)>,
    },
    /// An option, with its two hyphens.
    Option(String),
    /// A spec as it was written.
    Spec(String),
    /// A step of the work or a part of the input, in words.
    During(String),
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Place::File(text) | Place::Option(text) | Place::During(text) => f.write_str(text),
            Place::Line(number) => write!(f, "line {number}"),
            Place::Move { line, number, word } => {
                write!(f, "line {line}, move {number}")?;
                word.iter().try_for_each(|word| write!(f, ", `{word}`"))
            }
            Place::Job { line, number, sweep } => {
                line.iter().try_for_each(|line| write!(f, "line {line}, "))?;
                write!(f, "job {number}")?;
                sweep.iter().try_for_each(|(key, value)| {
                    f.write_str(&printable(&format!(", {key} = {value}")))
                })
            }
            Place::Spec(spec) => write!(f, "spec `{}`", printable(spec)),
        }
    }
}

impl From<String> for Place {
    fn from(text: String) -> Self {
        if text.starts_with("--") { Place::Option(text) } else { Place::During(text) }
    }
}

impl From<&str> for Place {
    fn from(text: &str) -> Self {
        text.to_owned().into()
    }
}

impl From<&Path> for Place {
    fn from(path: &Path) -> Self {
        Place::File(if path == "-" { "standard input".into() } else { path.display().to_string() })
    }
}

impl From<&Place> for Place {
    fn from(place: &Place) -> Self {
        place.clone()
    }
}

/// A failure. Its message is its places, from the outermost in, and then its cause.
#[derive(Clone, Debug, PartialEq)]
pub struct Error {
    status: Status,
    cause: Cause,
    places: Vec<Place>,
    advice: Option<&'static str>,
}

impl Error {
    /// A failure of the given kind.
    pub fn new(status: Status, message: impl Into<String>) -> Self {
        let cause = match status {
            Status::Done | Status::BadInput => Cause::Invalid,
            Status::No => Cause::Impossible,
            Status::Stopped => Cause::TooLarge,
            Status::MachineFailed => Cause::Machine,
        };
        Error { status, ..cause(message.into()).into() }
    }

    /// A mistake in what the user wrote.
    pub fn bad_input(message: impl Into<String>) -> Self {
        Cause::Invalid(message.into()).into()
    }

    pub(crate) fn limit(message: impl Into<String>) -> Self {
        Cause::TooLarge(message.into()).into()
    }

    pub(crate) fn machine(action: &str, cause: impl fmt::Display) -> Self {
        Cause::Machine(format!("cannot {action}: {cause}")).into()
    }

    pub(crate) fn disk_full(needed: u64) -> Self {
        let needed = format_bytes(needed as f64);
        Cause::Machine(format!("the disk is full, but for a margin of 256 MiB: going on needs at least {needed} there; try more --memory, or another folder for --scratch or ANTIPODE_CACHE")).into()
    }

    pub(crate) fn unsound(fault: impl fmt::Display) -> Self {
        Cause::Unsound(fault.to_string()).into()
    }

    /// The error for a `name` that is not among the `known` ones, with the nearest as a suggestion.
    pub fn unknown(what: &str, name: &str, known: &[impl AsRef<str>]) -> Self {
        let known: Vec<&str> = known.iter().map(AsRef::as_ref).collect();
        let name: String = printable(name).chars().take(60).collect();
        let likeness = |other: &&str| strsim::jaro_winkler(&name.to_lowercase(), other);
        let nearest = known.iter().copied().max_by(|a, b| likeness(a).total_cmp(&likeness(b)));
        let hint = match nearest {
            Some(nearest) if likeness(&nearest) > 0.8 => format!("did you mean `{nearest}`?"),
            Some(_) => format!("choose from {}", known.join(", ")),
            None => "there are none to choose from".to_owned(),
        };
        Error::bad_input(format!("unknown {what} `{name}`; {hint}"))
    }

    /// The exit code that it calls for.
    pub fn status(&self) -> Status {
        self.status
    }

    /// What went wrong.
    pub fn cause(&self) -> &Cause {
        &self.cause
    }

    /// Where it went wrong, from the outermost place in: a file, say, and then a line.
    pub fn places(&self) -> &[Place] {
        &self.places
    }

    /// The same failure, inside a further place.
    #[must_use]
    pub fn at(mut self, place: impl Into<Place>) -> Self {
        self.places.insert(0, place.into());
        self
    }

    /// The same failure, of a text that begins on line `first` of a file.
    pub(crate) fn in_text_from(mut self, first: usize) -> Self {
        match self.places.first_mut() {
            Some(Place::Line(line)) => *line += first - 1,
            _ => self.places.insert(0, Place::Line(first)),
        }
        self
    }

    /// The same failure, with what to do about it.
    pub(crate) fn advising(self, advice: &'static str) -> Self {
        Error { advice: Some(advice), ..self }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.places.iter().try_for_each(|place| write!(f, "{place}: "))?;
        self.cause.fmt(f)?;
        self.advice.iter().try_for_each(|advice| write!(f, "; {advice}"))
    }
}

impl std::error::Error for Error {}

impl From<Cause> for Error {
    fn from(cause: Cause) -> Self {
        let status = match cause {
            Cause::Invalid(_) | Cause::Lacks(_) => Status::BadInput,
            Cause::Impossible(_) => Status::No,
            Cause::TooLarge(_) | Cause::Stopped(_) => Status::Stopped,
            Cause::Machine(_) | Cause::Unsound(_) => Status::MachineFailed,
        };
        Error { status, cause, places: Vec::new(), advice: None }
    }
}

impl From<Stop> for Error {
    fn from(stop: Stop) -> Self {
        Cause::Stopped(stop).into()
    }
}

/// Of a search on the frontier engine.
impl From<Failure> for Error {
    fn from(failure: Failure) -> Self {
        match failure {
            Failure::Refused(Refusal::Stopped(Stop::Disk { needed })) => Error::disk_full(needed),
            Failure::Refused(Refusal::Stopped(stop)) => stop.into(),
            Failure::Refused(Refusal::Unsupported) => Ability::Packing.into(),
            other => Cause::Machine(other.to_string()).into(),
        }
    }
}

impl From<Ability> for Error {
    fn from(missing: Ability) -> Self {
        Cause::Lacks(missing).into()
    }
}

impl From<antipode_puzzles::Error> for Error {
    fn from(error: antipode_puzzles::Error) -> Self {
        use antipode_puzzles::Error::{Invalid, Stopped, Unsound};
        let (status, message) = match error {
            Invalid(message) => (Status::BadInput, message),
            Stopped(stop) => return stop.into(),
            Unsound(fault) => return Error::unsound(fault),
            other => (Status::Stopped, other.to_string()),
        };
        // That enum's variants are released, and have no room for a line but in their text.
        let parts = message.strip_prefix("line ").and_then(|rest| rest.split_once(": "));
        match parts.and_then(|(line, cause)| Some((line.parse().ok()?, cause))) {
            Some((line, cause)) => Error::new(status, cause).at(Place::Line(line)),
            None => Error::new(status, message),
        }
    }
}

impl From<antipode_games::Error> for Error {
    fn from(error: antipode_games::Error) -> Self {
        match error {
            antipode_games::Error::Invalid(message) => Error::bad_input(message),
            antipode_games::Error::Io(message) => Cause::Machine(message).into(),
            antipode_games::Error::Stopped(stop) => stop.into(),
            other => Error::limit(other.to_string()),
        }
    }
}

/// Names the place of a failure.
pub(crate) trait At<T> {
    fn at(self, place: impl Into<Place>) -> Result<T, Error>;
}

impl<T, E: Into<Error>> At<T> for Result<T, E> {
    fn at(self, place: impl Into<Place>) -> Result<T, Error> {
        self.map_err(|error| error.into().at(place))
    }
}

/// A user's text made safe to show on one line of a terminal.
pub(crate) fn printable(text: &str) -> String {
    text.chars().map(|c| if c.is_control() { ' ' } else { c }).collect()
}

/// Which of the `known` names a user means, in any letter case.
pub(crate) fn named(what: &str, name: &str, known: &[&'static str]) -> Result<&'static str, Error> {
    let found = known.iter().find(|known| known.eq_ignore_ascii_case(name.trim()));
    found.copied().ok_or_else(|| Error::unknown(what, name, known))
}
