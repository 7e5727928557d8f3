//! Help with writing an experiment: a commented file to start from, and a JSON Schema for editors.

use std::io::Write;
use std::path::Path;

use clap::CommandFactory;
use serde_json::{Map, Value, json};

use super::expand::JobLine;
use super::plan::Experiment;
use crate::error::Error;
use crate::family::Registry;
use crate::files::write_error;
use crate::task::Task;

/// A value that a sweep may fill in.
fn scalar(description: &str) -> Value {
    json!({ "description": description, "type": ["string", "number", "boolean"] })
}

fn option(argument: &clap::Arg) -> Value {
    let mut schema = scalar(&argument.get_help().map(ToString::to_string).unwrap_or_default());
    let choices: Vec<String> =
        argument.get_possible_values().iter().map(|value| value.get_name().to_owned()).collect();
    if !argument.get_action().takes_values() {
        schema["type"] = json!(["boolean", "string"]);
    } else if !choices.is_empty() {
        schema["examples"] = choices.into();
    }
    schema
}

fn task(command: &clap::Command, fields: &[&str]) -> Value {
    let mut keys: Map<String, Value> = ["task", "spec", "title", "repeat", "sweep"]
        .map(|key| (key.to_owned(), true.into()))
        .into_iter()
        .collect();
    let spellings: std::collections::BTreeSet<_> =
        fields.iter().flat_map(|name| [name.to_string(), name.replace('_', "-")]).collect();
    keys.insert("expect".into(), json!({ "propertyNames": { "enum": spellings } }));
    for argument in command
        .get_arguments()
        .filter(|argument| argument.get_long().is_some_and(|name| name != "help"))
    {
        let name = argument.get_long().expect("it has one");
        keys.extend([name.to_owned(), name.replace('-', "_")].map(|name| (name, option(argument))));
    }
    json!({
        "if": { "properties": { "task": { "const": command.get_name() } }, "required": ["task"] },
        "then": { "properties": keys, "additionalProperties": false },
    })
}

impl Experiment {
    /// A JSON Schema of experiment files, made from the tasks' own options.
    pub fn schema_in(registry: &Registry) -> String {
        let mut parser = JobLine::command();
        parser.build();
        let recorded = Task::recorded(registry);
        let command = |name| parser.find_subcommand(name).expect("it is a command");
        let tasks: Vec<_> =
            recorded.iter().map(|(name, fields)| task(command(name), fields)).collect();
        let values = json!({ "anyOf": [
            { "type": "string", "pattern": "^\\s*-?[0-9]+\\s*\\.\\.=?\\s*-?[0-9]+\\s*$" },
            { "type": "array", "minItems": 1, "items": scalar("One value of the key") },
        ] });
        let job = json!({
            "type": "object",
            "required": ["task"],
            "properties": {
                "task": { "description": "The command to run", "enum": Vec::from_iter(recorded.iter().map(|(name, _)| name)) },
                "spec": { "description": "The puzzle or game, or the path of a file", "type": "string" },
                "title": scalar("The heading of this job's table"),
                "repeat": { "description": "How often to run each job, for its median time", "type": "integer", "minimum": 1, "maximum": super::entry::MAX_REPEATS },
                "sweep": { "description": "For each key, an inclusive range or a list", "type": "object", "additionalProperties": values },
                "expect": { "description": "JSON fields that the result must have", "type": "object" },
            },
            "allOf": tasks,
        });
        let schema = json!({
            "$schema": "http://json-schema.org/draft-07/schema#",
            "title": "Antipode experiment",
            "type": "object",
            "required": ["job"],
            "additionalProperties": false,
            "properties": {
                "$schema": { "type": "string" },
                "name": scalar("Names the folder of results"),
                "description": scalar("Text for the top of the tables"),
                "job": { "type": "array", "minItems": 1, "items": job },
            },
        });
        format!("{schema:#}\n")
    }

    /// Writes a commented experiment file, unless there is a file at that path.
    pub fn write_starter(path: &Path) -> Result<(), Error> {
        if path.extension().is_some_and(|end| end.eq_ignore_ascii_case("json")) {
            return Err(Error::bad_input(
                "the starter is TOML, since JSON has no comments; name a .toml file",
            ));
        }
        let folder = path.parent().filter(|parent| *parent != "").unwrap_or(Path::new("."));
        let write = || {
            let mut file =
                tempfile::Builder::new().make_in(folder, |path| std::fs::File::create_new(path))?;
            file.write_all(include_bytes!("starter.toml"))?;
            file.persist_noclobber(path).map(drop).map_err(|failure| failure.error)
        };
        write().map_err(|error| write_error(path, &error))
    }
}
