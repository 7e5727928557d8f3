//! The n×n×n cube.
//!
//! Apart from the fixed centres, its stickers fall into orbits of 24, one for each rotation of the
//! cube. A few turns first make every orbit of distinct cubies an even permutation. Commutators
//! then solve the corners, the middle edges and the wings in O(n) moves, and the centres in the
//! rest; none of them disturbs another orbit.

mod centres;
mod family;
mod greedy;
mod pieces;
mod shape;

use antipode_puzzles::cuboid::geometry::Point;
use antipode_search::{Budget, Stop};
use rand::seq::SliceRandom;
use rand::{Rng, RngExt};

use crate::colours::{renamed_to_suit, renamed_to_suit_corner};
use crate::invariant::{Invariant, Violation};
use crate::replay;
use crate::slices::{BYTES_PER_SLICE, Slice, Word};
use crate::solver::Solver;
use family::CommutatorFamilies;
use pieces::{CubieOrbit, CycleWords};

pub(crate) use shape::Cube;

impl Cube {
    fn corners(self) -> CubieOrbit {
        CubieOrbit::new(self, 0)
    }

    fn middle_edges(self) -> Option<CubieOrbit> {
        (self.size % 2 == 1).then(|| CubieOrbit::new(self, self.size / 2))
    }

    fn wings(self) -> impl Iterator<Item = CubieOrbit> {
        (1..self.size / 2).map(move |layer| CubieOrbit::new(self, layer))
    }

    /// The colours renamed so that the fixed centres, or else one corner, are at home.
    fn anchored(self, colours: &[u8]) -> Option<Vec<u8>> {
        if self.size.is_multiple_of(2) {
            return Some(renamed_to_suit_corner(self.shape, colours));
        }
        let n = self.size as i32;
        let centres: [Point; 6] =
            [[n, 0, 0], [0, n, 0], [0, 0, n], [-n, 0, 0], [0, -n, 0], [0, 0, -n]];
        renamed_to_suit(self.shape, colours, &centres)
    }

    /// Why no turns solve a position whose cubies are all in their orbits, if none do.
    pub fn violation(self, colours: &[u8]) -> Option<Violation> {
        let Some(colours) = self.anchored(colours) else {
            let detail = "the six fixed centres do not lie as on any rotation of a solved cube";
            return Some(Violation::new(Invariant::FixedCentres, detail));
        };
        let corners = self.corners();
        if corners.twist(&colours) != 0 {
            let detail = "the twists of the corners do not add up to whole turns";
            return Some(Violation::new(Invariant::CornerTwist, detail));
        }
        let edges = self.middle_edges()?;
        if edges.twist(&colours) != 0 {
            let detail = "an odd number of middle edges are flipped";
            return Some(Violation::new(Invariant::EdgeFlip, detail));
        }
        (corners.is_odd(&colours) != edges.is_odd(&colours)).then(|| {
            let detail = "the corners and the middle edges are permuted with different parities";
            Violation::new(Invariant::PermutationParity, detail)
        })
    }

    /// Solves a position that has passed [`Cube::violation`]. The limit is given if one cut the
    /// search for a shorter word.
    pub fn solve(
        self,
        solver: Solver,
        colours: &[u8],
        budget: &Budget,
    ) -> Result<(Word, Option<Stop>), Stop> {
        let slices = 4 * colours.len() as u64;
        budget.check_memory(8 * colours.len() as u64 + slices * BYTES_PER_SLICE + (4 << 20))?;
        let colours = self.anchored(colours).expect("the fixed centres have been checked");
        // A face turn is even on wings, and a slice is odd on its own wings alone.
        let odd_wings = self.wings().filter(|wings| wings.is_odd(&colours));
        let mut word: Word = odd_wings.map(|wings| Slice::new(0, wings.layer, 1)).collect();
        if self.corners().is_odd(&colours) {
            word.push(Slice::new(0, self.size - 1, 1));
        }
        let colours = replay::after(self.shape, &colours, &word, budget)?;

        for orbit in [self.corners()].into_iter().chain(self.middle_edges()) {
            CycleWords::new(&orbit).solve(&orbit, &colours, &mut word);
        }
        let mut wing_cycles = None;
        for wings in self.wings() {
            budget.check()?;
            let cycles = wing_cycles.get_or_insert_with(|| CycleWords::new(&wings));
            cycles.solve(&wings, &colours, &mut word);
        }
        if self.size < 4 {
            return Ok((word, None));
        }
        let families = CommutatorFamilies::new(self);
        let mut centres = Vec::new();
        centres::solve(&families, &colours, solver == Solver::Bulk, &mut centres, budget)?;
        let mut stopped = None;
        if solver == Solver::Bulk {
            // The greedy word is the shorter in practice, but only grouping has a proved bound.
            let (mut colours, mut greedy) = (colours, Vec::new());
            let half = budget.time_left().map(|left| budget.clone().with_time_limit(left / 2));
            let half = half.as_ref().unwrap_or(budget);
            stopped = greedy::improve(&families, &mut colours, &mut greedy, half).err();
            match centres::solve(&families, &colours, true, &mut greedy, budget) {
                Ok(()) => centres = std::cmp::min_by_key(centres, greedy, Vec::len),
                Err(stop) => stopped = Some(stop),
            }
        }
        word.append(&mut centres);
        Ok((word, stopped))
    }

    /// A uniformly random position: any arrangement of each orbit that keeps the invariants.
    pub fn random(self, random: &mut impl Rng, budget: &Budget) -> Result<Vec<u8>, Stop> {
        let shape = self.shape;
        let mut colours: Vec<u8> =
            (0..shape.sticker_count()).map(|i| (i / self.size.pow(2)) as u8).collect();
        let rotations = shape.rotations();
        for (a, b) in self.quadrant() {
            budget.check()?;
            let sticker = [shape.centre(0, a), shape.centre(1, b), self.size as i32];
            let mut faces: [u8; 24] = std::array::from_fn(|slot| slot as u8 / 4);
            faces.shuffle(random);
            for (rotation, face) in rotations.iter().zip(faces) {
                colours[shape.index(rotation.apply(sticker))] = face;
            }
        }
        for wings in self.wings() {
            wings.shuffle(&mut colours, random.random(), random);
        }
        let is_odd = random.random();
        for orbit in [self.corners()].into_iter().chain(self.middle_edges()) {
            orbit.shuffle(&mut colours, is_odd, random);
        }
        Ok(colours)
    }
}
