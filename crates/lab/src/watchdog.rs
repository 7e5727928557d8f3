//! A thread that keeps the limits where the work does not.
//!
//! Searches count their memory and look at the clock, and stop with what they know. Some steps
//! cannot: a sort, a library's parser, a read from a terminal. So this thread watches the clock and
//! the resident memory, raises the alarm at a limit, and gives up on work that does not answer it.

use std::sync::Arc;
use std::time::Duration;

use antipode_search::{Alarm, Budget, Stop};

use crate::limits::{Limits, own_bytes};
use crate::machine;

/// How long the work has to answer the alarm. Half a second is the promise, exit included.
const PATIENCE: Duration = Duration::from_millis(380);
/// With a long time limit it has this share of it.
const PATIENT_SHARE: f64 = 0.01;
const SHORTEST_NAP: Duration = Duration::from_millis(2);
const LONGEST_NAP: Duration = Duration::from_millis(25);
/// More than a process can make resident in a second.
const FILLING_RATE: f64 = 8e9;
/// About what the system takes back in a second from a process that exits.
const RELEASE_RATE: f64 = 8e9;
/// An exit this quick needs no time set aside for it.
const QUICK_EXIT: Duration = Duration::from_millis(150);

struct Watchdog {
    alarm: Arc<Alarm>,
    budget: Budget,
    /// The resident bytes that are the limit, and the program's own share of them.
    ceiling: u64,
    own: u64,
    patience: Duration,
}

impl Watchdog {
    /// Returns why the work is to be given up.
    fn watch(&self) -> Stop {
        loop {
            let resident = machine::resident_memory().unwrap_or(0);
            let exit = Duration::from_secs_f64(resident as f64 / RELEASE_RATE);
            let time_left = self.budget.time_left().unwrap_or(Duration::MAX);
            if resident > self.ceiling {
                self.alarm.raise(Stop::Memory { needed: resident - self.own });
            } else if time_left <= exit.saturating_sub(QUICK_EXIT) {
                self.alarm.raise(Stop::Time);
            }
            // Memory that still grows cannot be waited for.
            let is_swelling = resident > self.ceiling + self.ceiling / 32;
            let patience = if is_swelling { SHORTEST_NAP } else { self.patience };
            if let Some(cause) = self.alarm.cause().filter(|_| self.alarm.overrun() > patience) {
                return cause;
            }
            let room = self.ceiling.saturating_sub(resident) as f64;
            let nap = Duration::from_secs_f64(room / FILLING_RATE).min(time_left);
            std::thread::sleep(nap.clamp(SHORTEST_NAP, LONGEST_NAP));
        }
    }
}

impl Limits {
    /// As [`Limits::budget`], for a program that does one task and exits.
    ///
    /// A thread raises `alarm` when the time is up or the process is really past its memory. If the
    /// program has not ended soon after anyone has raised it, the thread calls `give_up`, which
    /// should exit. `warn` is as for [`Budget::with_warnings`].
    pub fn watched_budget(
        &self,
        alarm: Arc<Alarm>,
        warn: impl Fn(&str) + Send + Sync + 'static,
        give_up: impl FnOnce(Stop) + Send + 'static,
    ) -> Budget {
        let memory = self.known_memory();
        let budget = self.budget_within(memory).with_alarm(alarm.clone()).with_warnings(warn);
        if memory.is_none() {
            budget
                .warn("the system does not say what memory is free; using 2 GiB, or give --memory");
        }
        let own = own_bytes(self.threads());
        let watchdog = Watchdog {
            alarm,
            budget: budget.clone(),
            ceiling: own.saturating_add(budget.memory()).min(u64::MAX / 2),
            own,
            patience: PATIENCE.max(self.time_limit.unwrap_or_default().mul_f64(PATIENT_SHARE)),
        };
        std::thread::spawn(move || give_up(watchdog.watch()));
        budget
    }
}
