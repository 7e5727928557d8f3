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
    in_memory(run(puzzle, None, start, Course::to(max_depth), budget))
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

pub(super) fn run<P: Puzzle>(
    puzzle: &P,
    codec: Option<&dyn Codec<P::State>>,
    start: &P::State,
    course: Course<'_>,
    budget: &Budget,
) -> Result<Layers<P::State>, Failure> {
    let shard =
        |_| Shard { table: StateTable::new(puzzle, 0), frontier: 0..0, unexpanded: 0, most: 0 };
    let workers = rayon::current_num_threads().min(SHARDS);
    let mut search = HashSearch {
        puzzle,
        codec,
        hasher: DefaultHashBuilder::default(),
        shards: (0..SHARDS).map(shard).collect(),
        buckets: vec![vec![Vec::new(); SHARDS]; workers],
    };
    let first = &mut search.shards[search.hasher.hash_one(start) as usize % SHARDS];
    first.table.add_if_new(start.clone());
    first.frontier = 0..1;
    course.run(search, budget)
}

struct Shard<State> {
    /// Older layers, the frontier, and the next layer so far, in that order.
    table: StateTable<State>,
    frontier: Range<usize>,
    /// The first state of the frontier that has not been expanded.
    unexpanded: usize,
    /// The most states that the table has held. Their memory is not given back.
    most: usize,
}

/// Some states for each shard.
type Buckets<P> = Vec<Vec<<P as Puzzle>::State>>;

struct HashSearch<'a, P: Puzzle> {
    puzzle: &'a P,
    codec: Option<&'a dyn Codec<P::State>>,
    hasher: DefaultHashBuilder,
    shards: Vec<Shard<P::State>>,
    /// Successors not yet looked up, for each worker.
    buckets: Vec<Buckets<P>>,
}

impl<P: Puzzle> HashSearch<'_, P> {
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

    /// Empties the buckets into the shards.
    fn admit(&mut self, workers: usize, shards_per_task: usize) {
        let mut inboxes: Vec<Vec<_>> = (0..SHARDS).map(|_| Vec::new()).collect();
        for buckets in &mut self.buckets[..workers] {
            let full = inboxes.iter_mut().zip(buckets).filter(|(_, bucket)| !bucket.is_empty());
            full.for_each(|(inbox, bucket)| inbox.push(bucket));
        }
        let is_flat = self.puzzle.heap_bytes_per_state() == 0;
        let work = self.shards.par_iter_mut().zip(inboxes).with_min_len(shards_per_task);
        work.for_each(|(shard, inbox)| {
            let look_ups: usize = inbox.iter().map(|bucket| bucket.len()).sum();
            if is_flat && shard.table.len() < 8 * look_ups {
                shard.table.preload();
            }
            for bucket in inbox {
                bucket.drain(..).for_each(|state| shard.table.add_if_new(state));
            }
            shard.most = shard.most.max(shard.table.len());
        });
    }
}

impl<P: Puzzle> Stepper for HashSearch<'_, P> {
    type State = P::State;

    fn advance(&mut self, budget: &Budget, spare: u64) -> Result<u64, Halt> {
        let is_large =
            self.shards.iter().map(|shard| shard.frontier.len()).sum::<usize>() >= PARALLEL_LAYER;
        let (workers, shards_per_task) =
            if is_large { (self.buckets.len(), 1) } else { (1, SHARDS) };
        let state_bytes =
            (size_of::<P::State>() + self.puzzle.heap_bytes_per_state()).max(1) as u64;
        let bucket_bytes = (budget.memory() / 32 / self.buckets.len() as u64).min(MAX_BUCKET_BYTES);
        // Each bucket's capacity may be twice its length.
        let reserved = spare + 2 * self.buckets.len() as u64 * bucket_bytes;

        while self.shards.iter().any(|shard| shard.unexpanded < shard.frontier.end) {
            budget.check()?;
            let generated = self.expand(workers, (bucket_bytes / state_bytes).max(1) as usize);
            let states = self.shards.iter().map(|shard| shard.most).sum::<usize>() + generated;
            let needed = reserved + states as u64 * self.shards[0].table.bytes_per_state();
            budget.check_memory(needed)?;
            // A table numbers its states in 32 bits.
            u32::try_from(states / (SHARDS / 2)).map_err(|_| Stop::Memory { needed })?;
            self.admit(workers, shards_per_task);
        }

        let found: usize =
            self.shards.iter().map(|shard| shard.table.len() - shard.frontier.end).sum();
        if found > 0 {
            let is_undirected = self.puzzle.is_undirected();
            self.shards.par_iter_mut().with_min_len(shards_per_task).for_each(|shard| {
                let forgotten = if is_undirected { shard.frontier.start } else { 0 };
                shard.table.forget_first(forgotten);
                shard.frontier = shard.frontier.end - forgotten..shard.table.len();
                shard.unexpanded = shard.frontier.start;
            });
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
            for id in if tag == 0 { 0..shard.frontier.start } else { shard.frontier.clone() } {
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
