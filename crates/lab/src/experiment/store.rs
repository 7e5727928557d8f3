//! The files of a results folder: an index of the jobs in order, and a record for each.

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use antipode_search::Budget;
use indexmap::IndexMap;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;
use serde_json::{Map, Value};
use xxhash_rust::xxh3::Xxh3;

use crate::error::{At, Error, Status};
use crate::files::{MAX_BYTES, read_text, resolved, write_atomically, write_error};
use crate::machine::Hardware;

const FORMAT_VERSION: u64 = 1;
const INDEX: &str = "experiment.json";
const RECORDS: &str = "records";
/// The options that may name a file whose content is part of the job.
const INPUT_OPTIONS: [&str; 6] =
    ["--moves-file=", "--scramble-file=", "--instances=", "--pattern=", "--from=", "--to="];

#[derive(Serialize, Deserialize)]
pub(super) struct Index {
    pub(super) name: String,
    pub(super) description: Option<String>,
    pub(super) jobs: Vec<Entry>,
}

/// A job as the experiment file asks for it.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Entry {
    /// Which `[[job]]` table it came from, counting from 0.
    pub(super) group: usize,
    pub(super) title: Option<String>,
    /// The arguments of `antipode`: the task, the spec, and then options other than limits.
    pub(super) command: Vec<String>,
    pub(super) sweep: Map<String, Value>,
    pub(super) expect: Map<String, Value>,
    /// The name of its file under `records`.
    record: String,
}

impl Entry {
    pub(super) fn new(
        group: usize,
        title: Option<String>,
        command: Vec<String>,
        limits: &[String],
        sweep: Map<String, Value>,
        expect: Map<String, Value>,
    ) -> Self {
        // The sweep counts too, since it may only repeat the job.
        let mut identity = Xxh3::new();
        identity.update(serde_json::json!([command, limits, sweep]).to_string().as_bytes());
        let named = command
            .iter()
            .filter_map(|word| INPUT_OPTIONS.iter().find_map(|name| word.strip_prefix(name)));
        let puzzle = Some(&command[1][..]).filter(|spec| crate::puzzle_options::names_file(spec));
        for path in named.chain(puzzle).filter_map(|path| resolved(Path::new(path)).ok()) {
            // A file that cannot be read fails its job, whatever the record is called.
            let _ = File::open(path)
                .and_then(|file| std::io::copy(&mut file.take(MAX_BYTES), &mut identity));
        }
        let record = format!("{}-{:016x}.json", command[0], identity.digest());
        Entry { group, title, command, sweep, expect, record }
    }
}

/// How a job ended.
#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Ending {
    Finished,
    Stopped,
    Failed,
}

/// A job as it ran.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Record {
    pub(super) command: Vec<String>,
    pub(super) ending: Ending,
    /// Why it did not finish.
    pub(super) problem: Option<String>,
    /// The task's JSON object. Its values stay text, since a parsed list is thirty times as large.
    pub(super) result: IndexMap<String, Box<RawValue>>,
    pub(super) seconds: f64,
    pub(super) peak_memory: Option<u64>,
    pub(super) threads: usize,
    pub(super) memory_limit: u64,
    pub(super) time_limit: Option<f64>,
    pub(super) antipode_version: String,
    pub(super) hardware: Hardware,
}

#[derive(Deserialize)]
struct Version {
    format_version: Option<u64>,
}

#[derive(Serialize)]
struct Versioned<'a, T> {
    format_version: u64,
    #[serde(flatten)]
    content: &'a T,
}

fn write(path: &Path, content: &impl Serialize) -> Result<(), Error> {
    let versioned = Versioned { format_version: FORMAT_VERSION, content };
    let text = serde_json::to_string_pretty(&versioned).expect("records are plain data");
    write_atomically(path, &(text + "\n"))
}

fn read<T: DeserializeOwned>(path: &Path, budget: &Budget) -> Result<T, Error> {
    let damaged =
        |error: serde_json::Error| Error::bad_input(format!("the file is damaged: {error}"));
    let text = read_text(path, budget)?;
    let parse = || match serde_json::from_str::<Version>(&text).map_err(damaged)?.format_version {
        Some(FORMAT_VERSION) => serde_json::from_str(&text).map_err(damaged),
        Some(version) => Err(Error::bad_input(format!(
            "its format version is {version}, and this Antipode reads version {FORMAT_VERSION}; upgrade Antipode"
        ))),
        None => Err(Error::bad_input("it has no `format_version`, so Antipode did not write it")),
    };
    parse().at(path.display())
}

pub(super) struct Store {
    folder: PathBuf,
    budget: Budget,
}

impl Store {
    /// Starts a folder, or updates one that holds the same experiment.
    pub(super) fn create(folder: &Path, index: &Index, budget: &Budget) -> Result<Self, Error> {
        if folder.join(INDEX).exists() {
            let advice = "choose another folder with --out";
            let held = Self::open(folder, budget)
                .map_err(|e| Error::new(e.status(), format!("{e}; {advice}")))?
                .1
                .name;
            if held != index.name {
                let cause = format!("{} holds the results of `{held}`; {advice}", folder.display());
                return Err(Error::new(Status::BadInput, cause));
            }
        }
        let records = folder.join(RECORDS);
        std::fs::create_dir_all(&records).map_err(|error| write_error(&records, &error))?;
        write(&folder.join(INDEX), index)?;
        Ok(Store { folder: folder.to_owned(), budget: budget.clone() })
    }

    pub(super) fn open(folder: &Path, budget: &Budget) -> Result<(Self, Index), Error> {
        let path = folder.join(INDEX);
        if !path.exists() {
            let cause = format!(
                "{} has no {INDEX}; name a folder that `antipode run` wrote",
                folder.display()
            );
            return Err(Error::bad_input(cause));
        }
        let index: Index = read(&path, budget)?;
        budget.check_memory(index.jobs.len() as u64 * super::BYTES_PER_JOB).at(path.display())?;
        let is_sound = |entry: &Entry| {
            entry.command.len() >= 2
                && Path::new(&entry.record).file_name().is_some_and(|name| *name == *entry.record)
        };
        match index.jobs.iter().position(|entry| !is_sound(entry)) {
            Some(job) => {
                Err(Error::bad_input(format!("job {} is damaged", job + 1)).at(path.display()))
            }
            None => Ok((Store { folder: folder.to_owned(), budget: budget.clone() }, index)),
        }
    }

    fn path(&self, entry: &Entry) -> PathBuf {
        self.folder.join(RECORDS).join(&entry.record)
    }

    pub(super) fn record(&self, entry: &Entry) -> Result<Option<Record>, Error> {
        let path = self.path(entry);
        path.exists().then(|| read(&path, &self.budget)).transpose()
    }

    /// Stores a record, unless it would replace a finished one with an unfinished one.
    pub(super) fn save(&self, entry: &Entry, record: &Record) -> Result<(), Error> {
        let has_finished = || match self.record(entry) {
            Ok(old) => old.is_some_and(|old| old.ending == Ending::Finished),
            // Too large to read within the limit, so it holds a result.
            Err(error) => error.status() == Status::Stopped,
        };
        if record.ending != Ending::Finished && has_finished() {
            return Ok(());
        }
        write(&self.path(entry), record)
    }

    pub(super) fn save_text(&self, name: &str, text: &str) -> Result<(), Error> {
        write_atomically(&self.folder.join(name), text)
    }
}
