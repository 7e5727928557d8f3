//! A user's program that ends, with all that it starts, when its owner drops it or dies.
//!
//! It gets a process group of its own. A killed owner drops nothing, so one shell stands by, is
//! told the groups that are running, and kills them when its input closes.

use std::io;
use std::process::{Child, Command};

/// A child process that cannot be left behind.
pub struct Guarded(pub Child);

impl Guarded {
    /// Starts the command.
    pub fn spawn(command: &mut Command) -> io::Result<Self> {
        #[cfg(unix)]
        return unix::spawn(command).map(Guarded);
        #[cfg(not(unix))]
        command.spawn().map(Guarded)
    }

    /// Ends whatever is left of it. Its exit status can still be had.
    pub fn kill(&mut self) {
        // Each step fails only if there is nothing left to end.
        #[cfg(unix)]
        unix::kill(&self.0);
        let _ = self.0.kill();
    }
}

impl Drop for Guarded {
    fn drop(&mut self) {
        self.kill();
        let _ = self.0.wait();
    }
}

#[cfg(unix)]
mod unix {
    use std::io::{self, Write};
    use std::os::unix::process::CommandExt;
    use std::process::{Child, Command, Stdio};
    use std::sync::{LazyLock, Mutex};

    use rustix::process::{Pid, Signal, kill_process_group};

    const SCRIPT: &str =
        "while read -r line; do groups=$line; done; for group in $groups; do kill -9 -$group; done";

    struct Guard {
        /// Without a shell there is no guard, but programs still run.
        shell: Option<Child>,
        groups: Vec<u32>,
    }

    static GUARD: LazyLock<Mutex<Guard>> = LazyLock::new(|| {
        let mut shell = Command::new("/bin/sh");
        shell
            .args(["-c", SCRIPT])
            .process_group(0)
            .stdin(Stdio::piped())
            .stdout(Stdio::null())
            .stderr(Stdio::null());
        Mutex::new(Guard { shell: shell.spawn().ok(), groups: Vec::new() })
    });

    fn tell(change: impl FnOnce(&mut Vec<u32>)) {
        let Guard { shell, groups } = &mut *GUARD.lock().expect("no holder panics");
        change(groups);
        let line = groups.iter().map(|group| format!("{group} ")).collect::<String>() + "\n";
        shell
            .iter_mut()
            .flat_map(|shell| &mut shell.stdin)
            .for_each(|input| _ = input.write_all(line.as_bytes()));
    }

    pub(super) fn spawn(command: &mut Command) -> io::Result<Child> {
        LazyLock::force(&GUARD);
        command.process_group(0).spawn().inspect(|child| tell(|groups| groups.push(child.id())))
    }

    pub(super) fn kill(child: &Child) {
        let _ = kill_process_group(Pid::from_child(child), Signal::KILL);
        tell(|groups| groups.retain(|&group| group != child.id()));
    }
}
