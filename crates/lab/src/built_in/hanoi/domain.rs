//! Positions with any number of discs, which are packed into a word to be searched.

use antipode_puzzles::hanoi::{Encoded, Hanoi, Move, Position};
use antipode_search::Budget;

use crate::{Domain, Error, Notation};

pub(crate) struct Towers(pub(super) Hanoi);

impl Notation<Position, Move> for Towers {
    fn read_state(&self, text: &str) -> Result<Position, Error> {
        Ok(self.0.parse_position(text)?)
    }

    fn write_state(&self, position: &Position) -> String {
        position.to_string()
    }

    fn read_move(&self, word: &str) -> Result<Move, Error> {
        Ok(self.0.parse_move(word)?)
    }

    fn write_move(&self, step: Move) -> String {
        step.to_string()
    }
}

impl Domain for Towers {
    type Position = Position;
    type Move = Move;
    type Graph = Encoded;

    #[inline]
    fn play(&self, position: &mut Position, step: Move) -> Result<u64, Error> {
        Ok(self.0.play(position, step).map(|()| 1)?)
    }

    fn graph(&self, _: &Budget) -> Result<(Encoded, u64), Error> {
        Ok((Encoded::new(self.0)?, 0))
    }

    fn pack(&self, graph: &Encoded, position: &Position) -> u64 {
        graph.encode(position)
    }

    fn unpack(&self, graph: &Encoded, &state: &u64) -> Position {
        graph.decode(state)
    }

    fn position_bytes(&self) -> u64 {
        self.0.discs() as u64
    }
}
