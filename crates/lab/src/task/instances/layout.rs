//! The entries of a list: its lines, the cells of one column of a table, or the scrambles that
//! csTimer exports.

use std::io::{self, Cursor, Read};

use antipode_search::Budget;
use serde_json::Value;

use crate::error::{Error, Place, printable};
use crate::task::sequence::without_comment;
use crate::text::ListFile;

const POSITION_COLUMNS: [&str; 13] = [
    "scramble",
    "state",
    "position",
    "board",
    "start",
    "from",
    "initial_state",
    "start_state",
    "facelets",
    "permutation",
    "tiles",
    "stack",
    "alg",
];
const NAME_COLUMNS: [&str; 7] = ["name", "id", "no", "no.", "number", "index", "instance"];
const OPTIMUM_COLUMNS: [&str; 5] = ["optimum", "optimal", "optimal_length", "expected", "distance"];

/// The text of a position, or of one line of it.
#[derive(Default)]
pub(super) struct Entry {
    pub(super) text: String,
    pub(super) line: usize,
    pub(super) name: Option<String>,
    pub(super) expected: Option<u64>,
}

pub(super) type Entries<'a> = Box<dyn Iterator<Item = Result<Entry, Error>> + 'a>;

pub(super) fn code(line: &str) -> &str {
    line.split('#').next().unwrap_or_default().trim()
}

/// Whether it is a comment, or an empty row of a spreadsheet.
pub(super) fn is_blank(line: &str) -> bool {
    without_comment(line).chars().all(|c| c.is_whitespace() || ",;".contains(c))
}

/// The first line that is more than a comment.
pub(in crate::task) fn first_code(
    file: &mut ListFile,
    budget: &Budget,
) -> Result<Option<String>, Error> {
    file.lines(budget)?.find(|line| !line.as_ref().is_ok_and(|line| is_blank(line))).transpose()
}

pub(super) fn lines<'a>(file: &'a mut ListFile, budget: &'a Budget) -> Result<Entries<'a>, Error> {
    let entry = |(text, line): (Result<String, Error>, usize)| {
        Ok(Entry { text: text?, line, ..Entry::default() })
    };
    Ok(Box::new(file.lines(budget)?.zip(1..).map(entry)))
}

/// The solves of csTimer's text export: `1. 13.40[comment]   R U F @2026-01-05 10:00:00`.
pub(super) fn timer_text<'a>(lines: Entries<'a>) -> Entries<'a> {
    let is_before = |entry: &Result<Entry, Error>| {
        entry.as_ref().is_ok_and(|e| !e.text.trim_start().starts_with("1. "))
    };
    let mut lines = lines.skip_while(is_before).peekable();
    let numbered = |text: &str| {
        let (number, rest) = text.trim_start().split_once(". ")?;
        Some((number.parse::<u64>().ok()?, rest.trim_start().to_owned()))
    };
    Box::new(std::iter::from_fn(move || {
        let mut entry = match lines.next()? {
            Ok(entry) => entry,
            failure => return Some(failure),
        };
        let (number, mut text) = numbered(&entry.text)?;
        // A megaminx scramble has several lines.
        while let Some(Ok(more)) =
            lines.next_if(|next| next.as_ref().is_ok_and(|e| numbered(&e.text).is_none()))
        {
            text += &more.text;
        }
        let (time, rest) = text.split_once(char::is_whitespace).unwrap_or((&text, ""));
        let rest = if time.contains('[') {
            text.split_once(']').map_or("", |(_, rest)| rest.trim_start_matches(')'))
        } else {
            rest
        };
        entry.text = rest.split('@').next().unwrap_or_default().replace('\n', " ");
        Some(Ok(Entry { name: Some(number.to_string()), ..entry }))
    }))
}

/// Whether a file begins as csTimer's saved sessions do, or as a JSON list of strings on one line.
pub(super) fn is_json(first_line: &str) -> bool {
    let line = first_line.trim();
    line.starts_with("{\"session") || (line.starts_with("[\"") && line.ends_with("\"]"))
}

pub(super) fn json(file: &mut ListFile, budget: &Budget) -> Result<Entries<'static>, Error> {
    let text = file.text(budget)?.text;
    budget.check_memory(30 * text.len() as u64)?;
    let fault = |cause: String| Error::bad_input(cause).at(&file.origin);
    let root: Value =
        serde_json::from_str(&text).map_err(|error| fault(format!("not valid JSON: {error}")))?;
    let sessions =
        root.as_object().into_iter().flatten().filter(|(name, _)| name.starts_with("session"));
    // Older versions hold each session as a string of JSON.
    let solves = |(_, session): (_, &Value)| match session
        .as_str()
        .map_or_else(|| Ok(session.clone()), serde_json::from_str)
    {
        Ok(Value::Array(solves)) => solves.iter().map(|solve| solve[1].clone()).collect(),
        _ => vec![Value::Null],
    };
    let entry = |text: Value| {
        let text = text
            .as_str()
            .ok_or_else(|| fault("expected a list of scrambles, or csTimer's sessions".into()))?;
        Ok(Entry { text: text.replace('\n', " "), line: 1, ..Entry::default() })
    };
    let entries: Vec<_> = sessions
        .flat_map(solves)
        .chain(root.as_array().into_iter().flatten().cloned())
        .map(entry)
        .collect();
    Ok(Box::new(entries.into_iter()))
}

/// The first line of a table.
pub(super) struct Header {
    delimiter: u8,
    pub(super) names: Vec<String>,
}

fn plain_name(name: &str) -> String {
    name.trim().trim_matches('"').to_lowercase().replace([' ', '-'], "_")
}

/// Lines as the bytes that the CSV reader takes.
struct Bytes<'a>(Entries<'a>, Cursor<String>);

impl Read for Bytes<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.1.position() == self.1.get_ref().len() as u64 {
            self.1 = Cursor::new(
                self.0.next().transpose().map_err(io::Error::other)?.unwrap_or_default().text,
            );
        }
        self.1.read(buffer)
    }
}

impl Header {
    pub(super) fn new(line: &str) -> Self {
        let delimiter = [b';', b'\t', b',']
            .into_iter()
            .max_by_key(|&c| line.bytes().filter(|&own| own == c).count());
        let delimiter = delimiter.expect("there are three");
        Header { delimiter, names: line.split(char::from(delimiter)).map(plain_name).collect() }
    }

    fn columns(&self, known: &[&str]) -> Vec<usize> {
        let is_known =
            |name: &str| known.contains(&name) || known.contains(&name.trim_end_matches('s'));
        (0..self.names.len()).filter(|&column| is_known(&self.names[column])).collect()
    }

    /// The column of the positions, if one has the `wanted` name or else a usual one.
    pub(super) fn position_column(&self, wanted: Option<&str>) -> Result<Option<usize>, Error> {
        match (
            wanted,
            &self.columns(
                &wanted
                    .map(plain_name)
                    .as_deref()
                    .map_or(POSITION_COLUMNS.to_vec(), |name| vec![name]),
            )[..],
        ) {
            (Some(wanted), []) => Err(Error::unknown("column", wanted, &self.names).at("--column")),
            (None, &[one, other, ..]) => Err(Error::bad_input(printable(&format!(
                "the positions may be in the column `{}` or in `{}`; name one with `solve --instances FILE --column NAME`",
                self.names[one], self.names[other]
            )))),
            (_, columns) => Ok(columns.first().copied()),
        }
    }

    /// The cells of a column below the header.
    pub(super) fn cells<'a>(self, column: usize, lines: Entries<'a>, origin: Place) -> Entries<'a> {
        let [name, optimum] =
            [&NAME_COLUMNS[..], &OPTIMUM_COLUMNS].map(|known| self.columns(known).first().copied());
        let mut builder = csv::ReaderBuilder::new();
        builder.delimiter(self.delimiter).has_headers(false).flexible(true).trim(csv::Trim::All);
        let records = builder.from_reader(Bytes(lines, Cursor::default())).into_records();
        let is_row = |record: &csv::Result<csv::StringRecord>| {
            !record.as_ref().is_ok_and(|record| {
                is_blank(record.as_slice()) && !record.as_slice().contains('/')
                    || record[0].starts_with("//")
            })
        };
        Box::new(records.filter(is_row).skip(1).map(move |record| {
            let record = record.map_err(|error| match error.into_kind() {
                csv::ErrorKind::Io(error) => {
                    error.downcast().unwrap_or_else(|error| Error::bad_input(error.to_string()))
                }
                _ => unreachable!("any text is a table"),
            })?;
            let line = record.position().map_or(1, |position| position.line() as usize);
            // A position that has the delimiter in it, and no quotes, spills into further cells.
            let spill = record.len().saturating_sub(self.names.len());
            let cell = |own: usize| {
                record
                    .get(if own > column { own + spill } else { own })
                    .filter(|cell| !cell.is_empty())
            };
            let text = Vec::from_iter(record.iter().skip(column).take(spill + 1))
                .join(" ")
                .replace('\n', " ");
            if text.trim().is_empty() {
                return Err(Error::bad_input("this row has no position")
                    .at(Place::Line(line))
                    .at(&origin));
            }
            let expected = optimum.and_then(cell).and_then(|cell| cell.parse().ok());
            Ok(Entry { text, line, name: name.and_then(cell).map(printable), expected })
        }))
    }
}
