//! Block kernels that are written against [`Vector`]. One gives the block engine, in memory or
//! divided, and pattern databases all that they ask of a space.

use antipode_search::bfs::{Block, BlockSpace, Costs, Divisible, Plan, Sources};
use antipode_search::pattern::{Abstraction, Encoding, Table};
use antipode_search::{Budget, Stop};

use crate::simd;
use crate::simd::{Kernel, Vector};

/// How a space is cut into blocks, as [`BlockSpace`] describes it.
pub struct BlockShape {
    count: usize,
    words: usize,
    states: u32,
    start_block: usize,
    start_bits: Vec<usize>,
}

impl BlockShape {
    /// `count` blocks of so many words and states. At the start, some bits of one block are set.
    pub fn new(count: usize, words: usize, states: u32, (block, bits): (usize, &[usize])) -> Self {
        BlockShape { count, words, states, start_block: block, start_bits: bits.to_vec() }
    }
}

/// What becomes of the words that an [`Update`] finds in `after`.
#[derive(Clone, Copy, PartialEq)]
pub enum Mode {
    /// They are dropped, as in [`BlockSpace::grow`].
    Overwrite,
    /// They stay, as in [`Divisible::grow_onto`].
    Onto,
    /// They stay, and only what the sources bring need be added, as in [`Divisible::carry`].
    Carry,
}

/// One block on its way to the next depth.
pub struct Update<'a> {
    /// Its number.
    pub block: usize,
    /// Its states at the current depth.
    pub before: Block<'a>,
    /// The blocks that have just grown.
    pub sources: &'a Sources<'a>,
    /// Where its states at the next depth go.
    pub after: &'a mut [u64],
}

/// Brings the states of `before` into `after`, as the mode asks.
#[inline(always)]
pub fn keep_states(mode: Mode, before: &[u64], after: &mut [u64]) {
    match mode {
        Mode::Overwrite => after.copy_from_slice(before),
        _ => after.iter_mut().zip(before).for_each(|(word, old)| *word |= old),
    }
}

/// A [`BlockSpace`] and an [`Abstraction`], whose items these mirror.
pub trait BlockKernel: Sync + Sized {
    /// A position, as antipodes are reported.
    type State;
    /// Buffers that one thread reuses from block to block.
    type Scratch;
    /// How a table of it keeps distances.
    const ENCODING: Encoding = Encoding::Exact;

    /// The blocks and the start.
    fn shape(&self) -> BlockShape;

    /// New buffers for a thread.
    fn scratch(&self) -> Self::Scratch;

    /// Takes a block to the next depth, and counts its states. It must be `#[inline(always)]`.
    fn grow<V: Vector>(&self, update: Update<'_>, mode: Mode, scratch: &mut Self::Scratch) -> u32;

    /// Visits every block from which a move leads into `block`.
    fn sources(&self, block: usize, visit: impl FnMut(usize));

    /// Visits the blocks that gain from this one's growth. Where moves can be undone, those are
    /// its sources.
    fn dependents(&self, block: usize, _before: &[u64], _after: &[u64], wake: impl FnMut(usize)) {
        self.sources(block, wake);
    }

    /// The number of blocks in the symmetry class that `block` stands for.
    fn weight(&self, _block: usize) -> u64 {
        1
    }

    /// The state at a bit of a block, if it has one to show.
    fn state(&self, _block: usize, _bit: usize) -> Option<Self::State> {
        None
    }

    /// The words at the start of each block that hold its states.
    fn state_words(&self) -> usize {
        self.shape().words
    }

    /// The block and the bit of each goal of a table besides the start.
    fn other_goals(&self) -> &[(usize, usize)] {
        &[]
    }

    /// The distance of each state from the goals.
    fn build_table(self, budget: &Budget) -> Result<Table, Stop> {
        Table::build(&KernelSpace::new(self), budget)
    }
}

/// A kernel that honours every [`Mode`], and so is [`Divisible`].
pub trait DivisibleKernel: BlockKernel {
    /// As [`Divisible::PACKS_BY_LINE`].
    const PACKS_BY_LINE: bool = false;

    /// A number that changes whenever the meaning of a block or a bit does.
    fn layout(&self) -> u64;

    /// What a whole search takes.
    fn costs(&self) -> Costs;

    /// The bytes that the kernel itself holds.
    fn table_bytes(&self) -> u64;

    /// As [`Divisible::carry_words`].
    fn carry_words(
        &self,
        _block_and_source: [usize; 2],
        _words: impl Iterator<Item = (usize, u64)> + Clone,
        _after: &mut [u64],
    ) -> bool {
        false
    }

    /// A search from its start on the block engine.
    fn into_plan<'a>(self) -> Plan<'a, Self::State>
    where
        Self: 'a,
    {
        let table_bytes = self.table_bytes();
        Plan::divisible(KernelSpace::new(self), table_bytes)
    }
}

/// A kernel as the engines take it, run with the best vectors that the processor has.
pub struct KernelSpace<K> {
    kernel: K,
    shape: BlockShape,
}

impl<K: BlockKernel> KernelSpace<K> {
    pub(crate) fn new(kernel: K) -> Self {
        KernelSpace { shape: kernel.shape(), kernel }
    }
}

struct Grow<'a, K: BlockKernel>(&'a K, Update<'a>, Mode, &'a mut K::Scratch);

impl<K: BlockKernel> Kernel for Grow<'_, K> {
    type Output = u32;

    #[inline(always)]
    fn run<V: Vector>(self) -> u32 {
        let Grow(kernel, update, mode, scratch) = self;
        kernel.grow::<V>(update, mode, scratch)
    }
}

impl<K: BlockKernel> BlockSpace for KernelSpace<K> {
    type State = K::State;
    type Scratch = K::Scratch;

    fn block_count(&self) -> usize {
        self.shape.count
    }

    fn block_words(&self) -> usize {
        self.shape.words
    }

    fn block_states(&self) -> u32 {
        self.shape.states
    }

    fn weight(&self, block: usize) -> u64 {
        self.kernel.weight(block)
    }

    fn start_block(&self) -> usize {
        self.shape.start_block
    }

    fn write_start(&self, words: &mut [u64]) {
        self.shape.start_bits.iter().for_each(|bit| words[bit / 64] |= 1 << (bit % 64));
    }

    fn scratch(&self) -> K::Scratch {
        self.kernel.scratch()
    }

    #[inline]
    fn grow(
        &self,
        block: usize,
        before: Block<'_>,
        sources: &Sources<'_>,
        after: &mut [u64],
        scratch: &mut K::Scratch,
    ) -> u32 {
        let update = Update { block, before, sources, after };
        simd::run(Grow(&self.kernel, update, Mode::Overwrite, scratch))
    }

    #[inline]
    fn dependents(&self, block: usize, before: &[u64], after: &[u64], wake: impl FnMut(usize)) {
        self.kernel.dependents(block, before, after, wake);
    }

    fn state(&self, block: usize, bit: usize) -> Option<K::State> {
        self.kernel.state(block, bit)
    }
}

impl<K: DivisibleKernel> Divisible for KernelSpace<K> {
    const PACKS_BY_LINE: bool = K::PACKS_BY_LINE;

    #[inline]
    fn sources(&self, block: usize, visit: impl FnMut(usize)) {
        self.kernel.sources(block, visit);
    }

    #[inline]
    fn grow_onto(
        &self,
        block: usize,
        before: Block<'_>,
        sources: &Sources<'_>,
        after: &mut [u64],
        scratch: &mut K::Scratch,
    ) -> u32 {
        simd::run(Grow(&self.kernel, Update { block, before, sources, after }, Mode::Onto, scratch))
    }

    fn carry(
        &self,
        block: usize,
        before: Block<'_>,
        sources: &Sources<'_>,
        after: &mut [u64],
        scratch: &mut K::Scratch,
    ) {
        let update = Update { block, before, sources, after };
        simd::run(Grow(&self.kernel, update, Mode::Carry, scratch));
    }

    fn carry_words(
        &self,
        block: usize,
        source: usize,
        words: impl Iterator<Item = (usize, u64)> + Clone,
        after: &mut [u64],
    ) -> bool {
        self.kernel.carry_words([block, source], words, after)
    }

    fn layout(&self) -> u64 {
        self.kernel.layout()
    }

    fn costs(&self) -> Costs {
        self.kernel.costs()
    }
}

impl<K: BlockKernel> Abstraction for KernelSpace<K> {
    const ENCODING: Encoding = K::ENCODING;

    fn state_words(&self) -> usize {
        self.kernel.state_words()
    }

    fn other_goals(&self) -> &[(usize, usize)] {
        self.kernel.other_goals()
    }
}
