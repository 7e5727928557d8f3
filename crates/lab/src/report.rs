//! A task's answer, and its two forms: one JSON object, or text for people.

use std::io::{self, Write};
use std::time::Duration;

use antipode_search::Budget;
use num_bigint::BigUint;
use serde_json::Value;

use crate::error::{Error, Status};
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
    let groups = digits.as_bytes().rchunks(3).rev().map(String::from_utf8_lossy);
    groups.collect::<Vec<_>>().join(",")
}

/// A list that may be too long to hold as JSON values.
pub(crate) enum LongList {
    Layers(Vec<u64>),
    Moves(Box<dyn Iterator<Item = String>>),
}

/// What a task found.
pub struct Report {
    status: Status,
    /// Why the task was cut short.
    warning: Option<String>,
    fields: Vec<(&'static str, Value)>,
    /// The text form, apart from the long list.
    lines: Vec<String>,
    long_list: Option<LongList>,
}

impl Report {
    pub(crate) fn new(status: Status) -> Self {
        Report { status, warning: None, fields: Vec::new(), lines: Vec::new(), long_list: None }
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

    /// How the task ended, unless writing a long list of moves is itself stopped.
    pub fn status(&self) -> Status {
        self.status
    }

    pub(crate) fn set(&mut self, name: &'static str, value: impl Into<Value>) {
        self.fields.push((name, value.into()));
    }

    pub(crate) fn say(&mut self, line: impl Into<String>) {
        self.lines.push(line.into());
    }

    pub(crate) fn set_long_list(&mut self, list: LongList) {
        self.long_list = Some(list);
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
        let list = self.long_list.take();
        if as_json {
            self.write_json(list, budget, out)?;
        } else {
            self.write_text(list, budget, out)?;
        }
        Ok((self.status, self.warning))
    }

    fn write_json(
        &mut self,
        list: Option<LongList>,
        budget: &Budget,
        out: &mut dyn Write,
    ) -> io::Result<()> {
        out.write_all(b"{")?;
        let separator = |index: usize| if index == 0 { "" } else { "," };
        match list {
            Some(LongList::Layers(counts)) => {
                out.write_all(b"\"layers\":[")?;
                for (depth, count) in counts.into_iter().enumerate() {
                    write!(out, "{}{}", separator(depth), integer(count))?;
                }
                out.write_all(b"],")?;
            }
            Some(LongList::Moves(moves)) => {
                out.write_all(b"\"moves\":[")?;
                self.stream(moves, budget, |index, step| {
                    write!(out, "{}{}", separator(index), Value::String(step))
                })?;
                out.write_all(b"],")?;
            }
            None => {}
        }
        for (index, (name, value)) in self.fields.iter().enumerate() {
            write!(out, "{}\"{name}\":{value}", separator(index))?;
        }
        out.write_all(b"}\n")
    }

    fn write_text(
        &mut self,
        list: Option<LongList>,
        budget: &Budget,
        out: &mut dyn Write,
    ) -> io::Result<()> {
        match list {
            Some(LongList::Moves(moves)) => {
                // Comments, so that the whole output is a moves file.
                self.lines.iter().try_for_each(|line| writeln!(out, "# {line}"))?;
                return self.stream(moves, budget, |_, step| writeln!(out, "{step}"));
            }
            Some(LongList::Layers(counts)) => {
                let depths = counts.len().to_string().len().max("depth".len());
                let width = grouped(counts.iter().sum::<u64>()).len().max("states".len());
                writeln!(out, "{:>depths$}  {:>width$}  {:>width$}", "depth", "states", "total")?;
                let mut total = 0;
                for (depth, count) in counts.into_iter().enumerate() {
                    total += count;
                    writeln!(
                        out,
                        "{depth:>depths$}  {:>width$}  {:>width$}",
                        grouped(count),
                        grouped(total)
                    )?;
                }
                writeln!(out)?;
            }
            None => {}
        }
        self.lines.iter().try_for_each(|line| writeln!(out, "{line}"))
    }

    fn stream(
        &mut self,
        moves: impl Iterator<Item = String>,
        budget: &Budget,
        mut write: impl FnMut(usize, String) -> io::Result<()>,
    ) -> io::Result<()> {
        // The best solution at a limit is held whole, and is no use in part.
        let may_stop = self.status != Status::Stopped;
        for (index, step) in moves.enumerate() {
            if let Some(Err(stop)) = (may_stop && index % 4096 == 4095).then(|| budget.check()) {
                self.fields.retain(|(name, _)| *name != "stopped");
                self.set_stopped(Some(
                    Error::from(stop).at(format!("only {index} moves are listed")),
                ));
                break;
            }
            write(index, step)?;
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
