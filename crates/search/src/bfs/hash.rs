//! Breadth-first search in sharded hash tables, for any puzzle.
//!
//! A batch of the frontier is expanded into one bucket per shard, and then each shard takes in
//! its buckets. Neither step needs a lock, and the second works on tables small enough to stay
//! in cache. In an undirected graph a successor lies in the previous, the current or the next
//! layer, so older ones are dropped (Korf et al., *Frontier Search*, 2005).

use std::hash::BuildHasher;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use hashbrown::{DefaultHashBuilder, HashTable, hash_table::Entry};
use rayon::prelude::*;

use super::{ANTIPODES, Layers, Stepper, run};
use crate::{Budget, Puzzle, Stop};

const SHARDS: usize = 256;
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
    let hasher = DefaultHashBuilder::default();
    let mut frontier: Vec<_> = (0..SHARDS).map(|_| HashTable::new()).collect();
    let hash = hasher.hash_one(start);
    frontier[shard_of(hash)].insert_unique(hash, start.clone(), |state| hasher.hash_one(state));
    let shards = (0..SHARDS).map(|_| Shard { behind: HashTable::new(), next: HashTable::new() });
    let workers = rayon::current_num_threads().min(SHARDS);
    let buckets = vec![vec![Vec::new(); SHARDS]; workers];
    let search = HashSearch { puzzle, hasher, frontier, shards: shards.collect(), buckets };
    run(search, max_depth, budget)
}

/// Uses bits that hashbrown does not: it takes the lowest ones and the top seven.
fn shard_of(hash: u64) -> usize {
    (hash >> 48) as usize % SHARDS
}

/// Reads a table from end to end if `look_ups` would touch most of it anyway. Memory streams in
/// many times faster than it answers one miss at a time.
fn preload<State: Eq>(table: &HashTable<State>, look_ups: usize) {
    if let Some(any) = table.iter().next().filter(|_| table.len() < 4 * look_ups) {
        std::hint::black_box(
            table.iter().fold(0, |count, state| count + usize::from(state == any)),
        );
    }
}

struct Shard<State> {
    /// The previous layer, or every earlier one if the graph is directed.
    behind: HashTable<State>,
    next: HashTable<State>,
}

struct HashSearch<'a, P: Puzzle> {
    puzzle: &'a P,
    hasher: DefaultHashBuilder,
    frontier: Vec<HashTable<P::State>>,
    shards: Vec<Shard<P::State>>,
    /// Successors not yet looked up, by worker and then by shard.
    buckets: Vec<Vec<Vec<P::State>>>,
}

/// The bytes held, charged before they are allocated.
struct Meter<'a> {
    held: AtomicU64,
    budget: &'a Budget,
    heap_per_state: u64,
}

impl Meter<'_> {
    fn table_bytes<State>(&self, table: &HashTable<State>) -> u64 {
        table.allocation_size() as u64 + table.capacity() as u64 * self.heap_per_state
    }

    /// Makes room for one more state. The old allocation stays charged until the layer ends,
    /// since the allocator may keep it.
    #[inline]
    fn make_room<State>(
        &self,
        table: &mut HashTable<State>,
        rehash: impl Fn(&State) -> u64,
    ) -> Result<(), Stop> {
        if table.len() == table.capacity() {
            let growth = self.table_bytes(table) + table.allocation_size() as u64;
            self.budget.check_memory(self.held.fetch_add(growth, Relaxed) + growth)?;
            table.reserve(1, rehash);
        }
        Ok(())
    }
}

impl<P: Puzzle> HashSearch<'_, P> {
    /// Fills `next` in every shard with the successors of the frontier that are new.
    fn expand(&mut self, meter: &Meter, bucket_bytes: u64) -> Result<(), Stop> {
        let Self { puzzle, hasher, frontier, shards, buckets } = self;
        let (puzzle, hasher, frontier) = (&**puzzle, &*hasher, &*frontier);
        let parallel = frontier.iter().map(HashTable::len).sum::<usize>() >= PARALLEL_LAYER;
        let workers = if parallel { buckets.len() } else { 1 };
        let state_bytes = size_of::<P::State>() as u64 + meter.heap_per_state;
        let batch = (bucket_bytes / state_bytes.max(1)).max(1);
        let mut unexpanded: Vec<_> = (0..workers)
            .map(|worker| frontier.iter().skip(worker).step_by(workers).flatten().peekable())
            .collect();
        let grain = if parallel { 1 } else { SHARDS };
        while unexpanded.iter_mut().any(|states| states.peek().is_some()) {
            meter.budget.check()?;
            let work = unexpanded.par_iter_mut().zip(&mut buckets[..workers]);
            work.for_each(|(states, buckets)| {
                let mut generated = 0;
                for state in states {
                    puzzle.successors(state, |_, next| {
                        buckets[shard_of(hasher.hash_one(&next))].push(next);
                        generated += 1;
                    });
                    if generated >= batch {
                        break;
                    }
                }
            });
            let mut inboxes: Vec<Vec<_>> = (0..SHARDS).map(|_| Vec::new()).collect();
            for buckets in &mut buckets[..workers] {
                for (inbox, bucket) in inboxes.iter_mut().zip(buckets) {
                    if !bucket.is_empty() {
                        inbox.push(bucket);
                    }
                }
            }
            let work = shards.par_iter_mut().zip(frontier).zip(inboxes).with_min_len(grain);
            work.try_for_each(|((shard, current), inbox)| {
                if meter.heap_per_state == 0 {
                    let look_ups = inbox.iter().map(|bucket| bucket.len()).sum();
                    [current, &shard.behind, &shard.next]
                        .into_iter()
                        .for_each(|t| preload(t, look_ups));
                }
                let mut arrivals = inbox.into_iter().flat_map(|bucket| bucket.drain(..));
                arrivals.try_for_each(|state| shard.admit(state, current, hasher, meter))
            })?;
        }
        Ok(())
    }

    /// Makes `next` the frontier.
    fn shift_layers(&mut self, meter: &Meter) -> Result<(), Stop> {
        let rehash = |state: &P::State| self.hasher.hash_one(state);
        let undirected = self.puzzle.is_undirected();
        let size: usize = self.frontier.iter().map(HashTable::len).sum();
        let grain = if size >= PARALLEL_LAYER { 1 } else { SHARDS };
        let work = self.shards.par_iter_mut().zip(&mut self.frontier).with_min_len(grain);
        work.try_for_each(|(shard, current)| {
            std::mem::swap(current, &mut shard.next);
            if undirected {
                std::mem::swap(&mut shard.behind, &mut shard.next);
                shard.next.clear();
                return Ok(());
            }
            shard.next.drain().try_for_each(|state| {
                meter.make_room(&mut shard.behind, rehash)?;
                shard.behind.insert_unique(rehash(&state), state, rehash);
                Ok(())
            })
        })
    }
}

impl<State: Eq + std::hash::Hash> Shard<State> {
    #[inline]
    fn admit(
        &mut self,
        state: State,
        current: &HashTable<State>,
        hasher: &DefaultHashBuilder,
        meter: &Meter,
    ) -> Result<(), Stop> {
        let rehash = |state: &State| hasher.hash_one(state);
        let hash = rehash(&state);
        let same = |other: &State| *other == state;
        if current.find(hash, same).is_none() && self.behind.find(hash, same).is_none() {
            meter.make_room(&mut self.next, rehash)?;
            if let Entry::Vacant(slot) = self.next.entry(hash, same, rehash) {
                slot.insert(state);
            }
        }
        Ok(())
    }
}

impl<P: Puzzle> Stepper for HashSearch<'_, P> {
    type State = P::State;

    fn advance(&mut self, budget: &Budget, spare: u64) -> Result<u64, Stop> {
        let workers = self.buckets.len() as u64;
        let bucket_bytes = (budget.memory() / 32 / workers).min(MAX_BUCKET_BYTES);
        let heap_per_state = self.puzzle.heap_bytes_per_state() as u64;
        let mut meter = Meter { held: AtomicU64::new(0), budget, heap_per_state };
        let tables = self.shards.iter().flat_map(|shard| [&shard.behind, &shard.next]);
        let table_bytes: u64 = tables.chain(&self.frontier).map(|t| meter.table_bytes(t)).sum();
        // A bucket's capacity may be twice its length.
        *meter.held.get_mut() = spare + table_bytes + 2 * workers * bucket_bytes;
        budget.check_memory(*meter.held.get_mut())?;

        self.expand(&meter, bucket_bytes)?;
        let count = self.shards.iter().map(|shard| shard.next.len() as u64).sum();
        if count > 0 {
            self.shift_layers(&meter)?;
        }
        Ok(count)
    }

    fn farthest(&self) -> Vec<P::State> {
        // The least ones, because the order of a hash table changes from run to run.
        let mut least: Vec<&P::State> = Vec::new();
        for state in self.frontier.iter().flatten() {
            least.insert(least.partition_point(|kept| *kept < state), state);
            least.truncate(ANTIPODES);
        }
        least.into_iter().cloned().collect()
    }
}
