//! Breadth-first search a block of states at a time.
//!
//! A state is a pair (block, bit), and a move carries all the bits of a block at once. The
//! engine keeps no frontier: a block holds the *ball*, every state within the current depth, and
//! the next ball is the union of this one with its image under each move. So the same step serves
//! directed graphs, two copies of each block suffice, and a layer's size is the growth of the
//! ball.
//!
//! A block pulls from its neighbours and writes only itself. That needs no locks, and keeps a
//! block closed under its own symmetries when only one block of each class is stored. A block is
//! visited only when a neighbour has just grown, so a layer costs what it holds.

mod store;

pub use store::{Block, Sources};

use super::{ANTIPODES, Layers, Stepper, run};
use crate::live_set::LiveSet;
use crate::{Budget, Stop};
use store::Store;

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

/// The bytes that [`block()`] needs, apart from the space's own tables.
pub fn block_memory(block_count: u64, block_words: u64) -> u64 {
    // Per block: two copies, the store's entry, and a place in the lists of a layer.
    block_count.saturating_mul(block_words.saturating_mul(16).saturating_add(20))
}

/// Counts the layers around the start state of `space`, to `max_depth` if one is given.
pub fn block<S: BlockSpace>(
    space: &S,
    max_depth: Option<u64>,
    budget: &Budget,
) -> Layers<S::State> {
    match BlockSearch::new(space, &[], budget) {
        Ok(search) => run(search, max_depth, budget),
        Err(stop) => Layers::stopped(stop),
    }
}

/// A block that has just grown, with its words before and after.
type Grown<'a> = (usize, &'a [u64], &'a [u64]);

/// Searches from the start and from `others`, each a block and a bit, while `visit` returns true.
/// It is given each depth, the states within it, and the blocks that grew.
pub(crate) fn each_layer<S: BlockSpace>(
    space: &S,
    others: &[(usize, usize)],
    budget: &Budget,
    mut visit: impl FnMut(u32, u64, &[Grown<'_>]) -> bool,
) -> Result<(), Stop> {
    let mut search = BlockSearch::new(space, others, budget)?;
    let mut states = 1;
    for depth in 0.. {
        if !visit(depth, states, &search.store.grown().collect::<Vec<_>>()) {
            break;
        }
        match search.advance(budget, 0)? {
            0 => break,
            found => states += found,
        }
        budget.report(states, None, "table entries", Some(u64::from(depth) + 1));
    }
    Ok(())
}

struct BlockSearch<'a, S> {
    space: &'a S,
    store: Store,
    woken: LiveSet,
    /// The first blocks that gained states in the last layer, each with the bits gained.
    sample: Vec<(usize, Vec<u64>)>,
}

impl<'a, S: BlockSpace> BlockSearch<'a, S> {
    fn memory(space: &S) -> u64 {
        block_memory(space.block_count() as u64, space.block_words() as u64)
    }

    fn new(space: &'a S, others: &[(usize, usize)], budget: &Budget) -> Result<Self, Stop> {
        budget.check_memory(Self::memory(space))?;
        let mut store = Store::new(space.block_count(), space.block_words())?;
        let mut woken = LiveSet::new(space.block_count());
        woken.insert(space.start_block());
        others.iter().for_each(|&(block, _)| woken.insert(block));
        store.schedule(&mut woken);
        let seed = |block, before: Block<'_>, _: &Sources<'_>, after: &mut [u64], (): &mut ()| {
            let mut states = u32::from(block == space.start_block());
            if states == 1 {
                space.write_start(after);
            }
            for (_, bit) in others.iter().filter(|other| other.0 == block) {
                states += u32::from(after[bit / 64] >> (bit % 64) & 1 == 0);
                after[bit / 64] |= 1 << (bit % 64);
            }
            space.dependents(block, before.words, after, |other| woken.insert(other));
            states
        };
        store.update(u32::MAX, || (), seed, |_| 1, budget)?;
        let mut search = BlockSearch { space, store, woken, sample: Vec::new() };
        search.take_sample();
        Ok(search)
    }

    /// Done in each layer, because the step that finds nothing overwrites the older copies.
    fn take_sample(&mut self) {
        self.sample.clear();
        for (block, before, after) in self.store.grown().take(ANTIPODES) {
            let gained = before.iter().zip(after).map(|(old, new)| new & !old);
            self.sample.push((block, gained.collect()));
        }
    }
}

impl<S: BlockSpace> Stepper for BlockSearch<'_, S> {
    type State = S::State;

    fn advance(&mut self, budget: &Budget, spare: u64) -> Result<u64, Stop> {
        let space = self.space;
        budget.check_memory(Self::memory(space) + spare)?;
        self.store.schedule(&mut self.woken);
        let woken = &self.woken;
        let grow = |block,
                    before: Block<'_>,
                    sources: &Sources<'_>,
                    after: &mut [u64],
                    scratch: &mut S::Scratch| {
            let states = space.grow(block, before, sources, after, scratch);
            if states > before.states {
                space.dependents(block, before.words, after, |other| woken.insert(other));
            }
            states
        };
        let (scratch, weight) = (|| space.scratch(), |block| space.weight(block));
        let found = self.store.update(space.block_states(), scratch, grow, weight, budget)?;
        if found > 0 {
            self.take_sample();
        }
        Ok(found)
    }

    fn traffic(&self) -> Option<u64> {
        Some(8 * self.store.words_moved.load(std::sync::atomic::Ordering::Relaxed))
    }

    fn farthest(&self) -> Vec<S::State> {
        let states = self.sample.iter().flat_map(|(block, gained)| {
            let bits = (0..gained.len() * 64).filter(|bit| gained[bit / 64] >> (bit % 64) & 1 == 1);
            bits.filter_map(|bit| self.space.state(*block, bit))
        });
        states.take(ANTIPODES).collect()
    }
}
