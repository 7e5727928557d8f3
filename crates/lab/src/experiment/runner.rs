//! Runs jobs as processes, as many at once as the threads and the memory allow.
//!
//! A process for each job gives it a true peak memory and keeps its crash to itself. A worker
//! stops when its standard input closes, so none outlives the runner.

use std::collections::HashMap;
use std::io::Read;
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::sync::mpsc;
use std::time::{Duration, Instant};

use antipode_search::Budget;
use indexmap::IndexMap;
use serde_json::value::RawValue;

use super::results::{Results, Row};
use super::store::{Ending, Index, Record, Store};
use super::{BYTES_PER_JOB, Experiment, PlannedJob};
use crate::error::{Error, Status};
use crate::limits::format_bytes;
use crate::machine::Hardware;
use crate::table::Format;

/// What a light job is given, if there is that much.
const LIGHT_MEMORY: u64 = 512 << 20;
const MAX_RESULT_BYTES: u64 = 8 << 20;
const POLL: Duration = Duration::from_millis(50);

/// How a run went.
#[non_exhaustive]
pub struct Summary {
    /// The rows of this run.
    pub results: Results,
    /// The number of jobs.
    pub jobs: usize,
    /// The jobs that did not finish, or did not meet their `expect`.
    pub failed: usize,
    /// What went wrong with them.
    pub problems: Vec<String>,
    /// The gravest ending of any job. A counterexample is a result, and counts as done.
    pub status: Status,
}

/// Threads and bytes.
#[derive(Clone, Copy)]
struct Share {
    threads: usize,
    memory: u64,
}

impl PlannedJob {
    fn share(&self, whole: Share) -> Share {
        let threads = self.limits.threads.map(usize::from).or(self.is_light.then_some(1));
        let threads = threads.unwrap_or(whole.threads).min(whole.threads);
        let fair = (whole.memory / whole.threads as u64 * threads as u64).max(LIGHT_MEMORY);
        let memory = self.limits.memory.or(self.is_light.then_some(fair));
        Share { threads, memory: memory.unwrap_or(whole.memory).min(whole.memory) }
    }

    fn spawn(&self, program: &Path, share: Share, budget: &Budget) -> Result<Child, Error> {
        let mut command = Command::new(program);
        command.args(&self.entry.command).arg("--worker");
        command
            .args([format!("--threads={}", share.threads), format!("--memory={}", share.memory)]);
        let tables = self.limits.table_memory().unwrap_or(budget.table_memory());
        command.arg(format!("--table-memory={}", tables.max(1)));
        command.args(
            self.limits.time_limit.map(|limit| format!("--time-limit={}", limit.as_secs_f64())),
        );
        let child =
            command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn();
        child.map_err(|error| {
            Error::new(
                Status::MachineFailed,
                format!("cannot start {}: {error}", program.display()),
            )
        })
    }

    /// Waits for the job's process, and makes a record of what it printed.
    fn collect(&self, mut child: Child, share: Share, hardware: Hardware) -> Record {
        let started = Instant::now();
        let most = MAX_RESULT_BYTES.min(share.memory / 16).max(4096);
        let mut printed = Vec::new();
        // A failure to read shows below, as output that is no JSON object.
        let _ = child.stdout.take().map(|out| out.take(most).read_to_end(&mut printed));
        let exit = child.wait_with_output();
        let result = serde_json::from_slice::<IndexMap<String, Box<RawValue>>>(&printed).ok();
        let said = |output: &std::process::Output| {
            let message = String::from_utf8_lossy(&output.stderr);
            let message = message.trim().trim_start_matches("antipode: ");
            if message.is_empty() {
                format!("the worker ended with {}", output.status)
            } else {
                message.to_owned()
            }
        };
        let (ending, problem) = match &exit {
            _ if printed.len() as u64 == most => {
                let advice = "use `length-only` or `max-depth`";
                (
                    Ending::Stopped,
                    Some(format!(
                        "the result is past the limit of {}; {advice}",
                        format_bytes(most as f64)
                    )),
                )
            }
            Ok(output) => match output.status.code() {
                Some(0 | 1) if result.is_some() => (Ending::Finished, None),
                Some(3) => (Ending::Stopped, Some(said(output))),
                _ => (Ending::Failed, Some(said(output))),
            },
            Err(error) => (Ending::Failed, Some(format!("the worker was lost: {error}"))),
        };
        let mut result = result.unwrap_or_default();
        let seconds = result.shift_remove("seconds").and_then(|seconds| seconds.get().parse().ok());
        Record {
            command: self.entry.command.clone(),
            ending,
            problem,
            seconds: seconds.unwrap_or(started.elapsed().as_millis() as f64 / 1e3),
            peak_memory: result
                .shift_remove("peak_memory")
                .and_then(|bytes| bytes.get().parse().ok()),
            result,
            threads: share.threads,
            memory_limit: share.memory,
            time_limit: self.limits.time_limit.map(|limit| limit.as_secs_f64()),
            antipode_version: env!("CARGO_PKG_VERSION").to_owned(),
            hardware,
        }
    }
}

impl Experiment {
    /// Runs every job, and writes its records and tables into `folder`.
    ///
    /// `program` is the `antipode` binary. The jobs share `threads` and the memory of `budget`,
    /// and stop when it does.
    pub fn run(
        &self,
        folder: &Path,
        program: &Path,
        threads: usize,
        budget: &Budget,
    ) -> Result<Summary, Error> {
        let (name, description) = (self.name.clone(), self.description.clone());
        let jobs = self.jobs.iter().map(|job| job.entry.clone()).collect();
        let index = Index { name, description, jobs };
        let store = Store::create(folder, &index, budget)?;
        let whole = Share {
            threads: threads.max(1),
            memory: budget.less(self.jobs.len() as u64 * BYTES_PER_JOB).memory().max(1),
        };
        let rows = self.run_jobs(&store, program, whole, budget)?;

        let stored = Results::open(folder, budget)?;
        store.save_text("tables.md", &stored.markdown())?;
        store.save_text("jobs.csv", &stored.table().render(Format::Csv))?;
        let stop =
            budget.check().err().filter(|_| rows.iter().any(|row| row.status == Status::Stopped));
        Ok(Summary {
            jobs: rows.len(),
            failed: rows.iter().filter(|row| row.status != Status::Done).count(),
            problems: rows
                .iter()
                .filter_map(Row::complaint)
                .chain(stop.map(|s| Error::from(s).to_string()))
                .collect(),
            status: rows.iter().map(|row| row.status).max().unwrap_or(Status::Done),
            results: Results { name: index.name, description: index.description, rows },
        })
    }

    fn run_jobs(
        &self,
        store: &Store,
        program: &Path,
        whole: Share,
        budget: &Budget,
    ) -> Result<Vec<Row>, Error> {
        let hardware = Hardware::detect();
        let mut rows: Vec<Row> = self.jobs.iter().map(|job| Row::new(&job.entry, None)).collect();
        let mut waiting = self.jobs.iter().enumerate().peekable();
        let (sender, records) = mpsc::channel();
        std::thread::scope(|scope| {
            // Leaving this closure, also on an error, closes every input and so stops the workers.
            let mut inputs = HashMap::new();
            let (mut free, mut done) = (whole, 0);
            loop {
                if budget.check().is_err() {
                    inputs.values_mut().for_each(|input| *input = None);
                }
                let fits = |(_, job): &(usize, &PlannedJob)| {
                    let share = job.share(whole);
                    budget.check().is_ok()
                        && share.threads <= free.threads
                        && share.memory <= free.memory
                };
                if let Some((number, job)) = waiting.next_if(fits) {
                    let (share, sender, hardware) =
                        (job.share(whole), sender.clone(), hardware.clone());
                    free = Share {
                        threads: free.threads - share.threads,
                        memory: free.memory - share.memory,
                    };
                    let mut child = job.spawn(program, share, budget)?;
                    inputs.insert(number, child.stdin.take());
                    scope.spawn(move || {
                        sender.send((number, job.collect(child, share, hardware))).is_ok()
                    });
                } else if inputs.is_empty() {
                    return Ok(());
                } else if let Ok((number, record)) = records.recv_timeout(POLL) {
                    inputs.remove(&number);
                    free = Share {
                        threads: free.threads + record.threads,
                        memory: free.memory + record.memory_limit,
                    };
                    store.save(&self.jobs[number].entry, &record)?;
                    rows[number] = Row::new(&self.jobs[number].entry, Some(&record));
                    done += 1;
                }
                budget.report(done, Some(self.jobs.len() as u64), "jobs", None);
            }
        })
        .map(|()| rows)
    }
}
