//! Taking an engine from layer to layer, with checkpoints on the way.

use std::path::Path;
use std::time::Instant;

use super::checkpoint::CheckpointFolder;
use super::failure::Interruption;
use super::layer_search::LayerSearch;
use super::layers::wanted_antipodes;
use super::{End, Engine, Failure, Layers, Peers};
use crate::{Budget, ExitHold, Stop};

/// How far a search goes, and what it uses on the way.
#[derive(Default)]
pub(super) struct Driver<'a> {
    pub(super) max_depth: Option<u64>,
    pub(super) most_antipodes: Option<u64>,
    pub(super) peers: Option<&'a dyn Peers>,
    /// If blocks are to be packed: the folder that they spill into, and the bytes that it may take.
    pub(super) spill: Option<(&'a Path, u64)>,
    /// Between two layers, it pauses as if time had run out: from then on, or if this holds of the counts.
    pub(super) pause_at: Option<Instant>,
    pub(super) pause_if: Option<fn(&[u64]) -> bool>,
    pub(super) checkpoint: Option<CheckpointFolder<'a>>,
}

impl Driver<'_> {
    /// The layers of a search that has only memory to rely on.
    pub(super) fn in_memory<State>(
        max_depth: Option<u64>,
        run: impl FnOnce(&mut Driver) -> Result<Layers<State>, Failure>,
    ) -> Layers<State> {
        run(&mut Driver { max_depth, ..Driver::default() }).expect("it used no disk and no peer")
    }

    /// Runs an engine from layer 0, or from the checkpoint, to its end.
    pub(super) fn run(
        &mut self,
        engine: Engine,
        search: Result<Box<dyn LayerSearch + '_>, Interruption>,
        budget: &Budget,
    ) -> Result<Layers<u64>, Failure> {
        let mut search = match search {
            Ok(search) => search,
            Err(cause) => return Ok(Layers::new(vec![1], Vec::new(), end_at(cause)?)),
        };
        let _hold = self.hold_exit(budget);
        let mut counts = self.begin(engine, &mut *search, budget)?;
        let end = self.advance(&mut *search, &mut counts, budget)?;
        self.finish(search, counts, end)
    }

    /// A search with a checkpoint must get to its last save.
    pub(super) fn hold_exit(&self, budget: &Budget) -> Option<ExitHold> {
        self.checkpoint.is_some().then(|| budget.hold_exit())
    }

    /// The layers that the checkpoint holds.
    pub(super) fn saved_counts(&self) -> Option<&[u64]> {
        self.checkpoint.as_ref()?.counts()
    }

    /// Returns the layers that the search stands after: the start, or those of the checkpoint.
    pub(super) fn begin(
        &mut self,
        engine: Engine,
        search: &mut dyn LayerSearch,
        budget: &Budget,
    ) -> Result<Vec<u64>, Failure> {
        self.most_antipodes.iter().for_each(|&most| search.keep_layers_up_to(most));
        let resumed = self.checkpoint.as_mut().map(|folder| folder.resume(engine, search, budget));
        Ok(resumed.transpose()?.flatten().unwrap_or_else(|| vec![search.start_count()]))
    }

    /// Adds layers to `counts` for as long as it can.
    pub(super) fn advance(
        &mut self,
        search: &mut dyn LayerSearch,
        counts: &mut Vec<u64>,
        budget: &Budget,
    ) -> Result<End, Failure> {
        let mut states = counts.iter().sum::<u64>();
        loop {
            let depth = counts.len() as u64 - 1;
            if self.max_depth.is_some_and(|max| depth >= max) {
                return Ok(End::MaxDepth);
            }
            if self.pause_at.is_some_and(|time| Instant::now() >= time)
                || self.pause_if.is_some_and(|holds| holds(counts))
            {
                return Ok(End::Stopped(Stop::Time));
            }
            // Workers stop together, so their engine decides.
            if let (None, Err(stop)) = (self.peers, budget.check()) {
                return Ok(End::Stopped(stop));
            }
            if self.max_depth == Some(depth + 1) && self.checkpoint.is_none() {
                search.count_only();
            }
            // A path-like graph has a layer per state, so the counts themselves can fill memory.
            // They are held twice while the vector grows.
            match search.advance(budget, 16 * counts.len() as u64) {
                Ok(0) => return Ok(End::Exhausted),
                Ok(count) => {
                    counts.push(count);
                    states += count;
                    budget.report(states, None, "states", Some(depth + 1));
                }
                Err(cause) => return end_at(cause),
            }
            if let Some(folder) = &mut self.checkpoint
                && folder.is_due()?
            {
                folder.save(search, counts)?;
            }
        }
    }

    /// Saves a search that is not over, and gives its layers.
    pub(super) fn finish(
        &mut self,
        search: Box<dyn LayerSearch + '_>,
        counts: Vec<u64>,
        end: End,
    ) -> Result<Layers<u64>, Failure> {
        if let Some(folder) = self.checkpoint.as_mut().filter(|_| end != End::Exhausted) {
            folder.save(&*search, &counts)?;
        }
        let wanted = wanted_antipodes(self.most_antipodes, counts[counts.len() - 1]);
        let antipodes = if end == End::Exhausted { search.farthest(wanted) } else { Vec::new() };
        let mut layers = Layers::new(counts, antipodes, end);
        search.account(&mut layers);
        Ok(layers)
    }
}

fn end_at(cause: Interruption) -> Result<End, Failure> {
    match cause {
        Interruption::Stopped(stop) => Ok(End::Stopped(stop)),
        Interruption::Failed(failure) => Err(failure),
    }
}
