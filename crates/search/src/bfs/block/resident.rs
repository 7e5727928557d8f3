//! The block engine with its blocks, or one worker's share of them, unpacked in memory.

use std::sync::atomic::Ordering::Relaxed;

use super::kernel::{AnyDivisible, AnySpace};
use super::sample::{self, AntipodeSample};
use super::shared::Exchange;
use super::store::{BlockStore, Updates};
use crate::bfs::failure::Interruption;
use crate::bfs::layer_search::{LayerSearch, Recorder};
use crate::bfs::peers::gather;
use crate::bfs::{Failure, Layers, Peers};
use crate::live_set::LiveSet;
use crate::{Budget, Stop};

pub(super) struct ResidentSearch<'a> {
    space: &'a dyn AnySpace,
    /// The same space, if it has a layout of its own.
    divisible: Option<&'a dyn AnyDivisible>,
    exchange: Option<Exchange<'a>>,
    pub(super) store: BlockStore,
    woken: LiveSet,
    sample: AntipodeSample,
    most_antipodes: Option<u64>,
    /// The last layer as numbers, if all of it is wanted.
    whole_layer: Option<Vec<u64>>,
}

impl<'a> ResidentSearch<'a> {
    /// A search from the start and from `others`, each a block and a bit.
    pub(super) fn new(
        space: &'a dyn AnySpace,
        others: &[(usize, usize)],
        budget: &Budget,
    ) -> Result<Self, Stop> {
        let geometry = space.geometry(false);
        budget.check_memory(geometry.resident_bytes())?;
        Ok(Self::seeded(space, BlockStore::new(geometry, None)?, others))
    }

    /// A search whose checkpoints suit every form of the engine, alone or with `peers`.
    pub(super) fn divisible(
        space: &'a dyn AnyDivisible,
        peers: Option<&'a dyn Peers>,
        budget: &Budget,
    ) -> Result<Self, Interruption> {
        let exchange = peers.map(|peers| Exchange::new(space, peers)).transpose()?;
        let geometry = space.packed_geometry();
        let store = match &exchange {
            Some(exchange) => BlockStore::new(geometry, Some(&|block| exchange.has(block)))?,
            None => {
                budget.check_memory(geometry.resident_bytes())?;
                BlockStore::new(geometry, None)?
            }
        };
        let search = Self { divisible: Some(space), exchange, ..Self::seeded(space, store, &[]) };
        let layout = Vec::from_iter(peers.map(|_| search.layout()));
        if gather(peers, &layout)?.iter().any(|other| *other != layout) {
            Err(Failure::Machine("the workers number the states in different ways".into()))?;
        }
        Ok(search)
    }

    fn seeded(space: &'a dyn AnySpace, mut store: BlockStore, others: &[(usize, usize)]) -> Self {
        let (start, mut woken) = (store.geometry.start_block, LiveSet::new(store.geometry.blocks));
        woken.insert(start);
        others.iter().for_each(|&(block, _)| woken.insert(block));
        let seed = |updates: Updates, woken: &LiveSet| {
            updates.each(|block, before, _, after| {
                let mut states = u32::from(block == start);
                if block == start {
                    space.seed(after);
                }
                for (_, bit) in others.iter().filter(|other| other.0 == block) {
                    states += u32::from(after[bit / 64] >> (bit % 64) & 1 == 0);
                    after[bit / 64] |= 1 << (bit % 64);
                }
                space.wake(block, before.words, after, &mut |other| woken.insert(other));
                states
            });
            0
        };
        store.compute(&mut woken, &seed, &Budget::unlimited()).expect("there is no limit");
        store.commit();
        let sample = AntipodeSample::of(store.grown());
        ResidentSearch {
            space,
            divisible: None,
            exchange: None,
            store,
            woken,
            sample,
            most_antipodes: None,
            whole_layer: None,
        }
    }

    /// Finds the next layer without other workers, and returns its size.
    pub(super) fn step(&mut self, budget: &Budget) -> Result<u64, Stop> {
        let space = self.space;
        let grow = |updates: Updates, woken: &LiveSet| space.grow_all(updates, woken);
        self.store.compute(&mut self.woken, &grow, budget).inspect(|&found| self.commit(found))
    }

    fn commit(&mut self, found: u64) {
        self.store.commit();
        if found > 0 {
            self.sample = AntipodeSample::of(self.store.grown());
            self.whole_layer = (self.most_antipodes >= Some(found)).then(|| {
                let numbers =
                    |grown| AntipodeSample::of([grown].into_iter()).numbers(self.space, usize::MAX);
                self.store.grown().flat_map(numbers).collect()
            });
        }
    }
}

impl LayerSearch for ResidentSearch<'_> {
    fn advance(&mut self, budget: &Budget, spare: u64) -> Result<u64, Interruption> {
        let Some(exchange) = &mut self.exchange else {
            budget.check_memory(self.store.geometry.resident_bytes() + spare)?;
            return Ok(self.step(budget)?);
        };
        let found = exchange.compute(&mut self.store, &mut self.woken, budget)?;
        if found == 0 {
            let samples = gather(Some(exchange.peers), &self.sample.words(self.space))?;
            self.sample = AntipodeSample::default();
            samples.iter().for_each(|words| self.sample.add(words));
        }
        self.commit(found);
        Ok(found)
    }

    fn keep_layers_up_to(&mut self, states: u64) {
        self.most_antipodes = Some(states);
    }

    fn farthest(&self, wanted: usize) -> Vec<u64> {
        self.whole_layer.clone().unwrap_or_else(|| self.sample.numbers(self.space, wanted))
    }

    fn layout(&self) -> u64 {
        self.store.geometry.layout(self.divisible.map_or(0, AnyDivisible::own_layout))
    }

    fn save(&self, record: &mut Recorder) -> Result<(), Failure> {
        let (geometry, store, mut segment) = (self.store.geometry, &self.store, Vec::new());
        for number in (0..geometry.segments()).filter(|number| store.has(number * geometry.span)) {
            if geometry.blocks_of(number).any(|block| store.current(block).states > 0) {
                for block in geometry.blocks_of(number) {
                    geometry.add(&mut segment, block, store.current(block), store.just_grew(block));
                }
                record(number as u64, &segment)?;
            }
        }
        record(sample::TAG, &self.sample.words(self.space))
    }

    fn clear(&mut self) {
        self.store.forget_growth();
        self.sample = AntipodeSample::default();
    }

    fn load(&mut self, tag: u64, words: &[u64], _: &Budget) -> Result<(), Interruption> {
        let geometry = self.store.geometry;
        if tag == sample::TAG {
            self.sample.add(words);
        } else if self.store.has(tag as usize * geometry.span) {
            let empty = vec![0; geometry.block_words];
            for block in geometry.blocks_of(tag as usize) {
                let packed = geometry.get(words, block);
                let plain = self.store.overwrite(block, packed.states, packed.just_grew);
                geometry.packing.unpack(packed.words, plain);
                if packed.just_grew {
                    self.space.wake(block, &empty, plain, &mut |other| self.woken.insert(other));
                }
            }
        }
        Ok(())
    }

    fn account(&self, layers: &mut Layers<u64>) {
        match &self.exchange {
            Some(exchange) => layers.network_traffic = Some(exchange.all_bytes_sent),
            None => layers.traffic = Some(8 * self.store.words_moved.load(Relaxed)),
        }
    }
}
