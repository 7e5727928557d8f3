//! What this machine has, and what this process has used.

use serde::{Deserialize, Serialize};
use sysinfo::{CpuRefreshKind, MemoryRefreshKind, RefreshKind, System};

/// The machine that a record was made on.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Hardware {
    cpu: String,
    cores: usize,
    memory: Option<u64>,
    system: String,
}

fn with_memory() -> RefreshKind {
    RefreshKind::nothing().with_memory(MemoryRefreshKind::nothing().with_ram())
}

impl Hardware {
    pub(crate) fn detect() -> Self {
        let system =
            System::new_with_specifics(with_memory().with_cpu(CpuRefreshKind::nothing())).ok();
        let cpu = system.as_ref().and_then(|system| system.cpus().first());
        Hardware {
            cpu: cpu.map_or("unknown", |cpu| cpu.brand().trim()).to_owned(),
            cores: cores(),
            memory: system.as_ref().map(System::total_memory),
            system: format!("{}-{}", std::env::consts::ARCH, std::env::consts::OS),
        }
    }
}

pub(crate) fn cores() -> usize {
    std::thread::available_parallelism().map_or(1, usize::from)
}

/// The bytes that can be had now, within the container's limit if there is one.
pub(crate) fn available_memory() -> u64 {
    /// Assumed where the system does not say.
    const FALLBACK: u64 = 2 << 30;
    let Ok(system) = System::new_with_specifics(with_memory()) else { return FALLBACK };
    let container =
        system.cgroup_limits().map(|limits| limits.total_memory.saturating_sub(limits.rss));
    system.available_memory().min(container.unwrap_or(u64::MAX))
}

/// The most bytes that this process has had resident, where the system tells.
pub(crate) fn peak_memory() -> Option<u64> {
    let status = std::fs::read_to_string("/proc/self/status").ok()?;
    let line = status.lines().find_map(|line| line.strip_prefix("VmHWM:"))?;
    Some(line.split_whitespace().next()?.parse::<u64>().ok()? * 1024)
}
