//! The `antipode` binary: arguments in, a task to the lab, text out.

mod arguments;
mod controls;
mod progress;
mod shipped;
mod slurm;

use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::time::Instant;

use antipode_lab::{Error, Experiment, Format, Output, Report, Status, Task};
use antipode_search::Budget;
use clap::{CommandFactory, Parser};

use arguments::{Arguments, Command, Run};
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
        Command::Run(run) => run_experiment(run, arguments, controls),
        Command::Export(export) => print_text(&export.render(arguments.json, &controls.budget)?),
        Command::Check(check) => {
            controls.begin_work();
            let report = check.run(&this_program()?, arguments.limits.threads(), &controls.budget);
            drop(controls.progress);
            print_report(report?, arguments.json, &controls.budget)
        }
        Command::Init { file } => {
            Experiment::write_starter(file)?;
            let name = file.display().to_string();
            print_text(&match arguments.json {
                true => format!("{}\n", serde_json::json!({ "file": name })),
                false => format!("Wrote {name}. Edit it, and give it to `antipode run`.\n"),
            })
        }
        Command::Schema => print_text(&Experiment::schema()),
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(*shell, &mut Arguments::command(), "antipode", &mut script);
            print_text(&String::from_utf8_lossy(&script))
        }
    }
}

fn print_text(text: &str) -> Result<Status, Error> {
    print(|out| out.write_all(text.as_bytes())).map(|_| Status::Done)
}

fn print_report(report: Report, as_json: bool, budget: &Budget) -> Result<Status, Error> {
    let known = report.status();
    let (status, warning) =
        print(|out| report.write(as_json, budget, out))?.unwrap_or((known, None));
    warning.into_iter().for_each(complain);
    Ok(status)
}

fn this_program() -> Result<PathBuf, Error> {
    std::env::current_exe().map_err(|error| machine_error("find this program", error))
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
            print_report(report, arguments.json || arguments.worker, &controls.budget)
        }
        Output::Text(write) => print(write)?.transpose().map(|_| Status::Done),
    }
}

fn run_experiment(run: &Run, arguments: &Arguments, controls: Controls) -> Result<Status, Error> {
    let experiment = shipped::load(&run.config, &controls.budget)?.with_filters(&run.filter)?;
    let experiment = if run.force { experiment.forced() } else { experiment };
    let folder = run.out.clone().unwrap_or_else(|| Path::new("results").join(experiment.name()));
    let threads = arguments.limits.threads();
    let experiment = match run.shard {
        Some((number, count)) => experiment.with_shard(number, count)?,
        None => experiment,
    };
    if run.slurm {
        let jobs = experiment.job_count();
        let submission =
            slurm::Submission::new(run, &arguments.limits, jobs, &this_program()?, &folder);
        let array = (!run.dry_run).then(|| submission.submit(&folder)).transpose()?;
        let (shards, out) = (submission.shards, folder.display().to_string());
        return print_text(&match array {
            _ if arguments.json => format!(
                "{}\n",
                serde_json::json!({ "jobs": jobs, "failed": 0, "shards": shards, "array": array, "submission": submission.text(), "out": out })
            ),
            Some(array) => format!(
                "Submitted {jobs} jobs in {shards} shards as Slurm array {array}. Results and logs will be in {out}\n"
            ),
            None => submission.text(),
        });
    } else if run.dry_run {
        let plan = experiment.dry_run(&folder, threads, &controls.budget)?;
        drop(controls.progress);
        let rows: serde_json::Value =
            serde_json::from_str(&plan.render(Format::Json)).unwrap_or_default();
        let object =
            serde_json::json!({ "jobs": rows.as_array().map(Vec::len), "failed": 0, "plan": rows });
        return print_text(&if arguments.json {
            format!("{object}\n")
        } else {
            plan.render(Format::Text)
        });
    }
    controls.begin_work();
    let summary = experiment.run(&folder, &this_program()?, threads, &controls.budget);
    drop(controls.progress);
    let summary = summary?;

    let (jobs, failed, folder) = (summary.jobs, summary.failed, folder.display().to_string());
    print(|out| {
        if arguments.json {
            let problems = &summary.problems;
            let object = serde_json::json!({ "jobs": jobs, "failed": failed, "reused": summary.reused, "problems": problems, "out": folder });
            return writeln!(out, "{object}");
        }
        write!(out, "{}", summary.results.text())?;
        writeln!(
            out,
            "Jobs: {jobs}, of which {} had finished before. Failed: {failed}.",
            summary.reused
        )?;
        writeln!(out, "Records, tables and report.html are in {folder}")
    })?;
    summary.problems.iter().for_each(complain);
    Ok(summary.status)
}
