//! The `antipode` binary: arguments in, a task to the lab, text out.

mod arguments;
mod controls;
mod progress;
mod shipped;

use std::io::{self, BufWriter, Write};
use std::path::Path;
use std::process::ExitCode;
use std::time::Instant;

use antipode_lab::{Error, Format, Output, Results, Status, Task};
use clap::Parser;

use arguments::{Arguments, Command};
use controls::{Controls, machine_error};

fn main() -> ExitCode {
    let status = execute(&Arguments::parse()).unwrap_or_else(|error| {
        complain(&error);
        error.status()
    });
    ExitCode::from(status as u8)
}

fn complain(message: impl std::fmt::Display) {
    // With standard error closed there is nobody left to tell.
    let _ = writeln!(io::stderr(), "antipode: {message}");
}

/// Prints through `write`. A reader that leaves early has what it wanted, and gets `None`.
fn print<T>(write: impl FnOnce(&mut dyn Write) -> io::Result<T>) -> Result<Option<T>, Error> {
    let mut out = BufWriter::with_capacity(1 << 16, io::stdout().lock());
    match write(&mut out).and_then(|value| out.flush().map(|()| value)) {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(None),
        outcome => outcome.map(Some).map_err(|error| machine_error("write the output", error)),
    }
}

fn execute(arguments: &Arguments) -> Result<Status, Error> {
    let controls = Controls::new(arguments)?;
    match &arguments.command {
        Command::Task(task) => run_task(task, arguments, controls),
        Command::Run { config, out } => run_experiment(config, out.as_deref(), arguments, controls),
        Command::Export { folder, format } => {
            let format = format.unwrap_or(if arguments.json { Format::Json } else { Format::Text });
            let table = Results::open(folder, &controls.budget)?.table();
            print(|out| out.write_all(table.render(format).as_bytes())).map(|_| Status::Done)
        }
    }
}

fn run_task(task: &Task, arguments: &Arguments, controls: Controls) -> Result<Status, Error> {
    let started = Instant::now();
    let output = task.run(&controls.budget, || controls.begin_work());
    drop(controls.progress);
    match output? {
        Output::Report(mut report) => {
            if arguments.usage || arguments.worker {
                report.add_usage(started.elapsed());
            }
            let (known, as_json) = (report.status(), arguments.json || arguments.worker);
            let written = print(|out| report.write(as_json, &controls.budget, out))?;
            let (status, warning) = written.unwrap_or((known, None));
            warning.into_iter().for_each(complain);
            Ok(status)
        }
        Output::Text(write) => print(write)?.transpose().map(|_| Status::Done),
    }
}

fn run_experiment(
    config: &Path,
    folder: Option<&Path>,
    arguments: &Arguments,
    controls: Controls,
) -> Result<Status, Error> {
    let experiment = shipped::load(config, &controls.budget)?;
    let folder =
        folder.map_or_else(|| Path::new("results").join(experiment.name()), Path::to_owned);
    let program =
        std::env::current_exe().map_err(|error| machine_error("find this program", error))?;
    controls.begin_work();
    let summary = experiment.run(&folder, &program, arguments.limits.threads(), &controls.budget);
    drop(controls.progress);
    let summary = summary?;

    let (jobs, failed, folder) = (summary.jobs, summary.failed, folder.display().to_string());
    print(|out| {
        if arguments.json {
            let problems = &summary.problems;
            let object = serde_json::json!({ "jobs": jobs, "failed": failed, "problems": problems, "out": folder });
            return writeln!(out, "{object}");
        }
        write!(out, "{}", summary.results.text())?;
        writeln!(out, "Jobs: {jobs}. Failed: {failed}. Records and tables are in {folder}")
    })?;
    summary.problems.iter().for_each(complain);
    Ok(summary.status)
}
