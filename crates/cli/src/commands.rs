//! The command line: arguments in, a task to the lab, text out.

use std::ffi::OsString;
use std::panic::AssertUnwindSafe;
use std::process::ExitCode;

use antipode_lab::{Error, Output, Registry, Status};
use clap::Parser;

use crate::arguments::Arguments;
use crate::controls::Controls;
use crate::output::{self, complain, machine_error, print, print_report, print_text};
use crate::reply::{Reply, execute};

/// The whole command line, with these families. Return its result from your own `main`.
///
/// It owns the process: it starts the global rayon pool, catches Ctrl-C, and may exit at a limit.
/// Experiments run their jobs by starting the same binary again.
pub fn main(registry: Registry) -> ExitCode {
    ExitCode::from(main_with(registry, std::env::args_os().collect()) as u8)
}

/// The same for these words, of which the first names the program.
pub fn main_with(registry: Registry, words: Vec<OsString>) -> Status {
    let arguments = Arguments::try_parse_from(&words).unwrap_or_else(|error| {
        if error.use_stderr() && words.iter().any(|word| word == "--json") {
            let message = error.to_string();
            let cause = message.split("\n\n").next().unwrap_or_default();
            output::print_json_error(cause.trim_start_matches("error: "), Status::BadInput);
        }
        error.exit()
    });
    let bug = |_| Err(machine_error("go on", "this is a bug in Antipode, so please report it"));
    let outcome = Controls::new(&arguments, registry).and_then(|controls| {
        let outcome = std::panic::catch_unwind(AssertUnwindSafe(|| answer(&arguments, &controls)));
        output::claim_or_wait();
        controls.progress.clear();
        outcome.unwrap_or_else(bug)
    });
    outcome.unwrap_or_else(|error| output::fail(&error, arguments.json))
}

fn answer(arguments: &Arguments, controls: &Controls) -> Result<Status, Error> {
    let reply = execute(arguments, &controls.registry, &controls.budget);
    controls.progress.clear();
    match reply? {
        Reply::Output(Output::Report(report)) => {
            print_report(report, arguments.prints_json(), &controls.budget)
        }
        Reply::Output(Output::Text(write)) => print(write)?.transpose().map(|_| Status::Done),
        Reply::Text(text, status, problems) => {
            print_text(&text)?;
            problems.iter().for_each(complain);
            Ok(status)
        }
    }
}
