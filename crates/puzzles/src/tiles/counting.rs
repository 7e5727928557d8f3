//! The estimates that need no tables: the Manhattan distance, and linear conflicts (Hansson, Mayer
//! and Yung, 1992). A move updates them from the one tile that it slides.

use antipode_search::deepening::{Children, Tree};

use super::board::{Exits, GoalBoard};

#[derive(Clone, Copy)]
pub(super) struct Node<const CELLS: usize> {
    /// Each tile is named by its cell in the goal.
    tiles: [u8; CELLS],
    exits: u16,
    estimate: u16,
}

pub(super) struct CountingTree<'a, const CELLS: usize> {
    board: &'a GoalBoard,
    /// `steps[tile][cell]`
    steps: Box<[[u8; CELLS]; CELLS]>,
    has_conflicts: bool,
}

impl<'a, const CELLS: usize> CountingTree<'a, CELLS> {
    pub(super) fn new(board: &'a GoalBoard, has_conflicts: bool) -> Self {
        let steps = |tile| std::array::from_fn(|cell| board.shape.steps_between(tile, cell) as u8);
        CountingTree { board, steps: Box::new(std::array::from_fn(steps)), has_conflicts }
    }

    pub(super) fn root(&self, tiles: &[u8]) -> (Node<CELLS>, u32) {
        let (mut padded, shape) = ([0; CELLS], self.board.shape);
        padded[..tiles.len()].copy_from_slice(tiles);
        let placed = tiles.iter().enumerate().filter(|&(_, &tile)| tile != self.board.blank);
        let mut estimate: u16 =
            placed.map(|(cell, &tile)| u16::from(self.steps[usize::from(tile)][cell])).sum();
        if self.has_conflicts {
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
    fn steps_after(&self, parent: &Node<CELLS>, exits: &Exits, exit: usize) -> u16 {
        let (blank, cell) =
            (usize::from(exits.blank) % CELLS, usize::from(exits.cells[exit]) % CELLS);
        let steps = &self.steps[usize::from(parent.tiles[cell]) % CELLS];
        parent.estimate + u16::from(steps[blank]) - u16::from(steps[cell])
    }

    /// Writes a child, whose estimate but for a change in conflicts is known, and returns its slide.
    #[inline(always)]
    fn slide<const CONFLICTS: bool>(
        &self,
        parent: &Node<CELLS>,
        ChosenExit { exit, estimate, .. }: ChosenExit,
        child: &mut Node<CELLS>,
    ) -> u8 {
        let (exits, exit) = (&self.board.exits[usize::from(parent.exits)], usize::from(exit % 4));
        let (blank, cell) =
            (usize::from(exits.blank) % CELLS, usize::from(exits.cells[exit]) % CELLS);
        let tile = parent.tiles[cell];
        *child = Node { tiles: parent.tiles, exits: exits.then[exit], estimate };
        (child.tiles[blank], child.tiles[cell]) = (tile, self.board.blank);
        let axis = usize::from(exits.slides[exit] / 2);
        let line = |cell: usize| usize::from(self.board.coordinates[cell][axis]);
        if CONFLICTS && [line(blank), line(cell)].contains(&line(tile.into())) {
            child.estimate += self.detours(&child.tiles, axis, line(tile.into()));
            child.estimate -= self.detours(&parent.tiles, axis, line(tile.into()));
        }
        exits.slides[exit]
    }

    fn expand_with<const CONFLICTS: bool>(
        &self,
        parents: &[Node<CELLS>],
        left: u32,
        children: &mut Children<Node<CELLS>>,
    ) {
        // A conflict that ends can make up for a step away from home.
        let most = left + 2 * u32::from(CONFLICTS);
        for (chunk, parents) in parents.chunks(PARENTS).enumerate() {
            let (mut choices, mut chosen, mut generated) =
                ([ChosenExit::default(); 4 * PARENTS], 0, 0);
            for (node, parent) in parents.iter().zip(0..) {
                let exits = &self.board.exits[usize::from(node.exits)];
                generated += usize::from(exits.count);
                let mut consider = |exit: u8| {
                    let estimate = self.steps_after(node, exits, exit.into());
                    choices[chosen % (4 * PARENTS)] = ChosenExit { parent, exit, estimate };
                    chosen += usize::from((exit < exits.count) & (u32::from(estimate) <= most));
                };
                // Trying three exits, real or not, is cheaper than guessing how many there are.
                (0..3).for_each(&mut consider);
                if exits.count == 4 {
                    consider(3);
                }
            }
            children.count(generated);
            for &choice in &choices[..chosen] {
                let parent = &parents[usize::from(choice.parent)];
                let child = children.draft(parent);
                let slide = self.slide::<CONFLICTS>(parent, choice, child);
                let is_kept = !CONFLICTS || u32::from(child.estimate) <= left;
                let index = chunk * PARENTS + usize::from(choice.parent);
                children.keep_if(is_kept, index, slide.into());
            }
        }
    }
}

/// A child that may be kept.
#[derive(Clone, Copy, Default)]
struct ChosenExit {
    parent: u8,
    exit: u8,
    estimate: u16,
}

const PARENTS: usize = 32;

impl<const CELLS: usize> Tree for CountingTree<'_, CELLS> {
    type Node = Node<CELLS>;
    type Scratch = ();

    fn expand(
        &self,
        parents: &[Self::Node],
        left: u32,
        children: &mut Children<Self::Node>,
        (): &mut (),
    ) {
        match self.has_conflicts {
            true => self.expand_with::<true>(parents, left, children),
            false => self.expand_with::<false>(parents, left, children),
        }
    }

    fn is_goal(&self, node: &Self::Node) -> bool {
        node.estimate == 0
    }

    fn stride(&self) -> u32 {
        2
    }
}
