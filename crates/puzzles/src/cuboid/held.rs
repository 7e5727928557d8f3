//! A cuboid that stays as it is held, and has only some of its turns: a puzzle file of its stickers.

use antipode_groups::{MAX_POINTS, Permutation};

use super::puzzle::{Cuboid, Turn};
use crate::file::{self, Definition, FilePuzzle, Metric, Move};
use crate::{Arrangement, Error, invalid, too_large};

/// A [`Cuboid`] with its moves chosen.
#[derive(Clone)]
pub struct HeldCuboid {
    cuboid: Cuboid,
    /// The least turn of each block of slices. These are the file's named moves.
    blocks: Vec<Turn>,
    puzzle: FilePuzzle,
}

fn least_turn(cuboid: Cuboid, axis: usize) -> u8 {
    if cuboid.shape.is_square(axis) { 1 } else { 2 }
}

fn as_move(cuboid: Cuboid, blocks: &[Turn], turn: Turn) -> Move {
    let least = Turn { quarters: least_turn(cuboid, turn.axis()), ..turn };
    let base = blocks.iter().position(|&block| block == least).expect("every block is listed");
    Move::new(base, if turn.quarters == 3 { -1 } else { (turn.quarters / least.quarters).into() })
}

impl HeldCuboid {
    /// The cuboid with the turns of a list such as `U,R2,M`, each with the powers that its metric counts
    /// as one move. Without a list, it has the turns of its metric that leave a corner alone, or on the
    /// 3×3×3 its centres.
    pub fn new(cuboid: Cuboid, list: Option<&str>) -> Result<Self, Error> {
        let (shape, mut blocks) = (cuboid.shape, Vec::new());
        let count =
            shape.sizes.iter().map(|&size| size.saturating_mul(size + 1) / 2).sum::<usize>();
        if shape.sticker_count() > MAX_POINTS || count > file::MAX_NAMES {
            too_large!(
                "its moves can be chosen only up to {MAX_POINTS} stickers, and {} blocks of slices; try a smaller cuboid",
                file::MAX_NAMES
            );
        }
        for (axis, size) in shape.sizes.into_iter().enumerate() {
            let layers = (0..size).flat_map(|first| (first + 1..=size).map(move |end| first..end));
            blocks.extend(layers.map(|layers| Turn::new(axis, layers, least_turn(cuboid, axis))));
        }
        let turns = match list {
            Some(list) => {
                let words = list
                    .split(|c: char| c == ',' || c.is_whitespace())
                    .filter(|word| !word.is_empty());
                if list
                    .split(',')
                    .any(|item| list.contains(',') && item.split_whitespace().count() > 1)
                {
                    invalid!("a cuboid's moves are single turns; put a comma after each");
                }
                words.map(|word| cuboid.parse_turn(word)).collect::<Result<_, _>>()?
            }
            None if cuboid.is_rubiks_cube() && cuboid.metric.turns_blocks() => cuboid.turns(),
            None => {
                Vec::from_iter(cuboid.turns().into_iter().map(|turn| cuboid.sparing_corner(turn)))
            }
        };
        let named = |&turn: &Turn| {
            (
                cuboid.format_turn(turn),
                Permutation::from_moves(shape.sticker_count(), cuboid.carried(turn)),
            )
        };
        let definition = Definition::of_points(
            cuboid.solved().0.iter().map(|&colour| colour.into()),
            blocks.iter().map(named),
        )?;
        let chosen = turns.into_iter().map(|turn| as_move(cuboid, &blocks, turn)).collect();
        let metric = if cuboid.metric.counts_quarters() { Metric::Quarter } else { Metric::Half };
        Ok(HeldCuboid {
            cuboid,
            blocks,
            puzzle: FilePuzzle::with_moves(definition, Some(chosen), Some(metric))?,
        })
    }

    /// The puzzle of its stickers.
    pub fn puzzle(&self) -> &FilePuzzle {
        &self.puzzle
    }

    /// The cuboid with all its turns.
    pub fn cuboid(&self) -> Cuboid {
        self.cuboid
    }

    /// A turn as a move of that puzzle.
    pub fn as_move(&self, turn: Turn) -> Move {
        as_move(self.cuboid, &self.blocks, turn)
    }

    /// A text with each of its turns as the puzzle of its stickers writes that.
    pub fn renamed(&self, text: &str) -> String {
        let is_between = |c: char| c.is_whitespace() || ",;|".contains(c);
        let rename = |part: &str| {
            let word = part.trim_end_matches(is_between);
            let own = self
                .cuboid
                .parse_turn(word)
                .map(|turn| self.puzzle.format_move(self.as_move(turn)));
            own.unwrap_or_else(|_| word.to_owned()) + &part[word.len()..]
        };
        text.split_inclusive(is_between).map(rename).collect()
    }

    /// The turn that a move is.
    pub fn as_turn(&self, step: Move) -> Turn {
        let (block, power) = (self.blocks[step.parts().0], step.parts().1.rem_euclid(4) as u8);
        Turn { quarters: block.quarters * power % 4, ..block }
    }

    /// A position of the cuboid as one of that puzzle.
    pub fn as_state(&self, position: &Arrangement) -> Arrangement {
        let mut state = self.puzzle.solved();
        state.0[..position.0.len()].copy_from_slice(&position.0);
        state
    }

    /// The same, held as the moves of its metric hold it.
    pub fn as_upright_state(&self, position: &Arrangement) -> Arrangement {
        let is_by_centres = self.cuboid.is_rubiks_cube() && self.cuboid.metric.turns_blocks();
        self.as_state(&if is_by_centres {
            self.cuboid.held_by_centres(position)
        } else {
            self.cuboid.held_upright(position)
        })
    }

    /// The position of the cuboid that a state is.
    pub fn as_position(&self, state: &Arrangement) -> Arrangement {
        Arrangement::from_slice(&state.0[..self.cuboid.shape.sticker_count()])
    }

    /// A state, and then each other one that turning the whole puzzle makes of it.
    pub fn rotations_of(&self, state: &Arrangement) -> Vec<Arrangement> {
        let (shape, position) = (self.cuboid.shape, self.as_position(state));
        let rotated = |rotation| {
            self.as_state(&Arrangement::from_vec(shape.read_through(&position.0, rotation)))
        };
        let others = shape.rotations().into_iter().map(rotated).filter(|other| other != state);
        [state.clone()].into_iter().chain(others).collect()
    }
}
