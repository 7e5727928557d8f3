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

/// Returns [`Error::Invalid`] with a formatted message.
macro_rules! invalid {
    ($($message:tt)*) => { return Err($crate::Error::Invalid(format!($($message)*))) };
}
pub(crate) use invalid;

/// A user's word as a message quotes it: short, and with no control characters.
pub(crate) fn quoted(word: &str) -> String {
    let shown: String =
        word.chars().take(24).map(|c| if c.is_control() { '?' } else { c }).collect();
    format!("`{shown}{}`", if word.chars().nth(24).is_some() { "…" } else { "" })
}
