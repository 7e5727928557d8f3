//! Which positions turns can reach: testing one, and drawing one at random.

use antipode_puzzles::cuboid::{Cuboid, StateGraph};
use antipode_puzzles::groups::seeded;
use antipode_puzzles::{Arrangement, Error, too_large};
use antipode_search::Budget;

use crate::invariant::{Invariant, Violation};
use crate::replay;
use crate::solvable_shape::SolvableShape;

/// The most stickers for which [`StateGraph`] works out the group of the turns.
const MAX_GROUP_STICKERS: usize = 256;

/// Whether turns can solve a position.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Verdict {
    /// Proved: they can.
    Solvable,
    /// Proved: they cannot.
    Impossible(Violation),
    /// No invariant that is known for this shape is broken, but there may be others.
    Unknown,
}

/// Tests a position against the invariants of its shape.
///
/// The answer is never [`Verdict::Unknown`] for a shape that some [`Solver`](crate::Solver) takes.
pub fn check(cuboid: Cuboid, position: &Arrangement, budget: &Budget) -> Result<Verdict, Error> {
    let colours = cuboid.colours(position);
    budget.check_memory(2 * colours.len() as u64)?;
    let violation = if let Some(method) = SolvableShape::of(cuboid, false, budget)? {
        method.violation(colours)
    } else if colours.len() <= MAX_GROUP_STICKERS {
        let (graph, solved) = (StateGraph::new(cuboid, budget)?, cuboid.solved());
        if !graph.may_connect(&cuboid.held_upright(position), &solved, budget)? {
            let detail = "no product of turns moves and twists the cubies in that way";
            Some(Violation::new(Invariant::TurnGroup, detail))
        } else if graph.symmetry_class(&solved).is_empty() {
            None
        } else {
            return Ok(Verdict::Unknown);
        }
    } else {
        return Ok(Verdict::Unknown);
    };
    Ok(violation.map_or(Verdict::Solvable, Verdict::Impossible))
}

/// A uniformly random solvable position, held upright; the same for a seed on every machine.
///
/// It takes every shape that some [`Solver`](crate::Solver) takes, and any other of at most 256
/// stickers.
pub fn random_position(cuboid: Cuboid, seed: u64, budget: &Budget) -> Result<Arrangement, Error> {
    let (stickers, random) = (cuboid.shape().sticker_count(), &mut seeded(seed));
    budget.check_memory((1 + replay::BYTES_PER_STICKER) * stickers as u64)?;
    let colours = match SolvableShape::of(cuboid, false, budget)? {
        Some(SolvableShape::Flat(flat)) => flat.random(random, budget)?,
        Some(SolvableShape::Cube(cube)) => cube.random(random, budget)?,
        Some(SolvableShape::LongShort(tables)) => tables.random(random),
        None if stickers <= MAX_GROUP_STICKERS => {
            return StateGraph::new(cuboid, budget)?.random_state(seed, budget);
        }
        None => too_large!(
            "past {MAX_GROUP_STICKERS} stickers, random positions are limited to n×n×n, a×b×1 and \
             2×2×n to 2×4×n; give a scramble"
        ),
    };
    Ok(cuboid.held_upright(&cuboid.position_unchecked(colours)))
}
