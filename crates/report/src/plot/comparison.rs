//! Cactus and scatter plots of solvers, heuristics or engines that ran the same instances.

use indexmap::IndexMap;
use serde_json::Value;

use super::axis::Axis;
use super::chart::{Chart, Style};
use super::jobs::{field, is_finished, setting};
use crate::svg::Point;
use crate::{Job, value};

const RIVAL_KEYS: [&str; 5] = ["solver", "heuristic", "engine", "weight", "width"];
const MAX_SCATTERS: usize = 3;

/// For each rival, the cost of each instance that it was given; `None` if it did not finish.
type Costs = IndexMap<String, IndexMap<String, Option<f64>>>;

pub fn charts(jobs: &[Job]) -> Vec<Chart> {
    let mut charts = Vec::new();
    // Every search counts what it expands in the same way, which is not so of `nodes`.
    let work = if jobs.iter().any(|job| job.result.get("expanded").is_some_and(Value::is_number)) {
        "expanded"
    } else {
        "nodes"
    };
    let has_costs = |job: &Job| {
        [("cost", "length"), ("total_cost", "total_length")].into_iter().any(|(cost, length)| {
            job.result.get(cost).is_some_and(|cost| Some(cost) != job.result.get(length))
        })
    };
    let size = if jobs.iter().any(has_costs) { "cost" } else { "length" };
    for key in ["seconds", work, size] {
        let mut costs = costs(jobs, key);
        let measured = costs.values().filter(|runs| runs.values().any(Option::is_some)).count();
        let has_several = costs.values().any(|runs| runs.len() > 1);
        if costs.len() < 2 || !has_several || measured < if key == "seconds" { 1 } else { 2 } {
            continue;
        }
        let notes = take_logarithms(&mut costs, key);
        if key != size {
            charts.push(cactus(&costs, key, &notes));
        }
        charts.extend(
            (1..costs.len())
                .take(MAX_SCATTERS)
                .filter_map(|rival| scatter(&costs, rival, key, &notes)),
        );
    }
    charts
}

fn costs(jobs: &[Job], key: &str) -> Costs {
    let mut costs = Costs::new();
    for job in jobs {
        let rival = setting(job, |key| RIVAL_KEYS.contains(&key));
        if rival.is_empty() {
            continue;
        }
        let spec = job.command.get(1).map_or("", String::as_str);
        let instance = format!("{spec} {}", setting(job, |key| !RIVAL_KEYS.contains(&key)));
        let runs = costs.entry(rival).or_default();
        let Some(rows) = job.result.get("rows").and_then(Value::as_array) else {
            let gave_up = job.result.get("solvable").is_some_and(Value::is_null);
            runs.insert(
                instance,
                field(job, key).filter(|_| is_finished(job) && !gave_up).and_then(value::number),
            );
            continue;
        };
        // A stopped job still has rows that it finished.
        for (index, row) in rows.iter().enumerate() {
            let is_settled =
                row["stopped"].is_null() && (!row["length"].is_null() || row["solvable"] == false);
            let number = row["instance"].as_u64().unwrap_or(index as u64 + 1);
            runs.insert(
                format!("{instance} #{number}"),
                value::number(&row[key]).filter(|_| is_settled),
            );
        }
    }
    costs
}

/// A cost of zero is a success, so it is raised to fit a log axis and not dropped.
fn take_logarithms(costs: &mut Costs, key: &str) -> Vec<String> {
    let unit = if key == "seconds" { 0.001 } else { 1.0 };
    let positive =
        costs.values().flat_map(|runs| runs.values().flatten()).filter(|&&cost| cost > 0.0);
    let floor = positive.fold(unit, |least, &cost| cost.min(least));
    let mut is_raised = false;
    for cost in costs.values_mut().flat_map(|runs| runs.values_mut().flatten()) {
        is_raised |= *cost < floor;
        *cost = cost.max(floor).log10();
    }
    is_raised.then(|| format!("A value of 0 is drawn at {floor}.")).into_iter().collect()
}

fn cactus(costs: &Costs, key: &str, notes: &[String]) -> Chart {
    let series = costs.iter().map(|(rival, runs)| {
        let mut sorted: Vec<f64> = runs.values().flatten().copied().collect();
        sorted.sort_by(f64::total_cmp);
        let points: Vec<Point> =
            sorted.iter().zip(1..).map(|(&cost, rank)| (f64::from(rank), cost)).collect();
        let of =
            if points.len() < runs.len() { format!(" of {}", runs.len()) } else { String::new() };
        (format!("{rival} ({}{of})", points.len()), points)
    });
    Chart {
        name: format!("cactus-{key}"),
        title: format!("Instances finished against {key} allowed for each"),
        x: Axis::new("instances finished", false),
        y: Axis::new(key, true),
        style: Style::Lines,
        series: series.collect(),
        notes: notes.to_vec(),
    }
}

/// One rival against the first.
fn scatter(costs: &Costs, rival: usize, key: &str, notes: &[String]) -> Option<Chart> {
    let ((first, base), (second, other)) = (costs.first()?, costs.get_index(rival)?);
    let points: Vec<Point> =
        base.iter().filter_map(|(instance, &x)| Some((x?, (*other.get(instance)?)?))).collect();
    if points.iter().all(|(x, y)| x == y) {
        return None;
    }
    let mut notes = notes.to_vec();
    let finished = base.values().chain(other.values()).flatten().count();
    if finished > 2 * points.len() {
        let alone = value::counted(finished - 2 * points.len(), "instance");
        notes.push(format!("Not shown: {alone} that only one of the two finished."));
    }
    Some(Chart {
        name: format!("scatter-{key}-{}", rival + 1),
        title: format!("{second} against {first}: {key}"),
        x: Axis::new(&format!("{key}, {first}"), true),
        y: Axis::new(&format!("{key}, {second}"), true),
        style: Style::Scatter,
        series: vec![(String::new(), points)],
        notes,
    })
}
