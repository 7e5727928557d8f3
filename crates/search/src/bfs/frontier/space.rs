//! What a puzzle offers the frontier engine.

use crate::bfs::Refusal;

/// A space whose states are keys of a few words, one key for each symmetry class.
///
/// A list of keys is their words, one key after another. A key's bits fill its words from the first.
pub trait KeySpace: Sync {
    /// The bits of a key. The rest of its last word must be zero.
    fn key_bits(&self) -> usize;

    /// The keys of layer 0.
    fn starts(&self) -> Vec<u64>;

    /// Appends the successors of some keys. They may come in any order, and more than once.
    fn expand(&self, keys: &[u64], successors: &mut Vec<u64>) -> Result<(), Refusal>;

    /// Whether every move can be undone by one move. If not, every layer is kept.
    fn is_undirected(&self) -> bool;

    /// The most states that one key stands for.
    fn symmetries(&self) -> u64 {
        1
    }

    /// The states that some keys stand for in all. It is not asked where there is one symmetry.
    fn weigh(&self, keys: &[u64]) -> u64 {
        (keys.len() / self.key_bits().div_ceil(64).max(1)) as u64
    }

    /// A number that changes whenever the meaning of a key does.
    fn layout(&self) -> u64;
}
