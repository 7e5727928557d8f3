//! The estimates that need no tables: the Manhattan distance, and linear conflicts (Hansson, Mayer
//! and Yung, 1992). A move updates them from the one tile that it slides.

use antipode_search::deepening::{Children, Tree};

use super::board::{Board, Exits};

#[derive(Clone, Copy)]
pub(super) struct Node<const CELLS: usize> {
    /// Each tile is named by its cell in the goal.
    tiles: [u8; CELLS],
    exits: u16,
    estimate: u16,
}

pub(super) struct Counting<'a, const CELLS: usize, const CONFLICTS: bool> {
    board: &'a Board,
    /// `steps[tile][cell]`
    steps: Vec<[u8; CELLS]>,
}

impl<'a, const CELLS: usize, const CONFLICTS: bool> Counting<'a, CELLS, CONFLICTS> {
    pub(super) fn new(board: &'a Board) -> Self {
        let steps = |tile| std::array::from_fn(|cell| board.shape.steps_between(tile, cell) as u8);
        Counting { board, steps: (0..CELLS).map(steps).collect() }
    }

    pub(super) fn root(&self, tiles: &[u8]) -> (Node<CELLS>, u32) {
        let (mut padded, shape) = ([0; CELLS], self.board.shape);
        padded[..tiles.len()].copy_from_slice(tiles);
        let placed = tiles.iter().enumerate().filter(|&(_, &tile)| tile != self.board.blank);
        let mut estimate: u16 =
            placed.map(|(cell, &tile)| u16::from(self.steps[usize::from(tile)][cell])).sum();
        if CONFLICTS {
            let lines =
                (0..shape.height).map(|row| (0, row)).chain((0..shape.width).map(|c| (1, c)));
            estimate += lines.map(|(axis, line)| self.detours(&padded, axis, line)).sum::<u16>();
        }
        (Node { tiles: padded, exits: self.board.first_exits(tiles), estimate }, estimate.into())
    }

    /// Two moves for each tile that must leave a row (axis 0) or a column for the rest of its own
    /// tiles to be in order.
    fn detours(&self, tiles: &[u8; CELLS], axis: usize, line: usize) -> u16 {
        let (width, height) = (self.board.shape.width, self.board.shape.height);
        let (first, stride, len) = [(line * width, 1, width), (line, width, height)][axis];
        // The least end of an increasing run of each length, as a set.
        let (mut ends, mut own) = (0_u128, 0);
        for tile in (0..len).map(|step| tiles[first + step * stride]) {
            let home = self.board.coordinates[usize::from(tile)];
            if usize::from(home[axis]) == line && tile != self.board.blank {
                let bit = 1 << home[1 - axis];
                let larger = ends & !(bit - 1);
                (ends, own) = (ends ^ (larger & larger.wrapping_neg()) | bit, own + 1);
            }
        }
        2 * (own - ends.count_ones() as u16)
    }

    #[inline(always)]
    fn slide(
        &self,
        (index, parent): (usize, &Node<CELLS>),
        (exits, exit): (&Exits, usize),
        moves_left: u32,
        children: &mut Children<Node<CELLS>>,
    ) {
        let (blank, cell) =
            (usize::from(exits.blank) % CELLS, usize::from(exits.cells[exit]) % CELLS);
        let tile = parent.tiles[cell];
        let steps = &self.steps[usize::from(tile)];
        let mut estimate = parent.estimate + u16::from(steps[blank]) - u16::from(steps[cell]);
        let child = children.draft(parent);
        child.tiles = parent.tiles;
        (child.tiles[blank], child.tiles[cell]) = (tile, self.board.blank);
        let axis = usize::from(exits.slides[exit] / 2);
        let line = |cell: usize| usize::from(self.board.coordinates[cell][axis]);
        if CONFLICTS && [line(blank), line(cell)].contains(&line(tile.into())) {
            estimate += self.detours(&child.tiles, axis, line(tile.into()));
            estimate -= self.detours(&parent.tiles, axis, line(tile.into()));
        }
        (child.exits, child.estimate) = (exits.then[exit], estimate);
        let is_kept = (exit < exits.count.into()) & (u32::from(estimate) <= moves_left);
        children.keep_if(is_kept, index, exits.slides[exit].into());
    }
}

impl<const CELLS: usize, const CONFLICTS: bool> Tree for Counting<'_, CELLS, CONFLICTS> {
    type Node = Node<CELLS>;
    type Scratch = ();

    fn expand(
        &self,
        parents: &[Self::Node],
        left: u32,
        children: &mut Children<Self::Node>,
        (): &mut (),
    ) {
        let mut generated = 0;
        for parent in parents.iter().enumerate() {
            let exits = &self.board.exits[usize::from(parent.1.exits)];
            generated += usize::from(exits.count);
            // Trying three exits, real or not, is cheaper than guessing how many there are.
            for exit in 0..3 {
                self.slide(parent, (exits, exit), left, children);
            }
            if exits.count == 4 {
                self.slide(parent, (exits, 3), left, children);
            }
        }
        children.count(generated);
    }

    fn is_goal(&self, node: &Self::Node) -> bool {
        node.estimate == 0
    }

    fn stride(&self) -> u32 {
        2
    }
}
