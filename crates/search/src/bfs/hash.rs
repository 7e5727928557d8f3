//! Breadth-first search in sharded hash tables, for any puzzle.
//!
//! A batch of the frontier is expanded into one bucket per shard, and then each shard takes in
//! its buckets. Neither step needs a lock, and the second works on a table small enough to stay
//! in cache. In an undirected graph a successor lies in the previous, the current or the next
//! layer, so older ones are dropped (Korf et al., *Frontier Search*, 2005).

use std::cell::RefCell;
use std::hash::BuildHasher;
use std::ops::Range;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use hashbrown::DefaultHashBuilder;

use super::driver::Driver;
use super::failure::Interruption;
use super::layer_search::{LayerSearch, PausableSearch, Recorder};
use super::{Engine, Failure, Layers};
use crate::parallel::share;
use crate::puzzle::{branching, state_bytes};
use crate::state_table::StateTable;
use crate::{Budget, Puzzle, Stop};

const SHARDS: usize = 256;
const RECORD_WORDS: usize = 1 << 14;
/// The bytes of successors that one worker generates before the shards take them in.
const MAX_BUCKET_BYTES: u64 = 8 << 20;
/// Below this many states, handing a layer to other threads costs more than it saves.
const PARALLEL_LAYER: usize = 2048;

/// Counts the layers around `start`, to `max_depth` if one is given.
pub fn hash<P: Puzzle>(
    puzzle: &P,
    start: &P::State,
    max_depth: Option<u64>,
    budget: &Budget,
) -> Layers<P::State> {
    hash_from(puzzle, std::slice::from_ref(start), max_depth, budget)
}

/// As [`hash()`], by the distance from the nearest of `starts`. Layer 0 holds each of them once.
pub fn hash_from<P: Puzzle>(
    puzzle: &P,
    starts: &[P::State],
    max_depth: Option<u64>,
    budget: &Budget,
) -> Layers<P::State> {
    let antipodes = NumberedStates::new();
    let search = Box::new(HashSearch::new(puzzle, starts, &antipodes, budget));
    let layers =
        Driver::in_memory(max_depth, |driver| driver.run(Engine::Hash, Ok(search), budget));
    layers.map_antipodes(|number| antipodes.get(number))
}

/// The few states that pass through code which knows them only by number.
pub(super) struct NumberedStates<State>(RefCell<Vec<State>>);

impl<State: Clone> NumberedStates<State> {
    pub(super) fn new() -> Self {
        NumberedStates(RefCell::default())
    }

    pub(super) fn add(&self, state: State) -> u64 {
        self.0.borrow_mut().push(state);
        self.0.borrow().len() as u64 - 1
    }

    pub(super) fn get(&self, number: u64) -> State {
        self.0.borrow()[number as usize].clone()
    }
}

/// Aligned so that threads which fill neighbouring shards share no cache line.
#[repr(align(128))]
struct Shard<State> {
    /// Older layers, the frontier, and the next layer so far, in that order.
    table: StateTable<State>,
    frontier: Range<usize>,
    /// How many of the oldest states no successor can be.
    obsolete: usize,
    /// The first state of the frontier that has not been expanded.
    unexpanded: usize,
    /// The most states that the table has held. Their memory is not given back.
    most: usize,
}

pub(super) struct HashSearch<'a, P: Puzzle> {
    puzzle: &'a P,
    /// How a checkpoint stores a state.
    pub(super) to_bytes: fn(&P, &P::State) -> Option<Vec<u8>>,
    pub(super) from_bytes: fn(&P, &[u8]) -> Option<P::State>,
    antipodes: &'a NumberedStates<P::State>,
    hasher: DefaultHashBuilder,
    shards: Vec<Shard<P::State>>,
    /// Successors not yet looked up, for each worker and each shard.
    buckets: Vec<Vec<Vec<P::State>>>,
    /// How many successors there were when the buckets were last filled, until all are looked up.
    waiting: usize,
    /// The bytes of one state's successors, by which a worker may pass its batch.
    overshoot: u64,
}

impl<State> Shard<State> {
    /// Fails before work on a shard that could be long, once the budget has ended.
    fn check(&self, budget: &Budget) -> Result<(), Stop> {
        if self.most > PARALLEL_LAYER { budget.check() } else { Ok(()) }
    }
}

impl<'a, P: Puzzle> HashSearch<'a, P> {
    pub(super) fn new(
        puzzle: &'a P,
        starts: &[P::State],
        antipodes: &'a NumberedStates<P::State>,
        budget: &Budget,
    ) -> Self {
        let shard = |_| Shard {
            table: StateTable::new(puzzle, budget),
            frontier: 0..0,
            obsolete: 0,
            unexpanded: 0,
            most: 0,
        };
        let workers = rayon::current_num_threads().min(SHARDS);
        let mut search = HashSearch {
            puzzle,
            to_bytes: |_, _| None,
            from_bytes: |_, _| None,
            antipodes,
            hasher: DefaultHashBuilder::default(),
            shards: (0..SHARDS).map(shard).collect(),
            buckets: vec![vec![Vec::new(); SHARDS]; workers],
            waiting: 0,
            overshoot: state_bytes(puzzle, starts.first().map_or(0, |s| branching(puzzle, s))),
        };
        starts.iter().for_each(|start| search.add_known(start.clone(), true));
        search
    }

    /// Adds a state of the frontier or, before all of those, of an older layer.
    fn add_known(&mut self, state: P::State, is_frontier: bool) {
        let shard = &mut self.shards[self.hasher.hash_one(&state) as usize % SHARDS];
        shard.table.add_if_new(state);
        shard.most = shard.table.len();
        shard.unexpanded = if is_frontier { shard.unexpanded } else { shard.most };
        shard.frontier = shard.unexpanded..shard.most;
    }

    /// The most states that it has held, and those that wait in the buckets.
    fn most_states(&self) -> usize {
        self.shards.iter().map(|shard| shard.most).sum::<usize>() + self.waiting
    }

    /// The bytes of successors that one worker generates at a time.
    fn bucket_bytes(&self, budget: &Budget) -> u64 {
        (budget.memory() / 32 / self.buckets.len() as u64).min(MAX_BUCKET_BYTES)
    }

    /// Has each worker expand its shards until it has `batch` successors. Returns their total.
    fn expand(&mut self, workers: usize, batch: usize) -> Result<usize, Stop> {
        let (puzzle, hasher, total) = (self.puzzle, &self.hasher, AtomicUsize::new(0));
        let tasks = self.shards.chunks_mut(SHARDS.div_ceil(workers)).zip(&mut self.buckets);
        share(&mut vec![(); workers], tasks, |(), tasks| {
            for (shards, buckets) in tasks {
                let (buckets, mut generated) = (&mut buckets[..SHARDS], 0);
                for shard in shards {
                    while shard.unexpanded < shard.frontier.end && generated < batch {
                        puzzle.successors(shard.table.state(shard.unexpanded as u32), |_, next| {
                            buckets[hasher.hash_one(&next) as usize % SHARDS].push(next);
                            generated += 1;
                        });
                        shard.unexpanded += 1;
                    }
                }
                total.fetch_add(generated, Relaxed);
            }
            Ok(())
        })
        .map(|()| total.into_inner())
    }

    /// Empties the buckets into the shards. Those all grow at about the same time, so this can be
    /// long, and a stop leaves the rest in the buckets.
    fn admit(&mut self, workers: usize, budget: &Budget) -> Result<(), Stop> {
        let mut inboxes: Vec<Vec<_>> = (0..SHARDS).map(|_| Vec::new()).collect();
        for buckets in &mut self.buckets[..workers] {
            let full = inboxes.iter_mut().zip(buckets).filter(|(_, bucket)| !bucket.is_empty());
            full.for_each(|(inbox, bucket)| inbox.push(bucket));
        }
        let (is_flat, size) = (self.puzzle.heap_bytes_per_state() == 0, shards_per_task(workers));
        let tasks = self.shards.chunks_mut(size).zip(inboxes.chunks_mut(size));
        share(&mut vec![(); workers], tasks, |(), tasks| {
            for (shards, inboxes) in tasks {
                for (shard, inbox) in shards.iter_mut().zip(inboxes) {
                    shard.check(budget)?;
                    let look_ups: usize = inbox.iter().map(|bucket| bucket.len()).sum();
                    if is_flat && shard.table.len() < 8 * look_ups {
                        shard.table.preload();
                    }
                    for bucket in inbox {
                        bucket.drain(..).for_each(|state| shard.table.add_if_new(state));
                    }
                    shard.most = shard.most.max(shard.table.len());
                }
            }
            Ok(())
        })
    }

    fn forget_obsolete(&mut self, workers: usize, budget: &Budget) -> Result<(), Stop> {
        let tasks = self.shards.chunks_mut(shards_per_task(workers));
        share(&mut vec![(); workers], tasks, |(), tasks| {
            tasks.flatten().try_for_each(|shard| {
                shard.check(budget)?;
                let count = std::mem::take(&mut shard.obsolete);
                shard.table.forget_first(count);
                shard.frontier = shard.frontier.start - count..shard.frontier.end - count;
                shard.unexpanded -= count;
                Ok(())
            })
        })
    }
}

/// Several workers take many small tasks, so that they finish together.
fn shards_per_task(workers: usize) -> usize {
    if workers == 1 { SHARDS } else { SHARDS.div_ceil(32 * workers) }
}

impl<P: Puzzle> PausableSearch for HashSearch<'_, P> {
    fn bytes(&self, budget: &Budget) -> u64 {
        // Each bucket's capacity may be twice its length.
        self.buckets.len() as u64 * (2 * self.bucket_bytes(budget) + self.overshoot)
            + self.most_states() as u64 * self.shards[0].table.bytes_per_state()
    }
}

impl<P: Puzzle> LayerSearch for HashSearch<'_, P> {
    fn start_count(&self) -> u64 {
        self.most_states() as u64
    }

    fn advance(&mut self, budget: &Budget, spare: u64) -> Result<u64, Interruption> {
        let frontier: usize = self.shards.iter().map(|shard| shard.frontier.len()).sum();
        let workers = if frontier >= PARALLEL_LAYER { self.buckets.len() } else { 1 };
        let batch = (self.bucket_bytes(budget) / state_bytes(self.puzzle, 1)).max(1) as usize;

        self.forget_obsolete(workers, budget)?;
        while self.waiting > 0 || self.shards.iter().any(|s| s.unexpanded < s.frontier.end) {
            budget.check()?;
            if self.waiting == 0 {
                budget.check_memory(spare + self.bytes(budget))?;
                self.waiting = self.expand(workers, batch)?;
            }
            let needed = spare + self.bytes(budget);
            budget.check_memory(needed)?;
            // A table numbers its states in 32 bits.
            u32::try_from(self.most_states() / (SHARDS / 2))
                .map_err(|_| Stop::Memory { needed })?;
            self.admit(workers, budget)?;
            self.waiting = 0;
        }

        let found: usize =
            self.shards.iter().map(|shard| shard.table.len() - shard.frontier.end).sum();
        if found > 0 {
            for shard in &mut self.shards {
                shard.obsolete = if self.puzzle.is_undirected() { shard.frontier.start } else { 0 };
                shard.frontier = shard.frontier.end..shard.table.len();
                shard.unexpanded = shard.frontier.start;
            }
        }
        Ok(found as u64)
    }

    fn farthest(&self, wanted: usize) -> Vec<u64> {
        // The least ones, because the order of the shards changes from run to run.
        let mut least: Vec<&P::State> = Vec::new();
        for shard in &self.shards {
            least.extend(shard.frontier.clone().map(|id| shard.table.state(id as u32)));
            if least.len() > wanted {
                least.select_nth_unstable(wanted);
                least.truncate(wanted);
            }
        }
        least.sort_unstable();
        least.into_iter().map(|state| self.antipodes.add(state.clone())).collect()
    }

    fn layout(&self) -> u64 {
        0
    }

    /// Records with tag 0 hold the older layers, and then those with tag 1 the frontier.
    fn save(&self, record: &mut Recorder) -> Result<(), Failure> {
        for tag in 0..2 {
            for shard in &self.shards {
                let older = shard.obsolete..shard.frontier.start;
                let ids = if tag == 0 { older } else { shard.frontier.clone() };
                let to_bytes = |id| (self.to_bytes)(self.puzzle, shard.table.state(id as u32));
                write_states(tag, &mut ids.map(to_bytes), record)?;
            }
        }
        Ok(())
    }

    fn clear(&mut self) {
        for shard in &mut self.shards {
            shard.table.forget_first(shard.table.len());
            shard.frontier = 0..0;
        }
    }

    fn load(&mut self, tag: u64, mut words: &[u64], budget: &Budget) -> Result<(), Interruption> {
        while let Some(bytes) = read_state(&mut words) {
            let foreign =
                || Failure::Checkpoint("the checkpoint holds a state of another puzzle".into());
            self.add_known((self.from_bytes)(self.puzzle, &bytes).ok_or_else(foreign)?, tag != 0);
        }
        Ok(budget.check_memory(self.shards.iter().map(|shard| shard.table.bytes()).sum())?)
    }
}

/// Each state is its length in bytes, and those bytes in whole words.
fn write_states(
    tag: u64,
    states: &mut dyn Iterator<Item = Option<Vec<u8>>>,
    record: &mut Recorder,
) -> Result<(), Failure> {
    let mut words = Vec::new();
    for bytes in states {
        let mut bytes =
            bytes.ok_or_else(|| Failure::Checkpoint("a state cannot be stored".into()))?;
        words.push(bytes.len() as u64);
        bytes.resize(bytes.len().next_multiple_of(8), 0);
        words.extend(bytes.as_chunks().0.iter().map(|word| u64::from_le_bytes(*word)));
        if words.len() >= RECORD_WORDS {
            record(tag, &std::mem::take(&mut words))?;
        }
    }
    if words.is_empty() { Ok(()) } else { record(tag, &words) }
}

fn read_state(words: &mut &[u64]) -> Option<Vec<u8>> {
    let (length, own) = (*words.split_off_first()? as usize, *words);
    *words = &own[length.div_ceil(8)..];
    Some(own.iter().flat_map(|word| word.to_le_bytes()).take(length).collect())
}
