//! How a job's numbers were produced.

use indexmap::IndexMap;
use maud::{Markup, html};
use serde_json::Value;

use crate::{Job, Map, value};

/// The job as a line for a POSIX shell.
pub fn command_line(job: &Job) -> String {
    job.command.iter().fold("antipode".to_owned(), |line, word| line + " " + &quoted(word))
}

/// Only characters known to be inert go bare, since shells also expand `{a,b}` and `!`.
fn quoted(word: &str) -> String {
    let is_inert = |c: char| c.is_ascii_alphanumeric() || "-_=:,./+".contains(c);
    if !word.is_empty() && !word.starts_with('=') && word.chars().all(is_inert) {
        return word.to_owned();
    }
    format!("'{}'", word.replace('\'', r"'\''"))
}

/// Each distinct provenance with its number of jobs, so that thousands of rows can share one.
#[derive(Default)]
pub struct Setups(IndexMap<Vec<(String, String)>, usize>);

impl Setups {
    /// The number of the job's setup, unless it has none.
    pub fn add(&mut self, job: &Job) -> Option<usize> {
        if job.provenance.is_empty() {
            return None;
        }
        let entry = self.0.entry(facts(&job.provenance));
        let number = entry.index() + 1;
        *entry.or_default() += 1;
        Some(number)
    }

    pub fn render(&self) -> Markup {
        html! {
            @if !self.0.is_empty() {
                section {
                    h2 { "Machines and limits" }
                    details open[self.0.len() <= 6] {
                        summary { (value::counted(self.0.len(), "setup")) }
                        .setups {
                            @for (index, (facts, &jobs)) in self.0.iter().enumerate() {
                                div id={ "setup-" (index + 1) } {
                                    h3 { (value::counted(jobs, "job")) }
                                    dl { @for (key, text) in facts { dt { (key) } dd { (text) } } }
                                }
                            }
                        }
                    }
                }
            }
        }
    }
}

fn facts(map: &Map) -> Vec<(String, String)> {
    let fact = |(key, value): (&String, &Value)| {
        let text = match (value, value.as_u64()) {
            (Value::Object(inner), _) => return facts(inner),
            (Value::Null, _) => "none".to_owned(),
            (_, Some(bytes)) if key.contains("memory") => {
                format!("{:.2} GiB ({bytes} bytes)", bytes as f64 / f64::from(1 << 30))
            }
            (Value::Number(seconds), _) if key == "time_limit" => format!("{seconds} s"),
            _ => value::text(value),
        };
        vec![(key.replace('_', " "), text)]
    };
    map.iter().flat_map(fact).collect()
}
