//! What a whole search on the block engine would take, on one machine or several.

use super::{Refusal, Tiered};
use crate::Budget;

/// The seconds that one core takes to pack a byte, send it and take it in, as measured on loopback.
const SECONDS_PER_BYTE_SENT: f64 = 1.3e-9;
/// The same for a byte that a window reads or writes, from memory or the system's file cache.
const SECONDS_PER_BYTE_PACKED: f64 = 0.5e-9;
/// Blocks take at most about so many times the bytes of their tables. A search that is larger
/// still is refused before its tables have filled the memory.
const BLOCK_BYTES_PER_TABLE_BYTE: u64 = 4096;

/// An estimate. Every machine is taken to have the memory of the budget.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct Forecast {
    /// The blocks, one for each symmetry class; on the frontier engine, the most buckets of a layer.
    pub blocks: u64,
    /// The bytes that each machine needs to hold its share unpacked.
    pub memory: u64,
    /// Whether that fits. If not, one machine alone can still pack its blocks.
    pub fits: bool,
    /// The least memory in which one machine can do so.
    pub least_memory: u64,
    /// The bytes of scratch files at their largest.
    pub disk: u64,
    /// The bytes written to them and read from them, at most.
    pub disk_traffic: u64,
    /// The bytes of the largest checkpoint. Saving one takes room for two.
    pub checkpoint: u64,
    /// The bytes that all machines send.
    pub network_traffic: u64,
    /// The work of all cores together, without any wait for the disk or the network.
    pub core_seconds: f64,
    /// On the frontier engine, the logarithm of the states that are foreseen.
    pub log10_states: Option<f64>,
}

/// Builds the tables of a search, which every machine would hold, and foresees the rest from the
/// kernel's measured [`Costs`](super::Costs).
pub fn forecast<P: Tiered>(
    puzzle: &P,
    start: &P::State,
    use_symmetry: bool,
    machines: usize,
    budget: &Budget,
) -> Result<Forecast, Refusal> {
    let room = budget.memory().saturating_mul(BLOCK_BYTES_PER_TABLE_BYTE);
    let plan =
        puzzle.block_plan(start, use_symmetry, &budget.clone().with_room_for_blocks(room))?;
    let (profile, tables) = (plan.profile.ok_or(Refusal::Unsupported)?, plan.table_bytes);
    let memory =
        tables + if machines > 1 { profile.share_bytes(machines) } else { plan.engine_bytes };
    let (fits, all_layers) =
        (memory <= budget.memory(), profile.costs.passes * profile.plain_bytes() as f64);
    let least = profile.paging(0).err().unwrap_or(0);
    let paging = profile
        .paging(budget.memory().saturating_sub(tables).max(least))
        .ok()
        .filter(|_| !fits && machines <= 1);
    let packed = paging.map_or(0.0, |paging| all_layers * (1.0 + profile.readings(paging)));
    let disk =
        paging.map_or(0, |paging| profile.packed_bytes().saturating_sub(paging.segment_memory));
    let sent = if machines > 1 { all_layers * profile.copies_sent(machines) } else { 0.0 };
    Ok(Forecast {
        log10_states: None,
        blocks: profile.blocks(),
        memory,
        fits,
        least_memory: tables + least,
        disk,
        disk_traffic: (packed * disk as f64 / profile.packed_bytes() as f64) as u64,
        checkpoint: profile.packed_bytes() / 2,
        network_traffic: sent as u64,
        core_seconds: profile.costs.seconds_per_block * profile.blocks() as f64
            + sent * SECONDS_PER_BYTE_SENT
            + packed * SECONDS_PER_BYTE_PACKED,
    })
}
