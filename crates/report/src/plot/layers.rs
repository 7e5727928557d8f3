//! Histograms of the states at each distance.

use serde_json::Value;

use super::axis::Axis;
use super::chart::{Chart, Style};
use crate::svg::extent;
use crate::{Job, value};

const MAX_CHARTS: usize = 6;
const MAX_BARS: usize = 140;

/// Histograms for the searches with the most states, in the table's order.
pub fn charts(jobs: &[Job]) -> Vec<Chart> {
    let mut searches: Vec<(usize, f64)> = jobs
        .iter()
        .enumerate()
        .filter_map(|(index, job)| Some((index, layers(job)?.iter().sum())))
        .collect();
    if searches.len() > MAX_CHARTS {
        searches.select_nth_unstable_by(MAX_CHARTS, |a, b| b.1.total_cmp(&a.1).then(a.0.cmp(&b.0)));
        searches.truncate(MAX_CHARTS);
        searches.sort_by_key(|search| search.0);
    }
    searches.into_iter().filter_map(|(index, _)| chart(index, &jobs[index])).collect()
}

fn layers(job: &Job) -> Option<Vec<f64>> {
    let layers = job.result.get("layers")?.as_array().filter(|layers| !layers.is_empty())?;
    layers.iter().map(|layer| value::number(layer).filter(|&count| count >= 0.0)).collect()
}

fn chart(index: usize, job: &Job) -> Option<Chart> {
    let layers = layers(job)?;
    let width = layers.len().div_ceil(MAX_BARS);
    // A mean keeps the last bin, which may be narrower, comparable with the others.
    let means: Vec<f64> =
        layers.chunks(width).map(|bin| bin.iter().sum::<f64>() / bin.len() as f64).collect();
    let (low, high) = extent(means.iter().copied());
    let is_log = low >= 1.0 && width == 1 && high > 1000.0 * low;
    let bars = means.iter().enumerate().map(|(bin, &mean)| {
        ((bin * width) as f64 + (width - 1) as f64 / 2.0, if is_log { mean.log10() } else { mean })
    });
    let mut notes = Vec::new();
    if width > 1 {
        notes.push(format!(
            "Each bar is the mean of up to {width} layers, of {} in all.",
            layers.len()
        ));
    }
    if job.result.get("complete") == Some(&Value::Bool(false)) {
        notes.push("The search is incomplete: more layers may follow.".to_owned());
    }
    let subject = job.command.get(1..).unwrap_or_default().join(" ");
    Some(Chart {
        name: format!("layers-{}", index + 1),
        title: format!("Layers of {subject}"),
        x: Axis::new("distance", false),
        y: Axis::new("states", is_log),
        style: Style::Bars(width as f64),
        series: vec![(String::new(), bars.collect())],
        notes,
    })
}
