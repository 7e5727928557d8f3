//! How a command ends.

use std::fmt;

use antipode_search::Stop;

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

/// A failure, with a message that names its place and its cause.
#[derive(Clone, Debug, PartialEq)]
pub struct Error {
    status: Status,
    message: String,
}

impl Error {
    /// A failure of the given kind.
    pub fn new(status: Status, message: impl Into<String>) -> Self {
        Error { status, message: message.into() }
    }

    /// Its kind.
    pub fn status(&self) -> Status {
        self.status
    }

    pub(crate) fn bad_input(message: impl Into<String>) -> Self {
        Error::new(Status::BadInput, message)
    }

    pub(crate) fn limit(message: impl Into<String>) -> Self {
        Error::new(Status::Stopped, message)
    }

    /// An answer that failed its own check.
    pub(crate) fn unsound(fault: impl fmt::Display) -> Self {
        let message = format!(
            "an answer failed its check and is withheld: {fault}; this is a bug in Antipode, so \
             please report the command"
        );
        Error::new(Status::MachineFailed, message)
    }

    /// The same failure, with what to do about it.
    pub(crate) fn advising(self, advice: &str) -> Self {
        Error { message: format!("{}; {advice}", self.message), ..self }
    }

    pub(crate) fn at(self, place: impl fmt::Display) -> Self {
        Error { message: format!("{place}: {}", self.message), ..self }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)
    }
}

impl std::error::Error for Error {}

impl From<antipode_puzzles::Error> for Error {
    fn from(error: antipode_puzzles::Error) -> Self {
        match error {
            antipode_puzzles::Error::Invalid(message) => Error::bad_input(message),
            antipode_puzzles::Error::Stopped(stop) => stop.into(),
            antipode_puzzles::Error::Unsound(fault) => Error::unsound(fault),
            other => Error::limit(other.to_string()),
        }
    }
}

impl From<antipode_games::Error> for Error {
    fn from(error: antipode_games::Error) -> Self {
        match error {
            antipode_games::Error::Invalid(message) => Error::bad_input(message),
            antipode_games::Error::Io(message) => Error::new(Status::MachineFailed, message),
            antipode_games::Error::Stopped(stop) => stop.into(),
            other => Error::limit(other.to_string()),
        }
    }
}

impl From<Stop> for Error {
    fn from(stop: Stop) -> Self {
        Error::limit(match stop {
            Stop::Memory { needed } => format!(
                "stopped at the memory limit: going on needs at least {}, and finishing may need \
                 more; raise --memory or try a smaller size",
                format_bytes(resident(needed) as f64)
            ),
            Stop::Disk { needed } => format!(
                "stopped before the disk was full: going on needs more than {} there; try --scratch DIR",
                format_bytes(needed as f64)
            ),
            Stop::Time => "stopped at the time limit; raise --time-limit to go further".to_owned(),
            other => other.to_string(),
        })
    }
}

/// Names the place of a failure.
pub(crate) trait At<T> {
    fn at(self, place: impl fmt::Display) -> Result<T, Error>;
}

impl<T, E: Into<Error>> At<T> for Result<T, E> {
    fn at(self, place: impl fmt::Display) -> Result<T, Error> {
        self.map_err(|error| error.into().at(place))
    }
}

/// A user's text made safe to show on one line of a terminal.
pub(crate) fn printable(text: &str) -> String {
    text.chars().map(|c| if c.is_control() { ' ' } else { c }).collect()
}

/// The error for a name that is not among the `known` ones, with the nearest as a suggestion.
pub(crate) fn unknown(what: &str, name: &str, known: &[impl AsRef<str>]) -> Error {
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
