//! One pass of a layer: expand the frontier into buckets, and keep what is new in each.

use std::ops::Range;
use std::sync::Mutex;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use super::KeySpace;
use super::buckets::{Buckets, Chunk, Pool};
use super::exchange::{agree, route};
use super::schedule::Schedule;
use super::set::{Run, RunBuffers, Set, Store};
use super::sort::Sorter;
use crate::Budget;
use crate::bfs::failure::Interruption;
use crate::bfs::{Failure, Peers};
use crate::parallel::{locked, share};

/// The keys that are weighed and pruned at once.
const BATCH: usize = 2048;

/// Drops the keys that a layer is not to keep, and leaves the rest in order.
pub(super) type Prune<'a> = &'a (dyn Fn(&mut Vec<u64>) + Sync);

/// What the passes of a layer share.
pub(super) struct Layer<'a> {
    pub(super) space: &'a dyn KeySpace,
    pub(super) store: &'a Store,
    pub(super) frontier: Vec<&'a Run>,
    /// What a successor may be already, the frontier included.
    pub(super) known: Vec<&'a Set>,
    pub(super) prune: Option<Prune<'a>>,
    pub(super) is_stored: bool,
    pub(super) schedule: Schedule,
    /// The keys that are expanded at once.
    pub(super) batch: usize,
    /// The keys of a run that one task expands.
    pub(super) task: usize,
    /// The rounds in which workers exchange successors.
    pub(super) rounds: usize,
    pub(super) budget: &'a Budget,
    pub(super) states: AtomicU64,
    pub(super) expanded: AtomicU64,
    pub(super) bytes_sent: AtomicU64,
}

struct Expander<'a> {
    buckets: Buckets<'a>,
    run: RunBuffers,
    successors: Vec<u64>,
    /// For each worker, if there are others.
    batches: Vec<Vec<u64>>,
}

#[derive(Default)]
struct Merger {
    keys: Vec<u64>,
    sorter: Sorter,
    run: RunBuffers,
    plain: Vec<u64>,
}

impl Layer<'_> {
    fn expand<'p>(
        &self,
        (run, first): (&Run, usize),
        own: &mut Expander<'p>,
        pool: &Pool<'p>,
        rank: usize,
    ) -> Result<(), Interruption> {
        let (format, words) = (self.store.format, self.store.format.words);
        self.store.read(run, &mut own.run)?;
        let keys =
            &mut own.run.keys[first * words..(first + self.task).min(run.keys as usize) * words];
        format.unscramble(keys);
        for keys in keys.chunks(self.batch * words) {
            self.budget.check()?;
            own.successors.clear();
            self.space.expand(keys, &mut own.successors).map_err(Failure::from)?;
            format.scramble(&mut own.successors);
            own.buckets.select(words, &mut own.successors);
            if !own.batches.is_empty() {
                route(words, &mut own.successors, rank, &mut own.batches);
            }
            own.buckets.deal(words, &own.successors, pool)?;
        }
        self.expanded.fetch_add((keys.len() / words) as u64, Relaxed);
        Ok(())
    }

    /// Makes the successors that fall into some buckets, and gives the chunks of each.
    fn fill<'p>(
        &self,
        numbers: Range<u64>,
        pool: &Pool<'p>,
        peers: Option<&dyn Peers>,
    ) -> Result<Vec<Vec<Chunk<'p>>>, Interruption> {
        let (rank, workers) = peers.map_or((0, 0), |peers| (peers.rank(), peers.count()));
        let expander = |_| Expander {
            buckets: Buckets::new(numbers.clone(), self.schedule.bucket_bits, pool),
            run: RunBuffers::default(),
            successors: Vec::new(),
            batches: vec![Vec::new(); workers],
        };
        let mut threads = Vec::from_iter((0..self.schedule.threads).map(expander));
        let firsts = |run: &Run| (0..run.keys as usize).step_by(self.task);
        let per_round =
            self.frontier.iter().map(|run| firsts(run).len()).sum::<usize>().div_ceil(self.rounds);
        let mut tasks =
            self.frontier.iter().flat_map(|&run| firsts(run).map(move |first| (run, first)));
        let total =
            self.frontier.iter().map(|run| u64::from(run.keys)).sum::<u64>() * self.schedule.passes;
        // A worker that must stop still takes its turns, with nothing to send.
        let mut outcome = Ok(());
        for round in 0..=self.rounds {
            if round < self.rounds && outcome.is_ok() {
                outcome = share(&mut threads, tasks.by_ref().take(per_round), |own, mut tasks| {
                    tasks.try_for_each(|task| {
                        self.budget.report(
                            self.expanded.load(Relaxed),
                            Some(total),
                            "expansions",
                            None,
                        );
                        self.expand(task, own, pool, rank)
                    })
                });
            }
            let Some(peers) = peers else { break };
            if round < self.rounds {
                let batches = threads
                    .iter_mut()
                    .flat_map(|own| own.batches.iter_mut().map(std::mem::take).enumerate());
                let batches = Vec::from_iter(batches.filter(|(_, keys)| !keys.is_empty()));
                self.bytes_sent
                    .fetch_add(batches.iter().map(|to| 8 * to.1.len() as u64).sum(), Relaxed);
                peers.post(batches);
            }
            // One round is under way while the one before is taken in.
            if round > 0 {
                let batches = peers.collect().map_err(Failure::Machine)?;
                outcome = outcome.and_then(|()| {
                    share(&mut threads, batches.into_iter(), |own, mut batches| {
                        batches.try_for_each(|keys| {
                            own.buckets.deal(self.store.format.words, &keys, pool)
                        })
                    })
                });
            }
        }
        let mut chunks = Vec::from_iter(numbers.map(|_| Vec::new()));
        threads.into_iter().for_each(|own| own.buckets.hand_over(&mut chunks));
        outcome.map(|()| chunks)
    }

    /// The different keys of a bucket, in order.
    fn sort(&self, chunks: Vec<Chunk>, own: &mut Merger, pool: &Pool) -> Result<(), Interruption> {
        let Schedule { bucket_bits, chunk_words, sorted_words, .. } = self.schedule;
        let (Merger { keys, sorter, .. }, words) = (own, self.store.format.words);
        keys.clear();
        keys.reserve_exact(sorted_words);
        let mut most = sorted_words;
        for chunk in chunks {
            // Only a key with very many predecessors, or a poor estimate, makes a bucket this large.
            if keys.len() + chunk_words > most {
                sorter.sort(words, keys, bucket_bits);
                most = most.max(2 * keys.len());
                let added = 16 * ((most - sorted_words) * self.schedule.threads) as u64;
                if added > self.schedule.reserve.max(self.budget.memory() / 16) {
                    return Err(self
                        .budget
                        .out_of_memory(self.budget.memory().saturating_add(added))
                        .into());
                }
            }
            pool.take(chunk, keys)?;
        }
        sorter.sort(words, keys, bucket_bits);
        Ok(())
    }

    /// Prunes some new keys, and counts the states of those that stay.
    fn count(&self, Merger { keys, plain, .. }: &mut Merger) {
        let (format, has_classes) = (self.store.format, self.space.symmetries() > 1);
        let (mut states, mut kept) = (0, 0);
        if self.prune.is_none() && !has_classes {
            self.states.fetch_add((keys.len() / format.words) as u64, Relaxed);
            return;
        }
        for start in (0..keys.len()).step_by(BATCH * format.words) {
            plain.clear();
            plain.extend_from_slice(&keys[start..keys.len().min(start + BATCH * format.words)]);
            format.unscramble(plain);
            self.prune.inspect(|prune| prune(plain));
            states += if has_classes {
                self.space.weigh(plain)
            } else {
                (plain.len() / format.words) as u64
            };
            if self.prune.is_some() {
                format.scramble(plain);
                keys[kept..][..plain.len()].copy_from_slice(plain);
            }
            kept += plain.len();
        }
        keys.truncate(kept);
        self.states.fetch_add(states, Relaxed);
    }

    /// Adds the new keys of one pass to `found`.
    pub(super) fn pass(
        &self,
        pass: u64,
        arena: &mut [u64],
        peers: Option<&dyn Peers>,
        found: &mut Set,
    ) -> Result<(), Interruption> {
        let Layer { store, schedule, budget, .. } = self;
        let (pool, all) =
            (Pool::new(arena, schedule, store.disk.as_ref(), budget), Mutex::new(Vec::new()));
        let merged = self.fill(schedule.buckets(pass), &pool, peers).and_then(|buckets| {
            let mut threads = Vec::from_iter((0..schedule.threads).map(|_| Merger::default()));
            share(&mut threads, buckets.into_iter().enumerate(), |own, buckets| {
                for (number, chunks) in buckets {
                    budget.check()?;
                    self.sort(chunks, own, &pool)?;
                    for set in &self.known {
                        store.drop_known(&mut own.keys, set, &mut own.run)?;
                    }
                    self.count(own);
                    if self.is_stored {
                        let mut runs = Vec::new();
                        store.write(&own.keys, usize::MAX, &mut runs, &mut own.run, budget)?;
                        locked(&all).push((number, runs));
                    }
                }
                Ok(())
            })
        });
        agree(peers, merged.map(|()| []))?;
        let mut all = all.into_inner().expect("no holder panics");
        all.sort_by_key(|(number, _)| *number);
        found.0.extend(all.into_iter().flat_map(|(_, runs)| runs));
        Ok(())
    }
}
