//! The command line: arguments in, a task to the lab, text out.

use std::panic::AssertUnwindSafe;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::time::Instant;

use antipode_lab::{Error, Experiment, Format, Output, Registry, Status, Task};
use antipode_search::wording::counted;
use clap::{CommandFactory, Parser};

use crate::arguments::{Arguments, Command, Run};
use crate::controls::Controls;
use crate::output::{self, complain, machine_error, print, print_report, print_text};
use crate::{shipped, slurm};

/// The whole command line, with these families. Return its result from your own `main`.
///
/// It owns the process: it starts the global rayon pool, catches Ctrl-C, and may exit at a limit.
/// Experiments run their jobs by starting the same binary again.
pub fn main(registry: Registry) -> ExitCode {
    let arguments = Arguments::try_parse().unwrap_or_else(|error| {
        if error.use_stderr() && std::env::args_os().any(|word| word == "--json") {
            let message = error.to_string();
            let cause = message.split("\n\n").next().unwrap_or_default();
            output::print_json_error(cause.trim_start_matches("error: "), Status::BadInput);
        }
        error.exit()
    });
    let bug = |_| Err(machine_error("go on", "this is a bug in Antipode, so please report it"));
    let outcome = Controls::new(&arguments, registry).and_then(|controls| {
        let outcome = std::panic::catch_unwind(AssertUnwindSafe(|| execute(&arguments, &controls)));
        output::claim_or_wait();
        controls.progress.clear();
        outcome.unwrap_or_else(bug)
    });
    let status = outcome.unwrap_or_else(|error| output::fail(&error, arguments.json));
    ExitCode::from(status as u8)
}

fn execute(arguments: &Arguments, controls: &Controls) -> Result<Status, Error> {
    match &arguments.command {
        Command::Task(task) => run_task(task, arguments, controls),
        Command::Run(run) => run_experiment(run, arguments, controls),
        Command::Export(export) => {
            print_text(&export.render_in(&controls.registry, arguments.json, &controls.budget)?)
        }
        Command::Check(check) => {
            let report = check.run(&this_program()?, arguments.limits.threads(), &controls.budget);
            controls.progress.clear();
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
        Command::Schema => print_text(&Experiment::schema_in(&controls.registry)),
        Command::Completions { shell } => {
            let (mut script, program) = (Vec::new(), this_program()?);
            let name = program.file_stem().unwrap_or_default().to_string_lossy();
            clap_complete::generate(*shell, &mut Arguments::command(), name, &mut script);
            print_text(&String::from_utf8_lossy(&script))
        }
    }
}

fn this_program() -> Result<PathBuf, Error> {
    std::env::current_exe().map_err(|error| machine_error("find this program", error))
}

fn run_task(task: &Task, arguments: &Arguments, controls: &Controls) -> Result<Status, Error> {
    let started = Instant::now();
    let output = task.run_in(&controls.registry, &controls.budget, || {});
    controls.progress.clear();
    match output? {
        Output::Report(mut report) => {
            if arguments.prints_usage() {
                report.add_usage(started.elapsed());
            }
            print_report(report, arguments.prints_json(), &controls.budget)
        }
        Output::Text(write) => print(write)?.transpose().map(|_| Status::Done),
    }
}

fn run_experiment(run: &Run, arguments: &Arguments, controls: &Controls) -> Result<Status, Error> {
    let experiment = shipped::load(&controls.registry, &run.config, &controls.budget)?
        .with_filters(&run.filter)?;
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
                "Submitted {} in {} as Slurm array {array}. Results and logs will be in {out}\n",
                counted(jobs, "job"),
                counted(shards, "shard")
            ),
            None => submission.text(),
        });
    } else if run.dry_run {
        let plan = experiment.dry_run(&folder, threads, &controls.budget)?;
        controls.progress.clear();
        return print_text(&match arguments.json {
            true => format!(
                "{{\"jobs\":{},\"failed\":0,\"plan\":{}}}\n",
                experiment.job_count(),
                plan.render(Format::Json).lines().map(str::trim_start).collect::<String>()
            ),
            false => plan.render(Format::Text),
        });
    }
    let summary = experiment.run(&folder, &this_program()?, threads, &controls.budget);
    controls.progress.clear();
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
