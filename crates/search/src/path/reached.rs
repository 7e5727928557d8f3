//! The states that a search has reached, each with its cost and the state that it came from.

use std::borrow::Cow;
use std::hash::BuildHasher;
use std::hint::black_box;

use antipode_system::prefer_huge_pages;
use hashbrown::DefaultHashBuilder;

use crate::state_table::{BULK, StateList};
use crate::{Budget, Puzzle, Stop};

/// The parent of a start.
pub(super) const NONE: u32 = u32::MAX;
/// A vector that grows may be held twice, but a larger one than this is moved without a copy.
const MOST_COPIED_BYTES: u64 = 64 << 20;
const HUGE_BYTES: usize = 16 << 20;

#[derive(Clone, Copy)]
struct Node {
    /// The packed state, or else its hash.
    key: u64,
    low_cost: u32,
    parent: u32,
}

/// States are numbered in the order in which they are added.
pub(super) struct Reached<'a, P: Puzzle> {
    puzzle: &'a P,
    nodes: Vec<Node>,
    /// Empty if the states are packed.
    states: StateList<P::State>,
    /// These take no room until a cost needs them.
    high_costs: Vec<u32>,
    /// Open addressing. A slot has one more than an id in its low bits, and part of a hash above them.
    slots: Vec<u32>,
    hasher: DefaultHashBuilder,
    state_bytes: [u64; 2],
}

fn hint_huge_pages<T>(vector: &Vec<T>) {
    if vector.capacity() * size_of::<T>() >= HUGE_BYTES {
        prefer_huge_pages(vector.as_ptr().addr(), vector.capacity() * size_of::<T>());
    }
}

/// Where a key belongs among so many slots, and the bits that mark its entry.
#[inline]
fn place(key: u64, slots: usize) -> (usize, u32) {
    let product = u128::from(key ^ 0x243f_6a88_85a3_08d3) * 0x9e37_79b9_7f4a_7c15;
    let hash = (product as u64 ^ (product >> 64) as u64).wrapping_mul(0xd6e8_feb8_6659_fd93);
    ((hash >> 32) as usize & (slots - 1), hash as u32 & !((slots - 1) as u32))
}

impl<'a, P: Puzzle> Reached<'a, P> {
    /// It begins with `starts`, at no cost.
    pub(super) fn new(puzzle: &'a P, starts: &[P::State], budget: &Budget) -> Result<Self, Stop> {
        let held = [size_of::<P::State>(), puzzle.heap_bytes_per_state()];
        let mut this = Reached {
            puzzle,
            nodes: Vec::new(),
            states: StateList::new(budget),
            high_costs: Vec::new(),
            slots: vec![0; 64],
            hasher: DefaultHashBuilder::default(),
            state_bytes: held
                .map(|bytes| if puzzle.packing().is_some() { 0 } else { bytes as u64 }),
        };
        for start in starts {
            let key = this.key(start);
            if this.find(key, start).is_none() {
                this.add(key, start.clone(), NONE, 0, budget)?;
            }
        }
        Ok(this)
    }

    pub(super) fn len(&self) -> u32 {
        self.nodes.len() as u32
    }

    /// The most that it holds until its slots are next doubled.
    #[inline]
    pub(super) fn bytes(&self) -> u64 {
        let (count, [inline, heap]) = (self.nodes.len() as u64 + 1, self.state_bytes);
        let listed = count * (size_of::<Node>() as u64 + inline) + 4 * self.high_costs.len() as u64;
        listed + listed.min(MOST_COPIED_BYTES) + count * heap + 4 * self.slots.len() as u64
    }

    #[inline]
    pub(super) fn key(&self, state: &P::State) -> u64 {
        self.puzzle.packing().map_or_else(|| self.hasher.hash_one(state), |(pack, _)| pack(state))
    }

    #[inline]
    pub(super) fn state(&self, id: u32) -> Cow<'_, P::State> {
        match self.puzzle.packing() {
            Some((_, unpack)) => Cow::Owned(unpack(self.nodes[id as usize].key)),
            None => Cow::Borrowed(&self.states[id as usize]),
        }
    }

    /// Whether this is the state with that id. No state has the id [`NONE`].
    #[inline]
    pub(super) fn is(&self, id: u32, key: u64, state: &P::State) -> bool {
        self.nodes.get(id as usize).is_some_and(|node| node.key == key)
            && self.states.get(id as usize).is_none_or(|known| known == state)
    }

    #[inline]
    pub(super) fn parent(&self, id: u32) -> u32 {
        self.nodes[id as usize].parent
    }

    #[inline]
    pub(super) fn cost(&self, id: u32) -> u64 {
        let high = self.high_costs.get(id as usize).map_or(0, |&high| u64::from(high) << 32);
        high | u64::from(self.nodes[id as usize].low_cost)
    }

    /// Notes a better way to a state.
    #[inline]
    pub(super) fn set(&mut self, id: u32, parent: u32, cost: u64) {
        let node = &mut self.nodes[id as usize];
        (node.parent, node.low_cost) = (parent, cost as u32);
        if cost >> 32 != 0 || !self.high_costs.is_empty() {
            self.high_costs.resize(self.nodes.len(), 0);
            self.high_costs[id as usize] = (cost >> 32) as u32;
        }
    }

    /// Reads some states and their parents in tight loops, so that the cache misses overlap.
    #[inline]
    pub(super) fn preload_states(&self, ids: impl Iterator<Item = u32> + Clone) {
        black_box(ids.clone().fold(0, |sum, id| sum ^ self.parent(id)));
        let parents = ids.filter_map(|id| self.nodes.get(self.parent(id) as usize));
        black_box(parents.fold(0, |sum, parent| sum ^ parent.key));
    }

    /// The same for what [`Reached::find`] will read.
    #[inline]
    pub(super) fn preload_keys(&self, keys: impl Iterator<Item = u64> + Clone) {
        let slot = |key| self.slots[place(key, self.slots.len()).0];
        black_box(keys.clone().fold(0, |sum, key| sum ^ slot(key)));
        let likely = |key| {
            let id = (slot(key) ^ place(key, self.slots.len()).1).wrapping_sub(1);
            self.nodes[std::hint::select_unpredictable(id < self.len(), id, 0) as usize].key
        };
        black_box(keys.fold(0, |sum, key| sum ^ likely(key)));
    }

    #[inline]
    pub(super) fn find(&self, key: u64, state: &P::State) -> Option<u32> {
        let ((mut at, mark), last) = (place(key, self.slots.len()), self.slots.len() - 1);
        while self.slots[at] != 0 {
            let id = (self.slots[at] ^ mark).wrapping_sub(1);
            if self.is(id, key, state) {
                return Some(id);
            }
            at = (at + 1) & last;
        }
        None
    }

    /// The same for a state whose key is not at hand.
    pub(super) fn id(&self, state: &P::State) -> Option<u32> {
        self.find(self.key(state), state)
    }

    /// Adds a state that is not there.
    #[inline]
    pub(super) fn add(
        &mut self,
        key: u64,
        state: P::State,
        parent: u32,
        cost: u64,
        budget: &Budget,
    ) -> Result<u32, Stop> {
        budget.check_memory(self.bytes())?;
        if 8 * self.nodes.len() >= 5 * self.slots.len() {
            self.grow(budget)?;
        }
        let id = self.len();
        self.nodes.push(Node { key, low_cost: 0, parent });
        self.set(id, parent, cost);
        self.enter(key, id);
        if self.puzzle.packing().is_none() {
            self.states.push(state);
        }
        Ok(id)
    }

    #[inline]
    fn enter(&mut self, key: u64, id: u32) {
        let ((mut at, mark), last) = (place(key, self.slots.len()), self.slots.len() - 1);
        while self.slots[at] != 0 {
            at = (at + 1) & last;
        }
        self.slots[at] = mark | (id + 1);
    }

    /// After a stop in here, states can no longer be found. Their paths can still be followed.
    #[cold]
    fn grow(&mut self, budget: &Budget) -> Result<(), Stop> {
        let (slots, needed) = (2 * self.slots.len(), self.bytes() + 4 * self.slots.len() as u64);
        budget.check_memory(needed)?;
        u32::try_from(slots - 1).map_err(|_| Stop::Memory { needed })?;
        self.slots = Vec::new();
        self.slots = vec![0; slots];
        self.nodes.reserve_exact(self.nodes.len() + 1);
        hint_huge_pages(&self.slots);
        hint_huge_pages(&self.nodes);
        for first in (0..self.nodes.len()).step_by(64) {
            if first.is_multiple_of(BULK) {
                budget.check()?;
            }
            let ids = first..self.nodes.len().min(first + 64);
            let slot = |node: &Node| self.slots[place(node.key, slots).0];
            black_box(self.nodes[ids.clone()].iter().fold(0, |sum, node| sum ^ slot(node)));
            ids.for_each(|id| self.enter(self.nodes[id].key, id as u32));
        }
        Ok(())
    }

    /// The states from a start to this one.
    pub(super) fn path_to(&self, id: u32) -> Vec<P::State> {
        let ids =
            std::iter::successors(Some(id), |&id| Some(self.parent(id)).filter(|&p| p != NONE));
        Vec::from_iter(ids).into_iter().rev().map(|id| self.state(id).into_owned()).collect()
    }

    /// The states from a start to one that a `backward` search has also reached, and on to its goal.
    pub(super) fn joined(&self, backward: &Self, meeting: &P::State) -> Vec<P::State> {
        let [first, last] =
            [self, backward].map(|side| side.path_to(side.id(meeting).expect("both have it")));
        first.into_iter().chain(last.into_iter().rev().skip(1)).collect()
    }
}
