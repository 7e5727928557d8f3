//! A child process that is asked one line at a time, and that never outlives its owner.
//!
//! Threads do the reading and writing, so a child that does neither cannot block the audit.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::process::{Command, Stdio};
use std::sync::mpsc::{Receiver, RecvTimeoutError, Sender, channel, sync_channel};
use std::thread;
use std::time::{Duration, Instant};

use antipode_search::{Budget, Stop};

use super::Guarded;

/// The longest line that is read, in bytes.
pub(super) const MAX_LINE: u64 = 1 << 24;
/// How often a wait looks at the budget.
const POLL: Duration = Duration::from_millis(20);

pub(super) enum Heard {
    Line(String),
    Endless,
    Closed,
    Silence,
}

pub(super) struct Process {
    child: Guarded,
    questions: Sender<String>,
    answers: Receiver<Heard>,
    pub(super) has_answered: bool,
}

impl Process {
    /// Starts `words[0]` with the other words as its arguments. It shares our standard error.
    pub(super) fn start(words: &[String]) -> io::Result<Self> {
        let mut command = Command::new(&words[0]);
        command.args(&words[1..]).stdin(Stdio::piped()).stdout(Stdio::piped());
        let mut child = Guarded::spawn(&mut command)?;
        let mut input = child.0.stdin.take().expect("it is piped");
        let mut output = BufReader::new(child.0.stdout.take().expect("it is piped"));
        let (questions, unasked) = channel::<String>();
        let (heard, answers) = sync_channel(0);
        let process = Process { child, questions, answers, has_answered: false };
        thread::Builder::new()
            .spawn(move || unasked.iter().try_for_each(|line| input.write_all(line.as_bytes())))?;
        thread::Builder::new().spawn(move || {
            loop {
                let mut line = Vec::new();
                let next = match output.by_ref().take(MAX_LINE).read_until(b'\n', &mut line) {
                    Ok(0) | Err(_) => return,
                    Ok(length) if length as u64 == MAX_LINE => Heard::Endless,
                    Ok(_) => Heard::Line(String::from_utf8_lossy(&line).into_owned()),
                };
                if heard.send(next).is_err() {
                    return;
                }
            }
        })?;
        Ok(process)
    }

    pub(super) fn ask(
        &mut self,
        question: &str,
        timeout: Duration,
        budget: &Budget,
    ) -> Result<Heard, Stop> {
        // A program need not read its input, so a closed pipe is no fault.
        self.questions.send(format!("{question}\n")).ok();
        let asked = Instant::now();
        loop {
            budget.check()?;
            match self.answers.recv_timeout(POLL) {
                Ok(heard) => {
                    self.has_answered = true;
                    return Ok(heard);
                }
                Err(RecvTimeoutError::Disconnected) => return Ok(Heard::Closed),
                Err(RecvTimeoutError::Timeout) if asked.elapsed() >= timeout => {
                    return Ok(Heard::Silence);
                }
                Err(RecvTimeoutError::Timeout) => {}
            }
        }
    }

    /// How a process that has closed its output ended, if it does so in a moment.
    pub(super) fn exit_status(&mut self) -> Option<std::process::ExitStatus> {
        (0..100).find_map(|_| {
            let status = self.child.0.try_wait().ok().flatten();
            if status.is_none() {
                thread::sleep(Duration::from_millis(2));
            }
            status
        })
    }
}
