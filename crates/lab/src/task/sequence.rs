//! Moves in any form but plain words: in brackets, written together, or in a puzzle's other wording.

use antipode_puzzles::written::{Alg, MAX_MOVES, open_brackets};
use antipode_search::Budget;
use indexmap::IndexSet;

use crate::error::{At, Error, Place, printable};
use crate::family::Problem;
use crate::text::ListFile;

/// The most characters of one of several moves that are written together.
const MAX_JOINED_MOVE: usize = 6;
/// About what reading brackets holds for each byte of them.
const BYTES_PER_BYTE: u64 = 60;

/// A line up to its `#` or `//`.
pub(super) fn without_comment(line: &str) -> &str {
    let code = line.split('#').next().unwrap_or_default();
    code.split_once("//").map_or(code, |(code, _)| code)
}

/// The moves of a word, which may be several written together if there is only one way to part them.
pub(super) fn parted<'a>(
    problem: &Problem,
    word: &'a str,
    budget: &Budget,
) -> Result<Vec<&'a str>, Error> {
    let Err(refusal) = problem.rules.check_word(word) else { return Ok(vec![word]) };
    // A long number is a mistake, and no row of short ones.
    if !word.contains(char::is_alphabetic) {
        return Err(refusal);
    }
    budget.check_memory(BYTES_PER_BYTE * word.len() as u64)?;
    // Where the moves may begin that end at each byte, after a start that is all moves.
    let mut starts = vec![Vec::new(); word.len() + 1];
    for start in 0..word.len() {
        budget.check()?;
        for end in start + 1..=word.len().min(start + MAX_JOINED_MOVE) {
            let is_reached = start == 0 || !starts[start].is_empty();
            if is_reached
                && word.get(start..end).is_some_and(|part| problem.rules.check_word(part).is_ok())
            {
                starts[end].push(start);
            }
        }
    }
    let reading = |pick: fn(&[usize]) -> Option<&usize>| {
        let ends = std::iter::successors(Some(word.len()), |&end| pick(&starts[end]).copied());
        let mut moves: Vec<_> =
            Vec::from_iter(ends).windows(2).map(|cut| &word[cut[1]..cut[0]]).collect();
        moves.reverse();
        moves
    };
    let shown = |moves: &[&str]| printable(&moves.join(" ")).chars().take(60).collect::<String>();
    match [reading(<[_]>::last), reading(<[_]>::first)] {
        [none, _] if none.is_empty() => Err(refusal),
        [one, other] if one == other => Ok(one),
        [one, other] => Err(Error::bad_input(format!(
            "this may be `{}` or `{}`; put spaces between the moves",
            shown(&one),
            shown(&other)
        ))),
    }
}

/// Writes a list again as plain words, each on the line where it stood or where its bracket opened.
pub(super) struct Rewriter<'a> {
    problem: &'a Problem,
    budget: &'a Budget,
    /// The moves so far, and those of them that came out of brackets.
    moves: u64,
    nested: u64,
    /// The number of moves that a contest's answer states.
    pub(super) stated: Option<u64>,
}

impl<'a> Rewriter<'a> {
    pub(super) fn new(problem: &'a Problem, budget: &'a Budget) -> Self {
        Rewriter { problem, budget, moves: 0, nested: 0, stated: None }
    }

    pub(super) fn rewrite(
        &mut self,
        file: &mut ListFile,
        first_line: usize,
    ) -> Result<ListFile, Error> {
        let (origin, budget) = (file.origin.clone(), self.budget);
        ListFile::written(&origin, |write| {
            // The lines of a bracket that is still open.
            let (mut open, mut depth, mut start) = (String::new(), 0, first_line);
            let mut flush = |this: &mut Self, text: &str, line| {
                write(&this.plain(text, line).at(&origin)?)?;
                write(&"\n".repeat(text.matches('\n').count()))
            };
            for (line, number) in file.lines(budget)?.zip(first_line..) {
                let line = self.reworded(without_comment(&line?).trim());
                open.extend([&line[..], "\n"]);
                depth += open_brackets(&line);
                budget.check().and(budget.check_memory(BYTES_PER_BYTE * open.len() as u64))?;
                if depth <= 0 {
                    flush(self, &std::mem::take(&mut open), start)?;
                    (depth, start) = (0, number + 1);
                }
            }
            flush(self, &open, start)
        })
    }

    fn reworded(&mut self, line: &str) -> String {
        let offers = &self.problem.offers;
        if let (Some(_), None, Ok(count)) = (&offers.contest, self.stated, line.parse()) {
            self.stated = Some(count);
            return String::new();
        }
        offers.wording.as_ref().and_then(|reword| reword(line)).unwrap_or_else(|| line.to_owned())
    }

    /// The moves of a text with no bracket left open.
    fn plain(&mut self, text: &str, line: usize) -> Result<String, Error> {
        let (problem, alg) = (self.problem, Alg::parse(text).at(Place::Line(line))?);
        let (words, mut number) = (std::cell::RefCell::new(IndexSet::<String>::new()), self.moves);
        let numbered = |word: &str| words.borrow_mut().insert_full(word.to_owned()).0 as u32;
        let mut read = |word: &str| {
            let moves = parted(problem, word, self.budget).at(Place::Move {
                line,
                number: number + 1,
                word: None,
            })?;
            number += moves.len() as u64;
            Ok(moves.into_iter().map(numbered).collect())
        };
        let mut inverse = |step: u32| {
            let word = words.borrow()[step as usize].clone();
            let lacks = || {
                Error::bad_input(format!(
                    "`{word}` has no inverse to write (`Notation::inverse_move`)"
                ))
            };
            problem.rules.inverse_word(&word).map(|word| numbered(&word)).ok_or_else(lacks)
        };
        let most = if alg.is_nested() { MAX_MOVES - self.nested } else { u64::MAX };
        let moves = alg.written_out(most, &mut read, &mut inverse);
        let moves = moves.map_err(|error: Error| {
            if error.places().is_empty() { error.at(Place::Line(line)) } else { error }
        })?;
        self.moves += moves.len() as u64;
        self.nested += if alg.is_nested() { moves.len() as u64 } else { 0 };
        let words = words.into_inner();
        Ok(moves.into_iter().flat_map(|step| [&words[step as usize][..], " "]).collect())
    }
}
