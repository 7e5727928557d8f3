//! The block engine for a search that does not fit in memory as it is.
//!
//! Blocks lie packed on a [`Shelf`], and a layer takes them through [`Window`]s. The segments of the
//! last layer stay until the next is whole, so a stop loses nothing.

use std::path::Path;
use std::sync::atomic::Ordering::Relaxed;

use super::sample::{self, Sample};
use super::segment::Cut;
use super::shape::Shape;
use super::shelf::{Shelf, Stored};
use super::spread::spread;
use super::window::{Layer, Window};
use super::{Block, Divisible};
use crate::Budget;
use crate::bfs::checkpoint::Part;
use crate::bfs::course::{Halt, Stepper};
use crate::bfs::{ANTIPODES, Failure, Layers};
use crate::live_set::LiveSet;

pub(super) struct PackedSearch<'a, S> {
    space: &'a S,
    cut: Cut,
    window_blocks: usize,
    windows: Vec<Window>,
    shelf: Shelf,
    segments: Vec<Stored>,
    just_grew: Vec<bool>,
    is_full: Vec<bool>,
    grown: Vec<u32>,
    woken: LiveSet,
    sample: Sample,
    words_moved: u64,
    is_last_layer: bool,
}

impl<'a, S: Divisible> PackedSearch<'a, S> {
    pub(super) fn new(
        space: &'a S,
        (folder, disk): (&Path, u64),
        budget: &Budget,
    ) -> Result<Self, Halt> {
        let shape = Shape::of(space);
        let (cut, paging) = (
            shape.cut,
            shape.paging(budget.memory()).map_err(|least| budget.out_of_memory(least))?,
        );
        let window =
            |_| Window::new(cut, paging.window, rayon::current_num_threads() / paging.lanes);
        let mut search = PackedSearch {
            space,
            cut,
            window_blocks: paging.window,
            windows: (0..paging.lanes).map(window).collect::<Result<_, _>>()?,
            shelf: Shelf::new(folder, cut.most_segment_bytes(), paging.shelf_bytes, disk),
            segments: (0..cut.segments()).map(|_| Stored::default()).collect(),
            just_grew: vec![false; cut.blocks],
            is_full: vec![false; cut.blocks],
            grown: Vec::new(),
            woken: LiveSet::new(cut.blocks),
            sample: Sample::default(),
            words_moved: 0,
            is_last_layer: false,
        };
        let (start, empty, mut segment) =
            (space.start_block(), vec![0; cut.block_words], Vec::new());
        let mut words = empty.clone();
        space.write_start(&mut words);
        cut.begin(&mut segment);
        for block in cut.blocks_of(start / cut.span) {
            cut.add(
                &mut segment,
                block,
                Block { words: &words, states: (block == start).into() },
                block == start,
            );
        }
        search.sample = Sample::of([(start, &empty[..], &words[..])].into_iter());
        search.load((start / cut.span) as u64, &segment, budget)?;
        Ok(search)
    }

    fn unpacked(&self, block: usize) -> Result<Vec<u64>, Failure> {
        let (mut buffer, mut words) = (Vec::new(), vec![0; self.cut.block_words]);
        let packed = self
            .cut
            .get(self.shelf.get(&self.segments[block / self.cut.span], &mut buffer)?, block);
        if !packed.words.is_empty() {
            self.cut.packing.unpack(packed.words, &mut words);
        }
        Ok(words)
    }

    /// Puts what the windows have found in the place of the last layer.
    fn commit(&mut self) -> Result<u64, Failure> {
        self.grown.drain(..).for_each(|block| self.just_grew[block as usize] = false);
        let (mut gained, mut segments) = (0, Vec::new());
        for hand in self.windows.iter_mut().flat_map(|window| &mut window.hands) {
            let harvest = std::mem::take(&mut hand.harvest);
            harvest.grown.iter().for_each(|&block| self.just_grew[block as usize] = true);
            harvest.filled.iter().for_each(|&block| self.is_full[block as usize] = true);
            self.grown.extend(harvest.grown);
            segments.extend(harvest.segments);
            (gained, self.words_moved) =
                (gained + harvest.gained, self.words_moved + harvest.words_moved);
        }
        self.grown.sort();
        let first: Vec<usize> =
            self.grown.iter().take(ANTIPODES).map(|&block| block as usize).collect();
        let before: Vec<_> =
            first.iter().map(|&block| self.unpacked(block)).collect::<Result<_, _>>()?;
        segments.into_iter().for_each(|(number, stored)| self.segments[number] = stored);
        let after: Vec<_> =
            first.iter().map(|&block| self.unpacked(block)).collect::<Result<_, _>>()?;
        if gained > 0 {
            self.sample =
                Sample::of((0..first.len()).map(|i| (first[i], &before[i][..], &after[i][..])));
        }
        Ok(gained)
    }
}

impl<S: Divisible> Stepper for PackedSearch<'_, S> {
    type State = S::State;

    fn advance(&mut self, budget: &Budget, spare: u64) -> Result<u64, Halt> {
        // The shelf leaves about that much unclaimed.
        budget.check_memory(spare.saturating_mul(16))?;
        self.shelf.tidy(&mut self.segments, budget)?;
        let (span, mut scheduled) = (self.cut.span as u32, Vec::new());
        self.woken.drain_into(&mut scheduled);
        scheduled.retain(|&block| !self.is_full[block as usize]);
        let segments = |blocks: &[u32]| -> Vec<u32> {
            blocks.chunk_by(|a, b| a / span == b / span).map(|run| run[0] / span).collect()
        };
        let mut live = [segments(&scheduled), segments(&self.grown)].concat();
        live.sort();
        live.dedup();
        let mut numbers: Vec<usize> =
            live.iter().map(|&segment| (segment * span) as usize / self.window_blocks).collect();
        numbers.dedup();
        let PackedSearch { space, cut, shelf, segments, just_grew, woken, windows, .. } = self;
        let layer = Layer {
            space: *space,
            cut: *cut,
            shelf,
            segments,
            just_grew,
            scheduled: &scheduled,
            live: &live,
            is_last: self.is_last_layer,
            woken,
            budget,
        };
        let lanes = windows.len().min(numbers.len());
        spread(&mut windows[..lanes], numbers.into_iter(), |window, number| {
            window.step(&layer, number)
        })?;
        Ok(self.commit()?)
    }

    fn count_only(&mut self) {
        self.is_last_layer = true;
    }

    fn farthest(&self) -> Vec<S::State> {
        self.sample.states(self.space)
    }

    fn layout(&self) -> u64 {
        self.cut.layout(self.space.layout())
    }

    fn save(&self, part: &mut Part) -> Result<(), Failure> {
        let mut buffer = Vec::new();
        for (stored, number) in self.segments.iter().zip(0..) {
            match self.shelf.get(stored, &mut buffer)? {
                [] => {}
                segment => part.record(number, segment)?,
            }
        }
        part.record(sample::TAG, &self.sample.words(self.space))
    }

    fn clear(&mut self) {
        let start = self.space.start_block();
        (self.just_grew[start], self.is_full[start]) = (false, false);
        (self.segments[start / self.cut.span], self.sample, self.grown) = Default::default();
    }

    fn load(&mut self, tag: u64, words: &[u64], _: &Budget) -> Result<(), Halt> {
        if tag == sample::TAG {
            self.sample.add(words);
            return Ok(());
        }
        let (empty, mut plain) = (vec![0; self.cut.block_words], vec![0; self.cut.block_words]);
        for block in self.cut.blocks_of(tag as usize) {
            let packed = self.cut.get(words, block);
            (self.just_grew[block], self.is_full[block]) =
                (packed.just_grew, packed.states == self.cut.full);
            if packed.just_grew {
                self.cut.packing.unpack(packed.words, &mut plain);
                self.space.dependents(block, &empty, &plain, |other| self.woken.insert(other));
                self.grown.push(block as u32);
            }
        }
        self.segments[tag as usize] = self.shelf.put(words)?;
        Ok(())
    }

    fn account(&self, layers: &mut Layers<S::State>) {
        layers.traffic = Some(8 * self.words_moved);
        layers.disk = Some(
            [&self.shelf.peak_disk, &self.shelf.disk_traffic].map(|bytes| bytes.load(Relaxed)),
        );
    }
}
