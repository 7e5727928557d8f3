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
//!
//! The blocks are [`resident`] in memory, [`packed`] and spilled to disk, or [`shared`] among
//! workers. A checkpoint holds [`segment`]s whichever it is, so any of them resumes it.

mod divisible;
mod pack;
mod packed;
mod resident;
mod sample;
mod scratch;
mod segment;
mod shape;
mod shared;
mod shelf;
mod sources;
mod spread;
mod store;
mod window;

pub use divisible::{Costs, Divisible};
pub(super) use shape::Shape;
pub use sources::{Block, Sources};

use super::course::{Course, Halt, Home, Stepper, in_memory};
use super::{Failure, Layers};
use crate::{Budget, Stop};
use packed::PackedSearch;
use resident::BlockSearch;
use shared::SharedSearch;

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
    in_memory(run_plain(space, Course::to(max_depth), budget))
}

fn run<E: Stepper>(
    engine: Result<E, Halt>,
    course: Course<'_>,
    budget: &Budget,
) -> Result<Layers<E::State>, Failure> {
    match engine {
        Ok(engine) => course.run(engine, budget),
        Err(Halt::Stopped(stop)) => Ok(Layers::stopped(stop)),
        Err(Halt::Failed(failure)) => Err(failure),
    }
}

pub(super) fn run_plain<S: BlockSpace>(
    space: &S,
    course: Course<'_>,
    budget: &Budget,
) -> Result<Layers<S::State>, Failure> {
    run(BlockSearch::new(space, &[], budget).map_err(Halt::from), course, budget)
}

pub(super) fn run_divisible<S: Divisible>(
    space: &S,
    course: Course<'_>,
    budget: &Budget,
) -> Result<Layers<S::State>, Failure> {
    match course.home {
        Home::Memory => run(
            BlockSearch::new(space, &[], budget).map(BlockSearch::divisible).map_err(Halt::from),
            course,
            budget,
        ),
        Home::Packed(folder, disk) => {
            run(PackedSearch::new(space, (folder, disk), budget), course, budget)
        }
        Home::Shared(peers) => run(SharedSearch::new(space, peers), course, budget),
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
        match search.step(budget)? {
            0 => break,
            found => states += found,
        }
        budget.report(states, None, "table entries", Some(u64::from(depth) + 1));
    }
    Ok(())
}
