//! Stored results as the page and the plots take them, with counterexamples replayed.

use std::sync::Arc;

use antipode_report::{Frame, Job, Section, Study, Trail};
use antipode_search::Budget;
use antipode_search::wording::counted;
use serde_json::{Map, Value};

use super::entry::{BYTES_PER_JOB, BYTES_PER_RESULT_BYTE};
use super::results::Results;
use crate::error::Error;
use crate::family::{Problem, Registry};
use crate::table::plain_text;

/// The most moves of a trail, and the most jobs of a section, that can be stepped through.
const MAX_FRAMES: usize = 300;
const MAX_TRAILED_JOBS: usize = 40;

/// The puzzle of a stored job. A file may no longer be the one that the job read.
fn puzzle(registry: &Registry, spec: &str, budget: &Budget) -> Option<Arc<Problem>> {
    registry.family(spec).filter(|family| !family.reads_files())?;
    registry.problem(spec, budget).ok().filter(|problem| !problem.offers.is_bulky)
}

/// The page, with the pictures that the families draw.
pub(super) fn page(registry: &Registry, study: &Study, budget: &Budget) -> String {
    antipode_report::page_with(study, &|Trail { spec, frames, .. }, frame| {
        (registry.family(spec)?.pictures)(spec, &frames[0].state, &frame.state).or_else(|| {
            let problem = puzzle(registry, spec, budget)?;
            problem.offers.picture.as_ref()?(&problem.rules.read(&frame.state).ok()?)
        })
    })
}

/// The states after each move, as far as the moves are legal.
fn puzzle_trail(
    problem: &Problem,
    spec: &str,
    title: &str,
    from: &str,
    moves: &Value,
) -> Option<Trail> {
    let moves: Vec<&str> = moves.as_array()?.iter().filter_map(Value::as_str).collect();
    let (shown, mut position) =
        (&moves[..moves.len().min(MAX_FRAMES)], problem.rules.read(from).ok()?);
    let states = shown.iter().map_while(|word| {
        problem.rules.play(&mut position, word).ok()?;
        Some(problem.rules.write(&position))
    });
    let frames =
        shown.iter().zip(states).map(|(step, state)| Frame { caption: step.to_string(), state });
    let frames: Vec<_> =
        [Frame { caption: "start".into(), state: from.into() }].into_iter().chain(frames).collect();
    let part = if frames.len() <= moves.len() {
        format!(", of which {} are shown", frames.len() - 1)
    } else {
        String::new()
    };
    Some(Trail {
        title: format!("{title}: {}{part}", counted(moves.len(), "move")),
        spec: spec.into(),
        frames,
    })
}

fn game_trail(spec: &str, line: &Value) -> Option<Trail> {
    let state = |shown: &Value| {
        shown.as_array().map_or_else(
            || plain_text(shown),
            |heaps| heaps.iter().map(plain_text).collect::<Vec<_>>().join(","),
        )
    };
    let frame = |turn: &Value| Frame {
        caption: format!(
            "{} {}",
            if turn["player"] == "first" { "A" } else { "B" },
            plain_text(&turn["move"])
        ),
        state: state(&turn["leaves"]),
    };
    let turns = line.get("moves")?.as_array()?.iter().take(MAX_FRAMES).map(frame);
    let frames = [Frame { caption: "start".into(), state: state(&line["start"]) }]
        .into_iter()
        .chain(turns)
        .collect();
    Some(Trail { title: plain_text(&line["explanation"]), spec: spec.into(), frames })
}

fn trails(
    registry: &Registry,
    command: &[String],
    result: &Map<String, Value>,
    budget: &Budget,
) -> Vec<Trail> {
    let (spec, field) = (&command[1], |name: &str| result.get(name).unwrap_or(&Value::Null));
    let case = field("counterexample");
    let trails = match (&command[0][..], case["from"].as_str()) {
        ("compare", Some(from)) => {
            let spec = case["spec"].as_str().unwrap_or(spec);
            let Some(problem) = puzzle(registry, spec, budget) else { return Vec::new() };
            [("The solver", "moves"), ("Optimal", "optimal_moves")]
                .map(|(title, moves)| puzzle_trail(&problem, spec, title, from, &case[moves]))
        }
        ("audit", _) => [game_trail(spec, case), game_trail(spec, field("losing_move"))],
        _ => [None, None],
    };
    trails.into_iter().flatten().collect()
}

impl Results {
    pub(super) fn study(&self, registry: &Registry, budget: &Budget) -> Result<Study, Error> {
        // The rows are held already, and the page holds as much again.
        let (mut sections, mut held) = (Vec::new(), self.rows.len() as u64 * BYTES_PER_JOB);
        for (title, rows, table) in self.sections() {
            let (mut jobs, mut trailed) = (Vec::new(), 0);
            for row in rows {
                held += BYTES_PER_JOB + BYTES_PER_RESULT_BYTE * row.result_bytes;
                budget.check().and(budget.check_memory(held))?;
                let (result, provenance) = self.result(row)?;
                let trails = if trailed < MAX_TRAILED_JOBS {
                    trails(registry, &row.entry.command, &result, budget)
                } else {
                    Vec::new()
                };
                trailed += usize::from(!trails.is_empty());
                let (command, sweep, cells) =
                    (row.entry.command.clone(), row.entry.sweep.clone(), row.cells.clone());
                jobs.push(Job { command, sweep, cells, result, provenance, trails });
            }
            sections.push(Section { title, columns: table.columns().to_vec(), jobs });
        }
        Ok(Study { name: self.name.clone(), description: self.description.clone(), sections })
    }
}
