//! One worker's share of a checkpoint: records of little-endian words.
//!
//! ```text
//! record: tag, length, checksum of those two, the words, checksum of the words
//! ```
//!
//! Each checksum is seeded with the one before, so an engine is never given a record that is
//! altered, out of place or from another search.

use std::fs::File;
use std::io::{self, BufReader, Read, Write};
use std::path::Path;

use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::files::{draft, publish, unusable};
use super::manifest::PartSummary;
use crate::bfs::failure::{Failure, Interruption, cannot};
use crate::bfs::layer_search::LayerSearch;

/// Saves a search as a part.
pub(super) fn write(
    path: &Path,
    seed: u64,
    search: &dyn LayerSearch,
) -> Result<PartSummary, Failure> {
    let (mut file, mut summary) = (draft(path)?, PartSummary { bytes: 0, checksum: seed });
    let mut summed = |words: &[u64]| {
        #[cfg(target_endian = "big")]
        let words = &words.iter().map(|word| word.to_le()).collect::<Vec<_>>()[..];
        let bytes: &[u8] = bytemuck::cast_slice(words);
        summary.checksum = xxh3_64_with_seed(bytes, summary.checksum);
        summary.bytes += bytes.len() as u64 + 8;
        file.write_all(bytes)?;
        file.write_all(&summary.checksum.to_le_bytes())
    };
    let failure = |error| cannot("write", path, &error);
    search.save(&mut |tag, words| {
        summed(&[tag, words.len() as u64]).and_then(|()| summed(words)).map_err(failure)
    })?;
    publish(file, path).map(|()| summary).map_err(failure)
}

/// Gives `take` each record of a part.
pub(super) fn read(
    path: &Path,
    seed: u64,
    summary: PartSummary,
    mut take: impl FnMut(u64, &[u64]) -> Result<(), Interruption>,
) -> Result<(), Interruption> {
    let failure = |error| cannot("read", path, &error);
    let file = File::open(path).map_err(|error| match error.kind() {
        io::ErrorKind::NotFound => unusable(path, "is missing"),
        _ => failure(error),
    })?;
    let bytes = file.metadata().map_err(failure)?.len();
    if bytes != summary.bytes {
        let fault = format!("is damaged: it has {bytes} bytes, not {}", summary.bytes);
        return Err(unusable(path, &fault).into());
    }
    let damaged = || unusable(path, "is damaged: its checksum does not match");
    let mut file = BufReader::with_capacity(1 << 17, file);
    let (mut left, mut checksum) = (bytes / 8, seed);
    let mut summed = |words: &mut Vec<u64>, length: u64| {
        left = left.checked_sub(length.saturating_add(1)).ok_or_else(damaged)?;
        words.resize(length as usize + 1, 0);
        file.read_exact(bytemuck::cast_slice_mut(words)).map_err(failure)?;
        let stated = words.pop().map(u64::from_le);
        checksum = xxh3_64_with_seed(bytemuck::cast_slice(words), checksum);
        words.iter_mut().for_each(|word| *word = u64::from_le(*word));
        (stated == Some(checksum)).then_some((left, checksum)).ok_or_else(damaged)
    };
    let (mut head, mut words, mut after) = (Vec::new(), Vec::new(), (bytes, seed));
    while after.0 > 0 {
        summed(&mut head, 2)?;
        after = summed(&mut words, head[1])?;
        take(head[0], &words)?;
    }
    if after.1 == summary.checksum { Ok(()) } else { Err(damaged().into()) }
}
