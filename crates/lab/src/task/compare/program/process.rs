//! One run of a user's program: some input in, its output back, and nothing left running.

use std::io::{Read, Write};
use std::process::{Command, ExitStatus, Stdio};
use std::sync::mpsc::{RecvTimeoutError, channel};
use std::time::{Duration, Instant};

use antipode_games::Guarded;
use antipode_search::Budget;

use crate::error::{Error, printable};

const POLL: Duration = Duration::from_millis(20);
/// Every system's pipes hold this much, so writing it cannot block.
const PIPE_BYTES: usize = 512;

pub(super) struct Program {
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

    fn start(&self) -> Result<Guarded, Error> {
        let mut command = Command::new(&self.words[0]);
        command
            .args(&self.words[1..])
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::null());
        let failure = |error| {
            Error::bad_input(format!(
                "--command: cannot start `{}`: {error}",
                printable(&self.words[0])
            ))
        };
        Guarded::spawn(&mut command).map_err(failure)
    }

    pub(super) fn run(&self, input: &str, most_bytes: u64, budget: &Budget) -> Result<Ran, Error> {
        let (mut running, started) = (self.start()?, Instant::now());
        let (mut stdin, stdout) =
            running.0.stdin.take().zip(running.0.stdout.take()).expect("both are piped");
        // It need not read its input, so a closed pipe is no fault.
        let (input, is_short) = (input.to_owned(), input.len() <= PIPE_BYTES);
        let mut feed = move || drop(stdin.write_all(input.as_bytes()));
        if is_short {
            feed();
            drop(feed);
        } else {
            std::thread::spawn(feed);
        }
        let (sender, heard) = channel();
        std::thread::spawn(move || {
            let mut output = Vec::new();
            let _ = stdout.take(most_bytes + 1).read_to_end(&mut output);
            sender.send(output)
        });
        let mut has_ended = false;
        let output = loop {
            budget.check()?;
            match heard.recv_timeout(POLL) {
                // What it has left behind may hold its output open.
                Err(RecvTimeoutError::Timeout)
                    if !has_ended && matches!(running.0.try_wait(), Ok(Some(_))) =>
                {
                    running.kill();
                    has_ended = true;
                }
                Err(RecvTimeoutError::Timeout) if started.elapsed() >= self.timeout => {
                    return Ok(Ran::TimedOut);
                }
                Err(RecvTimeoutError::Timeout) => {}
                output => break output.unwrap_or_default(),
            }
        };
        if output.len() as u64 > most_bytes {
            return Ok(Ran::Endless(
                String::from_utf8_lossy(&output[..output.len().min(4096)]).into_owned(),
            ));
        }
        // Its output closes a moment before it ends.
        let mut pause = Duration::from_micros(20);
        loop {
            if let Ok(Some(status)) = running.0.try_wait() {
                return Ok(Ran::Ended(status, String::from_utf8_lossy(&output).into_owned()));
            } else if started.elapsed() >= self.timeout {
                return Ok(Ran::TimedOut);
            }
            budget.check()?;
            std::thread::sleep(pause);
            pause = (2 * pause).min(POLL);
        }
    }
}
