//! A space without its type, so that the rest of the engine is compiled once.
//!
//! In memory, a thread makes one dynamic call for all its blocks of a layer. Packed or shared, it
//! makes a few for each block, which is little beside the packing.

use super::pack::Packing;
use super::segment::Geometry;
use super::store::Updates;
use super::{Block, BlockSpace, Costs, Divisible, Sources};
use crate::live_set::LiveSet;

/// A [`BlockSpace`].
pub(crate) trait AnySpace: Sync {
    fn geometry(&self, packs_by_line: bool) -> Geometry;
    fn class_size(&self, block: usize) -> u64;
    fn seed(&self, start_block: &mut [u64]);
    fn has_state(&self, block: usize, bit: usize) -> bool;
    fn wake(&self, block: usize, before: &[u64], after: &[u64], wake: &mut dyn FnMut(usize));
    /// Grows each block and wakes its dependents. Returns the weighted number of states found.
    fn grow_all(&self, updates: Updates, woken: &LiveSet) -> u64;
}

/// Which method of a [`Divisible`] space a [`BlockKernel`] stands for.
pub(crate) enum Step {
    Grow,
    GrowOnto,
    Carry,
}

/// Has one thread's scratch. It returns the states in the block, except after [`Step::Carry`].
pub(super) type BlockKernel<'a> =
    Box<dyn FnMut(Step, usize, Block, &Sources, &mut [u64]) -> u32 + 'a>;

/// A [`Divisible`] space.
pub(crate) trait AnyDivisible: AnySpace {
    fn packed_geometry(&self) -> Geometry;
    fn own_layout(&self) -> u64;
    fn rates(&self) -> Costs;
    fn each_source(&self, block: usize, visit: &mut dyn FnMut(usize));
    /// As [`AnySpace::grow_all`], keeping what has been carried into the blocks.
    fn grow_all_onto(&self, updates: Updates, woken: &LiveSet) -> u64;
    fn kernel(&self) -> BlockKernel<'_>;
    /// Carries from a packed source, and returns true, if that is sparse and the space can.
    fn carry_packed(&self, block: usize, source: usize, packed: &[u64], after: &mut [u64]) -> bool;
}

#[inline]
fn grow_each<S: BlockSpace>(
    space: &S,
    grow: impl Fn(&S, usize, Block, &Sources, &mut [u64], &mut S::Scratch) -> u32,
    updates: Updates,
    woken: &LiveSet,
) -> u64 {
    let (mut scratch, mut found) = (space.scratch(), 0);
    updates.each(|block, before, sources, after| {
        let states = grow(space, block, before, sources, after, &mut scratch);
        if states > before.states {
            space.dependents(block, before.words, after, |other| woken.insert(other));
            found += u64::from(states - before.states) * space.weight(block);
        }
        states
    });
    found
}

impl<S: BlockSpace> AnySpace for S {
    fn geometry(&self, packs_by_line: bool) -> Geometry {
        let (blocks, words, full) = (self.block_count(), self.block_words(), self.block_states());
        Geometry::new(blocks, words, full, self.start_block(), packs_by_line)
    }

    fn class_size(&self, block: usize) -> u64 {
        self.weight(block)
    }

    fn seed(&self, start_block: &mut [u64]) {
        self.write_start(start_block);
    }

    fn has_state(&self, block: usize, bit: usize) -> bool {
        self.state(block, bit).is_some()
    }

    fn wake(&self, block: usize, before: &[u64], after: &[u64], wake: &mut dyn FnMut(usize)) {
        self.dependents(block, before, after, wake);
    }

    fn grow_all(&self, updates: Updates, woken: &LiveSet) -> u64 {
        grow_each(self, S::grow, updates, woken)
    }
}

impl<S: Divisible> AnyDivisible for S {
    fn packed_geometry(&self) -> Geometry {
        self.geometry(S::PACKS_BY_LINE)
    }

    fn own_layout(&self) -> u64 {
        self.layout()
    }

    fn rates(&self) -> Costs {
        self.costs()
    }

    fn each_source(&self, block: usize, visit: &mut dyn FnMut(usize)) {
        self.sources(block, visit);
    }

    fn grow_all_onto(&self, updates: Updates, woken: &LiveSet) -> u64 {
        grow_each(self, S::grow_onto, updates, woken)
    }

    fn kernel(&self) -> BlockKernel<'_> {
        let mut scratch = self.scratch();
        Box::new(move |step, block, before, sources, after| match step {
            Step::Grow => self.grow(block, before, sources, after, &mut scratch),
            Step::GrowOnto => self.grow_onto(block, before, sources, after, &mut scratch),
            Step::Carry => {
                self.carry(block, before, sources, after, &mut scratch);
                0
            }
        })
    }

    fn carry_packed(&self, block: usize, source: usize, packed: &[u64], after: &mut [u64]) -> bool {
        let words = Packing::new(S::PACKS_BY_LINE, after.len()).sparse_words(packed, after.len());
        words.is_some_and(|words| self.carry_words(block, source, words, after))
    }
}
