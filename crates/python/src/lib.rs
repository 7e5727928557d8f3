//! `antipode._native`: runs a command line inside Python, with the user's classes as a family.
//!
//! The package in `python/antipode` makes the command lines and reads the replies.

mod callbacks;
mod family;
mod game;
mod numbers;
mod problem;
mod states;
mod threads;
mod written;

use std::ffi::OsString;
use std::path::PathBuf;
use std::sync::Arc;

use antipode::embedded::{self, Call};
use antipode::{Error, Registry};
use pyo3::prelude::*;

use callbacks::Callbacks;

/// An exit code, whether the text is a reply and not an error, the text, and the notes on the way.
type Ending = (u8, bool, String, Vec<String>);

fn ending(outcome: Result<(antipode::Status, String), Error>, notes: Vec<String>) -> Ending {
    match outcome {
        Ok((status, text)) => (status as u8, true, text, notes),
        Err(error) => (error.status() as u8, false, error.to_string(), notes),
    }
}

/// Runs a command line. `host` is the package's `Host`, if the user's code has a part in it.
#[pyfunction]
fn call(
    py: Python<'_>,
    words: Vec<String>,
    host: Option<Py<PyAny>>,
    progress: Option<Py<PyAny>>,
) -> PyResult<Ending> {
    let call = match Call::parse(&words) {
        Ok(call) => call,
        Err(error) => return Ok(ending(Err(error), Vec::new())),
    };
    let (outcome, notes) = match host {
        // An experiment only loads classes here, and mostly waits for its jobs.
        Some(host) if words[0] != "run" => threads::in_this_thread(py, &call, host, progress)?,
        host => threads::in_background(py, call, host, progress)?,
    };
    Ok(ending(outcome, notes))
}

/// The whole command line, which owns the process. Returns the exit code.
#[pyfunction]
fn main(py: Python<'_>, words: Vec<OsString>, host: Py<PyAny>) -> PyResult<u8> {
    let registry = family::registry(py, &Arc::new(Callbacks::of_program(host)))?;
    Ok(py.detach(|| embedded::main_with(registry, words)) as u8)
}

/// Every command's options and fields, as JSON.
#[pyfunction]
fn declarations() -> String {
    embedded::declarations(&Registry::built_in()).to_string()
}

/// Says how the jobs of an experiment are started.
#[pyfunction]
fn name_this_program(executable: PathBuf, words: Vec<String>) {
    antipode_system::name_this_program(executable, words);
}

#[pymodule]
fn _native(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add("__version__", env!("CARGO_PKG_VERSION"))?;
    module.add_function(wrap_pyfunction!(call, module)?)?;
    module.add_function(wrap_pyfunction!(main, module)?)?;
    module.add_function(wrap_pyfunction!(declarations, module)?)?;
    module.add_function(wrap_pyfunction!(name_this_program, module)?)
}
