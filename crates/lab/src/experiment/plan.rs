//! An experiment as its file gives it, before anything has run.

use super::entry::Entry;
use crate::family::Registry;
use crate::limits::Limits;
use crate::task::Task;

/// An experiment whose every job has been checked.
pub struct Experiment {
    pub(super) name: String,
    pub(super) description: Option<String>,
    pub(super) registry: Registry,
    pub(super) jobs: Vec<PlannedJob>,
    pub(super) filters: Vec<String>,
    pub(super) is_forced: bool,
    /// The share of the jobs to run, from 0, and the number of shares.
    pub(super) shard: Option<(usize, usize)>,
}

pub(super) struct PlannedJob {
    pub(super) entry: Entry,
    pub(super) task: Task,
    /// The limits that the job asks for itself.
    pub(super) limits: Limits,
    pub(super) is_light: bool,
}

impl Experiment {
    /// Its name, which is safe as the name of a folder.
    pub fn name(&self) -> &str {
        &self.name
    }
}
