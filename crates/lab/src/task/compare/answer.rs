//! The answer of `compare`, for a solver and for a program alike.

use antipode_search::wording::counted;
use indexmap::IndexMap;

use super::tally::{Case, Tally};
use crate::family::Problem;
use crate::outcome::{Count, answer};

/// The longest solution that a counterexample lists.
pub(super) const MAX_LISTED_MOVES: u64 = 100_000;

answer! {
    /// What `compare` found. Where the puzzle has costs, every length here is a cost.
    struct CompareAnswer {
        /// The instances that were tried.
        instances: u64,
        /// Those with an answer that is legal, but too long.
        suboptimal: u64,
        /// Those with no legal way to the goal for an answer.
        invalid: u64,
        /// For a solver, the starts that cannot reach a goal. They are no instances.
        unsolvable: Option<u64>,
        /// The most by which an answer was too long.
        max_excess: u64,
        /// The greatest ratio of a valid answer to its optimum.
        max_ratio: Option<f64>,
        /// The mean of those ratios. That of an optimum of nothing counts as 1.
        mean_ratio: Option<f64>,
        /// The sum of the answers' lengths.
        total_length: Count,
        /// The sum of the optima.
        total_optimum: Count,
        /// Whether every answer was replayed.
        replayed: bool,
        /// What found the optima.
        oracle: &'static str,
        /// The failure with the least optimum.
        counterexample: Option<Counterexample>,
        /// For a program, whether every instance was tried.
        complete: Option<bool>,
        /// How often it got each verdict.
        verdicts: Option<IndexMap<&'static str, u64>>,
        /// Its failure, made as small as could be.
        shrunk: Option<Counterexample>,
        /// The file in which that was saved.
        saved: Option<String>,
    }

    /// An instance on which a solver or a program fails.
    #[derive(Clone)]
    struct Counterexample {
        /// The start.
        from: String,
        /// The goal, unless that is only a test.
        to: Option<String>,
        /// The length of the answer, if there was one.
        length: Option<u64>,
        /// The least length.
        optimum: u64,
        /// The answer, unless it is very long.
        moves: Option<Vec<String>>,
        /// The same of an optimal one.
        optimal_moves: Option<Vec<String>>,
        /// The instance as a program reads it.
        judge_input: Option<String>,
        /// How a program failed, in a word.
        #[serde(skip_serializing_if = "Option::is_none")]
        verdict: Option<&'static str>,
        /// The same in a sentence, or why a solver gave no solution.
        #[serde(skip_serializing_if = "Option::is_none")]
        detail: Option<String>,
        /// How its output began.
        #[serde(skip_serializing_if = "Option::is_none")]
        output: Option<String>,
        /// The puzzle, where shrinking may have made it smaller.
        #[serde(skip_serializing_if = "Option::is_none")]
        spec: Option<String>,
        /// Whether no smaller instance of a contest fails in this way.
        #[serde(skip_serializing_if = "Option::is_none")]
        smallest: Option<bool>,
    }
}

impl CompareAnswer {
    pub(super) fn counting(tally: &Tally, oracle: &'static str) -> Self {
        let Tally { instances, suboptimal, invalid, max_excess, .. } = *tally;
        let (total_length, total_optimum) = (tally.total_length.into(), tally.total_optimum.into());
        let (max_ratio, mean_ratio) = tally.ratios().unzip();
        CompareAnswer {
            max_ratio,
            mean_ratio,
            instances,
            suboptimal,
            invalid,
            max_excess,
            total_length,
            total_optimum,
            oracle,
            ..Default::default()
        }
    }
}

impl Counterexample {
    pub(super) fn of(problem: &Problem, case: &Case) -> Self {
        let (from, to) = (
            problem.rules.write(&case.from),
            case.to.positions.first().map(|to| problem.rules.write(to)),
        );
        let judge_input = problem
            .offers
            .contest
            .as_ref()
            .zip(to.as_ref())
            .map(|(contest, to)| contest.input(&from, to));
        Counterexample {
            from,
            to,
            length: case.length,
            optimum: case.optimum,
            judge_input,
            ..Default::default()
        }
    }

    /// What a program reads: the contest's format, or else the start and any goal on a line each.
    pub(super) fn input(&self) -> String {
        let lines =
            || [&self.from].into_iter().chain(&self.to).map(|line| format!("{line}\n")).collect();
        self.judge_input.clone().unwrap_or_else(lines)
    }

    pub(super) fn ends(&self) -> String {
        format!("{} to {}", self.from, self.to.as_deref().unwrap_or("the goal"))
    }
}

/// A length in words.
pub(super) fn amount(problem: &Problem, length: u64) -> String {
    if problem.has_costs { format!("a cost of {length}") } else { counted(length, "move") }
}
