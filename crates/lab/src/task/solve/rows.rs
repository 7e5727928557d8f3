//! A table that is written to a temporary file as it grows, and printed from there.

use std::io::{self, BufRead, BufReader, BufWriter, Seek, Write};

use serde_json::{Map, Value};
use tempfile::SpooledTempFile;

use crate::error::{Error, Status, printable};
use crate::report::LongList;
use crate::table::plain_text;

/// A table this small needs no file.
const HELD_BYTES: usize = 1 << 19;

pub(super) type Row = Map<String, Value>;

struct Column {
    name: &'static str,
    width: usize,
    is_numeric: bool,
    /// Whether any row has something to tell in it.
    is_shown: bool,
}

/// Each line of the file is a row's cells for reading and then its JSON, with tabs between them.
pub(super) struct Rows {
    columns: Vec<Column>,
    file: BufWriter<SpooledTempFile>,
}

fn failure(error: io::Error) -> Error {
    let message = format!("cannot keep the rows in a temporary file: {error}; set TMPDIR");
    Error::new(Status::MachineFailed, message)
}

impl Rows {
    pub(super) fn new(names: &[&'static str]) -> Self {
        let column = |&name: &&'static str| Column {
            name,
            width: name.len(),
            is_numeric: true,
            is_shown: false,
        };
        let file = BufWriter::new(tempfile::spooled_tempfile(HELD_BYTES));
        Rows { columns: names.iter().map(column).collect(), file }
    }

    /// `tells` says whether a cell is worth a column in the text.
    pub(super) fn push(&mut self, row: &Row, tells: impl Fn(&str) -> bool) -> Result<(), Error> {
        for column in &mut self.columns {
            let text = match &row[column.name] {
                Value::Null => String::new(),
                Value::Array(words) => words.iter().map(plain_text).collect::<Vec<_>>().join(" "),
                other => plain_text(other),
            };
            column.width = column.width.max(text.chars().count());
            column.is_numeric &= text.bytes().all(|c| c.is_ascii_digit() || b".e-".contains(&c));
            column.is_shown |= tells(column.name);
            write!(self.file, "{}\t", printable(&text)).map_err(failure)?;
        }
        serde_json::to_writer(&mut self.file, row).map_err(|error| failure(error.into()))?;
        writeln!(self.file).map_err(failure)
    }

    pub(super) fn into_list(self, field: &'static str) -> Result<LongList, Error> {
        let mut file = self.file.into_inner().map_err(|error| failure(error.into_error()))?;
        file.rewind().map_err(failure)?;
        let columns = self.columns;
        Ok(LongList::new(field, move |as_json| {
            let names: Vec<&str> = columns.iter().map(|column| column.name).collect();
            let [head, foot] =
                [names.join("\t"), String::new()].map(|line| (!as_json).then_some(Ok(line)));
            let shown = move |line: String| match as_json {
                true => line.rsplit('\t').next().unwrap_or_default().to_owned(),
                false => aligned(&line, &columns),
            };
            let lines = head.into_iter().chain(BufReader::new(file).lines()).chain(foot);
            lines.map(move |line| line.map(&shown).map_err(failure))
        }))
    }
}

fn aligned(line: &str, columns: &[Column]) -> String {
    let mut text = String::new();
    for (cell, column) in line.split('\t').zip(columns).filter(|(_, column)| column.is_shown) {
        let is_last = columns.last().is_some_and(|last| last.name == column.name);
        let padding = if is_last { 0 } else { column.width - cell.chars().count() };
        let (before, after) = if column.is_numeric { (padding, 0) } else { (0, padding) };
        text.extend(std::iter::repeat_n(' ', before + 1));
        text.push_str(cell);
        text.extend(std::iter::repeat_n(' ', after + 1));
    }
    text.truncate(text.trim_end().len());
    text + "\n"
}
