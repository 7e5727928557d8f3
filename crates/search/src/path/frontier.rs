//! The states that wait to be expanded, in the order of a priority, and the work of expanding them.

use std::collections::BTreeMap;

use super::query::{Counters, Direction, Neighbour};
use super::reached::Reached;
use crate::{Budget, Puzzle, Stop};

/// States are expanded together, so that their cache misses overlap. A batch may expand a few in
/// vain, so it grows only with the search.
const MAX_BATCH: u64 = 64;
const EXPANSIONS_PER_PLACE: u64 = 2048;
const BYTES_PER_BUCKET: u64 = 150;

/// Given a state and its cost, its priority; or `None` if it need not be expanded.
pub(super) type Priority<'a, P> = &'a dyn Fn(&<P as Puzzle>::State, u64) -> Option<u64>;

#[derive(Clone, Copy)]
struct Entry {
    id: u32,
    /// The low half. It tells an outdated entry, or else that only repeats an expansion.
    cost: u32,
}

/// The states of one priority. Those that cost most to reach are likely to be nearest the goal, so
/// they come first; and so do any that are added once its turn has come.
#[derive(Default)]
struct Bucket {
    entries: Vec<Entry>,
    is_sorted: bool,
}

struct Child<P: Puzzle> {
    key: u64,
    cost: u64,
    parent: u32,
    state: P::State,
}

pub(super) struct Frontier<'a, P: Puzzle> {
    puzzle: &'a P,
    direction: Direction<P>,
    priority: Priority<'a, P>,
    /// Whether a state that is reached again by a cheaper way is queued again.
    pub(super) reopens: bool,
    pub(super) reached: Reached<'a, P>,
    buckets: BTreeMap<u64, Bucket>,
    waiting: u64,
    /// The states to expand next, all of one priority.
    pub(super) batch: Vec<u32>,
    /// The states to which the last expansion found a better way.
    pub(super) improved: Vec<u32>,
    /// Whether a state was left out for a cost past `u64::MAX`.
    pub(super) has_overflowed: bool,
    taken: Vec<Entry>,
    neighbours: Vec<Neighbour<P>>,
    children: Vec<Child<P>>,
}

impl<'a, P: Puzzle> Frontier<'a, P> {
    pub(super) fn new(
        puzzle: &'a P,
        starts: &[P::State],
        direction: Direction<P>,
        priority: Priority<'a, P>,
        budget: &Budget,
    ) -> Result<Self, Stop> {
        let (batch, improved, taken, neighbours, children) = Default::default();
        let mut this = Frontier {
            puzzle,
            direction,
            priority,
            reopens: true,
            reached: Reached::new(puzzle, starts, budget)?,
            buckets: BTreeMap::new(),
            waiting: 0,
            has_overflowed: false,
            batch,
            improved,
            taken,
            neighbours,
            children,
        };
        for id in 0..this.reached.len() {
            budget.check()?;
            priority(&this.reached.state(id), 0).into_iter().for_each(|p| this.queue(p, id, 0));
        }
        Ok(this)
    }

    #[inline]
    fn queue(&mut self, priority: u64, id: u32, cost: u64) {
        let entry = Entry { id, cost: cost as u32 };
        self.buckets.entry(priority).or_default().entries.push(entry);
        self.waiting += 1;
    }

    pub(super) fn waiting(&self) -> u64 {
        self.waiting
    }

    fn queue_bytes(&self) -> u64 {
        2 * size_of::<Entry>() as u64 * self.waiting + BYTES_PER_BUCKET * self.buckets.len() as u64
    }

    pub(super) fn bytes(&self) -> u64 {
        self.reached.bytes() + self.queue_bytes()
    }

    /// No state that waits has a lesser priority.
    pub(super) fn least(&self) -> Option<u64> {
        self.buckets.first_key_value().map(|(&priority, _)| priority)
    }

    /// Fills the batch, and returns its priority. It may be left empty.
    pub(super) fn take_batch(&mut self, counters: &Counters) -> Option<u64> {
        let mut first = self.buckets.first_entry()?;
        let (priority, Bucket { entries, is_sorted }) = (*first.key(), first.get_mut());
        if !std::mem::replace(is_sorted, true) {
            entries.sort_unstable_by_key(|entry| entry.cost);
        }
        let size = (1 + counters.expanded / EXPANSIONS_PER_PLACE).min(MAX_BATCH) as usize;
        self.taken.extend(entries.drain(entries.len().saturating_sub(size)..).rev());
        if entries.is_empty() {
            first.remove();
        } else if entries.capacity() > 2 * entries.len() + 4096 {
            entries.shrink_to(3 * entries.len() / 2);
        }
        self.waiting -= self.taken.len() as u64;
        self.reached.preload_states(self.taken.iter().map(|entry| entry.id));
        let is_current = |entry: &Entry| entry.cost == self.reached.cost(entry.id) as u32;
        self.batch.clear();
        self.batch.extend(self.taken.drain(..).filter(is_current).map(|entry| entry.id));
        Some(priority)
    }

    /// Expands the batch, within a budget of which `elsewhere` bytes are not its own.
    pub(super) fn expand(
        &mut self,
        counters: &mut Counters,
        elsewhere: u64,
        budget: &Budget,
    ) -> Result<(), Stop> {
        self.improved.clear();
        for place in (0..self.batch.len()).rev() {
            counters.count_expansion(budget)?;
            let (parent, reached) = (self.batch[place], &self.reached);
            self.direction.list(self.puzzle, &reached.state(parent), &mut self.neighbours);
            for Neighbour { cost, state, .. } in self.neighbours.drain(..) {
                let key = reached.key(&state);
                if reached.is(reached.parent(parent), key, &state) {
                    continue;
                }
                counters.generated += 1;
                match cost.checked_add(reached.cost(parent)) {
                    Some(cost) => self.children.push(Child { key, cost, parent, state }),
                    None => self.has_overflowed |= reached.find(key, &state).is_none(),
                }
            }
            if place == 0 || self.children.len() as u64 >= 4 * MAX_BATCH {
                budget.check_memory(elsewhere + self.bytes())?;
                self.add_children(budget)?;
            }
        }
        Ok(())
    }

    fn add_children(&mut self, budget: &Budget) -> Result<(), Stop> {
        let mut children = std::mem::take(&mut self.children);
        self.reached.preload_keys(children.iter().map(|child| child.key));
        for Child { key, cost, parent, state } in children.drain(..) {
            let known = self.reached.find(key, &state);
            if known.is_some_and(|id| !self.reopens || self.reached.cost(id) <= cost) {
                continue;
            }
            let Some(priority) = (self.priority)(&state, cost) else { continue };
            let id = match known {
                Some(id) => {
                    self.reached.set(id, parent, cost);
                    id
                }
                None => self.reached.add(key, state, parent, cost, budget)?,
            };
            self.queue(priority, id, cost);
            self.improved.push(id);
        }
        self.children = children;
        Ok(())
    }
}
