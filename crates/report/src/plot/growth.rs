//! Growth against size.

use std::collections::HashSet;

use indexmap::IndexMap;

use super::axis::Axis;
use super::chart::{Chart, Style};
use super::jobs::{field, is_finished, setting};
use crate::svg::{Point, extent};
use crate::{Job, value};

/// Numbers that name an instance and say nothing of its size.
const NAMES: [&str; 3] = ["random", "seed", "instance"];
/// Times that are all below this are mostly noise.
const LEAST_SECONDS: f64 = 0.02;
/// A measure gets a log axis if its greatest value is more than ten to this power times its least.
const LINEAR_DECADES: f64 = 1.5;

const MEASURES: [(&str, &str); 10] = [
    ("states", "States"),
    ("eccentricity", "Eccentricity"),
    ("diameter", "Diameter"),
    ("length", "Length"),
    ("lower_bound", "Lower bound"),
    ("nodes", "Nodes"),
    ("suboptimal", "Suboptimal solutions"),
    ("max_excess", "Worst excess"),
    ("positions_checked", "Positions checked"),
    ("seconds", "Time"),
];

pub fn charts(jobs: &[Job]) -> Vec<Chart> {
    let Some(size) = size_key(jobs) else { return Vec::new() };
    let is_bounds = jobs.iter().any(|job| job.command.first().is_some_and(|task| task == "bounds"));
    // Elsewhere a lower bound mostly repeats the length or the diameter.
    let measures = MEASURES.iter().filter(|measure| is_bounds || measure.0 != "lower_bound");
    measures.filter_map(|(key, title)| chart(jobs, size, key, title)).collect()
}

/// The swept key with the most numeric values.
fn size_key(jobs: &[Job]) -> Option<&str> {
    let mut values: IndexMap<&str, HashSet<String>> = IndexMap::new();
    for (key, value) in jobs.iter().flat_map(|job| &job.sweep) {
        if value::is_number(value) && !NAMES.contains(&key.as_str()) {
            values.entry(key).or_default().insert(value::text(value));
        }
    }
    values
        .into_iter()
        .filter(|(_, values)| values.len() > 1)
        .max_by_key(|(_, values)| values.len())
        .map(|(key, _)| key)
}

fn chart(jobs: &[Job], size: &str, key: &str, title: &str) -> Option<Chart> {
    let measured = || jobs.iter().filter(|job| is_finished(job)).filter_map(|job| field(job, key));
    let (low, high) = extent(measured().filter_map(value::log10));
    let is_log = high - low > LINEAR_DECADES || high > 15.0;
    let height = if is_log { value::log10 } else { value::number };
    let mut series: IndexMap<String, Vec<Point>> = IndexMap::new();
    let (mut zeros, mut unfinished) = (0, 0);
    for job in jobs {
        if !is_finished(job) {
            unfinished += 1;
            continue;
        }
        let (Some(x), Some(y)) = (job.sweep.get(size).and_then(value::number), field(job, key))
        else {
            continue;
        };
        match height(y) {
            Some(y) => series.entry(setting(job, |other| other != size)).or_default().push((x, y)),
            None => zeros += usize::from(y.is_number()),
        }
    }
    let varies = |points: &Vec<Point>| points.iter().any(|point| point.1 != points[0].1);
    if !series.values().any(varies) || (key == "seconds" && high < LEAST_SECONDS.log10()) {
        return None;
    }
    for points in series.values_mut() {
        points.sort_by(|a, b| a.0.total_cmp(&b.0));
    }
    let notes = [(zeros, "with the value 0"), (unfinished, "that did not finish")]
        .into_iter()
        .filter(|&(count, _)| count > 0)
        .map(|(count, why)| format!("Not shown: {} {why}.", value::counted(count, "job")));
    Some(Chart {
        name: format!("growth-{key}"),
        title: format!("{title} against {size}"),
        x: Axis::new(size, false),
        y: Axis::new(key, is_log),
        style: Style::Lines,
        series: series.into_iter().collect(),
        notes: notes.collect(),
    })
}
