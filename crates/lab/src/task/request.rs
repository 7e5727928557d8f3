//! What every command is: a typed request that gives a typed outcome.

use std::io::{self, Write};

use antipode_search::Budget;
use serde::Serialize;
use serde_json::Value;

use crate::error::Error;
use crate::family::Registry;
use crate::outcome::Fields;
use crate::report::{Outcome, Report};

type WriteText = Box<dyn FnOnce(&mut dyn Write) -> io::Result<Result<(), Error>>>;

/// What a [`Task`](crate::Task) gives.
pub enum Output {
    /// An answer that has a JSON form and a text form.
    Report(Report),
    /// Text in a format of its own. Writing it may itself be stopped by a limit.
    Text(WriteText),
}

impl Output {
    /// Prints this, and then ends as told.
    pub(super) fn text(text: String, ending: Result<(), Error>) -> Self {
        Output::Text(Box::new(move |out| out.write_all(text.as_bytes()).map(|()| ending)))
    }
}

impl Fields for Output {
    fn declared() -> Vec<(&'static str, &'static str)> {
        Vec::new()
    }
}

impl<T: Serialize + 'static> From<Outcome<T>> for Output {
    fn from(outcome: Outcome<T>) -> Self {
        Output::Report(outcome.into())
    }
}

type Work<T> = Box<dyn FnOnce(&Budget) -> Result<T, Error>>;

/// A request whose input has been checked.
pub struct Job<T> {
    /// Whether it is over so soon that one thread and little memory will do.
    pub(crate) is_light: bool,
    pub(super) work: Work<T>,
}

pub(super) type Prepared<R> = Result<Job<<R as Request>::Outcome>, Error>;

pub(super) fn job<T>(
    is_light: bool,
    work: impl FnOnce(&Budget) -> Result<T, Error> + 'static,
) -> Result<Job<T>, Error> {
    Ok(Job { is_light, work: Box::new(work) })
}

/// A command's arguments. Each field is one of its options on the command line, and one of its keys
/// in an experiment file.
pub trait Request: clap::Args + Clone {
    /// What it gives.
    type Outcome: Fields + Into<Output> + 'static;

    /// Reads and checks all the input, without starting any search.
    #[doc(hidden)]
    fn prepare(self, registry: &Registry, budget: &Budget) -> Result<Job<Self::Outcome>, Error>;

    /// The request for a spec or a file, with every option at its default.
    fn new(spec: &str) -> Self {
        let command = Self::augment_args(clap::Command::new("")).ignore_errors(true);
        let matches = command.try_get_matches_from(["", "--", spec]);
        matches
            .and_then(|found| Self::from_arg_matches(&found))
            .expect("only a spec has no default")
    }

    /// Does the work on the current rayon pool. A limit that leaves no answer at all is an error.
    fn run(self, registry: &Registry, budget: &Budget) -> Result<Self::Outcome, Error> {
        (self.prepare(registry, budget)?.work)(budget)
    }
}

/// The options of a request that are set, as they would be typed.
pub(super) fn option_words(request: &impl Serialize) -> Result<Vec<String>, Error> {
    let fields =
        serde_json::to_value(request).map_err(|error| Error::bad_input(error.to_string()))?;
    let word = |(name, value): (&String, &Value)| match (name.replace('_', "-"), value) {
        (_, Value::Null | Value::Bool(false)) => None,
        (name, Value::Bool(true)) => Some(format!("--{name}")),
        (name, Value::String(text)) => Some(format!("--{name}={text}")),
        (name, number) => Some(format!("--{name}={number}")),
    };
    Ok(fields.as_object().into_iter().flatten().filter_map(word).collect())
}
