//! A puzzle's notation and its plain moves, on erased positions.

use std::sync::Arc;

use antipode_search::Budget;

use super::domain::Domain;
use super::state::{Moves, Position, Sequence};
use crate::error::{Error, Status};
use crate::limits::{GRACE, Overtime};

/// Past so many moves times the bytes of a position, a puzzle that can makes its moves at once.
const MOST_WORK_ONE_BY_ONE: u64 = 1 << 26;

/// How a replay ended.
#[derive(Default)]
pub(crate) struct Replay {
    /// The legal moves, and their cost.
    pub(crate) moves: u64,
    pub(crate) cost: u64,
    /// Why the next one is illegal.
    pub(crate) foul: Option<Error>,
}

pub(crate) trait Rules: Send + Sync {
    fn read(&self, text: &str) -> Result<Position, Error>;
    fn write(&self, position: &Position) -> String;
    fn is_same(&self, a: &Position, b: &Position) -> bool;
    /// Fails on a word that is never a move of this puzzle.
    fn check_word(&self, word: &str) -> Result<(), Error>;
    fn inverse_word(&self, word: &str) -> Option<String>;
    /// Makes a move, and returns its cost.
    fn play(&self, position: &mut Position, word: &str) -> Result<u64, Error>;
    fn read_moves(&self, words: &str) -> Result<Moves, Error>;
    fn words(&self, moves: Moves) -> Box<dyn Iterator<Item = String>>;
    /// Whether many moves are made faster together than one by one.
    fn has_simulator(&self) -> bool;
    /// Makes the moves up to an illegal one, and of generated ones only the `most` first. It fails
    /// only at a limit.
    fn replay(
        &self,
        position: &mut Position,
        moves: &Moves,
        most: u64,
        budget: &Budget,
    ) -> Result<Replay, Error>;
}

pub(super) type Simulator<D> =
    fn(&D, &mut <D as Domain>::Position, &[<D as Domain>::Move], &Budget) -> Result<u64, Error>;

pub(super) fn read_moves<D: Domain>(puzzle: &D, words: &str) -> Result<Vec<D::Move>, Error> {
    words.split_whitespace().map(|word| puzzle.read_move(word)).collect()
}

pub(super) struct RulesOf<D: Domain>(pub(super) Arc<D>, pub(super) Option<Simulator<D>>);

impl<D: Domain> RulesOf<D> {
    fn play_each(
        &self,
        position: &mut D::Position,
        moves: impl Iterator<Item = D::Move>,
        budget: &Budget,
    ) -> Result<Replay, Error> {
        let (mut replay, mut overtime) = (Replay::default(), Overtime::default());
        for step in moves {
            if replay.moves % 4096 == 4095 {
                overtime.check(budget)?;
            }
            match self.0.play(position, step) {
                Ok(cost) => replay.cost = replay.cost.saturating_add(cost),
                Err(foul) => return Ok(Replay { foul: Some(foul), ..replay }),
            }
            replay.moves += 1;
        }
        Ok(replay)
    }
}

impl<D: Domain> Rules for RulesOf<D> {
    fn read(&self, text: &str) -> Result<Position, Error> {
        self.0.read_state(text).map(Position::new)
    }

    fn write(&self, position: &Position) -> String {
        self.0.write_state(position.get())
    }

    fn is_same(&self, a: &Position, b: &Position) -> bool {
        self.0.is_same(a.get(), b.get())
    }

    fn check_word(&self, word: &str) -> Result<(), Error> {
        self.0.read_move(word).map(drop)
    }

    fn inverse_word(&self, word: &str) -> Option<String> {
        Some(self.0.write_move(self.0.inverse_move(self.0.read_move(word).ok()?)?))
    }

    fn play(&self, position: &mut Position, word: &str) -> Result<u64, Error> {
        self.0.play(position.get_mut(), self.0.read_move(word)?)
    }

    fn read_moves(&self, words: &str) -> Result<Moves, Error> {
        read_moves(&*self.0, words).map(Moves::listed)
    }

    fn words(&self, moves: Moves) -> Box<dyn Iterator<Item = String>> {
        let domain = self.0.clone();
        Box::new(moves.take().map(move |step| domain.write_move(step)))
    }

    fn has_simulator(&self) -> bool {
        self.1.is_some()
    }

    fn replay(
        &self,
        position: &mut Position,
        moves: &Moves,
        most: u64,
        budget: &Budget,
    ) -> Result<Replay, Error> {
        let position = position.get_mut();
        let moves = match moves.get::<D::Move>() {
            Sequence::Listed(moves) => moves,
            Sequence::Generated(generate) => {
                return self.play_each(position, generate().take(most as usize), budget);
            }
        };
        let work = self.0.position_bytes() * moves.len() as u64;
        let Some(simulate) = self.1.filter(|_| work > MOST_WORK_ONE_BY_ONE) else {
            return self.play_each(position, moves.iter().copied(), budget);
        };
        // A solution that was found as the limit came still deserves its check.
        let budget = if budget.check().is_err() { &budget.with_grace(GRACE) } else { budget };
        match simulate(&self.0, position, moves, budget) {
            Ok(cost) => Ok(Replay { moves: moves.len() as u64, cost, foul: None }),
            Err(stop) if stop.status() == Status::Stopped => Err(stop),
            Err(foul) => Ok(Replay { foul: Some(foul), ..Replay::default() }),
        }
    }
}
