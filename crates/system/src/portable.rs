//! The operating system's part where it is not Unix.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::process::{Child, Command};
use std::sync::Mutex;

/// Keeps a seek together with its read or write.
static CURSORS: Mutex<()> = Mutex::new(());

/// Fills `bytes` from a place in a file that other threads may be using.
pub fn read_at(mut file: &File, bytes: &mut [u8], offset: u64) -> io::Result<()> {
    let _held = CURSORS.lock();
    file.seek(SeekFrom::Start(offset)).and_then(|_| file.read_exact(bytes))
}

/// Writes at a place in a file that other threads may be using.
pub fn write_at(mut file: &File, bytes: &[u8], offset: u64) -> io::Result<()> {
    let _held = CURSORS.lock();
    file.seek(SeekFrom::Start(offset)).and_then(|_| file.write_all(bytes))
}

/// A hint that only Linux takes.
pub fn discard(_file: &File, _offset: u64, _bytes: u64) {}

/// A hint that only Linux takes.
pub fn prefer_huge_pages(_address: usize, _bytes: usize) {}

/// A hint that only Linux takes.
pub fn release_freed_memory() {}

/// Only Linux tells.
pub fn resident_and_peak_memory() -> Option<(u64, u64)> {
    None
}

/// Calls `hear(true)` for each request to stop, since they cannot be told from Ctrl-C.
pub fn on_stop_signal(mut hear: impl FnMut(bool) + Send + 'static) -> io::Result<()> {
    ctrlc::set_handler(move || hear(true)).map_err(io::Error::other)
}

/// Starts a command. There are no process groups, so it outlives this process if that is killed.
pub fn spawn_group(command: &mut Command) -> io::Result<Child> {
    command.spawn()
}

/// Kills the child, but not what it has started.
pub fn kill_group(child: &mut Child) -> io::Result<()> {
    child.kill()
}
