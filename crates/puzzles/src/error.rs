//! Why a puzzle, a position or a move was not accepted.

use std::fmt;

use antipode_search::Stop;

/// A refusal, with a message that names the cause.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Error {
    /// The input is wrong.
    Invalid(String),
    /// The input is fine, but past a stated limit of size.
    TooLarge(String),
    /// The budget ran out.
    Stopped(Stop),
    /// An answer failed its own check. That is a bug in Antipode.
    Unsound(String),
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Error::Invalid(message) | Error::TooLarge(message) | Error::Unsound(message) => {
                f.write_str(message)
            }
            Error::Stopped(stop) => write!(f, "stopped: {stop}"),
        }
    }
}

impl std::error::Error for Error {}

impl From<Stop> for Error {
    fn from(stop: Stop) -> Self {
        Error::Stopped(stop)
    }
}
