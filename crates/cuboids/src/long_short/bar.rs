//! The shape c1×c2×n, and its long and short moves.

use antipode_puzzles::cuboid::geometry::{Point, Shape};
use num_bigint::BigUint;

use crate::slices::{Slice, Word};

/// The widest cross-sections whose tables are built: 1×8 and 2×4.
const WIDEST: [usize; 2] = [8, 4];

/// A shape with a long axis, across which no slab can make a quarter turn.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Bar {
    pub(super) shape: Shape,
    pub(super) axis: usize,
}

impl Bar {
    pub const SHAPES: &str = "c1×c2×n with a cross-section from 1×1 to 1×8 or from 2×2 to 2×4, \
                              except 2×2×2, 2×3×3 and 2×4×4";

    pub fn of(shape: Shape) -> Option<Self> {
        let axis = (0..3).max_by_key(|&axis| shape.sizes()[axis])?;
        let bar = Bar { shape, axis };
        let [narrow, wide] = bar.cross_section();
        let is_small = WIDEST.get(narrow - 1).is_some_and(|&widest| wide <= widest);
        (is_small && bar.slabs().iter().all(|slab| !shape.is_square(slab.axis()))).then_some(bar)
    }

    pub(super) fn length(self) -> usize {
        self.shape.sizes()[self.axis]
    }

    fn cross_section(self) -> [usize; 2] {
        let [a, b] = [1, 2].map(|step| self.shape.sizes()[(self.axis + step) % 3]);
        [a.min(b), a.max(b)]
    }

    /// The long moves. One slab of two is left out, since it is the other and a rotation.
    pub(super) fn slabs(self) -> Word {
        let across = |axis: usize| {
            let size = self.shape.sizes()[axis];
            (usize::from(size <= 2)..size).map(move |layer| Slice::new(axis, layer, 2))
        };
        (0..3).filter(|&axis| axis != self.axis).flat_map(across).collect()
    }

    /// The stickers of some slices, one slice after another.
    pub(super) fn stickers_of(
        self,
        slices: impl IntoIterator<Item = usize>,
    ) -> impl Iterator<Item = Point> {
        slices.into_iter().flat_map(move |layer| {
            let mut layers = self.shape.sizes().map(|size| 0..size);
            layers[self.axis] = layer..layer + 1;
            self.shape.stickers_in(layers)
        })
    }

    pub(super) fn clusters(self) -> usize {
        self.length().div_ceil(2)
    }

    /// The smallest turn of one slice of a cluster, made `times` times.
    pub(super) fn short_move(self, cluster: usize, side: usize, times: u8) -> Slice {
        let layer = if side == 0 { cluster } else { self.length() - 1 - cluster };
        let quarters = if self.shape.is_square(self.axis) { times } else { 2 * times };
        Slice::new(self.axis, layer, quarters)
    }

    /// The paper's bound on the long moves of an optimal solution.
    pub fn long_move_bound(self) -> BigUint {
        let [a, b] = self.cross_section();
        (1..=a * b).map(BigUint::from).product::<BigUint>() << (1 + 3 * a * b + 8 * (a + b))
    }
}
