//! The layers that a search holds, and the step from one to the next.

use std::path::Path;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Instant;

use super::KeySpace;
use super::exchange::{MAX_ROUND_BYTES, ROUND_SHARE, agree};
use super::keys::{Format, owner};
use super::layer::{Layer, Prune};
use super::schedule::{Load, Schedule};
use super::set::{RUN_OVERHEAD, RunBuffers, Set, Store};
use super::sort::Sorter;
use crate::bfs::failure::Interruption;
use crate::bfs::layer_search::{LayerSearch, PausableSearch, Recorder};
use crate::bfs::layers::wanted_antipodes;
use crate::bfs::scratch::free_bytes;
use crate::bfs::{Failure, Layers, Peers, Refusal};
use crate::pages::Pages;
use crate::{Budget, ExitHold, Stop};

/// The keys that are expanded to foresee a layer's successors.
const SAMPLE: usize = 1024;
/// The words of successors that are made at once.
const BATCH_WORDS: f64 = 2048.0;
/// An arena of at most this size is kept for the next layer.
const KEPT_ARENA_WORDS: usize = 1 << 15;

/// Gives a key the number by which its state is reported.
pub(crate) type Namer<'a> = Box<dyn Fn(&[u64]) -> u64 + 'a>;

pub(crate) struct FrontierSearch<'a> {
    pub(super) space: Box<dyn KeySpace + 'a>,
    name: Namer<'a>,
    peers: Option<&'a dyn Peers>,
    pub(super) store: Store,
    /// The last layer. It is one set, unless it was saved by several workers.
    pub(super) frontier: Vec<Set>,
    /// The layer before it; in a directed graph, every earlier one.
    pub(super) older: Vec<Set>,
    /// Whether each earlier layer stays in `older` as a set of its own.
    pub(super) keeps_layers: bool,
    is_stored: bool,
    start_count: u64,
    /// The keys that the last layer gained for each that it expanded.
    growth: f64,
    pub(super) load: Option<Load>,
    arena: Option<Pages>,
    /// While a checkpoint is read, the last key so far.
    loaded: Vec<u64>,
    farthest: Vec<u64>,
    most_antipodes: Option<u64>,
    bytes_sent: u64,
    /// Removing large files takes long, and the layers are printed only afterwards.
    hold: Option<ExitHold>,
}

impl<'a> FrontierSearch<'a> {
    pub(crate) fn new(
        (space, name): (Box<dyn KeySpace + 'a>, Namer<'a>),
        scratch: Option<&Path>,
        peers: Option<&'a dyn Peers>,
        budget: &Budget,
    ) -> Result<Self, Interruption> {
        let (format, mut starts) = (Format::new(space.key_bits()), space.starts());
        let store = Store::new(format, scratch.map(|folder| (folder, free_bytes(folder))), budget);
        format.scramble(&mut starts);
        Sorter::default().sort(format.words, &mut starts, 0);
        let mut search = FrontierSearch {
            start_count: 0,
            space,
            name,
            peers,
            store,
            frontier: Vec::new(),
            older: Vec::new(),
            keeps_layers: false,
            is_stored: true,
            growth: f64::INFINITY,
            load: None,
            arena: None,
            loaded: Vec::new(),
            farthest: Vec::new(),
            most_antipodes: None,
            bytes_sent: 0,
            hold: None,
        };
        search.add_sorted(&starts, true, budget)?;
        format.unscramble(&mut starts);
        search.start_count = search.space.weigh(&starts);
        Ok(search)
    }

    /// Adds this worker's share of some keys to the frontier, or else to the older layers.
    fn add_sorted(
        &mut self,
        keys: &[u64],
        is_frontier: bool,
        budget: &Budget,
    ) -> Result<(), Interruption> {
        let (words, peers) = (self.store.format.words, self.peers);
        let sets = if is_frontier { &mut self.frontier } else { &mut self.older };
        if sets.is_empty() || *keys <= self.loaded[..] {
            sets.push(Set::default());
        }
        self.loaded = keys[keys.len().saturating_sub(words)..].to_vec();
        let is_own =
            |key: &&[u64]| peers.is_none_or(|peers| owner(key, peers.count()) == peers.rank());
        let own = Vec::from_iter(keys.chunks(words).filter(is_own).flatten().copied());
        let runs = &mut sets.last_mut().expect("there is one").0;
        self.store.write(&own, usize::MAX, runs, &mut RunBuffers::default(), budget)
    }

    pub(super) fn keys(&self) -> u64 {
        self.frontier.iter().map(Set::keys).sum()
    }

    /// Visits the plain keys of some sets, a run at a time, while `visit` returns true.
    pub(super) fn each_run(
        &self,
        sets: &[Set],
        visit: &mut dyn FnMut(&[u64]) -> Result<bool, Interruption>,
    ) -> Result<(), Interruption> {
        let mut buffers = RunBuffers::default();
        for run in sets.iter().flat_map(|set| &set.0) {
            self.store.read(run, &mut buffers)?;
            self.store.format.unscramble(&mut buffers.keys);
            if !visit(&buffers.keys)? {
                break;
            }
        }
        Ok(())
    }

    /// The successors of a key and the time that making each takes. The first keys are as good as a
    /// random sample, since they are scrambled.
    fn sample(&self, budget: &Budget) -> Result<[f64; 2], Interruption> {
        let (words, started) = (self.store.format.words, Instant::now());
        let (mut parents, mut children, mut successors) = (0, 0, Vec::new());
        self.each_run(&self.frontier, &mut |keys| {
            for key in keys.chunks(words).take(SAMPLE - parents) {
                budget.check()?;
                successors.clear();
                self.space.expand(key, &mut successors).map_err(Failure::from)?;
                (parents, children) = (parents + 1, children + successors.len() / words);
            }
            Ok(parents < SAMPLE)
        })?;
        let children = children.max(1) as f64;
        Ok([children / parents.max(1) as f64, started.elapsed().as_secs_f64() / children])
    }

    /// Divides the memory for a layer of so many successors, in `batches` of so many.
    fn prepare(
        &mut self,
        [successors, seconds_each, batch]: [f64; 3],
        is_pruned: bool,
        budget: &Budget,
    ) -> Result<Load, Interruption> {
        let (format, store) = (self.store.format, &mut self.store);
        let keys = if self.is_stored {
            successors.min(self.growth * self.frontier.iter().map(Set::keys).sum::<u64>() as f64)
        } else {
            0.0
        };
        let coming = keys * format.stored_bytes(keys);
        let free = store.free_disk();
        let round = self.peers.map_or(0, |_| (budget.memory() / ROUND_SHARE).min(MAX_ROUND_BYTES));
        let all = successors * (format.stored_bytes(successors) + 1.0) + 64.0 * RUN_OVERHEAD as f64;
        let memory = store
            .allow(if self.is_stored { all } else { 0.0 }, budget.memory())
            .saturating_sub(12 * round);
        let spilled = coming - (store.allowance - store.held.load(Relaxed)) as f64;
        // Growth slows, and pruning may slow it at any rate, so only a wide miss is sure.
        if !is_pruned
            && self.growth.is_finite()
            && spilled > 2.0 * (free + budget.memory() / 8) as f64
        {
            return Err(match &store.disk {
                Some(disk) => Stop::Disk { needed: disk.used.load(Relaxed) + spilled as u64 },
                None => budget.out_of_memory(budget.memory().saturating_add(spilled as u64)),
            }
            .into());
        }
        Ok(Load {
            successors,
            seconds_each,
            thread_bytes: format.key_bytes() * (2 * store.run_keys as u64 + 2 * batch as u64)
                + (32 << 10),
            memory,
            disk: (free as f64 - 1.25 * spilled.max(0.0)) as u64 / 4 * 3,
            threads: rayon::current_num_threads(),
        })
    }

    /// The next layer, and its states on all workers.
    fn next_layer(
        &mut self,
        prune: Option<Prune>,
        budget: &Budget,
    ) -> Result<(Set, u64), Interruption> {
        let (peers, format, own_keys) = (self.peers, self.store.format, self.keys());
        let sampled = self.sample(budget);
        let [branching, seconds_each] = *sampled.as_ref().unwrap_or(&[1.0; 2]);
        let shares = agree(peers, sampled.map(|_| [(branching * own_keys as f64) as u64 + 1]))?;
        let successors =
            shares.iter().map(|share| share[0]).sum::<u64>() as f64 / shares.len() as f64;
        let batch = (BATCH_WORDS / format.words as f64 / branching).clamp(1.0, 256.0).floor();
        let load =
            self.prepare([successors, seconds_each, batch * branching], prune.is_some(), budget);
        self.load = load.as_ref().ok().copied();
        let plan = |load: Load, least| {
            let lacking = |needed: u64| {
                budget.out_of_memory(budget.memory().saturating_add(needed - load.memory))
            };
            Schedule::new(format, load, least).map_err(|needed| Interruption::from(lacking(needed)))
        };
        let mut schedule = load.and_then(|load| plan(load, [0; 2]));
        let round_bytes = (budget.memory() / ROUND_SHARE).min(MAX_ROUND_BYTES) as f64;
        let round_keys = (round_bytes / format.key_bytes() as f64 / branching).max(1.0) as u64;
        let (schedule, rounds) = loop {
            let rounds = peers.map_or(1, |_| own_keys.div_ceil(round_keys).max(1));
            let own = schedule.as_ref().ok().copied();
            let all =
                agree(peers, schedule.map(|own| [own.bucket_bits.into(), own.passes, rounds]))?;
            let most = |field: usize| all.iter().map(|worker| worker[field]).max().unwrap_or(0);
            if all.iter().all(|worker| worker[..2] == all[0][..2]) {
                break (own.expect("all have one"), most(2) as usize);
            }
            schedule = plan(self.load.expect("it had a schedule"), [most(0), most(1)]);
        };

        let kept = self.arena.take().filter(|_| schedule.arena_words <= KEPT_ARENA_WORDS);
        let arena = kept
            .map_or_else(|| Pages::zeroed(schedule.arena_words.max(KEPT_ARENA_WORDS) as u64), Ok);
        agree(peers, arena.as_ref().map(|_| []).map_err(|&stop| stop.into()))?;
        let mut arena = arena?;
        let shared = (own_keys / 8 / schedule.threads as u64).max(64);
        let layer = Layer {
            space: &*self.space,
            store: &self.store,
            frontier: self.frontier.iter().flat_map(|set| &set.0).collect(),
            known: self
                .frontier
                .iter()
                .chain(self.older.iter().rev().take(self.known_sets()))
                .collect(),
            prune,
            is_stored: self.is_stored,
            schedule,
            batch: batch as usize,
            task: peers.map_or(shared, |_| shared.min(round_keys.div_ceil(schedule.threads as u64)))
                as usize,
            rounds,
            budget,
            states: 0.into(),
            expanded: 0.into(),
            bytes_sent: 0.into(),
        };
        let mut found = Set::default();
        for pass in 0..schedule.passes {
            layer.pass(pass, &mut arena.words()[..schedule.arena_words], peers, &mut found)?;
        }
        let all = agree(peers, Ok([layer.states.into_inner(), layer.bytes_sent.into_inner()]))?;
        self.bytes_sent += all.iter().map(|worker| worker[1]).sum::<u64>();
        self.arena = (schedule.arena_words <= KEPT_ARENA_WORDS).then_some(arena);
        Ok((found, all.iter().map(|worker| worker[0]).sum()))
    }

    /// How many of the last older sets a successor may be in.
    fn known_sets(&self) -> usize {
        if self.keeps_layers && self.space.is_undirected() { 1 } else { usize::MAX }
    }

    /// Unites sets of like size, so that a directed graph of many layers keeps only a few.
    fn compact(&mut self, budget: &Budget) -> Result<(), Interruption> {
        self.store.allow(f64::INFINITY, budget.memory());
        while let [.., larger, last] = &self.older[..]
            && larger.keys() <= 2 * last.keys()
            // Each layer reads large sets whole, however many they are.
            && (self.older.len() > 32 || larger.0.len() < 64)
        {
            let united = self.store.unite([larger, last], budget)?;
            self.older.splice(self.older.len() - 2.., [united]);
            self.store.recount(self.older.iter().chain(&self.frontier));
        }
        Ok(())
    }

    /// The first keys of the frontier, over all workers.
    fn first_keys(&self) -> Result<Vec<u64>, Interruption> {
        let (format, mut keys) = (self.store.format, Vec::new());
        let wanted = wanted_antipodes(self.most_antipodes, self.keys());
        for set in self.frontier.chunks(1) {
            let most = keys.len() + wanted * format.words;
            self.each_run(set, &mut |run| {
                keys.extend(run.iter().take(most - keys.len()));
                Ok(keys.len() < most)
            })?;
        }
        let mut keys = crate::bfs::peers::gather(self.peers, &keys)?.concat();
        format.scramble(&mut keys);
        Sorter::default().sort(format.words, &mut keys, 0);
        keys.truncate(wanted * format.words);
        format.unscramble(&mut keys);
        Ok(keys)
    }

    /// Finds the next layer, less what is pruned, and returns its states.
    pub(super) fn step(
        &mut self,
        prune: Option<Prune>,
        budget: &Budget,
    ) -> Result<u64, Interruption> {
        let is_compacted = !self.space.is_undirected() && !self.keeps_layers;
        let compacted = if is_compacted { self.compact(budget) } else { Ok(()) };
        let outcome =
            agree(self.peers, compacted.map(|()| [])).and_then(|_| self.next_layer(prune, budget));
        if self.store.disk.as_ref().is_some_and(|disk| disk.peak.load(Relaxed) > 0) {
            self.hold.get_or_insert_with(|| budget.hold_exit());
        }
        let states = outcome.and_then(|(found, states)| {
            if states == 0 {
                self.farthest = self.first_keys()?;
            } else if self.is_stored {
                self.growth = found.keys().max(1) as f64 / self.keys().max(1) as f64;
                if self.space.is_undirected() && !self.keeps_layers {
                    self.older.clear();
                }
                self.older.append(&mut self.frontier);
                self.frontier.push(found);
            }
            Ok(states)
        });
        if !self.keeps_layers || states.is_err() {
            self.store.recount(self.older.iter().chain(&self.frontier));
        }
        states
    }
}

impl PausableSearch for FrontierSearch<'_> {
    fn bytes(&self, _: &Budget) -> u64 {
        self.store.held.load(Relaxed) + 8 * KEPT_ARENA_WORDS as u64
    }
}

impl LayerSearch for FrontierSearch<'_> {
    fn start_count(&self) -> u64 {
        self.start_count
    }

    fn advance(&mut self, budget: &Budget, spare: u64) -> Result<u64, Interruption> {
        self.step(None, &budget.less(spare))
    }

    fn count_only(&mut self) {
        self.is_stored = false;
    }

    fn keep_layers_up_to(&mut self, states: u64) {
        self.most_antipodes = Some(states);
    }

    fn farthest(&self, _: usize) -> Vec<u64> {
        self.farthest.chunks(self.store.format.words).map(&self.name).collect()
    }

    fn layout(&self) -> u64 {
        self.space.layout() ^ self.space.key_bits() as u64
    }

    /// Each record is the scrambled keys of one run: with tag 0 of an older layer, and with tag 1 of
    /// the frontier.
    fn save(&self, record: &mut Recorder) -> Result<(), Failure> {
        let mut buffers = RunBuffers::default();
        for (tag, sets) in [(0, &self.older), (1, &self.frontier)] {
            for run in sets.iter().flat_map(|set| &set.0) {
                self.store.read(run, &mut buffers).map_err(Failure::from)?;
                record(tag, &buffers.keys)?;
            }
        }
        Ok(())
    }

    fn clear(&mut self) {
        self.frontier.clear();
    }

    fn load(&mut self, tag: u64, words: &[u64], budget: &Budget) -> Result<(), Interruption> {
        if !words.len().is_multiple_of(self.store.format.words) {
            return Err(Failure::from(Refusal::Unsupported).into());
        }
        self.add_sorted(words, tag != 0, budget)
    }

    fn account(&self, layers: &mut Layers<u64>) {
        let used =
            self.store.disk.iter().map(|disk| [&disk.peak, &disk.traffic].map(|n| n.load(Relaxed)));
        layers.disk = used.into_iter().find(|[peak, _]| *peak > 0);
        layers.network_traffic = self.peers.map(|_| self.bytes_sent);
    }
}
