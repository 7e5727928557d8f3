//! Where packed segments are kept: in memory while there is room, and then in scratch files.
//!
//! An extent of those is only ever appended to, and is given back when its last segment goes.

use std::path::Path;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, Mutex};

use super::scratch::{Extent, Scratch};
use crate::bfs::Failure;
use crate::bfs::checkpoint::cannot;
use crate::bfs::course::Halt;
use crate::{Budget, Stop};

const EXTENT_BYTES: u64 = 256 << 20;

/// Bytes that count against a limit for as long as this lives.
struct Charge {
    account: Arc<AtomicU64>,
    bytes: AtomicU64,
}

impl Charge {
    fn new(account: &Arc<AtomicU64>) -> Self {
        Charge { account: account.clone(), bytes: AtomicU64::new(0) }
    }

    /// Returns the account's total, or fails with it if that would pass the limit.
    fn raise(&self, bytes: u64, limit: u64) -> Result<u64, u64> {
        let within = |held: u64| Some(held + bytes).filter(|&total| total <= limit);
        let held = self.account.fetch_update(Relaxed, Relaxed, within)?;
        self.bytes.fetch_add(bytes, Relaxed);
        Ok(held + bytes)
    }
}

impl Drop for Charge {
    fn drop(&mut self) {
        self.account.fetch_sub(*self.bytes.get_mut(), Relaxed);
    }
}

struct Spill {
    extent: Extent,
    charge: Charge,
    /// The segments that have been written to it.
    segments: AtomicU64,
}

enum Place {
    Memory { words: Box<[u64]>, _charge: Charge },
    Disk { spill: Arc<Spill>, offset: u64, words: usize },
}

/// A segment on the shelf. The default one is empty.
#[derive(Default)]
pub(super) struct Stored(Option<Place>);

pub(super) struct Shelf {
    scratch: Arc<Scratch>,
    /// The bytes held and the most allowed, in memory and on disk.
    memory: (Arc<AtomicU64>, u64),
    disk: (Arc<AtomicU64>, u64),
    /// The extents that are being filled. A thread takes one out while it writes.
    open: Mutex<Vec<Arc<Spill>>>,
    pub(super) peak_disk: AtomicU64,
    pub(super) disk_traffic: AtomicU64,
}

impl Shelf {
    pub(super) fn new(folder: &Path, largest_segment: u64, memory: u64, disk: u64) -> Self {
        Shelf {
            scratch: Scratch::new(folder, EXTENT_BYTES.max(largest_segment)),
            memory: (Arc::default(), memory),
            disk: (Arc::default(), disk),
            open: Mutex::default(),
            peak_disk: AtomicU64::new(0),
            disk_traffic: AtomicU64::new(0),
        }
    }

    pub(super) fn put(&self, segment: &[u64]) -> Result<Stored, Halt> {
        let (bytes, charge) = (size_of_val(segment) as u64, Charge::new(&self.memory.0));
        if charge.raise(bytes, self.memory.1).is_ok() {
            return Ok(Stored(Some(Place::Memory { words: segment.into(), _charge: charge })));
        }
        let failure = |error| cannot("write a scratch file in", &self.scratch.folder, &error);
        let open = || self.open.lock().expect("no holder panics");
        let started = || {
            self.scratch.extent().map(|extent| {
                Arc::new(Spill { extent, charge: Charge::new(&self.disk.0), segments: 0.into() })
            })
        };
        let has_room = |spill: &Arc<Spill>| {
            spill.charge.bytes.load(Relaxed) + bytes <= self.scratch.extent_bytes
        };
        let taken = open().pop().filter(has_room);
        let spill = taken.map_or_else(started, Ok).map_err(failure)?;
        let offset = spill.charge.bytes.load(Relaxed);
        let held = spill
            .charge
            .raise(bytes, self.disk.1)
            .map_err(|held| Stop::Disk { needed: held + bytes })?;
        spill.extent.write(bytemuck::cast_slice(segment), offset).map_err(failure)?;
        spill.segments.fetch_add(1, Relaxed);
        self.peak_disk.fetch_max(held, Relaxed);
        self.disk_traffic.fetch_add(bytes, Relaxed);
        open().push(spill.clone());
        Ok(Stored(Some(Place::Disk { spill, offset, words: segment.len() })))
    }

    /// Lets the next layer start extents of its own, and moves the few `segments` that keep an old
    /// one alive.
    pub(super) fn tidy(&mut self, segments: &mut [Stored], budget: &Budget) -> Result<(), Halt> {
        self.open.get_mut().expect("no holder panics").clear();
        let (mut buffer, has_files) = (Vec::new(), self.disk.0.load(Relaxed) > 0);
        let is_straggler = |stored: &&mut Stored| match &stored.0 {
            Some(Place::Disk { spill, .. }) => {
                2 * (Arc::strong_count(spill) as u64) < spill.segments.load(Relaxed)
            }
            _ => false,
        };
        for stored in segments.iter_mut().take_while(|_| has_files).filter(is_straggler) {
            budget.check()?;
            *stored = self.put(self.get(stored, &mut buffer)?)?;
        }
        self.open.get_mut().expect("no holder panics").clear();
        Ok(())
    }

    pub(super) fn get<'a>(
        &self,
        stored: &'a Stored,
        buffer: &'a mut Vec<u64>,
    ) -> Result<&'a [u64], Failure> {
        match &stored.0 {
            None => Ok(&[]),
            Some(Place::Memory { words, .. }) => Ok(words),
            Some(Place::Disk { spill, offset, words }) => {
                buffer.resize(buffer.len().max(*words), 0);
                let read =
                    spill.extent.read(bytemuck::cast_slice_mut(&mut buffer[..*words]), *offset);
                read.map_err(|error| {
                    cannot("read a scratch file in", &self.scratch.folder, &error)
                })?;
                self.disk_traffic.fetch_add(8 * *words as u64, Relaxed);
                Ok(&buffer[..*words])
            }
        }
    }
}
