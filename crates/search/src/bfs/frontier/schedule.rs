//! How one layer's successors are cut into passes and buckets, so that they fit in memory.

use super::keys::Format;

/// A bucket of this size is sorted within the last cache.
const BEST_BUCKET_BYTES: f64 = (2 << 20) as f64;
/// With more buckets at once, dealing keys into them misses the cache.
const BEST_BUCKETS: u64 = 2048;
const CHUNK_BYTES: [u64; 2] = [1 << 10, 256 << 10];
/// What a list entry takes for each chunk on disk.
const CHUNK_OVERHEAD: f64 = 64.0;
/// What writing a byte to a disk and reading it back is taken to cost.
const SECONDS_PER_SPILLED_BYTE: f64 = 3e-9;
/// The estimate of the successors is from a sample, and buckets differ a little.
const SLACK: f64 = 1.1;
/// Below this, handing a layer to other threads costs more than it saves.
const PARALLEL_BYTES: f64 = (128 << 10) as f64;

/// What a layer is expected to make, and what there is room for.
#[derive(Clone, Copy)]
pub(super) struct Load {
    pub(super) successors: f64,
    /// The time that making one takes one thread.
    pub(super) seconds_each: f64,
    /// What each thread holds besides its buckets.
    pub(super) thread_bytes: u64,
    pub(super) memory: u64,
    pub(super) disk: u64,
    pub(super) threads: usize,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Schedule {
    pub(super) threads: usize,
    /// The first bits of a key that name its bucket.
    pub(super) bucket_bits: u32,
    /// Each takes an equal share of the buckets.
    pub(super) passes: u64,
    pub(super) chunk_words: usize,
    pub(super) arena_words: usize,
    /// The most words that a thread sorts at once.
    pub(super) sorted_words: usize,
    /// The bytes that may be allocated if the arena turns out too small.
    pub(super) reserve: u64,
    /// The bytes that a pass is expected to spill.
    pub(super) spilled: u64,
}

impl Schedule {
    /// Fails with the memory that it needs. Workers agree on the bucket bits and the passes by
    /// asking again with the greatest of each as `least`.
    pub(super) fn new(format: Format, load: Load, least: [u64; 2]) -> Result<Self, u64> {
        let bytes = load.successors * format.key_bytes() as f64 * SLACK;
        let smallest_chunk = CHUNK_BYTES[0].max(format.key_bytes());
        let each = 4 * load.thread_bytes + 32 * smallest_chunk;
        let threads = if bytes < PARALLEL_BYTES { 1 } else { load.threads as u64 };
        let threads = threads.min(load.memory / each);
        let memory = load.memory - threads * load.thread_bytes;
        if threads == 0 {
            return Err(each);
        }

        let most_sorted = (memory / 6 / threads).min(1 << 30) as f64;
        let room = memory as f64 * 0.7;
        let in_memory = (bytes / room).ceil().max(1.0);
        let remaking = (in_memory - 1.0) * load.successors * load.seconds_each / threads as f64;
        let disk = if remaking > (bytes - room) * SECONDS_PER_SPILLED_BYTE { load.disk } else { 0 };
        let mut passes = (bytes / (room + disk as f64)).ceil().max(least[1].max(1) as f64) as u64;
        loop {
            let wanted = (bytes / BEST_BUCKET_BYTES).min((BEST_BUCKETS * passes) as f64);
            let shared = if threads > 1 || passes > 1 { 16 * threads * passes } else { 1 };
            let buckets = wanted.max(bytes * 1.5 / most_sorted) as u64;
            let bucket_bits = buckets.max(shared).next_power_of_two().ilog2().max(least[0] as u32);
            let open = (1_u64 << bucket_bits).div_ceil(passes) * threads;
            let in_pass = bytes * (open / threads) as f64 / (1_u64 << bucket_bits) as f64;
            let spills = disk > 0 && in_pass > room;
            let chunk = (in_pass.min(room) / if spills { 2.0 } else { 16.0 }) as u64 / open;
            let chunk = chunk.clamp(smallest_chunk, CHUNK_BYTES[1].max(smallest_chunk));
            let chunk =
                if chunk > 4096 { (chunk / 4096 * 4096).max(smallest_chunk) } else { chunk };
            let chunk_words = (chunk / format.key_bytes()) as usize * format.words;
            let sorted = (1.5 * bytes / (1_u64 << bucket_bits) as f64).min(most_sorted) as u64;
            let sorted = sorted.max(4 * chunk);
            let lists = in_pass / chunk as f64 * CHUNK_OVERHEAD;
            let left = memory.saturating_sub(2 * sorted * threads + lists as u64);
            let arena = (in_pass as u64 + open * chunk).min(left / 16 * 15);
            let spilled = (in_pass as u64 + open * chunk) - arena;
            if open * chunk <= arena && lists <= memory as f64 / 4.0 && spilled <= disk {
                return Ok(Schedule {
                    threads: threads as usize,
                    bucket_bits,
                    passes,
                    chunk_words,
                    arena_words: (arena / 8) as usize,
                    sorted_words: (sorted / 8) as usize,
                    reserve: if spills { 0 } else { (left - arena) / 2 },
                    spilled,
                });
            } else if passes > (bytes / smallest_chunk as f64) as u64 {
                return Err(2 * load.memory);
            }
            passes += passes.div_ceil(8);
        }
    }

    /// The buckets of a pass.
    pub(super) fn buckets(&self, pass: u64) -> std::ops::Range<u64> {
        let start =
            |pass: u64| ((u128::from(pass) << self.bucket_bits) / u128::from(self.passes)) as u64;
        start(pass)..start(pass + 1)
    }
}
