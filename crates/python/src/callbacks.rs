//! Calls from a search into Python. A search cannot hear of an exception, so it is unwound.

use std::panic::resume_unwind;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};
use std::time::{Duration, Instant};

use antipode::search::Progress;
use antipode::{Budget, Stop};
use pyo3::prelude::*;

/// How often the limits and the signals are looked at.
const TICK: Duration = Duration::from_millis(2);
/// How long a search has to notice a limit, and to end with what it knows.
pub(crate) const PATIENCE: Duration = Duration::from_millis(300);

/// Why a search was unwound.
pub(crate) enum Abort {
    Raised(PyErr),
    Stopped(Stop),
    /// A move has turned out not to cost one, so the search must begin again with costs.
    Costs,
}

/// The last that a search has said of how far it is.
#[derive(Clone, Default)]
pub(crate) struct Latest(Arc<Mutex<Option<Progress>>>);

impl Latest {
    pub(crate) fn set(&self, progress: Progress) {
        *self.0.lock().unwrap_or_else(PoisonError::into_inner) = Some(progress);
    }

    /// Hands it to a Python function, if there is news.
    pub(crate) fn show(&self, py: Python<'_>, show: Option<&Py<PyAny>>) -> PyResult<()> {
        let news = self.0.lock().unwrap_or_else(PoisonError::into_inner).take();
        if let Some((show, Progress { done, total, unit, depth, .. })) = show.zip(news) {
            show.call1(py, (done, total, unit, depth))?;
        }
        Ok(())
    }
}

/// Keeps the limits of one call, which the search alone cannot: it does not see Python's memory, and
/// it looks at the clock only after many callbacks.
pub(crate) struct Watch {
    pub(crate) budget: Budget,
    pub(crate) cancel: Arc<AtomicBool>,
    pub(crate) latest: Latest,
    pub(crate) progress: Option<Py<PyAny>>,
    /// The first limit that was met, and when.
    pub(crate) met: OnceLock<(Stop, Instant)>,
    started: Instant,
    /// The microseconds after which to look again.
    due: AtomicU64,
    resident_at_start: u64,
}

fn resident() -> u64 {
    antipode_system::resident_and_peak_memory().map_or(0, |bytes| bytes.0)
}

impl Watch {
    pub(crate) fn new(budget: Budget, progress: Option<Py<PyAny>>) -> Self {
        let (cancel, latest, met, due) = Default::default();
        Watch {
            budget,
            cancel,
            latest,
            progress,
            met,
            started: Instant::now(),
            due,
            resident_at_start: resident(),
        }
    }

    fn tick(&self, py: Python<'_>) -> Result<(), Abort> {
        let now = self.started.elapsed();
        if (now.as_micros() as u64) < self.due.load(Relaxed) {
            return Ok(());
        }
        self.due.store((now + TICK).as_micros() as u64, Relaxed);
        py.check_signals()
            .and_then(|()| self.latest.show(py, self.progress.as_ref()))
            .map_err(Abort::Raised)?;
        // What is known is still to be written out.
        let grown = resident().saturating_sub(self.resident_at_start);
        let Err(stop) = self.budget.check_memory(grown + grown / 8).and(self.budget.check()) else {
            return Ok(());
        };
        let (stop, since) = *self.met.get_or_init(|| (stop, Instant::now()));
        self.cancel.fetch_or(stop != Stop::Time, Relaxed);
        let is_hopeless =
            since.elapsed() > PATIENCE || grown > 2 * self.budget.memory() + (16 << 20);
        if is_hopeless { Err(Abort::Stopped(stop)) } else { Ok(()) }
    }
}

pub(crate) struct Callbacks {
    /// The package's `Host`.
    pub(crate) host: Py<PyAny>,
    /// The command line has a watchdog of its own, and so none of these.
    pub(crate) watch: Option<Watch>,
}

impl Callbacks {
    pub(crate) fn of_program(host: Py<PyAny>) -> Self {
        Callbacks { host, watch: None }
    }

    pub(crate) fn abort(&self, py: Python<'_>, cause: Abort) -> ! {
        if let (None, Abort::Raised(error)) = (&self.watch, &cause) {
            // This ends the process.
            let _ = self.host.call_method1(py, "exit_with", (error.clone_ref(py).into_value(py),));
        }
        resume_unwind(Box::new(cause))
    }

    pub(crate) fn tick(&self, py: Python<'_>) {
        if let Some(Err(cause)) = self.watch.as_ref().map(|watch| watch.tick(py)) {
            self.abort(py, cause);
        }
    }

    /// Runs something that needs the interpreter. It returns only if that succeeds.
    pub(crate) fn run<T>(&self, work: impl FnOnce(Python<'_>) -> PyResult<T>) -> T {
        Python::attach(|py| {
            self.tick(py);
            work(py).unwrap_or_else(|error| self.abort(py, Abort::Raised(error)))
        })
    }

    /// The same error, with a note that names the user's function and what it was given.
    pub(crate) fn noted(&self, error: PyErr, function: &str, argument: &Bound<'_, PyAny>) -> PyErr {
        let py = argument.py();
        // A note is only an extra.
        let _ = self.host.call_method1(py, "note", (error.value(py), function, argument));
        error
    }

    /// The package's error for one of the mistakes that it has words for.
    pub(crate) fn mistake(&self, kind: &str, value: &Bound<'_, PyAny>) -> PyErr {
        let made = self.host.bind(value.py()).call_method1("mistake", (kind, value));
        made.map_or_else(|error| error, PyErr::from_value)
    }
}
