//! The HTML page. Data appear only as escaped text; the script and the style are constants.

mod provenance;
mod table;
mod trails;

use maud::{DOCTYPE, Markup, PreEscaped, html};

use crate::value::counted;
use crate::{Frame, Picture, Section, Study, Trail, plot, svg};
use provenance::Setups;

const POLICY: &str =
    "default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline'; img-src data:";

/// The whole study as one HTML file that loads nothing else. `draw` gives the picture of a state
/// in a counterexample; without one, the state is shown as text alone.
pub fn page_with(study: &Study, draw: &dyn Fn(&Trail, &Frame) -> Option<Picture>) -> String {
    let mut setups = Setups::default();
    let mut trail_budget = trails::BUDGET;
    let jobs = || study.sections.iter().flat_map(|section| &section.jobs);
    let troubled = jobs().filter(|job| table::is_troubled(job)).count();
    svg::finish(html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta http-equiv="Content-Security-Policy" content=(POLICY);
                meta name="viewport" content="width=device-width, initial-scale=1";
                title { (study.name) }
                // Without an icon, a browser asks the server for one.
                link rel="icon" href="data:,";
                style { (PreEscaped(include_str!("style.css"))) }
                noscript { style { "tr[hidden]{display:table-row}.frame[hidden]{display:block}.controls,.more{display:none}" } }
            }
            body {
                header {
                    h1 { (study.name) }
                    @if let Some(description) = &study.description { p { (description) } }
                    p.note {
                        (counted(jobs().count(), "job"))
                        @if troubled > 0 { ", " strong { (troubled) " not ok" } }
                        ". A column's heading sorts by it, and a row's number shows how it was produced."
                    }
                    @if study.sections.len() > 1 {
                        nav { ol {
                            @for (index, section) in study.sections.iter().enumerate() {
                                li { a href={ "#section-" (index + 1) } { (heading(index, section)) } }
                            }
                        } }
                    }
                }
                main {
                    @for (index, section) in study.sections.iter().enumerate() {
                        section id={ "section-" (index + 1) } {
                            h2 { (heading(index, section)) }
                            (table::table(section, &mut setups))
                            (figures(section))
                            (trails::trails(&section.jobs, draw, &mut trail_budget))
                        }
                    }
                    (setups.render())
                }
                dialog {
                    h2 { "How this row was produced" }
                    pre {}
                    div {}
                    form method="dialog" { button { "Close" } }
                }
                script { (PreEscaped(include_str!("script.js"))) }
            }
        }
    })
}

fn heading(index: usize, section: &Section) -> String {
    if section.title.trim().is_empty() {
        format!("Table {}", index + 1)
    } else {
        section.title.clone()
    }
}

fn figures(section: &Section) -> Markup {
    let charts = plot::charts(section);
    html! {
        @if !charts.is_empty() { .plots { @for chart in charts { figure { (chart.draw()) } } } }
    }
}
