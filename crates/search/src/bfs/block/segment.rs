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
use super::{Block, block_memory};

/// The plain words of a segment, unless one block has more.
const WORDS: usize = 1 << 15;
const MAX_BLOCKS: usize = 512;

/// The number and the size of a space's blocks, and how they are cut into segments.
#[derive(Clone, Copy)]
pub(crate) struct Geometry {
    pub(crate) blocks: usize,
    pub(super) block_words: usize,
    /// The states in a full block.
    pub(crate) full: u32,
    pub(super) start_block: usize,
    /// The blocks in every segment but the last.
    pub(super) span: usize,
    pub(super) packing: Packing,
}

/// A block of a segment.
#[derive(Clone, Copy, Default)]
pub(super) struct PackedBlock<'a> {
    pub(super) states: u32,
    pub(super) just_grew: bool,
    pub(super) words: &'a [u64],
}

impl Geometry {
    pub(super) fn new(blocks: usize, words: usize, full: u32, start: usize, by_line: bool) -> Self {
        let span = (WORDS / words.max(1)).clamp(1, MAX_BLOCKS);
        let packing = Packing::new(by_line, words);
        Geometry { blocks, block_words: words, full, start_block: start, span, packing }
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

    pub(crate) fn resident_bytes(&self) -> u64 {
        block_memory(self.blocks as u64, self.block_words as u64)
    }

    /// A hash of these numbers and of the space's own layout.
    pub(super) fn layout(&self, own: u64) -> u64 {
        let facts =
            [self.blocks as u64, self.block_words as u64, self.full.into(), self.span as u64, own];
        xxhash_rust::xxh3::xxh3_64(facts.map(u64::to_le_bytes).as_flattened())
    }

    /// One block of a segment. A segment of no words has only empty blocks.
    pub(super) fn get<'a>(&self, segment: &'a [u64], block: usize) -> PackedBlock<'a> {
        let place = block % self.span;
        let Some(&word) = segment.get(place) else { return PackedBlock::default() };
        let end = |word: u64| (word << 1 >> 33) as usize;
        let start = place.checked_sub(1).map_or(self.span, |earlier| end(segment[earlier]));
        let words = &segment[start..end(word)];
        PackedBlock { states: word as u32, just_grew: word >> 63 == 1, words }
    }

    /// Adds a block to its segment. All must be added in order, and the first begins it afresh.
    pub(super) fn add(
        &self,
        segment: &mut Vec<u64>,
        block: usize,
        content: Block,
        just_grew: bool,
    ) {
        if block.is_multiple_of(self.span) {
            segment.clear();
            segment.resize(self.span, 0);
        }
        if content.states > 0 && (content.states < self.full || just_grew) {
            self.packing.pack(content.words, segment);
        }
        segment[block % self.span] =
            u64::from(just_grew) << 63 | (segment.len() as u64) << 32 | u64::from(content.states);
    }
}
