//! The files that a job reads, and the copies of them that let its results be checked anywhere.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use xxhash_rust::xxh3::Xxh3;

use crate::error::Error;
use crate::family::script_of;
use crate::files::{MAX_BYTES, PARTIAL, SAMPLES, resolved, write_error};

/// The options that may name a file whose content is part of the job.
const OPTIONS: [&str; 7] = [
    "--moves-file=",
    "--scramble-file=",
    "--instances=",
    "--pattern=",
    "--from=",
    "--to=",
    "--abstraction=",
];
const PROGRAM: &str = "--command=";
/// The folder of the copies, in a folder of results.
const COPIES: &str = "inputs";

/// The hash of each file's content, by the name that the command gives it.
pub(super) type Hashes = BTreeMap<String, String>;

fn program_words(word: &str) -> Option<Vec<String>> {
    shell_words::split(word.strip_prefix(PROGRAM)?).ok()
}

/// The words of a command that may be files. Their order is part of the names of records.
fn candidates(command: &[String]) -> impl Iterator<Item = String> {
    let named = command.iter().filter_map(|word| OPTIONS.iter().find_map(|o| word.strip_prefix(o)));
    let program = command.iter().filter_map(|word| program_words(word)).flatten();
    named
        .chain([script_of(&command[1]).map_or(&command[1][..], |script| script.0)])
        .map(str::to_owned)
        .chain(program.filter(|word| Path::new(word).is_file()))
}

fn feed(path: &Path, hasher: &mut Xxh3) -> io::Result<u64> {
    io::copy(&mut File::open(path)?.take(MAX_BYTES), hasher)
}

fn hash_of(path: &Path) -> Option<String> {
    let mut hasher = Xxh3::new();
    feed(path, &mut hasher).ok().map(|_| format!("{:032x}", hasher.digest128()))
}

/// Adds the contents of the files that a command reads or runs.
pub(super) fn hash_into(command: &[String], hasher: &mut Xxh3) {
    for path in candidates(command).filter_map(|name| resolved(Path::new(&name)).ok()) {
        // A file that cannot be read fails its job, whatever the record is called.
        let _ = feed(&path, hasher);
    }
}

/// The hashes of those files as they are now.
pub(super) fn hashes(command: &[String]) -> Hashes {
    candidates(command).filter_map(|name| hash_of_named(&name).map(|hash| (name, hash))).collect()
}

fn hash_of_named(name: &str) -> Option<String> {
    hash_of(&resolved(Path::new(name)).ok()?)
}

pub(super) fn have_changed(hashes: &Hashes) -> bool {
    hashes.iter().any(|(name, hash)| hash_of_named(name).as_ref() != Some(hash))
}

fn copy_path(folder: &Path, name: &str, hash: &str) -> Option<PathBuf> {
    let is_plain = hash.bytes().all(|c| c.is_ascii_hexdigit());
    is_plain.then_some(folder.join(COPIES).join(hash).join(Path::new(name).file_name()?))
}

/// Copies a job's files into its folder of results. Samples are other people's, and a program that
/// is named by its whole path is the system's, so those stay where they are.
pub(super) fn keep(command: &[String], hashes: &Hashes, folder: &Path) -> Result<(), Error> {
    let program = command.iter().find_map(|word| program_words(word)?.into_iter().next());
    let is_installed =
        |name: &str| program.as_deref() == Some(name) && Path::new(name).is_absolute();
    for (name, hash) in hashes {
        let copy = copy_path(folder, name, hash);
        let Some(copy) = copy.filter(|copy| !copy.exists()) else { continue };
        if name.starts_with(SAMPLES) || is_installed(name) {
            continue;
        }
        let place = copy.parent().expect("it was joined");
        let write = || {
            std::fs::create_dir_all(place)?;
            let draft =
                tempfile::Builder::new().prefix(PARTIAL).tempfile_in(place)?.into_temp_path();
            std::fs::copy(name, &draft)?;
            draft.persist(&copy).map_err(|failure| failure.error)
        };
        write().map_err(|error| write_error(&copy, &error))?;
    }
    Ok(())
}

/// A stored command, with its files named as they are found from here.
///
/// A name is tried from this folder and from each that holds the results, since a program may need
/// its neighbours. A file with other content than the job read gives way to the copy.
pub(super) fn relocated(command: &[String], hashes: &Hashes, folder: &Path) -> Vec<String> {
    let whole = folder.canonicalize().unwrap_or_else(|_| folder.to_owned());
    let find = |name: &str| {
        let places = [Path::new("")].into_iter().chain(whole.ancestors());
        let copy = hashes.get(name).and_then(|hash| copy_path(&whole, name, hash));
        let is_right = |path: &PathBuf| match hashes.get(name) {
            Some(hash) => hash_of(path).as_ref() == Some(hash),
            // Results from before the hashes were kept.
            None => hashes.is_empty() && name.contains(['.', '/']) && path.is_file(),
        };
        let found = places.map(|place| place.join(name)).chain(copy).find(is_right);
        found.map_or_else(|| name.to_owned(), |path| path.display().to_string())
    };
    let word = |(place, word): (usize, &String)| {
        let option = OPTIONS.iter().find_map(|option| Some((option, word.strip_prefix(option)?)));
        match (option, program_words(word)) {
            _ if place == 1 => {
                script_of(word).map_or_else(|| find(word), |(file, rest)| find(file) + rest)
            }
            (Some((option, value)), _) => format!("{option}{}", find(value)),
            (_, Some(words)) => {
                format!("{PROGRAM}{}", shell_words::join(words.iter().map(|w| find(w))))
            }
            _ => word.clone(),
        }
    };
    command.iter().enumerate().map(word).collect()
}
