//! Taking an engine from layer to layer, with checkpoints on the way.

use std::path::Path;

use super::checkpoint::{Journal, Part};
use super::peers::Peers;
use super::{End, Failure, Layers};
use crate::{Budget, ExitHold, Stop};

/// Why a layer was not finished.
pub(super) enum Halt {
    Stopped(Stop),
    Failed(Failure),
}

impl From<Stop> for Halt {
    fn from(stop: Stop) -> Self {
        Halt::Stopped(stop)
    }
}

impl From<Failure> for Halt {
    fn from(failure: Failure) -> Self {
        Halt::Failed(failure)
    }
}

/// A search that stands at the end of a layer.
pub(super) trait Stepper {
    type State;

    /// Finds the next layer and returns its size. `spare` bytes of the budget are not its own.
    /// After a stop, it can still be saved.
    fn advance(&mut self, budget: &Budget, spare: u64) -> Result<u64, Halt>;

    /// Says that only the size of the next layer will be asked for.
    fn count_only(&mut self) {}

    /// A few states of the last layer that was not empty.
    fn farthest(&self) -> Vec<Self::State>;

    /// A hash of how it numbers states, which a checkpoint must share.
    fn layout(&self) -> u64;

    fn save(&self, part: &mut Part) -> Result<(), Failure>;

    /// Forgets the start, before the records of a checkpoint are loaded.
    fn clear(&mut self);

    /// Takes in a record that some worker saved.
    fn load(&mut self, tag: u64, words: &[u64], budget: &Budget) -> Result<(), Halt>;

    /// Adds what it knows of its own effort.
    fn account(&self, _layers: &mut Layers<Self::State>) {}
}

/// Where the block engine keeps its blocks.
#[derive(Clone, Copy, Default)]
pub(super) enum Home<'a> {
    #[default]
    Memory,
    /// Packed, and in this folder once memory is full, up to so many bytes.
    Packed(&'a Path, u64),
    Shared(&'a dyn Peers),
}

/// How far a search goes, and what it uses on the way.
#[derive(Default)]
pub(super) struct Course<'a> {
    pub(super) max_depth: Option<u64>,
    pub(super) home: Home<'a>,
    pub(super) journal: Option<&'a mut Journal>,
}

impl<'a> Course<'a> {
    pub(super) fn to(max_depth: Option<u64>) -> Self {
        Course { max_depth, ..Course::default() }
    }

    fn peers(&self) -> Option<&'a dyn Peers> {
        if let Home::Shared(peers) = self.home { Some(peers) } else { None }
    }

    /// Runs an engine from layer 0, or from the checkpoint, to its end.
    pub(super) fn run<E: Stepper>(
        mut self,
        mut engine: E,
        budget: &Budget,
    ) -> Result<Layers<E::State>, Failure> {
        let _hold = self.hold_exit(budget);
        let mut counts = self.begin(&mut engine, budget)?;
        let end = self.advance(&mut engine, &mut counts, budget)?;
        self.finish(engine, counts, end)
    }

    /// A search with a checkpoint must get to its last save.
    pub(super) fn hold_exit(&self, budget: &Budget) -> Option<ExitHold> {
        self.journal.is_some().then(|| budget.hold_exit())
    }

    /// Returns the layers that the engine stands after: the start, or those of the checkpoint.
    pub(super) fn begin(
        &mut self,
        engine: &mut impl Stepper,
        budget: &Budget,
    ) -> Result<Vec<u64>, Failure> {
        let peers = self.peers();
        self.journal.as_mut().map_or(Ok(vec![1]), |journal| journal.resume(engine, peers, budget))
    }

    /// Adds layers to `counts` for as long as it can.
    pub(super) fn advance(
        &mut self,
        engine: &mut impl Stepper,
        counts: &mut Vec<u64>,
        budget: &Budget,
    ) -> Result<End, Failure> {
        let (peers, mut states) = (self.peers(), counts.iter().sum::<u64>());
        loop {
            let depth = counts.len() as u64 - 1;
            if self.max_depth.is_some_and(|max| depth >= max) {
                return Ok(End::MaxDepth);
            }
            // A path-like graph has a layer per state, so the counts themselves can fill memory.
            // They are held twice while the vector grows.
            let counts_bytes = 16 * counts.len() as u64;
            // Workers stop together, so their engine decides.
            if let (None, Err(stop)) = (peers, budget.check()) {
                return Ok(End::Stopped(stop));
            }
            if self.max_depth == Some(depth + 1) && self.journal.is_none() {
                engine.count_only();
            }
            match engine.advance(budget, counts_bytes) {
                Ok(0) => return Ok(End::Exhausted),
                Ok(count) => {
                    counts.push(count);
                    states += count;
                    budget.report(states, None, "states", Some(depth + 1));
                }
                Err(Halt::Stopped(stop)) => return Ok(End::Stopped(stop)),
                Err(Halt::Failed(failure)) => return Err(failure),
            }
            if let Some(journal) = &mut self.journal
                && journal.is_due(peers)?
            {
                journal.save(engine, counts, peers)?;
            }
        }
    }

    /// Saves a search that is not over, and gives its layers.
    pub(super) fn finish<E: Stepper>(
        self,
        engine: E,
        counts: Vec<u64>,
        end: End,
    ) -> Result<Layers<E::State>, Failure> {
        let peers = self.peers();
        if let Some(journal) = self.journal.filter(|_| end != End::Exhausted) {
            journal.save(&engine, &counts, peers)?;
        }
        let antipodes = if end == End::Exhausted { engine.farthest() } else { Vec::new() };
        let mut layers = Layers::new(counts, antipodes, end);
        engine.account(&mut layers);
        Ok(layers)
    }
}

/// The layers of a search that had only memory to rely on.
pub(super) fn in_memory<State>(outcome: Result<Layers<State>, Failure>) -> Layers<State> {
    outcome.expect("it used no disk and no peer")
}
