//! A deadline that recedes as a search finds states.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::Instant;

/// The time that a search may take: a fixed part, or more if it earns that by finding states.
pub(crate) struct Pace {
    started: Instant,
    /// What it may take whatever it finds, and what it must earn before it gains any more.
    granted_seconds: f64,
    owed_seconds: f64,
    seconds_per_state: f64,
    /// Whether states count that are known to exist, but not at which depth.
    counts_any_depth: bool,
    states: AtomicU64,
}

impl Pace {
    pub(crate) fn new(
        [granted_seconds, owed_seconds]: [f64; 2],
        seconds_per_state: f64,
        counts_any_depth: bool,
    ) -> Self {
        let (started, states) = (Instant::now(), AtomicU64::new(0));
        Pace { started, granted_seconds, owed_seconds, seconds_per_state, counts_any_depth, states }
    }

    pub(crate) fn hear(&self, states: u64, depth: Option<u64>) {
        if depth.is_some() || self.counts_any_depth {
            self.states.fetch_max(states, Relaxed);
        }
    }

    pub(crate) fn is_behind(&self) -> bool {
        let earned = self.states.load(Relaxed) as f64 * self.seconds_per_state - self.owed_seconds;
        self.started.elapsed().as_secs_f64() > self.granted_seconds.max(earned)
    }
}
