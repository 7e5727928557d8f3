//! The successors of one pass, dealt into buckets by their first bits.

use std::ops::Range;
use std::slice::ChunksExactMut;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, Mutex};

use super::keys::unrolled;
use super::schedule::Schedule;
use super::set::Disk;
use crate::Budget;
use crate::bfs::failure::Interruption;
use crate::bfs::scratch::{Extent, ScratchFiles};
use crate::parallel::locked;

/// Some keys of one bucket.
pub(super) enum Chunk<'a> {
    Arena(&'a [u64]),
    Heap(Box<[u64]>),
    Disk(Extent),
}

/// Where full chunks go: they stay in the arena while it lasts.
pub(super) struct Pool<'a> {
    arena: Mutex<ChunksExactMut<'a, u64>>,
    chunk_words: usize,
    reserve: AtomicU64,
    disk: Option<(&'a Disk, Arc<ScratchFiles>)>,
    budget: &'a Budget,
}

impl<'a> Pool<'a> {
    pub(super) fn new(
        arena: &'a mut [u64],
        &Schedule { chunk_words, reserve, .. }: &Schedule,
        disk: Option<&'a Disk>,
        budget: &'a Budget,
    ) -> Self {
        let files = |disk: &Disk| ScratchFiles::new(&disk.files.folder, 8 * chunk_words as u64);
        let (arena, disk) =
            (arena.chunks_exact_mut(chunk_words), disk.map(|disk| (disk, files(disk))));
        Pool { arena: Mutex::new(arena), chunk_words, reserve: reserve.into(), disk, budget }
    }

    /// Takes the keys out of a full chunk.
    #[cold]
    fn empty(&self, full: &mut &'a mut [u64]) -> Result<Chunk<'a>, Interruption> {
        if let Some(fresh) = locked(&self.arena).next() {
            let kept = std::mem::replace(full, fresh);
            return Ok(Chunk::Arena(kept));
        }
        let bytes = size_of_val(*full) as u64;
        let reserved = self.reserve.try_update(Relaxed, Relaxed, |left| left.checked_sub(bytes));
        match (reserved, &self.disk) {
            (Ok(_), _) => Ok(Chunk::Heap(Box::from(&**full))),
            (_, Some((disk, files))) => {
                Ok(Chunk::Disk(disk.write(files, bytemuck::cast_slice(full))?))
            }
            _ => Err(self.budget.out_of_memory(self.budget.memory().saturating_add(bytes)).into()),
        }
    }

    /// Appends the keys of a chunk, and frees it.
    pub(super) fn take(&self, chunk: Chunk, keys: &mut Vec<u64>) -> Result<(), Interruption> {
        match (chunk, &self.disk) {
            (Chunk::Arena(words), _) => keys.extend_from_slice(words),
            (Chunk::Heap(words), _) => keys.extend_from_slice(&words),
            (Chunk::Disk(extent), disk) => {
                let (start, (disk, _)) = (keys.len(), disk.as_ref().expect("the chunk is on it"));
                keys.resize(start + self.chunk_words, 0);
                disk.read(&extent, bytemuck::cast_slice_mut(&mut keys[start..]))?;
                disk.used.fetch_sub(8 * self.chunk_words as u64, Relaxed);
            }
        }
        Ok(())
    }
}

/// One thread's buckets.
pub(super) struct Buckets<'a> {
    first: u64,
    bits: u32,
    /// For each, the chunk that is being filled, and the words in it.
    open: Vec<(&'a mut [u64], usize)>,
    full: Vec<Vec<Chunk<'a>>>,
}

impl<'a> Buckets<'a> {
    pub(super) fn new(numbers: Range<u64>, bits: u32, pool: &Pool<'a>) -> Self {
        let chunk = |_| (locked(&pool.arena).next().expect("the schedule has room for them"), 0);
        let full = numbers.clone().map(|_| Vec::new()).collect();
        Buckets { first: numbers.start, bits, open: numbers.map(chunk).collect(), full }
    }

    /// Drops the keys that are for another pass.
    pub(super) fn select(&self, words: usize, keys: &mut Vec<u64>) {
        if self.open.len() as u64 == 1 << self.bits {
            return;
        }
        let (first, bits, count, mut kept) = (self.first, self.bits, self.open.len() as u64, 0);
        let all = &mut keys[..];
        unrolled!(words = words => for start in (0..all.len()).step_by(words) {
            let is_wanted = (all[start] >> (63 - bits) >> 1).wrapping_sub(first) < count;
            all.copy_within(start..start + words, kept);
            kept += usize::from(is_wanted) * words;
        });
        keys.truncate(kept);
    }

    pub(super) fn deal(
        &mut self,
        words: usize,
        keys: &[u64],
        pool: &Pool<'a>,
    ) -> Result<(), Interruption> {
        let (first, bits, open) = (self.first, self.bits, &mut self.open[..]);
        unrolled!(words = words => for key in keys.chunks_exact(words) {
            let bucket = ((key[0] >> (63 - bits) >> 1) - first) as usize;
            let (chunk, filled) = &mut open[bucket];
            chunk[*filled..][..words].copy_from_slice(key);
            *filled += words;
            if *filled == chunk.len() {
                self.full[bucket].push(pool.empty(chunk)?);
                *filled = 0;
            }
        });
        Ok(())
    }

    /// Adds its chunks to those of each bucket.
    pub(super) fn hand_over(self, all: &mut [Vec<Chunk<'a>>]) {
        for ((chunks, full), (open, filled)) in all.iter_mut().zip(self.full).zip(self.open) {
            chunks.extend(full.into_iter().chain([Chunk::Arena(&open[..filled])]));
        }
    }
}
