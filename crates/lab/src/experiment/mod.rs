//! Experiment files: reading them, running their jobs, and keeping what comes out.

mod check;
mod document;
mod entry;
mod expand;
mod export;
mod inputs;
mod later_names;
mod results;
mod runner;
mod starter;
mod store;
mod stored;
mod study;
mod sweep;
mod workers;

use std::path::Path;

use antipode_search::Budget;

pub use check::Check;
pub use export::Export;
pub use results::Results;
pub use runner::Summary;

use crate::error::{At, Error};
use crate::files::{display_name, read_text};
use crate::limits::Limits;
use document::Document;
use entry::Entry;

/// About what a job takes in the runner: its plan, its row, and its share of the tables.
const BYTES_PER_JOB: u64 = 16 << 10;

/// About what a parsed result holds for each byte of its record.
const BYTES_PER_RESULT_BYTE: u64 = 12;

/// An experiment whose every job has been checked.
pub struct Experiment {
    name: String,
    description: Option<String>,
    jobs: Vec<PlannedJob>,
    filters: Vec<String>,
    is_forced: bool,
    /// The share of the jobs to run, from 0, and the number of shares.
    shard: Option<(usize, usize)>,
}

struct PlannedJob {
    entry: Entry,
    task: crate::task::Task,
    /// The limits that the job asks for itself.
    limits: Limits,
    is_light: bool,
}

impl Experiment {
    /// Reads a TOML or JSON file. The files that its jobs name are found beside it.
    pub fn load(path: &Path, budget: &Budget) -> Result<Self, Error> {
        let text = read_text(path, budget)?;
        let stem = path.file_stem().unwrap_or_default().to_string_lossy();
        let is_json = path.extension().is_some_and(|end| end.eq_ignore_ascii_case("json"));
        let (document, folder) =
            (Document::parse(&text, is_json), path.parent().unwrap_or(Path::new("")));
        document
            .and_then(|document| expand::experiment(&document, &stem, folder, budget))
            .at(display_name(path))
    }

    /// Reads TOML or JSON text. `default_name` serves if it has no `name`, and the files that its
    /// jobs name are found from `folder`.
    pub fn parse(
        text: &str,
        default_name: &str,
        folder: &Path,
        budget: &Budget,
    ) -> Result<Self, Error> {
        expand::experiment(&Document::parse(text, false)?, default_name, folder, budget)
    }

    /// Its name, which is safe as the name of a folder.
    pub fn name(&self) -> &str {
        &self.name
    }
}
