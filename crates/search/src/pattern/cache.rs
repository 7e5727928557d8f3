//! Tables on disk. A file is the table's words and then a trailer, so that it maps aligned.
//!
//! ```text
//! trailer: magic, format version, fingerprint, 64-state words, base, checksum of all before it
//! ```

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use etcetera::BaseStrategy;
use rayon::prelude::*;
use xxhash_rust::xxh3::xxh3_64;

use super::Table;
use crate::lock::{self, Access};
use crate::pages::ReadOnlyPages;
use crate::{Budget, Stop};

/// In the machine's byte order, so that a file from another kind of machine is not taken.
const MAGIC: u64 = u64::from_be_bytes(*b"ANTIPODE");
const FORMAT_VERSION: u64 = 1;
const TRAILER_WORDS: usize = 6;
/// A table of this size is read into memory, and a smaller one is mapped.
const COPIED_BYTES: u64 = 4 << 20;
/// The words that are written between two looks at the budget.
const WRITTEN_WORDS: usize = 1 << 21;

/// A folder of tables that any number of processes may share.
///
/// A table is only ever a saving: one that is missing or damaged is built again, and one that
/// cannot be saved is used all the same. The budget is warned of either. Past its
/// [cache size](Budget::with_cache_size), the tables that were used longest ago make room.
#[derive(Clone, Debug)]
pub struct Cache {
    folder: Option<PathBuf>,
}

fn checksum(words: &[u64], trailer: &[u64], budget: &Budget) -> Result<u64, Stop> {
    let hash = |words: &[u64]| xxh3_64(bytemuck::cast_slice(words));
    let parts = words.par_chunks(1 << 19).map(|part| budget.check().map(|()| hash(part)));
    let mut parts: Vec<u64> = parts.collect::<Result<_, _>>()?;
    parts.extend(trailer);
    Ok(hash(&parts))
}

impl Cache {
    /// Where a search spills to unless it is told another place: this folder, or the system's.
    pub fn scratch(&self) -> PathBuf {
        self.folder.clone().unwrap_or_else(std::env::temp_dir)
    }

    /// The folder that `ANTIPODE_CACHE` names, or else `antipode` in the user's cache folder.
    pub fn for_user() -> Self {
        let named = std::env::var_os("ANTIPODE_CACHE").filter(|folder| !folder.is_empty());
        let usual = || Some(etcetera::choose_base_strategy().ok()?.cache_dir().join("antipode"));
        Cache { folder: named.map(PathBuf::from).or_else(usual) }
    }

    /// A cache in the given folder, which is made when it is needed.
    pub fn in_folder(folder: impl Into<PathBuf>) -> Self {
        Cache { folder: Some(folder.into()) }
    }

    /// A cache that keeps nothing.
    pub fn none() -> Self {
        Cache { folder: None }
    }

    /// Its folder, if it has one.
    pub fn folder(&self) -> Option<&Path> {
        self.folder.as_deref()
    }

    fn path(&self, name: &str) -> Option<PathBuf> {
        Some(self.folder.as_ref()?.join(format!("{name}.v{FORMAT_VERSION}.table")))
    }

    /// Whether there is a file for this table. It has not been checked.
    pub fn has(&self, name: &str) -> bool {
        self.path(name).is_some_and(|path| path.is_file())
    }

    /// The table called `name`, mapped from its file if that is whole and has this `fingerprint`,
    /// and otherwise built and saved. While one process builds it, others wait.
    ///
    /// The name must be fit for a file. The fingerprint must change whenever the indices do.
    pub fn table(
        &self,
        name: &str,
        fingerprint: u64,
        budget: &Budget,
        build: impl FnOnce() -> Result<Table, Stop>,
    ) -> Result<Table, Stop> {
        self.open_or_build(name, fingerprint, budget, Box::new(build))
    }

    fn open_or_build(
        &self,
        name: &str,
        fingerprint: u64,
        budget: &Budget,
        build: Box<dyn FnOnce() -> Result<Table, Stop> + '_>,
    ) -> Result<Table, Stop> {
        let Some(path) = self.path(name) else { return build() };
        if let Some(table) = open(&path, fingerprint, budget)? {
            return Ok(table);
        }
        let (folder, lock_path) =
            (path.parent().expect("it was joined"), path.with_extension("lock"));
        let cannot_save = |cause: io::Error| {
            budget.warn(format_args!(
                "cannot keep tables in {}: {cause}; they will be built again next time, unless \
                 ANTIPODE_CACHE names a better folder",
                folder.display()
            ));
        };
        if let Err(cause) = fs::create_dir_all(folder).and_then(|()| File::create(&lock_path)) {
            cannot_save(cause);
            return build();
        }
        let lock = lock::acquire(&lock_path, Access::Exclusive, budget)?;
        if let Some(table) = open(&path, fingerprint, budget)? {
            return Ok(table);
        } else if path.metadata().is_ok_and(|facts| facts.len() <= budget.memory()) {
            budget.warn(format_args!("{} is damaged or stale; building it again", path.display()));
        }
        let table = build()?;
        let bytes = (size_of_val(table.words.get()) + 8 * TRAILER_WORDS) as u64;
        if bytes > budget.cache_size() {
            budget.warn(format_args!(
                "a table of {} KiB is too large to keep in a cache of {} KiB; raise --cache-size",
                bytes.div_ceil(1024),
                budget.cache_size() / 1024
            ));
            return Ok(table);
        }
        match make_room(folder, budget.cache_size() - bytes)
            .and_then(|()| save(&table, fingerprint, (&path, lock.is_some()), budget))
        {
            // Once the table is there, whoever still waits for the lock needs it no more.
            Ok(()) => _ = fs::remove_file(lock_path),
            Err(_) if budget.check().is_err() => {}
            Err(cause) => cannot_save(cause),
        }
        Ok(table)
    }
}

fn open(path: &Path, fingerprint: u64, budget: &Budget) -> Result<Option<Table>, Stop> {
    let fits = |file: &File| file.metadata().is_ok_and(|facts| facts.len() <= budget.memory());
    let Some(file) = File::open(path).ok().filter(fits) else { return Ok(None) };
    let words = match file.metadata().map_or(0, |facts| facts.len()) {
        bytes if bytes >= COPIED_BYTES => ReadOnlyPages::read(path, bytes / 8, budget),
        _ => ReadOnlyPages::map(&file),
    };
    let Ok(mut words) = words else { return budget.check().map(|()| None) };
    let Some((body, trailer @ &[MAGIC, FORMAT_VERSION, found, groups, base, sum])) =
        words.get().split_last_chunk::<TRAILER_WORDS>()
    else {
        return Ok(None);
    };
    if found != fingerprint || sum != checksum(body, &trailer[..TRAILER_WORDS - 1], budget)? {
        return Ok(None);
    }
    words.truncate(body.len());
    let _ = file.set_modified(SystemTime::now());
    Ok(Some(Table {
        words,
        groups: groups as usize,
        base: base as u32,
        walked: Default::default(),
    }))
}

/// The file is not synced: after a crash its checksum tells whether it is whole.
fn save(
    table: &Table,
    fingerprint: u64,
    (path, is_locked): (&Path, bool),
    budget: &Budget,
) -> io::Result<()> {
    let words = table.words.get();
    let mut trailer =
        vec![MAGIC, FORMAT_VERSION, fingerprint, table.groups as u64, table.base.into()];
    trailer.push(checksum(words, &trailer, budget).map_err(io::Error::other)?);
    // Only the holder of the lock writes this, so what a killed process left is replaced. Without
    // locks it is every process's own.
    let partial = match is_locked {
        true => path.with_extension("part"),
        false => path.with_extension(format!("{}.part", std::process::id())),
    };
    let write = || {
        let mut file = File::create(&partial)?;
        for part in words.chunks(WRITTEN_WORDS).chain([&trailer[..]]) {
            budget.check().map_err(io::Error::other)?;
            file.write_all(bytemuck::cast_slice(part))?;
        }
        fs::rename(&partial, path)
    };
    write().inspect_err(|_| _ = fs::remove_file(&partial))
}

/// Removes the tables that were used longest ago, until the rest take at most `most` bytes.
fn make_room(folder: &Path, most: u64) -> io::Result<()> {
    let ending = format!(".v{FORMAT_VERSION}.table");
    // Another process may remove a file at any moment.
    let table = |entry: fs::DirEntry| {
        let (path, facts) = (entry.path(), entry.metadata().ok()?);
        let is_table = path.to_string_lossy().ends_with(&ending);
        is_table.then_some((facts.modified().ok()?, facts.len(), path))
    };
    let mut tables: Vec<_> = folder.read_dir()?.flatten().filter_map(table).collect();
    tables.sort();
    let mut total: u64 = tables.iter().map(|table| table.1).sum();
    for (_, bytes, path) in tables {
        if total > most {
            let _ = fs::remove_file(path);
            total -= bytes;
        }
    }
    Ok(())
}
