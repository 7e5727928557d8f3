//! The block engine for a search that does not fit in memory as it is.
//!
//! Blocks lie packed in a [`SegmentStore`], and a layer takes them through [`Window`]s. The segments of the
//! last layer stay until the next is whole, so a stop loses nothing.

use std::path::Path;
use std::sync::atomic::Ordering::Relaxed;

use super::Block;
use super::kernel::AnyDivisible;
use super::profile::SpaceProfile;
use super::sample::{self, AntipodeSample};
use super::segment::Geometry;
use super::segment_store::{SegmentStore, StoredSegment};
use super::window::{Layer, Window};
use crate::Budget;
use crate::bfs::failure::Interruption;
use crate::bfs::layer_search::{LayerSearch, Recorder};
use crate::bfs::layers::ANTIPODES;
use crate::bfs::{Failure, Layers};
use crate::live_set::LiveSet;
use crate::parallel::share;

pub(super) struct PackedSearch<'a> {
    space: &'a dyn AnyDivisible,
    geometry: Geometry,
    window_blocks: usize,
    windows: Vec<Window>,
    store: SegmentStore,
    segments: Vec<StoredSegment>,
    just_grew: Vec<bool>,
    is_full: Vec<bool>,
    grown: Vec<u32>,
    woken: LiveSet,
    sample: AntipodeSample,
    words_moved: u64,
    is_last_layer: bool,
}

impl<'a> PackedSearch<'a> {
    pub(super) fn new(
        space: &'a dyn AnyDivisible,
        (folder, disk): (&Path, u64),
        budget: &Budget,
    ) -> Result<Self, Interruption> {
        let paging = SpaceProfile::of(space).paging(budget.memory());
        let paging = paging.map_err(|least| budget.out_of_memory(least))?;
        let geometry = space.packed_geometry();
        let Geometry { blocks, block_words, start_block: start, span, .. } = geometry;
        let threads = rayon::current_num_threads() / paging.windows;
        let windows = (0..paging.windows).map(|_| Window::new(block_words, paging.window, threads));
        let (empty, mut words, mut segment) = (vec![0; block_words], vec![0; block_words], vec![]);
        space.seed(&mut words);
        for block in geometry.blocks_of(start / span) {
            let content = Block { words: &words, states: (block == start).into() };
            geometry.add(&mut segment, block, content, block == start);
        }
        let largest_segment = geometry.most_segment_bytes();
        let mut search = PackedSearch {
            space,
            geometry,
            window_blocks: paging.window,
            windows: windows.collect::<Result<_, _>>()?,
            store: SegmentStore::new(folder, largest_segment, paging.segment_memory, disk),
            segments: (0..geometry.segments()).map(|_| StoredSegment::default()).collect(),
            just_grew: vec![false; blocks],
            is_full: vec![false; blocks],
            grown: Vec::new(),
            woken: LiveSet::new(blocks),
            sample: AntipodeSample::of([(start, &empty[..], &words[..])].into_iter()),
            words_moved: 0,
            is_last_layer: false,
        };
        search.load((start / span) as u64, &segment, budget)?;
        Ok(search)
    }

    /// The words of the first few blocks that grew.
    fn sampled_blocks(&self) -> Result<Vec<Vec<u64>>, Failure> {
        let (geometry, mut buffer) = (&self.geometry, Vec::new());
        let unpack = |&block: &u32| {
            let (block, mut words) = (block as usize, vec![0; geometry.block_words]);
            let segment = self.store.get(&self.segments[block / geometry.span], &mut buffer)?;
            geometry.packing.unpack(geometry.get(segment, block).words, &mut words);
            Ok(words)
        };
        self.grown.iter().take(ANTIPODES).map(unpack).collect()
    }

    /// Puts what the windows have found in the place of the last layer.
    fn commit(&mut self) -> Result<u64, Failure> {
        self.grown.drain(..).for_each(|block| self.just_grew[block as usize] = false);
        let (mut gained, mut segments) = (0, Vec::new());
        for thread in self.windows.iter_mut().flat_map(|window| &mut window.threads) {
            let changes = std::mem::take(&mut thread.changes);
            changes.grown.iter().for_each(|&block| self.just_grew[block as usize] = true);
            changes.filled.iter().for_each(|&block| self.is_full[block as usize] = true);
            self.grown.extend(changes.grown);
            segments.extend(changes.segments);
            gained += changes.gained;
            self.words_moved += changes.words_moved;
        }
        self.grown.sort();
        let before = self.sampled_blocks()?;
        segments.into_iter().for_each(|(number, stored)| self.segments[number] = stored);
        let after = self.sampled_blocks()?;
        if gained > 0 {
            let grown = |i: usize| (self.grown[i] as usize, &before[i][..], &after[i][..]);
            self.sample = AntipodeSample::of((0..after.len()).map(grown));
        }
        Ok(gained)
    }
}

impl LayerSearch for PackedSearch<'_> {
    fn advance(&mut self, budget: &Budget, spare: u64) -> Result<u64, Interruption> {
        // The segments leave about that much unclaimed.
        budget.check_memory(spare.saturating_mul(16))?;
        self.store.tidy(&mut self.segments, budget)?;
        let (span, mut scheduled) = (self.geometry.span as u32, Vec::new());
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
        let layer = Layer {
            space: self.space,
            geometry: self.geometry,
            store: &self.store,
            segments: &self.segments,
            just_grew: &self.just_grew,
            scheduled: &scheduled,
            live: &live,
            is_last: self.is_last_layer,
            woken: &self.woken,
            budget,
        };
        let open = self.windows.len().min(numbers.len());
        share(&mut self.windows[..open], numbers.into_iter(), |window, mut numbers| {
            numbers.try_for_each(|number| window.step(&layer, number))
        })?;
        Ok(self.commit()?)
    }

    fn count_only(&mut self) {
        self.is_last_layer = true;
    }

    fn farthest(&self, _: usize) -> Vec<u64> {
        self.sample.numbers(self.space, ANTIPODES)
    }

    fn layout(&self) -> u64 {
        self.geometry.layout(self.space.own_layout())
    }

    fn save(&self, record: &mut Recorder) -> Result<(), Failure> {
        let mut buffer = Vec::new();
        for (stored, number) in self.segments.iter().zip(0..) {
            match self.store.get(stored, &mut buffer)? {
                [] => {}
                segment => record(number, segment)?,
            }
        }
        record(sample::TAG, &self.sample.words(self.space))
    }

    fn clear(&mut self) {
        let start = self.geometry.start_block;
        (self.just_grew[start], self.is_full[start]) = (false, false);
        (self.segments[start / self.geometry.span], self.sample, self.grown) = Default::default();
    }

    fn load(&mut self, tag: u64, words: &[u64], _: &Budget) -> Result<(), Interruption> {
        if tag == sample::TAG {
            self.sample.add(words);
            return Ok(());
        }
        let geometry = self.geometry;
        let (empty, mut plain) = (vec![0; geometry.block_words], vec![0; geometry.block_words]);
        for block in geometry.blocks_of(tag as usize) {
            let packed = geometry.get(words, block);
            self.just_grew[block] = packed.just_grew;
            self.is_full[block] = packed.states == geometry.full;
            if packed.just_grew {
                geometry.packing.unpack(packed.words, &mut plain);
                self.space.wake(block, &empty, &plain, &mut |other| self.woken.insert(other));
                self.grown.push(block as u32);
            }
        }
        self.segments[tag as usize] = self.store.put(words)?;
        Ok(())
    }

    fn account(&self, layers: &mut Layers<u64>) {
        layers.traffic = Some(8 * self.words_moved);
        layers.disk =
            Some([self.store.peak_disk.load(Relaxed), self.store.disk_traffic.load(Relaxed)]);
    }
}
