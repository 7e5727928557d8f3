//! What the readers of text share, here and in `antipode-cuboids`.

use crate::Error;

/// Returns [`Error::Invalid`] with a formatted message.
#[doc(hidden)]
#[macro_export]
macro_rules! invalid {
    ($($message:tt)*) => { return Err($crate::Error::Invalid(format!($($message)*))) };
}

/// Returns [`Error::TooLarge`] with a formatted message.
#[doc(hidden)]
#[macro_export]
macro_rules! too_large {
    ($($message:tt)*) => { return Err($crate::Error::TooLarge(format!($($message)*))) };
}

/// Names the line of a failure, unless it names one already.
pub fn at_line<T>(line: usize, mut outcome: Result<T, Error>) -> Result<T, Error> {
    if let Err(Error::Invalid(cause) | Error::TooLarge(cause)) = &mut outcome
        && !cause.starts_with("line ")
    {
        *cause = format!("line {line}: {cause}");
    }
    outcome
}

/// A user's word as a message quotes it: short, and with no control characters.
pub fn quoted(word: &str) -> String {
    let shown: String =
        word.chars().take(24).map(|c| if c.is_control() { '?' } else { c }).collect();
    format!("`{shown}{}`", if word.chars().nth(24).is_some() { "…" } else { "" })
}
