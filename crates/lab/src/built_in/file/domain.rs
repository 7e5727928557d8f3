//! A puzzle file's own rules. A turn that people write may stand for several moves of the graph.

use antipode_puzzles::Arrangement;
use antipode_puzzles::cuboid::HeldCuboid;
use antipode_puzzles::file::{FilePuzzle, Move};
use antipode_search::Budget;

use crate::built_in::cuboid::read_facelets;
use crate::{Domain, Error, Notation};

pub(crate) struct Pieces {
    pub(super) puzzle: FilePuzzle,
    /// The cuboid whose stickers it is, and whose notation it then has.
    pub(super) held: Option<HeldCuboid>,
    /// What `--chain` says.
    pub(super) chain: Option<String>,
}

impl Pieces {
    pub(crate) fn of_cuboid(held: HeldCuboid, chain: Option<&str>) -> Self {
        Pieces { puzzle: held.puzzle().clone(), held: Some(held), chain: chain.map(str::to_owned) }
    }
}

impl Notation<Arrangement, Move> for Pieces {
    fn read_state(&self, text: &str) -> Result<Arrangement, Error> {
        Ok(match &self.held {
            Some(held) => held.as_state(&read_facelets(held.cuboid(), text)?),
            None => self.puzzle.parse_position(text, 1)?,
        })
    }

    fn write_state(&self, position: &Arrangement) -> String {
        match &self.held {
            Some(held) => held.cuboid().format_position(&held.as_position(position)),
            None => self.puzzle.format_position(position),
        }
    }

    fn read_move(&self, word: &str) -> Result<Move, Error> {
        Ok(match &self.held {
            Some(held) => held.as_move(held.cuboid().parse_turn(word)?),
            None => self.puzzle.parse_move(word)?,
        })
    }

    fn write_move(&self, step: Move) -> String {
        match &self.held {
            Some(held) => held.cuboid().format_turn(held.as_turn(step)),
            None => self.puzzle.format_move(step),
        }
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
        let moves = self.puzzle.cost(step)?;
        Ok(self.puzzle.play(position, step).map(|()| moves)?)
    }

    fn graph(&self, _: &Budget) -> Result<(FilePuzzle, u64), Error> {
        Ok((self.puzzle.clone(), 0))
    }

    fn pack(&self, _: &FilePuzzle, position: &Arrangement) -> Arrangement {
        position.clone()
    }

    fn unpack(&self, _: &FilePuzzle, state: &Arrangement) -> Arrangement {
        state.clone()
    }
}
