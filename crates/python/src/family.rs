//! The registry of a call: the built-in families, the user's classes, and the user's functions.

use std::any::Any;
use std::collections::HashMap;
use std::sync::{Arc, Mutex, PoisonError};

use antipode::{AnyGame, Error, Family, Registry, Spec};
use pyo3::prelude::*;

use crate::callbacks::Callbacks;
use crate::game::Positions;
use crate::problem::{self, Shared};
use crate::states::States;
use crate::threads::BUILT_IN;
use crate::written::Extras;

/// The lab takes names that last for ever. Each different one is kept once.
pub(crate) fn lasting<T: PartialEq + Any + Sync>(value: T) -> &'static T {
    static KEPT: Mutex<Vec<&'static (dyn Any + Sync)>> = Mutex::new(Vec::new());
    let mut kept = KEPT.lock().unwrap_or_else(PoisonError::into_inner);
    let known = kept
        .iter()
        .filter_map(|&known| (known as &dyn Any).downcast_ref())
        .find(|known| **known == value);
    known.unwrap_or_else(|| {
        let new: &'static T = Box::leak(Box::new(value));
        kept.push(new);
        new
    })
}

/// An attribute that is a dictionary from names to functions.
pub(crate) fn named_functions(
    owner: &Bound<'_, PyAny>,
    attribute: &str,
) -> PyResult<Vec<(&'static str, Py<PyAny>)>> {
    let item = |item: PyResult<Bound<'_, PyAny>>| {
        let (name, function): (String, Py<PyAny>) = item?.extract()?;
        Ok((lasting(name).as_str(), function))
    };
    owner.getattr(attribute)?.call_method0("items")?.try_iter()?.map(item).collect()
}

/// The states of the class that a spec names, if it is of the kind wanted.
fn states(callbacks: &Arc<Callbacks>, spec: &Spec, is_game: bool) -> Result<States, Error> {
    let states = callbacks.run(|py| {
        let model = callbacks.host.bind(py).call_method1("model", (spec.text(),))?;
        match model.extract::<String>() {
            Ok(refusal) => Ok(Err(Error::bad_input(refusal))),
            Err(_) => States::new(callbacks.clone(), &model).map(Ok),
        }
    })?;
    match (states.is_game, is_game) {
        (true, false) => Err(Error::bad_input("this is a two-player game; use `game`")),
        (false, true) => {
            Err(Error::bad_input("this is a problem for one player; use `solve` or `bfs`"))
        }
        _ => Ok(states),
    }
}

pub(crate) fn registry(py: Python<'_>, callbacks: &Arc<Callbacks>) -> PyResult<Registry> {
    let (for_puzzles, for_games) = (callbacks.clone(), callbacks.clone());
    // Only the last, since an experiment checks a spec for each of its jobs.
    let last = Mutex::new(HashMap::<String, Arc<Shared>>::new());
    let puzzle = move |spec: &Spec| {
        let kept = || last.lock().unwrap_or_else(PoisonError::into_inner);
        let known = kept().get(spec.text()).cloned();
        let shared = match known {
            Some(shared) => shared,
            None => {
                let states = states(&for_puzzles, spec, false)?;
                Arc::new(for_puzzles.run(|py| Shared::new(py, states)))
            }
        };
        *kept() = HashMap::from([(spec.text().to_owned(), shared.clone())]);
        Ok(problem::definition(shared).into())
    };
    let game = move |spec: &Spec| {
        let states = states(&for_games, spec, true)?;
        Ok(AnyGame::new(for_games.run(|py| Positions::new(py, states))))
    };
    let extras = Arc::new(Extras::new(py, callbacks)?);
    let registry = BUILT_IN.clone().with(Family::python(Box::new(puzzle), Box::new(game)));
    Ok(registry.with_extras(move |problem| extras.add_to(problem)))
}
