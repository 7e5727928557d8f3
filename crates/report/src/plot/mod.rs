//! Chooses the plots that a section's results support.

mod axis;
mod chart;
mod contest;
mod growth;
mod layers;
mod optimum;

use serde_json::Value;

use crate::{Job, Section, Study, svg, value};
use chart::Chart;

/// Every plot of the page, as a file name and a standalone SVG.
///
/// A name holds only lower-case ASCII letters, digits and hyphens before its `.svg`. It begins with
/// the section's number, and is unique in the study.
pub fn plots(study: &Study) -> Vec<(String, String)> {
    let mut files = Vec::new();
    for (index, section) in study.sections.iter().enumerate() {
        for chart in charts(section) {
            let title: String = section.title.chars().take(40).collect();
            let name = format!("{:02} {title} {}", index + 1, chart.name).to_ascii_lowercase();
            let words: Vec<_> = name
                .split(|c: char| !c.is_ascii_alphanumeric())
                .filter(|word| !word.is_empty())
                .collect();
            files.push((words.join("-") + ".svg", svg::finish(chart.draw())));
        }
    }
    files
}

pub(crate) fn charts(section: &Section) -> Vec<Chart> {
    let kinds = [optimum::charts, growth::charts, contest::charts, layers::charts];
    kinds.iter().flat_map(|kind| kind(&section.jobs)).collect()
}

/// A stopped job's counts and time would pass for those of a small problem.
fn is_finished(job: &Job) -> bool {
    let status = job.cells.get("status").and_then(Value::as_str);
    !job.result.is_empty() && status.is_none_or(|status| matches!(status, "ok" | "unmet"))
}

/// The row comes first, since its `seconds` is the median of the repeats.
fn field<'a>(job: &'a Job, key: &str) -> Option<&'a Value> {
    let cell = job.cells.get(key).filter(|_| !job.sweep.contains_key(key));
    cell.or_else(|| job.result.get(key))
}

/// The job's values of some of the swept keys, such as `bulk, n=4`.
fn setting(job: &Job, is_wanted: impl Fn(&str) -> bool) -> String {
    let part = |(key, value): (&String, &Value)| match value {
        Value::String(name) if !value::is_number(value) => name.clone(),
        _ => format!("{key}={}", value::text(value)),
    };
    job.sweep.iter().filter(|(key, _)| is_wanted(key)).map(part).collect::<Vec<_>>().join(", ")
}
