//! Breadth-first search in sharded hash tables, for any puzzle.
//!
//! A batch of the frontier is expanded into one bucket per shard, and then each shard takes in
//! its buckets. Neither step needs a lock, and the second works on a table small enough to stay
//! in cache. In an undirected graph a successor lies in the previous, the current or the next
//! layer, so older ones are dropped (Korf et al., *Frontier Search*, 2005).

use std::hash::BuildHasher;
use std::ops::Range;

use hashbrown::DefaultHashBuilder;
use rayon::prelude::*;

use super::checkpoint::Part;
use super::course::{Course, Halt, Stepper, in_memory};
use super::{ANTIPODES, Failure, Layers, Tiered};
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
    let mut search = HashSearch::new(puzzle, None, starts, budget);
    let (mut course, mut counts) = (Course::to(max_depth), vec![search.most_states() as u64]);
    let end = course.advance(&mut search, &mut counts, budget);
    in_memory(end.and_then(|end| course.finish(search, counts, end)))
}

/// How states are written in a checkpoint.
pub(super) trait Codec<State>: Sync {
    fn write(&self, state: &State) -> Option<Vec<u8>>;
    fn read(&self, bytes: &[u8]) -> Option<State>;
}

impl<P: Tiered> Codec<P::State> for P {
    fn write(&self, state: &P::State) -> Option<Vec<u8>> {
        self.state_to_bytes(state)
    }

    fn read(&self, bytes: &[u8]) -> Option<P::State> {
        self.state_from_bytes(bytes)
    }
}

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

/// Some states for each shard.
type Buckets<P> = Vec<Vec<<P as Puzzle>::State>>;

pub(super) struct HashSearch<'a, P: Puzzle> {
    puzzle: &'a P,
    codec: Option<&'a dyn Codec<P::State>>,
    hasher: DefaultHashBuilder,
    shards: Vec<Shard<P::State>>,
    /// Successors not yet looked up, for each worker.
    buckets: Vec<Buckets<P>>,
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
        codec: Option<&'a dyn Codec<P::State>>,
        starts: &[P::State],
        budget: &Budget,
    ) -> Self {
        let shard = |_| Shard {
            table: StateTable::new(puzzle, 0, budget),
            frontier: 0..0,
            obsolete: 0,
            unexpanded: 0,
            most: 0,
        };
        let workers = rayon::current_num_threads().min(SHARDS);
        let mut search = HashSearch {
            puzzle,
            codec,
            hasher: DefaultHashBuilder::default(),
            shards: (0..SHARDS).map(shard).collect(),
            buckets: vec![vec![Vec::new(); SHARDS]; workers],
            waiting: 0,
            overshoot: state_bytes(puzzle, starts.first().map_or(0, |s| branching(puzzle, s))),
        };
        for start in starts {
            let shard = &mut search.shards[search.hasher.hash_one(start) as usize % SHARDS];
            shard.table.add_if_new(start.clone());
            shard.most = shard.table.len();
            shard.frontier = 0..shard.most;
        }
        search
    }

    /// The most states that it has held, and those that wait in the buckets.
    fn most_states(&self) -> usize {
        self.shards.iter().map(|shard| shard.most).sum::<usize>() + self.waiting
    }

    /// The bytes of successors that one worker generates at a time.
    fn bucket_bytes(&self, budget: &Budget) -> u64 {
        (budget.memory() / 32 / self.buckets.len() as u64).min(MAX_BUCKET_BYTES)
    }

    /// The memory that it holds, on the safe side.
    pub(super) fn bytes(&self, budget: &Budget) -> u64 {
        // Each bucket's capacity may be twice its length.
        self.buckets.len() as u64 * (2 * self.bucket_bytes(budget) + self.overshoot)
            + self.most_states() as u64 * self.shards[0].table.bytes_per_state()
    }

    /// Has each worker expand its shards until it has `batch` successors. Returns their total.
    fn expand(&mut self, workers: usize, batch: usize) -> usize {
        let (puzzle, hasher) = (self.puzzle, &self.hasher);
        let work = self.shards.par_chunks_mut(SHARDS.div_ceil(workers)).zip(&mut self.buckets);
        let expand = |(shards, buckets): (&mut [Shard<P::State>], &mut Buckets<P>)| {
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
            generated
        };
        work.map(expand).sum()
    }

    /// Empties the buckets into the shards. Those all grow at about the same time, so this can be
    /// long, and a stop leaves the rest in the buckets.
    fn admit(
        &mut self,
        workers: usize,
        shards_per_task: usize,
        budget: &Budget,
    ) -> Result<(), Stop> {
        let mut inboxes: Vec<Vec<_>> = (0..SHARDS).map(|_| Vec::new()).collect();
        for buckets in &mut self.buckets[..workers] {
            let full = inboxes.iter_mut().zip(buckets).filter(|(_, bucket)| !bucket.is_empty());
            full.for_each(|(inbox, bucket)| inbox.push(bucket));
        }
        let is_flat = self.puzzle.heap_bytes_per_state() == 0;
        let work = self.shards.par_iter_mut().zip(inboxes).with_min_len(shards_per_task);
        work.try_for_each(|(shard, inbox)| {
            shard.check(budget)?;
            let look_ups: usize = inbox.iter().map(|bucket| bucket.len()).sum();
            if is_flat && shard.table.len() < 8 * look_ups {
                shard.table.preload();
            }
            for bucket in inbox {
                bucket.drain(..).for_each(|state| shard.table.add_if_new(state));
            }
            shard.most = shard.most.max(shard.table.len());
            Ok(())
        })
    }

    fn forget_obsolete(&mut self, shards_per_task: usize, budget: &Budget) -> Result<(), Stop> {
        self.shards.par_iter_mut().with_min_len(shards_per_task).try_for_each(|shard| {
            shard.check(budget)?;
            let count = std::mem::take(&mut shard.obsolete);
            shard.table.forget_first(count);
            shard.frontier = shard.frontier.start - count..shard.frontier.end - count;
            shard.unexpanded -= count;
            Ok(())
        })
    }
}

impl<P: Puzzle> Stepper for HashSearch<'_, P> {
    type State = P::State;

    /// After a stop, another call goes on where this one left off.
    fn advance(&mut self, budget: &Budget, spare: u64) -> Result<u64, Halt> {
        let is_large =
            self.shards.iter().map(|shard| shard.frontier.len()).sum::<usize>() >= PARALLEL_LAYER;
        let (workers, shards_per_task) =
            if is_large { (self.buckets.len(), 1) } else { (1, SHARDS) };
        let batch = (self.bucket_bytes(budget) / state_bytes(self.puzzle, 1)).max(1) as usize;

        self.forget_obsolete(shards_per_task, budget)?;
        while self.waiting > 0 || self.shards.iter().any(|s| s.unexpanded < s.frontier.end) {
            budget.check()?;
            if self.waiting == 0 {
                budget.check_memory(spare + self.bytes(budget))?;
                self.waiting = self.expand(workers, batch);
            }
            let needed = spare + self.bytes(budget);
            budget.check_memory(needed)?;
            // A table numbers its states in 32 bits.
            u32::try_from(self.most_states() / (SHARDS / 2))
                .map_err(|_| Stop::Memory { needed })?;
            self.admit(workers, shards_per_task, budget)?;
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

    fn farthest(&self) -> Vec<P::State> {
        // The least ones, because the order of the shards changes from run to run.
        let mut least: Vec<&P::State> = Vec::new();
        for shard in &self.shards {
            for state in shard.frontier.clone().map(|id| shard.table.state(id as u32)) {
                least.insert(least.partition_point(|kept| *kept < state), state);
                least.truncate(ANTIPODES);
            }
        }
        least.into_iter().cloned().collect()
    }

    fn layout(&self) -> u64 {
        0
    }

    /// Records with tag 0 hold the older layers, and then those with tag 1 the frontier. Each state
    /// is its length in bytes, and those bytes in whole words.
    fn save(&self, part: &mut Part) -> Result<(), Failure> {
        let mut words = Vec::new();
        for (tag, shard) in (0..2).flat_map(|tag| self.shards.iter().map(move |shard| (tag, shard)))
        {
            let older = shard.obsolete..shard.frontier.start;
            for id in if tag == 0 { older } else { shard.frontier.clone() } {
                let bytes = self.codec.and_then(|codec| codec.write(shard.table.state(id as u32)));
                let mut bytes =
                    bytes.ok_or_else(|| Failure::Checkpoint("a state cannot be stored".into()))?;
                words.push(bytes.len() as u64);
                bytes.resize(bytes.len().next_multiple_of(8), 0);
                words.extend(bytes.as_chunks().0.iter().map(|word| u64::from_le_bytes(*word)));
                if words.len() >= RECORD_WORDS {
                    part.record(tag, &std::mem::take(&mut words))?;
                }
            }
            if !words.is_empty() {
                part.record(tag, &std::mem::take(&mut words))?;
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

    fn load(&mut self, tag: u64, mut words: &[u64], budget: &Budget) -> Result<(), Halt> {
        while let [length, rest @ ..] = words {
            let own;
            (own, words) = rest.split_at((*length as usize).div_ceil(8));
            let bytes: Vec<u8> =
                own.iter().flat_map(|word| word.to_le_bytes()).take(*length as usize).collect();
            let state = self.codec.and_then(|codec| codec.read(&bytes));
            let state = state.ok_or_else(|| {
                Failure::Checkpoint("the checkpoint holds a state of another puzzle".into())
            })?;
            let shard = &mut self.shards[self.hasher.hash_one(&state) as usize % SHARDS];
            shard.table.add_if_new(state);
            shard.most = shard.table.len();
            shard.unexpanded = if tag == 0 { shard.most } else { shard.unexpanded };
            shard.frontier = shard.unexpanded..shard.most;
        }
        Ok(budget.check_memory(self.shards.iter().map(|shard| shard.table.bytes()).sum())?)
    }
}
