//! Ctrl-C, `kill` and hang-ups, which all ask the work to stop and save what it has.

use std::io;
use std::time::{Duration, Instant};

use antipode_lab::Status;

/// Two interrupts within this are one, sent to the process and to its group as `timeout` does.
const ECHO: Duration = Duration::from_millis(100);

/// Calls `stop` for each signal. Only a second Ctrl-C ends the program at once, since nobody sends
/// the others twice to say that the last save is not wanted.
pub(crate) fn on_stop_signals(stop: impl Fn() + Send + 'static) -> io::Result<()> {
    let mut first_interrupt = None;
    antipode_system::on_stop_signal(move |is_interrupt| {
        stop();
        if is_interrupt && first_interrupt.get_or_insert_with(Instant::now).elapsed() > ECHO {
            std::process::exit(Status::Stopped as i32);
        }
    })
}
