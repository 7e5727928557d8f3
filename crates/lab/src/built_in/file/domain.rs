//! A puzzle file's own rules. A turn that people write may stand for several moves of the graph.

use antipode_puzzles::Arrangement;
use antipode_puzzles::file::{FilePuzzle, Move};
use antipode_search::Budget;

use crate::{Domain, Error, Notation};

pub(super) struct Pieces(pub(super) FilePuzzle);

impl Notation<Arrangement, Move> for Pieces {
    fn read_state(&self, text: &str) -> Result<Arrangement, Error> {
        Ok(self.0.parse_position(text, 1)?)
    }

    fn write_state(&self, position: &Arrangement) -> String {
        self.0.format_position(position)
    }

    fn read_move(&self, word: &str) -> Result<Move, Error> {
        Ok(self.0.parse_move(word)?)
    }

    fn write_move(&self, step: Move) -> String {
        self.0.format_move(step)
    }

    fn inverse_move(&self, step: Move) -> Option<Move> {
        Some(step.inverse())
    }
}

impl Domain for Pieces {
    type Position = Arrangement;
    type Move = Move;
    type Graph = FilePuzzle;

    fn play(&self, position: &mut Arrangement, step: Move) -> Result<u64, Error> {
        let moves = self.0.cost(step)?;
        Ok(self.0.play(position, step).map(|()| moves)?)
    }

    fn graph(&self, _: &Budget) -> Result<(FilePuzzle, u64), Error> {
        Ok((self.0.clone(), 0))
    }

    fn pack(&self, _: &FilePuzzle, position: &Arrangement) -> Arrangement {
        position.clone()
    }

    fn unpack(&self, _: &FilePuzzle, state: &Arrangement) -> Arrangement {
        state.clone()
    }
}
