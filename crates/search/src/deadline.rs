//! A deadline that recedes as a search finds states.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::Instant;

/// The time that a search may take: a fixed part, or more if it earns that by finding states.
pub(crate) struct EarnedDeadline {
    pub(crate) started: Instant,
    /// What it may take whatever it finds, and what it must earn before it gains any more.
    pub(crate) granted_seconds: f64,
    pub(crate) owed_seconds: f64,
    pub(crate) seconds_per_state: f64,
    /// Whether states count that are known to exist, but not at which depth.
    pub(crate) counts_any_depth: bool,
    pub(crate) states: AtomicU64,
}

impl EarnedDeadline {
    pub(crate) fn hear(&self, states: u64, depth: Option<u64>) {
        if depth.is_some() || self.counts_any_depth {
            self.states.fetch_max(states, Relaxed);
        }
    }

    pub(crate) fn has_passed(&self) -> bool {
        let earned = self.states.load(Relaxed) as f64 * self.seconds_per_state - self.owed_seconds;
        self.started.elapsed().as_secs_f64() > self.granted_seconds.max(earned)
    }
}
