//! Why a breadth-first search has no result.

use std::path::Path;
use std::{fmt, io};

use crate::Stop;

/// Why a search was not started.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Refusal {
    /// The puzzle does not offer what the engine needs.
    Unsupported,
    /// The search would not fit in memory.
    Memory {
        /// The estimate, as a logarithm because it can be astronomical.
        log10_bytes: f64,
    },
    /// Time ran out, or the search was cancelled, while tables were being built.
    Stopped(Stop),
}

impl From<Stop> for Refusal {
    fn from(stop: Stop) -> Self {
        match stop {
            Stop::Memory { needed } => Refusal::Memory { log10_bytes: (needed as f64).log10() },
            other => Refusal::Stopped(other),
        }
    }
}

/// Why a search with [`Facilities`](super::Facilities) has no result.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Failure {
    /// It was not started.
    Refused(Refusal),
    /// Even packed, its blocks would not fit in the scratch folder.
    NoDisk {
        /// The estimate, in bytes.
        needed: u64,
        /// What the folder has room for.
        free: u64,
    },
    /// The checkpoint is damaged, in use, or of another search.
    Checkpoint(String),
    /// A file could not be read or written, or a worker was lost.
    Machine(String),
}

impl fmt::Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Failure::Refused(Refusal::Stopped(stop)) => stop.fmt(f),
            Failure::Refused(Refusal::Memory { .. }) => {
                f.write_str("the search would not fit in memory")
            }
            Failure::Refused(_) => f.write_str("the puzzle does not offer what the search needs"),
            Failure::NoDisk { needed, free } => {
                write!(f, "the search needs {needed} bytes of disk, and {free} are free")
            }
            Failure::Checkpoint(cause) | Failure::Machine(cause) => f.write_str(cause),
        }
    }
}

impl std::error::Error for Failure {}

impl<T: Into<Refusal>> From<T> for Failure {
    fn from(refusal: T) -> Self {
        Failure::Refused(refusal.into())
    }
}

impl Failure {
    /// Whether another engine may yet take the search.
    pub(super) fn leaves_other_engines(&self) -> bool {
        matches!(
            self,
            Failure::Refused(Refusal::Unsupported | Refusal::Memory { .. })
                | Failure::NoDisk { .. }
        )
    }

    /// Of the refusals of two engines, the one that is nearest to being met.
    pub(super) fn or_nearer(self, other: Failure) -> Failure {
        let distance = |failure: &Failure| match failure {
            Failure::NoDisk { .. } => f64::NEG_INFINITY,
            Failure::Refused(Refusal::Memory { log10_bytes }) => *log10_bytes,
            _ => f64::INFINITY,
        };
        if distance(&other) < distance(&self) { other } else { self }
    }
}

pub(super) fn cannot(verb: &str, path: &Path, error: &io::Error) -> Failure {
    Failure::Machine(format!("cannot {verb} {}: {error}", path.display()))
}

/// Why a layer was not finished.
pub(crate) enum Interruption {
    Stopped(Stop),
    Failed(Failure),
}

impl From<Stop> for Interruption {
    fn from(stop: Stop) -> Self {
        Interruption::Stopped(stop)
    }
}

impl From<Interruption> for Failure {
    fn from(cause: Interruption) -> Self {
        match cause {
            Interruption::Stopped(stop) => Failure::Refused(Refusal::Stopped(stop)),
            Interruption::Failed(failure) => failure,
        }
    }
}

impl From<Failure> for Interruption {
    fn from(failure: Failure) -> Self {
        Interruption::Failed(failure)
    }
}
