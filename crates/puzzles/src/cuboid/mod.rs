//! Rubik's cuboids of any size, in four metrics.
//!
//! A cuboid is solved when each face has one colour, so positions are counted up to rotation of
//! the whole puzzle. [`Cuboid`] turns stickers as a person would. [`StateGraph`] is for searching,
//! and holds every position with the down-left-back corner at home.
//!
//! A position is written as the colours of the faces U R F D L B, each row by row as in the usual
//! unfolded picture. A colour is the letter of its home face: a solved 2×2×1 is
//! `UU/RR/FFFF/DD/LL/BBBB`.

mod flat;
mod geometry;
mod notation;
mod pieces;
mod state_graph;

use std::ops::Range;

pub use state_graph::StateGraph;

use crate::error::{invalid, quoted};
use crate::{Arrangement, Error};
use geometry::{FACE_LETTERS, Point, Shape, turned};

const MAX_STICKERS: usize = 1 << 22;

/// What counts as one move. Turning the whole puzzle is free in all of them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Metric {
    /// Any one slice, by any legal amount.
    Slice,
    /// Any one slice by a quarter turn, or by a half turn where it has no quarter turn.
    SliceQuarter,
    /// Any block of outer slices, by any legal amount.
    Htm,
    /// Any block of outer slices by a quarter turn, or by a half turn where it has none.
    Qtm,
}

impl Metric {
    fn turns_blocks(self) -> bool {
        matches!(self, Metric::Htm | Metric::Qtm)
    }

    fn counts_quarters(self) -> bool {
        matches!(self, Metric::SliceQuarter | Metric::Qtm)
    }
}

/// A turn of some neighbouring slices. [`Cuboid::format_turn`] prints it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Turn {
    axis: u8,
    /// Clockwise as seen from R, U or F.
    quarters: u8,
    /// The layers turned, counted from L, D or B.
    first: u32,
    end: u32,
}

impl Turn {
    fn new(axis: usize, layers: Range<usize>, quarters: u8) -> Self {
        let (first, end) = (layers.start as u32, layers.end as u32);
        Turn { axis: axis as u8, quarters: quarters % 4, first, end }
    }

    fn layers(self) -> Range<usize> {
        self.first as usize..self.end as usize
    }

    /// The turn that undoes this one.
    #[must_use]
    pub fn inverse(self) -> Self {
        Turn { quarters: (4 - self.quarters) % 4, ..self }
    }
}

/// A shape and a metric.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Cuboid {
    shape: Shape,
    metric: Metric,
}

impl Cuboid {
    /// A cuboid of the given width, height and depth, with at most 2^22 stickers.
    pub fn new(sizes: [usize; 3], metric: Metric) -> Result<Self, Error> {
        let shape = Shape { sizes };
        if sizes.contains(&0) {
            invalid!("every side of a cuboid is at least 1");
        } else if sizes.iter().any(|&size| size > MAX_STICKERS)
            || shape.sticker_count() > MAX_STICKERS
        {
            let [a, b, c] = sizes;
            let message =
                format!("a {a}x{b}x{c} cuboid is past the limit of {MAX_STICKERS} stickers");
            return Err(Error::TooLarge(message));
        }
        Ok(Cuboid { shape, metric })
    }

    /// The position in which each face has its own colour.
    pub fn solved(&self) -> Arrangement {
        let face = |face: usize| std::iter::repeat_n(face as u8, self.shape.face_len(face));
        Arrangement((0..6).flat_map(face).collect())
    }

    /// Every move of the metric once, up to rotation of the whole puzzle.
    fn turns(&self) -> Vec<Turn> {
        let mut turns = Vec::new();
        for (axis, size) in self.shape.sizes.into_iter().enumerate() {
            let amounts: &[u8] = match (self.shape.is_square(axis), self.metric.counts_quarters()) {
                (false, _) => &[2],
                (true, false) => &[1, 2, 3],
                (true, true) => &[1, 3],
            };
            let blocks = self.metric.turns_blocks() || size <= 2;
            for cut in (usize::from(blocks)..size).rev() {
                let layers = match (blocks, 2 * cut >= size) {
                    (false, _) => cut..cut + 1,
                    (true, true) => cut..size,
                    (true, false) => 0..cut,
                };
                turns.extend(amounts.iter().map(|&amount| Turn::new(axis, layers.clone(), amount)));
            }
        }
        turns
    }

    /// Each sticker that a turn carries, as its number before and after.
    fn carried(&self, turn: Turn) -> impl Iterator<Item = (usize, usize)> + use<> {
        let (shape, axis) = (self.shape, usize::from(turn.axis));
        let mut layers = shape.sizes.map(|size| 0..size);
        layers[axis] = turn.layers();
        let carry = move |p| (shape.index(p), shape.index(turned(p, axis, turn.quarters)));
        shape.stickers_in(layers).map(carry)
    }

    /// Makes a turn.
    pub fn turn(&self, position: &mut Arrangement, turn: Turn) {
        let arrivals: Vec<_> =
            self.carried(turn).map(|(from, to)| (to, position.0[from])).collect();
        arrivals.into_iter().for_each(|(to, colour)| position.0[to] = colour);
    }

    /// The fewest moves of the metric that do what `turn` does.
    pub fn cost(&self, turn: Turn) -> u64 {
        let (layers, axis) = (turn.layers(), usize::from(turn.axis));
        let size = self.shape.sizes[axis];
        let moves = match self.metric.turns_blocks() {
            true => usize::from(layers.start > 0) + usize::from(layers.end < size),
            false => layers.len().min(size - layers.len()),
        };
        let each = match turn.quarters {
            0 => 0,
            2 if self.metric.counts_quarters() && self.shape.is_square(axis) => 2,
            _ => 1,
        };
        moves as u64 * each
    }

    /// The rotation that brings the down-left-back corner home, if that corner is there.
    fn homing_rotation(&self, position: &Arrangement) -> Option<impl Fn(Point) -> Point + use<>> {
        let shape = self.shape;
        let corner: Vec<Point> = shape.stickers_in([0..1, 0..1, 0..1]).collect();
        shape.rotations().find(|rotate| {
            corner.iter().all(|&p| usize::from(position.0[shape.index(rotate(p))]) == shape.face(p))
        })
    }

    /// The same position held with the down-left-back corner at home, as [`StateGraph`] takes it.
    /// Two positions are the same up to rotation exactly when these are equal.
    pub fn held_upright(&self, position: &Arrangement) -> Arrangement {
        let rotate = self.homing_rotation(position).expect("a position has all its corners");
        Arrangement(
            self.shape.stickers().map(|p| position.0[self.shape.index(rotate(p))]).collect(),
        )
    }

    /// Translates a path of [`StateGraph`] into the turns that a person would make, starting with
    /// the puzzle held as `start` has it and never turning it over.
    pub fn as_held(&self, start: &Arrangement, path: &[Turn]) -> Vec<Turn> {
        let (mut held, mut upright) = (start.clone(), self.held_upright(start));
        let turns = self.turns();
        let translate = |&step: &Turn| {
            self.turn(&mut upright, step);
            upright = self.held_upright(&upright);
            let found = turns.iter().find_map(|&turn| {
                let mut next = held.clone();
                self.turn(&mut next, turn);
                (self.held_upright(&next) == upright).then_some((turn, next))
            });
            let (turn, next) = found.expect("a rotated move is a move");
            held = next;
            turn
        };
        path.iter().map(translate).collect()
    }

    /// Reads a position. Letter case, white space and `/` do not matter.
    ///
    /// Each cubie is checked to be one that belongs where it is. Parities and twists are not.
    pub fn parse_position(&self, text: &str) -> Result<Arrangement, Error> {
        let mut colours = Vec::new();
        for (letter, place) in text.chars().filter(|&c| !c.is_whitespace() && c != '/').zip(1..) {
            match FACE_LETTERS.iter().position(|&face| face == letter.to_ascii_uppercase()) {
                Some(face) => colours.push(face as u8),
                None => {
                    let found = quoted(&letter.to_string());
                    invalid!("sticker {place} is {found}, but the colours are U, R, F, D, L and B")
                }
            }
        }
        let (found, stickers) = (colours.len(), self.shape.sticker_count());
        if found != stickers {
            invalid!("found {found} stickers, but this cuboid has {stickers}");
        }
        let position = Arrangement::from_vec(colours);
        if self.homing_rotation(&position).is_none() {
            invalid!("no corner has the colours of the down-left-back corner in their order");
        }
        pieces::Pieces::new(*self).check(&self.held_upright(&position))?;
        Ok(position)
    }

    /// A position as [`Cuboid::parse_position`] reads it.
    pub fn format_position(&self, position: &Arrangement) -> String {
        let mut letters = position.0.iter().map(|&colour| FACE_LETTERS[usize::from(colour)]);
        let face = |face| letters.by_ref().take(self.shape.face_len(face)).collect::<String>();
        (0..6).map(face).collect::<Vec<_>>().join("/")
    }
}
