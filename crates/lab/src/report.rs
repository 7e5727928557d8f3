//! A task's answer, and its two forms: one JSON object, or text for people.

use std::io::{self, Write};
use std::time::Duration;

use antipode_search::Budget;
use antipode_search::wording::counted;
use num_bigint::BigUint;
use serde_json::Value;

use crate::error::{Error, Status};
use crate::limits::Overtime;
use crate::machine;

/// The largest integer that every JSON reader holds exactly.
const MAX_EXACT: u64 = 1 << 53;

/// An integer as JSON: a number while that is safe, and then a decimal string.
pub(crate) fn integer(number: impl Into<BigUint>) -> Value {
    let number = number.into();
    match u64::try_from(&number) {
        Ok(small) if small <= MAX_EXACT => small.into(),
        _ => number.to_string().into(),
    }
}

/// An integer with its thousands marked.
pub(crate) fn grouped(number: impl ToString) -> String {
    let digits = number.to_string();
    let mut text = String::with_capacity(digits.len() / 3 * 4 + 2);
    for (index, digit) in digits.char_indices() {
        text.extend((index > 0 && (digits.len() - index).is_multiple_of(3)).then_some(','));
        text.push(digit);
    }
    text
}

/// The items of a [`LongList`]: JSON values, or pieces of text with their own line ends.
pub(crate) type Items = Box<dyn Iterator<Item = Result<String, Error>>>;

/// A field that may be too long to hold, and so is made as it is written.
pub(crate) struct LongList {
    field: &'static str,
    /// What an item is called, if a limit may cut the list short.
    noun: Option<&'static str>,
    /// Is told whether JSON is wanted.
    items: Box<dyn FnOnce(bool) -> Items>,
}

impl LongList {
    pub(crate) fn new<I: Iterator<Item = Result<String, Error>> + 'static>(
        field: &'static str,
        items: impl FnOnce(bool) -> I + 'static,
    ) -> Self {
        LongList { field, noun: None, items: Box::new(|as_json| Box::new(items(as_json))) }
    }

    /// A list that a limit may cut short, since it is of use in part.
    pub(crate) fn divisible(self, noun: &'static str) -> Self {
        LongList { noun: Some(noun), ..self }
    }
}

enum Passage {
    Line(String),
    List(LongList),
}

/// What a task found.
pub struct Report {
    status: Status,
    /// Why the task was cut short.
    warning: Option<String>,
    fields: Vec<(&'static str, Value)>,
    /// The text form. Its lists are fields too.
    passages: Vec<Passage>,
    /// The moves of a solution, which end the text and make the rest of it comments.
    moves: Option<LongList>,
}

impl Report {
    pub(crate) fn new(status: Status) -> Self {
        Report { status, warning: None, fields: Vec::new(), passages: Vec::new(), moves: None }
    }

    /// The report of a task that a limit kept from finding anything.
    pub(crate) fn refusal(fields: &[&'static str], cause: Error) -> Self {
        let mut report = Report::new(Status::Stopped);
        for &name in fields {
            match name {
                "stopped" => {}
                "complete" | "optimal" => report.set(name, false),
                "layers" | "antipodes" => report.set(name, Value::Array(Vec::new())),
                _ => report.set(name, Value::Null),
            }
        }
        report.set_stopped(Some(cause));
        report
    }

    /// The report of `solve` or `verify` on a position that is no arrangement of the pieces.
    pub(crate) fn impossible(fields: &[&'static str], cause: &Error) -> Self {
        let mut report = Report::new(Status::No);
        report.say(format!("Impossible: {cause}."));
        for &name in fields {
            match name {
                "optimal" | "solvable" | "valid" => report.set(name, false),
                "reason" | "error" => report.set(name, cause.to_string()),
                _ => report.set(name, Value::Null),
            }
        }
        report
    }

    /// How the task ended, unless writing a long list is itself stopped.
    pub fn status(&self) -> Status {
        self.status
    }

    pub(crate) fn set(&mut self, name: &'static str, value: impl Into<Value>) {
        self.fields.push((name, value.into()));
    }

    pub(crate) fn say(&mut self, line: impl Into<String>) {
        self.passages.push(Passage::Line(line.into()));
    }

    /// Sets a field, and shows it here in the text.
    pub(crate) fn list(&mut self, list: LongList) {
        self.passages.push(Passage::List(list));
    }

    /// Makes the text a moves file.
    pub(crate) fn set_moves(&mut self, moves: LongList) {
        self.moves = Some(moves);
    }

    /// Sets the `stopped` field, and the status with it.
    pub(crate) fn set_stopped(&mut self, cause: Option<Error>) {
        self.status = cause.as_ref().map_or(self.status, Error::status);
        self.warning = cause.map(|error| error.to_string());
        self.set("stopped", self.warning.clone());
    }

    /// Adds the time taken and this process's peak memory, as `seconds` and `peak_memory`.
    pub fn add_usage(&mut self, elapsed: Duration) {
        // Short times keep a few figures, so that their repeats have a spread.
        let steps = if elapsed.as_millis() < 100 { 1e5 } else { 1e3 };
        let (seconds, peak) =
            ((elapsed.as_secs_f64() * steps).floor() / steps, machine::peak_memory());
        self.set("seconds", seconds);
        self.set("peak_memory", peak);
        let memory = peak.map(|bytes| crate::limits::format_bytes(bytes as f64));
        self.say(format!(
            "Took {seconds} s and {}.",
            memory.as_deref().unwrap_or("unknown memory")
        ));
    }

    /// Writes the report as JSON or as text. A long list streams out and stops with the budget.
    ///
    /// Returns how the task ended, and what to tell the user if it was cut short.
    pub fn write(
        mut self,
        as_json: bool,
        budget: &Budget,
        out: &mut dyn Write,
    ) -> io::Result<(Status, Option<String>)> {
        let comment = if self.moves.is_some() { "# " } else { "" };
        let moves = self.moves.take().map(Passage::List);
        let mut overtime = Overtime::new(budget);
        out.write_all(if as_json { b"{" } else { b"" })?;
        for passage in std::mem::take(&mut self.passages).into_iter().chain(moves) {
            match passage {
                Passage::Line(_) if as_json => {}
                Passage::Line(line) => writeln!(out, "{comment}{line}")?,
                Passage::List(list) if as_json => {
                    write!(out, "\"{}\":[", list.field)?;
                    self.stream(list, true, &mut overtime, out)?;
                    out.write_all(b"],")?;
                }
                Passage::List(list) => self.stream(list, false, &mut overtime, out)?,
            }
        }
        if as_json {
            for (index, (name, value)) in self.fields.iter().enumerate() {
                write!(out, "{}\"{name}\":{value}", if index == 0 { "" } else { "," })?;
            }
            out.write_all(b"}\n")?;
        }
        Ok((self.status, self.warning))
    }

    fn stream(
        &mut self,
        list: LongList,
        as_json: bool,
        overtime: &mut Overtime,
        out: &mut dyn Write,
    ) -> io::Result<()> {
        for (index, item) in (list.items)(as_json).enumerate() {
            let in_time = match list.noun.filter(|_| index % 1024 == 1023) {
                Some(noun) => overtime.check().map_err(|stop| {
                    Error::from(stop).at(format_args!("only {} are listed", counted(index, noun)))
                }),
                None => Ok(()),
            };
            match in_time.and(item) {
                Ok(item) => {
                    out.write_all(if as_json && index > 0 { b"," } else { b"" })?;
                    out.write_all(item.as_bytes())?;
                }
                Err(cause) => {
                    self.fields.retain(|(name, _)| *name != "stopped");
                    self.set_stopped(Some(cause));
                    break;
                }
            }
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn integers_become_strings_past_two_to_the_53() {
        assert_eq!(integer(1_u64 << 53).to_string(), "9007199254740992");
        assert_eq!(integer((1_u64 << 53) + 1).to_string(), "\"9007199254740993\"");
    }
}
