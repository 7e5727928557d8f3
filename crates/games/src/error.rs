//! Why a game, a claim or a computation was not accepted.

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
    /// The terminal or the operating system failed.
    Io(String),
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Error::Invalid(text) | Error::TooLarge(text) | Error::Io(text) => f.write_str(text),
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

impl From<std::io::Error> for Error {
    fn from(error: std::io::Error) -> Self {
        Error::Io(error.to_string())
    }
}

/// Returns [`Error::Invalid`] with a formatted message.
macro_rules! invalid {
    ($($message:tt)*) => { return Err($crate::Error::Invalid(format!($($message)*))) };
}
pub(crate) use invalid;

/// Returns [`Error::TooLarge`] with a formatted message.
macro_rules! too_large {
    ($($message:tt)*) => { return Err($crate::Error::TooLarge(format!($($message)*))) };
}
pub(crate) use too_large;

/// Refuses an estimate that is past its limit. `unit` is in the plural.
pub(crate) fn within(estimate: f64, limit: f64, unit: &str) -> Result<(), Error> {
    if estimate.is_infinite() {
        too_large!("more than 1e308 {unit} is past the limit of {limit:.1e}");
    } else if estimate > limit {
        too_large!("about {estimate:.1e} {unit} is past the limit of {limit:.1e}");
    }
    Ok(())
}

/// `None` for work that was past its limit, where there is another way or an answer without it.
pub(crate) fn if_in_reach<T>(result: Result<T, Error>) -> Result<Option<T>, Error> {
    match result {
        Err(Error::TooLarge(_) | Error::Stopped(Stop::Memory { .. })) => Ok(None),
        other => other.map(Some),
    }
}

/// A user's word as a message quotes it: short, and with no control characters.
pub(crate) fn quoted(word: &str) -> String {
    let shown: String =
        word.chars().take(40).map(|c| if c.is_control() { '?' } else { c }).collect();
    format!("`{shown}{}`", if word.chars().nth(40).is_some() { "…" } else { "" })
}
