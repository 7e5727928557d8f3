//! The block engine with its blocks, or one worker's share of them, unpacked in memory.

use super::sample::{self, Sample};
use super::segment::Cut;
use super::store::Store;
use super::{Block, BlockSpace, Divisible, Sources, block_memory};
use crate::bfs::checkpoint::Part;
use crate::bfs::course::{Halt, Stepper};
use crate::bfs::{Failure, Layers};
use crate::live_set::LiveSet;
use crate::{Budget, Stop};

pub(super) struct BlockSearch<'a, S> {
    pub(super) space: &'a S,
    pub(super) cut: Cut,
    pub(super) store: Store,
    pub(super) woken: LiveSet,
    pub(super) sample: Sample,
    /// Works out the space's own layout, which only a checkpoint or another worker asks for.
    own_layout: fn(&S) -> u64,
}

impl<'a, S: Divisible> BlockSearch<'a, S> {
    pub(super) fn of_share(space: &'a S, is_own: impl Fn(usize) -> bool) -> Result<Self, Stop> {
        let store = Store::of_share(space.block_count(), space.block_words(), is_own)?;
        Ok(Self::seeded(space, store, &[]).divisible())
    }

    pub(super) fn divisible(self) -> Self {
        BlockSearch { cut: Cut::new(self.space, S::PACKS_BY_LINE), own_layout: S::layout, ..self }
    }
}

impl<'a, S: BlockSpace> BlockSearch<'a, S> {
    fn memory(space: &S) -> u64 {
        block_memory(space.block_count() as u64, space.block_words() as u64)
    }

    /// A search from the start and from `others`, each a block and a bit.
    pub(super) fn new(
        space: &'a S,
        others: &[(usize, usize)],
        budget: &Budget,
    ) -> Result<Self, Stop> {
        budget.check_memory(Self::memory(space))?;
        Ok(Self::seeded(space, Store::new(space.block_count(), space.block_words())?, others))
    }

    fn seeded(space: &'a S, store: Store, others: &[(usize, usize)]) -> Self {
        let (cut, woken) = (Cut::new(space, false), LiveSet::new(space.block_count()));
        let mut search =
            BlockSearch { space, cut, store, woken, sample: Sample::default(), own_layout: |_| 0 };
        search.woken.insert(space.start_block());
        others.iter().for_each(|&(block, _)| search.woken.insert(block));
        let seed =
            |_: &S, block, _: Block<'_>, _: &Sources<'_>, after: &mut [u64], _: &mut S::Scratch| {
                let mut states = u32::from(block == space.start_block());
                if states == 1 {
                    space.write_start(after);
                }
                for (_, bit) in others.iter().filter(|other| other.0 == block) {
                    states += u32::from(after[bit / 64] >> (bit % 64) & 1 == 0);
                    after[bit / 64] |= 1 << (bit % 64);
                }
                states
            };
        search.compute(seed, &Budget::unlimited()).expect("there is no limit");
        search.store.commit();
        search.sample = Sample::of(search.store.grown());
        search
    }

    /// Writes the next ball of each woken block into its spare copy.
    #[inline]
    pub(super) fn compute(
        &mut self,
        grow: impl Fn(&S, usize, Block<'_>, &Sources<'_>, &mut [u64], &mut S::Scratch) -> u32 + Sync,
        budget: &Budget,
    ) -> Result<(), Stop> {
        self.store.schedule(&mut self.woken);
        let (space, woken) = (self.space, &self.woken);
        let visit = |block,
                     before: Block<'_>,
                     sources: &Sources<'_>,
                     after: &mut [u64],
                     scratch: &mut S::Scratch| {
            let states = grow(space, block, before, sources, after, scratch);
            if states > before.states {
                space.dependents(block, before.words, after, |other| woken.insert(other));
            }
            states
        };
        self.store.compute(space.block_states(), || space.scratch(), visit, budget)
    }

    /// Finds the next layer and returns its size.
    pub(super) fn step(&mut self, budget: &Budget) -> Result<u64, Stop> {
        self.compute(S::grow, budget)?;
        let found = self.store.gained(|block| self.space.weight(block));
        self.store.commit();
        if found > 0 {
            self.sample = Sample::of(self.store.grown());
        }
        Ok(found)
    }
}

impl<S: BlockSpace> Stepper for BlockSearch<'_, S> {
    type State = S::State;

    fn advance(&mut self, budget: &Budget, spare: u64) -> Result<u64, Halt> {
        budget.check_memory(Self::memory(self.space) + spare)?;
        Ok(self.step(budget)?)
    }

    fn farthest(&self) -> Vec<S::State> {
        self.sample.states(self.space)
    }

    fn layout(&self) -> u64 {
        self.cut.layout((self.own_layout)(self.space))
    }

    fn save(&self, part: &mut Part) -> Result<(), Failure> {
        let (cut, store, mut segment) = (self.cut, &self.store, Vec::new());
        for number in (0..cut.segments()).filter(|number| store.has(number * cut.span)) {
            if cut.blocks_of(number).any(|block| store.current(block).states > 0) {
                cut.begin(&mut segment);
                cut.blocks_of(number).for_each(|block| {
                    cut.add(&mut segment, block, store.current(block), store.just_grew(block))
                });
                part.record(number as u64, &segment)?;
            }
        }
        part.record(sample::TAG, &self.sample.words(self.space))
    }

    fn clear(&mut self) {
        self.store.forget_growth();
        self.sample = Sample::default();
    }

    fn load(&mut self, tag: u64, words: &[u64], _: &Budget) -> Result<(), Halt> {
        if tag == sample::TAG {
            self.sample.add(words);
        } else if self.store.has(tag as usize * self.cut.span) {
            let empty = vec![0; self.cut.block_words];
            for block in self.cut.blocks_of(tag as usize) {
                let packed = self.cut.get(words, block);
                let plain = self.store.overwrite(block, packed.states, packed.just_grew);
                if !packed.words.is_empty() {
                    self.cut.packing.unpack(packed.words, plain);
                }
                if packed.just_grew {
                    self.space.dependents(block, &empty, plain, |other| self.woken.insert(other));
                }
            }
        }
        Ok(())
    }

    fn account(&self, layers: &mut Layers<S::State>) {
        layers.traffic =
            Some(8 * self.store.words_moved.load(std::sync::atomic::Ordering::Relaxed));
    }
}
