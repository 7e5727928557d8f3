//! The files of a results folder: an index of the jobs in order, and a record for each.

use std::fs::File;
use std::path::{Path, PathBuf};
use std::time::Duration;

use antipode_search::Budget;
use antipode_search::lock::{self, Access};
use indexmap::IndexMap;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;
use serde_json::{Map, Value};

use super::entry::{BYTES_PER_JOB, Entry};
use super::inputs;
use crate::error::{At, Error, Status};
use crate::files::{PARTIAL, write_atomically, write_error};
use crate::machine::Hardware;
use crate::text::read_text;

const FORMAT_VERSION: u64 = 1;
const UPGRADE: &str = "upgrade Antipode";
const MEND: &str = "remove this one file and run the experiment into the same folder again, which \
    keeps the records and repeats no finished job";
const PLOTS: &str = "plots";
const INDEX: &str = "experiment.json";
const RECORDS: &str = "records";

#[derive(Serialize, Deserialize)]
pub(super) struct Index {
    pub(super) name: String,
    pub(super) description: Option<String>,
    pub(super) jobs: Vec<Entry>,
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

impl Record {
    pub(super) fn fields(&self) -> Map<String, Value> {
        let parsed = |value: &RawValue| serde_json::from_str(value.get()).unwrap_or_default();
        self.result.iter().map(|(name, value)| (name.clone(), parsed(value))).collect()
    }

    pub(super) fn result_bytes(&self) -> u64 {
        self.result.values().map(|value| value.get().len() as u64).sum()
    }

    pub(super) fn unless_finished(self) -> Option<Self> {
        Some(self).filter(|record| record.ending != Ending::Finished)
    }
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
            "its format version is {version}, and this Antipode reads version {FORMAT_VERSION}; {UPGRADE}"
        ))),
        None => Err(Error::bad_input("it has no `format_version`, so Antipode did not write it")),
    };
    parse().at(path)
}

/// The index holds no result, so a damaged one is soon made again.
fn read_index<T: DeserializeOwned>(path: &Path, budget: &Budget) -> Result<T, Error> {
    read(path, budget).map_err(|error| match error.status() {
        Status::BadInput if !error.to_string().ends_with(UPGRADE) => error.advising(MEND),
        _ => error,
    })
}

#[derive(Deserialize)]
struct Name {
    name: String,
}

pub(super) struct Store {
    folder: PathBuf,
    budget: Budget,
    /// Held while a run writes here.
    _lock: Option<File>,
}

/// Waits until no other run holds the folder. `None` where the system cannot lock it.
fn lock(folder: &Path, access: Access, budget: &Budget) -> Result<Option<File>, Error> {
    lock::acquire(folder, access, budget).at(format!("another run holds {}", folder.display()))
}

/// Removes the files of a folder whose names pass a test. One that stays does no harm.
fn remove(folder: &Path, is_stale: impl Fn(&str) -> bool) {
    let files = folder.read_dir().into_iter().flatten().flatten();
    files
        .filter(|file| file.file_name().to_str().is_some_and(&is_stale))
        .for_each(|file| _ = std::fs::remove_file(file.path()));
}

impl Store {
    /// Starts a folder, or updates one that holds the same experiment. Shards may hold it together.
    pub(super) fn create(
        folder: &Path,
        index: &Index,
        is_shared: bool,
        budget: &Budget,
    ) -> Result<Self, Error> {
        std::fs::create_dir_all(folder).map_err(|error| write_error(folder, &error))?;
        let held =
            lock(folder, if is_shared { Access::Shared } else { Access::Exclusive }, budget)?;
        if folder.join(INDEX).exists() {
            let advice = "choose another folder with --out";
            let held = read_index::<Name>(&folder.join(INDEX), budget)?.name;
            if held != index.name {
                let cause = format!("{} holds the results of `{held}`; {advice}", folder.display());
                return Err(Error::new(Status::BadInput, cause));
            }
        }
        let records = folder.join(RECORDS);
        std::fs::create_dir_all(&records).map_err(|error| write_error(&records, &error))?;
        index.jobs.iter().try_for_each(|job| inputs::keep(&job.command, &job.inputs, folder))?;
        write(&folder.join(INDEX), index)?;
        if held.is_some() && !is_shared {
            // What a run that was killed was still writing.
            [folder, &records, &folder.join(PLOTS)]
                .into_iter()
                .for_each(|folder| remove(folder, |name| name.starts_with(PARTIAL)));
        }
        Ok(Store { _lock: held, ..Store::at(folder, budget) })
    }

    /// Waits until no other shard is writing the tables.
    pub(super) fn take_turn(&self, budget: &Budget) -> Result<Option<File>, Error> {
        // Shards that end together are no cause for a word, and the folder's own lock has had its say.
        lock(&self.folder.join(RECORDS), Access::Exclusive, &budget.clone().with_warnings(|_| {}))
    }

    pub(super) fn at(folder: &Path, budget: &Budget) -> Self {
        // A record is read whole or not at all, so those who read many look at the clock.
        Store { folder: folder.to_owned(), budget: budget.with_grace(Duration::MAX), _lock: None }
    }

    pub(super) fn open(folder: &Path, budget: &Budget) -> Result<(Self, Index), Error> {
        let path = folder.join(INDEX);
        if !path.exists() {
            let advice = match folder.join(RECORDS).is_dir() {
                true => "run the experiment into it again, which uses the records that are there",
                false => "name a folder that `antipode run` wrote",
            };
            return Err(Error::bad_input(format!("{} has no {INDEX}; {advice}", folder.display())));
        }
        let index: Index = read_index(&path, budget)?;
        budget.check_memory(index.jobs.len() as u64 * BYTES_PER_JOB).at(&*path)?;
        let is_sound = |entry: &Entry| {
            entry.command.len() >= 2
                && Path::new(&entry.record).file_name().is_some_and(|name| *name == *entry.record)
        };
        match index.jobs.iter().position(|entry| !is_sound(entry)) {
            Some(job) => {
                Err(Error::bad_input(format!("job {} is damaged; {MEND}", job + 1)).at(&*path))
            }
            None => Ok((Store::at(folder, budget), index)),
        }
    }

    fn path(&self, entry: &Entry, repeat: u32) -> PathBuf {
        self.folder.join(RECORDS).join(entry.file_name(repeat))
    }

    pub(super) fn record(&self, entry: &Entry, repeat: u32) -> Result<Option<Record>, Error> {
        let path = self.path(entry, repeat);
        path.exists().then(|| read(&path, &self.budget)).transpose()
    }

    /// A damaged record holds no result, so its job runs again. One from a later release is refused.
    pub(super) fn has_finished(&self, entry: &Entry, repeat: u32) -> Result<bool, Error> {
        match self.record(entry, repeat) {
            Ok(record) => Ok(record.is_some_and(|record| record.ending == Ending::Finished)),
            // Too large to read within the limit, so it holds a result.
            Err(error) if error.status() == Status::Stopped => Ok(true),
            Err(error) if error.to_string().ends_with(UPGRADE) => Err(error),
            Err(_) => Ok(false),
        }
    }

    /// Stores a record, unless it would replace a finished one with an unfinished one.
    pub(super) fn save(&self, entry: &Entry, repeat: u32, record: &Record) -> Result<(), Error> {
        if record.ending != Ending::Finished && self.has_finished(entry, repeat)? {
            return Ok(());
        }
        write(&self.path(entry, repeat), record)
    }

    /// Removes the plots of earlier runs, which it knows by their names, and writes these.
    pub(super) fn save_plots(&self, plots: &[(String, String)]) -> Result<(), Error> {
        let folder = self.folder.join(PLOTS);
        for file in folder.read_dir().into_iter().flatten().flatten() {
            let name = file.file_name().to_string_lossy().into_owned();
            if antipode_report::is_plot_name(&name) && !plots.iter().any(|plot| plot.0 == name) {
                std::fs::remove_file(file.path())
                    .map_err(|error| write_error(&file.path(), &error))?;
            }
        }
        plots.iter().try_for_each(|(name, svg)| {
            std::fs::create_dir_all(&folder).map_err(|error| write_error(&folder, &error))?;
            write_atomically(&folder.join(name), svg)
        })
    }

    pub(super) fn save_text(&self, name: &str, text: &str) -> Result<(), Error> {
        write_atomically(&self.folder.join(name), text)
    }
}
