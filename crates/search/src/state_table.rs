//! States stored once and named by small numbers, within a memory budget.

use std::hash::BuildHasher;

use hashbrown::{DefaultHashBuilder, HashTable};

use crate::{Budget, Puzzle, Stop};

/// How often the budget is consulted, in states added.
const CHECK_EVERY: usize = 1024;

pub(crate) struct StateTable<State> {
    states: Vec<State>,
    ids: HashTable<u32>,
    hasher: DefaultHashBuilder,
    bytes_per_state: u64,
}

impl<State: Eq + std::hash::Hash> StateTable<State> {
    /// A table whose owner keeps `extra_bytes` of its own for each state.
    pub(crate) fn new<P: Puzzle<State = State>>(puzzle: &P, extra_bytes: usize) -> Self {
        // A vector that grows is held twice; the index, at its emptiest, takes 18 bytes a state.
        let bytes = 2 * (size_of::<State>() + extra_bytes) + 18 + puzzle.heap_bytes_per_state();
        StateTable {
            states: Vec::new(),
            ids: HashTable::new(),
            hasher: DefaultHashBuilder::default(),
            bytes_per_state: bytes as u64,
        }
    }

    pub(crate) fn len(&self) -> usize {
        self.states.len()
    }

    pub(crate) fn bytes(&self) -> u64 {
        self.states.len() as u64 * self.bytes_per_state
    }

    pub(crate) fn state(&self, id: u32) -> &State {
        &self.states[id as usize]
    }

    pub(crate) fn find(&self, state: &State) -> Option<u32> {
        self.ids.find(self.hasher.hash_one(state), |&id| self.state(id) == state).copied()
    }

    /// Adds a state that is not in the table. Its id is the number added before it.
    pub(crate) fn add(&mut self, state: State, budget: &Budget) -> Result<u32, Stop> {
        let needed = self.bytes() + self.bytes_per_state;
        budget.check_memory(needed)?;
        if self.states.len().is_multiple_of(CHECK_EVERY) {
            budget.check()?;
        }
        let id = u32::try_from(self.states.len()).map_err(|_| Stop::Memory { needed })?;
        let Self { states, ids, hasher, .. } = self;
        ids.insert_unique(hasher.hash_one(&state), id, |&id| hasher.hash_one(&states[id as usize]));
        states.push(state);
        Ok(id)
    }

    pub(crate) fn into_states(self) -> Vec<State> {
        self.states
    }
}
