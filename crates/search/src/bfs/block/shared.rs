//! The block engine on several workers, each with some stripes of the blocks.
//!
//! In a layer, each worker packs its blocks that have just grown and sends them to the workers that
//! have their neighbours, a round at a time. What arrives flows into the spare copies at once and
//! is dropped. The layer then goes on as it does alone.
//!
//! ```text
//! batch:  for each block, its number and its states; the length of its packed form; that form
//! ```

use std::convert::Infallible;
use std::sync::Mutex;

use super::kernel::{AnyDivisible, Step};
use super::profile::{ROUND_BYTES, Stripes};
use super::store::{BlockStore, Updates};
use super::{Block, Sources};
use crate::bfs::failure::Interruption;
use crate::bfs::peers::gather;
use crate::bfs::{Failure, Peers};
use crate::live_set::LiveSet;
use crate::pages::Pages;
use crate::parallel::{locked, share};
use crate::{Budget, Stop};

/// The batches of a round for each thread and worker: small ones stay in the cache.
const BATCHES: usize = 8;
const STOPS: [Stop; 2] = [Stop::Time, Stop::Cancelled];

/// One worker's side of the traffic.
pub(super) struct Exchange<'a> {
    space: &'a dyn AnyDivisible,
    pub(super) peers: &'a dyn Peers,
    stripes: Stripes,
    /// A block for each thread to unpack into.
    buffers: Vec<Pages>,
    /// Between these two a block would wake all its neighbours.
    empty: Vec<u64>,
    full: Vec<u64>,
    bytes_sent: u64,
    pub(super) all_bytes_sent: u64,
}

impl<'a> Exchange<'a> {
    pub(super) fn new(space: &'a dyn AnyDivisible, peers: &'a dyn Peers) -> Result<Self, Stop> {
        let geometry = space.packed_geometry();
        let (stripes, words) = (Stripes::new(&geometry, peers.count()), geometry.block_words);
        let buffers = (0..rayon::current_num_threads()).map(|_| Pages::zeroed(words as u64));
        let buffers = buffers.collect::<Result<_, _>>()?;
        let (empty, full) = (vec![0; words], vec![!0; words]);
        Ok(Self { space, peers, stripes, buffers, empty, full, bytes_sent: 0, all_bytes_sent: 0 })
    }

    /// Whether a block is this worker's.
    pub(super) fn has(&self, block: usize) -> bool {
        self.stripes.owner(block) == self.peers.rank()
    }

    fn batches(&mut self, store: &BlockStore, blocks: &[u32]) -> Vec<(usize, Vec<u64>)> {
        let Exchange { space, stripes, ref empty, ref full, .. } = *self;
        let (rank, workers, all) = (self.peers.rank(), self.peers.count(), Mutex::new(Vec::new()));
        let pack = |blocks: &[u32]| {
            let (mut batches, mut readers) = (vec![Vec::new(); workers], Vec::new());
            for &block in blocks {
                let content = store.current(block as usize);
                readers.clear();
                space.wake(block as usize, empty, full, &mut |to| readers.push(stripes.owner(to)));
                readers.retain(|&reader| reader != rank);
                readers.sort_unstable();
                readers.dedup();
                let Some((&first, others)) = readers.split_first() else { continue };
                let start = batches[first].len();
                if start == 0 {
                    batches[first].reserve(blocks.len() * (empty.len() + empty.len() / 16 + 8));
                }
                batches[first].extend([u64::from(block) << 32 | u64::from(content.states), 0]);
                store.geometry.packing.pack(content.words, &mut batches[first]);
                batches[first][start + 1] = (batches[first].len() - start - 2) as u64;
                for &other in others {
                    let [from, to] = batches.get_disjoint_mut([first, other]).expect("they differ");
                    to.extend_from_slice(&from[start..]);
                }
            }
            locked(&all).extend(batches.into_iter().enumerate().filter(|to| !to.1.is_empty()));
            Ok::<(), Infallible>(())
        };
        let tasks = blocks.chunks(blocks.len().div_ceil(BATCHES * self.buffers.len()).max(1));
        let Ok(()) = share(&mut self.buffers, tasks, |_, mut tasks| tasks.try_for_each(pack));
        all.into_inner().expect("no holder panics")
    }

    fn absorb(&mut self, batches: Vec<Vec<u64>>, store: &mut BlockStore, woken: &LiveSet) {
        let (space, empty, packing) = (self.space, &self.empty, store.geometry.packing);
        let spare_copies = store.spare_copies();
        let Ok(()) = share(&mut self.buffers, batches.into_iter(), |buffer, batches| {
            let (mut kernel, mut targets) = (space.kernel(), Vec::new());
            for batch in batches {
                let mut rest = &batch[..];
                while let [head, length, tail @ ..] = rest {
                    let (number, packed) = ((head >> 32) as usize, &tail[..*length as usize]);
                    rest = &tail[packed.len()..];
                    packing.unpack(packed, buffer.words());
                    let source = Block { words: buffer.words(), states: *head as u32 };
                    space.wake(number, empty, source.words, &mut |target| targets.push(target));
                    targets.sort_unstable();
                    targets.dedup();
                    let sources = Sources::only(number, &source);
                    for target in targets.drain(..) {
                        spare_copies.with(target, |before, after| {
                            woken.insert(target);
                            kernel(Step::Carry, target, before, &sources, after);
                        });
                    }
                }
            }
            Ok::<(), Infallible>(())
        });
    }

    /// Computes this worker's part of the next layer, and returns the size of the whole.
    pub(super) fn compute(
        &mut self,
        store: &mut BlockStore,
        woken: &mut LiveSet,
        budget: &Budget,
    ) -> Result<u64, Interruption> {
        let (space, grown) = (self.space, store.grown.clone());
        let per_round = (ROUND_BYTES / store.geometry.block_bytes()).max(1) as usize;
        let wanted = gather(Some(self.peers), &[grown.len().div_ceil(per_round) as u64])?;
        let rounds = wanted.iter().map(|rounds| rounds[0] as usize).max().unwrap_or(0);
        let mut shares = grown.chunks(grown.len().div_ceil(rounds.max(1)).max(1));
        // One round is under way while the one before is taken in.
        for round in 0..=rounds {
            if round < rounds {
                // A worker that must stop still takes its turns, with nothing to send.
                let blocks = shares.next().filter(|_| budget.check().is_ok());
                let batches = self.batches(store, blocks.unwrap_or_default());
                self.bytes_sent += batches.iter().map(|to| 8 * to.1.len() as u64).sum::<u64>();
                self.peers.post(batches);
            }
            if round > 0 {
                self.absorb(self.peers.collect().map_err(Failure::Machine)?, store, woken);
            }
        }
        let grow = |updates: Updates, woken: &LiveSet| space.grow_all_onto(updates, woken);
        let found = budget.check().and_then(|()| store.compute(woken, &grow, budget));
        let code = found.err().map_or(0, |stop| 1 + u64::from(stop != STOPS[0]));
        let all = gather(Some(self.peers), &[code, found.unwrap_or(0), self.bytes_sent])?;
        if let Some(stopped) = all.iter().find(|worker| worker[0] != 0) {
            return Err(found.err().unwrap_or(STOPS[stopped[0] as usize - 1]).into());
        }
        self.all_bytes_sent = all.iter().map(|worker| worker[2]).sum();
        Ok(all.iter().map(|worker| worker[1]).sum())
    }
}
