//! A child process that is spoken to through pipes, and is never left behind.

use std::io::{self, BufReader, Write};
use std::process::{Child, ChildStderr, ChildStdin, ChildStdout, Command, ExitStatus, Stdio};
use std::sync::mpsc::{Receiver, Sender, channel, sync_channel};
use std::thread;
use std::time::{Duration, Instant};

use crate::platform::{kill_group, spawn_group};

/// Every system's pipes hold this much, so writing it cannot block.
const PIPE_BYTES: usize = 512;

/// How a [`Process`] is ended when it is dropped. It is then waited for.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum OnDrop {
    /// It is killed with all that it has started, even if this process dies. For users' programs.
    KillGroup,
    /// It alone is killed. It stays in our process group, so Ctrl-C reaches it.
    Kill,
    /// Its input is closed, which it must take as a request to save its work and stop.
    CloseInput,
}

/// A running child.
pub struct Process {
    child: Child,
    on_drop: OnDrop,
    /// Kept apart from the child, since waiting for that would close it.
    input: Option<ChildStdin>,
    bytes_sent: usize,
    /// Leads to the thread that has taken over the input, once a write might block.
    writer: Option<Sender<String>>,
}

impl Process {
    /// Starts a command with pipes for its input and output, and `errors` as its standard error.
    pub fn start(command: &mut Command, errors: Stdio, on_drop: OnDrop) -> io::Result<Self> {
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(errors);
        let mut child =
            if on_drop == OnDrop::KillGroup { spawn_group(command)? } else { command.spawn()? };
        Ok(Process { input: child.stdin.take(), child, on_drop, bytes_sent: 0, writer: None })
    }

    /// Sends it text without waiting. It need not read its input, so a closed pipe is no fault.
    pub fn send(&mut self, text: String) -> io::Result<()> {
        self.bytes_sent = self.bytes_sent.saturating_add(text.len());
        if let Some(mut input) = self.input.take_if(|_| self.bytes_sent > PIPE_BYTES) {
            let (writer, texts) = channel::<String>();
            let write = move || texts.iter().try_for_each(|text| input.write_all(text.as_bytes()));
            thread::Builder::new().spawn(write)?;
            self.writer = Some(writer);
        }
        match (&mut self.input, &self.writer) {
            (Some(input), _) => _ = input.write_all(text.as_bytes()),
            (None, Some(writer)) => _ = writer.send(text),
            (None, None) => {}
        }
        Ok(())
    }

    /// Gives up its input, which closes when the result is dropped. If [`Process::send`] has handed
    /// it to a thread, there is no result, and it closes once all is written.
    pub fn take_input(&mut self) -> Option<ChildStdin> {
        self.writer = None;
        self.input.take()
    }

    /// Its standard output.
    ///
    /// # Panics
    /// If that has been taken before.
    pub fn take_output(&mut self) -> BufReader<ChildStdout> {
        BufReader::new(self.child.stdout.take().expect("the output is taken once"))
    }

    /// Its standard error, if that is a pipe and has not been taken.
    pub fn take_errors(&mut self) -> Option<ChildStderr> {
        self.child.stderr.take()
    }

    /// Takes its output to a thread, so that a silent child blocks nobody. The thread hands over
    /// each thing that `read` gives, until that gives none or the receiver is dropped.
    pub fn listen<T: Send + 'static>(
        &mut self,
        mut read: impl FnMut(&mut BufReader<ChildStdout>) -> Option<T> + Send + 'static,
    ) -> io::Result<Receiver<T>> {
        let (mut output, (sender, receiver)) = (self.take_output(), sync_channel(0));
        let relay =
            move || std::iter::from_fn(|| read(&mut output)).all(|t| sender.send(t).is_ok());
        thread::Builder::new().spawn(relay).map(|_| receiver)
    }

    /// Kills it, with its group if it has one. Its exit status can still be had.
    pub fn kill(&mut self) -> io::Result<()> {
        match self.on_drop {
            OnDrop::KillGroup => kill_group(&mut self.child),
            OnDrop::Kill | OnDrop::CloseInput => self.child.kill(),
        }
    }

    /// Waits for it to end. Its input stays open.
    pub fn wait(&mut self) -> io::Result<ExitStatus> {
        self.child.wait()
    }

    /// How it ended, if it has or does so within about `patience`.
    pub fn wait_for(&mut self, patience: Duration) -> Option<ExitStatus> {
        let (started, mut pause) = (Instant::now(), Duration::from_micros(20));
        loop {
            match self.child.try_wait().ok().flatten() {
                None if started.elapsed() < patience => thread::sleep(pause),
                status => return status,
            }
            pause = (2 * pause).min(Duration::from_millis(2));
        }
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        // Each step fails only if there is nothing left to end.
        if self.on_drop != OnDrop::CloseInput {
            let _ = self.kill();
        }
        self.take_input();
        let _ = self.wait();
    }
}
