//! Where packed segments are kept: in memory while there is room, and then in scratch files.
//!
//! An extent of those is only ever appended to, and is given back when its last segment goes.

use std::path::Path;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, Mutex};

use crate::bfs::failure::{Failure, Interruption, cannot};
use crate::bfs::scratch::{Extent, ScratchFiles};
use crate::parallel::locked;
use crate::{Budget, Stop};

const EXTENT_BYTES: u64 = 256 << 20;

/// A number of bytes that are held, and the most that may be.
struct Quota {
    held: AtomicU64,
    limit: u64,
}

/// Bytes that count against a quota for as long as this lives.
struct Reservation {
    quota: Arc<Quota>,
    bytes: AtomicU64,
}

impl Reservation {
    fn new(quota: &Arc<Quota>) -> Self {
        Reservation { quota: quota.clone(), bytes: AtomicU64::new(0) }
    }

    /// Returns all that is held now, or fails with what would be if that passes the limit.
    fn raise(&self, bytes: u64) -> Result<u64, u64> {
        let within = |held: u64| Some(held + bytes).filter(|&total| total <= self.quota.limit);
        let held = self.quota.held.fetch_update(Relaxed, Relaxed, within).map_err(|h| h + bytes)?;
        self.bytes.fetch_add(bytes, Relaxed);
        Ok(held + bytes)
    }
}

impl Drop for Reservation {
    fn drop(&mut self) {
        self.quota.held.fetch_sub(*self.bytes.get_mut(), Relaxed);
    }
}

/// An extent that segments have spilled into.
struct Spill {
    extent: Extent,
    reservation: Reservation,
    /// The segments that have been written to it.
    segments: AtomicU64,
}

enum Place {
    Memory { words: Box<[u64]>, _reservation: Reservation },
    Disk { spill: Arc<Spill>, offset: u64, words: usize },
}

/// A segment in the store. The default one is empty.
#[derive(Default)]
pub(super) struct StoredSegment(Option<Place>);

pub(super) struct SegmentStore {
    scratch: Arc<ScratchFiles>,
    memory: Arc<Quota>,
    disk: Arc<Quota>,
    /// The extents that are being filled. A thread takes one out while it writes.
    open: Mutex<Vec<Arc<Spill>>>,
    pub(super) peak_disk: AtomicU64,
    pub(super) disk_traffic: AtomicU64,
}

impl SegmentStore {
    pub(super) fn new(folder: &Path, largest_segment: u64, memory: u64, disk: u64) -> Self {
        let scratch = ScratchFiles::new(folder, EXTENT_BYTES.max(largest_segment));
        let [memory, disk] = [memory, disk].map(|limit| Arc::new(Quota { held: 0.into(), limit }));
        let (open, peak_disk, disk_traffic) = Default::default();
        SegmentStore { scratch, memory, disk, open, peak_disk, disk_traffic }
    }

    pub(super) fn put(&self, segment: &[u64]) -> Result<StoredSegment, Interruption> {
        let (bytes, _reservation) = (size_of_val(segment) as u64, Reservation::new(&self.memory));
        if _reservation.raise(bytes).is_ok() {
            return Ok(StoredSegment(Some(Place::Memory { words: segment.into(), _reservation })));
        }
        let failure = |error| cannot("write a scratch file in", &self.scratch.folder, &error);
        let end = |spill: &Spill| spill.reservation.bytes.load(Relaxed);
        let taken = locked(&self.open).pop();
        let spill = match taken.filter(|spill| end(spill) + bytes <= self.scratch.extent_bytes) {
            Some(spill) => spill,
            None => {
                let (extent, segments) = (self.scratch.extent().map_err(failure)?, 0.into());
                Arc::new(Spill { extent, reservation: Reservation::new(&self.disk), segments })
            }
        };
        let offset = end(&spill);
        let held = spill.reservation.raise(bytes).map_err(|needed| Stop::Disk { needed })?;
        spill.extent.write(bytemuck::cast_slice(segment), offset).map_err(failure)?;
        spill.segments.fetch_add(1, Relaxed);
        self.peak_disk.fetch_max(held, Relaxed);
        self.disk_traffic.fetch_add(bytes, Relaxed);
        locked(&self.open).push(spill.clone());
        Ok(StoredSegment(Some(Place::Disk { spill, offset, words: segment.len() })))
    }

    /// Lets the next layer start extents of its own, and moves the few `segments` that keep an old
    /// one alive.
    pub(super) fn tidy(
        &self,
        segments: &mut [StoredSegment],
        budget: &Budget,
    ) -> Result<(), Interruption> {
        locked(&self.open).clear();
        let (mut buffer, has_files) = (Vec::new(), self.disk.held.load(Relaxed) > 0);
        let is_straggler = |stored: &&mut StoredSegment| match &stored.0 {
            Some(Place::Disk { spill, .. }) => {
                2 * (Arc::strong_count(spill) as u64) < spill.segments.load(Relaxed)
            }
            _ => false,
        };
        for stored in segments.iter_mut().take_while(|_| has_files).filter(is_straggler) {
            budget.check()?;
            *stored = self.put(self.get(stored, &mut buffer)?)?;
        }
        locked(&self.open).clear();
        Ok(())
    }

    pub(super) fn get<'a>(
        &self,
        stored: &'a StoredSegment,
        buffer: &'a mut Vec<u64>,
    ) -> Result<&'a [u64], Failure> {
        match &stored.0 {
            None => Ok(&[]),
            Some(Place::Memory { words, .. }) => Ok(words),
            Some(Place::Disk { spill, offset, words }) => {
                buffer.resize(buffer.len().max(*words), 0);
                let folder = &self.scratch.folder;
                let read =
                    spill.extent.read(bytemuck::cast_slice_mut(&mut buffer[..*words]), *offset);
                read.map_err(|error| cannot("read a scratch file in", folder, &error))?;
                self.disk_traffic.fetch_add(8 * *words as u64, Relaxed);
                Ok(&buffer[..*words])
            }
        }
    }
}
