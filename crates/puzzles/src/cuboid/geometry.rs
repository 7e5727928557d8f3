//! Where the stickers of a cuboid are.
//!
//! The axes run towards the R, U and F faces, and the origin is the centre. Coordinates are
//! doubled so that they are whole: along an axis of `n` cubies, centres lie at `1 − n`, `3 − n`, …,
//! `n − 1`, and the two faces at `±n`. Stickers are numbered face by face in the order U R F D L B,
//! each row by row as in the usual unfolded picture.

use std::ops::Range;

use antipode_groups::number_of;

/// A sticker's centre, or a cubie's.
pub type Point = [i32; 3];

/// The faces in the order of their numbers. A colour is the number of its home face.
pub const FACE_LETTERS: [char; 6] = ['U', 'R', 'F', 'D', 'L', 'B'];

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
#[inline]
pub fn turned(mut point: Point, axis: usize, quarters: u8) -> Point {
    let (u, v) = ((axis + 1) % 3, (axis + 2) % 3);
    for _ in 0..quarters {
        (point[u], point[v]) = (point[v], -point[u]);
    }
    point
}

/// The face that points in a direction.
pub fn face_towards(direction: (usize, i32)) -> usize {
    FACES.iter().position(|face| face[0] == direction).expect("every direction has a face")
}

/// The axis that a face lies across, and `1` or `-1` for its end.
pub fn outward(face: usize) -> (usize, i32) {
    FACES[face][0]
}

/// The stickers of a box of cubies. Its methods may panic on a point that is not of this shape.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shape {
    pub(super) sizes: [usize; 3],
}

impl Shape {
    /// Width, height and depth.
    #[inline]
    pub fn sizes(&self) -> [usize; 3] {
        self.sizes
    }

    /// The rows and the columns of a face.
    #[inline]
    pub fn face_sizes(&self, face: usize) -> [usize; 2] {
        [1, 2].map(|i| self.sizes[FACES[face][i].0])
    }

    /// The number of stickers on a face.
    #[inline]
    pub fn face_len(&self, face: usize) -> usize {
        self.sizes[FACES[face][1].0] * self.sizes[FACES[face][2].0]
    }

    /// The number of stickers on all six faces.
    pub fn sticker_count(&self) -> usize {
        (0..6).map(|face| self.face_len(face)).sum()
    }

    /// Whether a slice across `axis` is square, and so can be given a quarter turn.
    pub fn is_square(&self, axis: usize) -> bool {
        self.sizes[(axis + 1) % 3] == self.sizes[(axis + 2) % 3]
    }

    /// The coordinate of a layer, counting layers from the negative end.
    #[inline]
    pub fn centre(&self, axis: usize, layer: usize) -> i32 {
        2 * layer as i32 + 1 - self.sizes[axis] as i32
    }

    /// The layer that has a coordinate.
    #[inline]
    pub fn layer(&self, axis: usize, centre: i32) -> usize {
        (centre + self.sizes[axis] as i32 - 1) as usize / 2
    }

    /// The face that a sticker lies on.
    #[inline]
    pub fn face(&self, sticker: Point) -> usize {
        let lies_on =
            |face: &[Direction; 3]| sticker[face[0].0] * face[0].1 == self.sizes[face[0].0] as i32;
        FACES.iter().position(lies_on).expect("a sticker lies on a face")
    }

    /// A sticker's face, and its row and column there.
    #[inline]
    pub fn cell(&self, sticker: Point) -> [usize; 3] {
        let face = self.face(sticker);
        let along = |(axis, sign): Direction| self.layer(axis, sticker[axis] * sign);
        [face, along(FACES[face][1]), along(FACES[face][2])]
    }

    /// A sticker's number.
    #[inline]
    pub fn index(&self, sticker: Point) -> usize {
        let mut earlier = 0;
        for [(normal, sign), row, column] in FACES {
            if sticker[normal] * sign == self.sizes[normal] as i32 {
                let along = |(axis, sign): Direction| self.layer(axis, sticker[axis] * sign);
                return earlier + along(row) * self.sizes[column.0] + along(column);
            }
            earlier += self.sizes[row.0] * self.sizes[column.0];
        }
        unreachable!("a sticker lies on a face")
    }

    /// The centre of the cubie that a sticker is on.
    pub fn cubie(&self, mut sticker: Point) -> Point {
        let (axis, sign) = outward(self.face(sticker));
        sticker[axis] -= sign;
        sticker
    }

    /// The stickers of the cubies in a box of layers, in the order of their numbers.
    pub fn stickers_in(self, layers: [Range<usize>; 3]) -> impl Iterator<Item = Point> {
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

    /// Every sticker, in the order of their numbers.
    pub fn stickers(self) -> impl Iterator<Item = Point> {
        self.stickers_in(self.sizes.map(|size| 0..size))
    }

    /// The stickers of one cubie.
    pub fn stickers_of(self, cubie: Point) -> impl Iterator<Item = Point> {
        FACES.into_iter().filter_map(move |[(axis, sign), ..]| {
            let mut sticker = cubie;
            sticker[axis] += sign;
            (sticker[axis] * sign == self.sizes[axis] as i32).then_some(sticker)
        })
    }

    /// The rotations that bring the shape back onto itself, the identity first.
    pub fn rotations(self) -> Vec<Rotation> {
        self.rotations_about(|_| true)
    }

    /// The rotations that legal turns about some of the axes generate.
    pub(super) fn rotations_about(self, is_used: impl Fn(usize) -> bool) -> Vec<Rotation> {
        let mut group = vec![Rotation::IDENTITY];
        let mut visited = 0;
        while let Some(&rotation) = group.get(visited) {
            for axis in (0..3).filter(|&axis| is_used(axis)) {
                let turn = Rotation::about(axis, 2 - u8::from(self.is_square(axis)));
                number_of(&mut group, rotation.then(turn));
            }
            visited += 1;
        }
        group
    }

    /// Visits the numbers of the places to which a rotation takes the stickers of a box of layers,
    /// in the order of [`Shape::stickers_in`]. Numbers advance evenly along a row and a column, so
    /// three of them on each face give the rest.
    pub(super) fn visit_images(
        self,
        layers: &[Range<usize>; 3],
        rotation: Rotation,
        mut visit: impl FnMut(usize),
    ) {
        for [(normal, sign), rows, columns] in FACES {
            let outermost = if sign > 0 { self.sizes[normal] - 1 } else { 0 };
            if !layers[normal].contains(&outermost) || layers.iter().any(Range::is_empty) {
                continue;
            }
            let mut first = [sign * self.sizes[normal] as i32; 3];
            for (axis, sign) in [rows, columns] {
                let layer = if sign > 0 { layers[axis].start } else { layers[axis].end - 1 };
                first[axis] = self.centre(axis, layer);
            }
            let start = self.index(rotation.apply(first)) as isize;
            let [row_step, column_step] = [rows, columns].map(|(axis, sign)| {
                let mut next = first;
                next[axis] += if layers[axis].len() > 1 { 2 * sign } else { 0 };
                self.index(rotation.apply(next)) as isize - start
            });
            for row in 0..layers[rows.0].len() as isize {
                for column in 0..layers[columns.0].len() as isize {
                    visit((start + row * row_step + column * column_step) as usize);
                }
            }
        }
    }

    /// For each sticker, the colour at the place to which `rotation` takes it.
    pub fn read_through(self, colours: &[u8], rotation: Rotation) -> Vec<u8> {
        let mut read = Vec::with_capacity(colours.len());
        self.visit_images(&self.sizes.map(|size| 0..size), rotation, |i| read.push(colours[i]));
        read
    }
}

/// A rotation of space that takes axes to axes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Rotation([Direction; 3]);

impl Rotation {
    /// The rotation that moves nothing.
    pub const IDENTITY: Self = Rotation([(0, 1), (1, 1), (2, 1)]);

    /// Clockwise quarter turns, as seen from the positive end of `axis`.
    pub fn about(axis: usize, quarters: u8) -> Self {
        let mut images = Self::IDENTITY.0;
        for (to, from) in turned([1, 2, 3], axis, quarters).into_iter().enumerate() {
            images[from.unsigned_abs() as usize - 1] = (to, from.signum());
        }
        Rotation(images)
    }

    /// This rotation followed by another.
    #[must_use]
    pub fn then(self, next: Self) -> Self {
        Rotation(self.0.map(|(axis, sign)| (next.0[axis].0, next.0[axis].1 * sign)))
    }

    /// Where the positive direction of an axis goes: an axis, and `1` or `-1`.
    pub fn image(self, axis: usize) -> (usize, i32) {
        self.0[axis]
    }

    /// Where a face goes.
    pub fn face(self, face: usize) -> usize {
        let (axis, sign) = outward(face);
        face_towards((self.0[axis].0, self.0[axis].1 * sign))
    }

    /// Where a point goes.
    #[inline]
    pub fn apply(self, point: Point) -> Point {
        // Sums in place of stores at computed places keep the point in registers.
        let part =
            |from: usize, to| if self.0[from].0 == to { point[from] * self.0[from].1 } else { 0 };
        [0, 1, 2].map(|to| part(0, to) + part(1, to) + part(2, to))
    }
}
