//! States stored once and named by small numbers, within a memory budget.

use std::hash::BuildHasher;
use std::mem::take;
use std::ops::{Deref, DerefMut};
use std::sync::Arc;

use hashbrown::{DefaultHashBuilder, HashTable, hash_table::Entry};

use crate::{Alarm, Budget, Puzzle, Stop};

/// How often the budget is consulted, in states added.
const CHECK_EVERY: usize = 1024;
/// The states that are moved or freed between two looks at the clock.
pub(crate) const BULK: usize = 1 << 15;

/// States that can be freed without delaying a stop.
pub(crate) struct StateList<State>(Vec<State>, Option<Arc<Alarm>>);

impl<State> StateList<State> {
    pub(crate) fn new(budget: &Budget) -> Self {
        StateList(Vec::new(), budget.alarm())
    }
}

impl<State> Deref for StateList<State> {
    type Target = Vec<State>;

    #[inline]
    fn deref(&self) -> &Vec<State> {
        &self.0
    }
}

impl<State> DerefMut for StateList<State> {
    #[inline]
    fn deref_mut(&mut self) -> &mut Vec<State> {
        &mut self.0
    }
}

/// Freeing a state at a time can take a third as long as finding them did. A program that is about
/// to exit leaves that to the system.
impl<State> Drop for StateList<State> {
    fn drop(&mut self) {
        while !self.0.is_empty() {
            if self.1.as_ref().is_some_and(|alarm| alarm.cause().is_some()) {
                return std::mem::forget(take(&mut self.0));
            }
            self.0.truncate(self.0.len().saturating_sub(BULK));
        }
    }
}

pub(crate) struct StateTable<State> {
    states: StateList<State>,
    ids: HashTable<u32>,
    hasher: DefaultHashBuilder,
    bytes_per_state: u64,
}

impl<State: Eq + std::hash::Hash> StateTable<State> {
    pub(crate) fn new<P: Puzzle<State = State>>(puzzle: &P, budget: &Budget) -> Self {
        // A vector that grows is held twice; the index, at its emptiest, takes 18 bytes a state.
        let bytes = 2 * size_of::<State>() + 18 + puzzle.heap_bytes_per_state();
        StateTable {
            states: StateList::new(budget),
            ids: HashTable::new(),
            hasher: DefaultHashBuilder::default(),
            bytes_per_state: bytes as u64,
        }
    }

    pub(crate) fn len(&self) -> usize {
        self.states.len()
    }

    pub(crate) fn bytes_per_state(&self) -> u64 {
        self.bytes_per_state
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
        if self.ids.len() == self.ids.capacity() && self.ids.len() > BULK {
            self.grow(budget)?;
        }
        self.add_if_new(state);
        Ok(id)
    }

    /// Doubles the index. The table's own way of doing that cannot be stopped.
    #[cold]
    fn grow(&mut self, budget: &Budget) -> Result<(), Stop> {
        let mut ids = HashTable::with_capacity(self.ids.len() + 1);
        let hash = |&id: &u32| self.hasher.hash_one(self.state(id));
        for id in 0..self.len() as u32 {
            if (id as usize).is_multiple_of(BULK) {
                budget.check()?;
            }
            ids.insert_unique(hash(&id), id, hash);
        }
        self.ids = ids;
        Ok(())
    }

    /// Adds a state unless it is there. The caller keeps to the budget.
    #[inline]
    pub(crate) fn add_if_new(&mut self, state: State) {
        let Self { states, ids, hasher, .. } = self;
        let is_same = |&id: &u32| states[id as usize] == state;
        let rehash = |&id: &u32| hasher.hash_one(&states[id as usize]);
        if let Entry::Vacant(slot) = ids.entry(hasher.hash_one(&state), is_same, rehash) {
            slot.insert(states.len() as u32);
            states.push(state);
        }
    }

    /// Drops the oldest states. The ids of the others fall by `count`.
    pub(crate) fn forget_first(&mut self, count: usize) {
        if count == 0 {
            return;
        }
        let Self { states, ids, hasher, .. } = self;
        states.drain(..count);
        ids.clear();
        let hash = |&id: &u32| hasher.hash_one(&states[id as usize]);
        (0..states.len() as u32).for_each(|id| _ = ids.insert_unique(hash(&id), id, hash));
    }

    /// Reads the table from end to end, ahead of many look-ups. Memory streams into the cache many
    /// times faster than it answers one miss at a time.
    pub(crate) fn preload(&self) {
        let per_line = (64 / size_of::<State>().max(1)).max(1);
        let states = self.states.iter().step_by(per_line).filter(|state| **state == self.states[0]);
        let ids = (0..self.ids.num_buckets()).step_by(8).filter_map(|i| self.ids.get_bucket(i));
        std::hint::black_box((states.count(), ids.fold(0, |sum, id| sum ^ id)));
    }

    pub(crate) fn into_states(mut self) -> Vec<State> {
        take(&mut *self.states)
    }
}
