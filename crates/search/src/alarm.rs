//! How a program tells all its searches that it is about to exit.

use std::sync::{Arc, Mutex, OnceLock};
use std::time::{Duration, Instant};

use crate::Stop;
use crate::parallel::locked;

/// Once raised, it stops every search whose [`Budget`](crate::Budget) has it.
///
/// It is for a program that then prints what is known and exits. The searches do not free their
/// large tables, which could take longer than the program may.
#[derive(Debug, Default)]
pub struct Alarm {
    raised: OnceLock<(Stop, Instant)>,
    /// The holds that are alive, and when one last ended.
    holds: Mutex<(usize, Option<Instant>)>,
}

impl Alarm {
    /// Stops the searches with this cause, unless there is an earlier one.
    pub fn raise(&self, cause: Stop) {
        self.raised.get_or_init(|| (cause, Instant::now()));
    }

    /// Why it was raised, if it was.
    pub fn cause(&self) -> Option<Stop> {
        self.raised.get().map(|raised| raised.0)
    }

    /// How long the program has gone on since then, and since it last held its exit.
    pub fn overrun(&self) -> Duration {
        match (self.raised.get(), *locked(&self.holds)) {
            (Some(&(_, raised)), (0, released)) => raised.max(released.unwrap_or(raised)).elapsed(),
            _ => Duration::ZERO,
        }
    }
}

/// While this lives, an [`Alarm`] has no overrun, because exiting would lose work.
#[must_use]
pub struct ExitHold(Option<Arc<Alarm>>);

impl ExitHold {
    pub(crate) fn new(alarm: Option<Arc<Alarm>>) -> Self {
        alarm.iter().for_each(|alarm| locked(&alarm.holds).0 += 1);
        ExitHold(alarm)
    }
}

impl Drop for ExitHold {
    fn drop(&mut self) {
        if let Some(mut holds) = self.0.as_ref().map(|alarm| locked(&alarm.holds)) {
            *holds = (holds.0 - 1, Some(Instant::now()));
        }
    }
}
