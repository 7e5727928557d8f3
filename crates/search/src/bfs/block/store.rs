//! Two copies of every block, so that a layer reads one and writes the other.
//!
//! Each block says for itself which copy is current, so one that does not change is never
//! touched. During [`Store::update`] current copies are only read, and the spare copy of a block
//! is written by the one task that was given that block.
#![allow(unsafe_code)]

use std::cell::Cell;
use std::sync::Mutex;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use crate::live_set::LiveSet;
use crate::pages::Pages;
use crate::{Budget, Stop};

/// The words that a thread takes on at a time: enough to hide the cost of asking for more.
const WORDS_PER_TASK: usize = 4096;

/// The states of one block.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Block<'a> {
    /// Its bits.
    pub words: &'a [u64],
    /// How many states they hold.
    pub states: u32,
}

/// The blocks that gained states in the last layer.
pub struct Sources<'a> {
    copies: &'a Copies,
    words_moved: Cell<u64>,
}

impl<'a> Sources<'a> {
    /// All the states of `block` so far, if the last layer added any.
    #[inline]
    pub fn grown(&self, block: usize) -> Option<Block<'a>> {
        self.copies.entries[block].just_grew.then(|| self.copies.current(block))
    }

    /// Counts words that the kernel has read from sources towards [`Layers::traffic`].
    ///
    /// [`Layers::traffic`]: crate::bfs::Layers::traffic
    #[inline]
    pub fn count_read(&self, words: usize) {
        self.words_moved.update(|moved| moved + words as u64);
    }
}

#[derive(Clone, Copy, Default)]
struct Entry {
    states: u32,
    second_is_current: bool,
    just_grew: bool,
}

struct Copies {
    pages: Pages,
    block_words: usize,
    entries: Vec<Entry>,
}

impl Copies {
    /// Where a copy of a block starts: always `block_words` words inside `pages`.
    #[inline]
    fn start(&self, block: usize, current: bool) -> *mut u64 {
        let second = self.entries[block].second_is_current == current;
        self.pages.as_ptr().wrapping_add((2 * block + usize::from(second)) * self.block_words)
    }

    #[inline]
    fn current(&self, block: usize) -> Block<'_> {
        // SAFETY: the range is inside `pages`, and a current copy is never written. It becomes the
        // spare one only through `&mut self`, which ends this borrow.
        let words =
            unsafe { std::slice::from_raw_parts(self.start(block, true), self.block_words) };
        Block { words, states: self.entries[block].states }
    }
}

pub(super) struct Store {
    copies: Copies,
    /// The blocks of the next or the last update, each once.
    scheduled: Vec<u32>,
    /// The states in each scheduled block after its update.
    updated: Vec<u32>,
    /// The blocks that grew in the last update.
    grown: Vec<u32>,
    pub(super) words_moved: AtomicU64,
}

impl Store {
    pub(super) fn new(block_count: usize, block_words: usize) -> Result<Self, Stop> {
        let words = (block_count as u64).saturating_mul(block_words as u64).saturating_mul(2);
        u32::try_from(block_count).map_err(|_| Stop::Memory { needed: words.saturating_mul(8) })?;
        let pages = Pages::zeroed(words)?;
        let copies = Copies { pages, block_words, entries: vec![Entry::default(); block_count] };
        let list = || Vec::with_capacity(block_count);
        Ok(Store {
            copies,
            scheduled: list(),
            updated: list(),
            grown: list(),
            words_moved: AtomicU64::new(0),
        })
    }

    /// Chooses the blocks of the next update, emptying `blocks`.
    pub(super) fn schedule(&mut self, blocks: &mut LiveSet) {
        blocks.drain_into(&mut self.scheduled);
    }

    /// Rewrites each scheduled block that has fewer than `full` states, and returns the weighted
    /// number of states gained. After an error the blocks are as they were.
    pub(super) fn update<Scratch>(
        &mut self,
        full: u32,
        scratch: impl Fn() -> Scratch + Sync,
        grow: impl Fn(usize, Block<'_>, &Sources<'_>, &mut [u64], &mut Scratch) -> u32 + Sync,
        weight: impl Fn(usize) -> u64,
        budget: &Budget,
    ) -> Result<u64, Stop> {
        let copies = &self.copies;
        self.updated.resize(self.scheduled.len(), 0);
        let per_task = (WORDS_PER_TASK / copies.block_words.max(1)).clamp(1, 256);
        let task_count = self.scheduled.len().div_ceil(per_task);
        let threads = rayon::current_num_threads().min(task_count).max(1);
        // Each thread has a run of neighbouring blocks, much the same from layer to layer, so
        // they stay in its cache. When that is done it helps the others from their far ends.
        let run = task_count.div_ceil(threads).max(1) * per_task;
        let runs = self.scheduled.chunks(run).zip(self.updated.chunks_mut(run));
        let queues: Vec<_> = runs
            .map(|(blocks, updated)| {
                Mutex::new(blocks.chunks(per_task).zip(updated.chunks_mut(per_task)))
            })
            .collect();
        let queue = |index: usize| queues[index % queues.len()].lock().expect("no holder panics");
        let next_task = |thread: usize| {
            let take = |step| {
                if step == 0 { queue(thread).next() } else { queue(thread + step).next_back() }
            };
            (0..queues.len()).find_map(take)
        };
        let work = |thread: usize| {
            let (mut scratch, sources) = (scratch(), Sources { copies, words_moved: Cell::new(0) });
            while let Some((blocks, updated)) = budget.check().ok().and_then(|()| next_task(thread))
            {
                for (&block, states) in blocks.iter().zip(updated) {
                    let (block, before) = (block as usize, copies.current(block as usize));
                    *states = before.states;
                    if before.states < full {
                        let spare = copies.start(block, false);
                        // SAFETY: the range is inside `pages`. No reader is given a spare copy,
                        // and `scheduled` comes from a set, so no other task has this block.
                        let after =
                            unsafe { std::slice::from_raw_parts_mut(spare, copies.block_words) };
                        *states = grow(block, before, &sources, after, &mut scratch);
                        sources.count_read(2 * copies.block_words);
                    }
                }
            }
            self.words_moved.fetch_add(sources.words_moved.get(), Relaxed);
        };
        rayon::in_place_scope(|scope| {
            let work = &work;
            (1..queues.len()).for_each(|thread| scope.spawn(move |_| work(thread)));
            work(0);
        });
        if next_task(0).is_some() {
            return Err(budget.check().err().unwrap_or(Stop::Cancelled));
        }
        Ok(self.commit(weight))
    }

    /// Makes the new copy of each block that grew its current one.
    fn commit(&mut self, weight: impl Fn(usize) -> u64) -> u64 {
        let entries = &mut self.copies.entries;
        self.grown.drain(..).for_each(|block| entries[block as usize].just_grew = false);
        let mut gained = 0;
        for (&block, &states) in self.scheduled.iter().zip(&self.updated) {
            let entry = &mut entries[block as usize];
            if states > entry.states {
                gained += u64::from(states - entry.states) * weight(block as usize);
                *entry =
                    Entry { states, second_is_current: !entry.second_is_current, just_grew: true };
                self.grown.push(block);
            }
        }
        gained
    }

    /// Each block that grew in the last update, with its words before and after.
    pub(super) fn grown(&self) -> impl Iterator<Item = (usize, &[u64], &[u64])> {
        let copies = &self.copies;
        self.grown.iter().map(move |&block| {
            let (block, spare) = (block as usize, copies.start(block as usize, false));
            // SAFETY: the range is inside `pages`, and only `update`, which needs `&mut self`,
            // writes to it.
            let before = unsafe { std::slice::from_raw_parts(spare, copies.block_words) };
            (block, before, copies.current(block).words)
        })
    }
}
