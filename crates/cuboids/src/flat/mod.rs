//! The a×b×1 puzzle, on which a move flips a row or a column.
//!
//! The lines and clusters are described in [`flat_shape`](crate::flat_shape). A few flips first
//! solve the middle cross and make every cluster an even permutation. After that each line is
//! flipped an even number of times.

mod commutators;
mod parity;
mod tour;

use antipode_puzzles::cuboid::geometry::Rotation;
use antipode_puzzles::groups::is_odd;
use antipode_search::{Budget, Stop};
use rand::seq::SliceRandom;
use rand::{Rng, RngExt};

use crate::colours::renamed_to_suit_corner;
use crate::flat_shape::{COLUMN, Flat, Homes, ROW};
use crate::invariant::Violation;
use crate::replay;
use crate::slices::{BYTES_PER_SLICE, Word};
use crate::solver::Solver;
use parity::EvenPosition;

impl Flat {
    /// Solves a position that has passed [`Flat::violation`].
    pub fn solve(self, solver: Solver, colours: &[u8], budget: &Budget) -> Result<Word, Stop> {
        let clusters = (self.pairs(COLUMN) * self.pairs(ROW)) as u64;
        let slices = match solver {
            Solver::Cluster => 4 * clusters,
            Solver::Bulk => 2 * clusters,
            _ => clusters * 2 / 3,
        };
        let held = colours.len() as u64 + 8 * clusters + slices * BYTES_PER_SLICE;
        budget.check_memory(held)?;
        let even = EvenPosition::new(self, renamed_to_suit_corner(self.shape, colours));
        let mut word = even.word();
        commutators::solve_border(&even, solver != Solver::Cluster, &mut word);
        match solver {
            Solver::Cluster => commutators::solve_inner(&even, false, &mut word, budget)?,
            Solver::Bulk => commutators::solve_inner(&even, true, &mut word, budget)?,
            _ => tour::solve(&even, &mut word, &budget.less(held))?,
        }
        Ok(word)
    }

    /// Why no flips solve a position whose cubies are all in their clusters, if none do.
    pub fn violation(self, colours: &[u8]) -> Option<Violation> {
        EvenPosition::new(self, renamed_to_suit_corner(self.shape, colours)).violation()
    }

    /// A uniformly random position. Those with the cross solved and every cluster even form a
    /// normal subgroup, and each of its cosets is equally many sets of flips.
    pub fn random(self, random: &mut impl Rng, budget: &Budget) -> Result<Vec<u8>, Stop> {
        let shape = self.shape;
        let mut colours = Vec::with_capacity(shape.sticker_count());
        (0..6).for_each(|face| colours.resize(colours.len() + shape.face_len(face), face as u8));
        let [by_column, by_row] = self.axes.map(|axis| Rotation::about(axis, 2));
        let journeys = [Rotation::IDENTITY, by_row, by_column, by_row.then(by_column)];
        for y in 0..self.pairs(ROW) {
            budget.check()?;
            for x in 0..self.pairs(COLUMN) {
                let mut homes: Homes = [0, 1, 2, 3];
                homes.shuffle(random);
                if is_odd(&homes) {
                    homes.swap(0, 1);
                }
                for (cell, home) in homes.into_iter().enumerate() {
                    let journey = journeys[cell ^ usize::from(home)];
                    for sticker in shape.stickers_of(self.cell([x, y], cell)) {
                        colours[shape.index(sticker)] = shape.face(journey.apply(sticker)) as u8;
                    }
                }
            }
        }
        let lines = |kind: usize| (0..self.sizes[kind]).map(move |line| self.flip(kind, line, 0));
        let word: Word = lines(COLUMN).chain(lines(ROW)).filter(|_| random.random()).collect();
        replay::after(shape, &colours, &word, budget)
    }
}
