//! What a space adds so that its blocks need not all be in one memory.

use super::{Block, BlockSpace, Sources};

/// Measured rates, from which a search's needs are foreseen. They change no result.
#[derive(Clone, Copy, Debug)]
pub struct Costs {
    /// The seconds that one core spends on a block over a whole search in memory.
    pub seconds_per_block: f64,
    /// The most that the packed blocks take at one time, as a share of their plain size.
    pub peak_share: f64,
    /// The same share, summed over the layers.
    pub passes: f64,
}

/// A [`BlockSpace`] whose kernel can take a block's sources a few at a time. Its blocks can then be
/// packed, kept on disk, or shared among workers.
pub trait Divisible: BlockSpace {
    /// Whether runs of eight words tend to be empty or full together, so that they are packed whole.
    const PACKS_BY_LINE: bool = false;

    /// Calls `visit` with at least every block that [`BlockSpace::grow`] may ask for.
    fn sources(&self, block: usize, visit: impl FnMut(usize));

    /// As [`BlockSpace::grow`], but it also keeps the states that `after` holds. Those are all
    /// within the next depth.
    fn grow_onto(
        &self,
        block: usize,
        before: Block<'_>,
        sources: &Sources<'_>,
        after: &mut [u64],
        scratch: &mut Self::Scratch,
    ) -> u32;

    /// As [`Divisible::grow_onto`], which will follow; so it need add only what the sources bring.
    fn carry(
        &self,
        block: usize,
        before: Block<'_>,
        sources: &Sources<'_>,
        after: &mut [u64],
        scratch: &mut Self::Scratch,
    ) {
        self.grow_onto(block, before, sources, after, scratch);
    }

    /// As [`Divisible::carry`] from one source that is nearly empty, given as the index and the value
    /// of each of its words that is not zero. By default it returns false, to be given the whole.
    fn carry_words(
        &self,
        _block: usize,
        _source: usize,
        _words: impl Iterator<Item = (usize, u64)> + Clone,
        _after: &mut [u64],
    ) -> bool {
        false
    }

    /// A number that changes whenever the meaning of a block or a bit does.
    fn layout(&self) -> u64;

    /// What a whole search takes.
    fn costs(&self) -> Costs;
}
