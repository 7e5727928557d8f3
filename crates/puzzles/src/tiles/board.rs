//! A board and a goal, as the informed searches see them: a tile is named by its cell in the goal.

use antipode_groups::{Permutation, gathered};

use super::puzzle::{SLIDES, Tiles};
use crate::Arrangement;

/// Where the blank can go from one cell, without going back. Unused entries repeat the first.
pub(super) struct Exits {
    pub(super) blank: u8,
    pub(super) count: u8,
    pub(super) cells: [u8; 4],
    pub(super) slides: [u8; 4],
    /// The exits after each of these, as indices into [`GoalBoard::exits`].
    pub(super) then: [u16; 4],
}

pub(super) struct GoalBoard {
    pub(super) shape: Tiles,
    pub(super) blank: u8,
    /// The row and the column of each cell.
    pub(super) coordinates: Vec<[u8; 2]>,
    /// Five for each cell: after each slide, and after none.
    pub(super) exits: Vec<Exits>,
    names: Vec<u8>,
}

impl GoalBoard {
    pub(super) fn new(shape: Tiles, goal: &Arrangement) -> Self {
        let exits = |index: usize| {
            let (blank, last) = (index / 5, index % 5);
            // Opposite slides are neighbours in the list.
            let slides = (0..4).filter(|slide| slide ^ 1 != last);
            let ways: Vec<_> = slides
                .filter_map(|slide| Some((shape.neighbour(blank, SLIDES[slide])?, slide)))
                .collect();
            let padded: [_; 4] = std::array::from_fn(|exit| *ways.get(exit).unwrap_or(&ways[0]));
            Exits {
                blank: blank as u8,
                count: ways.len() as u8,
                cells: padded.map(|(cell, _)| cell as u8),
                slides: padded.map(|(_, slide)| slide as u8),
                then: padded.map(|(cell, slide)| (5 * cell + slide) as u16),
            }
        };
        let coordinates = |cell| [cell / shape.width, cell % shape.width].map(|line| line as u8);
        GoalBoard {
            shape,
            blank: Tiles::blank(goal) as u8,
            coordinates: (0..shape.cells()).map(coordinates).collect(),
            exits: (0..5 * shape.cells()).map(exits).collect(),
            names: Permutation::from_bytes(&goal.0).inverse().to_bytes(),
        }
    }

    pub(super) fn renamed(&self, state: &Arrangement) -> Vec<u8> {
        gathered(&self.names, &state.0)
    }

    /// Each cell reflected in the diagonal, if that keeps the board and the blank's home.
    pub(super) fn mirror(&self) -> Option<Vec<u8>> {
        let side = self.shape.width;
        let reflected = |cell: usize| (cell % side * side + cell / side) as u8;
        (side == self.shape.height && reflected(self.blank.into()) == self.blank)
            .then(|| (0..side * side).map(reflected).collect())
    }

    pub(super) fn first_exits(&self, tiles: &[u8]) -> u16 {
        let blank =
            tiles.iter().position(|&tile| tile == self.blank).expect("a board has its blank");
        5 * blank as u16 + 4
    }
}
