//! A `Game` as a game whose positions are numbers. A move is the position that it leaves.

use antipode::games::{Error, Plan};
use antipode::{Game, Playable};
use pyo3::prelude::*;

use crate::family::{lasting, named_functions};
use crate::states::States;

pub(crate) struct Positions {
    states: States,
    start: u32,
    is_misere: bool,
    names: &'static [&'static str],
    strategies: Vec<Py<PyAny>>,
}

impl Positions {
    pub(crate) fn new(py: Python<'_>, states: States) -> PyResult<Self> {
        let model = states.model.bind(py).clone();
        let (names, strategies) = named_functions(&model, "strategies")?.into_iter().unzip();
        let (start, is_misere) =
            (states.number(&model.call_method0("start")?)?, model.getattr("misere")?.extract()?);
        Ok(Positions { states, start, is_misere, names: lasting::<Vec<_>>(names), strategies })
    }
}

impl Game for Positions {
    type Position = u32;
    type Move = u32;

    fn moves(&self, &position: &u32) -> Vec<u32> {
        let edges = self.states.edges(position);
        let (mut moves, mut seen) = (
            self.states.known().targets[edges.start as usize..edges.end as usize].to_vec(),
            hashbrown::HashSet::new(),
        );
        moves.retain(|&next| seen.insert(next));
        // A search over positions that are all known calls no Python, and so would miss Ctrl-C.
        self.states.callbacks.run(|_| Ok(moves))
    }

    fn play(&self, _: &u32, &next: &u32) -> u32 {
        next
    }

    fn score(&self, _: &u32) -> i32 {
        if self.is_misere { 1 } else { -1 }
    }
}

impl Playable for Positions {
    fn start(&self) -> u32 {
        self.start
    }

    fn write_position(&self, &position: &u32) -> String {
        self.states.tell("write_state", position)
    }

    fn write_move(&self, next: &u32) -> String {
        self.write_position(next)
    }

    fn variables(&self, &position: &u32) -> Option<Vec<u64>> {
        self.states.tell("variables", position)
    }

    fn strategies(&self) -> &'static [&'static str] {
        self.names
    }

    fn strategy(&self, name: &str) -> Result<Plan<'_, Self>, Error> {
        let mut all = self.names.iter().copied().zip(&self.strategies);
        let strategy = all.find(|known| known.0 == name).expect("only a listed name is asked for");
        Ok(Plan::new(None, move |&position: &u32, _| {
            self.states.ask(strategy, position, |permitted| match permitted.is_none() {
                true => Ok(Vec::new()),
                false => self.states.numbers(&permitted),
            })
        }))
    }
}
