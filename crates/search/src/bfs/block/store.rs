//! Two copies of every block, so that a layer reads one and writes the other.
//!
//! Each block says for itself which copy is current, so one that does not change is never
//! touched. During [`Store::compute`] current copies are only read, and the spare copy of a block
//! is written by the one task that was given that block. A spare copy only ever holds states that
//! are within the next depth, so a kernel may add to it rather than overwrite it.
#![allow(unsafe_code)]

use std::sync::Mutex;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use super::sources::{Block, Sources, View};
use crate::live_set::LiveSet;
use crate::pages::Pages;
use crate::{Budget, Stop};

/// The words that a thread takes on at a time: enough to hide the cost of asking for more.
const WORDS_PER_TASK: usize = 4096;

/// The locks that guard the spare copies while states flow in.
const LOCKS: usize = 1024;

#[derive(Clone, Copy, Default)]
struct Entry {
    states: u32,
    second_is_current: bool,
    just_grew: bool,
}

pub(super) struct Copies {
    pages: Pages,
    block_words: usize,
    /// By seat.
    entries: Vec<Entry>,
    /// The seat of each block, which is past the entries for those of other workers. If this is
    /// empty, every block has the seat of its own number.
    seats: Vec<u32>,
}

impl Copies {
    #[inline]
    fn seat(&self, block: usize) -> usize {
        self.seats.get(block).map_or(block, |&seat| seat as usize)
    }

    /// Where a copy of a block starts: always `block_words` words inside `pages`.
    #[inline]
    fn start(&self, seat: usize, current: bool) -> *mut u64 {
        let second = self.entries[seat].second_is_current == current;
        self.pages.as_ptr().wrapping_add((2 * seat + usize::from(second)) * self.block_words)
    }

    #[inline]
    fn current(&self, seat: usize) -> Block<'_> {
        // SAFETY: the range is inside `pages`, and a current copy is written, or becomes the spare
        // one, only through `&mut self`, which ends this borrow.
        let words = unsafe { std::slice::from_raw_parts(self.start(seat, true), self.block_words) };
        Block { words, states: self.entries[seat].states }
    }

    #[inline]
    pub(super) fn grown(&self, block: usize) -> Option<Block<'_>> {
        let seat = self.seat(block);
        self.entries.get(seat)?.just_grew.then(|| self.current(seat))
    }
}

/// Lets any thread add to any spare copy.
pub(super) struct Inlet<'a> {
    copies: &'a Copies,
    locks: [Mutex<()>; LOCKS],
}

impl Inlet<'_> {
    /// Calls `add` with both copies of a block, if it is here and has fewer than `full` states.
    pub(super) fn with(&self, block: usize, full: u32, add: impl FnOnce(Block<'_>, &mut [u64])) {
        let (copies, seat) = (self.copies, self.copies.seat(block));
        if copies.entries.get(seat).is_some_and(|entry| entry.states < full) {
            let _held = self.locks[seat % LOCKS].lock().expect("no holder panics");
            // SAFETY: the range is inside `pages`. An inlet borrows the store exclusively, and
            // the lock keeps its other users from this copy.
            let spare = unsafe {
                std::slice::from_raw_parts_mut(copies.start(seat, false), copies.block_words)
            };
            add(copies.current(seat), spare);
        }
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
        let copies = Copies {
            pages,
            block_words,
            entries: vec![Entry::default(); block_count],
            seats: Vec::new(),
        };
        let list = || Vec::with_capacity(block_count);
        Ok(Store {
            copies,
            scheduled: list(),
            updated: list(),
            grown: list(),
            words_moved: AtomicU64::new(0),
        })
    }

    /// A store for one worker's blocks.
    pub(super) fn of_share(
        block_count: usize,
        block_words: usize,
        is_own: impl Fn(usize) -> bool,
    ) -> Result<Self, Stop> {
        let mut free = 0..;
        let seat = |block| {
            if is_own(block) { free.next().expect("the range is endless") } else { u32::MAX }
        };
        let seats = (0..block_count).map(seat).collect();
        let mut store = Store::new(free.start as usize, block_words)?;
        store.copies.seats = seats;
        Ok(store)
    }

    /// Chooses the blocks of the next update, emptying `blocks`.
    pub(super) fn schedule(&mut self, blocks: &mut LiveSet) {
        blocks.drain_into(&mut self.scheduled);
        if !self.copies.seats.is_empty() {
            self.scheduled.retain(|&block| self.copies.seats[block as usize] != u32::MAX);
        }
    }

    /// Writes the spare copy of each scheduled block that has fewer than `full` states.
    pub(super) fn compute<Scratch>(
        &mut self,
        full: u32,
        scratch: impl Fn() -> Scratch + Sync,
        grow: impl Fn(usize, Block<'_>, &Sources<'_>, &mut [u64], &mut Scratch) -> u32 + Sync,
        budget: &Budget,
    ) -> Result<(), Stop> {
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
            let (mut scratch, sources) = (scratch(), Sources::new(View::Copies(copies)));
            while let Some((blocks, updated)) = budget.check().ok().and_then(|()| next_task(thread))
            {
                for (&block, states) in blocks.iter().zip(updated) {
                    let (block, seat) = (block as usize, copies.seat(block as usize));
                    let before = copies.current(seat);
                    *states = before.states;
                    if before.states < full {
                        let spare = copies.start(seat, false);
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
        Ok(())
    }

    /// The weighted number of states that the last computation found.
    pub(super) fn gained(&self, weight: impl Fn(usize) -> u64) -> u64 {
        let gain =
            |(&block, &states): (&u32, &u32)| match states - self.current(block as usize).states {
                0 => 0,
                gain => u64::from(gain) * weight(block as usize),
            };
        self.scheduled.iter().zip(&self.updated).map(gain).sum()
    }

    /// Makes the new copy of each block that grew its current one.
    pub(super) fn commit(&mut self) {
        self.forget_growth();
        for (&block, &states) in self.scheduled.iter().zip(&self.updated) {
            let seat = self.copies.seat(block as usize);
            let entry = &mut self.copies.entries[seat];
            if states > entry.states {
                *entry =
                    Entry { states, second_is_current: !entry.second_is_current, just_grew: true };
                self.grown.push(block);
            }
        }
    }

    pub(super) fn forget_growth(&mut self) {
        for block in self.grown.drain(..) {
            let seat = self.copies.seat(block as usize);
            self.copies.entries[seat].just_grew = false;
        }
    }

    pub(super) fn has(&self, block: usize) -> bool {
        self.copies.seat(block) < self.copies.entries.len()
    }

    pub(super) fn current(&self, block: usize) -> Block<'_> {
        self.copies.current(self.copies.seat(block))
    }

    pub(super) fn just_grew(&self, block: usize) -> bool {
        self.copies.grown(block).is_some()
    }

    /// Sets what is known of a block, and returns its current copy to be written.
    pub(super) fn overwrite(&mut self, block: usize, states: u32, just_grew: bool) -> &mut [u64] {
        let (seat, words) = (self.copies.seat(block), self.copies.block_words);
        self.copies.entries[seat] = Entry { states, second_is_current: false, just_grew };
        self.grown.extend(just_grew.then_some(block as u32));
        &mut self.copies.pages.words()[2 * seat * words..][..words]
    }

    pub(super) fn inlet(&mut self) -> Inlet<'_> {
        Inlet { copies: &self.copies, locks: [const { Mutex::new(()) }; LOCKS] }
    }

    pub(super) fn grown_blocks(&self) -> &[u32] {
        &self.grown
    }

    /// Each block that grew in the last layer, with its words before and after.
    pub(super) fn grown(&self) -> impl Iterator<Item = (usize, &[u64], &[u64])> {
        let copies = &self.copies;
        self.grown.iter().map(move |&block| {
            let seat = copies.seat(block as usize);
            // SAFETY: the range is inside `pages`, and whatever writes to it needs `&mut self`.
            let before = unsafe {
                std::slice::from_raw_parts(copies.start(seat, false), copies.block_words)
            };
            (block as usize, before, copies.current(seat).words)
        })
    }
}
