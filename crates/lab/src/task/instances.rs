//! Files of positions: one to a line, or the blocks of a twsearch scramble file, or one KPuzzle
//! pattern or facelet file.

use antipode_search::Budget;

use super::move_list::MoveList;
use crate::error::{At, Error, Status, printable};
use crate::files::Text;
use crate::subject::Subject;
use crate::subject::cuboid::facelets::is_facelet_file;

const MAX_POSITIONS: usize = 100_000;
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

/// Whether a text is made of blocks or is JSON, rather than being a list of moves.
pub(super) fn is_structured(text: &str) -> bool {
    let first = text.lines().map(keyword).find(|word| !word.is_empty()).unwrap_or_default();
    let mut keywords =
        STATE_KEYWORDS.iter().chain(&UNSUPPORTED).chain(&["scramblealg", "cpos", "facelets"]);
    first.starts_with('{') || keywords.any(|known| known.eq_ignore_ascii_case(&first))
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

/// Every position in a file, of which there is at least one.
pub(super) fn read<S: Subject>(
    subject: &S,
    file: &Text,
    budget: &Budget,
) -> Result<Vec<Instance<S::Position>>, Error> {
    if (S::IS_FILE && file.text.trim_start().starts_with('{'))
        || (S::PLAYS_AT_ONCE && is_facelet_file(&file.text))
    {
        return Ok(vec![Instance::new((
            subject.read_position(&file.text).at(&file.origin)?,
            false,
        ))]);
    }
    let part = |text: String| Text { text, origin: file.origin.clone() };
    let (mut instances, mut lines) = (Vec::new(), file.text.lines().zip(1..));
    let bytes = 4 * subject.write_position(&subject.goal()).len() as u64 + 2048;
    while let Some((line, number)) = lines.find(|(line, _)| !code(line).is_empty()) {
        let (word, place) = (keyword(line), format!("{}: line {number}", file.origin));
        budget.check().and(budget.check_memory(instances.len() as u64 * bytes)).at(&place)?;
        let is_state = STATE_KEYWORDS.contains(&&word[..]);
        if instances.len() == MAX_POSITIONS {
            return Err(Error::limit(format!(
                "the file is past the limit of {MAX_POSITIONS} positions; split it"
            ))
            .at(place));
        } else if let Some(known) =
            UNSUPPORTED.iter().find(|known| known.eq_ignore_ascii_case(&word))
        {
            return Err(Error::bad_input(format!(
                "the ksolve+ keyword `{known}` is not supported"
            ))
            .at(place));
        } else if (is_state || word == "cpos") && !S::IS_FILE {
            return Err(Error::bad_input("a state in this form needs its puzzle file as the spec")
                .at(place));
        } else if !is_state && word != "scramblealg" {
            instances.push(Instance {
                line: number,
                ..on_line(subject, part(code(line).to_owned()), number, budget)?
            });
            continue;
        }
        let mut body = String::new();
        loop {
            match lines.next() {
                Some((line, _)) if code(line).eq_ignore_ascii_case("end") => break,
                Some((line, _)) => body = body + line + "\n",
                None => return Err(Error::bad_input("this block has no `End`").at(place)),
            }
        }
        let start = match is_state {
            true => (
                subject.read_position_at(&format!("{line}\n{body}End"), number).at(&file.origin)?,
                false,
            ),
            false if code(line).split_whitespace().count() > 2 => {
                return Err(Error::bad_input(
                    "`ScrambleAlg` takes one name, and its moves begin on the next line",
                )
                .at(place));
            }
            false => {
                MoveList::new(subject, part(body), number + 1, budget)?.scramble(subject, budget)?
            }
        };
        let name =
            code(line).split_once(char::is_whitespace).map(|(_, name)| printable(name.trim()));
        instances.push(Instance { name, line: number, ..Instance::new(start) });
    }
    match instances.is_empty() {
        true => Err(Error::bad_input("there is no position in it").at(&file.origin)),
        false => Ok(instances),
    }
}
