//! Growth against size.

use std::collections::HashSet;

use indexmap::IndexMap;

use super::axis::Axis;
use super::chart::{Chart, Style};
use super::jobs::{field, is_finished, setting};
use crate::svg::Point;
use crate::{Job, value};

/// Numbers that name an instance and say nothing of its size.
const NAMES: [&str; 3] = ["random", "seed", "instance"];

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
    let is_log = jobs.iter().filter_map(|job| value::number(job.sweep.get(size)?)).all(|x| x > 0.0);
    let place = if is_log { value::log10 } else { value::number };
    let mut series: IndexMap<String, Vec<Point>> = IndexMap::new();
    let (mut zeros, mut unfinished) = (0, 0);
    for job in jobs {
        if !is_finished(job) {
            unfinished += 1;
            continue;
        }
        let (Some(x), Some(y)) = (job.sweep.get(size).and_then(place), field(job, key)) else {
            continue;
        };
        match value::log10(y) {
            Some(y) => series.entry(setting(job, |other| other != size)).or_default().push((x, y)),
            None => zeros += usize::from(y.is_number()),
        }
    }
    if series.values().all(|points| points.len() < 2) {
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
        x: Axis::new(size, is_log),
        y: Axis::new(key, true),
        style: Style::Lines,
        series: series.into_iter().collect(),
        notes: notes.collect(),
    })
}
