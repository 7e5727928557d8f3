//! One step of a packed search: a run of blocks is unpacked, grown and packed again.
//!
//! Sources inside the run are read in place. Those outside stream past it in the order in which
//! they are stored, each once, and leave what they bring in the second copy of their targets.

use std::ops::Range;
use std::sync::Mutex;

use super::kernel::{AnyDivisible, BlockKernel, Step};
use super::segment::Geometry;
use super::segment_store::{SegmentStore, StoredSegment};
use super::sources::View;
use super::{Block, Sources};
use crate::bfs::failure::Interruption;
use crate::live_set::LiveSet;
use crate::pages::Pages;
use crate::parallel::{locked, share};
use crate::{Budget, Stop};

/// What all windows of a layer read.
pub(super) struct Layer<'a> {
    pub(super) space: &'a dyn AnyDivisible,
    pub(super) geometry: Geometry,
    pub(super) store: &'a SegmentStore,
    pub(super) segments: &'a [StoredSegment],
    pub(super) just_grew: &'a [bool],
    /// The blocks to visit, in order.
    pub(super) scheduled: &'a [u32],
    /// The segments to write again, in order.
    pub(super) live: &'a [u32],
    /// Whether its states are only counted. The last layer is the largest, and is never read.
    pub(super) is_last: bool,
    pub(super) woken: &'a LiveSet,
    pub(super) budget: &'a Budget,
}

/// What a thread has found in a layer.
#[derive(Default)]
pub(super) struct LayerChanges {
    pub(super) segments: Vec<(usize, StoredSegment)>,
    pub(super) grown: Vec<u32>,
    pub(super) filled: Vec<u32>,
    pub(super) gained: u64,
    pub(super) words_moved: u64,
}

pub(super) struct ThreadBuffers {
    segment: Vec<u64>,
    block: Pages,
    pub(super) changes: LayerChanges,
}

pub(super) struct Window {
    /// Two copies of each block: first all the current ones, and then what has flowed in.
    pages: Pages,
    capacity: usize,
    pub(super) threads: Vec<ThreadBuffers>,
}

fn within(sorted: &[u32], range: Range<usize>) -> &[u32] {
    let place = |bound: usize| sorted.partition_point(|&item| (item as usize) < bound);
    &sorted[place(range.start)..place(range.end)]
}

/// The second copy of a block, and whether anything has flowed into it.
type Inflow<'a> = Mutex<(&'a mut [u64], bool)>;

/// A window's blocks once they are unpacked.
struct Unpacked<'a> {
    blocks: Range<usize>,
    block_words: usize,
    words: &'a [u64],
    states: Vec<u32>,
    inflows: Vec<Inflow<'a>>,
}

impl Unpacked<'_> {
    fn before(&self, block: usize) -> Block<'_> {
        let (place, length) = (block - self.blocks.start, self.block_words);
        Block { words: &self.words[place * length..][..length], states: self.states[place] }
    }
}

impl Window {
    pub(super) fn new(block_words: usize, capacity: usize, threads: usize) -> Result<Self, Stop> {
        let buffers = |_| {
            let block = Pages::zeroed(block_words as u64)?;
            Ok(ThreadBuffers { segment: Vec::new(), block, changes: LayerChanges::default() })
        };
        let threads = (0..threads).map(buffers).collect::<Result<_, Stop>>()?;
        Ok(Window { pages: Pages::zeroed(2 * (capacity * block_words) as u64)?, capacity, threads })
    }

    /// Takes the window of that number through the layer.
    pub(super) fn step(&mut self, layer: &Layer, number: usize) -> Result<(), Interruption> {
        let (Geometry { span, block_words, .. }, threads) = (layer.geometry, &mut self.threads[..]);
        let first = number * self.capacity;
        let blocks = first..layer.geometry.blocks.min(first + self.capacity);
        let live = within(layer.live, first / span..blocks.end.div_ceil(span));
        let (words, second) = self.pages.words().split_at_mut(self.capacity * block_words);
        let mut states = vec![0; blocks.len()];
        let places = words.chunks_mut(span * block_words).zip(states.chunks_mut(span));
        let is_live = |segment: usize| live.binary_search(&(segment as u32)).is_ok();
        let places = (first / span..).zip(places).filter(|place| is_live(place.0));
        share(threads, places, |own, mut places| {
            places.try_for_each(|(segment, place)| layer.unpack(segment, place.0, place.1, own))
        })?;

        let inflows =
            second.chunks_mut(block_words).map(|copy| Mutex::new((copy, false))).collect();
        let window = Unpacked { blocks, block_words, words, states, inflows };
        let moves = layer.moves_into(&window.blocks);
        let by_segment = moves.chunk_by(|a, b| a[0] as usize / span == b[0] as usize / span);
        // Collected first, so that no thread holds the queue while it seeks the end of a run.
        share(threads, Vec::from_iter(by_segment).into_iter(), |own, mut runs| {
            let mut kernel = layer.space.kernel();
            runs.try_for_each(|moves| layer.carry(moves, &window, own, &mut kernel))
        })?;

        let on_offer = |(&states, &just_grew): (&u32, &bool)| if just_grew { states } else { 0 };
        let offered = window.states.iter().zip(&layer.just_grew[first..]).map(on_offer);
        let (words, states) = (window.words, &Vec::from_iter(offered)[..]);
        share(threads, live.iter(), |own, segments| {
            let sources = Sources::new(View::Run { first, block_words, words, states });
            let mut kernel = layer.space.kernel();
            for &segment in segments {
                layer.grow(segment as usize, &window, &sources, own, &mut kernel)?;
            }
            own.changes.words_moved += sources.words_moved.get();
            Ok(())
        })
    }
}

impl Layer<'_> {
    fn unpack(
        &self,
        segment: usize,
        words: &mut [u64],
        states: &mut [u32],
        own: &mut ThreadBuffers,
    ) -> Result<(), Interruption> {
        self.budget.check()?;
        let stored = self.store.get(&self.segments[segment], &mut own.segment)?;
        let (geometry, blocks) = (&self.geometry, self.geometry.blocks_of(segment));
        let scheduled = within(self.scheduled, blocks.clone());
        let places = words.chunks_mut(geometry.block_words).zip(states);
        for (block, (words, states)) in blocks.zip(places) {
            let packed = geometry.get(stored, block);
            *states = packed.states;
            if !packed.words.is_empty() {
                geometry.packing.unpack(packed.words, words);
            } else if packed.states == 0 && scheduled.binary_search(&(block as u32)).is_ok() {
                words.fill(0);
            }
        }
        Ok(())
    }

    /// Each source outside `blocks` with each target inside, in order.
    fn moves_into(&self, blocks: &Range<usize>) -> Vec<[u32; 2]> {
        let mut moves = Vec::new();
        for &target in within(self.scheduled, blocks.clone()) {
            self.space.each_source(target as usize, &mut |source| {
                if !blocks.contains(&source) && self.just_grew[source] {
                    moves.push([source as u32, target]);
                }
            });
        }
        moves.sort_unstable_by_key(|&[source, target]| u64::from(source) << 32 | u64::from(target));
        moves.dedup();
        moves
    }

    /// Makes the moves that come from one segment.
    fn carry(
        &self,
        moves: &[[u32; 2]],
        window: &Unpacked,
        ThreadBuffers { segment, block, changes }: &mut ThreadBuffers,
        kernel: &mut BlockKernel,
    ) -> Result<(), Interruption> {
        self.budget.check()?;
        let stored = &self.segments[moves[0][0] as usize / self.geometry.span];
        let stored = self.store.get(stored, segment)?;
        for moves in moves.chunk_by(|a, b| a[0] == b[0]) {
            let (number, words) = (moves[0][0] as usize, block.words());
            let (packed, mut is_unpacked) = (self.geometry.get(stored, number), false);
            for target in moves.iter().map(|&[_, target]| target as usize) {
                let (after, is_fed) = &mut *locked(&window.inflows[target - window.blocks.start]);
                if !std::mem::replace(is_fed, true) {
                    after.fill(0);
                }
                if self.space.carry_packed(target, number, packed.words, after) {
                    changes.words_moved += packed.words.len() as u64;
                    continue;
                } else if !std::mem::replace(&mut is_unpacked, true) {
                    self.geometry.packing.unpack(packed.words, words);
                }
                let source = Block { words, states: packed.states };
                let sources = Sources::only(number, &source);
                kernel(Step::Carry, target, window.before(target), &sources, after);
                changes.words_moved += sources.words_moved.get();
            }
        }
        Ok(())
    }

    fn grow(
        &self,
        number: usize,
        window: &Unpacked,
        sources: &Sources,
        ThreadBuffers { segment, block: buffer, changes }: &mut ThreadBuffers,
        kernel: &mut BlockKernel,
    ) -> Result<(), Interruption> {
        self.budget.check()?;
        let Layer { space, geometry, .. } = *self;
        let mut scheduled = within(self.scheduled, geometry.blocks_of(number)).iter().peekable();
        for block in geometry.blocks_of(number) {
            let before = window.before(block);
            if scheduled.next_if_eq(&&(block as u32)).is_none() {
                geometry.add(segment, block, before, false);
                continue;
            }
            let (inflow, is_fed) = &mut *locked(&window.inflows[block - window.blocks.start]);
            let (step, after) = if *is_fed {
                (Step::GrowOnto, &mut **inflow)
            } else {
                (Step::Grow, buffer.words())
            };
            let states = kernel(step, block, before, sources, after);
            sources.count_read(2 * geometry.block_words);
            if states > before.states {
                space.wake(block, before.words, after, &mut |other| self.woken.insert(other));
                changes.gained += u64::from(states - before.states) * space.class_size(block);
                changes.grown.push(block as u32);
                changes.filled.extend((states == geometry.full).then_some(block as u32));
            }
            geometry.add(segment, block, Block { words: after, states }, states > before.states);
        }
        if !self.is_last {
            changes.segments.push((number, self.store.put(segment)?));
        }
        Ok(())
    }
}
