//! Shapes, turns and positions.

use std::ops::Range;

use antipode_search::wording::counted;

use super::geometry::{FACE_LETTERS, Point, Rotation, Shape, turned};
use crate::messages::quoted;
use crate::{Arrangement, Error, invalid, too_large};

const MAX_STICKERS: usize = 1 << 26;
const MAX_SIDE: usize = 1 << 20;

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
    /// Whether a move is a block of outer slices, and not one slice.
    pub fn turns_blocks(self) -> bool {
        matches!(self, Metric::Htm | Metric::Qtm)
    }

    /// Whether a half turn of a square slice counts as two moves.
    pub fn counts_quarters(self) -> bool {
        matches!(self, Metric::SliceQuarter | Metric::Qtm)
    }
}

/// A turn of some neighbouring slices. [`Cuboid::format_turn`] prints it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Turn {
    pub(super) axis: u8,
    /// Clockwise as seen from R, U or F.
    pub(super) quarters: u8,
    /// The layers turned, counted from L, D or B.
    pub(super) first: u32,
    pub(super) end: u32,
}

impl Turn {
    /// Turns `layers`, counted from L, D or B, clockwise as seen from R, U or F: axis 0, 1 or 2.
    /// A cuboid may panic on a turn that its shape does not allow.
    pub fn new(axis: usize, layers: Range<usize>, quarters: u8) -> Self {
        let (first, end) = (layers.start as u32, layers.end as u32);
        Turn { axis: axis as u8, quarters: quarters % 4, first, end }
    }

    /// 0, 1 or 2 for a turn parallel to R, U or F.
    pub fn axis(self) -> usize {
        usize::from(self.axis)
    }

    /// The amount, from 0 to 3, clockwise as seen from R, U or F.
    pub fn quarters(self) -> u8 {
        self.quarters
    }

    /// The layers turned, counted from L, D or B.
    pub fn layers(self) -> Range<usize> {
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
    pub(super) shape: Shape,
    pub(super) metric: Metric,
}

impl Cuboid {
    /// A cuboid of the given width, height and depth, with at most 2^26 stickers and no side
    /// above 2^20.
    pub fn new(sizes: [usize; 3], metric: Metric) -> Result<Self, Error> {
        let shape = Shape { sizes };
        if sizes.contains(&0) {
            invalid!("every side of a cuboid is at least 1");
        } else if sizes.iter().any(|&size| size > MAX_SIDE) || shape.sticker_count() > MAX_STICKERS
        {
            let [a, b, c] = sizes;
            too_large!(
                "a {a}x{b}x{c} cuboid is past the limit of {MAX_STICKERS} stickers and {MAX_SIDE} layers"
            );
        }
        Ok(Cuboid { shape, metric })
    }

    /// Where the stickers are.
    pub fn shape(&self) -> Shape {
        self.shape
    }

    /// What counts as one move.
    pub fn metric(&self) -> Metric {
        self.metric
    }

    /// The colour of each sticker, in the order of their [numbers](super::geometry).
    pub fn colours<'a>(&self, position: &'a Arrangement) -> &'a [u8] {
        &position.0
    }

    /// The position that has these colours.
    ///
    /// Each cubie is checked to be one that belongs where it is. Parities and twists are not.
    pub fn position(&self, colours: Vec<u8>) -> Result<Arrangement, Error> {
        let (found, stickers) = (colours.len(), self.shape.sticker_count());
        if found != stickers {
            invalid!("found {}, but this cuboid has {stickers}", counted(found, "sticker"));
        } else if let Some(index) = colours.iter().position(|&colour| colour >= 6) {
            invalid!("sticker {} has colour {}, but they are 0 to 5", index + 1, colours[index]);
        }
        let position = Arrangement::from_vec(colours);
        let Some(homing) = self.homing_rotation(&position) else {
            invalid!("no corner has the colours of the down-left-back corner in their order");
        };
        self.check_cubies(|sticker| position.0[self.shape.index(homing.apply(sticker))])?;
        Ok(position)
    }

    /// [`Cuboid::position`] without its checks, for colours that turns have produced. Other methods
    /// may panic on a position that would not have passed them.
    pub fn position_unchecked(&self, colours: Vec<u8>) -> Arrangement {
        Arrangement::from_vec(colours)
    }

    /// Checks that each orbit of an upright position holds the cubies that it holds when solved.
    /// A turn moves a cubie as a rotation would, so an orbit is one cubie's images under them.
    fn check_cubies(&self, colour: impl Fn(Point) -> u8) -> Result<(), Error> {
        let shape = self.shape;
        let rotations = shape.rotations_about(|axis| shape.sizes[axis] > 1);
        let (mut cubie, mut found, mut expected) = (Vec::new(), Vec::new(), Vec::new());
        // Half turns about two axes bring any cubie to where two coordinates are not negative.
        let mut layers = shape.sizes.map(|size| 0..size);
        let turning: Vec<usize> = (0..3).filter(|&axis| shape.sizes[axis] > 1).collect();
        if let [first, second, ..] = turning[..] {
            [first, second].into_iter().for_each(|axis| layers[axis].start = shape.sizes[axis] / 2);
        }
        for sticker in shape.stickers_in(layers) {
            cubie.clear();
            cubie.extend(shape.stickers_of(shape.cubie(sticker)));
            if cubie[0] != sticker {
                continue;
            }
            let look = |rotation: &Rotation, colour: &dyn Fn(Point) -> u8| {
                cubie.iter().fold(0, |look, &p| look << 3 | u32::from(colour(rotation.apply(p))))
            };
            found.extend(rotations.iter().map(|rotation| look(rotation, &colour)));
            expected.clear();
            expected.extend(rotations.iter().map(|r| look(r, &|p| shape.face(p) as u8)));
            for look in found.drain(..) {
                let Some(match_index) = expected.iter().position(|&other| other == look) else {
                    let letter = |place: usize| FACE_LETTERS[(look >> (3 * place) & 7) as usize];
                    let colours: String = (0..cubie.len()).rev().map(letter).collect();
                    invalid!(
                        "a cubie coloured {colours} is repeated, or lies where no turn can take one"
                    );
                };
                expected.swap_remove(match_index);
            }
        }
        Ok(())
    }

    /// The position in which each face has its own colour.
    pub fn solved(&self) -> Arrangement {
        let face = |face: usize| std::iter::repeat_n(face as u8, self.shape.face_len(face));
        Arrangement((0..6).flat_map(face).collect())
    }

    /// Every move of the metric once, up to rotation of the whole puzzle.
    pub(super) fn turns(&self) -> Vec<Turn> {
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
    pub(super) fn carried(&self, turn: Turn) -> impl Iterator<Item = (usize, usize)> + use<> {
        let (shape, axis) = (self.shape, usize::from(turn.axis));
        let mut layers = shape.sizes.map(|size| 0..size);
        layers[axis] = turn.layers();
        let carry = move |p| (shape.index(p), shape.index(turned(p, axis, turn.quarters)));
        shape.stickers_in(layers).map(carry)
    }

    /// Makes a turn.
    pub fn turn(&self, position: &mut Arrangement, turn: Turn) {
        let (colours, mut lifted) = (&mut position.0[..], Vec::new());
        let mut layers = self.shape.sizes.map(|size| 0..size);
        layers[turn.axis()] = turn.layers();
        self.shape.visit_images(&layers, Rotation::IDENTITY, |from| lifted.push(colours[from]));
        let (rotation, mut placed) = (Rotation::about(turn.axis(), turn.quarters), 0);
        self.shape.visit_images(&layers, rotation, |to| {
            colours[to] = lifted[placed];
            placed += 1;
        });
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
    fn homing_rotation(&self, position: &Arrangement) -> Option<Rotation> {
        let shape = self.shape;
        let corner: Vec<Point> = shape.stickers_in([0..1, 0..1, 0..1]).collect();
        shape.rotations().into_iter().find(|rotation| {
            corner
                .iter()
                .all(|&p| usize::from(position.0[shape.index(rotation.apply(p))]) == shape.face(p))
        })
    }

    /// The same position held with the down-left-back corner at home, as a search takes it.
    /// Two positions are the same up to rotation exactly when these are equal.
    pub fn held_upright(&self, position: &Arrangement) -> Arrangement {
        let homing = self.homing_rotation(position).expect("a position has all its corners");
        Arrangement::from_vec(self.shape.read_through(&position.0, homing))
    }

    /// Translates a path of [`StateGraph`](super::StateGraph) into the turns that a person would
    /// make, starting with the puzzle held as `start` has it and never turning it over.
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

    /// Reads a position. Letter case, white space and punctuation do not matter, and the colours
    /// may be [any six symbols](Cuboid::face_letters).
    ///
    /// Each cubie is checked to be one that belongs where it is. Parities and twists are not.
    pub fn parse_position(&self, text: &str) -> Result<Arrangement, Error> {
        let mut colours = Vec::with_capacity(text.len().min(self.shape.sticker_count()));
        for (letter, place) in self.face_letters(text).chars().zip(1..) {
            let face = FACE_LETTERS.iter().position(|&face| face == letter);
            let Some(face) = face else {
                let found = quoted(&letter.to_string());
                invalid!(
                    "sticker {place} is {found}, but the colours are U, R, F, D, L and B, or any six others on all {} stickers",
                    self.shape.sticker_count()
                )
            };
            colours.push(face as u8);
        }
        self.position(colours)
    }

    /// A position as [`Cuboid::parse_position`] reads it.
    pub fn format_position(&self, position: &Arrangement) -> String {
        let mut letters = position.0.iter().map(|&colour| FACE_LETTERS[usize::from(colour)]);
        let face = |face| letters.by_ref().take(self.shape.face_len(face)).collect::<String>();
        (0..6).map(face).collect::<Vec<_>>().join("/")
    }
}

#[cfg(test)]
mod tests {
    use rand::RngExt;

    use super::*;
    use crate::cuboid::pieces::Pieces;

    const SHAPES: [[usize; 3]; 9] = [
        [1, 1, 1],
        [1, 4, 1],
        [2, 2, 1],
        [5, 1, 5],
        [1, 4, 5],
        [2, 5, 2],
        [3, 4, 5],
        [4, 4, 4],
        [5, 5, 5],
    ];

    #[test]
    fn a_turn_moves_the_stickers_that_it_carries() {
        for cuboid in SHAPES.map(|sizes| Cuboid::new(sizes, Metric::Slice).unwrap()) {
            let numbered = Arrangement((0..cuboid.shape.sticker_count() as u8).collect());
            let blocks = Cuboid { metric: Metric::Htm, ..cuboid }.turns();
            for turn in cuboid.turns().into_iter().chain(blocks) {
                let (mut found, mut expected) = (numbered.clone(), numbered.clone());
                cuboid.turn(&mut found, turn);
                cuboid.carried(turn).for_each(|(from, to)| expected.0[to] = from as u8);
                assert_eq!(found, expected, "{cuboid:?} {turn:?}");
            }
        }
    }

    /// Only the check by rotations sees that a corner is a mirror image.
    #[test]
    fn cubies_are_judged_as_by_following_the_moves() {
        let mut random = antipode_groups::seeded(1);
        for cuboid in SHAPES.map(|sizes| Cuboid::new(sizes, Metric::Slice).unwrap()) {
            let (shape, turns, pieces) = (cuboid.shape, cuboid.turns(), Pieces::new(cuboid));
            let stickers: Vec<Point> = shape.stickers().collect();
            let mut position = cuboid.solved();
            for _ in 0..if turns.is_empty() { 0 } else { 300 } {
                cuboid.turn(&mut position, turns[random.random_range(0..turns.len())]);
                let mut swapped = position.clone();
                let [a, b] = [0; 2].map(|_| random.random_range(0..stickers.len()));
                swapped.0.swap(a, b);
                let is_corner = |i: usize| shape.stickers_of(shape.cubie(stickers[i])).count() > 2;
                let by_moves = cuboid.homing_rotation(&swapped).is_some()
                    && pieces.has_solved_cubies(&cuboid.held_upright(&swapped));
                let by_rotations = cuboid.position(swapped.0.to_vec()).is_ok();
                assert!(by_moves == by_rotations || by_moves && is_corner(a), "{cuboid:?} {a} {b}");
                assert!(cuboid.position(position.0.to_vec()).is_ok());
            }
        }
    }
}
