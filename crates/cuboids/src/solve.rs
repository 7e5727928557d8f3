//! Choosing a solver, and checking what it finds.

use std::time::Duration;

use antipode_puzzles::cuboid::{Cuboid, Turn};
use antipode_puzzles::{Arrangement, Error};
use antipode_search::{Budget, Stop};
use num_bigint::BigUint;

use crate::cube::Cube;
use crate::flat_shape::Flat;
use crate::long_short::Bar;
use crate::replay::is_solved;
use crate::slices::Word;
use crate::solvable_shape::SolvableShape;
use crate::solver::Solver;
use crate::{colours, replay, slices};

impl Solver {
    /// Fails, naming the shapes that the solver takes, unless this is one.
    pub fn applies_to(self, cuboid: Cuboid) -> Result<(), Error> {
        let shape = cuboid.shape();
        let (applies, shapes) = match self {
            Solver::Cluster | Solver::Bulk => (
                Flat::of(shape).is_some() || Cube::of(shape).is_some(),
                "n×n×n, n×n×1 and a×b×1, with n, a and b at least 2",
            ),
            Solver::ColumnTour => {
                (Flat::of(shape).is_some(), "n×n×1 and a×b×1, with n, a and b at least 2")
            }
            Solver::LongShort => (Bar::of(shape).is_some(), Bar::SHAPES),
        };
        let ([a, b, c], name) = (shape.sizes(), self.name());
        let refusal =
            || format!("the solver `{name}` does not take {a}x{b}x{c}; it takes {shapes}");
        applies.then_some(()).ok_or_else(|| Error::Invalid(refusal()))
    }
}

/// Moves that solve the position as it is held.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Solution {
    /// Each is one move of the cuboid's metric.
    pub moves: Vec<Turn>,
    /// The number of moves.
    pub length: u64,
    /// Proved: no solution of this position is shorter, in the cuboid's metric.
    pub lower_bound: u64,
    /// From [`Solver::LongShort`] only.
    pub long_moves: Option<LongMoves>,
    /// The limit that ended a search for a shorter solution, if one did.
    pub stopped: Option<Stop>,
}

impl Solution {
    /// Whether it is proved that no solution is shorter.
    pub fn is_optimal(&self) -> bool {
        self.length == self.lower_bound
    }

    pub(crate) fn new(cuboid: Cuboid, word: Word, lower_bound: u64) -> Self {
        let moves = slices::to_turns(cuboid, word);
        Solution { length: moves.len() as u64, moves, lower_bound, long_moves: None, stopped: None }
    }
}

/// The flips of slabs that run the length of a c1×c2×n cuboid.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct LongMoves {
    /// How many slabs the solution flips.
    pub used: u64,
    /// The paper's bound for an optimal solution: (c1·c2)!·2^(1 + 3·c1·c2 + 8(c1 + c2)).
    pub paper_bound: BigUint,
}

/// A solver with the tables that it needs for one cuboid, to solve many positions.
pub struct Prepared {
    cuboid: Cuboid,
    solver: Solver,
    method: SolvableShape,
}

impl Prepared {
    /// Fails if the solver [does not apply](Solver::applies_to) or the budget runs out.
    pub fn new(cuboid: Cuboid, solver: Solver, budget: &Budget) -> Result<Self, Error> {
        solver.applies_to(cuboid)?;
        let method = SolvableShape::of(cuboid, solver == Solver::LongShort, budget)?;
        Ok(Prepared { cuboid, solver, method: method.expect("the solver applies") })
    }

    /// As [`solve`].
    pub fn solve(&self, position: &Arrangement, budget: &Budget) -> Result<Solution, Error> {
        let solution = self.solve_without_replay(position, budget)?;
        // A search that a limit ended still has its answer checked.
        let is_search = solution.long_moves.is_some() || solution.stopped.is_some();
        let budget = if is_search { &budget.with_grace(Duration::MAX) } else { budget };
        let end = replay(self.cuboid, position, &solution.moves, budget)?;
        let fault = || format!("the moves of `{}` do not solve it", self.solver.name());
        is_solved(self.cuboid, &end).then_some(solution).ok_or_else(|| Error::Unsound(fault()))
    }

    /// The same, for a caller that replays the moves itself.
    pub fn solve_without_replay(
        &self,
        position: &Arrangement,
        budget: &Budget,
    ) -> Result<Solution, Error> {
        let (cuboid, colours) = (self.cuboid, self.cuboid.colours(position));
        budget.check_memory(replay::BYTES_PER_STICKER * colours.len() as u64)?;
        if let Some(violation) = self.method.violation(colours) {
            return Err(violation.into());
        }
        let cut_bound = colours::cut_bound(cuboid, colours);
        let plain = |word| Solution::new(cuboid, word, cut_bound);
        Ok(match &self.method {
            SolvableShape::Flat(flat) => plain(flat.solve(self.solver, colours, budget)?),
            SolvableShape::Cube(cube) => {
                let (word, stopped) = cube.solve(self.solver, colours, budget)?;
                Solution { stopped, ..plain(word) }
            }
            SolvableShape::LongShort(tables) => {
                let found = tables.solve(colours, budget)?;
                let paper_bound = tables.bar.long_move_bound();
                let lower_bound = found.lower_bound.div_ceil(slices_per_move(cuboid));
                Solution {
                    long_moves: Some(LongMoves { used: found.long_moves, paper_bound }),
                    stopped: found.stopped,
                    ..Solution::new(cuboid, found.word, cut_bound.max(lower_bound))
                }
            }
        })
    }
}

/// No solution is shorter: each cut between slices that the colours show must be turned.
pub fn lower_bound(cuboid: Cuboid, position: &Arrangement) -> u64 {
    colours::cut_bound(cuboid, cuboid.colours(position))
}

/// The most single slices that one move of the metric stands for.
fn slices_per_move(cuboid: Cuboid) -> u64 {
    let longest = cuboid.shape().sizes().into_iter().fold(2, usize::max);
    if cuboid.metric().turns_blocks() { longest as u64 / 2 } else { 1 }
}

/// Solves a position, held any way up, and replays the moves before it returns them.
///
/// An impossible position is [`Error::Invalid`]; [`check`](crate::check) tells it apart beforehand.
pub fn solve(
    cuboid: Cuboid,
    solver: Solver,
    position: &Arrangement,
    budget: &Budget,
) -> Result<Solution, Error> {
    Prepared::new(cuboid, solver, budget)?.solve(position, budget)
}
