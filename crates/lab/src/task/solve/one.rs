//! The report on one position.

use antipode_search::deepening::Iteration;
use serde_json::{Value, json};

use super::session::Found;
use super::solver::{Answer, Effort};
use crate::error::{Error, Status};
use crate::limits::format_bytes;
use crate::report::{LongList, Report, grouped, integer};
use crate::subject::{Solution, Subject};

/// The text lists only the last passes. Hanoi can take hundreds.
const SHOWN_ITERATIONS: usize = 24;

/// The nodes of some passes, and how many that is a second.
pub(super) fn speed(iterations: &[Iteration]) -> (u64, u64) {
    let nodes: u64 = iterations.iter().map(|pass| pass.nodes).sum();
    let seconds: f64 = iterations.iter().map(|pass| pass.time.as_secs_f64()).sum();
    (nodes, (nodes as f64 / seconds.max(1e-9)) as u64)
}

pub(super) fn describe_effort<Move>(
    report: &mut Report,
    effort: Option<&Effort<Move>>,
    iterations: &[Iteration],
) {
    let (nodes, rate) = speed(iterations);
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

pub(super) fn report<S: Subject>(
    subject: &S,
    found: Found<S::Move>,
    expected: Option<u64>,
    length_only: bool,
) -> Report {
    let Found { solver, answer, effort } = found;
    let is_refuted = answer.refutes(expected);
    let mut report = Report::new(if is_refuted || matches!(answer, Answer::Unsolvable(_)) {
        Status::No
    } else {
        Status::Done
    });
    let (mut moves, mut stopped, mut solvable) = (None, None, None);
    let mut fields = Vec::new();
    let (length, lower_bound) = match answer {
        Answer::Solved(solution) => {
            let Solution { length, lower_bound, .. } = &solution;
            report.say(match length == lower_bound {
                true => format!("Length: {length}, optimal (solver: {solver})"),
                false => format!(
                    "Length: {length}; the optimum is at least {lower_bound} (solver: {solver})"
                ),
            });
            solution.note.iter().for_each(|note| report.say(note));
            fields = [
                subject.yardsticks(u64::try_from(length).unwrap_or(u64::MAX) as f64),
                solution.fields,
            ]
            .concat();
            stopped =
                solution.stopped.map(|stop| Error::from(stop).at("a shorter solution may exist"));
            (moves, solvable) = (Some(solution.moves).filter(|_| !length_only), Some(true));
            (integer(solution.length), integer(solution.lower_bound))
        }
        Answer::Unsolvable(reason) => {
            report.say(format!("Unsolvable: {reason}."));
            (solvable, fields) = (Some(false), vec![("reason", reason.into())]);
            (Value::Null, Value::Null)
        }
        Answer::Stopped { stop, lower_bound } => {
            report.say(format!("No solution found yet. None is shorter than {lower_bound} moves."));
            stopped = Some(stop.into());
            (Value::Null, integer(lower_bound))
        }
    };
    if let Some(expected) = expected.filter(|_| is_refuted) {
        report.say(format!("The file says {expected}, which is wrong."));
    }
    match moves {
        Some(moves) => {
            let subject = subject.clone();
            report.set_long_list(LongList::Moves(Box::new(
                moves.map(move |step| subject.write_move(step)),
            )));
        }
        None => report.set("moves", Value::Null),
    }
    let optimal = !length.is_null() && length == lower_bound;
    report.set("length", length);
    report.set("optimal", optimal);
    report.set("lower_bound", lower_bound);
    report.set("solvable", solvable);
    report.set("solver", solver);
    fields.into_iter().for_each(|(name, value)| report.set(name, value));

    if let Some(effort) = &effort {
        describe_effort(&mut report, Some(effort), &effort.iterations);
        for pass in &effort.iterations[effort.iterations.len().saturating_sub(SHOWN_ITERATIONS)..] {
            report.say(format!(
                "  bound {:>3}: {:>15} nodes in {:.3} s",
                pass.bound,
                grouped(pass.nodes),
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
        let solutions: Vec<_> =
            paths.iter().filter(|_| !length_only).map(|path| words(subject, path)).collect();
        solutions.iter().for_each(|moves| report.say(format!("  {}", moves.join(" "))));
        report.set("solutions", (!length_only).then_some(solutions));
        stopped = stop.map(|stop| Error::from(stop).at("the list of solutions is incomplete"));
    }
    report.set_stopped(stopped);
    report
}
