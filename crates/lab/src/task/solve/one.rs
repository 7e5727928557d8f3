//! The report on one position.

use antipode_search::deepening::Iteration;
use antipode_search::wording::counted;
use serde_json::{Value, json};

use super::session::Found;
use super::solver::{Answer, Effort};
use crate::error::{Error, Status};
use crate::limits::format_bytes;
use crate::report::{LongList, Report, grouped, integer};
use crate::subject::{Solution, Subject};
use crate::task::replay::{Referee, Replayed};

/// The text lists only the last passes. Hanoi can take hundreds.
const SHOWN_ITERATIONS: usize = 24;

/// The work of some passes of IDA*.
#[derive(Clone, Copy, Default)]
pub(super) struct Work {
    pub(super) nodes: u64,
    seconds: f64,
}

impl Work {
    pub(super) fn with(self, passes: &[Iteration]) -> Self {
        passes.iter().fold(self, |Work { nodes, seconds }, pass| Work {
            nodes: nodes + pass.nodes,
            seconds: seconds + pass.time.as_secs_f64(),
        })
    }
}

pub(super) fn describe_effort<Move>(
    report: &mut Report,
    effort: Option<&Effort<Move>>,
    work: Work,
) {
    let (nodes, rate) = (work.nodes, (work.nodes as f64 / work.seconds.max(1e-9)) as u64);
    if let Some(Effort { heuristic, table_bytes, .. }) = effort {
        let size = if *table_bytes > 0 {
            format!(", in {}", format_bytes(*table_bytes as f64))
        } else {
            String::new()
        };
        report.say(format!("Heuristic: {heuristic}{size}"));
        report.say(format!("Nodes: {}, at {} a second", grouped(nodes), grouped(rate)));
    }
    report.set("heuristic", effort.map(|effort| effort.heuristic.clone()));
    report.set("table_memory", effort.map(|effort| effort.table_bytes));
    report.set("nodes", effort.map(|_| integer(nodes)));
    report.set("nodes_per_second", effort.map(|_| integer(rate)));
}

pub(super) fn words<S: Subject>(subject: &S, path: &[S::Move]) -> Vec<String> {
    path.iter().map(|&step| subject.write_move(step)).collect()
}

/// `referee` follows the moves as they are listed, if they were too many to replay beforehand.
pub(super) fn report<S: Subject>(
    subject: &S,
    found: Found<S::Move>,
    referee: Option<Referee<S>>,
    expected: Option<u64>,
    length_only: bool,
) -> Report {
    let Found { solver, answer, effort, replayed } = found;
    let is_refuted = answer.refutes(expected);
    let mut report = Report::new(if is_refuted || matches!(answer, Answer::Unsolvable(_)) {
        Status::No
    } else {
        Status::Done
    });
    let (mut moves, mut stopped, mut solvable) = (None, None, None);
    let mut fields = Vec::new();
    let (length, lower_bound) = match answer {
        Answer::Solved(mut solution) => {
            let Solution { length, lower_bound, .. } = &solution;
            report.say(match length == lower_bound {
                true => format!("Length: {length}, optimal (solver: {solver})"),
                false => format!(
                    "Length: {length}; the optimum is at least {lower_bound} (solver: {solver})"
                ),
            });
            solution.note.iter().for_each(|note| report.say(note));
            replayed
                .and_then(|part| part.caveat(!length_only))
                .iter()
                .for_each(|line| report.say(line));
            let figures = (integer(length.clone()), integer(lower_bound.clone()));
            fields = subject.yardsticks(u64::try_from(length).unwrap_or(u64::MAX) as f64);
            fields.append(&mut solution.fields);
            stopped =
                solution.stopped.map(|stop| Error::from(stop).at("a shorter solution may exist"));
            (moves, solvable) = (Some(solution).filter(|_| !length_only), Some(true));
            figures
        }
        Answer::Unsolvable(reason) => {
            report.say(format!("Unsolvable: {reason}."));
            (solvable, fields) = (Some(false), vec![("reason", reason.into())]);
            (Value::Null, Value::Null)
        }
        Answer::Stopped { cause, lower_bound } => {
            report.say(format!(
                "No solution found yet. None is shorter than {}.",
                counted(lower_bound, "move")
            ));
            stopped = Some(cause);
            (Value::Null, integer(lower_bound))
        }
    };
    if let Some(expected) = expected.filter(|_| is_refuted) {
        report.say(format!("The file says {expected}, which is wrong."));
    }
    match moves {
        Some(solution) => {
            let subject = subject.clone();
            let list = LongList::new("moves", move |as_json| {
                let word = move |step| match subject.write_move(step) {
                    word if as_json => Value::String(word).to_string(),
                    word => word + "\n",
                };
                Referee::stream(referee, solution).map(move |step| step.map(&word))
            });
            // The best solution at a limit is held whole, and is no use in part.
            report.set_moves(if stopped.is_some() { list } else { list.divisible("move") });
        }
        None => report.set("moves", Value::Null),
    }
    let optimal = !length.is_null() && length == lower_bound;
    report.set("length", length);
    report.set("optimal", optimal);
    report.set("lower_bound", lower_bound);
    report.set("solvable", solvable);
    report.set("solver", solver);
    report.set("checked", replayed.map(Replayed::name));
    fields.into_iter().for_each(|(name, value)| report.set(name, value));

    if let Some(effort) = &effort {
        describe_effort(&mut report, Some(effort), Work::default().with(&effort.iterations));
        for pass in &effort.iterations[effort.iterations.len().saturating_sub(SHOWN_ITERATIONS)..] {
            report.say(format!(
                "  bound {:>3}: {:>21} in {:.3} s",
                pass.bound,
                counted(grouped(pass.nodes), "node"),
                pass.time.as_secs_f64()
            ));
        }
        let pass = |pass: &Iteration| json!({ "bound": integer(pass.bound), "nodes": integer(pass.nodes), "seconds": pass.time.as_micros() as f64 / 1e6 });
        report.set("iterations", effort.iterations.iter().map(pass).collect::<Value>());
    }
    if let Some((paths, stop)) =
        effort.and_then(|effort| effort.all).filter(|_| solvable == Some(true))
    {
        report.say(format!(
            "Shortest solutions: {}{}",
            if stop.is_some() { "at least " } else { "" },
            grouped(paths.len())
        ));
        report.set("solution_count", stop.is_none().then_some(paths.len()));
        let subject = subject.clone();
        let list = LongList::new("solutions", move |as_json| {
            paths.into_iter().map(move |path| match words(&subject, &path) {
                words if as_json => Ok(Value::from(words).to_string()),
                words => Ok(format!("#   {}\n", words.join(" "))),
            })
        });
        match length_only {
            true => report.set("solutions", Value::Null),
            false => report.list(list.divisible("solution")),
        }
        stopped = stop.map(|stop| Error::from(stop).at("the list of solutions is incomplete"));
    }
    report.set_stopped(stopped);
    report
}
