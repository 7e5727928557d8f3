//! The answer of `bfs`.

use std::rc::Rc;
use std::time::Duration;

use antipode_search::Budget;
use antipode_search::bfs::{Census, End, Engine};
use antipode_search::wording::counted;

use super::plan::Needs;
use crate::error::Error;
use crate::family::{Position, Problem, Space};
use crate::limits::{format_bytes, resident};
use crate::outcome::{answer, grouped};
use crate::report::{Outcome, Report};

/// What is spent on the first layers of a search that is refused.
const GLIMPSE_BYTES: u64 = 2 << 20;
const GLIMPSE_TIME: Duration = Duration::from_millis(100);

answer! {
    /// What `bfs` found.
    struct BfsAnswer {
        /// The states at each distance from the start.
        layers: Rc<Vec<u64>>,
        /// Their sum.
        states: Option<u64>,
        /// Whether those are all that the start reaches.
        complete: bool,
        /// The greatest distance from the start, if the search is complete.
        eccentricity: Option<u64>,
        /// How many states are that far.
        antipode_count: Option<u64>,
        /// A few of them.
        antipodes: Vec<String>,
        /// The engine that counted them.
        engine: Option<String>,
        /// The bytes that it was planned to take.
        estimated_memory: Option<u64>,
        /// The bytes of blocks that it read and wrote.
        block_traffic: Option<u64>,
        /// The depth of the checkpoint that it went on from.
        resumed_from_depth: Option<u64>,
        /// The time that saving checkpoints took.
        checkpoint_seconds: Option<f64>,
        /// The most bytes that it had on disk.
        scratch_bytes: Option<u64>,
        /// The bytes that it wrote there and read back.
        disk_traffic: Option<u64>,
        /// The bytes that its workers sent.
        network_traffic: Option<u64>,
        /// With `plan`, what the search would need.
        #[serde(skip_serializing_if = "Option::is_none")]
        plan: Option<Needs>,
    }
}

/// An answer with only the layers, and a report that begins with their table.
fn tabulate(counts: Vec<u64>, engine: Engine) -> (BfsAnswer, Report) {
    let (layers, mut report) = (Rc::new(counts), Report::new(true));
    let (states, counts, mut total) = (layers.iter().sum::<u64>(), layers.clone(), 0);
    let depths = layers.len().to_string().len().max("depth".len());
    let width = grouped(states).len().max("states".len());
    let line = move |[depth, states, total]: [&str; 3]| {
        format!("{depth:>depths$}  {states:>width$}  {total:>width$}\n")
    };
    let rows = (0..layers.len()).map(move |depth| {
        total += counts[depth];
        Ok(line([&depth.to_string(), &grouped(counts[depth]), &grouped(total)]))
    });
    let rows = report.stream(Some("layer"), rows).until_error();
    report.say_lazily(
        [line(["depth", "states", "total"])].into_iter().chain(rows).chain(["\n".into()]),
    );
    (
        BfsAnswer {
            layers,
            states: Some(states),
            engine: Some(engine.to_string()),
            ..Default::default()
        },
        report,
    )
}

fn states(found: &BfsAnswer) -> String {
    counted(grouped(found.states.unwrap_or_default()), "state")
}

fn say_incomplete(report: &mut Report, found: &BfsAnswer, engine: Engine) {
    report.say(format!(
        "{} up to depth {}, by the {engine} engine.",
        states(found),
        found.layers.len() - 1
    ));
    report.say("The search is incomplete, so the eccentricity is not known.");
}

/// The outcome of a search that was refused, with the few layers that cost nothing to count.
pub(super) fn refusal(
    space: &dyn Space,
    start: &Position,
    max_depth: Option<u64>,
    cause: Error,
    budget: &Budget,
) -> Outcome<BfsAnswer> {
    let bytes = budget.less(space.size().bytes).memory().min(GLIMPSE_BYTES);
    let glimpse = budget.clone().with_memory(bytes).with_time_limit(GLIMPSE_TIME);
    let (found, mut report) =
        tabulate(space.first_layers(start, max_depth, &glimpse), Engine::Hash);
    say_incomplete(&mut report, &found, Engine::Hash);
    report.stopped(Some(cause)).with(found)
}

pub(super) fn tell(
    problem: &Problem,
    start: &Position,
    census: Census<Position>,
    graph_bytes: u64,
) -> Outcome<BfsAnswer> {
    let Census { layers, engine, estimated_memory, resumed_from, time_saving, .. } = census;
    let eccentricity = layers.eccentricity();
    let (counted, mut report) = tabulate(layers.counts, engine);
    let found = BfsAnswer {
        complete: eccentricity.is_some(),
        eccentricity,
        antipode_count: eccentricity.and(counted.layers.last().copied()),
        antipodes: layers.antipodes.iter().map(|state| problem.rules.write(state)).collect(),
        estimated_memory: estimated_memory.map(|bytes| resident(bytes + graph_bytes)),
        block_traffic: layers.traffic,
        resumed_from_depth: resumed_from,
        checkpoint_seconds: (!time_saving.is_zero()).then(|| time_saving.as_millis() as f64 / 1e3),
        scratch_bytes: layers.disk.map(|[peak, _]| peak),
        disk_traffic: layers.disk.map(|[_, traffic]| traffic),
        network_traffic: layers.network_traffic,
        ..counted
    };
    if census.checkpoint_was_incomplete {
        report.say("The checkpoint had no checkpoint.txt, so the search started afresh.");
    }
    report.say_all(
        resumed_from.map(|depth| format!("Resumed from the checkpoint at depth {depth}.")),
    );
    report.say_all(found.scratch_bytes.map(|peak| match peak {
        0 => "The blocks were packed, with none on disk.".to_owned(),
        _ => format!("The blocks were packed, with up to {} on disk.", format_bytes(peak as f64)),
    }));
    if let Some((depth, count)) = eccentricity.zip(found.antipode_count) {
        report.say(format!("{} in all, by the {engine} engine.", states(&found)));
        // A puzzle that has a start has no God's number.
        report.say(
            match problem.offers.start.is_none() && problem.is_goal(start, &problem.own_goals()) {
                true => format!("God's number, the eccentricity of the solved state: {depth}"),
                false => format!("Eccentricity of the start: {depth}"),
            },
        );
        report.say(format!("States that far: {}, among them", grouped(count)));
        report.say_all(found.antipodes.iter().map(|state| format!("  {state}")));
    } else {
        say_incomplete(&mut report, &found, engine);
    }
    report.stopped(if let End::Stopped(stop) = layers.end { Some(stop) } else { None }).with(found)
}
