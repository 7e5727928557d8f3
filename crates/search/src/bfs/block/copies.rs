//! Two copies of every block, so that a layer reads one and writes the other.
//!
//! Each block says for itself which copy is current, so one that does not change is never touched.
#![allow(unsafe_code)]

use crate::Stop;
use crate::pages::Pages;

/// The states of one block.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Block<'a> {
    /// Its bits.
    pub words: &'a [u64],
    /// How many states they hold.
    pub states: u32,
}

#[derive(Clone, Copy, Default)]
pub(super) struct Entry {
    pub(super) states: u32,
    pub(super) second_is_current: bool,
    pub(super) just_grew: bool,
}

pub(super) struct Copies {
    pages: Pages,
    block_words: usize,
    /// By slot.
    entries: Vec<Entry>,
    /// The slot of each block, which is past the entries for those of other workers. If this is
    /// empty, every block has the slot of its own number.
    pub(super) slots: Vec<u32>,
}

impl Copies {
    pub(super) fn new(count: usize, block_words: usize, slots: Vec<u32>) -> Result<Self, Stop> {
        let words = (count as u64).saturating_mul(block_words as u64).saturating_mul(2);
        u32::try_from(count).map_err(|_| Stop::Memory { needed: words.saturating_mul(8) })?;
        let (pages, entries) = (Pages::zeroed(words)?, vec![Entry::default(); count]);
        Ok(Copies { pages, block_words, entries, slots })
    }

    #[inline]
    pub(super) fn slot(&self, block: usize) -> usize {
        self.slots.get(block).map_or(block, |&slot| slot as usize)
    }

    /// `None` for a block of another worker.
    #[inline]
    pub(super) fn entry(&self, block: usize) -> Option<&Entry> {
        self.entries.get(self.slot(block))
    }

    #[inline]
    pub(super) fn entry_mut(&mut self, block: usize) -> &mut Entry {
        let slot = self.slot(block);
        &mut self.entries[slot]
    }

    /// A copy of a block, which always lies inside `pages`.
    #[inline]
    pub(super) fn copy(&self, slot: usize, current: bool) -> *mut [u64] {
        let second = self.entries[slot].second_is_current == current;
        let offset = (2 * slot + usize::from(second)) * self.block_words;
        std::ptr::slice_from_raw_parts_mut(
            self.pages.as_ptr().wrapping_add(offset),
            self.block_words,
        )
    }

    #[inline]
    pub(super) fn current(&self, slot: usize) -> Block<'_> {
        // SAFETY: a current copy is written, or becomes the spare one, only through `&mut self`,
        // which ends this borrow.
        Block { words: unsafe { &*self.copy(slot, true) }, states: self.entries[slot].states }
    }

    #[inline]
    pub(super) fn grown(&self, block: usize) -> Option<Block<'_>> {
        let slot = self.slot(block);
        self.entries.get(slot)?.just_grew.then(|| self.current(slot))
    }

    /// Sets what is known of a block, and returns its current copy to be written.
    pub(super) fn overwrite(&mut self, block: usize, states: u32, just_grew: bool) -> &mut [u64] {
        *self.entry_mut(block) = Entry { states, second_is_current: false, just_grew };
        let start = 2 * self.slot(block) * self.block_words;
        &mut self.pages.words()[start..][..self.block_words]
    }
}
