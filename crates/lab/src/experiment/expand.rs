//! From a document to command lines: sweeps are multiplied out, and each line is then checked by
//! the parser and the validation that the command line itself uses.

use std::path::Path;

use antipode_search::Budget;
use clap::{CommandFactory, FromArgMatches};
use serde_json::{Map, Value};

use super::document::{Document, plain_key};
use super::entry::{BYTES_PER_JOB, Entry, MAX_REPEATS};
use super::plan::{Experiment, PlannedJob};
use super::sweep::{fill, fill_command, sweep_values, text};
use super::sweep_key_clashes as clashes;
use crate::error::{At, Error, Place, Status, printable};
use crate::family::Registry;
use crate::files::SAMPLES;
use crate::limits::{Limits, Overtime};
use crate::task::Task;
use crate::text::read_text;

const MAX_JOBS: usize = 100_000;
/// The keys of a job that are not options of its task.
const JOB_KEYS: [&str; 6] = ["task", "spec", "title", "sweep", "expect", "repeat"];
/// The columns that every row has.
const ROW_KEYS: [&str; 6] = ["task", "spec", "status", "problem", "seconds", "peak_memory"];

#[derive(clap::Parser)]
#[command(no_binary_name = true)]
pub(super) struct JobLine {
    #[command(subcommand)]
    task: Task,
    #[command(flatten)]
    limits: Limits,
}

type Object = Map<String, Value>;

/// The table with plain keys, all of which must be among the `known`.
fn checked(
    table: &Object,
    known: &[impl AsRef<str>],
    place: impl Fn(&str) -> Place,
) -> Result<Object, Error> {
    let mut plain = Object::new();
    for (key, value) in table {
        if !known.iter().any(|name| name.as_ref() == plain_key(key)) {
            return Err(Error::unknown("key", key, known).at(place(key)));
        } else if plain.insert(plain_key(key), value.clone()).is_some() {
            return Err(Error::bad_input(format!("`{key}` is given twice")).at(place(key)));
        }
    }
    Ok(plain)
}

fn has_placeholder(value: &Value, key: &str) -> bool {
    value.as_str().is_some_and(|text| text.replace(' ', "").contains(&format!("{{{key}}}")))
}

fn table<'a>(
    job: &'a Object,
    key: &str,
    example: &str,
) -> Result<impl Iterator<Item = (&'a String, &'a Value)> + use<'a>, Error> {
    let wrong = || Error::bad_input(format!("`{key}` must be a table, such as {example}"));
    Ok(job
        .get(key)
        .map(|value| value.as_object().ok_or_else(wrong))
        .transpose()?
        .into_iter()
        .flatten())
}

impl Experiment {
    /// Reads a TOML or JSON file. The files that its jobs name are found beside it.
    pub fn load_in(registry: &Registry, path: &Path, budget: &Budget) -> Result<Self, Error> {
        let text = read_text(path, budget)?;
        let stem = path.file_stem().unwrap_or_default().to_string_lossy();
        let is_json = path.extension().is_some_and(|end| end.eq_ignore_ascii_case("json"));
        let (document, folder) =
            (Document::parse(&text, is_json), path.parent().unwrap_or(Path::new("")));
        document
            .and_then(|document| experiment(registry, &document, &stem, folder, budget))
            .at(path)
    }

    /// Reads TOML or JSON text. `default_name` serves if it has no `name`, and the files that its
    /// jobs name are found from `folder`.
    pub fn parse_in(
        registry: &Registry,
        text: &str,
        default_name: &str,
        folder: &Path,
        budget: &Budget,
    ) -> Result<Self, Error> {
        experiment(registry, &Document::parse(text, false)?, default_name, folder, budget)
    }
}

fn experiment(
    registry: &Registry,
    document: &Document,
    default_name: &str,
    folder: &Path,
    budget: &Budget,
) -> Result<Experiment, Error> {
    let place = |key: &str| document.place(None, key);
    let root = checked(&document.root, &["name", "description", "job", "$schema"], place)?;
    let setting =
        |key: &str| root.get(key).map(|value| text(key, value)).transpose().at(place(key));
    let name = setting("name")?.unwrap_or_else(|| default_name.to_owned());
    let is_plain =
        |c: char| c.is_alphanumeric() || !(c.is_ascii() || c.is_control()) || "-_. ".contains(c);
    if name.trim().is_empty() || name.starts_with('.') || !name.chars().all(is_plain) {
        let rule = "it names a folder, so use letters, digits, spaces, `-`, `_` and an inner `.`";
        return Err(Error::bad_input(format!("`{}` cannot be the name: {rule}", printable(&name)))
            .at(place("name")));
    }
    let Some(tables) = root.get("job").and_then(Value::as_array).filter(|jobs| !jobs.is_empty())
    else {
        return Err(Error::bad_input("there is no list of jobs; start each one with [[job]]")
            .at(place("job")));
    };

    let mut parser = JobLine::command();
    parser.build();
    // A short file is read even if there is no time to run it, so that its jobs get their rows.
    let (mut jobs, mut overtime) = (Vec::new(), Overtime::default());
    for (index, table) in tables.iter().enumerate() {
        let group = JobTable::read(registry, document, index, table, &parser)?;
        for point in group.points(jobs.len(), budget)? {
            overtime.check(budget).at(group.place(""))?;
            jobs.push(group.plan(point, folder, &mut parser, budget)?);
        }
    }
    Ok(Experiment {
        name,
        description: setting("description")?,
        registry: registry.clone(),
        jobs,
        filters: Vec::new(),
        is_forced: false,
        shard: None,
    })
}

struct LongOption {
    name: String,
    takes_value: bool,
    /// Whether it goes to the runner, which decides what the task is given.
    is_limit: bool,
}

/// One `[[job]]` table, which a sweep makes into many jobs.
struct JobTable<'a> {
    registry: &'a Registry,
    document: &'a Document,
    index: usize,
    task: String,
    fields: Vec<&'static str>,
    /// The task's long options.
    options: Vec<LongOption>,
    keys: Object,
}

impl<'a> JobTable<'a> {
    fn read(
        registry: &'a Registry,
        document: &'a Document,
        index: usize,
        table: &Value,
        parser: &clap::Command,
    ) -> Result<Self, Error> {
        let place = |key: &str| document.place(Some(index), key);
        let table = table
            .as_object()
            .ok_or_else(|| Error::bad_input("a job must be a table").at(place("")))?;
        let recorded = Task::recorded(registry);
        let names: Vec<_> = recorded.iter().map(|(name, _)| name.clone()).collect();
        let missing =
            || Error::bad_input(format!("`task` is missing; choose from {}", names.join(", ")));
        let name = table.iter().find(|(key, _)| plain_key(key) == "task").ok_or_else(missing);
        let name = name.and_then(|(key, value)| text(key, value)).at(place("task"))?;
        let found = recorded.into_iter().find(|(task, _)| *task == plain_key(&name));
        let (task, fields) =
            found.ok_or_else(|| Error::unknown("task", &name, &names).at(place("task")))?;

        let arguments =
            parser.find_subcommand(&task).expect("a recorded task is a command").get_arguments();
        let option = |arg: &clap::Arg| {
            let name = arg.get_long().filter(|name| *name != "help")?.to_owned();
            Some(LongOption {
                name,
                takes_value: arg.get_action().takes_values(),
                is_limit: arg.is_global_set(),
            })
        };
        let options: Vec<_> = arguments.filter_map(option).collect();
        let known: Vec<&str> =
            JOB_KEYS.into_iter().chain(options.iter().map(|option| &option.name[..])).collect();
        let keys = checked(table, &known, place)?;
        Ok(JobTable { registry, document, index, task, fields, options, keys })
    }

    fn place(&self, key: &str) -> Place {
        self.document.place(Some(self.index), key)
    }

    /// Whether a sweep key sets the option of its name.
    fn is_option(&self, key: &str) -> bool {
        let is_first = !clashes::is_option(&plain_key(key));
        self.options.iter().any(|option| option.name == plain_key(key))
            && (is_first || self.keys.contains_key(&plain_key(key)) || !self.uses(key))
    }

    fn names_family(&self, spec: &str) -> bool {
        self.registry.family(spec).is_some_and(|family| !family.reads_files())
    }

    fn uses(&self, key: &str) -> bool {
        let expected =
            self.keys.get("expect").and_then(Value::as_object).into_iter().flat_map(Map::values);
        self.keys.values().chain(expected).any(|value| has_placeholder(value, key))
    }

    /// Refuses a key that would label rows with values that the jobs did not use.
    fn check_sweep_key(&self, key: &str) -> Result<(), Error> {
        let uses = |value: &Value| has_placeholder(value, key);
        let is_column = self.fields.contains(&key) && !clashes::is_column(&self.task, key);
        let is_file = self
            .keys
            .get("spec")
            .and_then(Value::as_str)
            .is_none_or(|spec| !self.names_family(spec));
        let is_setting = key == "spec" || self.is_option(key);
        let is_spec_option = self
            .registry
            .families()
            .flat_map(|family| &family.options)
            .any(|(name, _)| *name == key)
            && !clashes::is_spec_option(key);
        let problem = if self.keys.get(&plain_key(key)).is_some_and(|fixed| !uses(fixed)) {
            "also has a fixed value in this job; remove one".to_owned()
        } else if !is_setting && (ROW_KEYS.contains(&key) || is_column) {
            "is also a result column; rename it".to_owned()
        } else if is_spec_option && !(is_file && is_setting) && !self.keys.values().any(uses) {
            format!("is not used; add `,{key}={{{key}}}` to the spec")
        } else {
            return Ok(());
        };
        Err(Error::bad_input(printable(&format!("the sweep key `{key}` {problem}"))))
    }

    /// Every combination of the sweep's values, the first key changing slowest.
    fn points(&self, earlier_jobs: usize, budget: &Budget) -> Result<Vec<Object>, Error> {
        let room = MAX_JOBS - earlier_jobs;
        let check_room = |jobs: usize| match jobs > room {
            true => {
                Err(Error::limit(format!("the experiment has more than {MAX_JOBS} jobs; split it")))
            }
            false => Ok(budget.check_memory((earlier_jobs + jobs) as u64 * BYTES_PER_JOB)?),
        };
        let expand = || {
            let mut points = vec![Object::new()];
            for (key, values) in table(&self.keys, "sweep", "{ n = \"1..8\" }")? {
                self.check_sweep_key(key)?;
                let count = sweep_values(key, values)?.take(room + 1).count();
                check_room(points.len().saturating_mul(count))?;
                let values: Vec<Value> = sweep_values(key, values)?.collect();
                let extend = |point: &Object, value: &Value| {
                    point.clone().into_iter().chain([(key.clone(), value.clone())]).collect()
                };
                points = points
                    .iter()
                    .flat_map(|point| values.iter().map(|v| extend(point, v)))
                    .collect();
            }
            check_room(points.len()).map(|()| points)
        };
        expand().at(self.place("sweep"))
    }

    /// The value of a key for one job. A sweep key that names an option sets it.
    fn value(&self, key: &str, point: &Object) -> Result<Option<String>, Error> {
        let swept = point
            .iter()
            .find(|(name, _)| plain_key(name) == key && (key == "spec" || self.is_option(name)))
            .map(|(_, value)| value);
        let filled = |value| match key {
            "command" => fill_command(&text(key, value)?, point),
            _ => fill(&text(key, value)?, point),
        };
        self.keys.get(key).or(swept).map(filled).transpose().at(self.place(key))
    }

    /// A job's command and its limits. Its files are looked for in `folder`, and named from `prefix`.
    fn words(
        &self,
        point: &Object,
        folder: &Path,
        prefix: &Path,
    ) -> Result<[Vec<String>; 2], Error> {
        let spec = self.value("spec", point)?.filter(|spec| !spec.starts_with('-'));
        let spec = spec.ok_or_else(|| {
            Error::bad_input("a job needs a `spec`, such as \"hanoi:8\"").at(self.place("spec"))
        })?;
        // Paths are relative to the experiment file.
        let located = |value: &str| match value.starts_with(SAMPLES) {
            true => value.to_owned(),
            false => prefix.join(value).display().to_string(),
        };
        let is_here = |value: &str| !self.names_family(value) && folder.join(value).is_file();
        let spec =
            if self.registry.names_file(&spec) || is_here(&spec) { located(&spec) } else { spec };
        let (mut command, mut limits) = (vec![self.task.to_owned(), spec], Vec::new());
        for LongOption { name, takes_value, is_limit } in &self.options {
            let Some(value) = self.value(name, point)? else { continue };
            let words = if *is_limit { &mut limits } else { &mut command };
            let may_be_path =
                ["from", "to", "pattern", "abstraction"].contains(&&name[..]) && is_here(&value);
            let is_path = name.ends_with("-file")
                || ["instances", "out", "checkpoint", "scratch", "hosts"].contains(&&name[..])
                || may_be_path;
            match (takes_value, &value.to_lowercase()[..]) {
                (true, "-") if is_path => {
                    return Err(
                        Error::bad_input("a job cannot read standard input").at(self.place(name))
                    );
                }
                (true, _) if is_path => words.push(format!("--{name}={}", located(&value))),
                (true, _) if name == "command" => {
                    let split = shell_words::split(&value).unwrap_or_default();
                    // A bare name is a program on the path, even if a file here has that name.
                    let is_file = |(place, word): (usize, &String)| {
                        is_here(word) && (place > 0 || word.contains('/'))
                    };
                    let found = split
                        .iter()
                        .enumerate()
                        .map(|word| if is_file(word) { located(word.1) } else { word.1.clone() });
                    words.push(format!("--command={}", shell_words::join(found)));
                }
                (true, _) => words.push(format!("--{name}={value}")),
                (false, "true") => words.push(format!("--{name}")),
                (false, "false") => {}
                _ => {
                    return Err(
                        Error::bad_input(format!("`{name}` is true or false")).at(self.place(name))
                    );
                }
            }
        }

        // The record has the counterexample, and jobs would overwrite one another's files.
        let has = |name: &str| command.iter().any(|word| word.starts_with(name));
        if self.task == "compare"
            && has("--command=")
            && !has("--counterexample-file=")
            && !has("--no-save")
        {
            command.push("--no-save".into());
        }

        Ok([command, limits])
    }

    fn plan(
        &self,
        point: Object,
        folder: &Path,
        parser: &mut clap::Command,
        budget: &Budget,
    ) -> Result<PlannedJob, Error> {
        let [command, limits] = self.words(&point, folder, folder)?;
        // A record is the same from whichever folder the experiment is run.
        let [as_written, _] = self.words(&point, folder, Path::new(""))?;
        let placed = |error: Error| {
            // A message names the spec or the option that it is about.
            let message = error.to_string();
            let named = self.keys.keys().filter(|key| message.contains(&format!("--{key}")));
            let mut place = self.place(match error.places().first() {
                Some(Place::Spec(_)) => "spec",
                _ => named.max_by_key(|key| key.len()).map_or("", String::as_str),
            });
            if let Place::Job { sweep, .. } = &mut place {
                sweep.extend(point.iter().map(|(key, value)| (key.clone(), value.to_string())));
            }
            error.at(place)
        };
        let matches = parser.try_get_matches_from_mut(command.iter().chain(&limits));
        let line = matches.and_then(|matches| JobLine::from_arg_matches(&matches));
        let line = line.map_err(one_line).map_err(placed)?;
        let is_light = match line.task.prepare(self.registry, budget) {
            Ok(job) => job.is_light,
            // A refusal is that job's result, and no reason to hold up the others.
            Err(error) if matches!(error.status(), Status::Stopped | Status::No) => true,
            Err(error) => return Err(placed(error)),
        };
        let title = self
            .keys
            .get("title")
            .map(|title| text("title", title))
            .transpose()
            .at(self.place("title"))?;
        let expect = self.expectations(&point).at(self.place("expect"))?;
        let mut entry =
            Entry::new(self.index, title, command, [&as_written, &limits], point, expect);
        entry.repeat = self.repeats().at(self.place("repeat"))?;
        Ok(PlannedJob { entry, task: line.task, limits: line.limits, is_light })
    }

    fn repeats(&self) -> Result<Option<u32>, Error> {
        let count = |value: &Value| {
            text("repeat", value)
                .ok()?
                .trim()
                .parse()
                .ok()
                .filter(|n| (1..=MAX_REPEATS).contains(n))
        };
        let wrong =
            || Error::bad_input(format!("`repeat` is a whole number from 1 to {MAX_REPEATS}"));
        self.keys.get("repeat").map(|value| count(value).ok_or_else(wrong)).transpose()
    }

    fn expectations(&self, point: &Object) -> Result<Object, Error> {
        let expectation = |(key, value): (&String, &Value)| {
            let field = plain_key(key).replace('-', "_");
            if !self.fields.contains(&&field[..]) {
                return Err(Error::unknown(&format!("field of {}", self.task), key, &self.fields));
            }
            Ok((
                field,
                value
                    .as_str()
                    .map_or(Ok(value.clone()), |text| fill(text, point).map(Value::from))?,
            ))
        };
        table(&self.keys, "expect", "{ eccentricity = 10 }")?.map(expectation).collect()
    }
}

/// The cause in a command-line error, without its advice about `--help`.
fn one_line(error: clap::Error) -> Error {
    let message = error.to_string();
    let lines = message
        .lines()
        .take_while(|line| !line.starts_with("Usage:") && !line.starts_with("For more"));
    let words: Vec<&str> = lines.flat_map(str::split_whitespace).skip(1).collect();
    Error::bad_input(printable(&words.join(" ")))
}
