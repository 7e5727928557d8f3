//! Files that appear whole or not at all.

use std::fs::File;
use std::io::{self, BufWriter};
use std::path::Path;

use tempfile::NamedTempFile;

use crate::bfs::failure::{Failure, cannot};

/// How the name of a file begins until it is whole.
pub(super) const DRAFT: &str = ".antipode-draft-";

pub(super) fn unusable(path: &Path, fault: &str) -> Failure {
    let advice = "restore the folder, or remove it to start afresh";
    Failure::Checkpoint(format!("{} {fault}; {advice}", path.display()))
}

/// A file beside `path`, which is removed unless it is published.
pub(super) fn draft(path: &Path) -> Result<BufWriter<NamedTempFile>, Failure> {
    // Opened as any file is, since a temporary one would keep its private permissions.
    let folder = path.parent().expect("it is in the folder");
    let made =
        tempfile::Builder::new().prefix(DRAFT).make_in(folder, |path| File::create_new(path));
    Ok(BufWriter::with_capacity(1 << 17, made.map_err(|error| cannot("write", path, &error))?))
}

pub(super) fn publish(draft: BufWriter<NamedTempFile>, path: &Path) -> io::Result<()> {
    let file = draft.into_inner()?;
    file.as_file().sync_all()?;
    file.persist(path)?;
    // Not every system can sync a folder.
    let folder = File::open(path.parent().expect("it is in the folder"));
    let _ = folder.and_then(|folder| folder.sync_all());
    Ok(())
}
