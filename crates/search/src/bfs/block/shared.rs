//! The block engine on several workers, each with some stripes of the blocks.
//!
//! In a layer, each worker packs its blocks that have just grown and sends them to the workers that
//! have their neighbours, a round at a time. What arrives flows into the spare copies at once and
//! is dropped. The layer then goes on as it does alone.
//!
//! ```text
//! batch:  for each block, its number and its states; the length of its packed form; that form
//! ```

use std::sync::Mutex;

use super::resident::BlockSearch;
use super::sample::Sample;
use super::shape::{ROUND_BYTES, Shape, Stripes};
use super::spread::spread;
use super::{Block, Divisible, Sources};
use crate::bfs::checkpoint::Part;
use crate::bfs::course::{Halt, Stepper};
use crate::bfs::peers::{Peers, gather};
use crate::bfs::{Failure, Layers};
use crate::pages::Pages;
use crate::{Budget, Stop};

/// The batches of a round for each thread and worker: small ones stay in the cache.
const BATCHES: usize = 8;
const STOPS: [Stop; 2] = [Stop::Time, Stop::Cancelled];

pub(super) struct SharedSearch<'a, S> {
    own: BlockSearch<'a, S>,
    peers: &'a dyn Peers,
    stripes: Stripes,
    /// A block for each thread to unpack into.
    buffers: Vec<Pages>,
    /// Between these two a block would wake all its neighbours.
    empty: Vec<u64>,
    full: Vec<u64>,
    bytes_sent: u64,
    all_bytes_sent: u64,
}

impl<'a, S: Divisible> SharedSearch<'a, S> {
    pub(super) fn new(space: &'a S, peers: &'a dyn Peers) -> Result<Self, Halt> {
        let (shape, rank) = (Shape::of(space), peers.rank());
        let (stripes, words) = (shape.stripes(peers.count()), space.block_words());
        let own = BlockSearch::of_share(space, |block| stripes.owner(block) == rank)?;
        let layout = [own.layout()];
        if gather(Some(peers), &layout)?.iter().any(|other| *other != layout) {
            return Err(
                Failure::Machine("the workers number the states in different ways".into()).into()
            );
        }
        let buffers = (0..rayon::current_num_threads()).map(|_| Pages::zeroed(words as u64));
        Ok(SharedSearch {
            own,
            peers,
            stripes,
            buffers: buffers.collect::<Result<_, _>>()?,
            empty: vec![0; words],
            full: vec![!0; words],
            bytes_sent: 0,
            all_bytes_sent: 0,
        })
    }

    fn batches(&mut self, blocks: &[u32]) -> Vec<(usize, Vec<u64>)> {
        let (own, stripes, empty, full) = (&self.own, self.stripes, &self.empty, &self.full);
        let (rank, workers, all) = (self.peers.rank(), self.peers.count(), Mutex::new(Vec::new()));
        let tasks = blocks.chunks(blocks.len().div_ceil(BATCHES * self.buffers.len()).max(1));
        let Ok(()) =
            spread::<_, _, std::convert::Infallible>(&mut self.buffers, tasks, |_, blocks| {
                let (mut batches, mut readers) = (vec![Vec::new(); workers], Vec::new());
                for &block in blocks {
                    let content = own.store.current(block as usize);
                    readers.clear();
                    own.space.dependents(block as usize, empty, full, |other| {
                        readers.push(stripes.owner(other))
                    });
                    readers.retain(|&reader| reader != rank);
                    readers.sort_unstable();
                    readers.dedup();
                    let Some((&first, others)) = readers.split_first() else { continue };
                    let start = batches[first].len();
                    if start == 0 {
                        batches[first].reserve(blocks.len() * (empty.len() + empty.len() / 16 + 8));
                    }
                    batches[first].extend([u64::from(block) << 32 | u64::from(content.states), 0]);
                    own.cut.packing.pack(content.words, &mut batches[first]);
                    batches[first][start + 1] = (batches[first].len() - start - 2) as u64;
                    for &other in others {
                        let [from, to] =
                            batches.get_disjoint_mut([first, other]).expect("they differ");
                        to.extend_from_slice(&from[start..]);
                    }
                }
                all.lock()
                    .expect("no holder panics")
                    .extend(batches.into_iter().enumerate().filter(|batch| !batch.1.is_empty()));
                Ok(())
            });
        all.into_inner().expect("no holder panics")
    }

    fn absorb(&mut self, batches: Vec<Vec<u64>>) {
        let (BlockSearch { space, cut, store, woken, .. }, empty) = (&mut self.own, &self.empty);
        let (space, cut, woken, inlet) = (*space, *cut, &*woken, store.inlet());
        let Ok(()) = spread::<_, _, std::convert::Infallible>(
            &mut self.buffers,
            batches.into_iter(),
            |buffer, batch| {
                let (mut rest, mut scratch, mut targets) =
                    (&batch[..], space.scratch(), Vec::new());
                while let [head, length, tail @ ..] = rest {
                    let (number, packed);
                    (number, (packed, rest)) =
                        ((head >> 32) as usize, tail.split_at(*length as usize));
                    cut.packing.unpack(packed, buffer.words());
                    let source = Block { words: buffer.words(), states: *head as u32 };
                    targets.clear();
                    space.dependents(number, empty, source.words, |target| targets.push(target));
                    targets.sort_unstable();
                    targets.dedup();
                    for &target in &targets {
                        inlet.with(target, cut.full, |before, after| {
                            woken.insert(target);
                            space.carry(
                                target,
                                before,
                                &Sources::only(number, &source),
                                after,
                                &mut scratch,
                            );
                        });
                    }
                }
                Ok(())
            },
        );
    }

    /// A worker that must stop still takes its turns, with nothing to send.
    fn exchange(&mut self, budget: &Budget) -> Result<(), Failure> {
        let grown = self.own.store.grown_blocks().to_vec();
        let per_round = (ROUND_BYTES / self.own.cut.block_bytes()).max(1) as usize;
        let wanted = gather(Some(self.peers), &[grown.len().div_ceil(per_round) as u64])?;
        let rounds = wanted.iter().map(|rounds| rounds[0] as usize).max().unwrap_or(0);
        let mut shares = grown.chunks(grown.len().div_ceil(rounds.max(1)).max(1));
        for round in 0..=rounds {
            // One round is under way while the one before is taken in.
            if round < rounds {
                let batches = self
                    .batches(shares.next().filter(|_| budget.check().is_ok()).unwrap_or_default());
                self.bytes_sent +=
                    batches.iter().map(|batch| 8 * batch.1.len() as u64).sum::<u64>();
                self.peers.post(batches);
            }
            if round > 0 {
                let batches = self.peers.collect().map_err(Failure::Machine)?;
                self.absorb(batches);
            }
        }
        Ok(())
    }
}

impl<S: Divisible> Stepper for SharedSearch<'_, S> {
    type State = S::State;

    fn advance(&mut self, budget: &Budget, _: u64) -> Result<u64, Halt> {
        self.exchange(budget)?;
        let stop = budget.check().and_then(|()| self.own.compute(S::grow_onto, budget)).err();
        let code = stop.map_or(0, |stop| 1 + u64::from(stop != STOPS[0]));
        let gained = if stop.is_none() {
            self.own.store.gained(|block| self.own.space.weight(block))
        } else {
            0
        };
        let all = gather(Some(self.peers), &[code, gained, self.bytes_sent])?;
        if let Some(stopped) = all.iter().find(|worker| worker[0] != 0) {
            return Err(stop.unwrap_or(STOPS[stopped[0] as usize - 1]).into());
        }
        self.own.store.commit();
        let found = all.iter().map(|worker| worker[1]).sum();
        self.all_bytes_sent = all.iter().map(|worker| worker[2]).sum();
        if found > 0 {
            self.own.sample = Sample::of(self.own.store.grown());
        } else {
            let samples = gather(Some(self.peers), &self.own.sample.words(self.own.space))?;
            self.own.sample = Sample::default();
            samples.iter().for_each(|words| self.own.sample.add(words));
        }
        Ok(found)
    }

    fn farthest(&self) -> Vec<S::State> {
        self.own.farthest()
    }

    fn layout(&self) -> u64 {
        self.own.layout()
    }

    fn save(&self, part: &mut Part) -> Result<(), Failure> {
        self.own.save(part)
    }

    fn clear(&mut self) {
        self.own.clear();
    }

    fn load(&mut self, tag: u64, words: &[u64], budget: &Budget) -> Result<(), Halt> {
        self.own.load(tag, words, budget)
    }

    fn account(&self, layers: &mut Layers<S::State>) {
        layers.network_traffic = Some(self.all_bytes_sent);
    }
}
