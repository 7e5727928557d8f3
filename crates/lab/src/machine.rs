//! What this machine has, and what this process has used.

use std::sync::OnceLock;

use serde::{Deserialize, Serialize};
use sysinfo::{
    CpuRefreshKind, MemoryRefreshKind, ProcessRefreshKind, ProcessesToUpdate, RefreshKind, System,
};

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
    static CORES: OnceLock<usize> = OnceLock::new();
    *CORES.get_or_init(|| std::thread::available_parallelism().map_or(1, usize::from))
}

/// The bytes that this process can have now: within the machine's memory, its control group and
/// those above it, and its Slurm job. `None` if the system does not say.
pub(crate) fn available_memory() -> Option<u64> {
    let granted = slurm_memory(|name| std::env::var(name).ok());
    let Ok(mut system) = System::new_with_specifics(with_memory()) else { return granted };
    let own_group = sysinfo::get_current_pid().ok().and_then(|own| {
        let facts = ProcessRefreshKind::nothing().without_tasks();
        let _ = system.refresh_processes_specifics(ProcessesToUpdate::Some(&[own]), false, facts);
        system.process(own)?.cgroup_limits()
    });
    let group = own_group.or_else(|| system.cgroup_limits());
    let in_group = group.map(|limits| limits.total_memory.saturating_sub(limits.rss));
    [Some(system.available_memory()), in_group, granted].into_iter().flatten().min()
}

/// What Slurm has granted on this machine. It does not always fence a job in.
fn slurm_memory(variable: impl Fn(&str) -> Option<String>) -> Option<u64> {
    // Zero stands for all the memory of the machine.
    let number = |name: &str| variable(name)?.trim().parse::<u64>().ok().filter(|&n| n > 0);
    let cpus = number("SLURM_CPUS_ON_NODE").or_else(|| number("SLURM_CPUS_PER_TASK")).unwrap_or(1);
    let by_cpu = number("SLURM_MEM_PER_CPU").map(|each| each.saturating_mul(cpus));
    let mebibytes = by_cpu.into_iter().chain(number("SLURM_MEM_PER_NODE")).min()?;
    Some(mebibytes.saturating_mul(1 << 20))
}

/// The most bytes that this process has had resident, where the system tells.
pub(crate) fn peak_memory() -> Option<u64> {
    Some(antipode_system::resident_and_peak_memory()?.1)
}

/// The bytes that it has resident now.
pub(crate) fn resident_memory() -> Option<u64> {
    Some(antipode_system::resident_and_peak_memory()?.0)
}
