//! One entry of a list: a state or a scramble, with whatever people put around it.

use antipode_search::Budget;

use super::instance::Instance;
use super::layout::{Entries, Entry, code, is_blank};
use crate::error::{Error, Place, Status};
use crate::family::Problem;
use crate::task::move_list::MoveList;
use crate::task::sequence::{parted, without_comment};
use crate::text::Text;

/// How far the letters and digits of a state may be from those that Antipode writes, as when the
/// blank is `_` or `16`.
const SLACK: usize = 2;

pub(super) struct Reader<'a> {
    pub(super) problem: &'a Problem,
    pub(super) origin: Place,
    pub(super) budget: &'a Budget,
}

fn size(text: &str) -> usize {
    text.chars().filter(|c| c.is_alphanumeric()).count()
}

/// A text without the quotes round it, and the comma that a list in a program has after them.
fn unquoted(text: &str) -> &str {
    let inner = |(open, close): (char, char)| {
        text.trim().trim_end_matches([',', ';']).strip_prefix(open)?.strip_suffix(close)
    };
    [('"', '"'), ('“', '”'), ('\'', '\'')].into_iter().find_map(inner).unwrap_or(text).trim()
}

/// The number of `1.`, `1)`, `1:` or `(1)`, and what follows it.
fn label(text: &str) -> Option<(&str, &str)> {
    let (first, rest) = text.split_once(char::is_whitespace).unwrap_or((text, ""));
    let number = first.strip_suffix(['.', ')', ':'])?.trim_start_matches('(');
    number.parse::<u64>().ok().map(|_| (number, rest))
}

impl Reader<'_> {
    /// Whether it is meant as moves. A mistyped state must not pass for them.
    fn is_scramble(&self, text: &str) -> bool {
        let (problem, reworded) =
            (self.problem, self.problem.offers.wording.as_ref().and_then(|reword| reword(text)));
        let mut words = reworded
            .as_deref()
            .unwrap_or(text)
            .split(|c: char| c.is_whitespace() || "([,:])".contains(c));
        let Some(first) =
            words.find(|word| !word.is_empty()).filter(|word| word.parse::<i64>().is_err())
        else {
            return false;
        };
        // Moves that are written together are taken only where a state has no such letters.
        let has_other_letters = || {
            let state = problem.rules.write(problem.origin());
            !problem.offers.is_bulky && !state.contains(char::is_alphabetic)
        };
        problem.rules.check_word(first).is_ok()
            || (has_other_letters() && parted(problem, first, self.budget).is_ok())
    }

    /// A state or a scramble. The inner error says why it is neither.
    fn plain(&self, text: &str, line: usize) -> Result<Result<Instance, Error>, Error> {
        let (problem, text) = (self.problem, unquoted(text));
        match problem.rules.read(text) {
            Err(error) if error.status() != Status::No && self.is_scramble(text) => {
                let moves = Text { text: text.to_owned(), origin: self.origin.clone() };
                let moves = MoveList::new(problem, moves, line, self.budget)?;
                Instance::scrambled(moves, problem, self.budget).map(Ok)
            }
            state => Ok(state.map(|position| Instance::new((position, false)))),
        }
    }

    /// The position of one line: alone, after a label, or after a bare number.
    pub(super) fn on_line(
        &self,
        text: &str,
        line: usize,
    ) -> Result<Result<Instance, Error>, Error> {
        // Slashes may be part of a state, so it is tried with them first.
        if let Ok(position) = self.problem.rules.read(code(text)) {
            return Ok(Ok(Instance::new((position, false))));
        }
        let text = unquoted(without_comment(text));
        if let Some((number, rest)) = label(text) {
            return Ok(self
                .plain(rest, line)?
                .map(|found| Instance { name: Some(number.into()), ..found }));
        }
        let (first, rest) = text.split_once([' ', '\t', ',', ';']).unwrap_or((text, ""));
        Ok(match (self.plain(text, line)?, first.trim_matches('"').parse()) {
            (Err(refusal), Ok(number)) if !rest.is_empty() => self
                .plain(rest, line)?
                .map(|found| Instance { expected: Some(number), is_bare: true, ..found })
                .or(Err(refusal)),
            (found, _) => found,
        })
    }

    /// The position that begins with this entry. A line with at most half of a state goes on in `later`.
    pub(super) fn starting_at(&self, entry: Entry, later: &mut Entries) -> Result<Instance, Error> {
        let Entry { mut text, line, name, expected } = entry;
        let placed = |error: Error| error.in_text_from(line).at(&self.origin);
        let found = match self.on_line(&text, line)? {
            Ok(found) => found,
            Err(mut refusal) => {
                let whole = size(&self.problem.rules.write(self.problem.origin()));
                let (number, rest) = label(code(&text))
                    .map_or((None, &text[..]), |(n, rest)| (Some(n.to_owned()), rest));
                text = without_comment(rest).to_owned();
                let mut known = size(&text);
                if 2 * known > whole + SLACK || name.is_some() {
                    return Err(placed(refusal));
                }
                loop {
                    let Some(more) = later
                        .find(|next| !next.as_ref().is_ok_and(|next| is_blank(&next.text)))
                        .transpose()?
                    else {
                        return Err(placed(refusal));
                    };
                    text.extend(["\n", without_comment(&more.text)]);
                    known += size(without_comment(&more.text));
                    match (known + SLACK >= whole).then(|| self.problem.rules.read(&text)) {
                        Some(Ok(position)) => {
                            break Instance { name: number, ..Instance::new((position, false)) };
                        }
                        Some(Err(error)) if known <= whole + SLACK => refusal = error,
                        _ if known > whole => return Err(placed(refusal)),
                        _ => {}
                    }
                }
            }
        };
        let is_bare = found.is_bare && expected.is_none();
        Ok(Instance {
            line,
            name: name.or(found.name),
            expected: expected.or(found.expected),
            is_bare,
            ..found
        })
    }
}
