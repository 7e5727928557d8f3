//! Preparing a search on the frontier engine.

use super::driver::Driver;
use super::frontier::FrontierSearch;
use super::indexed::{Counted, Planner};
use super::layer_search::PausableSearch;
use super::scratch::{MOST_DISK, free_bytes};
use super::{Census, Engine, Failure, Peers, Refusal};
use crate::Budget;

/// The share of a whole undirected space that the engine is taken to hold at once: where it was
/// asked for, the least that is likely, and otherwise the most.
const HELD_SHARES: [f64; 2] = [1.0 / 64.0, 1.0];

pub(super) struct SortedSearch<'a> {
    pub(super) search: Box<dyn PausableSearch + 'a>,
    pub(super) table_bytes: u64,
    pub(super) symmetries: f64,
}

impl<'a> SortedSearch<'a> {
    pub(super) fn run(self, driver: &mut Driver<'a>, budget: &Budget) -> Counted {
        let layers =
            driver.run(Engine::Frontier, Ok(self.search), &budget.less(self.table_bytes))?;
        Ok(Census::new(layers, Engine::Frontier, None))
    }
}

impl<'a> Planner<'a> {
    pub(super) fn frontier(
        &self,
        peers: Option<&'a dyn Peers>,
        budget: &Budget,
    ) -> Result<SortedSearch<'a>, Failure> {
        let use_symmetry = !self.options.no_symmetry && self.options.most_antipodes.is_none();
        let plan = self.puzzle.plan(Engine::Frontier, use_symmetry, budget)?;
        let (table_bytes, (space, name)) = (plan.table_bytes, plan.into_keys()?);
        budget.check_memory(table_bytes)?;
        let (budget, symmetries) = (budget.less(table_bytes), space.symmetries() as f64);
        let (is_asked, size) = (self.options.engine.is_some(), self.puzzle.known_log10_states());
        // A space of unknown size may have no end, and only a user who names the engine fills a disk with it.
        let scratch =
            self.scratch.filter(|_| is_asked || size.is_some() || self.options.max_depth.is_some());
        if let (None, Some(log10_states)) = (self.options.max_depth, size) {
            let log10_keys =
                log10_states - (symmetries * peers.map_or(1, Peers::count) as f64).log10();
            let share =
                if space.is_undirected() { HELD_SHARES[usize::from(!is_asked)] } else { 1.0 };
            let each =
                ((space.key_bits() as f64 - log10_keys * 10_f64.log2()).max(0.0) + 8.0) / 8.0;
            let log10_bytes = log10_keys + (each * share).log10();
            let (needed, free) = (10_f64.powf(log10_bytes), scratch.map_or(0, free_bytes));
            if needed > (budget.memory() / 2 + free) as f64 {
                return Err(match scratch.is_some() && needed < MOST_DISK {
                    true => Failure::NoDisk { needed: needed as u64, free },
                    false => Refusal::Memory { log10_bytes }.into(),
                });
            }
        }
        let search = Box::new(FrontierSearch::new((space, name), scratch, peers, &budget)?);
        Ok(SortedSearch { search, table_bytes, symmetries })
    }
}
