//! Positions with any number of discs, which are packed into a word to be searched.

use antipode_puzzles::hanoi::{Encoded, Hanoi, Move, Position};
use antipode_search::Budget;

use crate::{Domain, Error, Notation};

/// The disc of a move that names only its pegs.
const TOP_DISC: u32 = 0;

/// A line such as `move 3 from A to B`, `from A to B` or `A -> B`, as one word.
pub(super) fn sentence_as_move(line: &str) -> Option<String> {
    let spaced = line.to_lowercase().replace("->", " to ");
    let words: Vec<&str> = spaced.trim_end_matches('.').split_whitespace().collect();
    let is_filler = |word: &&str| ["move", "disc", "disk", "from", "peg", "rod"].contains(word);
    let is_peg = |word: &str| word.len() == 1 && word.starts_with(char::is_alphabetic);
    match words.into_iter().filter(|word| !is_filler(word)).collect::<Vec<_>>()[..] {
        [ref disc @ .., from, "to", to] if disc.len() <= 1 && is_peg(from) && is_peg(to) => {
            Some([&disc.concat(), from, to].concat().to_uppercase())
        }
        _ => None,
    }
}

pub(crate) struct Towers(pub(super) Hanoi);

impl Notation<Position, Move> for Towers {
    fn read_state(&self, text: &str) -> Result<Position, Error> {
        Ok(self.0.parse_position(text)?)
    }

    fn write_state(&self, position: &Position) -> String {
        position.to_string()
    }

    fn read_move(&self, word: &str) -> Result<Move, Error> {
        match word.starts_with(char::is_alphabetic).then(|| self.0.parse_move(&format!("1{word}")))
        {
            Some(Ok(step)) => Ok(Move { disc: TOP_DISC, ..step }),
            _ => Ok(self.0.parse_move(word)?),
        }
    }

    fn write_move(&self, step: Move) -> String {
        let word = step.to_string();
        if step.disc == TOP_DISC { word[1..].to_owned() } else { word }
    }

    fn inverse_move(&self, step: Move) -> Option<Move> {
        Some(Move { from: step.to, to: step.from, ..step })
    }
}

impl Domain for Towers {
    type Position = Position;
    type Move = Move;
    type Graph = Encoded;

    #[inline]
    fn play(&self, position: &mut Position, step: Move) -> Result<u64, Error> {
        let step = if step.disc == TOP_DISC {
            self.0.top_move(position, step.from, step.to)?
        } else {
            step
        };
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
