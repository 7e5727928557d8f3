//! Files of positions: one to a line, or the blocks of a twsearch scramble file, or one
//! position that fills the file.

use antipode_search::Budget;

use super::move_list::{MoveList, has_brackets};
use crate::error::{At, Error, Place, Status, printable};
use crate::family::{Position, Problem};
use crate::text::{ListFile, Text};

const STATE_KEYWORDS: [&str; 4] = ["scramble", "scramblestate", "startstate", "solved"];
/// The settings of ksolve+'s scramble files.
const UNSUPPORTED: [&str; 6] = ["RandomScramble", "MaxDepth", "Slack", "QTM", "HTM", "MoveLimits"];

/// A position to start from.
#[derive(Clone)]
pub(super) struct Instance {
    pub(super) position: Position,
    /// Whether moves are known to connect it with the origin.
    pub(super) is_scrambled: bool,
    pub(super) name: Option<String>,
    pub(super) line: usize,
    /// The optimum that the file states.
    pub(super) expected: Option<u64>,
}

impl Instance {
    pub(super) fn new((position, is_scrambled): (Position, bool)) -> Self {
        Instance { position, is_scrambled, name: None, line: 1, expected: None }
    }
}

fn code(line: &str) -> &str {
    line.split('#').next().unwrap_or_default().trim()
}

fn keyword(line: &str) -> String {
    code(line).split_whitespace().next().unwrap_or_default().to_lowercase()
}

/// Whether a file is made of blocks or is one position, rather than being a list of moves.
pub(super) fn is_structured(
    problem: &Problem,
    file: &mut ListFile,
    budget: &Budget,
) -> Result<bool, Error> {
    let first = first_code(file, budget)?.unwrap_or_default();
    let mut keywords = STATE_KEYWORDS.iter().chain(&UNSUPPORTED).chain(&["scramblealg", "cpos"]);
    Ok(opens_document(problem, &first)
        || keywords.any(|known| known.eq_ignore_ascii_case(&keyword(&first))))
}

pub(super) fn opens_document(problem: &Problem, first_line: &str) -> bool {
    problem.offers.opens_document.is_some_and(|opens| opens(first_line))
}

fn is_blank(line: &Result<String, Error>) -> bool {
    line.as_ref().is_ok_and(|line| code(line).is_empty())
}

/// The first line that is more than a comment.
pub(super) fn first_code(file: &mut ListFile, budget: &Budget) -> Result<Option<String>, Error> {
    file.lines(budget)?.find(|line| !is_blank(line)).transpose()
}

/// A line is a state, a length and then a state, or a scramble.
fn on_line(
    problem: &Problem,
    line: Text,
    number: usize,
    budget: &Budget,
) -> Result<Instance, Error> {
    let not_a_state = match problem.rules.read(&line.text) {
        Ok(position) => return Ok(Instance::new((position, false))),
        Err(error) => error,
    };
    let (first, rest) = line.text.split_once([' ', '\t', ',']).unwrap_or((&line.text, ""));
    if let (Ok(expected), Ok(position)) = (first.parse(), problem.rules.read(rest)) {
        return Ok(Instance { expected: Some(expected), ..Instance::new((position, false)) });
    }
    // A number may be a move, but a mistyped state must not pass for a scramble.
    let is_move = not_a_state.status() != Status::No
        && first.parse::<i64>().is_err()
        && problem.rules.check_word(first).is_ok();
    let is_sequence =
        |read: &dyn Fn(&str) -> Result<_, _>| has_brackets(&line.text) && read(&line.text).is_ok();
    if is_move || problem.offers.sequences.as_ref().is_some_and(|read| is_sequence(read)) {
        return MoveList::new(problem, line, number, budget)?
            .scramble(problem, budget)
            .map(Instance::new);
    }
    Err(not_a_state.in_text_from(number).at(line.origin))
}

type Listed<'a> = Box<dyn Iterator<Item = Result<Instance, Error>> + 'a>;
type NumberedLines<'a> = dyn Iterator<Item = (Result<String, Error>, usize)> + 'a;

/// The positions of a file, read as they are asked for. There is at least one, or an error.
pub(super) fn each<'a>(
    problem: &'a Problem,
    file: &'a mut ListFile,
    budget: &'a Budget,
) -> Result<Listed<'a>, Error> {
    let origin = file.origin.clone();
    let Some(first) = first_code(file, budget)? else {
        return Err(Error::bad_input("there is no position in it").at(origin));
    };
    if opens_document(problem, &first) {
        let position = problem.rules.read(&file.text(budget)?.text).at(origin)?;
        return Ok(Box::new([Ok(Instance::new((position, false)))].into_iter()));
    }
    let mut lines = file.lines(budget)?.zip(1..);
    Ok(Box::new(std::iter::from_fn(move || {
        let (line, number) = lines.find(|(line, _)| !is_blank(line))?;
        Some(
            line.and_then(|line| {
                starting_at(problem, (&line, number), &mut lines, &origin, budget)
            }),
        )
    })))
}

/// Every position in a file.
pub(super) fn read(
    problem: &Problem,
    file: impl Into<ListFile>,
    budget: &Budget,
) -> Result<Vec<Instance>, Error> {
    let bytes = 2 * size_of::<Instance>() as u64 + 256 + problem.position_bytes;
    let within_limits = |(instance, count): (Result<_, Error>, u64)| {
        budget.check().and(budget.check_memory(count * bytes)).map_err(Error::from).and(instance)
    };
    each(problem, &mut file.into(), budget)?.zip(0..).map(within_limits).collect()
}

/// The position on a line, or in the block that it opens.
fn starting_at(
    problem: &Problem,
    (line, number): (&str, usize),
    later: &mut NumberedLines,
    origin: &Place,
    budget: &Budget,
) -> Result<Instance, Error> {
    let part = |text: String| Text { text, origin: origin.clone() };
    let refuse = |cause: &str| Err(Error::bad_input(cause).at(Place::Line(number)).at(origin));
    let word = keyword(line);
    let is_state = STATE_KEYWORDS.contains(&&word[..]);
    if let Some(known) = UNSUPPORTED.iter().find(|known| known.eq_ignore_ascii_case(&word)) {
        return refuse(&format!("the ksolve+ keyword `{known}` is not supported"));
    } else if (is_state || word == "cpos") && !problem.offers.reads_blocks {
        return refuse("a state in this form needs its puzzle file as the spec");
    } else if !is_state && word != "scramblealg" {
        let instance = on_line(problem, part(code(line).to_owned()), number, budget)?;
        return Ok(Instance { line: number, ..instance });
    }
    let mut body = String::new();
    loop {
        match later.next().map(|(line, _)| line).transpose()? {
            Some(line) if code(&line).eq_ignore_ascii_case("end") => break,
            Some(line) => body += &line,
            None => return refuse("this block has no `End`"),
        }
        budget.check_memory(4 * body.len() as u64)?;
    }
    let start = match is_state {
        true => {
            let read = |lines_before| {
                problem.rules.read(&format!("{}{line}{body}End", "\n".repeat(lines_before)))
            };
            // A message may name several lines, so the block is read again in its true place.
            (read(0).or_else(|_| read(number - 1)).at(origin)?, false)
        }
        false if code(line).split_whitespace().count() > 2 => {
            return refuse("`ScrambleAlg` takes one name, and its moves begin on the next line");
        }
        false => {
            MoveList::new(problem, part(body), number + 1, budget)?.scramble(problem, budget)?
        }
    };
    let name = code(line).split_once(char::is_whitespace).map(|(_, name)| printable(name.trim()));
    Ok(Instance { name, line: number, ..Instance::new(start) })
}
