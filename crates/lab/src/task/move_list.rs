//! Moves as written: separated by white space or commas, with `#` starting a comment.

use antipode_search::Budget;

use crate::error::{At, Error, printable};
use crate::files::Text;
use crate::lines::ListFile;
use crate::subject::Subject;

/// A list in which every word is a move of the puzzle.
pub(super) struct MoveList {
    file: ListFile,
    first_line: usize,
}

/// How a replay ended.
pub(super) struct Replay {
    /// The cost of the legal moves.
    pub(super) length: u64,
    /// The first illegal move, with its place.
    pub(super) foul: Option<Error>,
}

fn without_comment(line: &str) -> &str {
    line.split('#').next().unwrap_or_default()
}

impl MoveList {
    /// Fails on a word that is never a move of this puzzle.
    pub(super) fn new<S: Subject>(
        subject: &S,
        file: impl Into<ListFile>,
        first_line: usize,
        budget: &Budget,
    ) -> Result<Self, Error> {
        let mut file = file.into();
        // Brackets may span lines, so a sequence that has any is read whole.
        let has_brackets = |line: Result<String, Error>| {
            line.is_ok_and(|line| without_comment(&line).contains(['(', '[', '/']))
        };
        if S::IS_FILE && file.lines(budget)?.take_while(Result::is_ok).any(has_brackets) {
            let Text { text, origin } = file.text(budget)?;
            let moves = text.lines().map(without_comment).collect::<Vec<_>>().join("\n");
            let plain = subject
                .without_brackets(&moves)
                .at(format_args!("{origin}: the moves from line {first_line}"))?;
            file = Text { text: plain.unwrap_or(moves), origin }.into();
        }
        let mut list = MoveList { file, first_line };
        list.each(subject, budget, |_| Ok(()))?;
        Ok(list)
    }

    /// Calls `make` with each move, up to the first that it refuses, which is returned.
    fn each<S: Subject>(
        &mut self,
        subject: &S,
        budget: &Budget,
        mut make: impl FnMut(S::Move) -> Result<(), Error>,
    ) -> Result<Option<Error>, Error> {
        let (origin, mut number) = (self.file.origin.clone(), 0);
        for (line, line_number) in self.file.lines(budget)?.zip(self.first_line..) {
            let line = line?;
            let words = without_comment(&line).split(|c: char| c.is_whitespace() || c == ',');
            for word in words.filter(|word| !word.is_empty()) {
                number += 1;
                if number % 256 == 0 {
                    budget.check()?;
                }
                let place = || format!("{origin}: line {line_number}, move {number}");
                let step = subject.read_move(word).map_err(|error| error.at(place()))?;
                if let Err(foul) = make(step) {
                    return Ok(Some(foul.at(format!("{}, `{}`", place(), printable(word)))));
                }
            }
        }
        Ok(None)
    }

    pub(super) fn moves<S: Subject>(
        &mut self,
        subject: &S,
        budget: &Budget,
    ) -> Result<Vec<S::Move>, Error> {
        let mut moves = Vec::new();
        let refusal = self.each(subject, budget, |step| {
            moves.push(step);
            // A vector that grows may be held twice.
            Ok(budget.check_memory(2 * size_of_val(&moves[..]) as u64)?)
        })?;
        refusal.map_or(Ok(moves), Err)
    }

    /// Makes the moves, up to the first that is illegal where it stands.
    pub(super) fn replay<S: Subject>(
        &mut self,
        subject: &S,
        position: &mut S::Position,
        budget: &Budget,
    ) -> Result<Replay, Error> {
        if S::PLAYS_AT_ONCE {
            // A batch costs a pass over the position, so it is about as large as one.
            let most = (subject.position_bytes() as usize / size_of::<S::Move>()).max(1 << 16);
            let (mut batch, mut length) = (Vec::new(), 0);
            let budget = &budget.less(3 * subject.position_bytes());
            let mut play = |batch: &mut Vec<S::Move>| {
                subject
                    .play_all(position, &std::mem::take(batch), budget)
                    .map(|cost| length += cost)
            };
            let stop = self.each(subject, budget, |step| {
                batch.push(step);
                if batch.len() == most { play(&mut batch) } else { Ok(()) }
            })?;
            stop.map_or_else(|| play(&mut batch), Err)?;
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
        &mut self,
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
