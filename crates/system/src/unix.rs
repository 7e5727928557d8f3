//! The operating system's part on Unix.
#![allow(unsafe_code)]

use std::fs::File;
use std::io::{self, Write};
use std::os::unix::{fs::FileExt, process::CommandExt};
use std::process::{Child, Command, Stdio};
use std::sync::{LazyLock, Mutex};

use libc::{SIGHUP, SIGINT, SIGTERM};
use rustix::process::{Pid, Signal, kill_process_group};

/// Fills `bytes` from a place in a file that other threads may be using.
pub fn read_at(file: &File, bytes: &mut [u8], offset: u64) -> io::Result<()> {
    file.read_exact_at(bytes, offset)
}

/// Writes at a place in a file that other threads may be using.
pub fn write_at(file: &File, bytes: &[u8], offset: u64) -> io::Result<()> {
    file.write_all_at(bytes, offset)
}

/// Hints that a stretch of a file will not be read again, so that the disk need not keep it.
pub fn discard(_file: &File, _offset: u64, _bytes: u64) {
    #[cfg(target_os = "linux")]
    {
        use rustix::fs::{FallocateFlags as Flags, fallocate};
        let _ = fallocate(_file, Flags::PUNCH_HOLE | Flags::KEEP_SIZE, _offset, _bytes);
    }
}

/// Hints that some memory is read all over, so that small pages would thrash the TLB.
pub fn prefer_huge_pages(_address: usize, _bytes: usize) {
    #[cfg(target_os = "linux")]
    // SAFETY: this advice changes neither what memory holds nor what is mapped.
    unsafe {
        let before = _address % 4096;
        libc::madvise((_address - before) as *mut _, before + _bytes, libc::MADV_HUGEPAGE);
    }
}

/// Gives the system back what has been freed. The C library keeps it for small allocations, so it
/// would stay resident beside the next large table.
pub fn release_freed_memory() {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    // SAFETY: it has no preconditions, and touches only memory that is free.
    unsafe {
        libc::malloc_trim(0);
    }
}

/// The bytes that this process has resident now, and the most that it has had. Only Linux tells.
pub fn resident_and_peak_memory() -> Option<(u64, u64)> {
    let status = std::fs::read_to_string("/proc/self/status").ok()?;
    let bytes = |field| {
        let line = status.lines().find_map(|line| line.strip_prefix(field))?;
        Some(line.split_whitespace().next()?.parse::<u64>().ok()? * 1024)
    };
    bytes("VmRSS:").zip(bytes("VmHWM:"))
}

/// Calls `hear(true)` for each Ctrl-C, and `hear(false)` for each `kill` and hang-up. A signal that
/// is ignored at the start, as under `nohup`, stays so.
pub fn on_stop_signal(mut hear: impl FnMut(bool) + Send + 'static) -> io::Result<()> {
    // SAFETY: zeroes are a valid `sigaction`, and with no new action the call only fills it in.
    let is_heeded = |&signal: &libc::c_int| unsafe {
        let mut action: libc::sigaction = std::mem::zeroed();
        libc::sigaction(signal, std::ptr::null(), &mut action) != 0
            || action.sa_sigaction != libc::SIG_IGN
    };
    let heeded = [SIGINT, SIGTERM, SIGHUP].into_iter().filter(is_heeded);
    let mut signals = signal_hook::iterator::Signals::new(heeded)?;
    let listener = move || signals.forever().for_each(|signal| hear(signal == SIGINT));
    std::thread::Builder::new().spawn(listener).map(drop)
}

/// A killed process drops nothing. So one shell stands by, is told the groups that are running, and
/// kills them when its input closes. Without a shell there is no guard, but programs still run.
static GUARD: LazyLock<Mutex<(Option<Child>, Vec<u32>)>> = LazyLock::new(|| {
    let script =
        "while read -r line; do groups=$line; done; for group in $groups; do kill -9 -$group; done";
    let mut shell = Command::new("/bin/sh");
    shell.args(["-c", script]).process_group(0);
    shell.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null());
    Mutex::new((shell.spawn().ok(), Vec::new()))
});

fn tell_guard(change: impl FnOnce(&mut Vec<u32>)) {
    let (shell, groups) = &mut *GUARD.lock().expect("no holder panics");
    change(groups);
    if let Some(Child { stdin: Some(input), .. }) = shell {
        let line = groups.iter().map(|group| format!("{group} ")).collect::<String>() + "\n";
        let _ = input.write_all(line.as_bytes());
    }
}

/// Starts a command in a process group of its own, which is killed if this process dies.
pub fn spawn_group(command: &mut Command) -> io::Result<Child> {
    LazyLock::force(&GUARD);
    command.process_group(0).spawn().inspect(|child| tell_guard(|groups| groups.push(child.id())))
}

/// Kills a child of [`spawn_group`], and all that it has started.
pub fn kill_group(child: &mut Child) -> io::Result<()> {
    // It fails only if there is nothing left to end.
    let _ = kill_process_group(Pid::from_child(child), Signal::KILL);
    tell_guard(|groups| groups.retain(|&group| group != child.id()));
    child.kill()
}
