//! Standard output and standard error, which the work and its watchdog share.

use std::collections::HashSet;
use std::fmt::Display;
use std::io::{self, BufWriter, Write};
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::sync::{Mutex, OnceLock};
use std::thread::ThreadId;

use antipode_lab::{Error, Report, Status};
use antipode_search::Budget;

/// The thread that prints the result. There is only one result, even if the watchdog gives up just
/// as the work ends.
static PRINTER: OnceLock<ThreadId> = OnceLock::new();
static HAS_PRINTED: AtomicBool = AtomicBool::new(false);

/// Whether this thread is, or now becomes, the one that prints.
pub(crate) fn claim() -> bool {
    let own = std::thread::current().id();
    *PRINTER.get_or_init(|| own) == own
}

/// Claims the output. If the watchdog has it, that is about to end the program.
pub(crate) fn claim_or_wait() {
    while !claim() {
        std::thread::park();
    }
}

pub(crate) fn machine_error(action: &str, cause: impl Display) -> Error {
    Error::new(Status::MachineFailed, format!("cannot {action}: {cause}"))
}

pub(crate) fn complain(message: impl Display) {
    // With standard error closed there is nobody left to tell.
    let _ = io::stderr().write_all(format!("antipode: {message}\n").as_bytes());
}

/// Says each warning once. `aside` takes the progress bar out of the way.
pub(crate) fn warner(aside: impl Fn(&dyn Fn())) -> impl Fn(&str) {
    let said = Mutex::new(HashSet::new());
    move |line| {
        if said.lock().expect("no holder panics").insert(line.to_owned()) {
            aside(&|| complain(format_args!("note: {line}")));
        }
    }
}

/// Prints through `write`. A reader that leaves early has what it wanted, and gets `None`.
pub(crate) fn print<T>(
    write: impl FnOnce(&mut dyn Write) -> io::Result<T>,
) -> Result<Option<T>, Error> {
    print_to(io::stdout(), write)
}

fn print_to<T>(
    out: impl Write,
    write: impl FnOnce(&mut dyn Write) -> io::Result<T>,
) -> Result<Option<T>, Error> {
    claim_or_wait();
    HAS_PRINTED.store(true, SeqCst);
    let mut out = BufWriter::with_capacity(1 << 16, out);
    match write(&mut out).and_then(|value| out.flush().map(|()| value)) {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(None),
        outcome => outcome.map(Some).map_err(|error| machine_error("write the output", error)),
    }
}

pub(crate) fn print_text(text: &str) -> Result<Status, Error> {
    print(|out| out.write_all(text.as_bytes())).map(|_| Status::Done)
}

/// Standard output that keeps the watchdog off for as long as somebody reads it.
struct Flowing<'a>(&'a Budget);

impl Write for Flowing<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        io::stdout().write(bytes).inspect(|_| drop(self.0.hold_exit()))
    }

    fn flush(&mut self) -> io::Result<()> {
        io::stdout().flush()
    }
}

/// A report cuts its own lists short at a limit, and so ends whole.
pub(crate) fn print_report(
    report: Report,
    as_json: bool,
    budget: &Budget,
) -> Result<Status, Error> {
    let known = report.status();
    drop(budget.hold_exit());
    let written = print_to(Flowing(budget), |out| report.write(as_json, budget, out))?;
    let (status, warning) = written.unwrap_or((known, None));
    warning.into_iter().for_each(complain);
    Ok(status)
}

/// Prints a failure as a JSON object, unless something else has been printed.
pub(crate) fn print_json_error(message: &str, status: Status) {
    let object = serde_json::json!({ "error": message, "exit_code": status as u8 });
    if claim() && !HAS_PRINTED.load(SeqCst) {
        // The message on standard error must then do.
        let _ = print_text(&format!("{object}\n"));
    }
}

/// Tells of a failure, and returns its status.
pub(crate) fn fail(error: &Error, as_json: bool) -> Status {
    if as_json {
        print_json_error(&error.to_string(), error.status());
    }
    complain(error);
    error.status()
}
