//! The `antipode` binary: arguments in, a task to the lab, text out.

mod arguments;
mod progress;
mod shipped;

use std::io::{self, BufWriter, Write};
use std::path::Path;
use std::process::ExitCode;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Instant;

use antipode_lab::{Error, Format, Output, Results, Status, Task};
use antipode_search::Budget;
use clap::Parser;

use arguments::{Arguments, Command};
use progress::ProgressBar;

/// Why a command has no more to print.
enum Failure {
    Task(Error),
    Output(io::Error),
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        Failure::Task(error)
    }
}

impl From<io::Error> for Failure {
    fn from(error: io::Error) -> Self {
        Failure::Output(error)
    }
}

fn main() -> ExitCode {
    let arguments = Arguments::parse();
    let mut out = BufWriter::with_capacity(1 << 16, io::stdout().lock());
    let outcome = execute(&arguments, &mut out);
    let flushed = out.flush();
    let status = match outcome.and_then(|status| Ok(flushed.map(|()| status)?)) {
        Ok(status) => status,
        // The reader has what it wanted.
        Err(Failure::Output(error)) if error.kind() == io::ErrorKind::BrokenPipe => Status::Done,
        Err(Failure::Output(error)) => {
            complain(format_args!("cannot write the output: {error}"));
            Status::MachineFailed
        }
        Err(Failure::Task(error)) => {
            if arguments.json && error.status() == Status::Stopped && arguments.command.has_json() {
                let object = serde_json::json!({ "stopped": error.to_string() });
                // The exit code and the message below say the same.
                let _ = writeln!(out, "{object}").and_then(|()| out.flush());
            }
            complain(&error);
            error.status()
        }
    };
    ExitCode::from(status as u8)
}

fn complain(message: impl std::fmt::Display) {
    // With standard error closed there is nobody left to tell.
    let _ = writeln!(io::stderr(), "antipode: {message}");
}

/// The limits, with Ctrl-C and the progress bar attached.
fn budget(arguments: &Arguments, progress: &ProgressBar) -> Result<Budget, Error> {
    let failed = |what: &str, error: &dyn std::fmt::Display| {
        Error::new(Status::MachineFailed, format!("cannot {what}: {error}"))
    };
    let pool = rayon::ThreadPoolBuilder::new().num_threads(arguments.limits.threads());
    // The main thread is one of the pool, so a single-threaded run starts no other.
    pool.use_current_thread().build_global().map_err(|error| failed("start threads", &error))?;

    let cancelled = Arc::new(AtomicBool::new(false));
    let flag = cancelled.clone();
    // A second Ctrl-C ends the program at once.
    let insistent = AtomicBool::new(false);
    let on_signal = move || {
        flag.store(true, Ordering::Relaxed);
        if insistent.swap(true, Ordering::Relaxed) {
            std::process::exit(Status::Stopped as i32);
        }
    };
    ctrlc::set_handler(on_signal).map_err(|error| failed("catch Ctrl-C", &error))?;
    if arguments.worker {
        let flag = cancelled.clone();
        std::thread::spawn(move || {
            let _ = io::copy(&mut io::stdin(), &mut io::sink());
            flag.store(true, Ordering::Relaxed);
        });
    }
    Ok(progress.observe(arguments.limits.budget().with_cancel_flag(cancelled)))
}

fn execute(arguments: &Arguments, out: &mut dyn Write) -> Result<Status, Failure> {
    match &arguments.command {
        Command::Task(task) => run_task(task.clone(), arguments, out),
        Command::Run { config, out: folder } => {
            run_experiment(config, folder.as_deref(), arguments, out)
        }
        Command::Export { folder, format } => {
            let format = format.unwrap_or(if arguments.json { Format::Json } else { Format::Text });
            out.write_all(Results::open(folder)?.table().render(format).as_bytes())?;
            Ok(Status::Done)
        }
    }
}

fn run_task(task: Task, arguments: &Arguments, out: &mut dyn Write) -> Result<Status, Failure> {
    let started = Instant::now();
    // Before Ctrl-C is caught, since this may wait on a terminal for input.
    let job = task.prepare()?;
    let progress = ProgressBar::new();
    let budget = budget(arguments, &progress)?;
    let output = job.run(&budget);
    drop(progress);
    match output? {
        Output::Report(mut report) => {
            if arguments.usage || arguments.worker {
                report.add_usage(started.elapsed());
            }
            let (status, warning) =
                report.write(arguments.json || arguments.worker, &budget, out)?;
            out.flush()?;
            warning.into_iter().for_each(complain);
            Ok(status)
        }
        Output::Text(write) => Ok(write(out)?.map(|()| Status::Done)?),
    }
}

fn run_experiment(
    config: &Path,
    folder: Option<&Path>,
    arguments: &Arguments,
    out: &mut dyn Write,
) -> Result<Status, Failure> {
    let experiment = shipped::load(config)?;
    let folder =
        folder.map_or_else(|| Path::new("results").join(experiment.name()), Path::to_owned);
    let program = std::env::current_exe().map_err(|error| {
        Error::new(Status::MachineFailed, format!("cannot find this program: {error}"))
    })?;
    let progress = ProgressBar::new();
    let summary =
        experiment.run(&folder, &program, &arguments.limits, &budget(arguments, &progress)?);
    drop(progress);
    let summary = summary?;

    let (jobs, failed, folder) = (summary.jobs, summary.failed, folder.display().to_string());
    if arguments.json {
        let object = serde_json::json!({ "jobs": jobs, "failed": failed, "problems": summary.problems, "out": folder });
        writeln!(out, "{object}")?;
    } else {
        write!(out, "{}", summary.results.text())?;
        writeln!(out, "Jobs: {jobs}. Failed: {failed}. Records and tables are in {folder}")?;
    }
    out.flush()?;
    summary.problems.iter().for_each(complain);
    Ok(summary.status)
}
