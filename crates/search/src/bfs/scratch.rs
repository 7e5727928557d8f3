//! Scratch space of any size in a few files, handed out in extents of one size.
//!
//! The files have no names, so they go with the process however it ends. That means that each stays
//! open, and a process may have only so many.

use std::collections::BTreeSet;
use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use crate::parallel::locked;

/// Writes to one file wait for each other, so there are several.
const FILES: u64 = 4;
/// What a search leaves free on the disk, for the rest of the system.
const DISK_MARGIN: u64 = 256 << 20;
/// A search that is larger than this is not for want of a larger disk.
pub(super) const MOST_DISK: f64 = 1e15;

/// The room in a folder, which need not exist yet.
pub(super) fn free_bytes(folder: &Path) -> u64 {
    let free =
        folder.ancestors().chain([Path::new(".")]).find_map(|path| fs4::available_space(path).ok());
    free.unwrap_or(0).saturating_sub(DISK_MARGIN)
}

pub(super) struct ScratchFiles {
    pub(super) folder: PathBuf,
    pub(super) extent_bytes: u64,
    extents: Mutex<ExtentList>,
}

/// Extent `n` is in file `n % FILES`.
#[derive(Default)]
struct ExtentList {
    files: Vec<Arc<File>>,
    /// The extents that have ever been used, and those of them that are free again.
    used: u64,
    free: BTreeSet<u64>,
}

/// A stretch of a file. It is given back when this is dropped.
pub(super) struct Extent {
    scratch: Arc<ScratchFiles>,
    file: Arc<File>,
    number: u64,
}

impl ScratchFiles {
    pub(super) fn new(folder: &Path, extent_bytes: u64) -> Arc<Self> {
        Arc::new(ScratchFiles {
            folder: folder.to_owned(),
            extent_bytes,
            extents: Mutex::default(),
        })
    }

    pub(super) fn extent(self: &Arc<Self>) -> io::Result<Extent> {
        let mut extents = locked(&self.extents);
        let number = extents.free.pop_first().unwrap_or(extents.used);
        if number == extents.files.len() as u64 && number < FILES {
            std::fs::create_dir_all(&self.folder)?;
            extents.files.push(Arc::new(tempfile::tempfile_in(&self.folder)?));
        }
        extents.used = extents.used.max(number + 1);
        let file = extents.files[(number % FILES) as usize].clone();
        Ok(Extent { scratch: self.clone(), file, number })
    }
}

impl Extent {
    fn start(&self) -> u64 {
        self.number / FILES * self.scratch.extent_bytes
    }

    pub(super) fn write(&self, bytes: &[u8], offset: u64) -> io::Result<()> {
        antipode_system::write_at(&self.file, bytes, self.start() + offset)
    }

    pub(super) fn read(&self, bytes: &mut [u8], offset: u64) -> io::Result<()> {
        antipode_system::read_at(&self.file, bytes, self.start() + offset)
    }
}

impl Drop for Extent {
    fn drop(&mut self) {
        // Spares the disk from being sent what nobody will read. Where that cannot be done, the
        // space is used again all the same.
        antipode_system::discard(&self.file, self.start(), self.scratch.extent_bytes);
        locked(&self.scratch.extents).free.insert(self.number);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn thousands_of_extents_share_four_files_and_are_used_again() {
        let scratch = ScratchFiles::new(&std::env::temp_dir(), 16);
        let filled = |label: u64| {
            let extent = scratch.extent().unwrap();
            extent.write(&label.to_le_bytes(), 8).unwrap();
            (label, extent)
        };
        let mut held: Vec<_> = (0..5000).map(filled).collect();
        held.retain(|(label, _)| label % 3 == 0);
        held.extend((5000..8000).map(filled));
        for (label, extent) in &held {
            let mut bytes = [0; 8];
            extent.read(&mut bytes, 8).unwrap();
            assert_eq!(u64::from_le_bytes(bytes), *label);
        }
        let extents = locked(&scratch.extents);
        assert_eq!((extents.files.len(), extents.used), (4, 5000));
    }
}
