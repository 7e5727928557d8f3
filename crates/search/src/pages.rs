//! Large tables, straight from the operating system: zeroed, or mapped from a file.
#![allow(unsafe_code)]

use std::fs::File;
use std::io::{Read, Seek, SeekFrom};
use std::path::Path;
use std::sync::atomic::AtomicU64;

use antipode_system::{prefer_huge_pages, release_freed_memory};
use memmap2::{Mmap, MmapMut};
use rayon::prelude::*;

use crate::{Budget, Stop};

const LARGE_BYTES: u64 = 1 << 20;
const HUGE_PAGE_BYTES: usize = 1 << 21;
/// The words that one task reads from a file.
const READ_WORDS: usize = 1 << 21;

/// Zeroed words. A page costs memory only once it is written.
pub(crate) struct Pages {
    map: MmapMut,
    first: *mut u64,
    len: usize,
}

// SAFETY: `first` points into `map`, which this value owns and which may cross threads.
unsafe impl Send for Pages {}
// SAFETY: shared access is through atomics, or through `as_ptr`, whose users keep writers apart.
unsafe impl Sync for Pages {}

impl Pages {
    pub(crate) fn zeroed(words: u64) -> Result<Self, Stop> {
        let needed = words.saturating_mul(8);
        if needed >= LARGE_BYTES {
            release_freed_memory();
        }
        let bytes = usize::try_from(needed).map_err(|_| Stop::Memory { needed })?;
        let mut map = MmapMut::map_anon(bytes.max(8)).map_err(|_| Stop::Memory { needed })?;
        if bytes >= HUGE_PAGE_BYTES {
            prefer_huge_pages(map.as_ptr().addr(), map.len());
        }
        Ok(Pages { first: map.as_mut_ptr().cast(), map, len: bytes / 8 })
    }

    pub(crate) fn freeze(self) -> Result<ReadOnlyPages, Stop> {
        let needed = self.map.len() as u64;
        let map = self.map.make_read_only().map_err(|_| Stop::Memory { needed })?;
        Ok(ReadOnlyPages { map, len: self.len })
    }

    pub(crate) fn as_ptr(&self) -> *mut u64 {
        self.first
    }

    pub(crate) fn words(&mut self) -> &mut [u64] {
        // SAFETY: the map is page-aligned and holds `len` initialised words, and `&mut self`
        // excludes every other access for the slice's lifetime.
        unsafe { std::slice::from_raw_parts_mut(self.first, self.len) }
    }

    pub(crate) fn atomics(&mut self) -> &[AtomicU64] {
        // SAFETY: the map is page-aligned and holds `len` initialised words, `AtomicU64` has the
        // layout of `u64`, and `&mut self` excludes every other access for the slice's lifetime.
        unsafe { std::slice::from_raw_parts(self.first.cast(), self.len) }
    }
}

/// Words that no longer change.
pub(crate) struct ReadOnlyPages {
    map: Mmap,
    len: usize,
}

impl ReadOnlyPages {
    pub(crate) fn map(file: &File) -> std::io::Result<Self> {
        // SAFETY: cached tables are replaced by renaming and never written in place.
        let map = unsafe { Mmap::map(file)? };
        prefer_huge_pages(map.as_ptr().addr(), map.len());
        Ok(ReadOnlyPages { len: map.len() / 8, map })
    }

    /// Reads a file into memory of its own. That can have huge pages, which few file systems give a
    /// map, and so saves most look-ups a walk through the page tables.
    pub(crate) fn read(path: &Path, words: u64, budget: &Budget) -> std::io::Result<Self> {
        let mut pages = Pages::zeroed(words).map_err(std::io::Error::other)?;
        pages.words().par_chunks_mut(READ_WORDS).enumerate().try_for_each(|(number, part)| {
            budget.check().map_err(std::io::Error::other)?;
            let mut file = File::open(path)?;
            file.seek(SeekFrom::Start((8 * number * READ_WORDS) as u64))?;
            file.read_exact(bytemuck::cast_slice_mut(part))
        })?;
        pages.freeze().map_err(std::io::Error::other)
    }

    pub(crate) fn truncate(&mut self, words: usize) {
        self.len = self.len.min(words);
    }

    #[inline(always)]
    pub(crate) fn get(&self) -> &[u64] {
        // SAFETY: a map is page-aligned, this one is read-only, and it holds at least `len` words.
        unsafe { std::slice::from_raw_parts(self.map.as_ptr().cast(), self.len) }
    }
}
