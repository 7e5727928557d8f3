//! Finding files, and writing results whole or not at all.

use std::fs::File;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use crate::error::{Error, Status};

/// The largest text that is held whole.
pub(crate) const MAX_BYTES: u64 = 128 << 20;

/// A path may begin with this, so that an experiment can name files that are not part of it.
pub(crate) const SAMPLES: &str = "$ANTIPODE_SAMPLES";

/// The path with the samples folder filled in.
pub(crate) fn resolved(path: &Path) -> Result<PathBuf, Error> {
    let Ok(rest) = path.strip_prefix(SAMPLES) else { return Ok(path.to_owned()) };
    let folder = std::env::var_os(&SAMPLES[1..]).filter(|folder| !folder.is_empty());
    let unset = || {
        Error::bad_input(format!(
            "{} is not set; it must name the folder that holds {}",
            &SAMPLES[1..],
            rest.display()
        ))
    };
    Ok(Path::new(&folder.ok_or_else(unset)?).join(rest))
}

/// Replaces the full-width letters, digits and signs of East Asian keyboards with ASCII ones.
pub(crate) fn narrow(text: &str) -> String {
    let narrow = |c: char| match u32::from(c) {
        wide @ 0xff01..=0xff5e => char::from((wide - 0xfee0) as u8),
        _ => c,
    };
    text.chars().map(narrow).collect()
}

/// The failure to write something: the user's if the path is wrong, and otherwise the machine's.
pub(crate) fn write_error(path: &Path, error: &io::Error) -> Error {
    use io::ErrorKind::{AlreadyExists, InvalidFilename, IsADirectory, NotADirectory, NotFound};
    let status = match error.kind() {
        AlreadyExists | InvalidFilename | IsADirectory | NotADirectory | NotFound => {
            Status::BadInput
        }
        _ => Status::MachineFailed,
    };
    Error::new(status, format!("cannot write {}: {error}", path.display()))
}

/// As many as Linux follows.
const MAX_LINKS: usize = 40;

fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|parent| *parent != "").unwrap_or(Path::new("."))
}

/// Fails now if a file could plainly not be written later.
pub(crate) fn check_destination(path: &Path) -> Result<(), Error> {
    match (folder_of(path).is_dir(), path.is_dir()) {
        (false, _) => {
            Err(Error::bad_input(format!("there is no folder {}", folder_of(path).display())))
        }
        (_, true) => Err(Error::bad_input(format!("{} is a folder", path.display()))),
        _ => Ok(()),
    }
}

/// How the name of a file begins while it is being written.
pub(crate) const PARTIAL: &str = ".antipode-partial-";

/// Replaces a file in one step, so that a reader sees all of the old or all of the new. A link
/// stays a link, and a pipe or a device is written to as it is.
pub(crate) fn write_atomically(path: &Path, contents: &str) -> Result<(), Error> {
    let write = || {
        if path.metadata().is_ok_and(|facts| !facts.is_file()) {
            return File::options().write(true).open(path)?.write_all(contents.as_bytes());
        }
        let target = |link: &PathBuf| Some(folder_of(link).join(link.read_link().ok()?));
        let chain = std::iter::successors(Some(path.to_owned()), target);
        let path = &chain.take(MAX_LINKS).last().expect("it begins with the path");
        // Opened as any file is, since a temporary one would keep its private permissions.
        let mut file = tempfile::Builder::new()
            .prefix(PARTIAL)
            .make_in(folder_of(path), |path| File::create_new(path))?;
        file.write_all(contents.as_bytes())?;
        file.as_file().sync_data()?;
        file.persist(path).map(drop).map_err(|failure| failure.error)
    };
    write().map_err(|error| write_error(path, &error))
}
