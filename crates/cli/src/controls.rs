//! Threads, limits, signals and the progress bar: what surrounds the work of any command.

use std::io;
use std::sync::Arc;
use std::time::Instant;

use antipode_lab::{Error, Registry, Status};
use antipode_search::{Alarm, Budget, Stop};

use crate::arguments::{Arguments, Command};
use crate::output::{self, machine_error};
use crate::progress::ProgressBar;
use crate::signals;

pub(crate) struct Controls {
    pub(crate) registry: Registry,
    pub(crate) budget: Budget,
    pub(crate) progress: ProgressBar,
}

/// What ends the program when its work does not stop at a limit. It prints the usual fields, with
/// no claim in them.
fn give_up(
    arguments: &Arguments,
    registry: Registry,
    progress: &ProgressBar,
) -> impl FnOnce(Stop) + use<> {
    let task = if let Command::Task(task) = &arguments.command { Some(task.clone()) } else { None };
    let (started, bar) = (Instant::now(), progress.clone());
    let (as_json, has_usage) = (arguments.prints_json(), arguments.prints_usage());
    move |stop| {
        bar.clear();
        let report = match task.filter(|_| output::claim()) {
            Some(task) => task.refusal(&registry, stop.into()),
            None => Err(stop.into()),
        };
        let printed = report.and_then(|mut report| {
            has_usage.then(|| report.add_usage(started.elapsed()));
            output::print_report(report, as_json, &Budget::unlimited())
        });
        let status = printed.unwrap_or_else(|error| output::fail(&error, as_json));
        std::process::exit(status.max(Status::Stopped) as i32)
    }
}

impl Controls {
    pub(crate) fn new(arguments: &Arguments, registry: Registry) -> Result<Self, Error> {
        let processes =
            if let Command::Task(task) = &arguments.command { task.processes() } else { 1 };
        let limits = arguments.limits.for_each_of(processes);
        // The main thread is one of the pool, so it need not wait for another to do its work.
        let pool = rayon::ThreadPoolBuilder::new().num_threads(limits.threads());
        pool.use_current_thread().build_global().map_err(|e| machine_error("start threads", e))?;

        let alarm = Arc::<Alarm>::default();
        let raised = alarm.clone();
        signals::on_stop_signals(move || raised.raise(Stop::Cancelled))
            .map_err(|error| machine_error("catch Ctrl-C", error))?;
        if arguments.worker {
            let raised = alarm.clone();
            std::thread::spawn(move || {
                // The runner writes something first if its time is up. An error means that it is gone.
                let is_time =
                    io::copy(&mut io::stdin(), &mut io::sink()).is_ok_and(|bytes| bytes > 0);
                raised.raise(if is_time { Stop::Time } else { Stop::Cancelled });
            });
        }
        let progress = ProgressBar::new();
        let bar = progress.clone();
        let warn = output::warner(move |say| bar.suspend(say));
        let budget =
            limits.watched_budget(alarm, warn, give_up(arguments, registry.clone(), &progress));
        Ok(Controls { registry, budget: progress.observe(budget), progress })
    }
}
