//! A job in a folder's index, and the name of its record.

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};
use xxhash_rust::xxh3::Xxh3;

use super::inputs::{self, Hashes};
use crate::table::plain_text;

pub(super) const MAX_REPEATS: u32 = 1000;
/// About what a job takes in the runner: its plan, its row, and its share of the tables.
pub(super) const BYTES_PER_JOB: u64 = 16 << 10;
/// About what a parsed result holds for each byte of its record.
pub(super) const BYTES_PER_RESULT_BYTE: u64 = 12;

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
    pub(super) record: String,
    /// How often it is run, if more than once.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(super) repeat: Option<u32>,
    /// The files that it reads, as they were when its record was named.
    #[serde(default, skip_serializing_if = "Hashes::is_empty")]
    pub(super) inputs: Hashes,
}

impl Entry {
    pub(super) fn new(
        group: usize,
        title: Option<String>,
        command: Vec<String>,
        [as_written, limits]: [&[String]; 2],
        sweep: Map<String, Value>,
        expect: Map<String, Value>,
    ) -> Self {
        // The sweep counts too, since it may only repeat the job.
        let mut identity = Xxh3::new();
        identity.update(serde_json::json!([as_written, limits, sweep]).to_string().as_bytes());
        inputs::hash_into(&command, &mut identity);
        let record = format!("{}-{:016x}.json", command[0], identity.digest());
        let inputs = inputs::hashes(&command);
        Entry { group, title, command, sweep, expect, record, repeat: None, inputs }
    }

    pub(super) fn runs(&self) -> u32 {
        self.repeat.unwrap_or(1).clamp(1, MAX_REPEATS)
    }

    /// The name of the record of one run, counting from 0.
    pub(super) fn file_name(&self, repeat: u32) -> String {
        match repeat {
            0 => self.record.clone(),
            _ => format!("{}.{}.json", self.record.trim_end_matches(".json"), repeat + 1),
        }
    }

    /// Whether the job has each filter: as a sweep key and its value, or else as text in its command
    /// or title.
    pub(super) fn matches(&self, filters: &[String]) -> bool {
        filters.iter().all(|filter| {
            let own = |key: &str| match key {
                "task" | "spec" => Some(self.command[usize::from(key == "spec")].clone()),
                _ => self.sweep.get(key).map(plain_text),
            };
            let is_key = |key: &str| {
                !key.is_empty() && key.chars().all(|c| c.is_alphanumeric() || "-_".contains(c))
            };
            match filter.split_once('=').filter(|(key, _)| is_key(key)) {
                Some((key, value)) => own(key).map_or_else(
                    || {
                        self.command
                            .iter()
                            .flat_map(|word| word.trim_start_matches("--").split(','))
                            .any(|word| word == filter)
                    },
                    |own| own == value,
                ),
                None => {
                    self.command.join(" ").contains(filter)
                        || self.title.as_ref().is_some_and(|title| title.contains(filter))
                }
            }
        })
    }
}
