//! Moves as written: separated by white space or commas, with `#` or `//` starting a comment.

use antipode_search::Budget;
use antipode_search::wording::counted;

use super::sequence::{Rewriter, without_comment};
use crate::error::{Error, Place, printable};
use crate::family::{Position, Problem, Replay};
use crate::text::ListFile;

/// A scramble is kept only if it and its inverse take a small share of the memory.
const BYTES_PER_KEPT_MOVE: u64 = 2048;

/// A list in which every word is a move of the puzzle.
pub(super) struct MoveList {
    file: ListFile,
    first_line: usize,
    /// The number of its moves, and the number that it says it has.
    pub(super) moves: u64,
    stated: Option<u64>,
}

impl MoveList {
    /// Fails on a word that is never a move of this puzzle.
    pub(super) fn new(
        problem: &Problem,
        file: impl Into<ListFile>,
        first_line: usize,
        budget: &Budget,
    ) -> Result<Self, Error> {
        let mut list = MoveList { file: file.into(), first_line, moves: 0, stated: None };
        if list.each(budget, false, |word| problem.rules.check_word(word))?.is_some() {
            let mut rewriter = Rewriter::new(problem, budget);
            (list.file, list.stated) =
                (rewriter.rewrite(&mut list.file, first_line)?, rewriter.stated);
            list.each(budget, false, |_| Ok(()))?;
        }
        Ok(list)
    }

    /// The fault of a list that states another number of moves than it has.
    pub(super) fn miscount(&self) -> Option<Error> {
        let fault =
            |stated| format!("it says {}, but lists {}", counted(stated, "move"), self.moves);
        self.stated
            .filter(|&stated| stated != self.moves)
            .map(|n| Error::bad_input(fault(n)).at(&self.file.origin))
    }

    /// Calls `make` with each word, up to the first that it refuses. That refusal is returned, and
    /// `names_word` says whether to add the word to its place.
    pub(super) fn each(
        &mut self,
        budget: &Budget,
        names_word: bool,
        mut make: impl FnMut(&str) -> Result<(), Error>,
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
                if let Err(refusal) = make(word) {
                    let word = names_word.then(|| printable(word));
                    return Ok(Some(
                        refusal.at(Place::Move { line: line_number, number, word }).at(origin),
                    ));
                }
            }
        }
        self.moves = number;
        Ok(None)
    }

    /// The words on one line, if there is room to hold and undo them.
    pub(super) fn text(&mut self, budget: &Budget) -> Result<Option<String>, Error> {
        if self.moves > budget.memory() / BYTES_PER_KEPT_MOVE {
            return Ok(None);
        }
        let mut text = String::new();
        self.each(budget, false, |word| {
            text.extend([word, " "]);
            Ok(())
        })
        .map(|_| Some(text))
    }

    /// Makes the moves, up to the first that is illegal where it stands.
    pub(super) fn replay(
        &mut self,
        problem: &Problem,
        position: &mut Position,
        budget: &Budget,
    ) -> Result<Replay, Error> {
        let (rules, mut moves, mut cost) = (&problem.rules, 0, 0_u64);
        if !rules.has_simulator() {
            let foul = self.each(budget, true, |word| {
                (moves, cost) = (moves + 1, cost.saturating_add(rules.play(position, word)?));
                Ok(())
            })?;
            return Ok(Replay { moves, cost, foul });
        }
        // A batch costs a pass over the position, so it is about as large as one.
        let (most, mut batch) = ((problem.position_bytes as usize / 2).max(1 << 18), String::new());
        let budget = &budget.less(3 * problem.position_bytes);
        let mut play = |batch: &mut String| {
            let words = rules.read_moves(&std::mem::take(batch))?;
            let replay = rules.replay(position, &words, u64::MAX, budget)?;
            (moves, cost) = (moves + replay.moves, cost + replay.cost);
            replay.foul.map_or(Ok(()), Err)
        };
        let stop = self.each(budget, false, |word| {
            batch.extend([word, " "]);
            if batch.len() >= most { play(&mut batch) } else { Ok(()) }
        })?;
        stop.map_or_else(|| play(&mut batch), Err)?;
        Ok(Replay { moves, cost, foul: None })
    }

    /// Where the moves lead from the origin, and whether a solver is sure to be able to undo them.
    pub(super) fn scramble(
        &mut self,
        problem: &Problem,
        budget: &Budget,
    ) -> Result<(Position, bool), Error> {
        let (mut position, mut is_undoable) = (problem.origin().clone(), true);
        let foul = match &problem.offers.scramble {
            Some(play) => self.each(budget, true, |word| {
                play(&mut position, word).map(|can| is_undoable &= can)
            })?,
            None => self.replay(problem, &mut position, budget)?.foul,
        };
        foul.or(self.miscount()).map_or(Ok((position, is_undoable)), Err)
    }
}
