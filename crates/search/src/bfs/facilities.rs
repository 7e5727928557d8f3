//! Searches that use more than one memory: a checkpoint folder, a scratch folder, other workers.

use std::fmt;
use std::path::{Path, PathBuf};

use super::auto::{attempt, candidates, least_refusal};
use super::checkpoint::{Journal, cannot};
use super::course::{Course, Home};
use super::{Census, Checkpoint, End, Engine, Layers, Options, Peers, Plan, Refusal, Tiered};
use crate::budget::BEST_PACKING;
use crate::{Budget, Stop};

/// What a search leaves free on the disk, for the rest of the system.
const DISK_MARGIN: u64 = 256 << 20;
/// More than any puzzle here has.
const MOST_SYMMETRIES: f64 = 1e5;
/// A search to a given depth tries the hash engine in this much memory before it packs blocks.
const PROBE_BYTES: u64 = 256 << 20;

/// What a search may use besides its budget. The default is nothing.
#[derive(Clone, Default)]
#[non_exhaustive]
pub struct Facilities<'a> {
    /// Where it is saved, and resumed from.
    pub checkpoint: Option<Checkpoint>,
    /// With a folder here, a search that does not fit in memory is packed, and spills into it.
    pub scratch: Option<PathBuf>,
    /// The workers that share the search. Each must make the same call, and gets the same layers.
    pub peers: Option<&'a dyn Peers>,
}

/// Why a search with [`Facilities`] has no result.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Failure {
    /// It was not started.
    Refused(Refusal),
    /// Even packed, its blocks would not fit in the scratch folder.
    NoDisk {
        /// The estimate, in bytes.
        needed: u64,
        /// What the folder has room for.
        free: u64,
    },
    /// The checkpoint is damaged, in use, or of another search.
    Checkpoint(String),
    /// A file could not be read or written, or a worker was lost.
    Machine(String),
}

impl fmt::Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Failure::Refused(Refusal::Stopped(stop)) => stop.fmt(f),
            Failure::Refused(Refusal::Memory { .. }) => {
                f.write_str("the search would not fit in memory")
            }
            Failure::Refused(_) => f.write_str("the puzzle does not offer what the search needs"),
            Failure::NoDisk { needed, free } => {
                write!(f, "the search needs {needed} bytes of disk, and {free} are free")
            }
            Failure::Checkpoint(cause) | Failure::Machine(cause) => f.write_str(cause),
        }
    }
}

impl std::error::Error for Failure {}

impl<T: Into<Refusal>> From<T> for Failure {
    fn from(refusal: T) -> Self {
        Failure::Refused(refusal.into())
    }
}

/// The room in a folder, which need not exist yet.
fn free_bytes(folder: &Path) -> u64 {
    let free =
        folder.ancestors().chain([Path::new(".")]).find_map(|path| fs4::available_space(path).ok());
    free.unwrap_or(0).saturating_sub(DISK_MARGIN)
}

struct Search<'a, P: Tiered> {
    puzzle: &'a P,
    start: &'a P::State,
    options: Options,
    journal: Option<&'a mut Journal>,
}

type Outcome<P> = Result<Census<<P as crate::Puzzle>::State>, Failure>;

impl<'p, P: Tiered> Search<'p, P> {
    fn block_plan(&self, room: u64, budget: &Budget) -> Result<Plan<'p, P::State>, Refusal> {
        let budget = budget.clone().with_room_for_blocks(room);
        self.puzzle.block_plan(self.start, !self.options.no_symmetry, &budget)
    }

    fn course<'a>(&'a mut self, engine: Engine, home: Home<'a>) -> Course<'a> {
        self.journal.iter_mut().for_each(|journal| journal.engine = engine);
        Course { max_depth: self.options.max_depth, home, journal: self.journal.as_deref_mut() }
    }

    fn in_memory(&mut self, engine: Engine, budget: &Budget) -> Outcome<P> {
        attempt(
            self.puzzle,
            self.start,
            engine,
            self.options,
            self.course(engine, Home::Memory),
            budget,
        )
    }

    fn packed(&mut self, folder: &Path, budget: &Budget) -> Outcome<P> {
        let free = free_bytes(folder);
        let room = free.saturating_add(budget.memory());
        let plan = self.block_plan(room, budget)?;
        let (shape, left) =
            (plan.shape.as_ref().ok_or(Refusal::Unsupported)?, budget.less(plan.table_bytes));
        let paging = shape
            .paging(left.memory())
            .map_err(|least| Stop::Memory { needed: plan.table_bytes + least })?;
        let needed = shape.packed_bytes().saturating_sub(paging.shelf_bytes);
        // How much the first layers take is not known beforehand. They stop if the disk fills.
        if needed > free && self.options.max_depth.is_none() {
            return Err(Failure::NoDisk { needed, free });
        }
        std::fs::create_dir_all(folder).map_err(|error| cannot("make", folder, &error))?;
        let estimate = budget
            .memory()
            .min((budget.memory() - paging.shelf_bytes).saturating_add(shape.packed_bytes()));
        let layers = (plan.run)(self.course(Engine::Block, Home::Packed(folder, free)), &left)?;
        Ok(Census::new(layers, Engine::Block, Some(estimate)))
    }

    fn shared(&mut self, peers: &dyn Peers, budget: &Budget) -> Outcome<P> {
        let room = budget.memory().saturating_mul(peers.count() as u64);
        let plan = self.block_plan(room, budget)?;
        let estimate = plan.table_bytes
            + plan.shape.as_ref().ok_or(Refusal::Unsupported)?.share_bytes(peers.count());
        budget.check_memory(estimate)?;
        let layers = (plan.run)(self.course(Engine::Block, Home::Shared(peers)), budget)?;
        Ok(Census::new(layers, Engine::Block, Some(estimate)))
    }

    /// The search on the hash engine, if it has few states up to `depth`. Packed blocks may pass
    /// through all the memory in each layer, however few states they hold.
    fn if_few(&mut self, depth: u64, budget: &Budget) -> Result<Option<Census<P::State>>, Failure> {
        if self.journal.is_some() {
            return Ok(None);
        }
        let is_full =
            |census: &Census<_>| matches!(census.layers.end, End::Stopped(Stop::Memory { .. }));
        let bytes = budget.memory().min(PROBE_BYTES);
        let mut census = self.in_memory(Engine::Hash, &budget.clone().with_memory(bytes))?;
        if let [.., before, last] = census.layers.counts[..]
            && is_full(&census)
        {
            let layers_left = (depth + 1).saturating_sub(census.layers.counts.len() as u64);
            let growth = (last as f64 / before as f64).powf(layers_left as f64);
            if growth * bytes as f64 <= budget.memory() as f64 / 4.0 {
                census = self.in_memory(Engine::Hash, budget)?;
            }
        }
        Ok(Some(census).filter(|census| !is_full(census)))
    }

    fn alone(&mut self, scratch: Option<&Path>, budget: &Budget) -> Outcome<P> {
        let engines = match self.journal {
            // A checkpoint may be taken deeper later, so its depth is no reason to choose an engine.
            Some(_) => {
                candidates(self.puzzle, self.start, Options { max_depth: None, ..self.options })
            }
            None => candidates(self.puzzle, self.start, self.options),
        };
        let has_hash = engines.contains(&Engine::Hash);
        // Building tables only to be refused takes seconds.
        let least_bytes = 10_f64.powf(self.puzzle.log10_states()) / 4.0 / MOST_SYMMETRIES;
        let is_hopeless =
            |room: u64| least_bytes > room as f64 && !self.puzzle.may_be_much_smaller();
        let scratch = scratch.filter(|folder| {
            let room = free_bytes(folder).saturating_add(budget.memory());
            engines.contains(&Engine::Block) && !is_hopeless(room.saturating_mul(BEST_PACKING))
        });
        let mut ways: Vec<Option<Engine>> = engines.into_iter().map(Some).collect();
        if scratch.is_some() {
            ways.retain(|&way| way == Some(Engine::Hash) || !is_hopeless(budget.memory()));
            ways.insert(ways.len() - usize::from(has_hash), None);
        }
        least_refusal(ways.into_iter().map(|way| match (way, scratch) {
            (Some(engine), _) => self.in_memory(engine, budget),
            (None, folder) => {
                if let Some(depth) = self.options.max_depth.filter(|_| has_hash)
                    && let Some(census) = self.if_few(depth, budget)?
                {
                    return Ok(census);
                }
                self.packed(folder.expect("there is one"), budget)
            }
        }))
    }
}

/// What a checkpoint answers by itself.
fn recalled<P: Tiered>(
    puzzle: &P,
    journal: &Journal,
    max_depth: Option<u64>,
) -> Option<Layers<P::State>> {
    let (counts, antipodes) = (journal.counts()?, journal.antipodes());
    match max_depth.filter(|&depth| depth < counts.len() as u64) {
        Some(depth) => {
            Some(Layers::new(counts[..=depth as usize].to_vec(), Vec::new(), End::MaxDepth))
        }
        None => {
            let antipodes = antipodes?.iter().filter_map(|bytes| puzzle.state_from_bytes(bytes));
            Some(Layers::new(counts.to_vec(), antipodes.collect(), End::Exhausted))
        }
    }
}

/// As [`auto()`](super::auto()), with checkpoints, a scratch folder or other workers.
///
/// A checkpoint is resumed by the engine that wrote it, with any memory and any number of workers.
pub fn auto_with<P: Tiered>(
    puzzle: &P,
    start: &P::State,
    mut options: Options,
    facilities: &Facilities<'_>,
    budget: &Budget,
) -> Result<Census<P::State>, Failure> {
    let is_leader = facilities.peers.is_none_or(|peers| peers.rank() == 0);
    let mut journal = facilities
        .checkpoint
        .as_ref()
        .map(|settings| Journal::open(settings, is_leader))
        .transpose()?;
    journal.iter().try_for_each(|journal| journal.agree(facilities.peers))?;
    let was_incomplete = journal.as_ref().is_some_and(Journal::is_incomplete);
    let resumed_from =
        journal.as_ref().and_then(|journal| Some(journal.counts()?.len() as u64 - 1));
    if let Some(journal) = journal.as_ref().filter(|_| resumed_from.is_some()) {
        let engine = journal.engine;
        if let Some(layers) = recalled(puzzle, journal, options.max_depth) {
            return Ok(Census { resumed_from, ..Census::new(layers, engine, None) });
        } else if options
            .engine
            .or(facilities.peers.map(|_| Engine::Block))
            .is_some_and(|wanted| wanted != engine)
        {
            return Err(Failure::Checkpoint(format!(
                "the checkpoint was written by the {engine} engine, which alone can resume it"
            )));
        }
        options.engine = Some(engine);
    }
    let mut search = Search { puzzle, start, options, journal: journal.as_mut() };
    let mut census = match facilities.peers {
        Some(_) if options.engine.is_some_and(|engine| engine != Engine::Block) => {
            return Err(Refusal::Unsupported.into());
        }
        Some(peers) => search.shared(peers, budget)?,
        None => search.alone(facilities.scratch.as_deref(), budget)?,
    };
    if let Some(journal) = &mut journal {
        if census.layers.end == End::Exhausted {
            let antipodes =
                census.layers.antipodes.iter().filter_map(|state| puzzle.state_to_bytes(state));
            journal.conclude(&census.layers.counts, antipodes.collect())?;
        }
        census.checkpoint_was_incomplete = was_incomplete;
        (census.resumed_from, census.time_saving) = (resumed_from, journal.time_saving);
    }
    Ok(census)
}
