//! The shape of a cube.

use antipode_puzzles::cuboid::geometry::Shape;

/// A shape with three equal sides of at least 2.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Cube {
    pub(super) shape: Shape,
    pub(super) size: usize,
}

impl Cube {
    pub fn of(shape: Shape) -> Option<Self> {
        let size = shape.sizes()[0];
        (size > 1 && shape.sizes() == [size; 3]).then_some(Cube { shape, size })
    }

    /// The cells of a quarter of a face, which meet each orbit of moving centres once.
    pub(super) fn quadrant(self) -> impl Iterator<Item = (usize, usize)> {
        let half = self.size.div_ceil(2);
        (1..half).flat_map(move |a| (half..self.size - 1).map(move |b| (a, b)))
    }
}
