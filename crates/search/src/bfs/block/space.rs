//! What a puzzle offers the block engine.

use super::{Block, Sources};

/// A state space cut into blocks of bits, with the kernel that carries bits along moves.
///
/// The space fixes the start state, since the symmetries that it divides out depend on it.
pub trait BlockSpace: Sync {
    /// A position, as antipodes are reported.
    type State;
    /// Buffers that one thread reuses from block to block.
    type Scratch;

    /// The number of blocks stored, one per symmetry class.
    fn block_count(&self) -> usize;

    /// The 64-bit words in each block. The space decides what each bit means.
    fn block_words(&self) -> usize;

    /// The states in a block that is full. Such a block is not visited again.
    fn block_states(&self) -> u32;

    /// The number of blocks in the symmetry class that `block` stands for.
    fn weight(&self, block: usize) -> u64;

    /// The block that holds the start state, which every symmetry must fix.
    fn start_block(&self) -> usize;

    /// Writes the start state into its block, which is all zeros.
    fn write_start(&self, words: &mut [u64]);

    /// New buffers for a thread.
    fn scratch(&self) -> Self::Scratch;

    /// Overwrites `after` with the states of `before` and those that one move brings into `block`,
    /// and returns their number.
    ///
    /// `before` is the block at the current depth. Only blocks that have just grown can bring
    /// anything new, and `sources` offers exactly those.
    fn grow(
        &self,
        block: usize,
        before: Block<'_>,
        sources: &Sources<'_>,
        after: &mut [u64],
        scratch: &mut Self::Scratch,
    ) -> u32;

    /// Calls `wake` with at least every block, itself included, that one move reaches from the
    /// states that `block` gained between `before` and `after`.
    fn dependents(&self, block: usize, before: &[u64], after: &[u64], wake: impl FnMut(usize));

    /// The state at a bit of a block, or `None` for a bit that the kernel uses otherwise.
    fn state(&self, block: usize, bit: usize) -> Option<Self::State>;
}

/// The bytes that [`block()`](super::block()) needs, apart from the space's own tables.
pub fn block_memory(block_count: u64, block_words: u64) -> u64 {
    // Per block: two copies, the store's entry, and a place in the lists of a layer.
    block_count.saturating_mul(block_words.saturating_mul(16).saturating_add(20))
}
