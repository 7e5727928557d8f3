//! `bfs --plan`: what a search would need, without running it.

use antipode_search::Budget;
use antipode_search::bfs::{Engine, Forecast, Options, Refusal};
use antipode_search::wording::counted;

use crate::error::{Ability, Error};
use crate::family::{Position, Space};
use crate::limits::{format_bytes, format_log10, format_resident, resident};
use crate::outcome::{answer, grouped};
use crate::report::Report;

/// What a disk and a machine's network link are taken to carry, in bytes a second.
const LINK_RATE: f64 = 1e9;

answer! {
    /// What a search would need. These are estimates, and sizes are in bytes.
    struct Needs {
        /// The engine that it is for.
        engine: String,
        /// The machines that it was planned for.
        machines: usize,
        /// The threads of each.
        threads: usize,
        /// The blocks of states, or on the frontier engine the most buckets of a layer.
        blocks: u64,
        /// The logarithm of an upper bound on the states, or on the frontier engine of an estimate.
        log10_states: f64,
        /// Whether it fits.
        feasible: bool,
        /// Whether it does so only with its blocks packed.
        packed: bool,
        /// The memory of each machine.
        memory: u64,
        /// Its scratch files.
        disk: u64,
        /// What it writes to them and reads back.
        disk_traffic: u64,
        /// Its checkpoint, at most.
        checkpoint: u64,
        /// What the machines send.
        network_traffic: u64,
        /// The time that it computes.
        seconds: f64,
        /// The most that it waits for the disk and the network.
        waiting_seconds: f64,
    }
}

fn format_seconds(seconds: f64) -> String {
    let units = [(86_400.0, "days"), (3600.0, "hours"), (60.0, "minutes")];
    let (length, unit) =
        units.into_iter().find(|&(length, _)| seconds >= 2.0 * length).unwrap_or((1.0, "seconds"));
    format!("{:.1} {unit}", seconds / length)
}

fn on_blocks(
    space: &dyn Space,
    start: &Position,
    use_symmetry: bool,
    machines: usize,
    budget: &Budget,
) -> Result<Forecast, Error> {
    space.forecast(start, use_symmetry, machines, budget).map_err(|refusal| match refusal {
        Refusal::Memory { log10_bytes } => Error::limit(format!(
            "no plan for up to {} states: the search needs at least {}, and its tables, which every machine holds, cannot be built in this memory; try --max-depth",
            format_log10(space.size().log10_states.unwrap_or_default()),
            format_resident(log10_bytes)
        )),
        Refusal::Stopped(stop) => stop.into(),
        _ => Error::from(Ability::Blocks).at("--plan"),
    })
}

fn on_keys(
    space: &dyn Space,
    starts: &[Position],
    options: Options,
    machines: usize,
    budget: &Budget,
) -> Result<Forecast, Error> {
    if options.max_depth.is_none() && space.size().log10_states.is_none() {
        return Err(
            Error::bad_input("the puzzle does not know its size; give --max-depth").at("--plan")
        );
    }
    let plan = space.frontier_forecast(starts, options, machines, budget);
    plan.map_err(|failure| {
        super::explain(space, failure, Ability::Packing, budget, "try more --memory")
    })
}

/// The plan of the engine that is named. Without one, it is that of the block engine if there is one.
pub(super) fn forecast(
    space: &dyn Space,
    starts: &[Position],
    options: Options,
    machines: usize,
    budget: &Budget,
) -> Result<(Needs, Report), Error> {
    let blocks = (options.engine != Some(Engine::Frontier) && starts.len() == 1)
        .then(|| on_blocks(space, &starts[0], !options.no_symmetry, machines, budget));
    let (engine, plan) = match blocks {
        Some(Ok(plan)) => (Engine::Block, plan),
        Some(Err(error)) if options.engine.is_some() || options.max_depth.is_none() => {
            return Err(error);
        }
        _ => (Engine::Frontier, on_keys(space, starts, options, machines, budget)?),
    };
    let log10_states = plan.log10_states.or(space.size().log10_states).unwrap_or_default();
    let (states, budget) = (format_log10(log10_states), budget.less(space.size().bytes));
    let (threads, size) = (rayon::current_num_threads(), |bytes: u64| format_bytes(bytes as f64));
    let is_packed = engine == Engine::Block
        && !plan.fits
        && machines == 1
        && plan.least_memory <= budget.memory();
    let waiting = (plan.disk_traffic + plan.network_traffic) as f64 / LINK_RATE / machines as f64;
    let computing = plan.core_seconds / (machines * threads) as f64;
    let (memory, limit) = (resident(plan.memory), resident(budget.memory()));

    let mut report = Report::new(true);
    report.say(format!(
        "{}. Machines: {machines}, each with {} and {}.",
        match engine {
            Engine::Block =>
                format!("Up to {states} states in {}", counted(grouped(plan.blocks), "block")),
            _ => format!("About {states} states, on the {engine} engine"),
        },
        counted(threads, "thread"),
        size(limit)
    ));
    report.say(match (plan.fits, is_packed) {
        (true, _) => format!("Memory:      {} on each machine", size(memory)),
        (_, true) => format!(
            "Memory:      all of it, with the blocks packed; unpacked they take {}",
            size(memory)
        ),
        _ if engine == Engine::Frontier => {
            "Memory:      too little to sort the widest layer".to_owned()
        }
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
    report.say(match engine {
        Engine::Block => {
            "These are estimates, from rates measured on other searches and another machine."
        }
        _ => "These are estimates, from how the first layers grow and how fast they were made.",
    });
    let rounded = |seconds: f64| (seconds * 1e3).round() / 1e3;
    let needs = Needs {
        engine: engine.to_string(),
        machines,
        threads,
        blocks: plan.blocks,
        log10_states,
        feasible: plan.fits || is_packed,
        packed: is_packed,
        memory: if is_packed { limit } else { memory },
        disk: plan.disk,
        disk_traffic: plan.disk_traffic,
        checkpoint: plan.checkpoint,
        network_traffic: plan.network_traffic,
        seconds: rounded(computing),
        waiting_seconds: rounded(waiting),
    };
    Ok((needs, report))
}
