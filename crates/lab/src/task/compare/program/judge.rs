//! Asks a program about one instance, and replays its answer.

use antipode_search::Budget;
use antipode_search::wording::counted;

use super::super::tally::Case;
use super::process::{Program, Ran};
use crate::error::{Error, printable};
use crate::subject::Subject;

/// An answer is endless past so many bytes, and so many more for each move of the optimum.
const SPARE_BYTES: u64 = 4 << 20;
const BYTES_PER_MOVE: u64 = 400;
const SHOWN_CHARACTERS: usize = 2000;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Verdict {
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
#[derive(Clone)]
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

/// The program's input: New Hanoi where that applies, and otherwise the start and the goal on a line each.
pub(super) fn input<S: Subject>(subject: &S, from: &S::Position, to: &S::Position) -> String {
    let lines = || format!("{}\n{}\n", subject.write_position(from), subject.write_position(to));
    subject.judge_input(from, to).unwrap_or_else(lines)
}

/// A line `move 3 from A to B` in our notation.
fn contest_move(line: &str) -> Option<String> {
    let words: Vec<&str> = line.split_whitespace().collect();
    let [verb, disc, from, source, to, target] = words[..] else { return None };
    let is_worded = [(verb, "move"), (from, "from"), (to, "to")]
        .iter()
        .all(|(word, wanted)| word.eq_ignore_ascii_case(wanted));
    (is_worded && source.len() == 1 && target.len() == 1).then(|| format!("{disc}{source}{target}"))
}

fn replay<S: Subject>(
    subject: &S,
    case: &Case<S::Position>,
    output: &str,
    judgement: &mut Judgement,
) -> (Verdict, String) {
    let (is_contest, mut position, mut length) =
        (subject.judge_input(&case.from, &case.to).is_some(), case.from.clone(), 0);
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
        let words = match (is_contest, contest_move(line)) {
            (true, Some(word)) => vec![word],
            (true, None) if line.parse::<i128>().is_ok() => {
                return (
                    Verdict::WrongCount,
                    format!("line {number}: the count must come last, and once"),
                );
            }
            (true, None) => {
                return (
                    Verdict::IllegalMove,
                    format!("line {number}: `{}` is not like `move 1 from A to B`", shown()),
                );
            }
            (false, _) => line
                .split([' ', '\t', ','])
                .filter(|word| !word.is_empty())
                .map(str::to_owned)
                .collect(),
        };
        for word in words {
            match subject
                .read_move(&word)
                .and_then(|step| Ok((subject.referee(&mut position, step)?, step)))
            {
                Ok((cost, step)) => {
                    judgement.moves.push(subject.write_move(step));
                    length += cost;
                }
                Err(error) => {
                    return (
                        Verdict::IllegalMove,
                        format!("line {number}, `{}`: {error}", shown()),
                    );
                }
            }
        }
    }
    judgement.length = Some(length);
    match count {
        _ if !subject.is_same(&position, &case.to) => {
            (Verdict::WrongEnd, format!("the moves end at {}", subject.write_position(&position)))
        }
        None if is_contest => {
            (Verdict::WrongCount, "the number of moves is missing from the last line".into())
        }
        Some(count) if count.parse() != Ok(length) => {
            (Verdict::WrongCount, format!("it says {}, but lists {length}", counted(count, "move")))
        }
        _ if length > case.optimum => (
            Verdict::Longer,
            format!("{} where {} would do", counted(length, "move"), case.optimum),
        ),
        _ => (Verdict::Optimal, String::new()),
    }
}

pub(super) fn judge<S: Subject>(
    subject: &S,
    program: &Program,
    case: &Case<S::Position>,
    budget: &Budget,
) -> Result<Judgement, Error> {
    let most = SPARE_BYTES
        .saturating_add(BYTES_PER_MOVE.saturating_mul(case.optimum))
        .min(budget.memory() / 32);
    let ran = program.run(&input(subject, &case.from, &case.to), most, budget)?;
    let mut judgement = Judgement {
        verdict: Verdict::Optimal,
        detail: String::new(),
        length: None,
        moves: vec![],
        output: String::new(),
    };
    if let Ran::Ended(_, output) | Ran::Endless(output) = &ran {
        judgement.output = output.chars().take(SHOWN_CHARACTERS).collect();
    }
    (judgement.verdict, judgement.detail) = match ran {
        Ran::Ended(status, output) if status.success() => {
            replay(subject, case, &output, &mut judgement)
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
