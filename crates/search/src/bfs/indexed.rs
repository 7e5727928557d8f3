//! Preparing a search on the engines that index every state: in memory, packed, or shared.

use std::path::Path;

use super::driver::Driver;
use super::failure::cannot;
use super::plan::Work;
use super::scratch::{MOST_DISK, free_bytes};
use super::tiered::{AnyPuzzle, Planned};
use super::{Census, Engine, Failure, Peers, Plan, Refusal};
use crate::Budget;
use crate::budget::BEST_PACKING;

/// More than any puzzle here has.
const MOST_SYMMETRIES: f64 = 1e5;

/// What to search for. The default is the whole space, on the fastest engine that fits.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct Options {
    /// The engine to use; `None` leaves the choice to [`auto()`](super::auto()).
    pub engine: Option<Engine>,
    /// The last depth to count.
    pub max_depth: Option<u64>,
    /// Store every block or state, not one of each symmetry class.
    pub no_symmetry: bool,
    /// Give every state of the last layer, and not a few, unless there are more than so many. Blocks
    /// are then not packed, and the frontier engine uses no symmetry. It is not for a search that is
    /// saved or shared.
    pub most_antipodes: Option<u64>,
}

/// A search, before its engine is chosen.
#[derive(Clone, Copy)]
pub(super) struct Planner<'a> {
    pub(super) puzzle: &'a dyn AnyPuzzle,
    pub(super) options: Options,
    pub(super) scratch: Option<&'a Path>,
}

/// A search that is known to fit.
pub(super) struct FittedPlan<'a> {
    plan: Plan<'a, u64>,
    engine: Engine,
    /// As [`Driver::spill`].
    spill: Option<(&'a Path, u64)>,
    /// The bytes that it will hold.
    estimate: u64,
}

impl<'a> FittedPlan<'a> {
    pub(super) fn run(self, driver: &mut Driver<'a>, budget: &Budget) -> Counted {
        driver.spill = self.spill;
        let Work::Indexed(run) = self.plan.work else { return Err(Refusal::Unsupported.into()) };
        let layers = run(driver, &budget.less(self.plan.table_bytes))?;
        Ok(Census::new(layers, self.engine, Some(self.estimate)))
    }
}

pub(super) type Counted = Result<Census<u64>, Failure>;

type Prepared<'a> = Result<FittedPlan<'a>, Failure>;

impl<'a> Planner<'a> {
    /// A plan whose blocks may take `room` bytes outside the memory.
    fn divided(&self, room: u64, budget: &Budget) -> Planned<'a> {
        let budget = budget.clone().with_room_for_blocks(room);
        self.puzzle.plan(Engine::Block, !self.options.no_symmetry, &budget)
    }

    fn in_memory(&self, engine: Engine, budget: &Budget) -> Prepared<'a> {
        let plan = self.puzzle.plan(engine, !self.options.no_symmetry, budget)?;
        let estimate = plan.table_bytes.saturating_add(plan.engine_bytes);
        budget.check_memory(estimate)?;
        Ok(FittedPlan { plan, engine, spill: None, estimate })
    }

    fn packed(&self, folder: &'a Path, budget: &Budget) -> Prepared<'a> {
        let free = free_bytes(folder);
        let room = free.saturating_add(budget.memory());
        let plan = match self.divided(room, budget) {
            Err(Refusal::Memory { log10_bytes })
                if (room as f64..MOST_DISK).contains(&10_f64.powf(log10_bytes)) =>
            {
                let needed = (10_f64.powf(log10_bytes) as u64).saturating_sub(budget.memory());
                return Err(Failure::NoDisk { needed, free });
            }
            plan => plan?,
        };
        let profile = plan.profile.as_ref().ok_or(Refusal::Unsupported)?;
        let left = budget.less(plan.table_bytes);
        let paging = profile.paging(left.memory()).map_err(|least| left.out_of_memory(least))?;
        let needed = profile.packed_bytes().saturating_sub(paging.segment_memory);
        // How much the first layers take is not known beforehand. They stop if the disk fills.
        if needed > free && self.options.max_depth.is_none() {
            return Err(Failure::NoDisk { needed, free });
        }
        std::fs::create_dir_all(folder).map_err(|error| cannot("make", folder, &error))?;
        let estimate =
            budget.memory() - paging.segment_memory.saturating_sub(profile.packed_bytes());
        Ok(FittedPlan { plan, engine: Engine::Block, spill: Some((folder, free)), estimate })
    }

    pub(super) fn shared(&self, peers: &dyn Peers, budget: &Budget) -> Prepared<'a> {
        let room = budget.memory().saturating_mul(peers.count() as u64);
        let plan = self.divided(room, budget)?;
        let estimate = plan.table_bytes
            + plan.profile.as_ref().ok_or(Refusal::Unsupported)?.share_bytes(peers.count());
        budget.check_memory(estimate)?;
        Ok(FittedPlan { plan, engine: Engine::Block, spill: None, estimate })
    }

    /// The fastest way that fits and that the options allow: blocks, a bitmap, or packed blocks.
    pub(super) fn fastest(&self, budget: &Budget) -> Prepared<'a> {
        let allows = |engine: &Engine| self.options.engine.is_none_or(|asked| asked == *engine);
        // Building tables only to be refused takes seconds.
        let states = self.puzzle.known_log10_states().map_or(0.0, |log10| 10_f64.powf(log10));
        let is_hopeless = |room: u64| states / 4.0 / MOST_SYMMETRIES > room as f64;
        let scratch = self.scratch.filter(|folder| {
            let room = free_bytes(folder).saturating_add(budget.memory());
            allows(&Engine::Block)
                && self.options.most_antipodes.is_none()
                && !is_hopeless(room.saturating_mul(BEST_PACKING))
        });
        let mut engines = [Engine::Block, Engine::Bitmap];
        if self.options.engine.is_none() && self.puzzle.is_best_as_bitmap(budget) {
            engines.reverse();
        }
        let in_memory = engines
            .into_iter()
            .filter(|engine| allows(engine) && (scratch.is_none() || !is_hopeless(budget.memory())))
            .map(|engine| self.in_memory(engine, budget));
        let mut nearest = Failure::from(Refusal::Unsupported);
        for attempt in in_memory.chain(scratch.iter().map(|folder| self.packed(folder, budget))) {
            match attempt {
                Err(refusal) if refusal.leaves_other_engines() => {
                    budget.check()?;
                    nearest = nearest.or_nearer(refusal);
                }
                settled => return settled,
            }
        }
        Err(nearest)
    }
}
