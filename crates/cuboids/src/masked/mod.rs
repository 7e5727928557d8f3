//! a×b×1 with ignored cubies, where finding a shortest solution is NP-hard.
//!
//! A [`Mask`] marks the important cubies, and the marks travel with them. A position is solved when
//! every important cubie shows the colours of one and the same solved puzzle, held any way up.
//!
//! The exact solver counts first and orders second. A relaxation decides how often each line can be
//! flipped within a number of moves, and a second SAT problem puts those flips in order.

mod automata;
mod counts;
mod mask;
mod order;
mod sat;

use antipode_puzzles::cuboid::{Cuboid, Turn};
use antipode_puzzles::{Arrangement, Error, invalid};
use antipode_search::{Budget, Stop};

use crate::colours::renamed_to_suit_corner;
use crate::replay::replay_colours;
use crate::solve::Solution;
use crate::solver::Solver;
use automata::MaskedProblem;
use counts::FlipCounts;
use mask::IGNORED;

pub use mask::Mask;

/// Whether `turns` solve the important cubies of a position.
pub fn is_solved_by(
    cuboid: Cuboid,
    position: &Arrangement,
    mask: &Mask,
    turns: &[Turn],
    budget: &Budget,
) -> Result<bool, Error> {
    mask.check_shape(cuboid)?;
    let shape = cuboid.shape();
    let labels = replay_colours(shape, &mask.labels(cuboid.colours(position)), turns, budget)?;
    Ok(shape.rotations().into_iter().any(|rotation| {
        crate::colours::faces(shape, &labels).enumerate().all(|(face, labels)| {
            let colour = rotation.face(face) as u8;
            labels.iter().all(|&label| label == IGNORED || label == colour)
        })
    }))
}

/// A shortest solution of the important cubies, replayed before it is returned. At a limit it is
/// the best one known, with its lower bound and [`Solution::stopped`] set.
///
/// The position must be solvable as a whole, and the metric one of single slices.
pub fn solve(
    cuboid: Cuboid,
    position: &Arrangement,
    mask: &Mask,
    budget: &Budget,
) -> Result<Solution, Error> {
    search(cuboid, position, mask, None, budget)
}

/// A solution of the important cubies in at most `moves` moves, or `None` if it is proved that
/// there is none. Reaching a limit first is [`Error::Stopped`]. Otherwise as [`solve`].
pub fn solve_within(
    cuboid: Cuboid,
    position: &Arrangement,
    mask: &Mask,
    moves: u64,
    budget: &Budget,
) -> Result<Option<Solution>, Error> {
    let solution = search(cuboid, position, mask, Some(moves), budget)?;
    match solution.stopped {
        Some(stop) => Err(stop.into()),
        None => Ok((solution.length <= moves).then_some(solution)),
    }
}

fn search(
    cuboid: Cuboid,
    position: &Arrangement,
    mask: &Mask,
    enough: Option<u64>,
    budget: &Budget,
) -> Result<Solution, Error> {
    mask.check_shape(cuboid)?;
    if cuboid.metric().turns_blocks() {
        invalid!("a masked position is solved in the metric `slice` or `slice-quarter`");
    }
    let mut best =
        Solution { lower_bound: 0, ..crate::solve::solve(cuboid, Solver::Bulk, position, budget)? };
    if enough.is_none_or(|enough| enough < best.length) {
        let longest = enough.map_or(best.length, |enough| enough + 1);
        let colours = renamed_to_suit_corner(cuboid.shape(), cuboid.colours(position));
        best.stopped = shorten(cuboid, mask, &colours, longest, &mut best, budget).err();
    }
    let untimed = budget.with_grace(std::time::Duration::MAX);
    let is_solved = is_solved_by(cuboid, position, mask, &best.moves, &untimed)?;
    let fault = || Error::Unsound("the moves do not solve the important cubies".into());
    is_solved.then_some(best).ok_or_else(fault)
}

/// Tries each length below `longest` in turn, until one has a solution.
fn shorten(
    cuboid: Cuboid,
    mask: &Mask,
    colours: &[u8],
    longest: u64,
    best: &mut Solution,
    budget: &Budget,
) -> Result<(), Stop> {
    let problems = MaskedProblem::for_each_goal(mask.flat, &mask.labels(colours), budget)?;
    let budget = budget.less(problems.iter().map(MaskedProblem::bytes).sum());
    let budget = budget.clone().with_memory(budget.memory() / (problems.len() as u64 + 1));
    let relaxations = problems.iter().map(|problem| FlipCounts::new(problem, longest, &budget));
    let mut relaxations: Vec<FlipCounts> = relaxations.collect::<Result<_, _>>()?;
    let least = relaxations.iter().map(|counts| counts.least).min().unwrap_or(longest);
    best.lower_bound = least;
    for length in least..longest {
        budget.report(length - least, None, "lengths", Some(length));
        for (problem, counts) in problems.iter().zip(&mut relaxations) {
            if counts.least <= length
                && let Some(word) = order::find(problem, &counts.ranges(length)?, length, &budget)?
            {
                *best = Solution::new(cuboid, word, length);
                return Ok(());
            }
        }
        best.lower_bound = length + 1;
    }
    Ok(())
}
