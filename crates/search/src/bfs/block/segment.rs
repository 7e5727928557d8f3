//! Neighbouring blocks, packed together: the unit of the scratch files and of checkpoints.
//!
//! ```text
//! segment:  a word for each block, then the packed blocks
//! word:     bit 63 if it just grew, from bit 32 where its packed form ends, and its states
//! ```
//!
//! An empty block has no packed form, and nor has a full one once its neighbours have read it.
//! So what is stored is the frontier, at the grain of blocks.

use std::ops::Range;

use super::pack::Packing;
use super::{Block, BlockSpace};

/// The plain words of a segment, unless one block has more.
const WORDS: usize = 1 << 15;
const MAX_BLOCKS: usize = 512;

/// How a space's blocks are cut into segments.
#[derive(Clone, Copy)]
pub(super) struct Cut {
    pub(super) blocks: usize,
    pub(super) block_words: usize,
    pub(super) full: u32,
    /// The blocks in every segment but the last.
    pub(super) span: usize,
    pub(super) packing: Packing,
}

/// A block of a segment.
#[derive(Clone, Copy, Default)]
pub(super) struct Packed<'a> {
    pub(super) states: u32,
    pub(super) just_grew: bool,
    pub(super) words: &'a [u64],
}

impl Cut {
    pub(super) fn new(space: &impl BlockSpace, by_line: bool) -> Self {
        let (blocks, block_words, full) =
            (space.block_count(), space.block_words(), space.block_states());
        let span = (WORDS / block_words.max(1)).clamp(1, MAX_BLOCKS);
        Cut { blocks, block_words, full, span, packing: Packing::new(by_line, block_words) }
    }

    pub(super) fn segments(&self) -> usize {
        self.blocks.div_ceil(self.span)
    }

    /// Packing may lengthen a block, but never by as much again.
    pub(super) fn most_segment_bytes(&self) -> u64 {
        self.span as u64 * (2 * self.block_bytes() + 1024)
    }

    pub(super) fn blocks_of(&self, segment: usize) -> Range<usize> {
        segment * self.span..self.blocks.min((segment + 1) * self.span)
    }

    pub(super) fn block_bytes(&self) -> u64 {
        8 * self.block_words as u64
    }

    /// A hash of the cut and of the space's own layout.
    pub(super) fn layout(&self, own: u64) -> u64 {
        let facts =
            [self.blocks as u64, self.block_words as u64, self.full.into(), self.span as u64, own];
        xxhash_rust::xxh3::xxh3_64(facts.map(u64::to_le_bytes).as_flattened())
    }

    /// One block of a segment. A segment of no words has only empty blocks.
    pub(super) fn get<'a>(&self, segment: &'a [u64], block: usize) -> Packed<'a> {
        let place = block % self.span;
        let Some(&word) = segment.get(place) else { return Packed::default() };
        let end = |word: u64| (word << 1 >> 33) as usize;
        let start = place.checked_sub(1).map_or(self.span, |earlier| end(segment[earlier]));
        Packed {
            states: word as u32,
            just_grew: word >> 63 == 1,
            words: &segment[start..end(word)],
        }
    }

    /// Starts a segment, to which each of its blocks must then be added in order.
    pub(super) fn begin(&self, segment: &mut Vec<u64>) {
        segment.clear();
        segment.resize(self.span, 0);
    }

    pub(super) fn add(
        &self,
        segment: &mut Vec<u64>,
        block: usize,
        content: Block<'_>,
        just_grew: bool,
    ) {
        if content.states > 0 && (content.states < self.full || just_grew) {
            self.packing.pack(content.words, segment);
        }
        segment[block % self.span] =
            u64::from(just_grew) << 63 | (segment.len() as u64) << 32 | u64::from(content.states);
    }
}
