//! Asks a program about one instance, and replays its answer.

use antipode_search::Budget;
use antipode_search::wording::counted;

use super::process::{Program, Ran};
use crate::error::{Error, printable};
use crate::family::Problem;
use crate::task::compare::answer::{Counterexample, amount};
use crate::task::compare::tally::Case;

/// An answer is endless past so many bytes, and so many more for each move of the optimum.
const SPARE_BYTES: u64 = 4 << 20;
const BYTES_PER_MOVE: u64 = 400;
const SHOWN_CHARACTERS: usize = 2000;

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) enum Verdict {
    #[default]
    Optimal,
    Longer,
    IllegalMove,
    WrongEnd,
    WrongCount,
    Crash,
    Timeout,
    EndlessOutput,
}

pub(super) const VERDICTS: [&str; 8] = [
    "optimal",
    "longer",
    "illegal-move",
    "wrong-end",
    "wrong-count",
    "crash",
    "timeout",
    "endless-output",
];

/// What a program made of an instance.
#[derive(Clone, Default)]
pub(super) struct Judgement {
    pub(super) verdict: Verdict,
    pub(super) detail: String,
    /// The cost of its moves, if they were all legal.
    pub(super) length: Option<u64>,
    /// Its moves in our notation, up to the first that is wrong.
    pub(super) moves: Vec<String>,
    /// How its output began.
    pub(super) output: String,
}

/// An instance on which a program has failed.
pub(super) type Failure = (Case, Judgement);

fn replay(
    problem: &Problem,
    case: &Case,
    output: &str,
    judgement: &mut Judgement,
) -> (Verdict, String) {
    let (contest, mut position, mut length) =
        (problem.offers.contest.as_ref(), case.from.clone(), 0);
    let is_contest = contest.is_some();
    let lines = output
        .trim_start_matches('\u{feff}')
        .lines()
        .zip(1..)
        .map(|(line, number)| (line.split('#').next().unwrap_or_default().trim(), number));
    let mut lines: Vec<_> = lines.filter(|(line, _)| !line.is_empty()).collect();
    let count =
        lines.pop_if(|(line, _)| is_contest && line.parse::<i128>().is_ok()).map(|(line, _)| line);
    for (line, number) in lines {
        let shown = || printable(&line.chars().take(60).collect::<String>());
        let words = match contest.map(|contest| contest.read_move(line)) {
            Some(Ok(word)) => vec![word],
            Some(Err(_)) if line.parse::<i128>().is_ok() => {
                return (
                    Verdict::WrongCount,
                    format!("line {number}: the count must come last, and once"),
                );
            }
            Some(Err(error)) => {
                return (Verdict::IllegalMove, format!("line {number}, `{}`: {error}", shown()));
            }
            None => line
                .split([' ', '\t', ','])
                .filter(|word| !word.is_empty())
                .map(str::to_owned)
                .collect(),
        };
        for word in words {
            match problem.rules.play(&mut position, &word) {
                Ok(cost) => length = cost.saturating_add(length),
                Err(error) => {
                    return (
                        Verdict::IllegalMove,
                        format!("line {number}, `{}`: {error}", shown()),
                    );
                }
            }
            judgement.moves.extend(
                problem
                    .rules
                    .read_moves(&word)
                    .into_iter()
                    .flat_map(|step| problem.rules.words(step)),
            );
        }
    }
    judgement.length = Some(length);
    match count {
        _ if !problem.is_goal(&position, &case.to) => {
            (Verdict::WrongEnd, format!("the moves end at {}", problem.rules.write(&position)))
        }
        None if is_contest => {
            (Verdict::WrongCount, "the number of moves is missing from the last line".into())
        }
        Some(count) if count.parse() != Ok(judgement.moves.len()) => (
            Verdict::WrongCount,
            format!("it says {}, but lists {}", counted(count, "move"), judgement.moves.len()),
        ),
        _ if length > case.optimum => (
            Verdict::Longer,
            format!(
                "{} where {} {} enough",
                amount(problem, length),
                case.optimum,
                if case.optimum == 1 { "is" } else { "are" }
            ),
        ),
        _ => (Verdict::Optimal, String::new()),
    }
}

pub(super) fn judge(
    problem: &Problem,
    program: &Program,
    case: &Case,
    budget: &Budget,
) -> Result<Judgement, Error> {
    let most = SPARE_BYTES
        .saturating_add(BYTES_PER_MOVE.saturating_mul(case.optimum))
        .min(budget.memory() / 32);
    let ran = program.run(&Counterexample::of(problem, case).input(), most, budget)?;
    let mut judgement = Judgement::default();
    if let Ran::Ended(_, output) | Ran::Endless(output) = &ran {
        judgement.output = output.chars().take(SHOWN_CHARACTERS).collect();
    }
    (judgement.verdict, judgement.detail) = match ran {
        Ran::Ended(status, output) if status.success() => {
            replay(problem, case, &output, &mut judgement)
        }
        Ran::Ended(status, _) => (Verdict::Crash, format!("it ended with {status}")),
        Ran::TimedOut => (
            Verdict::Timeout,
            format!("it was still running after {}", humantime::format_duration(program.timeout)),
        ),
        Ran::Endless(_) => (Verdict::EndlessOutput, format!("it wrote more than {most} bytes")),
    };
    Ok(judgement)
}
