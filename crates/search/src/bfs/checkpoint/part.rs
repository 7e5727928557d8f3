//! One worker's share of a checkpoint: records of little-endian words.
//!
//! ```text
//! record: tag, length, checksum of those two, the words, checksum of the words
//! ```
//!
//! Each checksum is seeded with the one before, so an engine is never given a record that is
//! altered, out of place or from another search.

use std::fs::File;
use std::io::{self, BufReader, BufWriter, Read, Write};
use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;
use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::manifest::Seal;
use super::{cannot, draft, unusable};
use crate::bfs::Failure;
use crate::bfs::course::Halt;

pub(in crate::bfs) struct Part {
    file: BufWriter<NamedTempFile>,
    path: PathBuf,
    seal: Seal,
}

impl Part {
    pub(super) fn create(path: PathBuf, seed: u64) -> Result<Self, Failure> {
        let file = BufWriter::with_capacity(1 << 17, draft(&path)?);
        Ok(Part { file, path, seal: Seal { bytes: 0, checksum: seed } })
    }

    pub(in crate::bfs) fn record(&mut self, tag: u64, words: &[u64]) -> Result<(), Failure> {
        let written = self.summed(&[tag, words.len() as u64]).and_then(|()| self.summed(words));
        written.map_err(|error| cannot("write", &self.path, &error))
    }

    fn summed(&mut self, words: &[u64]) -> io::Result<()> {
        #[cfg(target_endian = "big")]
        let words = &words.iter().map(|word| word.to_le()).collect::<Vec<_>>()[..];
        let bytes: &[u8] = bytemuck::cast_slice(words);
        self.seal.checksum = xxh3_64_with_seed(bytes, self.seal.checksum);
        self.seal.bytes += bytes.len() as u64 + 8;
        self.file.write_all(bytes)?;
        self.file.write_all(&self.seal.checksum.to_le_bytes())
    }

    pub(super) fn finish(self) -> Result<Seal, Failure> {
        let file =
            self.file.into_inner().map_err(|error| cannot("write", &self.path, error.error()))?;
        super::publish(file, &self.path).map(|()| self.seal)
    }
}

/// Gives `take` each record of a part.
pub(super) fn read(
    path: &Path,
    (seed, seal): (u64, Seal),
    mut take: impl FnMut(u64, &[u64]) -> Result<(), Halt>,
) -> Result<(), Halt> {
    let file = File::open(path).map_err(|error| match error.kind() {
        io::ErrorKind::NotFound => unusable(path, "is missing"),
        _ => cannot("read", path, &error),
    })?;
    let bytes = file.metadata().map_err(|error| cannot("read", path, &error))?.len();
    if bytes != seal.bytes {
        return Err(unusable(
            path,
            &format!("is damaged: it has {bytes} bytes, not {}", seal.bytes),
        )
        .into());
    }
    let damaged = || unusable(path, "is damaged: its checksum does not match");
    let (mut file, mut left, mut checksum) =
        (BufReader::with_capacity(1 << 17, file), bytes / 8, seed);
    let mut summed = |words: &mut Vec<u64>, length: u64| {
        left = left.checked_sub(length.saturating_add(1)).ok_or_else(damaged)?;
        words.resize(length as usize + 1, 0);
        file.read_exact(bytemuck::cast_slice_mut(words))
            .map_err(|error| cannot("read", path, &error))?;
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
    if after.1 == seal.checksum { Ok(()) } else { Err(damaged().into()) }
}
