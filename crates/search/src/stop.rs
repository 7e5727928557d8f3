//! Why a search ended before it had its answer.

use std::fmt;

/// Why a search ended before it had its answer.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Stop {
    /// The time limit passed.
    Time,
    /// The cancellation flag was raised.
    Cancelled,
    /// Going on would have passed the memory limit.
    Memory {
        /// The bytes that the next step needs. The whole search may need more.
        needed: u64,
    },
    /// Going on would have filled the disk of the scratch folder.
    Disk {
        /// The bytes that the next step needs there.
        needed: u64,
    },
    /// Every path that is left costs more than `u64::MAX`.
    Overflow,
    /// A search that drops states has none left. That says nothing of the puzzle.
    DeadEnd,
}

impl fmt::Display for Stop {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Stop::Time => "time limit",
            Stop::Cancelled => "interrupted",
            Stop::Memory { .. } => "memory limit",
            Stop::Disk { .. } => "disk limit",
            Stop::Overflow => "cost overflow",
            Stop::DeadEnd => "dead end",
        })
    }
}

impl std::error::Error for Stop {}
