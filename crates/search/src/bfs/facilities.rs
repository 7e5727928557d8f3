//! Searches that use more than one memory: a checkpoint folder, a scratch folder, other workers.

use std::fmt;
use std::path::PathBuf;

use super::checkpoint::Journal;
use super::indexed::Request;
use super::race::Race;
use super::{Census, Checkpoint, End, Engine, Layers, Options, Peers, Refusal, Tiered};
use crate::Budget;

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
/// Only the hash engine may then be overtaken by another, if the options name none.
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
        .map(|settings| Journal::open(settings, is_leader, budget))
        .transpose()?;
    journal.iter().try_for_each(|journal| journal.agree(facilities.peers))?;
    let was_incomplete = journal.as_ref().is_some_and(Journal::is_incomplete);
    let stored = journal.as_ref().and_then(|j| Some((j.engine, j.counts()?.to_vec())));
    let resumed_from = stored.as_ref().map(|(_, counts)| counts.len() as u64 - 1);
    if let Some(journal) = journal.as_ref().filter(|_| stored.is_some()) {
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
        options.engine = options.engine.or((engine != Engine::Hash).then_some(engine));
    }
    let request = Request { puzzle, start, options, scratch: facilities.scratch.as_deref() };
    let outcome = match facilities.peers {
        Some(_) if options.engine.is_some_and(|engine| engine != Engine::Block) => {
            return Err(Refusal::Unsupported.into());
        }
        Some(peers) => request
            .shared(peers, budget)
            .and_then(|ready| ready.run(options.max_depth, journal.as_mut(), budget)),
        None => Race::new(&request, journal.as_mut()).run(budget),
    };
    let stored_engine = stored.as_ref().map(|(engine, _)| *engine);
    let mut census = match (outcome, stored) {
        (Err(Failure::Refused(Refusal::Stopped(stop))), Some((engine, counts))) => {
            Census::new(Layers::new(counts, Vec::new(), End::Stopped(stop)), engine, None)
        }
        (outcome, _) => outcome?,
    };
    let resumed_from = resumed_from.filter(|_| stored_engine == Some(census.engine));
    if let Some(journal) = &mut journal {
        if census.layers.end == End::Exhausted {
            let _hold = budget.hold_exit();
            let antipodes =
                census.layers.antipodes.iter().filter_map(|state| puzzle.state_to_bytes(state));
            journal.conclude(&census.layers.counts, antipodes.collect())?;
        }
        census.checkpoint_was_incomplete = was_incomplete;
        (census.resumed_from, census.time_saving) = (resumed_from, journal.time_saving);
    }
    Ok(census)
}
