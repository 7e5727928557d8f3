//! One run of a user's program: some input in, its output back, and nothing left running.

use std::io::{self, Read};
use std::process::{Command, ExitStatus, Stdio};
use std::sync::mpsc::RecvTimeoutError;
use std::time::{Duration, Instant};

use antipode_search::Budget;
use antipode_system::{OnDrop, Process};

use crate::error::{Error, printable};

const POLL: Duration = Duration::from_millis(20);

pub(in crate::task::compare) struct Program {
    words: Vec<String>,
    pub(super) timeout: Duration,
}

pub(super) enum Ran {
    Ended(ExitStatus, String),
    TimedOut,
    /// It wrote more than was allowed. This is how it began.
    Endless(String),
}

impl Program {
    pub(super) fn new(command: &str, timeout: Duration) -> Result<Self, Error> {
        match shell_words::split(command) {
            _ if timeout.is_zero() => Err(Error::bad_input("--timeout must be more than 0")),
            Ok(words) if !words.is_empty() => Ok(Program { words, timeout }),
            Ok(_) => Err(Error::bad_input("the command is empty")),
            Err(error) => Err(Error::bad_input(format!("cannot split it into words: {error}"))),
        }
    }

    pub(super) fn run(&self, input: &str, most_bytes: u64, budget: &Budget) -> Result<Ran, Error> {
        let failure = |error: io::Error| {
            let program = printable(&self.words[0]);
            Error::bad_input(format!("cannot start `{program}`: {error}")).at("--command")
        };
        let mut command = Command::new(&self.words[0]);
        let process =
            Process::start(command.args(&self.words[1..]), Stdio::null(), OnDrop::KillGroup);
        let (mut process, started) = (process.map_err(failure)?, Instant::now());
        process.send(input.to_owned()).map_err(failure)?;
        process.take_input();
        let mut is_read = false;
        let heard = process.listen(move |pipe| {
            (!std::mem::replace(&mut is_read, true)).then(|| {
                let mut output = Vec::new();
                let _ = pipe.take(most_bytes + 1).read_to_end(&mut output);
                output
            })
        });
        let (heard, mut has_ended) = (heard.map_err(failure)?, false);
        let output = loop {
            budget.check()?;
            match heard.recv_timeout(POLL) {
                Ok(output) => break output,
                Err(RecvTimeoutError::Disconnected) => break Vec::new(),
                // What it has left behind may hold its output open.
                Err(_) if !has_ended && process.wait_for(Duration::ZERO).is_some() => {
                    let _ = process.kill();
                    has_ended = true;
                }
                Err(_) if started.elapsed() >= self.timeout => return Ok(Ran::TimedOut),
                Err(_) => {}
            }
        };
        let text = |bytes| String::from_utf8_lossy(bytes).into_owned();
        if output.len() as u64 > most_bytes {
            return Ok(Ran::Endless(text(&output[..output.len().min(4096)])));
        }
        // Its output closes a moment before it ends.
        loop {
            match process.wait_for(POLL.min(self.timeout.saturating_sub(started.elapsed()))) {
                Some(status) => return Ok(Ran::Ended(status, text(&output))),
                None if started.elapsed() >= self.timeout => return Ok(Ran::TimedOut),
                None => budget.check()?,
            }
        }
    }
}
