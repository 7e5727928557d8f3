//! Experiment files: reading them, running their jobs, and keeping what comes out.

mod document;
mod expand;
mod results;
mod runner;
mod store;

use std::path::Path;

pub use results::Results;
pub use runner::Summary;

use crate::error::{At, Error};
use crate::files::{display_name, read_text};
use crate::limits::Limits;
use document::Document;
use store::Entry;

/// An experiment whose every job has been checked.
pub struct Experiment {
    name: String,
    description: Option<String>,
    jobs: Vec<PlannedJob>,
}

struct PlannedJob {
    entry: Entry,
    /// The limits that the job asks for itself.
    limits: Limits,
    is_light: bool,
}

impl Experiment {
    /// Reads a TOML or JSON file. The files that its jobs name are found beside it.
    pub fn load(path: &Path) -> Result<Self, Error> {
        let text = read_text(path)?;
        let stem = path.file_stem().unwrap_or_default().to_string_lossy();
        Self::parse(&text, &stem, path.parent().unwrap_or(Path::new(""))).at(display_name(path))
    }

    /// Reads TOML or JSON text. `default_name` serves if it has no `name`, and the files that its
    /// jobs name are found from `folder`.
    pub fn parse(text: &str, default_name: &str, folder: &Path) -> Result<Self, Error> {
        expand::experiment(&Document::parse(text)?, default_name, folder)
    }

    /// Its name, which is safe as the name of a folder.
    pub fn name(&self) -> &str {
        &self.name
    }
}
