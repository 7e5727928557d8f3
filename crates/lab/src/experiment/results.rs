//! Records as rows, with each job's `expect` checked.

use std::path::Path;

use antipode_search::Budget;
use serde_json::value::RawValue;
use serde_json::{Map, Value};

use super::entry::Entry;
use super::store::{Ending, Record, Store};
use crate::error::{Error, Status, printable};
use crate::table::{Format, Table, markdown_text};

/// Columns that say how a result was reached, which the tables for reading leave out.
const DETAIL: [&str; 13] = [
    "search_seconds",
    "task",
    "estimated_memory",
    "block_traffic",
    "peak_memory",
    "stopped",
    "sources",
    "oracle",
    "from",
    "to",
    "heuristic",
    "solvable",
    "checked",
];

type Fields = Map<String, Value>;

/// What a job that did not finish has only in part. Its row leaves these empty, so that no mean takes them in.
const EFFORT: [&str; 7] = [
    "seconds",
    "search_seconds",
    "table_seconds",
    "expanded",
    "generated",
    "nodes",
    "nodes_per_second",
];
const SPREAD: [&str; 3] = ["repeats", "seconds_min", "seconds_max"];

pub(super) struct Row {
    pub(super) status: Status,
    pub(super) entry: Entry,
    /// The task's scalar fields.
    fields: Vec<String>,
    pub(super) cells: Map<String, Value>,
    pub(super) result_bytes: u64,
}

/// Whether a result is as expected. A big integer matches as a number or as a string, and a table
/// need name only some fields.
fn meets(found: &Value, expected: &Value) -> bool {
    let text = |value: &Value| value.as_str().map_or_else(|| value.to_string(), str::to_owned);
    match (found, expected) {
        (Value::Array(found), Value::Array(expected)) => {
            found.len() == expected.len() && found.iter().zip(expected).all(|(a, b)| meets(a, b))
        }
        (Value::Object(_), Value::Object(expected)) => {
            expected.iter().all(|(key, b)| meets(&found[key], b))
        }
        (Value::Number(_), Value::Number(number)) if number.is_f64() => {
            found.as_f64() == number.as_f64()
        }
        _ => text(found) == text(expected),
    }
}

fn parsed(value: &RawValue) -> Value {
    serde_json::from_str(value.get()).unwrap_or_default()
}

fn unmet(entry: &Entry, record: &Record) -> Option<String> {
    let complaint = |(field, expected): (&String, &Value)| {
        let found = record.result.get(field).map_or(Value::Null, |value| parsed(value));
        (!meets(&found, expected)).then(|| format!("{field} is {found}, expected {expected}"))
    };
    entry.expect.iter().filter_map(complaint).reduce(|a, b| format!("{a}; {b}"))
}

impl Row {
    /// The row of a job's runs: that of the first with the gravest ending, and the median time.
    pub(super) fn new(entry: &Entry, records: Vec<Option<Record>>) -> Self {
        let rows = records.iter().rev().map(|record| Row::of_run(entry, record.as_ref()));
        let mut row = rows.max_by_key(|row| row.status).expect("a job has a run");
        let finished =
            || records.iter().flatten().filter(|record| record.ending == Ending::Finished);
        let mut seconds: Vec<f64> = finished().map(|record| record.seconds).collect();
        seconds.sort_by(f64::total_cmp);
        if !row.is_finished() {
            let ran =
                row.cells.get("seconds").filter(|_| !entry.sweep.contains_key("seconds")).cloned();
            row.cells.entry("stopped_after").or_insert(ran.into());
            for name in EFFORT.into_iter().filter(|name| !entry.sweep.contains_key(*name)) {
                row.cells.get_mut(name).map(Value::take);
            }
        } else if let (Some(_), [least, ..], [.., most]) =
            (entry.repeat, &seconds[..], &seconds[..])
        {
            let median =
                f64::midpoint(seconds[(seconds.len() - 1) / 2], seconds[seconds.len() / 2]);
            row.cells.insert("seconds".into(), ((median * 1e6).round() / 1e6).into());
            row.cells.insert(
                "peak_memory".into(),
                finished().filter_map(|record| record.peak_memory).max().into(),
            );
            for (name, value) in
                SPREAD.into_iter().zip([seconds.len().into(), (*least).into(), Value::from(*most)])
            {
                row.cells.entry(name).or_insert(value);
            }
        }
        row
    }

    pub(super) fn is_finished(&self) -> bool {
        matches!(self.status, Status::Done | Status::No)
    }

    fn of_run(entry: &Entry, record: Option<&Record>) -> Self {
        let (status, word, problem) = match record.map(|record| (record.ending, record)) {
            None => (Status::Stopped, "not run", None),
            Some((Ending::Stopped, record)) => (Status::Stopped, "stopped", record.problem.clone()),
            Some((Ending::Failed, record)) => {
                (Status::MachineFailed, "failed", record.problem.clone())
            }
            Some((Ending::Finished, record)) => match unmet(entry, record) {
                Some(problem) => (Status::No, "unmet", Some(problem)),
                None => (Status::Done, "ok", None),
            },
        };
        let mut cells = entry.sweep.clone();
        for cell in cells.values_mut() {
            *cell = cell.as_u64().map_or(cell.clone(), crate::outcome::integer);
        }
        let mut put = |name: &str, value: Value| _ = cells.entry(name).or_insert(value);
        put("task", entry.command[0].clone().into());
        put("spec", entry.command[1].clone().into());
        // A list or a table that happens to be null is still no scalar.
        let is_scalar = |name: &str, value: &RawValue| {
            !value.get().starts_with(['[', '{'])
                && ![
                    "counterexample",
                    "moves",
                    "witness",
                    "winning_moves",
                    "solutions",
                    "iterations",
                    "rows",
                    "losing_move",
                    "shrunk",
                    "verdicts",
                    "values",
                    "assignment",
                    "generators",
                    "plan",
                ]
                .contains(&name)
        };
        let scalars = record
            .iter()
            .flat_map(|record| &record.result)
            .filter(|(name, value)| is_scalar(name, value));
        scalars.clone().for_each(|(name, value)| put(name, parsed(value)));
        let verdicts = record
            .and_then(|record| parsed(record.result.get("verdicts")?).as_object().cloned())
            .unwrap_or_default();
        verdicts.iter().for_each(|(name, count)| put(&format!("verdict_{name}"), count.clone()));
        put("status", word.into());
        put("problem", problem.into());
        put("seconds", record.map(|record| record.seconds).into());
        put("peak_memory", record.and_then(|record| record.peak_memory).into());
        Row {
            status,
            entry: entry.clone(),
            fields: scalars
                .map(|(name, _)| name.clone())
                .chain(verdicts.keys().map(|name| format!("verdict_{name}")))
                .collect(),
            cells,
            result_bytes: record.map_or(0, Record::result_bytes),
        }
    }

    /// Whether a cell tells a reader anything.
    fn tells(&self, name: &str) -> bool {
        let cell = |name| self.cells.get(name).unwrap_or(&Value::Null);
        match name {
            _ if self.entry.sweep.contains_key(name) => true,
            "cost" => cell("cost") != cell("length") && !cell("cost").is_null(),
            "unsolvable" if self.entry.command[0] == "compare" => cell(name).as_u64() > Some(0),
            "table_seconds" => cell(name).as_f64() > Some(0.0),
            "nodes" | "nodes_per_second" => cell("expanded").is_null() && !cell(name).is_null(),
            "draw" => cell("draw") == true,
            _ => !cell(name).is_null(),
        }
    }

    /// What went wrong, if anything, after the command that it went wrong in.
    pub(super) fn complaint(&self) -> Option<String> {
        let problem = self.cells["problem"].as_str()?;
        Some(printable(&format!("{}: {problem}", self.entry.command.join(" "))))
    }
}

/// The results of an experiment: a row for each job, in the file's order and then the sweep's.
pub struct Results {
    pub(super) name: String,
    pub(super) description: Option<String>,
    pub(super) rows: Vec<Row>,
    pub(super) store: Store,
}

fn table(rows: &[Row], is_wanted: impl Fn(&String) -> bool) -> Table {
    let names = |names: &'static [&str]| names.iter().map(|name| name.to_string());
    let order = rows.iter().flat_map(|row| row.entry.sweep.keys().cloned());
    let order =
        order.chain(names(&["task", "spec"])).chain(rows.iter().flat_map(|row| row.fields.clone()));
    let order = order.chain(names(&["status", "problem", "seconds", "peak_memory"]));
    let order = order.chain(names(if rows.iter().all(Row::is_finished) {
        &[]
    } else {
        &["stopped_after"]
    }));
    let order = order.chain(names(if rows.iter().any(|row| row.entry.repeat.is_some()) {
        &SPREAD
    } else {
        &[]
    }));
    let mut seen = std::collections::HashSet::new();
    let order = order.filter(|name| seen.insert(name.clone()) && is_wanted(name));
    Table::new(order.collect(), rows.iter().map(|row| row.cells.clone()).collect())
}

impl Results {
    /// Reads a folder that `run` wrote.
    pub fn open(folder: &Path, budget: &Budget) -> Result<Self, Error> {
        let (store, index) = Store::open(folder, budget)?;
        let row = |entry: &Entry| {
            budget.check()?;
            let records = (0..entry.runs()).map(|repeat| store.record(entry, repeat));
            Ok(Row::new(entry, records.collect::<Result<_, _>>()?))
        };
        let rows = index.jobs.iter().map(row).collect::<Result<_, Error>>()?;
        Ok(Results { name: index.name, description: index.description, rows, store })
    }

    /// A job's whole result, and what else its record says of how that was reached.
    pub(super) fn result(&self, row: &Row) -> Result<(Fields, Fields), Error> {
        let Some(record) = self.store.record(&row.entry, 0)? else { return Ok(Default::default()) };
        let Record { threads, memory_limit, time_limit, antipode_version, hardware, .. } = &record;
        let provenance = serde_json::json!({
            "threads": threads, "memory_limit": memory_limit, "time_limit": time_limit,
            "antipode_version": antipode_version, "hardware": hardware,
        });
        Ok((record.fields(), provenance.as_object().cloned().unwrap_or_default()))
    }

    /// Every job, with the sweep's keys and the task's scalar fields as columns.
    pub fn table(&self) -> Table {
        table(&self.rows, |_| true)
    }

    /// A title and a table for each `[[job]]`, or for neighbours with one title, without the
    /// columns that tell a reader nothing.
    pub(super) fn sections(&self) -> impl Iterator<Item = (String, &[Row], Table)> {
        let is_together = |a: &Row, b: &Row| {
            a.entry.group == b.entry.group
                || (a.entry.title.is_some() && a.entry.title == b.entry.title)
        };
        self.rows.chunk_by(is_together).map(|rows| {
            let entry = &rows[0].entry;
            let is_wanted = |name: &String| {
                let is_detail = DETAIL.contains(&&name[..]) && !entry.sweep.contains_key(name);
                !is_detail && rows.iter().any(|row| row.tells(name))
            };
            let title = entry
                .title
                .clone()
                .unwrap_or_else(|| format!("Job {}: {}", entry.group + 1, entry.command[0]));
            (title, rows, table(rows, is_wanted))
        })
    }

    /// The tables as a terminal shows them.
    pub fn text(&self) -> String {
        self.sections()
            .map(|(title, _, table)| {
                format!("{}\n{}\n", printable(&title), table.render(Format::Text))
            })
            .collect()
    }

    /// The tables as `tables.md` has them.
    pub fn markdown(&self) -> String {
        let mut page = format!("# {}\n", markdown_text(&self.name));
        page.extend(
            self.description.iter().map(|text| format!("\n{}\n", markdown_text(text.trim()))),
        );
        for (title, _, table) in self.sections() {
            page +=
                &format!("\n## {}\n\n{}", markdown_text(&title), table.render(Format::Markdown));
        }
        page
    }
}
