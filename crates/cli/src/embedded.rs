//! The commands for a host that has a process of its own, as the Python package does. Only that
//! package may rely on this module.

use std::sync::{LazyLock, Mutex, PoisonError};

use antipode_lab::{Error, Limits, Output, Registry, Status, Task};
use antipode_search::{Budget, Stop};
use clap::{ArgAction, CommandFactory, FromArgMatches};
use serde_json::{Value, json};

pub use crate::commands::main_with;

use crate::arguments::{Arguments, Command};
use crate::output::machine_error;
use crate::reply::{Reply, execute};

/// A command line that has been read.
pub struct Call(Arguments);

impl Call {
    /// Reads the words that follow the program's name.
    pub fn parse(words: &[String]) -> Result<Self, Error> {
        // Declaring the options takes longer than a small search.
        static PARSER: LazyLock<Mutex<clap::Command>> =
            LazyLock::new(|| Mutex::new(Arguments::command().no_binary_name(true)));
        let found =
            PARSER.lock().unwrap_or_else(PoisonError::into_inner).try_get_matches_from_mut(words);
        found.and_then(|found| Arguments::from_arg_matches(&found)).map(Call).map_err(|error| {
            let message = error.to_string();
            Error::bad_input(
                message.split("\n\n").next().unwrap_or_default().trim_start_matches("error: "),
            )
        })
    }

    /// The limits that it sets.
    pub fn limits(&self) -> Limits {
        self.0.limits.for_each_of(if let Command::Task(task) = &self.0.command {
            task.processes()
        } else {
            1
        })
    }

    /// What the command would print, from work on the current rayon pool.
    pub fn run(&self, registry: &Registry, budget: &Budget) -> Result<(Status, String), Error> {
        self.written(execute(&self.0, registry, budget)?, budget)
    }

    /// What it would print if it were given up on.
    pub fn refusal(&self, registry: &Registry, stop: Stop) -> Result<(Status, String), Error> {
        let Command::Task(task) = &self.0.command else { return Err(stop.into()) };
        self.written(
            Reply::Output(Output::Report(task.refusal(registry, stop.into())?)),
            &Budget::unlimited(),
        )
    }

    fn written(&self, reply: Reply, budget: &Budget) -> Result<(Status, String), Error> {
        let mut bytes = Vec::new();
        let status = match reply {
            Reply::Text(text, status, _) => return Ok((status, text)),
            Reply::Output(Output::Report(report)) => {
                report.write(self.0.json, budget, &mut bytes).map(|end| Ok(end.0))
            }
            Reply::Output(Output::Text(write)) => {
                write(&mut bytes).map(|end| end.map(|()| Status::Done))
            }
        };
        let status = status.map_err(|error| machine_error("hold the output", error))??;
        Ok((status, String::from_utf8_lossy(&bytes).into_owned()))
    }
}

/// Each command with its summary, its options, and the names and types of its JSON fields.
pub fn declarations(registry: &Registry) -> Value {
    let (root, answers) = (Arguments::command(), Task::declared(registry));
    let option = |option: &clap::Arg| {
        let kind = match option.get_action() {
            ArgAction::Append => "list",
            ArgAction::Set => "value",
            _ => "flag",
        };
        let choices = Vec::from_iter(
            option.get_possible_values().iter().map(|value| value.get_name().to_owned()),
        );
        json!({
            "name": option.get_long().unwrap_or(option.get_id().as_str()),
            "help": option.get_help().map(ToString::to_string).unwrap_or_default(),
            "kind": kind, "choices": choices, "is_positional": option.is_positional(),
            "is_required": option.is_required_set(),
            "placeholder": option.get_value_names().and_then(|names| names.first().map(ToString::to_string)),
        })
    };
    let command = |command: &clap::Command| {
        let all = command.get_arguments().chain(root.get_arguments());
        let options =
            all.filter(|option| !option.is_hide_set() && option.get_long() != Some("json"));
        let fields =
            answers.iter().find(|(name, _)| name == command.get_name()).map(|found| &found.1);
        json!({
            "name": command.get_name(), "help": command.get_about().map(ToString::to_string),
            "options": options.map(option).collect::<Value>(), "fields": fields,
        })
    };
    root.get_subcommands().map(command).collect()
}
