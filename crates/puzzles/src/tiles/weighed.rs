//! The Manhattan distance and linear conflicts of a whole board, whose tiles may be heavy.

use smallvec::SmallVec;

use super::board::GoalBoard;
use super::puzzle::{SLIDES, Slide, Tiles};
use crate::Arrangement;
use crate::estimated::Estimated;
use crate::psvn::{Rule, RuleTables, Term};

pub(super) struct Weighed {
    shape: Tiles,
    /// The row and the column of each tile in the goal.
    homes: Vec<[u8; 2]>,
    /// What each tile's way home from each cell costs, at `cells * cell + tile`.
    ways: Vec<u16>,
    has_conflicts: bool,
}

impl Weighed {
    pub(super) fn new(board: &GoalBoard, has_conflicts: bool) -> Self {
        let (shape, cells) = (board.shape, board.shape.cells());
        let homes = board.renamed(&shape.solved());
        let way = |index: usize| {
            let (cell, tile) = (index / cells, index % cells);
            shape.weight(tile as u8) as u16 * shape.steps_between(cell, homes[tile].into()) as u16
        };
        let ways = (0..cells * cells).map(way).collect();
        let homes = homes.iter().map(|&home| board.coordinates[usize::from(home)]).collect();
        Weighed { shape, homes, ways, has_conflicts }
    }

    pub(super) fn name(&self) -> String {
        let name = if self.has_conflicts { "linear conflict" } else { "Manhattan distance" };
        format!("{}{name}", if self.shape.is_heavy { "weighted " } else { "" })
    }

    pub(super) fn cost(&self, state: &Arrangement) -> u64 {
        let (tiles, Tiles { width, height, .. }) = (&state.0[..], self.shape);
        let ways = self.ways.chunks_exact(tiles.len()).zip(tiles);
        let mut cost = ways.map(|(ways, &tile)| u64::from(ways[usize::from(tile)])).sum();
        if self.has_conflicts {
            for row in 0..height {
                cost += self.detours(tiles[row * width..][..width].iter(), 0, row);
            }
            for column in 0..width {
                cost += self.detours(tiles[column..].iter().step_by(width), 1, column);
            }
        }
        cost
    }

    /// Two slides of each of the lightest tiles that must leave a row (axis 0) or a column for the
    /// rest of its own tiles to be in order.
    fn detours<'a>(&self, tiles: impl Iterator<Item = &'a u8>, axis: usize, line: usize) -> u64 {
        // For each own tile, its place along the line and the heaviest ordered run that ends with it.
        let (mut runs, mut total, mut heaviest) = (SmallVec::<[(u8, u64); 8]>::new(), 0, 0);
        for &tile in tiles {
            let (home, weight) = (self.homes[usize::from(tile)], self.shape.weight(tile));
            if usize::from(home[axis]) == line {
                let before = runs.iter().filter(|run| run.0 < home[1 - axis]).map(|run| run.1);
                let run = before.max().unwrap_or(0) + weight;
                runs.push((home[1 - axis], run));
                (total, heaviest) = (total + weight, heaviest.max(run));
            }
        }
        2 * (total - heaviest)
    }

    /// The heuristics of a heavy board: this one, and then pattern databases if it `has_tables`.
    pub(super) fn series(self, goal: &Arrangement, has_tables: bool) -> Estimated<Tiles> {
        let (shape, mut rules, blank) = (self.shape, Vec::new(), Term::Value(0));
        for (from, slide) in (0..shape.cells()).flat_map(|cell| SLIDES.map(|slide| (cell, slide))) {
            let Some(to) = shape.neighbour(from, slide).filter(|_| has_tables) else { continue };
            rules.extend((1..shape.cells()).map(|tile| {
                let value = Term::Value(tile as u8);
                Rule::new([(from, blank, value), (to, value, blank)], Vec::new(), tile as u64)
            }));
        }
        let tables = has_tables.then(|| RuleTables::of_permutation(rules, goal));
        let goal = goal.clone();
        Estimated {
            puzzle: shape,
            is_goal: Box::new(move |state| *state == goal),
            plain: (self.name(), Box::new(move |state| self.cost(state))),
            tables,
            may_follow: Some(Box::new(|last: Slide, next| next != last.opposite())),
        }
    }
}
