//! How to start this program again, which is not by its executable alone if that is an interpreter.

use std::io;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

static NAMED: OnceLock<(PathBuf, Vec<String>)> = OnceLock::new();

/// Says that this program is started as `executable` with some `words` before its own arguments.
pub fn name_this_program(executable: PathBuf, words: Vec<String>) {
    NAMED.get_or_init(|| (executable, words));
}

/// The executable that is this program, or runs it.
pub fn this_program() -> io::Result<PathBuf> {
    NAMED.get().map_or_else(std::env::current_exe, |named| Ok(named.0.clone()))
}

/// The words that go between an executable and the arguments of this program.
pub fn leading_words(executable: &Path) -> &'static [String] {
    NAMED.get().filter(|named| named.0 == executable).map_or(&[], |named| &named.1)
}
