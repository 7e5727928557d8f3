//! One step of a packed search: a run of blocks is unpacked, grown and packed again.
//!
//! Sources inside the run are read in place. Those outside stream past it in the order in which
//! they are stored, each once, and leave what they bring in the second copy of their targets.

use std::ops::Range;
use std::sync::Mutex;

use super::segment::Cut;
use super::shelf::{Shelf, Stored};
use super::sources::View;
use super::spread::spread;
use super::{Block, Divisible, Sources};
use crate::bfs::course::Halt;
use crate::live_set::LiveSet;
use crate::pages::Pages;
use crate::{Budget, Stop};

/// What all windows of a layer read.
pub(super) struct Layer<'a, S> {
    pub(super) space: &'a S,
    pub(super) cut: Cut,
    pub(super) shelf: &'a Shelf,
    pub(super) segments: &'a [Stored],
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
pub(super) struct Harvest {
    pub(super) segments: Vec<(usize, Stored)>,
    pub(super) grown: Vec<u32>,
    pub(super) filled: Vec<u32>,
    pub(super) gained: u64,
    pub(super) words_moved: u64,
}

/// A thread's buffers.
pub(super) struct Hand {
    segment: Vec<u64>,
    block: Pages,
    pub(super) harvest: Harvest,
}

pub(super) struct Window {
    /// Two copies of each block: first all the current ones, and then what has flowed in.
    pages: Pages,
    capacity: usize,
    pub(super) hands: Vec<Hand>,
}

fn within(sorted: &[u32], range: Range<usize>) -> &[u32] {
    let place = |bound: usize| sorted.partition_point(|&item| (item as usize) < bound);
    &sorted[place(range.start)..place(range.end)]
}

/// The second copy of a block, and whether anything has flowed into it.
type Inflow<'a> = Mutex<(&'a mut [u64], bool)>;

/// A window's blocks once they are unpacked.
struct Open<'a> {
    blocks: Range<usize>,
    words: &'a [u64],
    states: Vec<u32>,
    inflows: Vec<Inflow<'a>>,
}

impl Open<'_> {
    fn before(&self, block: usize, cut: Cut) -> Block<'_> {
        let place = block - self.blocks.start;
        Block {
            words: &self.words[place * cut.block_words..][..cut.block_words],
            states: self.states[place],
        }
    }
}

impl Window {
    pub(super) fn new(cut: Cut, capacity: usize, threads: usize) -> Result<Self, Stop> {
        let hand = |_| {
            Ok(Hand {
                segment: Vec::new(),
                block: Pages::zeroed(cut.block_words as u64)?,
                harvest: Harvest::default(),
            })
        };
        let hands = (0..threads).map(hand).collect::<Result<_, Stop>>()?;
        Ok(Window {
            pages: Pages::zeroed(2 * (capacity * cut.block_words) as u64)?,
            capacity,
            hands,
        })
    }

    /// Takes the window of that number through the layer.
    pub(super) fn step<S: Divisible>(
        &mut self,
        layer: &Layer<S>,
        number: usize,
    ) -> Result<(), Halt> {
        let (cut, hands) = (layer.cut, &mut self.hands[..]);
        let blocks = number * self.capacity..cut.blocks.min((number + 1) * self.capacity);
        let live = within(layer.live, blocks.start / cut.span..blocks.end.div_ceil(cut.span));
        let (words, second) = self.pages.words().split_at_mut(self.capacity * cut.block_words);
        let mut states = vec![0; blocks.len()];
        let places = words.chunks_mut(cut.span * cut.block_words).zip(states.chunks_mut(cut.span));
        let places = (blocks.start / cut.span..)
            .zip(places)
            .filter(|(segment, _)| live.binary_search(&(*segment as u32)).is_ok());
        spread(hands, places, |hand, (segment, (words, states))| {
            layer.unpack(segment, words, states, hand)
        })?;

        let inflows =
            second.chunks_mut(cut.block_words).map(|words| Mutex::new((words, false))).collect();
        let open = Open { blocks, words, states, inflows };
        let moves = layer.moves_into(&open.blocks);
        let by_segment: Vec<_> =
            moves.chunk_by(|a, b| a[0] as usize / cut.span == b[0] as usize / cut.span).collect();
        let queue = Mutex::new(by_segment.into_iter());
        let next = || queue.lock().expect("no holder panics").next();
        // A kernel's scratch may not cross threads, so each takes its tasks from a queue itself.
        spread(hands, 0..hands.len(), |hand, _| {
            let mut scratch = layer.space.scratch();
            std::iter::from_fn(next)
                .try_for_each(|moves| layer.carry(moves, &open, hand, &mut scratch))
        })?;

        let on_offer = |(&states, &just_grew): (&u32, &bool)| if just_grew { states } else { 0 };
        let offered: Vec<u32> =
            open.states.iter().zip(&layer.just_grew[open.blocks.clone()]).map(on_offer).collect();
        let queue = Mutex::new(live.iter());
        let next = || queue.lock().expect("no holder panics").next();
        spread(hands, 0..hands.len(), |hand, _| {
            let view = View::Run {
                first: open.blocks.start,
                block_words: cut.block_words,
                words: open.words,
                states: &offered,
            };
            let (sources, mut scratch) = (Sources::new(view), layer.space.scratch());
            std::iter::from_fn(next).try_for_each(|&segment| {
                layer.grow(segment as usize, &open, &sources, hand, &mut scratch)
            })?;
            hand.harvest.words_moved += sources.words_moved.get();
            Ok(())
        })
    }
}

impl<S: Divisible> Layer<'_, S> {
    fn unpack(
        &self,
        segment: usize,
        words: &mut [u64],
        states: &mut [u32],
        hand: &mut Hand,
    ) -> Result<(), Halt> {
        self.budget.check()?;
        let (stored, blocks) = (
            self.shelf.get(&self.segments[segment], &mut hand.segment)?,
            self.cut.blocks_of(segment),
        );
        let scheduled = within(self.scheduled, blocks.clone());
        for ((block, words), states) in
            blocks.zip(words.chunks_mut(self.cut.block_words)).zip(states)
        {
            let packed = self.cut.get(stored, block);
            *states = packed.states;
            if !packed.words.is_empty() {
                self.cut.packing.unpack(packed.words, words);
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
            self.space.sources(target as usize, |source| {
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
        open: &Open,
        hand: &mut Hand,
        scratch: &mut S::Scratch,
    ) -> Result<(), Halt> {
        self.budget.check()?;
        let stored = self
            .shelf
            .get(&self.segments[moves[0][0] as usize / self.cut.span], &mut hand.segment)?;
        for moves in moves.chunk_by(|a, b| a[0] == b[0]) {
            let (number, words) = (moves[0][0] as usize, hand.block.words());
            let packed = self.cut.get(stored, number);
            let (sparse, mut is_unpacked) =
                (self.cut.packing.sparse_words(packed.words, words.len()), false);
            for target in moves.iter().map(|&[_, target]| target as usize) {
                let (after, is_fed) = &mut *open.inflows[target - open.blocks.start]
                    .lock()
                    .expect("no holder panics");
                if !std::mem::replace(is_fed, true) {
                    after.fill(0);
                }
                if sparse
                    .clone()
                    .is_some_and(|words| self.space.carry_words(target, number, words, after))
                {
                    hand.harvest.words_moved += packed.words.len() as u64;
                    continue;
                } else if !std::mem::replace(&mut is_unpacked, true) {
                    self.cut.packing.unpack(packed.words, words);
                }
                let source = Block { words, states: packed.states };
                let sources = Sources::only(number, &source);
                self.space.carry(target, open.before(target, self.cut), &sources, after, scratch);
                hand.harvest.words_moved += sources.words_moved.get();
            }
        }
        Ok(())
    }

    fn grow(
        &self,
        segment: usize,
        open: &Open,
        sources: &Sources,
        hand: &mut Hand,
        scratch: &mut S::Scratch,
    ) -> Result<(), Halt> {
        self.budget.check()?;
        let (space, cut, harvest) = (self.space, self.cut, &mut hand.harvest);
        let mut scheduled = within(self.scheduled, cut.blocks_of(segment)).iter().peekable();
        cut.begin(&mut hand.segment);
        for block in cut.blocks_of(segment) {
            let before = open.before(block, cut);
            if scheduled.next_if_eq(&&(block as u32)).is_none() {
                cut.add(&mut hand.segment, block, before, false);
                continue;
            }
            let (inflow, is_fed) =
                &mut *open.inflows[block - open.blocks.start].lock().expect("no holder panics");
            let after = if *is_fed { inflow } else { hand.block.words() };
            let grow = if *is_fed { S::grow_onto } else { S::grow };
            let states = grow(space, block, before, sources, after, scratch);
            sources.count_read(2 * cut.block_words);
            if states > before.states {
                space.dependents(block, before.words, after, |other| self.woken.insert(other));
                harvest.gained += u64::from(states - before.states) * space.weight(block);
                harvest.grown.push(block as u32);
                harvest.filled.extend((states == cut.full).then_some(block as u32));
            }
            cut.add(
                &mut hand.segment,
                block,
                Block { words: after, states },
                states > before.states,
            );
        }
        if !self.is_last {
            harvest.segments.push((segment, self.shelf.put(&hand.segment)?));
        }
        Ok(())
    }
}
