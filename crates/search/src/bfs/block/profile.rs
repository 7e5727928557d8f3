//! What decides how a space is best divided: its size, and how near a block's sources lie.

use super::Costs;
use super::kernel::AnyDivisible;
use super::segment::Geometry;

const SAMPLED_BLOCKS: usize = 256;
/// The blocks of a window that one thread takes alone, where most sources lie that near.
const NEAR: usize = 4096;
/// The stripes of blocks that each worker has. More even out the work, and fewer the traffic.
const STRIPES: usize = 16;
/// With more windows, and sources all over, a layer would read everything too many times.
const MAX_WINDOWS: usize = 32;
/// For each block of a packed search: its flags, and its places in the lists of a layer.
const PACKED_BYTES_PER_BLOCK: u64 = 14;
/// The plain bytes that a worker sends in one round, and how many times that may be under way.
pub(super) const ROUND_BYTES: u64 = 8 << 20;
const ROUNDS_HELD: u64 = 13;

pub(in crate::bfs) struct SpaceProfile {
    pub(super) geometry: Geometry,
    pub(in crate::bfs) costs: Costs,
    /// Some blocks, each with its sources.
    sample: Vec<(usize, Vec<usize>)>,
}

/// How a packed search uses its memory.
#[derive(Clone, Copy)]
pub(in crate::bfs) struct Paging {
    /// The blocks that are unpacked together: a whole number of segments.
    pub(super) window: usize,
    /// The windows that are open at once. The threads are divided among them.
    pub(super) windows: usize,
    /// What is left for packed segments.
    pub(in crate::bfs) segment_memory: u64,
}

/// Which worker has which blocks.
#[derive(Clone, Copy)]
pub(super) struct Stripes {
    width: usize,
    workers: usize,
}

impl Stripes {
    pub(super) fn new(geometry: &Geometry, workers: usize) -> Self {
        Stripes { width: geometry.span * geometry.segments().div_ceil(workers * STRIPES), workers }
    }

    pub(super) fn owner(self, block: usize) -> usize {
        block / self.width % self.workers
    }
}

impl SpaceProfile {
    pub(in crate::bfs) fn of(space: &dyn AnyDivisible) -> Self {
        let geometry = space.packed_geometry();
        let with_sources = |number: usize| {
            // A step of the golden ratio falls in with no regularity of the numbering.
            let place = (number as f64 * 0.618_033_988_749_895).fract();
            let (block, mut sources) = ((place * geometry.blocks as f64) as usize, Vec::new());
            space.each_source(block, &mut |source| sources.push(source));
            (block, sources)
        };
        let sample = (1..=SAMPLED_BLOCKS.min(geometry.blocks)).map(with_sources).collect();
        SpaceProfile { geometry, costs: space.rates(), sample }
    }

    pub(in crate::bfs) fn blocks(&self) -> u64 {
        self.geometry.blocks as u64
    }

    /// One copy of every block.
    pub(in crate::bfs) fn plain_bytes(&self) -> u64 {
        self.blocks() * self.geometry.block_bytes()
    }

    /// The packed blocks of two layers, at their largest.
    pub(in crate::bfs) fn packed_bytes(&self) -> u64 {
        (2.0 * self.costs.peak_share * self.plain_bytes() as f64) as u64 + 16 * self.blocks()
    }

    /// In how many other groups a block has neighbours, on average.
    fn other_groups(&self, group: impl Fn(usize) -> usize) -> f64 {
        let others = |(block, sources): &(usize, Vec<usize>)| {
            let groups: std::collections::HashSet<_> =
                sources.iter().chain([block]).map(|&b| group(b)).collect();
            groups.len() - 1
        };
        self.sample.iter().map(others).sum::<usize>() as f64 / self.sample.len() as f64
    }

    /// How many times a layer reads each block.
    pub(in crate::bfs) fn readings(&self, paging: Paging) -> f64 {
        1.0 + self.other_groups(|block| block / paging.window)
    }

    /// Fails with the least memory that would do.
    pub(in crate::bfs) fn paging(&self, memory: u64) -> Result<Paging, u64> {
        let (geometry, threads) = (self.geometry, rayon::current_num_threads());
        let segment_bytes = geometry.span as u64 * geometry.block_bytes();
        let fixed = self.blocks() * PACKED_BYTES_PER_BLOCK + threads as u64 * 4 * segment_bytes;
        // A block of a window is there twice, with a lock and the moves that come from outside.
        let moves = self.sample.iter().map(|(_, sources)| sources.len() as u64).max().unwrap_or(0);
        let per_segment = geometry.span as u64 * (2 * geometry.block_bytes() + 48 + 16 * moves);
        let is_local =
            geometry.blocks > NEAR * threads && self.other_groups(|block| block / NEAR) < 0.5;
        // Where no large window fits, one of a single block still reads only what it needs.
        let is_single = geometry.span == 1
            && geometry.segments().div_ceil(MAX_WINDOWS) as u64 * per_segment + fixed > memory / 2;
        let (windows, wanted, least) = match is_local {
            _ if is_single => (threads, 1, 1),
            true => (threads, NEAR.div_ceil(geometry.span), 1),
            false => (1, geometry.segments(), geometry.segments().div_ceil(MAX_WINDOWS)),
        };
        let (free, per_segment) = (memory.saturating_sub(fixed), windows as u64 * per_segment);
        let most = ((free - free / 16) / per_segment).min(wanted as u64) as usize;
        if most < least {
            return Err(fixed + (least as u64 * per_segment).div_ceil(15) * 16);
        }
        let segments = geometry.segments().div_ceil(geometry.segments().div_ceil(most));
        let segments = if is_local || is_single { most } else { segments };
        // The allocator wastes some of what is freed and taken again.
        let segment_memory = (free - segments as u64 * per_segment) / 4 * 3;
        Ok(Paging { window: segments * geometry.span, windows, segment_memory })
    }

    /// To how many other workers a block is sent, on average.
    pub(in crate::bfs) fn copies_sent(&self, workers: usize) -> f64 {
        let stripes = Stripes::new(&self.geometry, workers);
        self.other_groups(|block| stripes.owner(block))
    }

    /// What the worker with the most blocks holds.
    pub(in crate::bfs) fn share_bytes(&self, workers: usize) -> u64 {
        let width = Stripes::new(&self.geometry, workers).width;
        let rounds = self.geometry.blocks / (width * workers);
        let own = (rounds * width + width.min(self.geometry.blocks % (width * workers))) as u64;
        let round =
            ROUND_BYTES.max(self.geometry.block_bytes()).min(own * self.geometry.block_bytes());
        let in_flight =
            (ROUNDS_HELD as f64 * round as f64 * self.copies_sent(workers).max(1.0)) as u64;
        super::block_memory(own, self.geometry.block_words as u64) + 8 * self.blocks() + in_flight
    }
}
