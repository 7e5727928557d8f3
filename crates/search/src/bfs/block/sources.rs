//! The blocks that a kernel may read, wherever they are kept.

use std::cell::Cell;

use super::copies::{Block, Copies};

pub(super) enum View<'a> {
    Copies(&'a Copies),
    /// Neighbouring blocks, one after another. Those with no states are not on offer.
    Run {
        first: usize,
        block_words: usize,
        words: &'a [u64],
        states: &'a [u32],
    },
}

/// The blocks that gained states in the last layer.
pub struct Sources<'a> {
    view: View<'a>,
    pub(super) words_moved: Cell<u64>,
}

impl<'a> Sources<'a> {
    #[inline]
    pub(super) fn new(view: View<'a>) -> Self {
        Sources { view, words_moved: Cell::new(0) }
    }

    pub(super) fn only(block: usize, source: &'a Block<'a>) -> Self {
        let (words, states) = (source.words, std::slice::from_ref(&source.states));
        Self::new(View::Run { first: block, block_words: words.len(), words, states })
    }

    /// All the states of `block` so far, if the last layer added any.
    #[inline]
    pub fn grown(&self, block: usize) -> Option<Block<'a>> {
        match self.view {
            View::Copies(copies) => copies.grown(block),
            View::Run { first, block_words, words, states } => {
                let place = block.wrapping_sub(first);
                let states = *states.get(place).filter(|&&states| states > 0)?;
                Some(Block { words: &words[place * block_words..][..block_words], states })
            }
        }
    }

    /// Counts words that the kernel has read from sources towards [`Layers::traffic`].
    ///
    /// [`Layers::traffic`]: crate::bfs::Layers::traffic
    #[inline]
    pub fn count_read(&self, words: usize) {
        self.words_moved.update(|moved| moved + words as u64);
    }
}
