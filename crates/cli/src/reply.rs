//! Does what a command line asks, and leaves it to the caller where the reply goes.

use std::path::{Path, PathBuf};
use std::time::Instant;

use antipode_lab::{Error, Experiment, Format, Output, Registry, Status};
use antipode_search::Budget;
use antipode_search::wording::counted;
use clap::CommandFactory;
use serde_json::json;

use crate::arguments::{Arguments, Command, Run};
use crate::output::machine_error;
use crate::{shipped, slurm};

pub(crate) enum Reply {
    Output(Output),
    /// What to print, how the command ended, and what went wrong on the way.
    Text(String, Status, Vec<String>),
}

fn done(text: String) -> Result<Reply, Error> {
    Ok(Reply::Text(text, Status::Done, Vec::new()))
}

fn this_program() -> Result<PathBuf, Error> {
    antipode_system::this_program().map_err(|error| machine_error("find this program", error))
}

pub(crate) fn execute(
    arguments: &Arguments,
    registry: &Registry,
    budget: &Budget,
) -> Result<Reply, Error> {
    match &arguments.command {
        Command::Task(task) => {
            let started = Instant::now();
            let mut output = task.run_in(registry, budget, || {})?;
            if let (Output::Report(report), true) = (&mut output, arguments.prints_usage()) {
                report.add_usage(started.elapsed());
            }
            Ok(Reply::Output(output))
        }
        Command::Run(run) => run_experiment(run, arguments, registry, budget),
        Command::Export(export) => done(export.render_in(registry, arguments.json, budget)?),
        Command::Check(check) => {
            let report = check.run(&this_program()?, arguments.limits.threads(), budget)?;
            Ok(Reply::Output(Output::Report(report)))
        }
        Command::Init { file } => {
            Experiment::write_starter(file)?;
            let name = file.display().to_string();
            done(match arguments.json {
                true => format!("{}\n", json!({ "file": name })),
                false => format!("Wrote {name}. Edit it, and give it to `antipode run`.\n"),
            })
        }
        Command::Schema => done(Experiment::schema_in(registry)),
        Command::Completions { shell } => {
            let (mut script, program) = (Vec::new(), this_program()?);
            let name = match antipode_system::leading_words(&program).last() {
                Some(module) => module.into(),
                None => program.file_stem().unwrap_or_default().to_string_lossy(),
            };
            clap_complete::generate(*shell, &mut Arguments::command(), name, &mut script);
            done(String::from_utf8_lossy(&script).into_owned())
        }
    }
}

fn run_experiment(
    run: &Run,
    arguments: &Arguments,
    registry: &Registry,
    budget: &Budget,
) -> Result<Reply, Error> {
    let experiment = shipped::load(registry, &run.config, budget)?.with_filters(&run.filter)?;
    let experiment = if run.force { experiment.forced() } else { experiment };
    let folder = run.out.clone().unwrap_or_else(|| Path::new("results").join(experiment.name()));
    let (threads, out) = (arguments.limits.threads(), folder.display().to_string());
    let experiment = match run.shard {
        Some((number, count)) => experiment.with_shard(number, count)?,
        None => experiment,
    };
    if run.slurm {
        let jobs = experiment.job_count();
        let submission =
            slurm::Submission::new(run, &arguments.limits, jobs, &this_program()?, &folder);
        let array = (!run.dry_run).then(|| submission.submit(&folder)).transpose()?;
        let shards = submission.shards;
        return done(match array {
            _ if arguments.json => format!(
                "{}\n",
                json!({ "jobs": jobs, "failed": 0, "shards": shards, "array": array, "submission": submission.text(), "out": out })
            ),
            Some(array) => format!(
                "Submitted {} in {} as Slurm array {array}. Results and logs will be in {out}\n",
                counted(jobs, "job"),
                counted(shards, "shard")
            ),
            None => submission.text(),
        });
    } else if run.dry_run {
        let plan = experiment.dry_run(&folder, threads, budget)?;
        return done(match arguments.json {
            true => format!(
                "{{\"jobs\":{},\"failed\":0,\"plan\":{}}}\n",
                experiment.job_count(),
                plan.render(Format::Json).lines().map(str::trim_start).collect::<String>()
            ),
            false => plan.render(Format::Text),
        });
    }
    let summary = experiment.run(&folder, &this_program()?, threads, budget)?;
    let (jobs, failed, reused) = (summary.jobs, summary.failed, summary.reused);
    let text = match arguments.json {
        true => format!(
            "{}\n",
            json!({ "jobs": jobs, "failed": failed, "reused": reused, "problems": summary.problems, "out": out })
        ),
        false => format!(
            "{}Jobs: {jobs}, of which {reused} had finished before. Failed: {failed}.\nRecords, tables and report.html are in {out}\n",
            summary.results.text()
        ),
    };
    Ok(Reply::Text(text, summary.status, summary.problems))
}
