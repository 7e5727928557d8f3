//! Runs jobs as processes, as many at once as the threads and the memory allow.
//!
//! A process for each job gives it a true peak memory and keeps its crash to itself. A worker
//! stops when its standard input closes, so none outlives the runner. Anything written there first
//! tells it that the cause is the time limit.

use std::collections::HashMap;
use std::io::{Read, Write};
use std::path::Path;
use std::process::{Command, ExitStatus, Stdio};
use std::sync::mpsc;
use std::time::{Duration, Instant};

use antipode_search::{Budget, Stop};
use antipode_system::{OnDrop, Process};
use indexmap::IndexMap;
use serde_json::value::RawValue;

use super::store::{Ending, Record};
use crate::error::{Error, Status};
use crate::limits::{Limits, format_bytes};
use crate::machine::Hardware;

/// What a light job is given, if there is that much.
const LIGHT_MEMORY: u64 = 512 << 20;
const MAX_RESULT_BYTES: u64 = 8 << 20;
const MAX_MESSAGE_BYTES: u64 = 4096;
const POLL: Duration = Duration::from_millis(20);
/// How long a worker may run past its limit before it is told to stop, and again before it is killed.
const GRACE: Duration = Duration::from_secs(5);

/// Threads and bytes.
#[derive(Clone, Copy)]
pub(super) struct Share {
    pub(super) threads: usize,
    pub(super) memory: u64,
}

/// One process to run.
pub(super) struct Work<'a> {
    pub(super) command: &'a [String],
    pub(super) limits: &'a Limits,
    pub(super) is_light: bool,
}

struct Running {
    process: Process,
    share: Share,
    started: Instant,
    /// When to close its input or, once that is done, to kill it.
    deadline: Option<Instant>,
    was_killed: bool,
    /// Its last save may take any time.
    has_checkpoint: bool,
}

impl Running {
    fn supervise(&mut self, stop: Option<Stop>) {
        let is_due = self.deadline.is_some_and(|deadline| Instant::now() >= deadline);
        if (stop.is_some() || is_due)
            && let Some(mut input) = self.process.take_input()
        {
            if stop.is_none_or(|stop| stop == Stop::Time) {
                // It fails only if the worker has ended.
                let _ = input.write_all(b"time\n");
            }
            self.deadline = Some(Instant::now() + GRACE);
        } else if is_due && !self.has_checkpoint {
            self.was_killed |= self.process.kill().is_ok();
        }
    }
}

/// What a worker wrote to its standard output and its standard error.
type Printed = (Vec<u8>, String);

fn most_result_bytes(share: Share) -> u64 {
    MAX_RESULT_BYTES.min(share.memory / 16).max(4096)
}

/// Reads both at once, since a program that a job runs may fill the second pipe first.
fn listen(out: impl Read, mut err: impl Read + Send, most: u64, budget: &Budget) -> Printed {
    std::thread::scope(|scope| {
        let message = scope.spawn(move || {
            let mut message = Vec::new();
            let _ = err.by_ref().take(MAX_MESSAGE_BYTES).read_to_end(&mut message);
            let _ = std::io::copy(&mut err, &mut std::io::sink());
            let (message, mut rest) = (String::from_utf8_lossy(&message), String::new());
            for line in message.split_inclusive('\n') {
                match line.strip_prefix("antipode: note: ") {
                    Some(warning) => budget.warn(warning.trim_end()),
                    None => rest += line,
                }
            }
            rest.trim().trim_start_matches("antipode: ").to_owned()
        });
        let mut printed = Vec::new();
        // A failure to read shows later, as output that is no JSON object.
        let _ = out.take(most).read_to_end(&mut printed);
        (printed, message.join().unwrap_or_default())
    })
}

impl Work<'_> {
    pub(super) fn share(&self, whole: Share) -> Share {
        let threads = self.limits.threads.map(usize::from).or(self.is_light.then_some(1));
        let threads = threads.unwrap_or(whole.threads).min(whole.threads);
        let fair = (whole.memory / whole.threads as u64 * threads as u64).max(LIGHT_MEMORY);
        let memory = self.limits.memory.or(self.is_light.then_some(fair));
        Share { threads, memory: memory.unwrap_or(whole.memory).min(whole.memory) }
    }

    fn start(&self, program: &Path, share: Share, budget: &Budget) -> Result<Running, Error> {
        let (mut command, limit) = (Command::new(program), self.limits.time_limit);
        command.args(antipode_system::leading_words(program));
        let tables = self.limits.table_memory().unwrap_or(budget.table_memory()).max(1);
        command.args(self.command).arg("--worker").arg(format!("--table-memory={tables}"));
        command
            .args([format!("--threads={}", share.threads), format!("--memory={}", share.memory)]);
        let cache_size = self.limits.cache_size.unwrap_or(budget.cache_size());
        command.arg(format!("--cache-size={cache_size}"));
        command.args(limit.map(|limit| format!("--time-limit={}", limit.as_secs_f64())));
        let process = Process::start(&mut command, Stdio::piped(), OnDrop::CloseInput);
        let process = process.map_err(|error| {
            let message = format!("cannot start {}: {error}", program.display());
            Error::new(Status::MachineFailed, message)
        })?;
        let started = Instant::now();
        let deadline = limit.and_then(|limit| started.checked_add(limit.saturating_add(GRACE)));
        let has_checkpoint = self.command.iter().any(|word| word.starts_with("--checkpoint="));
        Ok(Running { process, share, started, deadline, was_killed: false, has_checkpoint })
    }

    fn record(&self, mut job: Running, (printed, message): Printed, hardware: &Hardware) -> Record {
        let (exit, most) = (job.process.wait(), most_result_bytes(job.share));
        let result = serde_json::from_slice::<IndexMap<String, Box<RawValue>>>(&printed).ok();
        let said = |status: &ExitStatus| match status.code() {
            Some(_) if !message.is_empty() => message.clone(),
            _ => format!("the job crashed, with {status} {message}").trim_end().to_owned(),
        };
        let (ending, problem) = match &exit {
            _ if printed.len() as u64 == most => {
                let (limit, advice) =
                    (format_bytes(most as f64), "use `length-only` or `max-depth`");
                (
                    Ending::Stopped,
                    Some(format!("the result is past the limit of {limit}; {advice}")),
                )
            }
            _ if job.was_killed => {
                (Ending::Stopped, Some("killed, since it did not stop when it was told to".into()))
            }
            Ok(status) => match status.code() {
                Some(0 | 1) if result.is_some() => (Ending::Finished, None),
                Some(3) => (Ending::Stopped, Some(said(status))),
                _ => (Ending::Failed, Some(said(status))),
            },
            Err(error) => (Ending::Failed, Some(format!("the worker was lost: {error}"))),
        };
        let mut result = result.unwrap_or_default();
        let seconds = result.shift_remove("seconds").and_then(|seconds| seconds.get().parse().ok());
        Record {
            command: self.command.to_vec(),
            ending,
            problem,
            seconds: seconds.unwrap_or(job.started.elapsed().as_millis() as f64 / 1e3),
            peak_memory: result
                .shift_remove("peak_memory")
                .and_then(|bytes| bytes.get().parse().ok()),
            result,
            threads: job.share.threads,
            memory_limit: job.share.memory,
            time_limit: self.limits.time_limit.map(|limit| limit.as_secs_f64()),
            antipode_version: env!("CARGO_PKG_VERSION").to_owned(),
            hardware: hardware.clone(),
        }
    }
}

/// Runs the work in order until the budget ends, and hands each record over with its work's number.
pub(super) fn run_all(
    work: &[Work],
    program: &Path,
    whole: Share,
    budget: &Budget,
    mut keep: impl FnMut(usize, Record) -> Result<(), Error>,
) -> Result<(), Error> {
    let (hardware, (sender, endings)) = (Hardware::detect(), mpsc::channel());
    // The workers keep the limits, and what they find must be kept.
    let _hold = budget.hold_exit();
    let mut waiting = work.iter().enumerate().peekable();
    std::thread::scope(|scope| {
        // Leaving this closure, also on an error, stops the workers.
        let mut running: HashMap<usize, Running> = HashMap::new();
        let (mut free, mut done) = (whole, 0);
        loop {
            let stop = budget.check().err();
            running.values_mut().for_each(|job| job.supervise(stop));
            let fits = |(_, work): &(usize, &Work)| {
                let share = work.share(whole);
                stop.is_none() && share.threads <= free.threads && share.memory <= free.memory
            };
            if let Some((number, work)) = waiting.next_if(fits) {
                let (mut job, sender) =
                    (work.start(program, work.share(whole), budget)?, sender.clone());
                free.threads -= job.share.threads;
                free.memory -= job.share.memory;
                let (out, err) =
                    (job.process.take_output(), job.process.take_errors().expect("it is piped"));
                let most = most_result_bytes(job.share);
                running.insert(number, job);
                scope.spawn(move || sender.send((number, listen(out, err, most, budget))).is_ok());
            } else if running.is_empty() {
                return Ok(());
            } else if let Ok((number, printed)) = endings.recv_timeout(POLL) {
                let job = running.remove(&number).expect("it was started");
                free.threads += job.share.threads;
                free.memory += job.share.memory;
                keep(number, work[number].record(job, printed, &hardware))?;
                done += 1;
            }
            budget.report(done, Some(work.len() as u64), "jobs", None);
        }
    })
}
