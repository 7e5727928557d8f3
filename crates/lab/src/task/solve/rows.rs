//! The rows of `solve --instances`, which go to a temporary file as they come and are read from there.

use std::io::{self, BufRead, BufReader, BufWriter, Seek, Write};

use serde_json::Value;
use tempfile::SpooledTempFile;

use crate::error::{Error, printable};
use crate::outcome::{Count, Fields, Stream, answer};
use crate::report::Report;
use crate::table::plain_text;
use crate::task::replay::Replayed;

/// A table this small needs no file.
const HELD_BYTES: usize = 1 << 19;

answer! {
    /// What `solve` found for one position of a file. See [`SolvedAnswer`](super::SolvedAnswer).
    #[derive(serde::Deserialize)]
    struct Row {
        /// Its place in the file, from 1.
        instance: usize,
        /// The name that the file gives it.
        name: Option<String>,
        /// The line that it begins on.
        line: usize,
        /// The number of moves.
        length: Option<Count>,
        /// Their cost.
        cost: Option<Count>,
        /// Whether that is proved least.
        optimal: bool,
        /// Proved: no solution costs less.
        lower_bound: Option<Count>,
        /// Whether there is a solution, if that is known.
        solvable: Option<bool>,
        /// The optimum that the file states.
        expected: Option<u64>,
        /// What found the answer.
        solver: Option<String>,
        /// What was replayed.
        checked: Option<String>,
        /// With `all` or `count`, the number of cheapest solutions.
        solution_count: Option<Count>,
        /// The limit that ended its search. Such a row has no counts and no times.
        stopped: Option<String>,
        /// The heuristic of an informed search.
        heuristic: Option<String>,
        /// How many times a search listed the moves of a state.
        expanded: Option<u64>,
        /// The states that those moves led to.
        generated: Option<u64>,
        /// The nodes of an informed search.
        nodes: Option<u64>,
        /// The time that it took.
        seconds: Option<f64>,
        /// The part of that which the search itself took.
        search_seconds: Option<f64>,
        /// The part that went on tables.
        table_seconds: Option<f64>,
        /// With `all`, every cheapest solution.
        solutions: Option<Vec<Vec<String>>>,
        /// The moves, if they are at most 100,000.
        moves: Option<Vec<String>>,
    }
}

struct Column {
    name: &'static str,
    width: usize,
    is_numeric: bool,
    /// Whether any row has something to tell in it.
    is_shown: bool,
}

pub(super) struct Rows {
    columns: Vec<Column>,
    /// A line of JSON for each row.
    file: BufWriter<SpooledTempFile>,
}

fn failure(error: impl Into<io::Error>) -> Error {
    Error::machine("keep the rows in a temporary file", error.into()).advising("set TMPDIR")
}

fn json(row: &Row) -> Value {
    serde_json::to_value(row).expect("a row is plain data")
}

fn cell(value: &Value) -> String {
    printable(&match value {
        Value::Null => String::new(),
        Value::Array(words) => words.iter().map(plain_text).collect::<Vec<_>>().join(" "),
        other => plain_text(other),
    })
}

/// Whether a cell tells a reader anything.
fn tells(row: &Value, name: &str) -> bool {
    match name {
        "cost" => row["cost"] != row["length"],
        "lower_bound" => row["lower_bound"] != row["cost"],
        "solvable" => row["solvable"] == false,
        "checked" => row["checked"] == Replayed::Beginning.name(),
        "heuristic" | "nodes" | "search_seconds" => false,
        "table_seconds" => row[name].as_f64() > Some(0.0),
        _ => !row[name].is_null(),
    }
}

impl Rows {
    pub(super) fn new() -> Self {
        let names = Row::names().into_iter().filter(|name| !["line", "solutions"].contains(name));
        let column = |name: &'static str| Column {
            name,
            width: name.len(),
            is_numeric: true,
            is_shown: false,
        };
        Rows {
            columns: names.map(column).collect(),
            file: BufWriter::new(tempfile::spooled_tempfile(HELD_BYTES)),
        }
    }

    pub(super) fn push(&mut self, row: &Row) -> Result<(), Error> {
        let row = json(row);
        for column in &mut self.columns {
            let text = cell(&row[column.name]);
            column.width = column.width.max(text.chars().count());
            column.is_numeric &= text.bytes().all(|c| c.is_ascii_digit() || b".e-".contains(&c));
            column.is_shown |= tells(&row, column.name);
        }
        writeln!(self.file, "{row}").map_err(failure)
    }

    /// The rows, which the report also shows as a table.
    pub(super) fn into_stream(self, report: &mut Report) -> Result<Stream<Row>, Error> {
        let mut file = self.file.into_inner().map_err(failure)?;
        file.rewind().map_err(failure)?;
        let parsed = |line: io::Result<String>| {
            serde_json::from_str(&line.map_err(failure)?).map_err(failure)
        };
        let (rows, columns) =
            (report.stream(None, BufReader::new(file).lines().map(parsed)), self.columns);
        let head = aligned(&columns, str::to_owned);
        let body = rows.clone().until_error().map(|row| json(&row));
        let body = body.map(move |row| aligned(&columns, |name| cell(&row[name])));
        report.say_lazily([head].into_iter().chain(body).chain(["\n".into()]));
        Ok(rows)
    }
}

fn aligned(columns: &[Column], cell: impl Fn(&str) -> String) -> String {
    let mut text = String::new();
    for column in columns.iter().filter(|column| column.is_shown) {
        let cell = cell(column.name);
        let padding = if column.name == "moves" { 0 } else { column.width - cell.chars().count() };
        let (before, after) = if column.is_numeric { (padding, 0) } else { (0, padding) };
        text.extend([" ".repeat(before + 1), cell, " ".repeat(after + 1)]);
    }
    text.truncate(text.trim_end().len());
    text + "\n"
}
