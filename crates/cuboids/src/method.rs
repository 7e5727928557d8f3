//! The shapes that have solvers.

use antipode_puzzles::cuboid::Cuboid;
use antipode_search::{Budget, Stop};

use crate::cube::Cube;
use crate::flat_shape::Flat;
use crate::invariant::Violation;
use crate::long_short::{Bar, LongShort};

pub(crate) enum Method {
    Flat(Flat),
    Cube(Cube),
    LongShort(Box<LongShort>),
}

impl Method {
    /// The first that takes the cuboid. A narrow a×b×1 is also a c1×c2×n, if that is preferred.
    pub fn of(
        cuboid: Cuboid,
        prefers_long_short: bool,
        budget: &Budget,
    ) -> Result<Option<Self>, Stop> {
        let shape = cuboid.shape();
        let plain = Flat::of(shape).map(Method::Flat).or(Cube::of(shape).map(Method::Cube));
        Ok(match Bar::of(shape).filter(|_| prefers_long_short || plain.is_none()) {
            Some(bar) => Some(Method::LongShort(Box::new(LongShort::new(bar, cuboid, budget)?))),
            None => plain,
        })
    }

    pub fn violation(&self, colours: &[u8]) -> Option<Violation> {
        match self {
            Method::Flat(flat) => flat.violation(colours),
            Method::Cube(cube) => cube.violation(colours),
            Method::LongShort(tables) => tables.violation(colours),
        }
    }
}
