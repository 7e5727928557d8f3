//! A solver against the true optimum, on every instance or on a sample.

mod instances;
mod program;
mod tally;

use std::path::PathBuf;
use std::time::Duration;

use antipode_search::Budget;
use antipode_search::wording::counted;
use serde_json::{Value, json};

use super::solve::solver::{Answer, Solver, solver_named};
use super::{Job, is_small};
use crate::error::{At, Error, Status};
use crate::family::PuzzleTask;
use crate::files::{check_destination, write_atomically};
use crate::puzzle_options::PuzzleOptions;
use crate::report::{Report, grouped, integer};
use crate::subject::{Scope, Subject};
use instances::Examiner;
pub(super) use instances::SWEEP_BYTES;
use tally::{Case, Tally};

pub(super) const FIELDS: &[&str] = &[
    "instances",
    "suboptimal",
    "invalid",
    "max_excess",
    "total_length",
    "total_optimum",
    "replayed",
    "oracle",
    "counterexample",
    "stopped",
    "complete",
    "verdicts",
    "shrunk",
    "saved",
];

/// The longest solution that a counterexample lists.
const MAX_LISTED_MOVES: u64 = 100_000;

#[derive(clap::Args, Clone, Debug)]
#[command(group = clap::ArgGroup::new("candidate").required(true))]
pub struct Compare {
    /// The solver to check
    #[arg(long, group = "candidate", value_name = "NAME")]
    solver: Option<String>,
    /// Your own program to check, which is run once for each instance
    #[arg(long, group = "candidate", value_name = "CMD")]
    pub(super) command: Option<String>,
    /// How long the program may take over one instance
    #[arg(long, value_name = "TIME", default_value = "2s", value_parser = crate::limits::parse_duration)]
    timeout: Duration,
    /// For a program on New Hanoi, sample only instances with at most so many moves [default: 10000]
    #[arg(long, value_name = "N", requires_all = ["command", "sample"], conflicts_with = "solver", value_parser = clap::value_parser!(u64).range(1..=10_000_000))]
    max_moves: Option<u64>,
    /// Do not save the program's counterexample
    #[arg(long, conflicts_with = "counterexample_file")]
    no_save: bool,
    /// Check this many random instances instead of all
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..))]
    sample: Option<u64>,
    /// The seed of the sample
    #[arg(long, value_name = "S", default_value_t = 0, requires = "sample")]
    seed: u64,
    /// Replay every solution, however long that takes
    #[arg(long)]
    replay: bool,
    /// Save the smallest counterexample as an input file [default with --command:
    /// antipode-counterexample.in, with a right answer beside it]
    #[arg(long, value_name = "FILE")]
    counterexample_file: Option<PathBuf>,
    #[command(flatten)]
    pub(super) puzzle: PuzzleOptions,
}

impl PuzzleTask for Compare {
    fn prepare<S: Subject>(self, subject: S, budget: &Budget) -> Result<Job, Error> {
        if let Some(command) = self.command.clone() {
            return self.prepare_program(subject, &command, budget);
        }
        let name = solver_named::<S>(self.solver.as_deref().unwrap_or_default())?;
        let (origin, goal) = (subject.origin(), subject.goal());
        if S::RULES.contains(&name) {
            subject.check_rule(name, Some(&origin), &goal)?;
        }
        if self.counterexample_file.is_some() && subject.judge_input(&origin, &goal).is_none() {
            let cause =
                "--counterexample-file: the contest format holds only classic Hanoi on three pegs";
            return Err(Error::bad_input(cause));
        }
        self.counterexample_file
            .as_deref()
            .map_or(Ok(()), check_destination)
            .at("--counterexample-file")?;
        if let (Some(_), Scope::Only(_, pairs)) = (self.sample, subject.scope(name)) {
            return Err(Error::bad_input(format!(
                "--sample: `{name}` is checked on {pairs}, with no sample"
            )));
        }
        Ok(Job::report(is_small(&subject, 2.5), move |budget| {
            let examiner = Examiner::new(subject.clone(), name, self.replay, budget)?;
            let (outcome, scope) = match (self.sample, subject.scope(name)) {
                (Some(count), _) => (examiner.sample(count, self.seed), "a random sample"),
                (None, Scope::AllPairs) => (examiner.all_pairs(), "every ordered pair of states"),
                (None, Scope::AllToGoal) => (examiner.all_to_goal(), "every state to the goal"),
                (None, Scope::Only(pairs, scope)) => (examiner.listed(&pairs), scope),
            };
            let (tally, oracle) = (examiner.tally(), examiner.oracle(self.sample.is_some()));
            match outcome {
                Err(error) if tally.instances == 0 => Err(error),
                outcome => {
                    self.report(subject, name, &tally, (scope, oracle), outcome.err(), budget)
                }
            }
        }))
    }
}

fn set_counts<Position>(report: &mut Report, tally: &Tally<Position>) {
    report.set("instances", integer(tally.instances));
    report.set("suboptimal", integer(tally.suboptimal));
    report.set("invalid", integer(tally.invalid));
    report.set("max_excess", integer(tally.max_excess));
    report.set("total_length", integer(tally.total_length));
    report.set("total_optimum", integer(tally.total_optimum));
}

impl Compare {
    pub(super) fn is_exhaustive(&self) -> bool {
        self.sample.is_none()
    }

    fn report<S: Subject>(
        &self,
        subject: S,
        solver: &'static str,
        tally: &Tally<S::Position>,
        (scope, oracle): (&str, &'static str),
        stopped: Option<Error>,
        budget: &Budget,
    ) -> Result<Report, Error> {
        let mut report =
            Report::new(if tally.smallest.is_some() { Status::No } else { Status::Done });
        let scope = if stopped.is_some() { format!("part of {scope}") } else { scope.to_owned() };
        let replayed = tally.replayed == tally.instances;
        let share = 100.0 * tally.suboptimal as f64 / tally.instances as f64;
        let truth = if oracle == "exact" { "the exact solver" } else { "breadth-first search" };
        report.say(format!("{solver} against {truth}, on {scope}"));
        report.say(format!("  instances       {}", grouped(tally.instances)));
        report.say(format!("  longer          {} ({share:.3}%)", grouped(tally.suboptimal)));
        report.say(format!("  largest excess  {}", grouped(tally.max_excess)));
        report.say(format!("  invalid         {}", grouped(tally.invalid)));
        report.say(match tally.instances - tally.replayed {
            0 => "Every solution was replayed.".to_owned(),
            count => format!(
                "For {} of them only lengths were compared; --replay checks every move.",
                grouped(count)
            ),
        });
        set_counts(&mut report, tally);
        report.set("replayed", replayed);
        report.set("oracle", oracle);

        let solvers = [solver, if oracle == "exact" { oracle } else { "bidirectional" }];
        let counterexample = match &tally.smallest {
            Some(case) => self.describe(subject, case, solvers, &mut report, budget)?,
            None => Value::Null,
        };
        report.set("counterexample", counterexample);
        report.set_stopped(stopped);
        Ok(report)
    }

    /// Shows a counterexample with both solutions, and saves it if asked to.
    fn describe<S: Subject>(
        &self,
        subject: S,
        case: &Case<S::Position>,
        solvers: [&'static str; 2],
        report: &mut Report,
        budget: &Budget,
    ) -> Result<Value, Error> {
        let [from, to] = [&case.from, &case.to].map(|position| subject.write_position(position));
        // The solver's moves are shown even if they are wrong, but the optimal ones must be right.
        let solution = |name, must_solve: bool| {
            let Ok(solver) = Solver::new(&subject, name, None, budget) else { return Ok(None) };
            let found = match solver.solve(&case.from, &case.to, budget) {
                Ok(Answer::Solved(found)) if found.length <= MAX_LISTED_MOVES.into() => found,
                _ => return Ok(None),
            };
            if must_solve {
                let untimed = budget.with_grace(Duration::MAX);
                solver.referee(&case.from, &case.to).check(&found, MAX_LISTED_MOVES, &untimed)?;
            }
            let words = found.moves.into_iter().map(|step| subject.write_move(step));
            Ok::<_, Error>(Some(words.collect::<Vec<_>>()))
        };
        let (moves, optimal_moves) = (solution(solvers[0], false)?, solution(solvers[1], true)?);
        let listed = |moves: &Option<Vec<String>>| {
            moves.as_ref().map_or("not listed".to_owned(), |m| m.join(" "))
        };
        let length = case.length.map_or("no solution".to_owned(), |length| counted(length, "move"));
        report.say(format!("\nSmallest counterexample: {from} to {to}"));
        report.say(format!("  {}, {length}: {}", solvers[0], listed(&moves)));
        report.say(format!(
            "  optimal, {}: {}",
            counted(case.optimum, "move"),
            listed(&optimal_moves)
        ));

        let judge_input = subject.judge_input(&case.from, &case.to);
        if let Some(input) = &judge_input {
            report.say(format!("As a New Hanoi input:\n{}", input.trim_end()));
            self.counterexample_file.iter().try_for_each(|path| write_atomically(path, input))?;
        }
        Ok(json!({
            "from": from,
            "to": to,
            "length": case.length.map(integer),
            "optimum": integer(case.optimum),
            "moves": moves,
            "optimal_moves": optimal_moves,
            "judge_input": judge_input,
        }))
    }
}
