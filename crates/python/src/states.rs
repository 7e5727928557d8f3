//! Python's states under numbers, with all that the user's code has said of each, so that it is asked
//! only once.

use std::ops::Range;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::sync::MutexExt;
use pyo3::types::{PyList, PyTuple};

use crate::callbacks::Callbacks;
use crate::numbers::{Numbers, scattered};

/// More successors than this are taken for a generator that never ends.
const MAX_SUCCESSORS: usize = 1 << 22;
const BATCH: usize = 32;

#[derive(Default)]
pub(crate) struct Known {
    pub(crate) numbers: Numbers,
    /// The edges of each state, once they are listed.
    edges: Vec<Option<Range<u32>>>,
    /// The states that edges lead to and their hashes, until they are numbered together.
    waiting: Vec<(Py<PyAny>, u32)>,
    /// For each edge, where it leads.
    pub(crate) targets: Vec<u32>,
    /// In a problem, its move.
    pub(crate) moves: Vec<Py<PyAny>>,
    /// Its cost. This ends at the last edge that does not cost one.
    pub(crate) costs: Vec<u64>,
}

fn hash_of(state: &Bound<'_, PyAny>, callbacks: &Callbacks) -> PyResult<u32> {
    state.hash().map(scattered).map_err(|error| {
        match error.is_instance_of::<PyTypeError>(state.py()) {
            true => callbacks.mistake("unhashable", state),
            false => error,
        }
    })
}

impl Known {
    pub(crate) fn cost(&self, edge: u32) -> u64 {
        self.costs.get(edge as usize).copied().unwrap_or(1)
    }

    /// Adds an edge to a state.
    fn add_target(&mut self, state: Bound<'_, PyAny>, callbacks: &Callbacks) -> PyResult<()> {
        let (py, hash) = (state.py(), hash_of(&state, callbacks)?);
        self.waiting.push((state.unbind(), hash));
        if self.waiting.len() < BATCH { Ok(()) } else { self.number_targets(py) }
    }

    fn number_targets(&mut self, py: Python<'_>) -> PyResult<()> {
        self.numbers.foresee(py, self.waiting.iter().map(|state| state.1));
        for (state, hash) in self.waiting.drain(..) {
            self.targets.push(self.numbers.number(&state.into_bound(py), hash)?);
        }
        Ok(())
    }

    /// Adds the edge for `(move, state)` or `(move, state, cost)`.
    fn add_successor(&mut self, item: &Bound<'_, PyAny>, callbacks: &Callbacks) -> PyResult<()> {
        let listed = item
            .is_instance_of::<PyList>()
            .then(|| item.cast::<PyList>().map(PyListMethods::to_tuple));
        let listed = listed.transpose()?;
        let parts = listed.as_ref().or_else(|| item.cast::<PyTuple>().ok());
        let parts = parts.filter(|parts| (2..=3).contains(&parts.len()));
        let parts = parts.ok_or_else(|| callbacks.mistake("shape", item))?;
        if parts.len() == 3 {
            let cost = parts.get_item(2)?;
            let cost = cost.extract::<u64>().map_err(|_| callbacks.mistake("cost", &cost))?;
            if cost != 1 {
                self.costs.resize(self.moves.len(), 1);
                self.costs.push(cost);
            }
        }
        self.moves.push(parts.get_item(0)?.unbind());
        self.add_target(parts.get_item(1)?, callbacks)
    }
}

/// The states of one `Problem` or `Game`.
pub(crate) struct States {
    pub(crate) callbacks: Arc<Callbacks>,
    /// The package's `Model` of it.
    pub(crate) model: Py<PyAny>,
    /// The user's `successors` or `moves`.
    expand: Py<PyAny>,
    pub(crate) is_game: bool,
    known: Mutex<Known>,
}

impl States {
    pub(crate) fn new(callbacks: Arc<Callbacks>, model: &Bound<'_, PyAny>) -> PyResult<Self> {
        let (expand, is_game) =
            (model.getattr("expand")?.unbind(), model.getattr("is_game")?.extract()?);
        Ok(States {
            callbacks,
            model: model.clone().unbind(),
            expand,
            is_game,
            known: Mutex::default(),
        })
    }

    /// For a thread that does not hold the interpreter.
    pub(crate) fn known(&self) -> MutexGuard<'_, Known> {
        self.known.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// For one that does.
    pub(crate) fn known_in(&self, py: Python<'_>) -> MutexGuard<'_, Known> {
        self.known.lock_py_attached(py).unwrap_or_else(PoisonError::into_inner)
    }

    pub(crate) fn number(&self, state: &Bound<'_, PyAny>) -> PyResult<u32> {
        let hash = hash_of(state, &self.callbacks)?;
        self.known_in(state.py()).numbers.number(state, hash)
    }

    /// The numbers of all the states that an iterable gives.
    pub(crate) fn numbers(&self, states: &Bound<'_, PyAny>) -> PyResult<Vec<u32>> {
        let number = |(index, state): (usize, PyResult<Bound<'_, PyAny>>)| {
            if index % 1024 == 1023 {
                self.callbacks.tick(states.py());
            }
            self.number(&state?)
        };
        states.try_iter()?.enumerate().map(number).collect()
    }

    /// Calls a function of the user's on a state, and reads its answer.
    pub(crate) fn ask<T>(
        &self,
        (name, function): (&str, &Py<PyAny>),
        state: u32,
        read: impl FnOnce(Bound<'_, PyAny>) -> PyResult<T>,
    ) -> T {
        self.callbacks.run(|py| {
            let object = self.known_in(py).numbers.object(py, state);
            let answer = function.bind(py).call1((&object,)).and_then(read);
            answer.map_err(|error| self.callbacks.noted(error, name, &object))
        })
    }

    /// What a method of the model says of a state.
    pub(crate) fn tell<T: for<'py> FromPyObjectOwned<'py>>(&self, method: &str, state: u32) -> T {
        self.callbacks.run(|py| {
            let object = self.known_in(py).numbers.object(py, state);
            self.model.bind(py).call_method1(method, (object,))?.extract().map_err(Into::into)
        })
    }

    pub(crate) fn edges(&self, state: u32) -> Range<u32> {
        if let Some(edges) = self.known().edges.get(state as usize).cloned().flatten() {
            return edges;
        }
        let name = if self.is_game { "moves" } else { "successors" };
        self.ask((name, &self.expand), state, |items| {
            let mut known = self.known_in(items.py());
            let first = known.targets.len();
            for item in items.try_iter().map_err(|_| self.callbacks.mistake("iterable", &items))? {
                if known.targets.len() - first >= MAX_SUCCESSORS
                    || known.targets.len() >= u32::MAX as usize
                {
                    return Err(self.callbacks.mistake("endless", &items));
                } else if self.is_game {
                    known.add_target(item?, &self.callbacks)?;
                } else {
                    known.add_successor(&item?, &self.callbacks)?;
                }
            }
            known.number_targets(items.py())?;
            let (edges, states) = (first as u32..known.targets.len() as u32, known.numbers.len());
            known.edges.resize(states as usize, None);
            known.edges[state as usize] = Some(edges.clone());
            Ok(edges)
        })
    }
}

/// What a function has said of each state.
#[derive(Default)]
pub(crate) struct Memo<T>(Mutex<Vec<Option<T>>>);

impl<T: Copy> Memo<T> {
    pub(crate) fn get_or(&self, state: u32, ask: impl FnOnce() -> T) -> T {
        let answers = || self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let known = answers().get(state as usize).copied().flatten();
        known.unwrap_or_else(|| {
            let (answer, mut answers) = (ask(), answers());
            let length = answers.len().max(state as usize + 1);
            answers.resize(length, None);
            *answers[state as usize].insert(answer)
        })
    }
}
