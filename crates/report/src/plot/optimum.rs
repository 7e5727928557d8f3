//! A solver's lengths against the optimum.

use indexmap::IndexMap;

use super::axis::Axis;
use super::chart::{Chart, Style};
use super::jobs::is_finished;
use crate::svg::{Point, extent};
use crate::{Job, value};

pub fn charts(jobs: &[Job]) -> Vec<Chart> {
    let mut series: IndexMap<String, Vec<Point>> = IndexMap::new();
    for job in jobs.iter().filter(|job| is_finished(job)) {
        if let Some(means) = means(job) {
            series.entry(solver(job).to_owned()).or_default().push(means);
        }
    }
    if series.values().flatten().all(|(optimum, length)| optimum == length) {
        return Vec::new();
    }
    let (low, high) = extent(series.values().flatten().flat_map(|&(x, y)| [x, y]));
    let is_log = low > 0.0 && high > 30.0 * low;
    let excess = excess(&series);
    if is_log {
        series.values_mut().flatten().for_each(|point| *point = (point.0.log10(), point.1.log10()));
    }
    let lengths = Chart {
        name: "optimum".to_owned(),
        title: "Solver against optimum".to_owned(),
        x: Axis::new("mean optimal length", is_log),
        y: Axis::new("mean solver length", is_log),
        style: Style::Scatter,
        series: series.into_iter().collect(),
        notes: vec!["A point for each job. An optimal solver lies on the dashed line.".to_owned()],
    };
    [lengths].into_iter().chain(excess).collect()
}

/// A loss of one per cent, such as the greedy rule's, cannot be told from the diagonal.
fn excess(means: &IndexMap<String, Vec<Point>>) -> Option<Chart> {
    let percentages = |(solver, points): (&String, &Vec<Point>)| {
        let points = points.iter().filter(|point| point.0 > 1e-9);
        let mut points: Vec<Point> =
            points.map(|&(x, y)| (x.log10(), 100.0 * (y - x) / x)).collect();
        points.sort_by(|a, b| a.0.total_cmp(&b.0));
        (solver.clone(), points)
    };
    let series: Vec<_> = means.iter().map(percentages).collect();
    series.iter().flat_map(|series| &series.1).any(|point| point.1 > 0.0).then(|| Chart {
        name: "excess".to_owned(),
        title: "Moves beyond the optimum".to_owned(),
        x: Axis::new("mean optimal length", true),
        y: Axis::new("extra moves, %", false),
        style: Style::Lines,
        series,
        notes: Vec::new(),
    })
}

fn means(job: &Job) -> Option<Point> {
    let get = |key| value::number(job.result.get(key)?);
    let instances = get("instances").filter(|&count| count >= 1.0)?;
    Some((get("total_optimum")? / instances, get("total_length")? / instances))
}

fn solver(job: &Job) -> &str {
    let named = |word| {
        ["--solver=", "--command="].iter().find_map(|option| str::strip_prefix(word, option))
    };
    job.command.iter().find_map(|word| named(word)).unwrap_or_default()
}
