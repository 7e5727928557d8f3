//! Where the stickers of a cuboid are.
//!
//! The axes run towards the R, U and F faces, and the origin is the centre. Coordinates are
//! doubled so that they are whole: along an axis of `n` cubies, centres lie at `1 − n`, `3 − n`, …,
//! `n − 1`, and the two faces at `±n`. Stickers are numbered face by face in the order U R F D L B,
//! each row by row as in the usual unfolded picture.

use std::ops::Range;

/// A sticker's centre, or a cubie's.
pub(super) type Point = [i32; 3];

pub(super) const FACE_LETTERS: [char; 6] = ['U', 'R', 'F', 'D', 'L', 'B'];

/// An axis, and `1` or `-1` for a direction along it.
type Direction = (usize, i32);

/// For each face: its outward direction, and the ways that its rows and its columns are counted.
const FACES: [[Direction; 3]; 6] = [
    [(1, 1), (2, 1), (0, 1)],
    [(0, 1), (1, -1), (2, -1)],
    [(2, 1), (1, -1), (0, 1)],
    [(1, -1), (2, -1), (0, 1)],
    [(0, -1), (1, -1), (2, 1)],
    [(2, -1), (1, -1), (0, -1)],
];

/// Turns a point clockwise, as seen from the positive end of `axis`.
pub(super) fn turned(mut point: Point, axis: usize, quarters: u8) -> Point {
    let (u, v) = ((axis + 1) % 3, (axis + 2) % 3);
    for _ in 0..quarters {
        (point[u], point[v]) = (point[v], -point[u]);
    }
    point
}

/// The face that points in a direction.
pub(super) fn face_towards(direction: Direction) -> usize {
    FACES.iter().position(|face| face[0] == direction).expect("every direction has a face")
}

pub(super) fn outward(face: usize) -> Direction {
    FACES[face][0]
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Shape {
    pub(super) sizes: [usize; 3],
}

impl Shape {
    pub(super) fn face_len(&self, face: usize) -> usize {
        self.sizes[FACES[face][1].0] * self.sizes[FACES[face][2].0]
    }

    pub(super) fn sticker_count(&self) -> usize {
        (0..6).map(|face| self.face_len(face)).sum()
    }

    /// Whether a slice across `axis` is square, and so can be given a quarter turn.
    pub(super) fn is_square(&self, axis: usize) -> bool {
        self.sizes[(axis + 1) % 3] == self.sizes[(axis + 2) % 3]
    }

    /// The coordinate of a layer, counting layers from the negative end.
    pub(super) fn centre(&self, axis: usize, layer: usize) -> i32 {
        2 * layer as i32 + 1 - self.sizes[axis] as i32
    }

    pub(super) fn layer(&self, axis: usize, centre: i32) -> usize {
        (centre + self.sizes[axis] as i32 - 1) as usize / 2
    }

    pub(super) fn face(&self, sticker: Point) -> usize {
        let lies_on =
            |face: &[Direction; 3]| sticker[face[0].0] * face[0].1 == self.sizes[face[0].0] as i32;
        FACES.iter().position(lies_on).expect("a sticker lies on a face")
    }

    pub(super) fn index(&self, sticker: Point) -> usize {
        let face = self.face(sticker);
        let [row, column] = [1, 2].map(|i| FACES[face][i]);
        let along = |(axis, sign): Direction| self.layer(axis, sticker[axis] * sign);
        let earlier: usize = (0..face).map(|face| self.face_len(face)).sum();
        earlier + along(row) * self.sizes[column.0] + along(column)
    }

    /// The centre of the cubie that a sticker is on.
    pub(super) fn cubie(&self, mut sticker: Point) -> Point {
        let (axis, sign) = outward(self.face(sticker));
        sticker[axis] -= sign;
        sticker
    }

    /// The stickers of the cubies in a box of layers, in the order of their numbers.
    pub(super) fn stickers_in(self, layers: [Range<usize>; 3]) -> impl Iterator<Item = Point> {
        FACES.into_iter().flat_map(move |[(normal, sign), rows, columns]| {
            let centres = |(axis, sign): Direction| {
                let range = layers[axis].clone();
                let ordered = move |i| if sign > 0 { i } else { range.start + range.end - 1 - i };
                layers[axis].clone().map(move |i| self.centre(axis, ordered(i)))
            };
            let outermost = if sign > 0 { self.sizes[normal] - 1 } else { 0 };
            let row_count = if layers[normal].contains(&outermost) { usize::MAX } else { 0 };
            let across = centres(columns);
            centres(rows).take(row_count).flat_map(move |row| {
                across.clone().map(move |column| {
                    let mut point = [sign * self.sizes[normal] as i32; 3];
                    (point[rows.0], point[columns.0]) = (row, column);
                    point
                })
            })
        })
    }

    pub(super) fn stickers(self) -> impl Iterator<Item = Point> {
        self.stickers_in(self.sizes.map(|size| 0..size))
    }

    /// The rotations that bring the shape back onto itself, each as quarter turns about the three
    /// axes in order. Some are listed more than once.
    pub(super) fn rotations(self) -> impl Iterator<Item = impl Fn(Point) -> Point> {
        let rotation =
            |i: u8| move |p| (0..3).fold(p, |p, axis| turned(p, axis, i >> (2 * axis) & 3));
        let corner = self.sizes.map(|size| size as i32);
        (0..64).map(rotation).filter(move |rotate| rotate(corner).map(i32::abs) == corner)
    }
}
