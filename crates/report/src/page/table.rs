//! A section's table.

use maud::{Markup, html};
use serde_json::Value;

use super::provenance::{Setups, command_line};
use crate::{Job, Section, value};

/// Later rows start hidden, because a browser takes seconds to lay out thousands.
const FIRST_ROWS: usize = 200;
const MAX_TEXT: usize = 2000;

pub fn is_troubled(job: &Job) -> bool {
    job.cells.get("status").is_some_and(|status| status != "ok")
}

pub fn table(section: &Section, setups: &mut Setups) -> Markup {
    if section.jobs.is_empty() {
        return html! { p.note { "No jobs." } };
    }
    let is_numeric = |key: &String| {
        section
            .jobs
            .iter()
            .filter_map(|job| job.cells.get(key))
            .all(|cell| cell.is_null() || value::is_number(cell))
    };
    let columns: Vec<_> = section.columns.iter().map(|key| (key, is_numeric(key))).collect();
    html! {
        .scroll tabindex="0" {
            table {
                thead { tr {
                    th scope="col" { button { "#" } }
                    @for &(key, is_numeric) in &columns { th.n[is_numeric] scope="col" { button { (key) } } }
                } }
                tbody {
                    @for (index, job) in section.jobs.iter().enumerate() {
                        tr class=[is_troubled(job).then_some("troubled")] hidden[index >= FIRST_ROWS] {
                            td { button title=(command_line(job)) data-setup=[setups.add(job)] { (index + 1) } }
                            @for &(key, is_numeric) in &columns { (cell(job.cells.get(key).unwrap_or(&Value::Null), is_numeric, job.sweep.contains_key(key))) }
                        }
                    }
                }
            }
        }
        @if section.jobs.len() > FIRST_ROWS {
            button.more { "Show all " (section.jobs.len()) " rows" }
        }
    }
}

/// What a sweep has set stands as it was typed.
fn cell(cell: &Value, is_numeric: bool, is_swept: bool) -> Markup {
    let plain = value::text(cell);
    let text = match value::is_number(cell) {
        true if is_swept => plain.clone(),
        true => value::grouped(&plain),
        false => value::clip(&plain, MAX_TEXT),
    };
    html! {
        td class=[is_numeric.then_some("n")] data-value=[(value::is_number(cell) && text != plain).then_some(&plain)] {
            @if text.len() > 40 { .long { (text) } } @else { (text) }
        }
    }
}
