//! Moves as written: separated by white space or commas, with `#` starting a comment.

use antipode_search::Budget;

use crate::error::{At, Error, printable};
use crate::files::Text;
use crate::subject::Subject;

/// A list in which every word is a move of the puzzle.
pub(super) struct MoveList {
    text: Text,
    first_line: usize,
}

/// How a replay ended.
pub(super) struct Replay {
    /// The cost of the legal moves.
    pub(super) length: u64,
    /// The first illegal move, with its place.
    pub(super) foul: Option<Error>,
}

fn without_comments(text: &str) -> impl Iterator<Item = &str> {
    text.lines().map(|line| line.split('#').next().unwrap_or_default())
}

impl MoveList {
    /// Fails on a word that is never a move of this puzzle.
    pub(super) fn new<S: Subject>(
        subject: &S,
        mut text: Text,
        first_line: usize,
        budget: &Budget,
    ) -> Result<Self, Error> {
        if S::IS_FILE {
            let moves = without_comments(&text.text).collect::<Vec<_>>().join("\n");
            let plain = subject
                .without_brackets(&moves)
                .at(format_args!("{}: the moves from line {first_line}", text.origin))?;
            text.text = plain.unwrap_or(moves);
        }
        let list = MoveList { text, first_line };
        for ((line, word), number) in list.words() {
            if number % 1024 == 0 {
                budget.check()?;
            }
            subject.read_move(word).map_err(|error| error.at(list.place(line, number)))?;
        }
        Ok(list)
    }

    /// Each word, after the number of its line and its own number.
    fn words(&self) -> impl Iterator<Item = ((usize, &str), usize)> {
        let words =
            without_comments(&self.text.text).zip(self.first_line..).flat_map(|(line, number)| {
                let words = line.split(|c: char| c.is_whitespace() || c == ',');
                words.filter(|word| !word.is_empty()).map(move |word| (number, word))
            });
        words.zip(1..)
    }

    fn place(&self, line: usize, number: usize) -> String {
        format!("{}: line {line}, move {number}", self.text.origin)
    }

    /// Calls `make` with each move, up to the first that it refuses, which is returned.
    fn each<S: Subject>(
        &self,
        subject: &S,
        budget: &Budget,
        mut make: impl FnMut(S::Move) -> Result<(), Error>,
    ) -> Result<Option<Error>, Error> {
        for ((line, word), number) in self.words() {
            if number % 256 == 1 {
                budget.check()?;
            }
            if let Err(foul) = make(subject.read_move(word)?) {
                return Ok(Some(foul.at(format!(
                    "{}, `{}`",
                    self.place(line, number),
                    printable(word)
                ))));
            }
        }
        Ok(None)
    }

    pub(super) fn moves<S: Subject>(
        &self,
        subject: &S,
        budget: &Budget,
    ) -> Result<Vec<S::Move>, Error> {
        let count = self.words().count();
        budget.check_memory((self.text.text.len() + count * size_of::<S::Move>()) as u64)?;
        let mut moves = Vec::with_capacity(count);
        self.each(subject, budget, |step| {
            moves.push(step);
            Ok(())
        })?;
        Ok(moves)
    }

    /// Makes the moves, up to the first that is illegal where it stands.
    pub(super) fn replay<S: Subject>(
        &self,
        subject: &S,
        position: &mut S::Position,
        budget: &Budget,
    ) -> Result<Replay, Error> {
        if S::PLAYS_AT_ONCE {
            let length = subject.play_all(position, &self.moves(subject, budget)?, budget)?;
            return Ok(Replay { length, foul: None });
        }
        let mut length = 0;
        let foul = self.each(subject, budget, |step| {
            subject.referee(position, step).map(|cost| length += cost)
        })?;
        Ok(Replay { length, foul })
    }

    /// Where the moves lead from the origin, and whether a solver is sure to be able to undo them.
    pub(super) fn scramble<S: Subject>(
        &self,
        subject: &S,
        budget: &Budget,
    ) -> Result<(S::Position, bool), Error> {
        let (mut position, mut is_undoable) = (subject.origin(), true);
        if S::PLAYS_AT_ONCE {
            return self.replay(subject, &mut position, budget).map(|_| (position, true));
        }
        let foul = self.each(subject, budget, |step| {
            subject.scramble(&mut position, step).map(|can| is_undoable &= can)
        })?;
        foul.map_or(Ok((position, is_undoable)), Err)
    }
}
