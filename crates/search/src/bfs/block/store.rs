//! The blocks in memory, and the threads that update them.
//!
//! During [`BlockStore::compute`] current copies are only read, and the spare copy of a block is
//! written by the one task that was given that block. A spare copy only ever holds states that are
//! within the next depth, so a kernel may add to it rather than overwrite it.
#![allow(unsafe_code)]

use std::sync::Mutex;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use super::copies::{Block, Copies, Entry};
use super::segment::Geometry;
use super::sources::{Sources, View};
use crate::live_set::LiveSet;
use crate::parallel::{locked, on_threads};
use crate::{Budget, Stop};

/// The words that a thread takes on at a time: enough to hide the cost of asking for more.
const WORDS_PER_TASK: usize = 4096;
/// The locks that guard the spare copies while states flow in.
const LOCKS: usize = 1024;

/// A block that has just grown, with its words before and after.
pub(super) type Grown<'a> = (usize, &'a [u64], &'a [u64]);

/// Some blocks, and places for their numbers of states.
type Task<'a> = (&'a [u32], &'a mut [u32]);

/// One thread's part of a layer.
pub(crate) struct Updates<'a> {
    copies: &'a Copies,
    full: u32,
    next_task: &'a dyn Fn() -> Option<Task<'a>>,
    words_moved: &'a AtomicU64,
}

impl Updates<'_> {
    /// Has `grow` write the spare copy of each block that is not full, and count its states.
    #[inline]
    pub(super) fn each(self, mut grow: impl FnMut(usize, Block, &Sources, &mut [u64]) -> u32) {
        let (copies, sources) = (self.copies, Sources::new(View::Copies(self.copies)));
        while let Some((blocks, updated)) = (self.next_task)() {
            for (&block, states) in blocks.iter().zip(updated) {
                let slot = copies.slot(block as usize);
                let before = copies.current(slot);
                *states = before.states;
                if before.states < self.full {
                    // SAFETY: no reader is given a spare copy, and the scheduled blocks come from a
                    // set, so no other task has this one.
                    let after = unsafe { &mut *copies.copy(slot, false) };
                    *states = grow(block as usize, before, &sources, after);
                    sources.count_read(2 * before.words.len());
                }
            }
        }
        self.words_moved.fetch_add(sources.words_moved.get(), Relaxed);
    }
}

/// Lets any thread add to any spare copy.
pub(super) struct SpareCopies<'a> {
    store: &'a BlockStore,
    locks: [Mutex<()>; LOCKS],
}

impl SpareCopies<'_> {
    /// Calls `add` with both copies of a block, if it is here and not full.
    pub(super) fn with(&self, block: usize, add: impl FnOnce(Block<'_>, &mut [u64])) {
        let (copies, slot) = (&self.store.copies, self.store.copies.slot(block));
        if copies.entry(block).is_some_and(|entry| entry.states < self.store.geometry.full) {
            let _held = locked(&self.locks[slot % LOCKS]);
            // SAFETY: this value borrows the store exclusively, and the lock keeps its other users
            // from this copy.
            add(copies.current(slot), unsafe { &mut *copies.copy(slot, false) });
        }
    }
}

pub(super) struct BlockStore {
    pub(super) geometry: Geometry,
    copies: Copies,
    /// The blocks of the last update, each once, and the states in each after it.
    scheduled: Vec<u32>,
    updated: Vec<u32>,
    /// The blocks that grew in the last update.
    pub(super) grown: Vec<u32>,
    pub(super) words_moved: AtomicU64,
}

impl BlockStore {
    /// A store for all blocks, or for those of one worker.
    pub(super) fn new(
        geometry: Geometry,
        is_own: Option<&dyn Fn(usize) -> bool>,
    ) -> Result<Self, Stop> {
        let (mut count, mut slots) = (geometry.blocks, Vec::new());
        if let Some(is_own) = is_own {
            (count, slots) = (0, vec![u32::MAX; geometry.blocks]);
            for block in (0..geometry.blocks).filter(|&block| is_own(block)) {
                (slots[block], count) = (count as u32, count + 1);
            }
        }
        let copies = Copies::new(count, geometry.block_words, slots)?;
        let [scheduled, updated, grown] = [(); 3].map(|()| Vec::with_capacity(count));
        Ok(BlockStore { geometry, copies, scheduled, updated, grown, words_moved: 0.into() })
    }

    /// Updates the blocks that are `woken`, which is emptied first. Each thread calls `work` once.
    /// Returns the sum of what that returns.
    pub(super) fn compute(
        &mut self,
        woken: &mut LiveSet,
        work: &(dyn Fn(Updates, &LiveSet) -> u64 + Sync),
        budget: &Budget,
    ) -> Result<u64, Stop> {
        let (copies, full, words_moved) = (&self.copies, self.geometry.full, &self.words_moved);
        woken.drain_into(&mut self.scheduled);
        if !copies.slots.is_empty() {
            self.scheduled.retain(|&block| copies.entry(block as usize).is_some());
        }
        self.updated.resize(self.scheduled.len(), 0);
        let per_task = (WORDS_PER_TASK / self.geometry.block_words.max(1)).clamp(1, 256);
        let task_count = self.scheduled.len().div_ceil(per_task);
        let threads = rayon::current_num_threads().min(task_count).max(1);
        // Each thread has a run of neighbouring blocks, much the same from layer to layer, so
        // they stay in its cache. When that is done it helps the others from their far ends.
        let run = task_count.div_ceil(threads).max(1) * per_task;
        let runs = self.scheduled.chunks(run).zip(self.updated.chunks_mut(run));
        let tasks = runs.map(|run| run.0.chunks(per_task).zip(run.1.chunks_mut(per_task)));
        let queues: Vec<_> = tasks.map(Mutex::new).collect();
        let next_task = |thread: usize| {
            (0..queues.len()).find_map(|step| {
                let mut queue = locked(&queues[(thread + step) % queues.len()]);
                if step == 0 { queue.next() } else { queue.next_back() }
            })
        };
        let found = AtomicU64::new(0);
        on_threads(queues.len(), &|thread| {
            let next_task = &|| budget.check().ok().and_then(|()| next_task(thread));
            found.fetch_add(work(Updates { copies, full, next_task, words_moved }, woken), Relaxed);
        });
        match next_task(0) {
            Some(_) => Err(budget.check().err().unwrap_or(Stop::Cancelled)),
            None => Ok(found.into_inner()),
        }
    }

    /// Makes the new copy of each block that grew its current one.
    pub(super) fn commit(&mut self) {
        self.forget_growth();
        for (&block, &states) in self.scheduled.iter().zip(&self.updated) {
            let entry = self.copies.entry_mut(block as usize);
            if states > entry.states {
                let second_is_current = !entry.second_is_current;
                *entry = Entry { states, second_is_current, just_grew: true };
                self.grown.push(block);
            }
        }
    }

    pub(super) fn forget_growth(&mut self) {
        for block in self.grown.drain(..) {
            self.copies.entry_mut(block as usize).just_grew = false;
        }
    }

    pub(super) fn has(&self, block: usize) -> bool {
        self.copies.entry(block).is_some()
    }

    pub(super) fn current(&self, block: usize) -> Block<'_> {
        self.copies.current(self.copies.slot(block))
    }

    pub(super) fn just_grew(&self, block: usize) -> bool {
        self.copies.grown(block).is_some()
    }

    /// As [`Copies::overwrite`].
    pub(super) fn overwrite(&mut self, block: usize, states: u32, just_grew: bool) -> &mut [u64] {
        self.grown.extend(just_grew.then_some(block as u32));
        self.copies.overwrite(block, states, just_grew)
    }

    pub(super) fn spare_copies(&mut self) -> SpareCopies<'_> {
        SpareCopies { store: self, locks: [const { Mutex::new(()) }; LOCKS] }
    }

    /// Each block that grew in the last layer.
    pub(super) fn grown(&self) -> impl Iterator<Item = Grown<'_>> {
        self.grown.iter().map(|&block| {
            let slot = self.copies.slot(block as usize);
            // SAFETY: whatever writes to a spare copy needs `&mut self`.
            let before = unsafe { &*self.copies.copy(slot, false) };
            (block as usize, before, self.copies.current(slot).words)
        })
    }
}
