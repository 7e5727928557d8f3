//! The `check` command: stored results computed again, in another way where there is one.

use std::path::{Path, PathBuf};
use std::time::Duration;

use antipode_search::Budget;
use serde_json::Value;

use super::entry::{BYTES_PER_JOB, BYTES_PER_RESULT_BYTE};
use super::inputs;
use super::store::{Ending, Record, Store};
use super::stored::Stored;
use super::workers::{Share, Work, run_all};
use crate::error::{At, Error, printable};
use crate::family::Registry;
use crate::limits::Limits;
use crate::outcome::answer;
use crate::report::Report;
use crate::task::Task;

/// The options that write files or call other hosts, which a check must not.
const OUTPUTS: [&str; 8] = [
    "--out=",
    "--antipodes-file=",
    "--counterexample-file=",
    "--checkpoint=",
    "--scratch=",
    "--processes=",
    "--hosts=",
    "--rank=",
];

/// Which stored results to compute again.
#[derive(clap::Args, Clone, Debug)]
pub struct Check {
    /// A folder that `run` wrote
    #[arg(value_name = "DIR")]
    folder: PathBuf,
    /// Check the jobs that have this KEY=VALUE, or this text in their command or title
    #[arg(long, value_name = "TEXT")]
    filter: Vec<String>,
    /// Skip the jobs that took longer than this many seconds
    #[arg(long, value_name = "N", value_parser = crate::limits::parse_duration)]
    max_seconds: Option<Duration>,
    /// Also run the programs that stored jobs name with --command, and their Python files; only for a folder that you trust
    #[arg(long)]
    run_programs: bool,
}

answer! {
    struct CheckAnswer {
        checked: usize,
        by_another_way: usize,
        skipped: usize,
        differences: Vec<Finding>,
        unchecked: Vec<Finding>,
    }

    struct Finding {
        command: String,
        problem: String,
    }
}

/// Replays each stored solution, and gives `tell` the faults with their jobs' numbers.
fn replay_all(
    jobs: &[Stored],
    program: &Path,
    whole: Share,
    budget: &Budget,
    mut tell: impl FnMut(usize, String),
) -> Result<(), Error> {
    let folder = tempfile::tempdir()
        .map_err(|error| crate::files::write_error(&std::env::temp_dir(), &error))?;
    let replays = jobs.iter().enumerate().filter_map(|(number, job)| {
        Some((number, job.replay(&folder.path().join(number.to_string()))?))
    });
    let (replays, limits): (Vec<_>, _) = (replays.collect(), Limits::default());
    let work: Vec<_> = replays
        .iter()
        .map(|(number, command)| Work {
            command,
            limits: &limits,
            is_light: jobs[*number].seconds < 0.05,
        })
        .collect();
    run_all(&work, program, whole, budget, |place, record| {
        let (number, found) = (replays[place].0, record.fields());
        let error = found.get("error").and_then(Value::as_str).map(str::to_owned);
        let length = (found.get("length") != jobs[number].fields.get("length"))
            .then(|| "their length is another".to_owned());
        if let Some(cause) =
            record.problem.or(error).or(length).filter(|_| record.ending != Ending::Stopped)
        {
            tell(number, format!("the stored moves fail when replayed: {cause}"));
        }
        Ok(())
    })
}

impl Check {
    /// The jobs to check, how many are left out, and the commands of those that have no record.
    fn stored(&self, budget: &Budget) -> Result<(Vec<Stored>, usize, Vec<String>), Error> {
        let ((store, index), mut jobs) = (Store::open(&self.folder, budget)?, Vec::new());
        let chosen: Vec<_> =
            index.jobs.iter().filter(|entry| entry.matches(&self.filter)).collect();
        if chosen.is_empty() && !self.filter.is_empty() {
            return Err(Error::bad_input("--filter: no job matches"));
        }
        let (mut missing, recorded) = (Vec::new(), Task::recorded(&Registry::default()));
        let mut held = index.jobs.len() as u64 * BYTES_PER_JOB;
        for entry in &chosen {
            budget.check()?;
            if !recorded.iter().any(|(task, _)| *task == entry.command[0]) {
                return Err(Error::bad_input(printable(&format!(
                    "`{}` is not a task of an experiment",
                    entry.command[0]
                ))));
            }
            let is_wanted = |record: &Record| {
                record.ending == Ending::Finished
                    && self.max_seconds.is_none_or(|most| record.seconds <= most.as_secs_f64())
            };
            let record = store.record(entry, 0)?;
            missing.extend(record.is_none().then(|| shell_words::join(&entry.command)));
            let Some(record) = record.filter(is_wanted) else { continue };
            held += BYTES_PER_RESULT_BYTE * record.result_bytes();
            budget.check_memory(held)?;
            let is_kept = |word: &&String| {
                !OUTPUTS.iter().any(|name| word.starts_with(&name[..name.len() - 1]))
            };
            let command = inputs::relocated(&entry.command, &entry.inputs, &self.folder);
            let mut job = Stored {
                command: command.iter().filter(is_kept).cloned().collect(),
                fields: record.fields(),
                seconds: record.seconds,
            };
            if job.has("--command") && job.command[0] == "compare" && !job.has("--no-save") {
                job.command.push("--no-save".into());
            }
            job.fields.retain(|name, _| !["facelets", "saved"].contains(&&name[..]));
            let runs_code =
                job.has("--command") || crate::family::script_of(&job.command[1]).is_some();
            jobs.extend((self.run_programs || !runs_code).then_some(job));
        }
        let skipped = chosen.len() - jobs.len() - missing.len();
        Ok((jobs, skipped, missing))
    }

    /// Computes the results again with `program`, the `antipode` binary. Nothing is written.
    pub fn run(&self, program: &Path, threads: usize, budget: &Budget) -> Result<Report, Error> {
        let ((jobs, skipped, missing), whole) = (
            self.stored(budget)?,
            Share { threads: threads.max(1), memory: budget.memory().max(1) },
        );
        let mut verdicts: Vec<Option<(bool, Vec<String>)>> = vec![None; jobs.len()];
        let mut troubles = vec![None; jobs.len()];
        // The other way may be far slower, or not apply. Then the job is run as it was.
        for is_other_way in [true, false] {
            let command = |(number, job): (usize, &Stored)| {
                let command = if is_other_way { job.other_way()? } else { job.command.clone() };
                let time_limit = Duration::try_from_secs_f64(2.0 + 30.0 * job.seconds)
                    .ok()
                    .filter(|_| is_other_way);
                verdicts[number]
                    .is_none()
                    .then(|| (number, command, Limits { time_limit, ..Limits::default() }))
            };
            let commands: Vec<_> = jobs.iter().enumerate().filter_map(command).collect();
            let work: Vec<_> = commands
                .iter()
                .map(|(number, command, limits)| Work {
                    command,
                    limits,
                    is_light: jobs[*number].seconds < 0.05,
                })
                .collect();
            run_all(&work, program, whole, budget, |place, record| {
                let number = commands[place].0;
                let is_whole = record.ending == Ending::Finished;
                verdicts[number] = is_whole.then(|| {
                    (is_other_way, jobs[number].differences(&record.fields(), is_other_way))
                });
                troubles[number] = record.problem;
                Ok(())
            })?;
        }

        replay_all(&jobs, program, whole, budget, |number, fault| {
            verdicts[number].iter_mut().for_each(|verdict| verdict.1.push(fault.clone()))
        })?;

        let (mut differences, mut unchecked, mut lines) = (Vec::new(), Vec::new(), Vec::new());
        for command in missing {
            lines.push(printable(&format!("{command}: it has no record")));
            unchecked.push(Finding { command, problem: "it has no record".into() });
        }
        for ((job, verdict), trouble) in jobs.iter().zip(&verdicts).zip(troubles) {
            let command = shell_words::join(&job.command);
            let found = verdict.as_ref().map_or_else(
                || vec![format!("not checked: {}", trouble.as_deref().unwrap_or("not run"))],
                |verdict| verdict.1.clone(),
            );
            lines.extend(found.iter().map(|line| printable(&format!("{command}: {line}"))));
            let list = if verdict.is_some() { &mut differences } else { &mut unchecked };
            list.extend(
                found.into_iter().map(|problem| Finding { command: command.clone(), problem }),
            );
        }
        let (checked, other) = (
            verdicts.iter().flatten().count(),
            verdicts.iter().flatten().filter(|verdict| verdict.0).count(),
        );
        let mut report = Report::new(differences.is_empty());
        report.say_all(lines);
        report.say(format!("Checked: {checked}, of which {other} in another way. Skipped: {skipped}. Differences: {}.", differences.len()));
        let unfinished = format!("jobs that could not be checked: {}", unchecked.len());
        let unfinished =
            budget.check().at(&unfinished[..]).err().unwrap_or(Error::limit(unfinished));
        let stopped = (differences.is_empty() && !unchecked.is_empty()).then_some(unfinished);
        let found = CheckAnswer { checked, by_another_way: other, skipped, differences, unchecked };
        Ok(report.stopped(stopped).with(found).into())
    }
}
