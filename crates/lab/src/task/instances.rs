//! Files of positions: one to a line, or the blocks of a twsearch scramble file, or one KPuzzle
//! pattern or facelet file.

use antipode_search::Budget;

use super::move_list::MoveList;
use crate::error::{At, Error, Status, printable};
use crate::files::Text;
use crate::lines::ListFile;
use crate::subject::Subject;
use crate::subject::cuboid::facelets::is_facelet_file;

const STATE_KEYWORDS: [&str; 4] = ["scramble", "scramblestate", "startstate", "solved"];
/// The settings of ksolve+'s scramble files.
const UNSUPPORTED: [&str; 6] = ["RandomScramble", "MaxDepth", "Slack", "QTM", "HTM", "MoveLimits"];

/// A position to start from.
#[derive(Clone)]
pub(super) struct Instance<Position> {
    pub(super) position: Position,
    /// Whether moves are known to connect it with the origin.
    pub(super) is_scrambled: bool,
    pub(super) name: Option<String>,
    pub(super) line: usize,
    /// The optimum that the file states.
    pub(super) expected: Option<u64>,
}

impl<Position> Instance<Position> {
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

/// Whether a file is made of blocks or is JSON, rather than being a list of moves.
pub(super) fn is_structured(file: &mut ListFile, budget: &Budget) -> Result<bool, Error> {
    let first = keyword(&first_code(file, budget)?.unwrap_or_default());
    let mut keywords =
        STATE_KEYWORDS.iter().chain(&UNSUPPORTED).chain(&["scramblealg", "cpos", "facelets"]);
    Ok(first.starts_with('{') || keywords.any(|known| known.eq_ignore_ascii_case(&first)))
}

fn is_blank(line: &Result<String, Error>) -> bool {
    line.as_ref().is_ok_and(|line| code(line).is_empty())
}

/// The first line that is more than a comment.
pub(super) fn first_code(file: &mut ListFile, budget: &Budget) -> Result<Option<String>, Error> {
    file.lines(budget)?.find(|line| !is_blank(line)).transpose()
}

/// A line is a state, a length and then a state, or a scramble.
fn on_line<S: Subject>(
    subject: &S,
    line: Text,
    number: usize,
    budget: &Budget,
) -> Result<Instance<S::Position>, Error> {
    let not_a_state = match subject.read_position_at(&line.text, number) {
        Ok(position) => return Ok(Instance::new((position, false))),
        Err(error) => error,
    };
    let (first, rest) = line.text.split_once([' ', '\t', ',']).unwrap_or((&line.text, ""));
    if let (Ok(expected), Ok(position)) = (first.parse(), subject.read_position(rest)) {
        return Ok(Instance { expected: Some(expected), ..Instance::new((position, false)) });
    }
    // A number may be a move, but a mistyped state must not pass for a scramble.
    let is_move = not_a_state.status() != Status::No
        && first.parse::<i64>().is_err()
        && subject.read_move(first).is_ok();
    if is_move
        || (S::IS_FILE && subject.without_brackets(&line.text).is_ok_and(|plain| plain.is_some()))
    {
        return MoveList::new(subject, line, number, budget)?
            .scramble(subject, budget)
            .map(Instance::new);
    }
    let is_placed = not_a_state.to_string().starts_with("line ");
    Err(not_a_state.at(if is_placed {
        line.origin
    } else {
        format!("{}: line {number}", line.origin)
    }))
}

type Listed<'a, S> =
    Box<dyn Iterator<Item = Result<Instance<<S as Subject>::Position>, Error>> + 'a>;
type NumberedLines<'a> = dyn Iterator<Item = (Result<String, Error>, usize)> + 'a;

/// The positions of a file, read as they are asked for. There is at least one, or an error.
pub(super) fn each<'a, S: Subject>(
    subject: &'a S,
    file: &'a mut ListFile,
    budget: &'a Budget,
) -> Result<Listed<'a, S>, Error> {
    let origin = file.origin.clone();
    let Some(first) = first_code(file, budget)? else {
        return Err(Error::bad_input("there is no position in it").at(origin));
    };
    if (S::IS_FILE && first.trim_start().starts_with('{'))
        || (S::PLAYS_AT_ONCE && is_facelet_file(&first))
    {
        let position = subject.read_position(&file.text(budget)?.text).at(origin)?;
        return Ok(Box::new([Ok(Instance::new((position, false)))].into_iter()));
    }
    let mut lines = file.lines(budget)?.zip(1..);
    Ok(Box::new(std::iter::from_fn(move || {
        let (line, number) = lines.find(|(line, _)| !is_blank(line))?;
        Some(
            line.and_then(|line| {
                starting_at(subject, (&line, number), &mut lines, &origin, budget)
            }),
        )
    })))
}

/// Every position in a file.
pub(super) fn read<S: Subject>(
    subject: &S,
    file: impl Into<ListFile>,
    budget: &Budget,
) -> Result<Vec<Instance<S::Position>>, Error> {
    let bytes = 2 * size_of::<Instance<S::Position>>() as u64 + 256 + subject.position_bytes();
    let within_limits = |(instance, count): (Result<_, Error>, u64)| {
        budget.check().and(budget.check_memory(count * bytes)).map_err(Error::from).and(instance)
    };
    each(subject, &mut file.into(), budget)?.zip(0..).map(within_limits).collect()
}

/// The position on a line, or in the block that it opens.
fn starting_at<S: Subject>(
    subject: &S,
    (line, number): (&str, usize),
    later: &mut NumberedLines,
    origin: &str,
    budget: &Budget,
) -> Result<Instance<S::Position>, Error> {
    let part = |text: String| Text { text, origin: origin.to_owned() };
    let refuse = |cause: &str| Err(Error::bad_input(format!("{origin}: line {number}: {cause}")));
    let word = keyword(line);
    let is_state = STATE_KEYWORDS.contains(&&word[..]);
    if let Some(known) = UNSUPPORTED.iter().find(|known| known.eq_ignore_ascii_case(&word)) {
        return refuse(&format!("the ksolve+ keyword `{known}` is not supported"));
    } else if (is_state || word == "cpos") && !S::IS_FILE {
        return refuse("a state in this form needs its puzzle file as the spec");
    } else if !is_state && word != "scramblealg" {
        let instance = on_line(subject, part(code(line).to_owned()), number, budget)?;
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
        true => (subject.read_position_at(&format!("{line}{body}End"), number).at(origin)?, false),
        false if code(line).split_whitespace().count() > 2 => {
            return refuse("`ScrambleAlg` takes one name, and its moves begin on the next line");
        }
        false => {
            MoveList::new(subject, part(body), number + 1, budget)?.scramble(subject, budget)?
        }
    };
    let name = code(line).split_once(char::is_whitespace).map(|(_, name)| printable(name.trim()));
    Ok(Instance { name, line: number, ..Instance::new(start) })
}
