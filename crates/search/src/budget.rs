//! Limits, cancellation and progress, shared by every search.

use std::fmt;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

/// How much more than the free disk the plain blocks may take, since packing shrinks them.
pub(crate) const BEST_PACKING: u64 = 8;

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
}

impl fmt::Display for Stop {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Stop::Time => "time limit",
            Stop::Cancelled => "interrupted",
            Stop::Memory { .. } => "memory limit",
            Stop::Disk { .. } => "disk limit",
        })
    }
}

impl std::error::Error for Stop {}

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
/// Clones share the deadline, the flag and the observer.
#[derive(Clone)]
pub struct Budget {
    memory: u64,
    table_memory: u64,
    /// The bytes that blocks may take, if they need not all be in memory.
    block_room: Option<u64>,
    deadline: Option<Instant>,
    cancelled: Arc<AtomicBool>,
    abandoned: Option<Arc<AtomicBool>>,
    observer: Option<Arc<dyn Fn(Progress) + Send + Sync>>,
}

impl Budget {
    /// A budget with no limits.
    pub fn unlimited() -> Self {
        Budget {
            memory: u64::MAX,
            table_memory: u64::MAX,
            block_room: None,
            deadline: None,
            cancelled: Arc::default(),
            abandoned: None,
            observer: None,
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

    pub(crate) fn with_room_for_blocks(mut self, bytes: u64) -> Self {
        self.block_room = Some(bytes);
        self
    }

    /// Limits the time, counted from now. An earlier deadline stays in force.
    #[must_use]
    pub fn with_time_limit(mut self, limit: Duration) -> Self {
        self.deadline = self.deadline.into_iter().chain(Instant::now().checked_add(limit)).min();
        self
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

    /// The most bytes of heuristic tables.
    pub fn table_memory(&self) -> u64 {
        self.table_memory.min(self.memory)
    }

    /// The time until the deadline, if there is one.
    pub fn time_left(&self) -> Option<Duration> {
        self.deadline.map(|deadline| deadline.saturating_duration_since(Instant::now()))
    }

    /// The budget that is left once `bytes` are held elsewhere.
    #[must_use]
    pub fn less(&self, bytes: u64) -> Self {
        self.clone().with_memory(self.memory.saturating_sub(bytes))
    }

    /// Fails once the search is cancelled or out of time.
    pub fn check(&self) -> Result<(), Stop> {
        if self.abandoned.iter().chain([&self.cancelled]).any(|flag| flag.load(Ordering::Relaxed)) {
            Err(Stop::Cancelled)
        } else if self.deadline.is_some_and(|deadline| Instant::now() >= deadline) {
            Err(Stop::Time)
        } else {
            Ok(())
        }
    }

    /// Fails if holding `needed` bytes would pass the memory limit.
    pub fn check_memory(&self, needed: u64) -> Result<(), Stop> {
        if needed > self.memory { Err(Stop::Memory { needed }) } else { Ok(()) }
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
        if let Some(observer) = &self.observer {
            observer(Progress { done, total, unit, depth });
        }
    }
}
