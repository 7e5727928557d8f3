//! Ctrl-C, `kill` and hang-ups, which all ask the work to stop and save what it has.
#![allow(unsafe_code)]

use std::io;
use std::time::{Duration, Instant};

use antipode_lab::Status;

/// Two interrupts within this are one, sent to the process and to its group as `timeout` does.
const ECHO: Duration = Duration::from_millis(100);

/// Calls `stop` for each signal. Only a second Ctrl-C ends the program at once, since nobody sends
/// the others twice to say that the last save is not wanted.
pub(crate) fn on_stop_signals(stop: impl Fn() + Send + 'static) -> io::Result<()> {
    let mut first_interrupt = None;
    listen(move |is_interrupt| {
        stop();
        if is_interrupt && first_interrupt.get_or_insert_with(Instant::now).elapsed() > ECHO {
            std::process::exit(Status::Stopped as i32);
        }
    })
}

#[cfg(unix)]
fn listen(mut hear: impl FnMut(bool) + Send + 'static) -> io::Result<()> {
    use libc::{SIGHUP, SIGINT, SIGTERM};

    // One that is ignored at the start, as under `nohup`, stays so.
    let heeded = [SIGINT, SIGTERM, SIGHUP].into_iter().filter(|&signal| !is_ignored(signal));
    let mut signals = signal_hook::iterator::Signals::new(heeded)?;
    let listener = move || signals.forever().for_each(|signal| hear(signal == SIGINT));
    std::thread::Builder::new().spawn(listener).map(drop)
}

#[cfg(unix)]
fn is_ignored(signal: libc::c_int) -> bool {
    // SAFETY: zeroes are a valid `sigaction`, and with no new action the call only fills it in.
    unsafe {
        let mut action: libc::sigaction = std::mem::zeroed();
        libc::sigaction(signal, std::ptr::null(), &mut action) == 0
            && action.sa_sigaction == libc::SIG_IGN
    }
}

#[cfg(not(unix))]
fn listen(mut hear: impl FnMut(bool) + Send + 'static) -> io::Result<()> {
    ctrlc::set_handler(move || hear(true)).map_err(io::Error::other)
}
