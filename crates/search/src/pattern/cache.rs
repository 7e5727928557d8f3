//! Tables on disk. A file is the table's words and then a trailer, so that it maps aligned.
//!
//! ```text
//! trailer: magic, format version, fingerprint, 64-state words, base, checksum of all before it
//! ```

use std::fs::{self, File, TryLockError};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use etcetera::BaseStrategy;
use rayon::prelude::*;
use xxhash_rust::xxh3::xxh3_64;

use super::Table;
use crate::pages::Frozen;
use crate::{Budget, Stop};

/// In the machine's byte order, so that a file from another kind of machine is not taken.
const MAGIC: u64 = u64::from_be_bytes(*b"ANTIPODE");
const FORMAT_VERSION: u64 = 1;
const TRAILER_WORDS: usize = 6;
/// Past this, the tables that were used longest ago make room.
const MAX_BYTES: u64 = 16 << 30;

/// A folder of tables that any number of processes may share.
///
/// A table is only ever a saving: one that is missing or damaged is built again, and one that
/// cannot be saved is used all the same.
#[derive(Clone, Debug)]
pub struct Cache {
    folder: Option<PathBuf>,
}

fn checksum(words: &[u64], trailer: &[u64]) -> u64 {
    let hash = |words: &[u64]| xxh3_64(bytemuck::cast_slice(words));
    let mut parts: Vec<u64> = words.par_chunks(1 << 19).map(hash).collect();
    parts.extend(trailer);
    hash(&parts)
}

impl Cache {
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
        let Some(path) = self.path(name) else { return build() };
        if let Some(table) = open(&path, fingerprint, budget) {
            return Ok(table);
        }
        let Some(lock) = lock(&path, budget)? else { return build() };
        if let Some(table) = open(&path, fingerprint, budget) {
            return Ok(table);
        }
        let table = build()?;
        // Only the holder of the lock writes this, so what a killed process left is replaced.
        let partial = path.with_extension("part");
        let saved = save(&table, fingerprint, &partial).and_then(|()| fs::rename(&partial, &path));
        // Once the table is there, whoever still waits for the lock needs it no more.
        let _ = fs::remove_file(if saved.is_ok() { path.with_extension("lock") } else { partial });
        drop(lock);
        let _ = make_room(&path);
        Ok(table)
    }
}

fn open(path: &Path, fingerprint: u64, budget: &Budget) -> Option<Table> {
    let file = File::open(path).ok()?;
    budget.check_memory(file.metadata().ok()?.len()).ok()?;
    let mut words = Frozen::map(&file).ok()?;
    let (body, trailer) = words.get().split_last_chunk::<TRAILER_WORDS>()?;
    let &[MAGIC, FORMAT_VERSION, found, groups, base, sum] = trailer else { return None };
    if found != fingerprint || sum != checksum(body, &trailer[..TRAILER_WORDS - 1]) {
        return None;
    }
    words.truncate(body.len());
    let _ = file.set_modified(SystemTime::now());
    Some(Table { words, groups: groups as usize, base: base as u32 })
}

/// Waits for the right to build a table. `None` if the folder cannot be written or locked.
fn lock(path: &Path, budget: &Budget) -> Result<Option<File>, Stop> {
    let made = path.parent().map_or(Ok(()), fs::create_dir_all);
    let Ok(file) = made.and_then(|()| File::create(path.with_extension("lock"))) else {
        return Ok(None);
    };
    loop {
        match file.try_lock() {
            Ok(()) => return Ok(Some(file)),
            Err(TryLockError::WouldBlock) => std::thread::sleep(Duration::from_millis(20)),
            Err(TryLockError::Error(_)) => return Ok(None),
        }
        budget.check()?;
    }
}

/// The file is not synced: after a crash its checksum tells whether it is whole.
fn save(table: &Table, fingerprint: u64, path: &Path) -> io::Result<()> {
    let words = table.words.get();
    let mut trailer =
        vec![MAGIC, FORMAT_VERSION, fingerprint, table.groups as u64, table.base.into()];
    trailer.push(checksum(words, &trailer));
    let mut file = File::create(path)?;
    file.write_all(bytemuck::cast_slice(words))?;
    file.write_all(bytemuck::cast_slice(&trailer))
}

fn make_room(newest: &Path) -> io::Result<()> {
    let mut tables = Vec::new();
    for entry in newest.parent().unwrap_or(Path::new(".")).read_dir()? {
        let (path, facts) = entry.and_then(|entry| Ok((entry.path(), entry.metadata()?)))?;
        if path.to_string_lossy().ends_with(&format!(".v{FORMAT_VERSION}.table")) {
            tables.push((facts.modified()?, facts.len(), path));
        }
    }
    tables.sort();
    let mut total: u64 = tables.iter().map(|table| table.1).sum();
    for (_, bytes, path) in tables {
        if total > MAX_BYTES && path != newest {
            fs::remove_file(path)?;
            total -= bytes;
        }
    }
    Ok(())
}
