//! Chooses the plots that a section's results support.

mod axis;
mod chart;
mod comparison;
mod growth;
mod jobs;
mod layers;
mod optimum;

use crate::{Section, Study, svg};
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

/// Whether [`plots`] could give a file this name, so that a stale one may be removed.
#[doc(hidden)]
pub fn is_plot_name(name: &str) -> bool {
    const KINDS: [&str; 6] = ["growth", "cactus", "scatter", "layers", "optimum", "excess"];
    let words: Vec<_> = name.strip_suffix(".svg").unwrap_or_default().split('-').collect();
    words[0].len() >= 2
        && words[0].bytes().all(|byte| byte.is_ascii_digit())
        && words.iter().rev().take(3).any(|word| KINDS.contains(word))
}

pub(crate) fn charts(section: &Section) -> Vec<Chart> {
    let kinds = [optimum::charts, growth::charts, comparison::charts, layers::charts];
    kinds.iter().flat_map(|kind| kind(&section.jobs)).collect()
}
