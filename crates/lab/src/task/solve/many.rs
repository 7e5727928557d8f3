//! The report on a file of positions, with a row for each. Neither the file nor the rows are held.

use std::time::{Duration, Instant};

use antipode_search::Budget;
use antipode_search::wording::counted;
use num_bigint::BigUint;
use serde_json::Value;

use super::one::{Work, describe_effort, words};
use super::rows::{Row, Rows};
use super::session::{Found, Session};
use super::solver::{Answer, Effort};
use crate::error::{Error, Status};
use crate::limits::Overtime;
use crate::lines::ListFile;
use crate::report::{Report, integer};
use crate::subject::Subject;
use crate::task::instances::{self, Instance};
use crate::task::replay::{Replayed, UNLISTED_MOVES};

const COLUMNS: [&str; 14] = [
    "instance",
    "name",
    "line",
    "length",
    "optimal",
    "lower_bound",
    "solvable",
    "expected",
    "solver",
    "checked",
    "solution_count",
    "nodes",
    "seconds",
    "moves",
];
/// About what a move holds while its row is made.
const BYTES_PER_MOVE: u64 = 160;

/// What the rows add up to.
struct Totals<Move> {
    solved: usize,
    optimal: usize,
    unsolvable: usize,
    mismatched: usize,
    length: BigUint,
    work: Work,
    last_effort: Option<Effort<Move>>,
    stopped: Option<Error>,
}

/// Whether a cell tells a reader anything.
fn tells(row: &Row, name: &str) -> bool {
    match name {
        "line" => false,
        "lower_bound" => row["lower_bound"] != row["length"],
        "solvable" => row["solvable"] == false,
        "checked" => row["checked"] == Replayed::Beginning.name(),
        _ => !row[name].is_null(),
    }
}

impl<Move: Copy + 'static> Totals<Move> {
    fn stop(&mut self, cause: Option<impl Into<Error>>) {
        self.stopped = self.stopped.take().or(cause.map(Into::into));
    }

    /// Counts what was found for a position, and gives `set` the cells of its row.
    fn add<S: Subject<Move = Move>>(
        &mut self,
        (subject, length_only): (&S, bool),
        Found { solver, answer, effort, replayed }: Found<Move>,
        budget: &Budget,
        mut set: impl FnMut(&str, Value),
    ) {
        set("solver", solver.into());
        set("checked", replayed.map(Replayed::name).into());
        let is_listed = |totals: &mut Self, moves: usize| {
            let refusal = budget.check_memory(moves as u64 * BYTES_PER_MOVE).err();
            totals.stop(refusal.filter(|_| !length_only));
            !length_only && refusal.is_none()
        };
        match answer {
            Answer::Solved(solution) => {
                let is_optimal = solution.length == solution.lower_bound;
                self.stop(solution.stopped);
                (self.solved, self.optimal) =
                    (self.solved + 1, self.optimal + usize::from(is_optimal));
                self.length += &solution.length;
                let length = u64::try_from(&solution.length).ok().filter(|&n| n <= UNLISTED_MOVES);
                if length.is_some_and(|length| is_listed(self, length as usize)) {
                    set(
                        "moves",
                        solution.moves.into_iter().map(|s| subject.write_move(s)).collect(),
                    );
                }
                set("optimal", is_optimal.into());
                set("length", integer(solution.length));
                set("lower_bound", integer(solution.lower_bound));
                set("solvable", true.into());
            }
            Answer::Unsolvable(_) => {
                self.unsolvable += 1;
                set("solvable", false.into());
            }
            Answer::Stopped { cause, lower_bound } => {
                self.stop(Some(cause));
                set("lower_bound", integer(lower_bound));
            }
        }
        let Some(mut effort) = effort else { return };
        if let Some((paths, stop)) = effort.all.take() {
            let solutions = is_listed(self, paths.iter().map(Vec::len).sum())
                .then(|| paths.iter().map(|path| words(subject, path)).collect::<Vec<_>>());
            set("solution_count", stop.is_none().then_some(paths.len()).into());
            set("solutions", solutions.into());
            self.stop(stop);
        }
        set("nodes", integer(Work::default().with(&effort.iterations).nodes));
        self.work = self.work.with(&effort.iterations);
        self.last_effort = Some(effort);
    }
}

fn unsolved_row<Position>(instance: &Instance<Position>, number: usize) -> Row {
    let cell = |name: &str| match name {
        "instance" => number.into(),
        "name" => instance.name.clone().into(),
        "line" => instance.line.into(),
        "expected" => instance.expected.map(integer).into(),
        "optimal" => false.into(),
        _ => Value::Null,
    };
    COLUMNS.into_iter().map(|name| (name.to_owned(), cell(name))).collect()
}

pub(super) fn report<S: Subject>(
    mut session: Session<S>,
    mut file: ListFile,
    length_only: bool,
    budget: &Budget,
) -> Result<Report, Error> {
    let (subject, count) = (session.subject.clone(), session.settings.positions);
    let (mut rows, mut has_expected) = (Rows::new(&COLUMNS), false);
    let mut totals = Totals {
        solved: 0,
        optimal: 0,
        unsolvable: 0,
        mismatched: 0,
        length: BigUint::ZERO,
        work: Work::default(),
        last_effort: None,
        stopped: None,
    };
    // After a limit, the positions that are left get their empty rows for as long as that is quick.
    let (untimed, mut overtime) = (budget.with_grace(Duration::MAX), Overtime::new(budget));
    for (instance, number) in instances::each(&subject, &mut file, &untimed)?.zip(1..) {
        if let Err(stop) = overtime.check() {
            let cause =
                Error::from(stop).at(format_args!("there is no row from number {number} on"));
            totals.stopped = Some(cause);
            break;
        }
        let (instance, started) = (instance?, Instant::now());
        let mut row = unsolved_row(&instance, number);
        has_expected |= instance.expected.is_some();
        match budget.check().map_err(Error::from).and_then(|()| session.solve(&instance, budget)) {
            Err(error) if error.status() == Status::Stopped => totals.stop(Some(error)),
            Err(error) => {
                return Err(error.at(format_args!("the position on line {}", instance.line)));
            }
            Ok(found) => {
                let mut set = |name: &str, value: Value| _ = row.insert(name.to_owned(), value);
                set("seconds", (started.elapsed().as_micros() as f64 / 1e6).into());
                totals.mismatched += usize::from(found.answer.refutes(instance.expected));
                totals.add(
                    (&subject, length_only),
                    found,
                    &budget.less(session.table_bytes()),
                    set,
                );
            }
        }
        rows.push(&row, |name| tells(&row, name))?;
    }

    let Totals { solved, unsolvable, mismatched, length, .. } = totals;
    let mut report =
        Report::new(if unsolvable + mismatched > 0 { Status::No } else { Status::Done });
    report.list(rows.into_list("rows")?);
    let moves = counted(&length, "move");
    report.say(format!("Solved: {solved} of {count}, in {moves}. Unsolvable: {unsolvable}."));
    if has_expected {
        report.say(format!("Lengths in the file that are wrong: {mismatched}."));
    }
    report.set("optimal", totals.optimal == count);
    report.set("solved", solved);
    report.set("unsolvable", unsolvable);
    report.set("mismatched", mismatched);
    report.set("total_length", integer(length));
    describe_effort(&mut report, totals.last_effort.as_ref(), totals.work);
    report.set_stopped(totals.stopped);
    Ok(report)
}
