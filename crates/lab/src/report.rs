//! A command's answer, and its two forms: one JSON object, or text for people.

use std::cell::RefCell;
use std::io::{self, Write};
use std::ops::{Deref, DerefMut};
use std::rc::Rc;
use std::time::Duration;

use antipode_search::Budget;
use serde::{Serialize, Serializer};
use serde_json::ser::{CompactFormatter, Formatter};
use serde_json::{Map, Value};

use crate::error::{Error, Status};
use crate::limits::format_bytes;
use crate::machine;
use crate::outcome::{Ending, Fields, MAX_EXACT, Stream};

/// Writes integers past 2^53 as strings.
struct ExactIntegers;

impl Formatter for ExactIntegers {
    fn write_u64<W: Write + ?Sized>(&mut self, out: &mut W, number: u64) -> io::Result<()> {
        match number > MAX_EXACT {
            true => write!(out, "\"{number}\""),
            false => CompactFormatter.write_u64(out, number),
        }
    }
}

#[derive(Clone, Copy, Serialize)]
struct Usage {
    seconds: f64,
    peak_memory: Option<u64>,
}

/// The JSON object. `stopped` comes late, since writing a stream may set it.
#[derive(Serialize)]
struct Object<'a, T> {
    #[serde(flatten)]
    found: T,
    #[serde(serialize_with = "cause")]
    stopped: &'a RefCell<Ending>,
    #[serde(flatten)]
    usage: Option<Usage>,
}

fn cause<S: Serializer>(ending: &RefCell<Ending>, serializer: S) -> Result<S::Ok, S::Error> {
    ending.borrow().stopped.as_ref().map(Error::to_string).serialize(serializer)
}

enum Passage {
    Line(String),
    /// Pieces of text with their own line ends.
    Long(Box<dyn Iterator<Item = String>>),
    /// The same, but each may be long in coming.
    Slow(Box<dyn Iterator<Item = String>>),
}

type WriteJson = Box<dyn FnOnce(&Report, &mut dyn Write) -> serde_json::Result<()>>;

/// What a task found, ready to print.
pub struct Report {
    status: Status,
    ending: Rc<RefCell<Ending>>,
    passages: Vec<Passage>,
    /// The moves of a solution, which end the text and make the rest of it comments.
    moves: Option<Stream<String>>,
    json: Option<WriteJson>,
    usage: Option<Usage>,
}

impl Report {
    /// A report whose answer is yes, or else no.
    pub(crate) fn new(is_yes: bool) -> Self {
        let (status, ending) = (if is_yes { Status::Done } else { Status::No }, Rc::default());
        Report { status, ending, passages: Vec::new(), moves: None, json: None, usage: None }
    }

    /// The report of a task that has no answer: its fields are null but for those that `known` gives.
    pub(crate) fn blank(self, fields: &[&str], known: impl Fn(&str) -> Option<Value>) -> Self {
        let fields = fields.iter().filter(|name| **name != "stopped");
        let field = |name: &&str| (name.to_string(), known(name).unwrap_or_default());
        self.with(fields.map(field).collect::<Map<_, _>>()).into()
    }

    /// How the task ended, unless writing a long list is itself stopped.
    pub fn status(&self) -> Status {
        self.ending.borrow().stopped.as_ref().map_or(self.status, Error::status)
    }

    pub(crate) fn say(&mut self, line: impl Into<String>) {
        self.passages.push(Passage::Line(line.into()));
    }

    /// Says a line, or several, if there are any.
    pub(crate) fn say_all(&mut self, lines: impl IntoIterator<Item: Into<String>>) {
        lines.into_iter().for_each(|line| self.say(line));
    }

    /// Adds text that is made only if it is printed.
    pub(crate) fn say_lazily(&mut self, pieces: impl Iterator<Item = String> + 'static) {
        self.passages.push(Passage::Long(Box::new(pieces)));
    }

    /// The same where each piece is to be seen at once.
    pub(crate) fn say_as_found(&mut self, pieces: impl Iterator<Item = String> + 'static) {
        self.passages.push(Passage::Slow(Box::new(pieces)));
    }

    /// See [`Stream::new`].
    pub(crate) fn stream<T: 'static>(
        &self,
        noun: Option<&'static str>,
        items: impl Iterator<Item = Result<T, Error>> + 'static,
    ) -> Stream<T> {
        Stream::new(&self.ending, noun, items)
    }

    /// Makes the text a moves file.
    pub(crate) fn set_moves(&mut self, moves: Option<Stream<String>>) {
        self.moves = moves;
    }

    /// Says why the task was cut short, if it was. That is then its status too.
    pub(crate) fn stopped(self, cause: Option<impl Into<Error>>) -> Self {
        self.ending.borrow_mut().stopped = cause.map(Into::into);
        self
    }

    /// Joins it with the answer that it tells of.
    pub(crate) fn with<T>(self, found: T) -> Outcome<T> {
        Outcome { found, report: self }
    }

    /// Adds the time taken and this process's peak memory, as `seconds` and `peak_memory`.
    pub fn add_usage(&mut self, elapsed: Duration) {
        // Short times keep a few figures, so that their repeats have a spread.
        let steps = if elapsed.as_millis() < 100 { 1e5 } else { 1e3 };
        let (seconds, peak_memory) =
            ((elapsed.as_secs_f64() * steps).floor() / steps, machine::peak_memory());
        self.usage = Some(Usage { seconds, peak_memory });
        let memory =
            peak_memory.map_or("unknown memory".into(), |bytes| format_bytes(bytes as f64));
        self.say(format!("Took {seconds} s and {memory}."));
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
        self.ending.borrow_mut().budget = Some(budget.clone());
        if as_json {
            self.json.take().expect("it was joined with its answer")(&self, out)?;
            writeln!(out)?;
        } else {
            let comment = if self.moves.is_some() { "# " } else { "" };
            for passage in std::mem::take(&mut self.passages) {
                match passage {
                    Passage::Line(line) => writeln!(out, "{comment}{line}")?,
                    Passage::Long(mut pieces) => {
                        pieces.try_for_each(|p| out.write_all(p.as_bytes()))?
                    }
                    Passage::Slow(mut pieces) => pieces
                        .try_for_each(|p| out.write_all(p.as_bytes()).and_then(|()| out.flush()))?,
                }
            }
            for word in self.moves.take().into_iter().flat_map(Stream::until_error) {
                out.write_all((word + "\n").as_bytes())?;
            }
        }
        Ok((self.status(), self.ending.borrow().stopped.as_ref().map(Error::to_string)))
    }
}

/// A command's answer, whose fields it gives access to, and how the command ended.
pub struct Outcome<T> {
    pub(crate) found: T,
    pub(crate) report: Report,
}

impl<T> Outcome<T> {
    /// Done; done with the answer no; or stopped with part of an answer.
    pub fn status(&self) -> Status {
        self.report.status()
    }

    /// Why it was cut short, if it was.
    pub fn stopped(&self) -> Option<Error> {
        self.report.ending.borrow().stopped.clone()
    }

    pub(crate) fn map<U>(self, convert: impl FnOnce(T) -> U) -> Outcome<U> {
        self.report.with(convert(self.found))
    }
}

impl<T> Deref for Outcome<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.found
    }
}

impl<T> DerefMut for Outcome<T> {
    fn deref_mut(&mut self) -> &mut T {
        &mut self.found
    }
}

impl<T: Fields> Fields for Outcome<T> {
    fn declared() -> Vec<(&'static str, &'static str)> {
        [T::declared(), vec![("stopped", "Option<String>")]].concat()
    }
}

impl<T: Serialize + 'static> From<Outcome<T>> for Report {
    fn from(Outcome { found, report }: Outcome<T>) -> Self {
        let write = |report: &Report, out: &mut dyn Write| {
            Object { found, stopped: &report.ending, usage: report.usage }
                .serialize(&mut serde_json::Serializer::with_formatter(out, ExactIntegers))
        };
        Report { json: Some(Box::new(write)), ..report }
    }
}
