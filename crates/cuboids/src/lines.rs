//! What the readers of text files share.

use std::fmt::Display;

use antipode_puzzles::Error;

/// Bad input at a line, counted from 1.
pub(crate) fn error_at(line: usize, cause: impl Display) -> Error {
    Error::Invalid(format!("line {line}: {cause}"))
}

/// A user's word as a message quotes it: short, and with no control characters.
pub(crate) fn quoted(word: &str) -> String {
    let shown: String =
        word.chars().take(24).map(|c| if c.is_control() { '?' } else { c }).collect();
    format!("`{shown}{}`", if word.chars().nth(24).is_some() { "…" } else { "" })
}
