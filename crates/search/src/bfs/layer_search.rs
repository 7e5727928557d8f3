//! What every engine offers the code that takes it from layer to layer and saves it.

use super::failure::Interruption;
use super::{Failure, Layers};
use crate::Budget;

/// Takes the tag and the words of each record of a checkpoint.
pub(super) type Recorder<'a> = dyn FnMut(u64, &[u64]) -> Result<(), Failure> + 'a;

/// A search that stands at the end of a layer.
///
/// It gives states as numbers of its own, so that whatever uses it is compiled once for all puzzles.
pub(super) trait LayerSearch {
    /// The size of layer 0, asked before any move.
    fn start_count(&self) -> u64 {
        1
    }

    /// Finds the next layer and returns its size. `spare` bytes of the budget are not its own.
    /// After a stop, it can still be saved.
    fn advance(&mut self, budget: &Budget, spare: u64) -> Result<u64, Interruption>;

    /// Says that only the size of the next layer will be asked for.
    fn count_only(&mut self) {}

    /// Says that all the states of a last layer will be asked for, unless they are more than so many.
    fn keep_layers_up_to(&mut self, _states: u64) {}

    /// Up to so many states of the last layer that was not empty.
    fn farthest(&self, wanted: usize) -> Vec<u64>;

    /// A hash of how it numbers states, which a checkpoint must share.
    fn layout(&self) -> u64;

    fn save(&self, record: &mut Recorder) -> Result<(), Failure>;

    /// Forgets the start, before the records of a checkpoint are loaded.
    fn clear(&mut self);

    /// Takes in a record that some worker saved.
    fn load(&mut self, tag: u64, words: &[u64], budget: &Budget) -> Result<(), Interruption>;

    /// Adds what it knows of its own effort.
    fn account(&self, _layers: &mut Layers<u64>) {}
}

/// A search that keeps its memory after a stop, and goes on where it left off.
pub(super) trait PausableSearch: LayerSearch {
    /// The memory that it holds, on the safe side.
    fn bytes(&self, budget: &Budget) -> u64;
}
