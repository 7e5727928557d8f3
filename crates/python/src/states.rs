//! Python's states under numbers, with all that the user's code has said of each, so that it is asked
//! only once.

use std::ops::Range;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use hashbrown::HashTable;
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::sync::MutexExt;
use pyo3::types::{PyList, PyTuple};

use crate::callbacks::Callbacks;

/// More successors than this are taken for a generator that never ends.
const MAX_SUCCESSORS: usize = 1 << 22;

#[derive(Default)]
pub(crate) struct Known {
    /// Each state's number, with a part of its hash.
    numbers: HashTable<(u32, u32)>,
    objects: Vec<Py<PyAny>>,
    /// The edges of each state, once they are listed.
    edges: Vec<Option<Range<u32>>>,
    /// For each edge, where it leads.
    pub(crate) targets: Vec<u32>,
    /// In a problem, its move.
    pub(crate) moves: Vec<Py<PyAny>>,
    /// Its cost. This ends at the last edge that does not cost one.
    pub(crate) costs: Vec<u64>,
}

fn spread(hash: u32) -> u64 {
    u64::from(hash).wrapping_mul(0x9e37_79b9_7f4a_7c15).rotate_left(32) ^ u64::from(hash) << 32
}

impl Known {
    pub(crate) fn len(&self) -> u32 {
        self.objects.len() as u32
    }

    pub(crate) fn cost(&self, edge: u32) -> u64 {
        self.costs.get(edge as usize).copied().unwrap_or(1)
    }

    fn number(&mut self, state: &Bound<'_, PyAny>, callbacks: &Callbacks) -> PyResult<u32> {
        let py = state.py();
        let hash = state.hash().map_err(|error| match error.is_instance_of::<PyTypeError>(py) {
            true => callbacks.mistake("unhashable", state),
            false => error,
        })?;
        let hash = ((hash as u64).wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 32) as u32;
        for &(number, _) in self.numbers.iter_hash(spread(hash)).filter(|entry| entry.1 == hash) {
            let known = self.objects[number as usize].bind(py);
            if known.is(state) || known.eq(state)? {
                return Ok(number);
            }
        }
        let number = self.objects.len() as u32;
        self.numbers.insert_unique(spread(hash), (number, hash), |entry| spread(entry.1));
        self.objects.push(state.clone().unbind());
        self.edges.push(None);
        Ok(number)
    }

    /// Adds the edge for `(move, state)` or `(move, state, cost)`.
    fn add_successor(&mut self, item: &Bound<'_, PyAny>, callbacks: &Callbacks) -> PyResult<()> {
        let listed = item.cast::<PyList>().map(PyListMethods::to_tuple);
        let parts = item.cast::<PyTuple>().ok().or(listed.as_ref().ok());
        let parts = parts.filter(|parts| (2..=3).contains(&parts.len()));
        let parts = parts.ok_or_else(|| callbacks.mistake("shape", item))?;
        if parts.len() == 3 {
            let cost = parts.get_item(2)?;
            let cost = cost.extract::<u64>().map_err(|_| callbacks.mistake("cost", &cost))?;
            if cost != 1 {
                self.costs.resize(self.targets.len(), 1);
                self.costs.push(cost);
            }
        }
        let target = self.number(&*parts.get_borrowed_item(1)?, callbacks)?;
        self.targets.push(target);
        self.moves.push(parts.get_item(0)?.unbind());
        Ok(())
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
        self.known_in(state.py()).number(state, &self.callbacks)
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
            let object = self.known_in(py).objects[state as usize].bind(py).clone();
            let answer = function.bind(py).call1((&object,)).and_then(read);
            answer.map_err(|error| self.callbacks.noted(error, name, &object))
        })
    }

    /// What a method of the model says of a state.
    pub(crate) fn tell<T: for<'py> FromPyObjectOwned<'py>>(&self, method: &str, state: u32) -> T {
        self.callbacks.run(|py| {
            let object = self.known_in(py).objects[state as usize].clone_ref(py);
            self.model.bind(py).call_method1(method, (object,))?.extract().map_err(Into::into)
        })
    }

    pub(crate) fn edges(&self, state: u32) -> Range<u32> {
        if let Some(edges) = self.known().edges[state as usize].clone() {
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
                    let target = known.number(&item?, &self.callbacks)?;
                    known.targets.push(target);
                } else {
                    known.add_successor(&item?, &self.callbacks)?;
                }
            }
            let edges = first as u32..known.targets.len() as u32;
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
