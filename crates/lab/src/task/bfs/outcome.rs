//! The report of `bfs`.

use std::time::Duration;

use antipode_search::bfs::{self, Census, End};
use antipode_search::wording::counted;
use antipode_search::{Budget, Puzzle};

use super::FIELDS;
use crate::error::{Error, Status};
use crate::limits::{format_bytes, resident};
use crate::report::{LongList, Report, grouped, integer};

/// What is spent on the first layers of a search that is refused.
const GLIMPSE_BYTES: u64 = 2 << 20;
const GLIMPSE_TIME: Duration = Duration::from_millis(100);

fn layer_table(counts: Vec<u64>) -> LongList {
    let depths = counts.len().to_string().len().max("depth".len());
    let width = grouped(counts.iter().sum::<u64>()).len().max("states".len());
    let line = move |[depth, states, total]: [&str; 3]| {
        format!("{depth:>depths$}  {states:>width$}  {total:>width$}\n")
    };
    let list = LongList::new("layers", move |as_json| {
        let mut total = 0;
        let rows = counts.into_iter().enumerate().map(move |(depth, count)| {
            total += count;
            match as_json {
                true => integer(count).to_string(),
                false => line([&depth.to_string(), &grouped(count), &grouped(total)]),
            }
        });
        let text = |text: String| (!as_json).then_some(text).into_iter();
        text(line(["depth", "states", "total"])).chain(rows).chain(text("\n".into())).map(Ok)
    });
    list.divisible("layer")
}

fn say_incomplete(report: &mut Report, states: u64, depth: usize, engine: &str) {
    let states = counted(grouped(states), "state");
    report.say(format!("{states} up to depth {depth}, by the {engine} engine."));
    report.say("The search is incomplete, so the eccentricity is not known.");
}

/// The report of a search that was refused, with the few layers that cost nothing to count.
pub(super) fn refusal<P: Puzzle>(
    puzzle: &P,
    start: &P::State,
    max_depth: Option<u64>,
    cause: Error,
    budget: &Budget,
) -> Report {
    let glimpse = budget.clone().with_memory(budget.memory().min(GLIMPSE_BYTES));
    let layers = bfs::hash(puzzle, start, max_depth, &glimpse.with_time_limit(GLIMPSE_TIME));
    let (states, depth) = (layers.states(), layers.counts.len() - 1);
    let unknown =
        FIELDS.iter().copied().filter(|name| !["layers", "states", "engine"].contains(name));
    let mut report = Report::refusal(&unknown.collect::<Vec<_>>(), cause);
    report.list(layer_table(layers.counts));
    say_incomplete(&mut report, states, depth, "hash");
    report.set("states", integer(states));
    report.set("engine", "hash");
    report
}

pub(super) fn report<State>(
    census: Census<State>,
    graph_bytes: u64,
    from_solved: bool,
    write: impl Fn(&State) -> String,
) -> Report {
    let was_incomplete = census.checkpoint_was_incomplete;
    let Census { layers, engine, estimated_memory, resumed_from, time_saving, .. } = census;
    let (states, eccentricity) = (layers.states(), layers.eccentricity());
    let antipodes: Vec<String> = layers.antipodes.iter().map(write).collect();
    let antipode_count = eccentricity.and(layers.counts.last().copied());
    let depth = layers.counts.len() - 1;

    let mut report = Report::new(Status::Done);
    report.list(layer_table(layers.counts));
    if was_incomplete {
        report.say("The checkpoint had no checkpoint.txt, so the search started afresh.");
    }
    resumed_from
        .iter()
        .for_each(|depth| report.say(format!("Resumed from the checkpoint at depth {depth}.")));
    layers.disk.iter().for_each(|&[peak, _]| {
        report.say(format!(
            "The blocks were packed, with {} on disk.",
            if peak == 0 { "none".into() } else { format!("up to {}", format_bytes(peak as f64)) }
        ))
    });
    if let Some(count) = antipode_count {
        report
            .say(format!("{} in all, by the {engine} engine.", counted(grouped(states), "state")));
        report.say(match from_solved {
            true => format!("God's number, the eccentricity of the solved state: {depth}"),
            false => format!("Eccentricity of the start: {depth}"),
        });
        report.say(format!("States that far: {}, among them", grouped(count)));
        antipodes.iter().for_each(|state| report.say(format!("  {state}")));
    } else {
        say_incomplete(&mut report, states, depth, &engine.to_string());
    }
    report.set("states", integer(states));
    report.set("complete", eccentricity.is_some());
    report.set("eccentricity", eccentricity);
    report.set("antipode_count", antipode_count.map(integer));
    report.set("antipodes", antipodes);
    report.set("engine", engine.to_string());
    report.set("estimated_memory", estimated_memory.map(|bytes| resident(bytes + graph_bytes)));
    report.set("block_traffic", layers.traffic.map(integer));
    report.set("resumed_from_depth", resumed_from);
    report.set(
        "checkpoint_seconds",
        (!time_saving.is_zero()).then(|| time_saving.as_millis() as f64 / 1e3),
    );
    report.set("scratch_bytes", layers.disk.map(|[peak, _]| integer(peak)));
    report.set("disk_traffic", layers.disk.map(|[_, traffic]| integer(traffic)));
    report.set("network_traffic", layers.network_traffic.map(integer));
    report.set_stopped(if let End::Stopped(stop) = layers.end { Some(stop.into()) } else { None });
    report
}
