//! Keeping other processes off a folder or a file, for the crates of this workspace. It is no part
//! of the public API.

use std::fs::{File, TryLockError};
use std::io;
use std::path::Path;
use std::time::{Duration, Instant};

use crate::{Budget, Stop};

/// A shorter wait is for a process that is just ending, and is not worth a word.
const SILENT_WAIT: Duration = Duration::from_millis(200);

/// Whether others may hold the lock too.
#[derive(Clone, Copy, PartialEq)]
pub enum Access {
    /// They may not.
    Exclusive,
    /// Those may that share it.
    Shared,
}

/// Waits for the lock of `path`, and says that it is waiting. The lock lasts as long as the file.
/// Where the file system has no locks, it says that and gives `None`.
pub fn acquire(path: &Path, access: Access, budget: &Budget) -> Result<Option<File>, Stop> {
    // Some systems cannot open a folder.
    let file = File::open(path).or_else(|_| File::create(path.join(".lock")));
    let try_lock = |file: &File| {
        if access == Access::Shared { file.try_lock_shared() } else { file.try_lock() }
    };
    wait(path, file, try_lock, budget)
}

fn wait(
    path: &Path,
    file: io::Result<File>,
    try_lock: impl Fn(&File) -> Result<(), TryLockError>,
    budget: &Budget,
) -> Result<Option<File>, Stop> {
    let (started, path) = (Instant::now(), path.display());
    let cause = match file {
        Err(cause) => cause,
        Ok(file) => loop {
            match try_lock(&file) {
                Ok(()) => return Ok(Some(file)),
                Err(TryLockError::Error(cause)) => break cause,
                Err(TryLockError::WouldBlock) => budget.check()?,
            }
            if started.elapsed() > SILENT_WAIT {
                budget.warn(format_args!("another process is using {path}; waiting for it"));
            }
            std::thread::sleep(Duration::from_millis(20));
        },
    };
    budget.warn(format_args!(
        "cannot lock {path}: {cause}; going on, so let no other process use it meanwhile"
    ));
    Ok(None)
}

#[cfg(test)]
mod tests {
    use std::sync::{Arc, Mutex};

    use super::*;

    #[test]
    fn a_file_system_without_locks_is_named_and_the_work_goes_on() {
        let heard = Arc::new(Mutex::new(Vec::new()));
        let log = heard.clone();
        let budget = Budget::unlimited()
            .with_warnings(move |line| log.lock().unwrap().push(line.to_owned()));
        let unsupported = |_: &File| Err(TryLockError::Error(io::ErrorKind::Unsupported.into()));
        let lock = wait(Path::new("saved"), tempfile::tempfile(), unsupported, &budget);
        assert!(lock.unwrap().is_none());
        assert!(
            matches!(&heard.lock().unwrap()[..], [line] if line.starts_with("cannot lock saved"))
        );
    }
}
