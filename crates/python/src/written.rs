//! The user's solver or heuristic on a built-in puzzle, whose states it sees as they are printed.

use std::sync::Arc;

use antipode::Problem;
use pyo3::prelude::*;
use pyo3::types::{PyByteArray, PyBytes, PyTuple};

use crate::callbacks::Callbacks;

/// Where estimates are only compared, fractions count to this precision, and may be negative.
const RANK_SCALE: f64 = (1 << 20) as f64;
const RANK_ZERO: f64 = (1_u64 << 52) as f64;

/// Costs are whole, so rounding up turns no underestimate into an overestimate.
fn whole(value: f64, only_ranks: bool) -> Option<u64> {
    let value = if only_ranks { value * RANK_SCALE + RANK_ZERO } else { (value - 1e-9).ceil() };
    (!value.is_nan()).then_some(value as u64)
}

pub(crate) fn estimate(
    value: &Bound<'_, PyAny>,
    only_ranks: bool,
    callbacks: &Callbacks,
) -> PyResult<u64> {
    let exact = value.is_exact_instance_of::<pyo3::types::PyInt>() && !only_ranks;
    let exact = exact.then(|| value.extract().ok()).flatten();
    exact
        .or_else(|| whole(value.extract().ok()?, only_ranks))
        .ok_or_else(|| callbacks.mistake("estimate", value))
}

/// Adds the numbers of a state. In one that is written in capitals, A is 0, B is 1, and so on.
fn add_numbers(text: &str, numbers: &mut Vec<i64>) -> Option<()> {
    if text.bytes().all(|c| c.is_ascii_uppercase() || c == b'/') {
        numbers.extend(text.bytes().filter(|&c| c != b'/').map(|letter| i64::from(letter - b'A')));
        return Some(());
    }
    // `str::parse` would take as long as a small network.
    let (mut size, mut sign) = (0_i64, 1);
    for byte in text.bytes().chain([b' ']) {
        match byte {
            b'0'..=b'9' => size = size.checked_mul(10)?.checked_add((byte - b'0').into())?,
            b'-' if size == 0 => sign = -1,
            b' ' => numbers.push(std::mem::take(&mut size) * std::mem::replace(&mut sign, 1)),
            _ => return None,
        }
    }
    Some(())
}

pub(crate) struct Extras {
    callbacks: Arc<Callbacks>,
    solver: Option<(&'static str, Py<PyAny>)>,
    heuristic: Option<(&'static str, Py<PyAny>)>,
    is_batched: bool,
    only_ranks: bool,
}

impl Extras {
    pub(crate) fn new(py: Python<'_>, callbacks: &Arc<Callbacks>) -> PyResult<Self> {
        let host = callbacks.host.bind(py);
        Ok(Extras {
            callbacks: callbacks.clone(),
            solver: crate::family::named_functions(host, "solvers")?.pop(),
            heuristic: crate::family::named_functions(host, "heuristics")?.pop(),
            is_batched: host.getattr("batched")?.is_truthy()?,
            only_ranks: host.getattr("only_ranks")?.extract()?,
        })
    }

    fn estimates(
        &self,
        (name, function): &(&str, Py<PyAny>),
        states: &mut dyn ExactSizeIterator<Item = String>,
    ) -> Vec<u64> {
        let (callbacks, count, mut numbers) = (&self.callbacks, states.len(), Vec::new());
        for text in states {
            if add_numbers(&text, &mut numbers).is_none() {
                return callbacks
                    .run(|py| Err(callbacks.mistake("numbers", text.into_pyobject(py)?.as_any())));
            }
        }
        if !self.is_batched {
            let one = |row: &[i64]| {
                callbacks.run(|py| {
                    let state = PyTuple::new(py, row)?;
                    let value = function.bind(py).call1((&state,));
                    value
                        .and_then(|value| estimate(&value, self.only_ranks, callbacks))
                        .map_err(|error| callbacks.noted(error, name, &state))
                })
            };
            return numbers.chunks(numbers.len() / count).map(one).collect();
        }
        callbacks.run(|py| {
            let rows = PyByteArray::new_with(py, size_of_val(&numbers[..]), |bytes| {
                bytes
                    .as_chunks_mut()
                    .0
                    .iter_mut()
                    .zip(&numbers)
                    .for_each(|(bytes, number)| *bytes = number.to_ne_bytes());
                Ok(())
            })?;
            let values =
                callbacks.host.bind(py).call_method1("estimate_rows", (function, rows, count))?;
            let floats = values
                .cast::<PyBytes>()?
                .as_bytes()
                .as_chunks()
                .0
                .iter()
                .map(|&bytes| f64::from_ne_bytes(bytes));
            let refusal =
                || callbacks.mistake("estimate", pyo3::types::PyFloat::new(py, f64::NAN).as_any());
            floats.map(|value| whole(value, self.only_ranks).ok_or_else(refusal)).collect()
        })
    }

    pub(crate) fn add_to(self: &Arc<Self>, mut problem: Problem) -> Problem {
        if let Some((name, _)) = self.solver {
            let this = self.clone();
            problem = problem.with_written_solver(name, move |from, to| {
                let function = this.solver.as_ref().map(|solver| &solver.1);
                this.callbacks.run(|py| {
                    this.callbacks
                        .host
                        .call_method1(py, "solve_with", (function, from, to))?
                        .extract(py)
                })
            });
        }
        if let Some((name, _)) = self.heuristic {
            let this = self.clone();
            problem = problem.with_written_heuristic(name, move |states| {
                this.estimates(this.heuristic.as_ref().expect("it was there before"), states)
            });
        }
        problem
    }
}
