//! Where a call runs. Native work goes to other threads, while this one waits for Ctrl-C. Work that
//! calls the user's code stays in this one, where that code expects to be.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, LazyLock, Mutex, PoisonError, mpsc};
use std::time::Duration;

use antipode::embedded::Call;
use antipode::{Budget, Error, Registry, Status, Stop};
use pyo3::exceptions::PyRuntimeError;
use pyo3::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuilder};

use crate::callbacks::{Abort, Callbacks, Latest, PATIENCE, Watch};
use crate::family;

const POLL: Duration = Duration::from_millis(20);
const STACK_BYTES: usize = 8 << 20;

type Outcome = Result<(Status, String), Error>;
type Notes = Arc<Mutex<Vec<String>>>;

pub(crate) static BUILT_IN: LazyLock<Registry> = LazyLock::new(Registry::built_in);
/// The pool of the last call, with the process that has its threads.
static IDLE_POOL: Mutex<Option<(u32, ThreadPool)>> = Mutex::new(None);

fn listening(budget: Budget, cancel: &Arc<AtomicBool>) -> (Budget, Notes) {
    let notes = Notes::default();
    let heard = notes.clone();
    let note = move |line: &str| {
        let mut heard = heard.lock().unwrap_or_else(PoisonError::into_inner);
        if !heard.iter().any(|known| known == line) {
            heard.push(line.to_owned());
        }
    };
    (budget.with_cancel_flag(cancel.clone()).with_warnings(note), notes)
}

fn taken(notes: &Notes) -> Vec<String> {
    std::mem::take(&mut notes.lock().unwrap_or_else(PoisonError::into_inner))
}

fn bug() -> Outcome {
    Err(Error::new(Status::MachineFailed, "this is a bug in Antipode, so please report it"))
}

fn cannot_start(error: rayon::ThreadPoolBuildError) -> PyErr {
    PyRuntimeError::new_err(format!("cannot start threads: {error}"))
}

fn pool_of(threads: usize) -> PyResult<ThreadPool> {
    match IDLE_POOL.lock().unwrap_or_else(PoisonError::into_inner).take() {
        // A forked child has the pool without its threads.
        Some((process, pool)) if process != std::process::id() => std::mem::forget(pool),
        Some((_, pool)) if pool.current_num_threads() == threads => return Ok(pool),
        _ => {}
    }
    ThreadPoolBuilder::new()
        .num_threads(threads)
        .stack_size(STACK_BYTES)
        .build()
        .map_err(cannot_start)
}

pub(crate) fn in_background(
    py: Python<'_>,
    call: Call,
    host: Option<Py<PyAny>>,
    progress: Option<Py<PyAny>>,
) -> PyResult<(Outcome, Vec<String>)> {
    let (limits, cancel, latest) = (call.limits(), Arc::default(), Latest::default());
    let (budget, notes) = listening(limits.budget(), &cancel);
    let heard = latest.clone();
    let budget =
        if progress.is_some() { budget.with_observer(move |news| heard.set(news)) } else { budget };
    let (pool, (sender, receiver)) = (pool_of(limits.threads())?, mpsc::channel());
    let callbacks = host.map(|host| {
        Arc::new(Callbacks { host, watch: Some(Watch::new(Budget::unlimited(), None)) })
    });
    let registry =
        callbacks.map_or_else(|| Ok(BUILT_IN.clone()), |own| family::registry(py, &own))?;
    pool.spawn(move || {
        // The caller may have left.
        let _ = sender.send(catch_unwind(AssertUnwindSafe(|| call.run(&registry, &budget))));
    });
    let receiver = Mutex::new(receiver);
    let wait = |time| {
        py.detach(|| {
            receiver.lock().unwrap_or_else(PoisonError::into_inner).recv_timeout(time).ok()
        })
    };
    loop {
        if let Some(outcome) = wait(POLL) {
            *IDLE_POOL.lock().unwrap_or_else(PoisonError::into_inner) =
                Some((std::process::id(), pool));
            return match outcome.map_err(|payload| payload.downcast::<Abort>().map(|cause| *cause))
            {
                Err(Ok(Abort::Raised(error))) => Err(error),
                outcome => Ok((outcome.unwrap_or_else(|_| bug()), taken(&notes))),
            };
        } else if let Err(error) =
            py.check_signals().and_then(|()| latest.show(py, progress.as_ref()))
        {
            // A search that is slow to free its memory is left to do so by itself.
            cancel.store(true, Relaxed);
            wait(PATIENCE);
            return Err(error);
        }
    }
}

pub(crate) fn in_this_thread(
    py: Python<'_>,
    call: &Call,
    host: Py<PyAny>,
    progress: Option<Py<PyAny>>,
) -> PyResult<(Outcome, Vec<String>)> {
    if rayon::current_thread_index().is_none() {
        // From now on this thread is a pool of its own, so that no parallel loop leaves it.
        std::mem::forget(
            ThreadPoolBuilder::new()
                .num_threads(1)
                .use_current_thread()
                .build()
                .map_err(cannot_start)?,
        );
    }
    let watch = Watch::new(call.limits().budget(), progress);
    let ((budget, notes), latest) =
        (listening(watch.budget.clone(), &watch.cancel), watch.latest.clone());
    let callbacks = Arc::new(Callbacks { host, watch: Some(watch) });
    let (registry, ticking) = (family::registry(py, &callbacks)?, callbacks.clone());
    let budget = budget.with_observer(move |news| {
        latest.set(news);
        ticking.run(|_| Ok(()));
    });
    let outcome = loop {
        match py.detach(|| catch_unwind(AssertUnwindSafe(|| call.run(&registry, &budget)))) {
            Ok(outcome) => break outcome,
            Err(payload) => match payload.downcast::<Abort>().map(|cause| *cause) {
                Ok(Abort::Costs) => {}
                Ok(Abort::Raised(error)) => return Err(error),
                Ok(Abort::Stopped(stop)) => break call.refusal(&registry, stop),
                Err(_) => break bug(),
            },
        }
    };
    // The search has heard of Python's memory only as a cancellation.
    let cause =
        callbacks.watch.as_ref().and_then(|watch| watch.met.get()).map(|met| Error::from(met.0));
    let cancelled = Error::from(Stop::Cancelled).to_string();
    let outcome = match (outcome, cause) {
        (Ok((Status::Stopped, text)), Some(cause)) => {
            Ok((Status::Stopped, text.replace(&cancelled, &cause.to_string())))
        }
        (Err(error), Some(cause)) if error.status() == Status::Stopped => Err(cause),
        (outcome, _) => outcome,
    };
    Ok((outcome, taken(&notes)))
}
