//! The commutators that move only centres.
//!
//! Take disjoint sets A and B of parallel inner slices, and a quarter turn U of a face that they
//! cross. Then `A · U B U⁻¹ · A⁻¹ · U B⁻¹ U⁻¹` cycles three centres for each a in A and b in B, in
//! 2|A| + 2|B| + 4 moves. A family fixes all but A and B: the axis, the face, the amounts, and
//! set-up turns of the faces that hold the three centres.

use antipode_puzzles::cuboid::geometry::{Point, outward, turned};

use super::shape::Cube;
use crate::grouping::Rectangle;
use crate::slices::{Slice, Word, undoing};

/// The number of one of a family's three stickers, which is linear in a and b.
#[derive(Clone, Copy)]
pub(super) struct StickerIndex {
    origin: isize,
    steps: [isize; 2],
    pub face: u8,
}

impl StickerIndex {
    pub fn index(self, a: usize, b: usize) -> usize {
        (self.origin + a as isize * self.steps[0] + b as isize * self.steps[1]) as usize
    }
}

pub(super) struct CommutatorFamily {
    axis: usize,
    lid: Slice,
    /// The quarter turns of A and of B.
    amounts: [u8; 2],
    pub set_up: Word,
    /// The colour of each goes to the next.
    pub roles: [StickerIndex; 3],
}

impl CommutatorFamily {
    /// Writes the commutator for a rectangle, without the set-up turns.
    pub fn write(&self, rectangle: &Rectangle, word: &mut Word) {
        for [first, second] in [self.amounts, self.amounts.map(|amount| 4 - amount)] {
            word.extend(rectangle.lines.iter().map(|&a| Slice::new(self.axis, a, first)));
            word.push(self.lid);
            word.extend(rectangle.crossing.iter().map(|&b| Slice::new(self.axis, b, second)));
            word.push(self.lid.inverse());
        }
    }

    /// Surrounds the commutators from `start` on with the set-up turns, if there are any.
    pub fn enclose(&self, start: usize, word: &mut Word) {
        if word.len() > start {
            word.splice(start..start, self.set_up.iter().copied());
            word.extend(undoing(&self.set_up));
        }
    }
}

pub(super) struct CommutatorFamilies {
    pub cube: Cube,
    /// The first half turn their face clockwise, so a cell (a, b) is in one orbit for all of those.
    pub all: Vec<CommutatorFamily>,
}

impl CommutatorFamilies {
    pub fn new(cube: Cube) -> Self {
        let mut all = Vec::new();
        for (clockwise, face) in [1, 3].into_iter().flat_map(|q| (0..6).map(move |face| (q, face)))
        {
            let lid = face_turn(cube, face, clockwise);
            for axis in (0..3).filter(|&axis| axis != lid.axis()) {
                for amounts in (1..4).flat_map(|s| (1..4).map(move |t| [s, t])) {
                    all.extend(with_set_ups(cube, [axis, face], lid, amounts));
                }
            }
        }
        CommutatorFamilies { cube, all }
    }
}

/// A turn of a face, clockwise as seen from outside.
fn face_turn(cube: Cube, face: usize, quarters: u8) -> Slice {
    match outward(face) {
        (axis, 1) => Slice::new(axis, cube.size - 1, quarters),
        (axis, _) => Slice::new(axis, 0, quarters).inverse(),
    }
}

fn with_set_ups(
    cube: Cube,
    [axis, face]: [usize; 2],
    lid: Slice,
    amounts: [u8; 2],
) -> Vec<CommutatorFamily> {
    let shape = cube.shape;
    // The first sticker lies in slice a, and in slice b once the face has turned.
    let stickers = |a: usize, b: usize| -> [Point; 3] {
        let mut in_b = [0; 3];
        in_b[axis] = shape.centre(axis, b);
        let mut first = turned(in_b, lid.axis(), lid.inverse().quarters);
        first[axis] = shape.centre(axis, a);
        first[lid.axis()] = outward(face).1 * cube.size as i32;
        let second = turned(turned(first, lid.axis(), lid.quarters), axis, 4 - amounts[1]);
        [first, second, turned(first, axis, 4 - amounts[0])]
    };
    let mut faces = stickers(1, 1).map(|sticker| shape.face(sticker)).to_vec();
    faces.dedup();
    let family = |choice: u8| {
        let turns = faces.iter().zip(0..).map(|(&f, i)| face_turn(cube, f, choice >> (2 * i) & 3));
        let set_up: Word = turns.filter(|turn| turn.quarters != 0).collect();
        let roles = [0, 1, 2].map(|role| {
            let source =
                |a, b| undoing(&set_up).fold(stickers(a, b)[role], |p, s| s.carry(shape, p));
            let [base, down, across] =
                [(1, 1), (2, 1), (1, 2)].map(|(a, b)| shape.index(source(a, b)) as isize);
            let steps = [down - base, across - base];
            StickerIndex {
                origin: base - steps[0] - steps[1],
                steps,
                face: shape.face(source(1, 1)) as u8,
            }
        });
        CommutatorFamily { axis, lid, amounts, set_up, roles }
    };
    (0..1 << (2 * faces.len())).map(family).collect()
}
