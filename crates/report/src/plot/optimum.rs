//! A solver's lengths against the optimum.

use indexmap::IndexMap;

use super::axis::Axis;
use super::chart::{Chart, Style};
use super::is_finished;
use crate::svg::{Point, extent};
use crate::{Job, value};

pub fn charts(jobs: &[Job]) -> Vec<Chart> {
    let mut series: IndexMap<String, Vec<Point>> = IndexMap::new();
    for job in jobs.iter().filter(|job| is_finished(job)) {
        if let Some(means) = means(job) {
            series.entry(solver(job).to_owned()).or_default().push(means);
        }
    }
    if series.is_empty() {
        return Vec::new();
    }
    let (low, high) = extent(series.values().flatten().flat_map(|&(x, y)| [x, y]));
    let is_log = low > 0.0 && high > 30.0 * low;
    if is_log {
        series.values_mut().flatten().for_each(|point| *point = (point.0.log10(), point.1.log10()));
    }
    vec![Chart {
        name: "optimum".to_owned(),
        title: "Solver against optimum".to_owned(),
        x: Axis::new("mean optimal length", is_log),
        y: Axis::new("mean solver length", is_log),
        style: Style::Scatter,
        series: series.into_iter().collect(),
        notes: vec!["A point for each job. An optimal solver lies on the dashed line.".to_owned()],
    }]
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
