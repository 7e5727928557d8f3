//! Preparing a search on the engines that index every state: in memory, packed, or shared.

use std::path::Path;

use super::checkpoint::{Journal, cannot};
use super::course::{Course, Home};
use super::{Census, Engine, Failure, Options, Peers, Plan, Refusal, Tiered};
use crate::Budget;
use crate::budget::BEST_PACKING;

/// What a search leaves free on the disk, for the rest of the system.
const DISK_MARGIN: u64 = 256 << 20;
/// A search that is larger than this is not for want of a larger disk.
const MOST_DISK: f64 = 1e15;
/// More than any puzzle here has.
const MOST_SYMMETRIES: f64 = 1e5;

/// A search, before its engine is chosen.
pub(super) struct Request<'a, P: Tiered> {
    pub(super) puzzle: &'a P,
    pub(super) start: &'a P::State,
    pub(super) options: Options,
    pub(super) scratch: Option<&'a Path>,
}

/// A search that is known to fit.
pub(super) struct Ready<'a, State> {
    plan: Plan<'a, State>,
    engine: Engine,
    home: Home<'a>,
    /// The bytes that it will hold.
    estimate: u64,
}

impl<State> Ready<'_, State> {
    pub(super) fn run(
        self,
        max_depth: Option<u64>,
        mut journal: Option<&mut Journal>,
        budget: &Budget,
    ) -> Result<Census<State>, Failure> {
        let Ready { plan, engine, home, estimate } = self;
        journal.iter_mut().for_each(|journal| journal.engine = engine);
        let layers =
            (plan.run)(Course { max_depth, home, journal }, &budget.less(plan.table_bytes));
        Ok(Census::new(layers?, engine, Some(estimate)))
    }
}

/// The room in a folder, which need not exist yet.
fn free_bytes(folder: &Path) -> u64 {
    let free =
        folder.ancestors().chain([Path::new(".")]).find_map(|path| fs4::available_space(path).ok());
    free.unwrap_or(0).saturating_sub(DISK_MARGIN)
}

impl Failure {
    /// Whether another engine may yet take the search.
    pub(super) fn leaves_other_engines(&self) -> bool {
        matches!(
            self,
            Failure::Refused(Refusal::Unsupported | Refusal::Memory { .. })
                | Failure::NoDisk { .. }
        )
    }

    /// Of the refusals of two engines, the one that is nearest to being met.
    pub(super) fn or_nearer(self, other: Failure) -> Failure {
        let distance = |failure: &Failure| match failure {
            Failure::NoDisk { .. } => f64::NEG_INFINITY,
            Failure::Refused(Refusal::Memory { log10_bytes }) => *log10_bytes,
            _ => f64::INFINITY,
        };
        if distance(&other) < distance(&self) { other } else { self }
    }
}

type Prepared<'a, P> = Result<Ready<'a, <P as crate::Puzzle>::State>, Failure>;

impl<'a, P: Tiered> Request<'a, P> {
    fn block_plan(&self, budget: &Budget) -> Result<Plan<'a, P::State>, Refusal> {
        self.puzzle.block_plan(self.start, !self.options.no_symmetry, budget)
    }

    fn in_memory(&self, engine: Engine, budget: &Budget) -> Prepared<'a, P> {
        let plan = match engine {
            Engine::Block => self.block_plan(budget)?,
            _ => self.puzzle.bitmap_plan(self.start, budget)?,
        };
        let estimate = plan.table_bytes.saturating_add(plan.engine_bytes);
        budget.check_memory(estimate)?;
        Ok(Ready { plan, engine, home: Home::Memory, estimate })
    }

    fn packed(&self, folder: &'a Path, budget: &Budget) -> Prepared<'a, P> {
        let free = free_bytes(folder);
        let room = free.saturating_add(budget.memory());
        let plan = match self.block_plan(&budget.clone().with_room_for_blocks(room)) {
            Err(Refusal::Memory { log10_bytes })
                if (room as f64..MOST_DISK).contains(&10_f64.powf(log10_bytes)) =>
            {
                let needed = (10_f64.powf(log10_bytes) as u64).saturating_sub(budget.memory());
                return Err(Failure::NoDisk { needed, free });
            }
            plan => plan?,
        };
        let (shape, left) =
            (plan.shape.as_ref().ok_or(Refusal::Unsupported)?, budget.less(plan.table_bytes));
        let paging = shape.paging(left.memory()).map_err(|least| left.out_of_memory(least))?;
        let needed = shape.packed_bytes().saturating_sub(paging.shelf_bytes);
        // How much the first layers take is not known beforehand. They stop if the disk fills.
        if needed > free && self.options.max_depth.is_none() {
            return Err(Failure::NoDisk { needed, free });
        }
        std::fs::create_dir_all(folder).map_err(|error| cannot("make", folder, &error))?;
        let estimate = budget
            .memory()
            .min((budget.memory() - paging.shelf_bytes).saturating_add(shape.packed_bytes()));
        Ok(Ready { plan, engine: Engine::Block, home: Home::Packed(folder, free), estimate })
    }

    pub(super) fn shared(&self, peers: &'a dyn Peers, budget: &Budget) -> Prepared<'a, P> {
        let room = budget.memory().saturating_mul(peers.count() as u64);
        let plan = self.block_plan(&budget.clone().with_room_for_blocks(room))?;
        let estimate = plan.table_bytes
            + plan.shape.as_ref().ok_or(Refusal::Unsupported)?.share_bytes(peers.count());
        budget.check_memory(estimate)?;
        Ok(Ready { plan, engine: Engine::Block, home: Home::Shared(peers), estimate })
    }

    /// The fastest way that fits and that the options allow: blocks, a bitmap, or packed blocks.
    pub(super) fn fastest(&self, budget: &Budget) -> Prepared<'a, P> {
        let allows = |engine: &Engine| self.options.engine.is_none_or(|asked| asked == *engine);
        // Building tables only to be refused takes seconds.
        let least_bytes = 10_f64.powf(self.puzzle.log10_states()) / 4.0 / MOST_SYMMETRIES;
        let is_hopeless =
            |room: u64| least_bytes > room as f64 && !self.puzzle.may_be_much_smaller();
        let scratch = self.scratch.filter(|folder| {
            let room = free_bytes(folder).saturating_add(budget.memory());
            allows(&Engine::Block) && !is_hopeless(room.saturating_mul(BEST_PACKING))
        });
        let in_memory = [Engine::Block, Engine::Bitmap]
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
