//! The true diameter: the greatest distance over all pairs of states.

use std::collections::BTreeMap;
use std::sync::Mutex;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use rayon::prelude::*;

use crate::multi_source::Mask;
use crate::parallel::locked;
use crate::wide::with_wide_registers;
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
    /// The least that any source has for its greatest distance.
    pub radius: u32,
    /// The distances from each source to all that it reaches, each source as often as its weight.
    pub total: u128,
    /// The number of those distances.
    pub pairs: u128,
    /// The limit that kept some sources from being searched.
    pub stopped: Option<Stop>,
}

/// The sources that are in any of the masks, and the sum of the masks' sizes.
#[inline(always)]
fn tally(masks: &[Mask]) -> (usize, u128) {
    let (mut any, mut count) = (Mask::default(), 0);
    for mask in masks {
        any.add(mask);
        count += u64::from(mask.count());
    }
    (any.count() as usize, count.into())
}

impl<State: Sync> Graph<State> {
    /// The greatest distance from any of `sources` to a node that it reaches.
    ///
    /// That is the graph's diameter if `sources` has a node of every symmetry class. Which of several
    /// witnesses is returned does not depend on the number of threads.
    pub fn diameter(&self, sources: &[u32], budget: &Budget) -> Diameter {
        self.weighted_diameter(&Vec::from_iter(sources.iter().map(|&source| (source, 1))), budget)
    }

    /// The same for sources that each have a weight, such as the size of their symmetry class.
    pub fn weighted_diameter(&self, sources: &[(u32, u64)], budget: &Budget) -> Diameter {
        let mut by_weight = BTreeMap::<u64, Vec<u32>>::new();
        sources.iter().for_each(|&(node, weight)| by_weight.entry(weight).or_default().push(node));
        let first = sources.first().map_or(0, |source| source.0);
        let (radius, total, pairs) = (u32::MAX, 0, 0);
        let best =
            Diameter { distance: 0, from: first, to: first, radius, total, pairs, stopped: None };
        let best = Mutex::new(best);
        let preference = |d: &Diameter| (d.distance, std::cmp::Reverse((d.from, d.to)));
        let batches = by_weight.iter().flat_map(|(&weight, nodes)| {
            nodes.chunks(Sweep::<State>::WIDTH).map(move |batch| (batch, u128::from(weight)))
        });
        let batches: Vec<_> = batches.collect();
        let (next_batch, done) = (AtomicU64::new(0), AtomicU64::new(0));
        let sweep_bytes = Sweep::search_memory(self);
        let affordable = budget.less(self.memory()).memory() / sweep_bytes;
        let workers = affordable.min(rayon::current_num_threads().min(batches.len()) as u64);

        let outcome = budget.check_memory(self.memory() + sweep_bytes).and_then(|()| {
            (0..workers).into_par_iter().try_for_each(|_| {
                let mut sweep = Sweep::new(self);
                while let Some(&(batch, weight)) =
                    batches.get(next_batch.fetch_add(1, Relaxed) as usize)
                {
                    let (mut farthest, mut radius, mut total, mut pairs) = (None, 0, 0, 0);
                    sweep.run(batch, budget, |distance, nodes, masks| {
                        let (active, count) = with_wide_registers(
                            #[inline(always)]
                            || tally(masks),
                        );
                        radius = if active == batch.len() { distance } else { radius };
                        (total, pairs) =
                            (total + weight * count * u128::from(distance), pairs + weight * count);
                        let least = nodes.iter().zip(masks).min_by_key(|(node, _)| **node);
                        farthest = least.map(|(&to, &mask)| (distance, to, mask));
                    })?;
                    let (distance, to, mask) = farthest.expect("a batch has a source");
                    let lane =
                        (0..batch.len()).find(|&lane| mask.has(lane)).expect("one got there");
                    let mut best = locked(&best);
                    let found = Diameter { distance, from: batch[lane], to, ..*best };
                    *best = std::cmp::max_by_key(*best, found, preference);
                    (best.radius, best.total, best.pairs) =
                        (best.radius.min(radius), best.total + total, best.pairs + pairs);
                    let done = done.fetch_add(batch.len() as u64, Relaxed) + batch.len() as u64;
                    budget.report(done, Some(sources.len() as u64), "sources", None);
                }
                Ok(())
            })
        });
        Diameter { stopped: outcome.err(), ..best.into_inner().expect("no holder panics") }
    }
}
