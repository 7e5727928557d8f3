//! Sorted sets of scrambled keys, as compressed runs in memory or on disk.
//!
//! ```text
//! run: for each key, the gap from the first word of the one before, and then its other words
//! ```
//!
//! All the gaps of a run take the same few bytes, so it is read without a branch.

use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use super::keys::{Format, unrolled};
use super::sort::{merge_into, subtract};
use crate::bfs::failure::{Interruption, cannot};
use crate::bfs::scratch::{Extent, ScratchFiles};
use crate::{Budget, Stop};

/// What a run holds besides its keys: its entry in a list that doubles, and the allocator's share.
pub(super) const RUN_OVERHEAD: u64 = 2 * size_of::<Run>() as u64 + 32;
/// The last key of a run is read and written as whole words.
const PADDING: usize = 8;

enum Place {
    Memory(Box<[u8]>),
    Disk(Extent),
}

pub(super) struct Run {
    /// The first words of its first and last keys.
    first: u64,
    last: u64,
    pub(super) keys: u32,
    gap_bytes: u8,
    place: Place,
}

/// Runs in order.
#[derive(Default)]
pub(super) struct Set(pub(super) Vec<Run>);

impl Set {
    pub(super) fn keys(&self) -> u64 {
        self.0.iter().map(|run| u64::from(run.keys)).sum()
    }
}

/// The scratch folder, and how much of it is used.
pub(super) struct Disk {
    pub(super) files: Arc<ScratchFiles>,
    pub(super) room: u64,
    pub(super) used: AtomicU64,
    pub(super) peak: AtomicU64,
    pub(super) traffic: AtomicU64,
}

impl Disk {
    pub(super) fn write(
        &self,
        files: &Arc<ScratchFiles>,
        bytes: &[u8],
    ) -> Result<Extent, Interruption> {
        let needed = self.used.fetch_add(bytes.len() as u64, Relaxed) + bytes.len() as u64;
        if needed > self.room {
            return Err(Stop::Disk { needed }.into());
        }
        self.peak.fetch_max(needed, Relaxed);
        self.traffic.fetch_add(bytes.len() as u64, Relaxed);
        let written = files.extent().and_then(|extent| extent.write(bytes, 0).map(|()| extent));
        Ok(written.map_err(|error| cannot("write to", &files.folder, &error))?)
    }

    pub(super) fn read(&self, extent: &Extent, bytes: &mut [u8]) -> Result<(), Interruption> {
        self.traffic.fetch_add(bytes.len() as u64, Relaxed);
        Ok(extent
            .read(bytes, 0)
            .map_err(|error| cannot("read from", &self.files.folder, &error))?)
    }
}

/// Where the runs of a search are kept.
pub(super) struct Store {
    pub(super) format: Format,
    pub(super) disk: Option<Disk>,
    /// The most keys in a run.
    pub(super) run_keys: usize,
    /// The memory that runs hold, and what they may hold before further ones go to disk.
    pub(super) held: AtomicU64,
    pub(super) allowance: u64,
    /// What they may hold in all. A run on disk still has its entry.
    pub(super) most: u64,
}

/// One thread's buffers for a run.
#[derive(Default)]
pub(super) struct RunBuffers {
    bytes: Vec<u8>,
    pub(super) keys: Vec<u64>,
}

#[inline(always)]
fn word_at(bytes: &[u8], place: usize) -> u64 {
    u64::from_le_bytes(*bytes[place..].first_chunk().expect("a run is padded"))
}

fn low_bytes(count: usize) -> u64 {
    u64::MAX.checked_shr(64 - 8 * count as u32).unwrap_or(0)
}

impl Store {
    /// `spill` is the scratch folder and the bytes that it may take.
    pub(super) fn new(format: Format, spill: Option<(&Path, u64)>, budget: &Budget) -> Self {
        let wanted = (budget.memory() / 2048).clamp(4 << 10, 128 << 10);
        let run_keys = (wanted / format.key_bytes()).max(1);
        let disk = spill.map(|(folder, room)| {
            let extent = (run_keys * format.key_bytes() + PADDING as u64).next_multiple_of(4096);
            let (used, peak, traffic) = Default::default();
            Disk { files: ScratchFiles::new(folder, extent), room, used, peak, traffic }
        });
        let mut store = Store {
            format,
            disk,
            run_keys: run_keys as usize,
            held: 0.into(),
            allowance: 0,
            most: 0,
        };
        store.allow(f64::INFINITY, budget.memory());
        store
    }

    /// Sets aside some of `memory` for what is held, and for `coming` bytes more. Returns the rest.
    pub(super) fn allow(&mut self, coming: f64, memory: u64) -> u64 {
        let held = self.held.load(Relaxed);
        let share = if self.disk.is_some() { memory / 8 * 3 } else { memory / 8 * 6 };
        self.allowance = held.saturating_add(coming as u64).min(share).max(held);
        self.most = self.allowance.saturating_add(memory / 8);
        memory.saturating_sub(self.most)
    }

    pub(super) fn free_disk(&self) -> u64 {
        self.disk.as_ref().map_or(0, |disk| disk.room.saturating_sub(disk.used.load(Relaxed)))
    }

    fn length(&self, keys: u32, gap_bytes: u8) -> usize {
        keys as usize * (usize::from(gap_bytes) + self.format.tail_bytes) + PADDING
    }

    /// Stores sorted keys as runs of at most `most_keys`.
    pub(super) fn write(
        &self,
        keys: &[u64],
        most_keys: usize,
        runs: &mut Vec<Run>,
        RunBuffers { bytes, .. }: &mut RunBuffers,
        budget: &Budget,
    ) -> Result<(), Interruption> {
        let Format { words, idle_bits, tail_bytes } = self.format;
        let count = keys.len() / words;
        let each = count.div_ceil(count.div_ceil(most_keys.min(self.run_keys)).max(1));
        for keys in keys.chunks(each.max(1) * words) {
            let (first, last) = (keys[0], keys[keys.len() - words]);
            let firsts = keys.iter().step_by(words);
            let gaps = firsts.clone().zip(firsts.skip(1)).fold(0, |bits, (a, b)| bits | (b - a));
            let gap_bytes = (64 - (gaps >> idle_bits).leading_zeros()).div_ceil(8) as u8;
            let (count, stride) =
                ((keys.len() / words) as u32, usize::from(gap_bytes) + tail_bytes);
            bytes.resize(self.length(count, gap_bytes), 0);
            let mut before = first;
            unrolled!(words = words => for (index, key) in keys.chunks_exact(words).enumerate() {
                let mut put = |place: usize, word: u64| {
                    bytes[index * stride + place..][..8].copy_from_slice(&word.to_le_bytes());
                };
                put(0, (key[0] - std::mem::replace(&mut before, key[0])) >> idle_bits);
                (1..words).for_each(|word| put(usize::from(gap_bytes) + 8 * (word - 1), key[word]));
            });
            runs.push(Run {
                first,
                last,
                keys: count,
                gap_bytes,
                place: self.place(bytes, budget)?,
            });
        }
        Ok(())
    }

    fn place(&self, bytes: &[u8], budget: &Budget) -> Result<Place, Interruption> {
        let size = bytes.len() as u64;
        let fits = self.held.load(Relaxed) + size <= self.allowance;
        let disk = self.disk.as_ref().filter(|_| !fits);
        let added = RUN_OVERHEAD + if disk.is_some() { 0 } else { size };
        if self.held.fetch_add(added, Relaxed) + added > self.most {
            return Err(budget.out_of_memory(budget.memory().saturating_add(added)).into());
        }
        Ok(match disk {
            Some(disk) => Place::Disk(disk.write(&disk.files, bytes)?),
            None => Place::Memory(bytes.into()),
        })
    }

    /// Counts anew what is held, once some runs have been dropped.
    pub(super) fn recount<'a>(&self, sets: impl Iterator<Item = &'a Set>) {
        let (mut held, mut used) = (0, 0);
        for run in sets.flat_map(|set| &set.0) {
            let length = self.length(run.keys, run.gap_bytes) as u64;
            held += RUN_OVERHEAD;
            *(if matches!(run.place, Place::Memory(_)) { &mut held } else { &mut used }) += length;
        }
        self.held.store(held, Relaxed);
        self.disk.iter().for_each(|disk| disk.used.store(used, Relaxed));
    }

    /// Unpacks a run into the keys of the buffers.
    pub(super) fn read(&self, run: &Run, buffers: &mut RunBuffers) -> Result<(), Interruption> {
        let Format { words, idle_bits, tail_bytes } = self.format;
        let bytes: &[u8] = match &run.place {
            Place::Memory(bytes) => bytes,
            Place::Disk(extent) => {
                buffers.bytes.resize(self.length(run.keys, run.gap_bytes), 0);
                self.disk.as_ref().expect("the run is on it").read(extent, &mut buffers.bytes)?;
                &buffers.bytes
            }
        };
        let gap_bytes = usize::from(run.gap_bytes);
        let masks = [low_bytes(gap_bytes), low_bytes((tail_bytes + 7) % 8 + 1)];
        let (mut first, mut place) = (run.first, 0);
        buffers.keys.resize(run.keys as usize * words, 0);
        unrolled!(words = words => for key in buffers.keys.chunks_exact_mut(words) {
            first += (word_at(bytes, place) & masks[0]) << idle_bits;
            key[0] = first;
            for (word, value) in key.iter_mut().enumerate().skip(1) {
                let mask = if word + 1 == words { masks[1] } else { u64::MAX };
                *value = word_at(bytes, place + gap_bytes + 8 * (word - 1)) & mask;
            }
            place += gap_bytes + tail_bytes;
        });
        Ok(())
    }

    /// Drops those of some sorted keys that a set has. Runs that lie between two of them are not read.
    pub(super) fn drop_known(
        &self,
        keys: &mut Vec<u64>,
        set: &Set,
        buffers: &mut RunBuffers,
    ) -> Result<(), Interruption> {
        let (words, mut runs, mut cursors) = (self.format.words, &set.0[..], [0; 2]);
        while let Some(&next) = keys.get(cursors[0]) {
            runs = &runs[runs.partition_point(|run| run.last < next)..];
            let Some(run) = runs.split_off_first() else { break };
            if run.first > keys[keys.len() - words] {
                break;
            }
            self.read(run, buffers)?;
            subtract(words, keys, &mut cursors, &buffers.keys);
        }
        keys.drain(cursors[1]..cursors[0]);
        Ok(())
    }

    /// All the keys of two sets that share none.
    pub(super) fn unite(&self, sets: [&Set; 2], budget: &Budget) -> Result<Set, Interruption> {
        let (words, mut united) = (self.format.words, Vec::new());
        // Short runs let a thin layer skip most of a large set.
        let run_keys = (sets.iter().map(|set| set.keys()).sum::<u64>() / 1024).max(128) as usize;
        let mut runs = Vec::from_iter(sets.iter().flat_map(|set| &set.0));
        runs.sort_by_key(|run| run.first);
        let (mut waiting, mut buffers) = (Vec::new(), RunBuffers::default());
        for (index, run) in runs.iter().enumerate() {
            budget.check()?;
            self.read(run, &mut buffers)?;
            merge_into(words, &mut waiting, &buffers.keys);
            let next = runs.get(index + 1).map(|next| next.first);
            if waiting.len() >= 4 * run_keys.min(self.run_keys) * words || next.is_none() {
                let is_final = |key: &&[u64]| next.is_none_or(|next| key[0] < next);
                let done = waiting.chunks(words).take_while(is_final).count() * words;
                self.write(&waiting[..done], run_keys, &mut united, &mut buffers, budget)?;
                waiting.drain(..done);
            }
        }
        Ok(Set(united))
    }
}
