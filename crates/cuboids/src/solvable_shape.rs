//! The shapes that have solvers.

use antipode_puzzles::cuboid::Cuboid;
use antipode_search::{Budget, Stop};

use crate::cube::Cube;
use crate::flat_shape::Flat;
use crate::invariant::Violation;
use crate::long_short::{Bar, LongShort};

pub(crate) enum SolvableShape {
    Flat(Flat),
    Cube(Cube),
    LongShort(Box<LongShort>),
}

impl SolvableShape {
    /// The first that takes the cuboid. A narrow a×b×1 is also a c1×c2×n, if that is preferred.
    pub fn of(
        cuboid: Cuboid,
        prefers_long_short: bool,
        budget: &Budget,
    ) -> Result<Option<Self>, Stop> {
        let shape = cuboid.shape();
        let plain =
            Flat::of(shape).map(SolvableShape::Flat).or(Cube::of(shape).map(SolvableShape::Cube));
        Ok(match Bar::of(shape).filter(|_| prefers_long_short || plain.is_none()) {
            Some(bar) => {
                Some(SolvableShape::LongShort(Box::new(LongShort::new(bar, cuboid, budget)?)))
            }
            None => plain,
        })
    }

    pub fn violation(&self, colours: &[u8]) -> Option<Violation> {
        match self {
            SolvableShape::Flat(flat) => flat.violation(colours),
            SolvableShape::Cube(cube) => cube.violation(colours),
            SolvableShape::LongShort(tables) => tables.violation(colours),
        }
    }
}
