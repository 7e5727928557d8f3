//! The answer for one position.

use std::time::Duration;

use antipode_search::deepening::Iteration;
use antipode_search::wording::counted;
use indexmap::IndexMap;
use serde_json::Value;

use super::session::{Found, Session};
use crate::error::Error;
use crate::family::{Answer, Effort, Problem, Solved};
use crate::limits::format_bytes;
use crate::outcome::{Count, Stream, answer, grouped};
use crate::report::{Outcome, Report};
use crate::task::instances::Instance;
use crate::task::replay::{Referee, Replayed};

/// The text lists only the last passes. Hanoi can take hundreds.
const SHOWN_ITERATIONS: usize = 24;

answer! {
    /// What `solve` found for one position.
    struct SolvedAnswer {
        /// The moves, unless there is no solution or only its length was asked for.
        moves: Option<Stream<String>>,
        /// How many they are.
        length: Option<Count>,
        /// What they cost. That is their length, unless the puzzle has costs.
        cost: Option<Count>,
        /// Whether that cost is proved least.
        optimal: bool,
        /// Proved: no solution costs less.
        lower_bound: Option<Count>,
        /// Whether there is a solution, if that is known.
        solvable: Option<bool>,
        /// What found the answer.
        solver: &'static str,
        /// What was replayed beforehand: `all moves` or `first moves`.
        checked: Option<&'static str>,
        /// The fields that the puzzle's family adds.
        #[serde(flatten)]
        figures: IndexMap<&'static str, Value>,
        /// Why there is no solution.
        reason: Option<String>,
        /// How many times a search listed the moves of a state.
        expanded: Option<u64>,
        /// The states that those moves led to, but for a step straight back and pruned moves.
        generated: Option<u64>,
        /// The time of the search itself.
        search_seconds: Option<f64>,
        /// The time that building or loading tables took.
        table_seconds: Option<f64>,
        /// The heuristic of an informed search.
        heuristic: Option<String>,
        /// The bytes of its tables.
        table_memory: Option<u64>,
        /// Its nodes.
        nodes: Option<u64>,
        /// Its speed.
        nodes_per_second: Option<u64>,
        /// Its passes.
        iterations: Option<Vec<Pass>>,
        /// With `all`, every cheapest solution.
        solutions: Option<Stream<Vec<String>>>,
        /// With `all` or `count`, their number, unless a limit cut that short or they have no end.
        solution_count: Option<Count>,
        /// The start, unless it is too long to print.
        from: Option<String>,
        /// The same of the first goal, if that is a state.
        to: Option<String>,
        /// The eccentricity of the solved state, if it was asked for.
        gods_number: Option<u64>,
        /// The limit on the cost that the problem sets.
        move_budget: Option<u64>,
        /// Whether a solution keeps to that.
        within_budget: Option<bool>,
    }

    /// One pass of an informed search.
    struct Pass {
        /// The most that a solution could cost in it.
        bound: u64,
        /// Its nodes.
        nodes: u64,
        /// Its time.
        seconds: f64,
    }
}

/// The work of some searches.
#[derive(Clone, Copy, Default)]
pub(super) struct Work {
    pub(super) nodes: u64,
    pub(super) expanded: u64,
    pub(super) generated: u64,
    pub(super) search_time: Duration,
    pub(super) table_time: Duration,
}

pub(super) fn seconds(time: Duration) -> f64 {
    time.as_micros() as f64 / 1e6
}

impl Work {
    pub(super) fn with(mut self, effort: &Effort) -> Self {
        self.table_time += effort.table_time;
        for pass in &effort.iterations {
            (self.nodes, self.search_time) =
                (self.nodes + pass.nodes, self.search_time + pass.time);
            (self.expanded, self.generated) =
                (self.expanded + pass.expanded, self.generated + pass.generated);
        }
        self
    }

    pub(super) fn rate(self) -> u64 {
        (self.nodes as f64 / self.search_time.as_secs_f64().max(1e-9)) as u64
    }

    pub(super) fn lines(self, Effort { heuristic, table_bytes, .. }: &Effort) -> Vec<String> {
        let counts =
            format!("Expanded: {}. Generated: {}", grouped(self.expanded), grouped(self.generated));
        let Some(heuristic) = heuristic else { return vec![counts] };
        let size = (*table_bytes > 0).then(|| {
            format!(
                ", in {}, ready in {:.3} s",
                format_bytes(*table_bytes as f64),
                self.table_time.as_secs_f64()
            )
        });
        vec![
            format!("Heuristic: {heuristic}{}", size.unwrap_or_default()),
            counts,
            format!("Nodes: {}, at {} a second", grouped(self.nodes), grouped(self.rate())),
        ]
    }
}

/// The moves of a solution, in the puzzle's metric. Generated ones with costs are not counted.
pub(super) fn length(problem: &Problem, solved: &Solved) -> Option<Count> {
    if problem.has_costs {
        solved.moves.held.map(Count::from)
    } else {
        Some(solved.cost.clone().into())
    }
}

pub(super) fn tell(
    Session { problem, goals, .. }: &Session,
    start: &Instance,
    Found { solver, answer, effort, replayed, ways }: Found,
    length_only: bool,
) -> Outcome<SolvedAnswer> {
    let (refuted, limit) =
        (start.expected.filter(|_| answer.refutes(start.expected)), problem.offers.cost_limit);
    let has_hope = matches!(answer, Answer::Solved(_) | Answer::Stopped { .. });
    let (mut report, mut stopped) = (Report::new(has_hope && refuted.is_none()), None);
    let is_printed = !problem.offers.is_bulky || effort.is_some();
    let written = |position| is_printed.then(|| problem.rules.write(position));
    let mut found = SolvedAnswer {
        solver,
        checked: replayed.map(Replayed::name),
        from: written(&start.position),
        to: goals.positions.first().and_then(written),
        move_budget: limit,
        ..SolvedAnswer::default()
    };
    match answer {
        Answer::Solved(mut solved) => {
            let Solved { cost, lower_bound, .. } = &solved;
            (found.length, found.optimal) = (length(problem, &solved), cost == lower_bound);
            let size = match found.length.as_ref().filter(|_| problem.has_costs) {
                Some(length) => format!("Length: {length}. Cost: {cost}"),
                None => format!("{}: {cost}", if problem.has_costs { "Cost" } else { "Length" }),
            };
            report.say(match found.optimal {
                true => format!("{size}, optimal (solver: {solver})"),
                false => {
                    format!("{size}; the optimum is at least {lower_bound} (solver: {solver})")
                }
            });
            let replayed = replayed.expect("every solution is replayed");
            report.say_all(solved.note.iter().cloned().chain(replayed.caveat(!length_only)));
            (found.cost, found.lower_bound) =
                (Some(cost.clone().into()), Some(lower_bound.clone().into()));
            (found.solvable, found.within_budget) =
                (Some(true), limit.map(|limit| *cost <= limit.into()));
            let rough = u64::try_from(cost).unwrap_or(u64::MAX) as f64;
            let measured = problem.offers.figures.iter().flat_map(|measure| measure(rough));
            found.figures = measured.chain(solved.figures.drain(..)).collect();
            stopped =
                solved.stopped.map(|stop| Error::from(stop).at("a shorter solution may exist"));
            let (from, goals) = (start.position.clone(), goals.clone());
            let words =
                Referee { problem: problem.clone(), solver, from, goals }.words(solved, replayed);
            // The best solution at a limit is held whole, and is no use in part.
            found.moves =
                (!length_only).then(|| report.stream(stopped.is_none().then_some("move"), words));
            report.set_moves(found.moves.clone());
        }
        Answer::Unsolvable(reason) => {
            report.say(format!("Unsolvable: {reason}."));
            (found.solvable, found.reason, found.within_budget) =
                (Some(false), Some(reason), limit.map(|_| false));
        }
        Answer::Failed(reason) => {
            report.say(format!("`{solver}` found no solution: {reason}."));
            found.reason = Some(reason);
        }
        Answer::OverLimit => {
            let most = limit.unwrap_or_default();
            report.say(format!(
                "Proved: no solution is within the budget of {}.",
                counted(most, "move")
            ));
            (found.solvable, found.within_budget) = (Some(true), Some(false));
            found.lower_bound = Some((u128::from(most) + 1).into());
        }
        Answer::Stopped { cause, lower_bound } => {
            report.say(match problem.has_costs {
                true => format!("No solution found yet. None costs less than {lower_bound}."),
                false => format!(
                    "No solution found yet. None is shorter than {}.",
                    counted(lower_bound, "move")
                ),
            });
            (stopped, found.lower_bound) = (Some(cause), Some(lower_bound.into()));
        }
    }
    let best = if problem.has_costs { "Cheapest" } else { "Shortest" };
    match ways {
        Some(Ok(Some(ways))) => {
            report.say(format!("{best} solutions: {}", grouped(&ways)));
            found.solution_count = Some(ways.into());
        }
        Some(Ok(None)) => report.say(
            "Cheapest solutions: without end, since moves that cost nothing go round in a circle",
        ),
        Some(Err(cause)) => stopped = Some(cause),
        None => {}
    }
    report.say_all(refuted.map(|expected| format!("The file says {expected}, which is wrong.")));
    report.say_all(problem.offers.goal_note.iter().filter(|_| goals.is_own));
    let Some(effort) = effort else { return report.stopped(stopped).with(found) };

    let (work, passes) = (Work::default().with(&effort), &effort.iterations);
    report.say_all(work.lines(&effort));
    (found.expanded, found.generated) = (Some(work.expanded), Some(work.generated));
    (found.search_seconds, found.table_seconds) =
        (Some(seconds(work.search_time)), Some(seconds(work.table_time)));
    if effort.heuristic.is_none() {
        return report.stopped(stopped).with(found);
    }
    let shown = if solver == "ida" { SHOWN_ITERATIONS } else { 0 };
    report.say_all(passes[passes.len().saturating_sub(shown)..].iter().map(|pass| {
        let nodes = counted(grouped(pass.nodes), "node");
        format!("  bound {:>3}: {nodes:>21} in {:.3} s", pass.bound, pass.time.as_secs_f64())
    }));
    let pass =
        |&Iteration { bound, nodes, time, .. }: &_| Pass { bound, nodes, seconds: seconds(time) };
    found.iterations = Some(passes.iter().map(pass).collect());
    (found.heuristic, found.table_memory) = (effort.heuristic, Some(effort.table_bytes));
    (found.nodes, found.nodes_per_second) = (Some(work.nodes), Some(work.rate()));
    if let Some((paths, stop)) = effort.all.filter(|_| found.solvable == Some(true)) {
        let hedge = if stop.is_some() { "at least " } else { "" };
        report.say(format!("{best} solutions: {hedge}{}", grouped(paths.len())));
        found.solution_count = stop.is_none().then_some(paths.len().into());
        let problem = problem.clone();
        let lists =
            paths.into_iter().map(move |path| Ok(problem.rules.words(path).collect::<Vec<_>>()));
        found.solutions = (!length_only).then(|| report.stream(Some("solution"), lists));
        let listed = found.solutions.clone().into_iter().flat_map(Stream::until_error);
        report.say_lazily(listed.map(|words| format!("#   {}\n", words.join(" "))));
        stopped = stop.map(|stop| Error::from(stop).at("the list of solutions is incomplete"));
    }
    report.stopped(stopped).with(found)
}
