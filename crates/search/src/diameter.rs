//! The true diameter: the greatest distance over all pairs of states.

use std::sync::Mutex;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use rayon::prelude::*;

use crate::parallel::locked;
use crate::{Budget, Graph, Stop, Sweep};

/// The greatest distance found between two nodes of a [`Graph`].
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Diameter {
    /// The distance from `from` to `to`: the diameter, or a lower bound if `stopped` is set.
    pub distance: u32,
    /// The first node of the witness.
    pub from: u32,
    /// The second node of the witness.
    pub to: u32,
    /// The limit that kept some sources from being searched.
    pub stopped: Option<Stop>,
}

impl<State: Sync> Graph<State> {
    /// The greatest distance from any of `sources` to a node that it reaches.
    ///
    /// That is the graph's diameter if `sources` has a node of every symmetry class. Which of several
    /// witnesses is returned does not depend on the number of threads.
    pub fn diameter(&self, sources: &[u32], budget: &Budget) -> Diameter {
        let first = sources.first().copied().unwrap_or(0);
        let best = Mutex::new(Diameter { distance: 0, from: first, to: first, stopped: None });
        let preference = |d: &Diameter| (d.distance, std::cmp::Reverse((d.from, d.to)));
        let batches: Vec<_> = sources.chunks(Sweep::<State>::WIDTH).collect();
        let (next_batch, done) = (AtomicU64::new(0), AtomicU64::new(0));
        let sweep_bytes = Sweep::search_memory(self);
        let affordable = budget.less(self.memory()).memory() / sweep_bytes;
        let workers = affordable.min(rayon::current_num_threads().min(batches.len()) as u64);

        let outcome = budget.check_memory(self.memory() + sweep_bytes).and_then(|()| {
            (0..workers).into_par_iter().try_for_each(|_| {
                let mut sweep = Sweep::new(self);
                while let Some(batch) = batches.get(next_batch.fetch_add(1, Relaxed) as usize) {
                    let mut farthest = None;
                    sweep.run(batch, budget, |distance, nodes, masks| {
                        let least = nodes.iter().zip(masks).min_by_key(|(node, _)| **node);
                        farthest = least.map(|(&to, &mask)| (distance, to, mask));
                    })?;
                    let (distance, to, mask) = farthest.expect("a batch has a source");
                    let lane =
                        (0..batch.len()).find(|&lane| mask.has(lane)).expect("one got there");
                    let found = Diameter { distance, from: batch[lane], to, stopped: None };
                    let mut best = locked(&best);
                    *best = std::cmp::max_by_key(*best, found, preference);
                    let done = done.fetch_add(batch.len() as u64, Relaxed) + batch.len() as u64;
                    budget.report(done, Some(sources.len() as u64), "sources", None);
                }
                Ok(())
            })
        });
        Diameter { stopped: outcome.err(), ..best.into_inner().expect("no holder panics") }
    }
}
