//! The report on a file of positions, with a row for each.

use std::time::Instant;

use antipode_search::Budget;
use num_bigint::BigUint;
use serde_json::{Map, Value};

use super::one::{describe_effort, speed, words};
use super::session::{Found, Session};
use super::solver::Answer;
use crate::error::{Error, Status};
use crate::report::{Report, integer};
use crate::subject::Subject;
use crate::table::{Format, Table};
use crate::task::instances::Instance;

const COLUMNS: [&str; 13] = [
    "instance",
    "name",
    "line",
    "length",
    "optimal",
    "lower_bound",
    "solvable",
    "expected",
    "solver",
    "solution_count",
    "nodes",
    "seconds",
    "moves",
];
/// A longer solution is not listed in a row.
const MAX_LISTED_MOVES: u64 = 100_000;
/// About what a listed move holds, as JSON and as text.
const BYTES_PER_MOVE: u64 = 160;

type Row = Map<String, Value>;

/// The table for reading, without the columns that tell nothing.
fn text(rows: &[Row]) -> String {
    let tells = |name: &&str| match *name {
        "line" => false,
        "lower_bound" => rows.iter().any(|row| row["lower_bound"] != row["length"]),
        "solvable" => rows.iter().any(|row| row["solvable"] == false),
        _ => rows.iter().any(|row| !row[*name].is_null()),
    };
    let joined = |row: &Row| {
        let moves = row["moves"]
            .as_array()
            .map(|moves| moves.iter().filter_map(Value::as_str).collect::<Vec<_>>().join(" "));
        row.clone().into_iter().chain([("moves".to_owned(), moves.into())]).collect()
    };
    let columns = COLUMNS.into_iter().filter(tells).map(str::to_owned).collect();
    Table::new(columns, rows.iter().map(joined).collect()).render(Format::Text)
}

pub(super) fn report<S: Subject>(
    mut session: Session<S>,
    instances: Vec<Instance<S::Position>>,
    length_only: bool,
    budget: &Budget,
) -> Result<Report, Error> {
    let (mut rows, mut iterations, mut last_effort) = (Vec::new(), Vec::new(), None);
    let (mut solved, mut unsolvable, mut mismatched, mut listed_moves) = (0, 0, 0, 0);
    let (mut total_length, mut stopped) = (BigUint::ZERO, None::<Error>);
    for (instance, number) in instances.iter().zip(1..) {
        let mut row: Row = COLUMNS.map(|name| (name.to_owned(), Value::Null)).into_iter().collect();
        let mut set = |name: &str, value: Value| _ = row.insert(name.to_owned(), value);
        set("instance", number.into());
        set("name", instance.name.clone().into());
        set("line", instance.line.into());
        set("expected", instance.expected.map(integer).into());
        set("optimal", false.into());
        let (started, left) = (Instant::now(), budget.less(listed_moves * BYTES_PER_MOVE));
        match budget.check().map_err(Error::from).and_then(|()| session.solve(instance, &left)) {
            Err(error) if error.status() == Status::Stopped => stopped = stopped.or(Some(error)),
            Err(error) => {
                return Err(error.at(format_args!("the position on line {}", instance.line)));
            }
            Ok(Found { solver, answer, effort }) => {
                set("solver", solver.into());
                set("seconds", (started.elapsed().as_micros() as f64 / 1e6).into());
                mismatched += u64::from(answer.refutes(instance.expected));
                match answer {
                    Answer::Solved(solution) => {
                        stopped = stopped.or(solution.stopped.map(Error::from));
                        let is_listed = !length_only && solution.length <= MAX_LISTED_MOVES.into();
                        let moves = is_listed
                            .then(|| words(&session.subject, &solution.moves.collect::<Vec<_>>()));
                        listed_moves += moves.as_ref().map_or(0, Vec::len) as u64;
                        (solved, total_length) = (solved + 1, total_length + &solution.length);
                        set("moves", moves.into());
                        set("optimal", (solution.length == solution.lower_bound).into());
                        set("length", integer(solution.length));
                        set("lower_bound", integer(solution.lower_bound));
                        set("solvable", true.into());
                    }
                    Answer::Unsolvable(_) => {
                        unsolvable += 1;
                        set("solvable", false.into());
                    }
                    Answer::Stopped { stop, lower_bound } => {
                        stopped = stopped.or(Some(stop.into()));
                        set("lower_bound", integer(lower_bound));
                    }
                }
                if let Some(mut effort) = effort {
                    if let Some((paths, stop)) = effort.all.take() {
                        let solutions: Vec<_> = paths
                            .iter()
                            .filter(|_| !length_only)
                            .map(|path| words(&session.subject, path))
                            .collect();
                        listed_moves += solutions.iter().map(Vec::len).sum::<usize>() as u64;
                        set("solution_count", stop.is_none().then_some(paths.len()).into());
                        set("solutions", (!length_only).then_some(solutions).into());
                        stopped = stopped.or(stop.map(Error::from));
                    }
                    set("nodes", integer(speed(&effort.iterations).0));
                    iterations.extend(&effort.iterations);
                    last_effort = Some(effort);
                }
            }
        }
        rows.push(row);
    }

    let mut report =
        Report::new(if unsolvable + mismatched > 0 { Status::No } else { Status::Done });
    report.say(text(&rows));
    report.say(format!(
        "Solved: {solved} of {}, in {total_length} moves. Unsolvable: {unsolvable}.",
        rows.len()
    ));
    if instances.iter().any(|instance| instance.expected.is_some()) {
        report.say(format!("Lengths in the file that are wrong: {mismatched}."));
    }
    report.set("optimal", rows.iter().all(|row| row["optimal"] == true));
    report.set("rows", rows);
    report.set("solved", solved);
    report.set("unsolvable", unsolvable);
    report.set("mismatched", mismatched);
    report.set("total_length", integer(total_length));
    describe_effort(&mut report, last_effort.as_ref(), &iterations);
    report.set_stopped(stopped);
    Ok(report)
}
