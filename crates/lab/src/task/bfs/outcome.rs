//! The answer of `bfs`.

use std::rc::Rc;
use std::time::Duration;

use antipode_search::bfs::{Census, End, Engine};
use antipode_search::wording::counted;
use antipode_search::{Budget, Stop};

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
        /// With `by_cost`, in their place: each least cost that occurs, and its states.
        #[serde(skip_serializing_if = "Option::is_none")]
        costs: Option<Rc<Vec<[u64; 2]>>>,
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

/// What a search counts from, which decides what its last depth is called.
#[derive(Clone, Copy)]
pub(super) enum Origin {
    Start,
    Solved,
    /// Against the moves.
    Goals,
}

impl Origin {
    pub(super) fn of(problem: &Problem, given: &[Position]) -> Self {
        let is_solved = |start| problem.is_goal(start, &problem.own_goals());
        match (&problem.offers.reversed, given) {
            (Some(_), []) => Origin::Goals,
            // A puzzle that has a start has no God's number.
            (None, [] | [_]) if problem.offers.start.is_none() && given.iter().all(is_solved) => {
                Origin::Solved
            }
            _ => Origin::Start,
        }
    }
}

/// A report that begins with a table of so many rows, each a depth or a cost and its states.
pub(super) fn table(
    heading: &str,
    rows: usize,
    row: impl Fn(usize) -> [u64; 2] + 'static,
) -> Report {
    let (mut report, mut total) = (Report::new(true), 0);
    let last = rows.checked_sub(1).map_or(0, |last| row(last)[0]);
    let keys = last.to_string().len().max(heading.len());
    let width =
        grouped((0..rows).map(|index| row(index)[1]).sum::<u64>()).len().max("states".len());
    let line = move |[key, states, total]: [&str; 3]| {
        format!("{key:>keys$}  {states:>width$}  {total:>width$}\n")
    };
    let rows = (0..rows).map(row).map(move |[key, states]| {
        total += states;
        Ok(line([&key.to_string(), &grouped(states), &grouped(total)]))
    });
    let rows = report.stream(Some("layer"), rows).until_error();
    report.say_lazily(
        [line([heading, "states", "total"])].into_iter().chain(rows).chain(["\n".into()]),
    );
    report
}

/// An answer with only the layers, and a report that begins with their table.
fn tabulate(counts: Vec<u64>, engine: Engine) -> (BfsAnswer, Report) {
    let layers = Rc::new(counts);
    let (states, counts) = (layers.iter().sum::<u64>(), layers.clone());
    let report = table("depth", layers.len(), move |depth| [depth as u64, counts[depth]]);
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
    starts: &[Position],
    max_depth: Option<u64>,
    cause: Error,
    budget: &Budget,
) -> Outcome<BfsAnswer> {
    let bytes = budget.less(space.size().bytes).memory().min(GLIMPSE_BYTES);
    let glimpse = budget.clone().with_memory(bytes).with_time_limit(GLIMPSE_TIME);
    let (found, mut report) =
        tabulate(space.first_layers(starts, max_depth, &glimpse), Engine::Hash);
    say_incomplete(&mut report, &found, Engine::Hash);
    report.stopped(Some(cause)).with(found)
}

pub(super) fn tell(
    problem: &Problem,
    origin: Origin,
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
        _ if engine == Engine::Frontier => {
            format!("Up to {} lay on disk.", format_bytes(peak as f64))
        }
        0 => "The blocks were packed, with none on disk.".to_owned(),
        _ => format!("The blocks were packed, with up to {} on disk.", format_bytes(peak as f64)),
    }));
    if let Some((depth, count)) = eccentricity.zip(found.antipode_count) {
        report.say(format!("{} in all, by the {engine} engine.", states(&found)));
        report.say(match origin {
            Origin::Solved => {
                format!("God's number, the eccentricity of the solved state: {depth}")
            }
            Origin::Goals => format!("The most moves that a state needs to reach a goal: {depth}"),
            Origin::Start => format!("Eccentricity of the start: {depth}"),
        });
        report.say(format!("States that far: {}, among them", grouped(count)));
        report.say_all(found.antipodes.iter().map(|state| format!("  {state}")));
    } else {
        say_incomplete(&mut report, &found, engine);
    }
    let cause = match layers.end {
        End::Stopped(Stop::Disk { needed }) if engine == Engine::Frontier => {
            Some(Error::disk_full(needed))
        }
        End::Stopped(stop) => Some(stop.into()),
        _ => None,
    };
    report.stopped(cause).with(found)
}
