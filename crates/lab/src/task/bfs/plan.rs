//! `bfs --plan`: what a search would need, without running it.

use antipode_search::Budget;
use antipode_search::bfs::{self, Refusal, Tiered};
use antipode_search::wording::counted;
use serde_json::json;

use crate::error::{Error, Status};
use crate::limits::{format_bytes, format_log10, format_resident, resident};
use crate::report::{Report, grouped, integer};

/// What a disk and a machine's network link are taken to carry, in bytes a second.
const LINK_RATE: f64 = 1e9;

fn format_seconds(seconds: f64) -> String {
    let units = [(86_400.0, "days"), (3600.0, "hours"), (60.0, "minutes")];
    let (length, unit) =
        units.into_iter().find(|&(length, _)| seconds >= 2.0 * length).unwrap_or((1.0, "seconds"));
    format!("{:.1} {unit}", seconds / length)
}

pub(super) fn report<P: Tiered>(
    graph: &P,
    start: &P::State,
    use_symmetry: bool,
    machines: usize,
    budget: &Budget,
) -> Result<Report, Error> {
    let states = format_log10(graph.log10_states());
    let plan = bfs::forecast(graph, start, use_symmetry, machines, budget).map_err(|refusal| match refusal {
        Refusal::Memory { log10_bytes } => Error::limit(format!(
            "no plan for up to {states} states: the search needs at least {}, and its tables, which every machine holds, cannot be built in this memory",
            format_resident(log10_bytes)
        )),
        Refusal::Stopped(stop) => stop.into(),
        _ => Error::bad_input("--plan is for the block engine, which does not take this puzzle"),
    })?;
    let (threads, size) = (rayon::current_num_threads(), |bytes: u64| format_bytes(bytes as f64));
    let is_packed = !plan.fits && machines == 1 && plan.least_memory <= budget.memory();
    let waiting = (plan.disk_traffic + plan.network_traffic) as f64 / LINK_RATE / machines as f64;
    let computing = plan.core_seconds / (machines * threads) as f64;
    let (memory, limit) = (resident(plan.memory), resident(budget.memory()));

    let mut report = Report::new(Status::Done);
    report.say(format!(
        "Up to {states} states in {}. Machines: {machines}, each with {} and {}.",
        counted(grouped(plan.blocks), "block"),
        counted(threads, "thread"),
        size(limit)
    ));
    report.say(match (plan.fits, is_packed) {
        (true, _) => format!("Memory:      {} on each machine", size(memory)),
        (_, true) => format!(
            "Memory:      all of it, with the blocks packed; unpacked they take {}",
            size(memory)
        ),
        _ if machines == 1 => format!(
            "Memory:      too little; it takes {}, or {} with the blocks packed",
            size(memory),
            size(resident(plan.least_memory))
        ),
        _ => format!("Memory:      too little; it takes {} on each machine", size(memory)),
    });
    let or_none = |bytes: u64, text: String| if bytes == 0 { "none".to_owned() } else { text };
    report.say(format!(
        "Disk:        {}",
        or_none(
            plan.disk,
            format!(
                "{} of scratch files, and {} written and read",
                size(plan.disk),
                size(plan.disk_traffic)
            )
        )
    ));
    report.say(format!(
        "Checkpoint:  up to {}, and twice that while it is replaced",
        size(plan.checkpoint)
    ));
    report.say(format!(
        "Network:     {}",
        or_none(plan.network_traffic, format!("{} in all", size(plan.network_traffic)))
    ));
    let wait = if waiting > 0.0 {
        format!(", and up to {} more at 1 GB/s of disk or network", format_seconds(waiting))
    } else {
        String::new()
    };
    report.say(format!("Time:        about {}{wait}", format_seconds(computing)));
    report.say("These are estimates, from rates measured on other searches and another machine.");
    let rounded = |seconds: f64| (seconds * 1e3).round() / 1e3;
    let facts = json!({
        "machines": machines, "threads": threads, "blocks": plan.blocks, "log10_states": graph.log10_states(),
        "feasible": plan.fits || is_packed, "packed": is_packed, "memory": integer(if is_packed { limit } else { memory }),
        "disk": integer(plan.disk), "disk_traffic": integer(plan.disk_traffic), "checkpoint": integer(plan.checkpoint),
        "network_traffic": integer(plan.network_traffic), "seconds": rounded(computing), "waiting_seconds": rounded(waiting),
    });
    report.set("plan", facts);
    report.set_stopped(None);
    Ok(report)
}
