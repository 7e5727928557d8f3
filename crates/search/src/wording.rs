//! Numbers in messages, for the crates of this workspace. It is no part of the public API.

use std::fmt::Display;

/// A number and its noun, which is given in the singular: `1 move`, `2 moves`, `3 entries`.
pub fn counted(number: impl Display, noun: &str) -> String {
    match (number.to_string(), noun.strip_suffix("ry")) {
        (one, _) if one == "1" => format!("1 {noun}"),
        (number, Some(stem)) => format!("{number} {stem}ries"),
        (number, None) => format!("{number} {noun}s"),
    }
}
