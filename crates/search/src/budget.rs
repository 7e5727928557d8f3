//! Limits, cancellation and progress, shared by every search.

use std::fmt;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use crate::deadline::EarnedDeadline;
use crate::{Alarm, ExitHold, Stop};

/// How much more than the free disk the plain blocks may take, since packing shrinks them.
pub(crate) const BEST_PACKING: u64 = 8;
const DEFAULT_CACHE_BYTES: u64 = 16 << 30;

type Warn = dyn Fn(&str) + Send + Sync;

/// How far a search has come.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Progress {
    /// Units of work finished.
    pub done: u64,
    /// Units of work in all, where the search knows it.
    pub total: Option<u64>,
    /// The unit, in the plural: `"states"`, `"sources"`.
    pub unit: &'static str,
    /// The depth or bound reached, for searches that have one.
    pub depth: Option<u64>,
}

/// What a search may spend, how to cancel it, and where it reports.
///
/// Clones share the deadline, the flags and the observers.
#[derive(Clone)]
pub struct Budget {
    memory: u64,
    /// What has been taken off `memory`, because it is held elsewhere.
    held: u64,
    table_memory: u64,
    cache_size: u64,
    /// The bytes that blocks may take, if they need not all be in memory.
    block_room: Option<u64>,
    wants_first_layout: bool,
    deadline: Option<Instant>,
    is_deadline_hidden: bool,
    cancelled: Arc<AtomicBool>,
    abandoned: Option<Arc<AtomicBool>>,
    alarm: Option<Arc<Alarm>>,
    earned_deadline: Option<Arc<EarnedDeadline>>,
    observer: Option<Arc<dyn Fn(Progress) + Send + Sync>>,
    warn: Option<Arc<Warn>>,
}

impl Budget {
    /// A budget with no limits.
    pub fn unlimited() -> Self {
        Budget {
            memory: u64::MAX,
            held: 0,
            table_memory: u64::MAX,
            cache_size: DEFAULT_CACHE_BYTES,
            block_room: None,
            wants_first_layout: false,
            deadline: None,
            is_deadline_hidden: false,
            cancelled: Arc::default(),
            abandoned: None,
            alarm: None,
            earned_deadline: None,
            observer: None,
            warn: None,
        }
    }

    /// Limits the bytes that a search holds at one time.
    #[must_use]
    pub fn with_memory(mut self, bytes: u64) -> Self {
        self.memory = bytes;
        self
    }

    /// Limits the part of the memory that heuristic tables may keep.
    #[must_use]
    pub fn with_table_memory(mut self, bytes: u64) -> Self {
        self.table_memory = bytes;
        self
    }

    /// Limits the bytes of tables that a [`Cache`](crate::pattern::Cache) keeps on disk. The
    /// default is 16 GiB.
    #[must_use]
    pub fn with_cache_size(mut self, bytes: u64) -> Self {
        self.cache_size = bytes;
        self
    }

    pub(crate) fn with_earned_deadline(mut self, deadline: EarnedDeadline) -> Self {
        self.earned_deadline = Some(Arc::new(deadline));
        self
    }

    pub(crate) fn with_room_for_blocks(mut self, bytes: u64) -> Self {
        self.block_room = Some(bytes);
        self
    }

    pub(crate) fn with_first_layout(mut self) -> Self {
        self.wants_first_layout = true;
        self
    }

    /// Whether a plan must number its states as the first release did, since a checkpoint does.
    #[doc(hidden)]
    pub fn wants_first_layout(&self) -> bool {
        self.wants_first_layout
    }

    /// Limits the time, counted from now. An earlier deadline stays in force.
    #[must_use]
    pub fn with_time_limit(mut self, limit: Duration) -> Self {
        self.deadline = self.deadline.into_iter().chain(Instant::now().checked_add(limit)).min();
        self
    }

    /// The same limits, but with no [time left](Budget::time_left) to plan by, so that a search which
    /// meets no limit does the same on any machine.
    #[must_use]
    pub fn hiding_deadline(&self) -> Self {
        Budget { is_deadline_hidden: true, ..self.clone() }
    }

    /// Stops searches soon after `flag` becomes true.
    #[must_use]
    pub fn with_cancel_flag(mut self, flag: Arc<AtomicBool>) -> Self {
        self.cancelled = flag;
        self
    }

    /// Also stops searches soon after `flag` becomes true. The cancellation flag stays in force.
    #[must_use]
    pub fn with_second_cancel_flag(mut self, flag: Arc<AtomicBool>) -> Self {
        self.abandoned = Some(flag);
        self
    }

    /// Stops searches once `alarm` is raised.
    #[must_use]
    pub fn with_alarm(mut self, alarm: Arc<Alarm>) -> Self {
        self.alarm = Some(alarm);
        self
    }

    /// Calls `warn` with one line whenever work goes on in a worse way than was asked for. The same
    /// line may come many times.
    #[must_use]
    pub fn with_warnings(mut self, warn: impl Fn(&str) + Send + Sync + 'static) -> Self {
        self.warn = Some(Arc::new(warn));
        self
    }

    /// The same memory and listeners, but only `grace` from now stops it. It is for finishing work
    /// that would be lost if it stopped at once.
    #[must_use]
    pub fn with_grace(&self, grace: Duration) -> Self {
        let (cancelled, deadline) = (Arc::default(), Instant::now().checked_add(grace));
        let (abandoned, alarm, earned_deadline) = (None, None, None);
        Budget { cancelled, deadline, abandoned, alarm, earned_deadline, ..self.clone() }
    }

    /// Calls `observer` as work advances: often, and from any thread.
    #[must_use]
    pub fn with_observer(mut self, observer: impl Fn(Progress) + Send + Sync + 'static) -> Self {
        self.observer = Some(Arc::new(observer));
        self
    }

    /// The memory limit in bytes.
    pub fn memory(&self) -> u64 {
        self.memory
    }

    /// The bytes that [`Budget::less`] has taken off the memory limit.
    pub fn held_elsewhere(&self) -> u64 {
        self.held
    }

    /// The most bytes of tables on disk.
    pub fn cache_size(&self) -> u64 {
        self.cache_size
    }

    pub(crate) fn alarm(&self) -> Option<Arc<Alarm>> {
        self.alarm.clone()
    }

    /// Asks the program not to exit, whatever the limits, while the result lives.
    pub fn hold_exit(&self) -> ExitHold {
        ExitHold::new(self.alarm())
    }

    /// The most bytes of heuristic tables.
    pub fn table_memory(&self) -> u64 {
        self.table_memory.min(self.memory)
    }

    /// The time until the deadline, if there is one.
    pub fn time_left(&self) -> Option<Duration> {
        self.deadline
            .filter(|_| !self.is_deadline_hidden)
            .map(|deadline| deadline.saturating_duration_since(Instant::now()))
    }

    /// The budget that is left once `bytes` are held elsewhere.
    #[must_use]
    pub fn less(&self, bytes: u64) -> Self {
        let (memory, held) = (self.memory.saturating_sub(bytes), self.held.saturating_add(bytes));
        Budget { memory, held, ..self.clone() }
    }

    /// Fails once the search is cancelled or out of time.
    pub fn check(&self) -> Result<(), Stop> {
        let mut flags = self.abandoned.iter().chain([&self.cancelled]);
        if let Some(cause) = self.alarm.as_ref().and_then(|alarm| alarm.cause()) {
            Err(cause)
        } else if flags.any(|flag| flag.load(Ordering::Relaxed)) {
            Err(Stop::Cancelled)
        } else if self.deadline.is_some_and(|deadline| Instant::now() >= deadline)
            || self.earned_deadline.as_ref().is_some_and(|deadline| deadline.has_passed())
        {
            Err(Stop::Time)
        } else {
            Ok(())
        }
    }

    /// Fails if holding `needed` bytes would pass the memory limit. The failure also counts what is
    /// held elsewhere.
    pub fn check_memory(&self, needed: u64) -> Result<(), Stop> {
        if needed > self.memory { Err(self.out_of_memory(needed)) } else { Ok(()) }
    }

    pub(crate) fn out_of_memory(&self, needed: u64) -> Stop {
        Stop::Memory { needed: needed.saturating_add(self.held) }
    }

    /// The bytes that the blocks of a search may take: in memory, on disk or with other workers.
    pub fn room_for_blocks(&self) -> u64 {
        self.block_room.unwrap_or(self.memory)
    }

    /// Fails unless there is room for a block space's `tables` and for its `blocks`, in bytes. The
    /// blocks may be allowed to lie outside the memory, packed.
    pub fn check_blocks(&self, tables: u64, blocks: u64) -> Result<(), Stop> {
        match self.block_room {
            Some(room) if blocks / BEST_PACKING <= room => self.check_memory(tables),
            _ => self.check_memory(tables.saturating_add(blocks)),
        }
    }

    /// Tells the observer, if there is one, how far the work has come.
    pub fn report(&self, done: u64, total: Option<u64>, unit: &'static str, depth: Option<u64>) {
        if let Some(deadline) = self.earned_deadline.as_ref().filter(|_| unit == "states") {
            deadline.hear(done, depth);
        }
        if let Some(observer) = &self.observer {
            observer(Progress { done, total, unit, depth });
        }
    }

    /// Tells whoever listens that work goes on in a worse way than was asked for.
    pub fn warn(&self, line: impl fmt::Display) {
        self.warn.iter().for_each(|warn| warn(&line.to_string()));
    }
}
