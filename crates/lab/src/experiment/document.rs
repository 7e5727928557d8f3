//! An experiment file as plain data, in either syntax, with the lines of its keys.

use std::collections::{HashMap, HashSet};

use serde::Deserializer;
use serde::de::{MapAccess, Visitor};
use serde_json::value::RawValue;
use serde_json::{Map, Value};
use toml::de::DeTable;

use crate::error::{Error, Place, printable};

pub(super) struct Document {
    pub(super) root: Map<String, Value>,
    /// By job, if any, and key; a job's own line is under the empty key. JSON has none.
    lines: HashMap<(Option<usize>, String), usize>,
}

/// Keys are read in any letter case, and with underscores for hyphens.
pub(super) fn plain_key(key: &str) -> String {
    key.trim().to_lowercase().replace('_', "-")
}

/// The members of a JSON object as they are written, repeats included.
struct Members;

impl<'a> Visitor<'a> for Members {
    type Value = Vec<(String, &'a RawValue)>;

    fn expecting(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str("an object")
    }

    fn visit_map<Access: MapAccess<'a>>(
        self,
        mut object: Access,
    ) -> Result<Self::Value, Access::Error> {
        std::iter::from_fn(|| object.next_entry().transpose()).collect()
    }
}

/// A key that valid JSON gives twice in one object. A parser would quietly keep the last.
fn repeated_key(json: &str) -> Option<String> {
    if let Ok(items) = serde_json::from_str::<Vec<&RawValue>>(json) {
        return items.into_iter().find_map(|item| repeated_key(item.get()));
    }
    let members = serde_json::Deserializer::from_str(json).deserialize_map(Members).ok()?;
    let mut seen = HashSet::new();
    members.into_iter().find_map(|(key, value)| {
        if seen.insert(key.clone()) { repeated_key(value.get()) } else { Some(key) }
    })
}

impl Document {
    pub(super) fn parse(text: &str, is_json: bool) -> Result<Self, Error> {
        if is_json || text.trim_start().starts_with('{') {
            let root = serde_json::from_str(text);
            let root =
                root.map_err(|error| Error::bad_input(format!("not valid JSON: {error}")))?;
            if let Some(key) = repeated_key(text) {
                return Err(Error::bad_input(format!(
                    "`{}` is given twice in one object",
                    printable(&key)
                )));
            }
            return Ok(Document { root, lines: HashMap::new() });
        }
        let line_ends: Vec<usize> = text.match_indices('\n').map(|(offset, _)| offset).collect();
        let line_of = |offset: usize| line_ends.partition_point(|&end| end < offset) + 1;
        let invalid = |error: toml::de::Error| {
            let line = line_of(error.span().map_or(0, |span| span.start));
            let is_curly =
                text.lines().nth(line - 1).is_some_and(|text| text.contains(['“', '”', '‘', '’']));
            let hint = if is_curly { "; curly quotes must be straight ones" } else { "" };
            Error::bad_input(format!("not valid TOML: {}{hint}", error.message().trim_end()))
                .at(Place::Line(line))
        };

        let mut lines = HashMap::new();
        for (key, value) in DeTable::parse(text).map_err(invalid)?.get_ref() {
            lines.insert((None, plain_key(key.get_ref())), line_of(key.span().start));
            let jobs = value.get_ref().as_array().filter(|_| plain_key(key.get_ref()) == "job");
            for (index, job) in jobs.into_iter().flatten().enumerate() {
                lines.insert((Some(index), String::new()), line_of(job.span().start));
                for key in job.get_ref().as_table().into_iter().flat_map(|table| table.keys()) {
                    lines
                        .insert((Some(index), plain_key(key.get_ref())), line_of(key.span().start));
                }
            }
        }
        Ok(Document { root: toml::from_str(text).map_err(invalid)?, lines })
    }

    /// Where a key stands, in a job that is counted from 0 or else at the top.
    pub(super) fn place(&self, job: Option<usize>, key: &str) -> Place {
        let line = self.lines.get(&(job, plain_key(key))).or(self.lines.get(&(job, String::new())));
        match (line.copied(), job) {
            (line, Some(job)) => Place::Job { line, number: job + 1, sweep: Vec::new() },
            (Some(line), None) => Place::Line(line),
            (None, None) => "top level".into(),
        }
    }
}
