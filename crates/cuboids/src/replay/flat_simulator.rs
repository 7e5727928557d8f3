//! A simulator for a×b×1, in which most flips cost next to nothing.
//!
//! A column flip only marks its column as reversed. A row flip is only noted, and reaches a pair of
//! mirror columns when one of them is next flipped; by then most have cancelled. The stickers of
//! the rim form an extra line on each side, which flips with its neighbour.

use antipode_puzzles::cuboid::geometry::Point;

use crate::flat_shape::{COLUMN, Flat, ROW};
use crate::slices::Slice;

pub(super) struct FlatSimulator {
    flat: Flat,
    width: usize,
    height: usize,
    /// Column by column: the front colour in the low four bits, and the back colour in the high.
    cells: Vec<u8>,
    is_reversed: Vec<bool>,
    /// Whether each row has been flipped an odd number of times.
    is_odd: Vec<bool>,
    /// The same for the flips that have reached each pair of columns.
    was_odd: Vec<bool>,
    /// The number of row flips so far, and the latest `height` of them in a ring.
    row_flips: usize,
    recent_rows: Vec<usize>,
    /// For each pair of columns, how many row flips have reached it.
    reached: Vec<usize>,
}

impl FlatSimulator {
    pub fn new(flat: Flat, colours: &[u8]) -> Self {
        let [width, height] = flat.sizes.map(|size| size + 2);
        let mut simulator = FlatSimulator {
            flat,
            width,
            height,
            cells: vec![0; width * height],
            is_reversed: vec![false; width],
            is_odd: vec![false; height],
            was_odd: vec![false; width.div_ceil(2) * height],
            row_flips: 0,
            recent_rows: vec![0; height],
            reached: vec![0; width.div_ceil(2)],
        };
        flat.shape.stickers().enumerate().for_each(|(index, sticker)| {
            let (x, y) = simulator.locate(sticker);
            let sides = [0x10, 0x11, 0x01][(sticker[flat.thin] + 1) as usize];
            simulator.cells[x * height + y] |= colours[index] * sides;
        });
        simulator
    }

    fn locate(&self, sticker: Point) -> (usize, usize) {
        let line = |kind: usize| {
            (sticker[self.flat.axes[kind]] + self.flat.sizes[kind] as i32 + 1) as usize
        };
        // Doubled coordinates step by two between cubies, but by one from a cubie to the rim.
        let place = |kind| if line(kind) == 1 { 0 } else { line(kind).div_ceil(2) };
        (place(COLUMN), place(ROW))
    }

    /// Where a cell is stored, and by how many bits to rotate it.
    fn stored(&self, x: usize, y: usize) -> (usize, u32) {
        match self.is_reversed[x] {
            false => (x * self.height + y, 0),
            true => (x * self.height + self.height - 1 - y, 4),
        }
    }

    /// Lets the row flips that are due reach a column and its mirror image.
    fn catch_up(&mut self, x: usize) {
        let pair = x.min(self.width - 1 - x);
        let due = self.reached[pair]..self.row_flips;
        self.reached[pair] = self.row_flips;
        if due.len() < self.height {
            due.for_each(|flip| self.settle(pair, self.recent_rows[flip % self.height]));
        } else {
            (0..self.height).for_each(|y| self.settle(pair, y));
        }
    }

    fn settle(&mut self, pair: usize, y: usize) {
        let was_odd = std::mem::replace(&mut self.was_odd[pair * self.height + y], self.is_odd[y]);
        if was_odd != self.is_odd[y] {
            let (left, right) = (self.stored(pair, y), self.stored(self.width - 1 - pair, y));
            let [a, b] = [left.0, right.0].map(|i| self.cells[i].rotate_left(left.1 ^ right.1 ^ 4));
            (self.cells[left.0], self.cells[right.0]) = (b, a);
        }
    }

    pub fn flip(&mut self, slice: Slice) {
        let kind = if slice.axis() == self.flat.axes[COLUMN] { COLUMN } else { ROW };
        let line = slice.layer() + 1;
        let first = line - usize::from(line == 1);
        let last = line + usize::from(line == self.flat.sizes[kind]);
        for line in first..=last {
            if kind == COLUMN {
                self.catch_up(line);
                self.is_reversed[line] ^= true;
            } else {
                self.is_odd[line] ^= true;
                self.recent_rows[self.row_flips % self.height] = line;
                self.row_flips += 1;
            }
        }
    }

    pub fn into_colours(mut self) -> Vec<u8> {
        (0..self.width).for_each(|x| self.catch_up(x));
        let mut colours = Vec::with_capacity(self.flat.shape.sticker_count());
        self.flat.shape.stickers().for_each(|sticker| {
            let (x, y) = self.locate(sticker);
            let (place, turn) = self.stored(x, y);
            let side = if sticker[self.flat.thin] < 0 { 4 } else { 0 };
            colours.push(self.cells[place].rotate_left(turn ^ side) & 15);
        });
        colours
    }
}
