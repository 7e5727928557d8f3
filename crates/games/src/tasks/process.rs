//! A user's program that is asked one line at a time.

use std::io::{self, BufRead, Read};
use std::process::{Command, ExitStatus, Stdio};
use std::sync::mpsc::{Receiver, RecvTimeoutError};
use std::time::{Duration, Instant};

use antipode_search::{Budget, Stop};
use antipode_system::{OnDrop, Process};

/// The longest line that is read, in bytes.
pub(super) const MAX_LINE: u64 = 1 << 24;
/// How often a wait looks at the budget.
const POLL: Duration = Duration::from_millis(20);

pub(super) enum Heard {
    Line(String),
    Endless,
    /// It closed its output. This is how it ended, if it did so in a moment.
    Closed(Option<ExitStatus>),
    Silence,
}

pub(super) struct Dialogue {
    pub(super) process: Process,
    answers: Receiver<Heard>,
    pub(super) has_answered: bool,
}

impl Dialogue {
    /// Starts `words[0]` with the other words as its arguments. It shares our standard error.
    pub(super) fn start(words: &[String]) -> io::Result<Self> {
        let (mut command, errors) = (Command::new(&words[0]), Stdio::inherit());
        let mut process = Process::start(command.args(&words[1..]), errors, OnDrop::KillGroup)?;
        let answers = process.listen(|output| {
            let mut line = Vec::new();
            match output.take(MAX_LINE).read_until(b'\n', &mut line).ok()? as u64 {
                0 => None,
                MAX_LINE => Some(Heard::Endless),
                _ => Some(Heard::Line(String::from_utf8_lossy(&line).into_owned())),
            }
        })?;
        Ok(Dialogue { process, answers, has_answered: false })
    }

    pub(super) fn answer(&mut self, timeout: Duration, budget: &Budget) -> Result<Heard, Stop> {
        let asked = Instant::now();
        loop {
            budget.check()?;
            match self.answers.recv_timeout(POLL) {
                Ok(heard) => {
                    self.has_answered = true;
                    return Ok(heard);
                }
                Err(RecvTimeoutError::Disconnected) => {
                    return Ok(Heard::Closed(self.process.wait_for(10 * POLL)));
                }
                Err(_) if asked.elapsed() >= timeout => return Ok(Heard::Silence),
                Err(_) => {}
            }
        }
    }
}
