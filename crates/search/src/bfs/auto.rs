//! Searching on the best engine, with a checkpoint folder, a scratch folder or other workers.

use std::path::PathBuf;

use super::checkpoint::CheckpointFolder;
use super::choice::{choose_and_run, share_and_run};
use super::driver::Driver;
use super::hash::NumberedStates;
use super::indexed::Planner;
use super::tiered::{AnyPuzzle, Numbered};
use super::{Census, Checkpoint, End, Engine, Failure, Layers, Options, Peers, Refusal, Tiered};
use crate::Budget;

/// What a search may use besides its budget. The default is nothing.
#[derive(Clone, Default)]
#[non_exhaustive]
pub struct Facilities<'a> {
    /// Where it is saved, and resumed from.
    pub checkpoint: Option<Checkpoint>,
    /// With a folder here, a search that does not fit in memory spills into it.
    pub scratch: Option<PathBuf>,
    /// The workers that share the search. Each must make the same call, and gets the same layers.
    pub peers: Option<&'a dyn Peers>,
}

/// Counts the layers around `start` on the engine asked for, or else the fastest that fits.
///
/// Left to choose, it takes at most about twice as long as [`hash()`](super::hash()) would. When
/// none fits, the refusal carries the smallest of their estimates.
pub fn auto<P: Tiered>(
    puzzle: &P,
    start: &P::State,
    options: Options,
    budget: &Budget,
) -> Result<Census<P::State>, Refusal> {
    match auto_with(puzzle, start, options, &Facilities::default(), budget) {
        Err(Failure::Refused(refusal)) => Err(refusal),
        outcome => Ok(outcome.unwrap_or_else(|_| unreachable!("it used no disk and no peer"))),
    }
}

/// As [`auto()`], with checkpoints, a scratch folder or other workers.
///
/// A checkpoint is resumed by the engine that wrote it, with any memory and any number of workers.
/// Only the hash engine may then be overtaken by another, if the options name none.
pub fn auto_with<P: Tiered>(
    puzzle: &P,
    start: &P::State,
    options: Options,
    facilities: &Facilities<'_>,
    budget: &Budget,
) -> Result<Census<P::State>, Failure> {
    auto_from(puzzle, std::slice::from_ref(start), options, facilities, budget)
}

/// As [`auto_with`], from the nearest of some different `starts`, of which there must be one. With
/// more, there is no block engine.
pub fn auto_from<P: Tiered>(
    puzzle: &P,
    starts: &[P::State],
    options: Options,
    facilities: &Facilities<'_>,
    budget: &Budget,
) -> Result<Census<P::State>, Failure> {
    let numbered = Numbered { puzzle, starts, states: NumberedStates::new() };
    numbered.states.add(starts[0].clone());
    let mut census = count_layers(&numbered, options, facilities, budget)?;
    census.layers.counts[0] = starts.len() as u64;
    Ok(census.map_antipodes(|number| numbered.states.get(number)))
}

fn is_shared(engine: Engine) -> bool {
    matches!(engine, Engine::Block | Engine::Frontier)
}

fn count_layers(
    puzzle: &dyn AnyPuzzle,
    mut options: Options,
    &Facilities { ref checkpoint, ref scratch, peers }: &Facilities<'_>,
    budget: &Budget,
) -> Result<Census<u64>, Failure> {
    let open = |settings| CheckpointFolder::open(settings, peers, budget);
    let checkpoint = checkpoint.as_ref().map(open).transpose()?;
    let was_incomplete = checkpoint.as_ref().is_some_and(CheckpointFolder::is_incomplete);
    let mut stored = None;
    if let Some((folder, counts)) = checkpoint.as_ref().and_then(|f| Some((f, f.counts()?))) {
        let (engine, resumed_from) = (folder.engine, Some(counts.len() as u64 - 1));
        if let Some(layers) = folder.answer(options.max_depth, &|bytes| puzzle.read_state(bytes)) {
            return Ok(Census { resumed_from, ..Census::new(layers, engine, None) });
        } else if options
            .engine
            .map_or(peers.is_some() && !is_shared(engine), |asked| asked != engine)
        {
            return Err(Failure::Checkpoint(format!(
                "the checkpoint was written by the {engine} engine, which alone can resume it"
            )));
        }
        options.engine = options.engine.or((engine != Engine::Hash).then_some(engine));
        stored = Some((engine, counts.to_vec()));
    }
    let planner = Planner { puzzle, options, scratch: scratch.as_deref() };
    let mut driver =
        Driver { max_depth: options.max_depth, peers, checkpoint, ..Driver::default() };
    driver.most_antipodes = options.most_antipodes;
    let run = |driver: &mut _, budget: &Budget| match peers {
        Some(_) if options.engine.is_some_and(|engine| !is_shared(engine)) => {
            Err(Refusal::Unsupported.into())
        }
        Some(peers) => share_and_run(planner, peers, driver, budget),
        None => choose_and_run(planner, driver, budget),
    };
    let mut outcome = run(&mut driver, budget);
    if driver.checkpoint.as_ref().is_some_and(|folder| folder.has_other_layout) {
        outcome = run(&mut driver, &budget.clone().with_first_layout());
    }
    let mut census = match (outcome, &stored) {
        (Err(Failure::Refused(Refusal::Stopped(stop))), Some((engine, counts))) => {
            Census::new(Layers::new(counts.clone(), Vec::new(), End::Stopped(stop)), *engine, None)
        }
        (outcome, _) => outcome?,
    };
    if let Some(folder) = &mut driver.checkpoint {
        if census.layers.end == End::Exhausted {
            let _hold = budget.hold_exit();
            let antipodes = census.layers.antipodes.iter().filter_map(|&s| puzzle.to_bytes(s));
            folder.conclude(&census.layers.counts, antipodes.collect())?;
        }
        let resumed = stored.filter(|(engine, _)| *engine == census.engine);
        census.resumed_from = resumed.map(|(_, counts)| counts.len() as u64 - 1);
        census.checkpoint_was_incomplete = was_incomplete;
        census.time_saving = folder.time_saving;
    }
    Ok(census)
}
