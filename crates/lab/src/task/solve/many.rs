//! The answer for a file of positions, with a row for each. Neither the file nor the rows are held.

use std::time::{Duration, Instant};

use antipode_search::Budget;
use antipode_search::wording::counted;

use super::numbers::Numbers;
use super::one::{Work, length, seconds};
use super::rows::{Row, Rows};
use super::session::{Found, Session};
use crate::error::{Error, Status};
use crate::family::{Answer, Effort, Moves, Problem};
use crate::limits::Overtime;
use crate::outcome::{Count, Stream, answer};
use crate::report::{Outcome, Report};
use crate::task::instances::{self, ListOptions};
use crate::task::replay::UNLISTED_MOVES;
use crate::text::ListFile;

/// About what a move holds while its row is made.
const BYTES_PER_MOVE: u64 = 200;

answer! {
    /// What `solve` found for a file of positions.
    struct ListAnswer {
        /// A row for each.
        rows: Option<Stream<Row>>,
        /// Whether every one has a solution that is proved cheapest.
        optimal: bool,
        /// How many were solved.
        solved: usize,
        /// How many cannot be.
        unsolvable: usize,
        /// How many refute the optimum that the file states.
        mismatched: usize,
        /// The moves of all the solutions.
        total_length: Count,
        /// How many were ended by a limit.
        unfinished: usize,
        /// The cost of all the solutions.
        total_cost: Count,
        /// The states that the searches expanded.
        expanded: Option<u64>,
        /// Those that they generated.
        generated: Option<u64>,
        /// Their time.
        search_seconds: Option<f64>,
        /// The time that building or loading tables took.
        table_seconds: Option<f64>,
        /// The heuristic that an informed search ended with.
        heuristic: Option<String>,
        /// The bytes of its tables.
        table_memory: Option<u64>,
        /// Its nodes in all.
        nodes: Option<u64>,
        /// Its speed.
        nodes_per_second: Option<u64>,
    }
}

/// What the rows add up to.
#[derive(Default)]
struct Totals {
    found: ListAnswer,
    optimal: usize,
    failed: usize,
    work: Work,
    last_effort: Option<Effort>,
    stopped: Option<Error>,
}

impl Totals {
    fn stop(&mut self, cause: Option<impl Into<Error>>) {
        self.stopped = self.stopped.take().or(cause.map(Into::into));
    }

    /// Marks the row of a position whose search has met a limit.
    fn cut_short(&mut self, cause: Option<impl Into<Error>>, row: &mut Row) {
        if let Some(cause) = cause.map(Into::into) {
            (row.stopped, row.seconds) = (Some(cause.to_string()), None);
            self.found.unfinished += 1;
            self.stop(Some(cause));
        }
    }

    /// Counts what was found for a position, and fills in its row.
    fn add(
        &mut self,
        (problem, length_only): (&Problem, bool),
        Found { solver, answer, effort, replayed, ways }: Found,
        budget: &Budget,
        row: &mut Row,
    ) {
        (row.solver, row.checked) = (Some(solver.into()), replayed.map(|part| part.name().into()));
        self.found.mismatched += usize::from(answer.refutes(row.expected));
        let words = |moves: Moves| problem.rules.words(moves).collect::<Vec<_>>();
        let is_listed = |totals: &mut Self, moves: u64| {
            let refusal = budget.check_memory(moves * BYTES_PER_MOVE).err();
            totals.stop(refusal.filter(|_| !length_only));
            !length_only && refusal.is_none()
        };
        match answer {
            Answer::Solved(solved) => {
                self.cut_short(solved.stopped, row);
                self.found.total_cost.0 += &solved.cost;
                (row.length, row.optimal) =
                    (length(problem, &solved), solved.cost == solved.lower_bound);
                (self.found.solved, self.optimal) =
                    (self.found.solved + 1, self.optimal + usize::from(row.optimal));
                row.length.iter().for_each(|length| self.found.total_length.0 += &length.0);
                let short = row.length.as_ref().and_then(|length| u64::try_from(&length.0).ok());
                if short.is_some_and(|moves| moves <= UNLISTED_MOVES && is_listed(self, moves)) {
                    row.moves = Some(words(solved.moves));
                }
                (row.cost, row.lower_bound) =
                    (Some(solved.cost.into()), Some(solved.lower_bound.into()));
                row.solvable = Some(true);
            }
            Answer::Unsolvable(_) => {
                (self.found.unsolvable, row.solvable) = (self.found.unsolvable + 1, Some(false))
            }
            Answer::Failed(_) | Answer::OverLimit => self.failed += 1,
            Answer::Stopped { cause, lower_bound } => {
                self.cut_short(Some(cause), row);
                row.lower_bound = Some(lower_bound.into());
            }
        }
        match ways.transpose() {
            Ok(ways) => row.solution_count = ways.flatten().map(Count::from),
            Err(cause) => self.cut_short(Some(cause), row),
        }
        let Some(mut effort) = effort else { return };
        if let Some((paths, stop)) = effort.all.take() {
            row.solution_count = stop.is_none().then_some(paths.len().into());
            let moves = paths.iter().filter_map(|path| path.held).sum::<usize>() as u64;
            row.solutions = is_listed(self, moves).then(|| paths.into_iter().map(words).collect());
            self.stop(stop);
        }
        let work = Some(Work::default().with(&effort)).filter(|_| row.stopped.is_none());
        (row.expanded, row.generated) = work.map(|work| (work.expanded, work.generated)).unzip();
        (row.search_seconds, row.table_seconds) =
            work.map(|work| (seconds(work.search_time), seconds(work.table_time))).unzip();
        (row.nodes, row.heuristic) =
            (effort.heuristic.as_ref().and(work).map(|work| work.nodes), effort.heuristic.clone());
        (self.work, self.last_effort) = (self.work.with(&effort), Some(effort));
    }
}

pub(super) fn solve(
    mut session: Session,
    mut file: ListFile,
    (options, numbers): (&ListOptions, Numbers),
    length_only: bool,
    budget: &Budget,
) -> Result<Outcome<ListAnswer>, Error> {
    let (problem, count) = (session.problem.clone(), session.tuning.positions);
    let (mut rows, mut totals, mut has_expected) = (Rows::new(), Totals::default(), false);
    match session.build_tables(budget) {
        Ok(time) => totals.work.table_time = time,
        // Each row tells of it.
        Err(error) if error.status() == Status::Stopped => {}
        Err(error) => return Err(error),
    }
    // After a limit, the positions that are left get their empty rows for as long as that is quick.
    let (untimed, mut overtime) = (budget.with_grace(Duration::MAX), Overtime::default());
    for (start, instance) in instances::each(&problem, &mut file, options, &untimed)?.zip(1..) {
        if let Err(stop) = overtime.check(budget) {
            totals.stopped =
                Some(Error::from(stop).at(format!("there is no row from number {instance} on")));
            break;
        }
        let (start, started) = (start?, Instant::now());
        let (posed, mut start) = start
            .posed(&problem, &session.goals)?
            .map_or((None, start), |(own, start)| (Some(own), start));
        let (left, mut posed) = (
            budget.less(posed.as_ref().map_or(0, |_| session.table_bytes())),
            posed.map(|own| session.for_posed(own)),
        );
        let session = posed.as_mut().unwrap_or(&mut session);
        let found = budget.check().map_err(Error::from).and_then(|()| session.solve(&start, &left));
        numbers.settle(&mut start, found.as_ref().ok().map(|found| &found.answer), budget);
        let (line, expected) = (start.line, start.expected);
        let mut row = Row { instance, name: start.name, line, expected, ..Row::default() };
        has_expected |= expected.is_some();
        match found {
            Err(error) if error.status() == Status::Stopped => {
                totals.cut_short(Some(error), &mut row)
            }
            Err(error) => return Err(error.at(format!("the position on line {line}"))),
            Ok(found) => {
                row.seconds = Some(seconds(started.elapsed()));
                totals.add(
                    (&session.problem, length_only),
                    found,
                    &left.less(session.table_bytes()),
                    &mut row,
                );
            }
        }
        rows.push(&row)?;
    }

    let Totals { mut found, optimal, failed, work, last_effort, stopped } = totals;
    let ListAnswer { solved, unsolvable, mismatched, .. } = found;
    let mut report = Report::new(unsolvable + mismatched + failed == 0);
    (found.rows, found.optimal) = (Some(rows.into_stream(&mut report)?), optimal == count);
    let moves = counted(&found.total_length, "move");
    report.say(format!("Solved: {solved} of {count}, in {moves}. Unsolvable: {unsolvable}."));
    report
        .say_all((failed > 0).then(|| format!("Positions on which the solver gave up: {failed}.")));
    report.say_all(
        (found.unfinished > 0)
            .then(|| format!("Positions that a limit cut short: {}.", found.unfinished)),
    );
    report.say_all(
        has_expected.then(|| format!("Lengths in the file that are wrong: {mismatched}.")),
    );
    report.say_all(problem.offers.goal_note.iter().filter(|_| session.goals.is_own));
    if let Some(effort) = last_effort {
        report.say_all(work.lines(&effort));
        (found.expanded, found.generated) = (Some(work.expanded), Some(work.generated));
        (found.search_seconds, found.table_seconds) =
            (Some(seconds(work.search_time)), Some(seconds(work.table_time)));
        if effort.heuristic.is_some() {
            (found.heuristic, found.table_memory) = (effort.heuristic, Some(effort.table_bytes));
            (found.nodes, found.nodes_per_second) = (Some(work.nodes), Some(work.rate()));
        }
    }
    Ok(report.stopped(stopped).with(found))
}
