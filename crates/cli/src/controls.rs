//! Threads, Ctrl-C and the progress bar: what surrounds the work of any command.

use std::fmt::Display;
use std::io;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use antipode_lab::{Error, Status};
use antipode_search::Budget;

use crate::arguments::{Arguments, Command};
use crate::progress::ProgressBar;

pub(crate) struct Controls {
    pub(crate) budget: Budget,
    pub(crate) progress: ProgressBar,
    /// Whether Ctrl-C asks the work to stop, rather than ending the program.
    is_patient: Arc<AtomicBool>,
}

pub(crate) fn machine_error(action: &str, cause: impl Display) -> Error {
    Error::new(Status::MachineFailed, format!("cannot {action}: {cause}"))
}

impl Controls {
    pub(crate) fn new(arguments: &Arguments) -> Result<Self, Error> {
        let processes =
            if let Command::Task(task) = &arguments.command { task.processes() } else { 1 };
        let limits = arguments.limits.for_each_of(processes);
        // The main thread is one of the pool, so it need not wait for another to do its work.
        let pool = rayon::ThreadPoolBuilder::new().num_threads(limits.threads());
        pool.use_current_thread().build_global().map_err(|e| machine_error("start threads", e))?;

        let (cancelled, is_patient) = (Arc::<AtomicBool>::default(), Arc::<AtomicBool>::default());
        let flags = (cancelled.clone(), is_patient.clone());
        let on_signal = move || {
            flags.0.store(true, Relaxed);
            if !flags.1.swap(false, Relaxed) {
                std::process::exit(Status::Stopped as i32);
            }
        };
        ctrlc::set_handler(on_signal).map_err(|error| machine_error("catch Ctrl-C", error))?;
        if arguments.worker {
            let cancelled = cancelled.clone();
            std::thread::spawn(move || {
                // An error, too, means that the runner is gone.
                let _ = io::copy(&mut io::stdin(), &mut io::sink());
                cancelled.store(true, Relaxed);
                // Work that does not look at its budget in that time must still not outlive the runner.
                std::thread::sleep(std::time::Duration::from_secs(3));
                let _ = io::Write::write_all(&mut io::stderr(), b"antipode: interrupted\n");
                std::process::exit(Status::Stopped as i32);
            });
        }
        let progress = ProgressBar::new();
        let budget = progress.observe(limits.budget().with_cancel_flag(cancelled));
        Ok(Controls { budget, progress, is_patient })
    }

    /// From now on the first Ctrl-C lets the work print what it knows. While input is read it
    /// must end the program, which may be waiting on a terminal.
    pub(crate) fn begin_work(&self) {
        self.is_patient.store(true, Relaxed);
    }
}
