//! Which positions turns can reach: testing one, and drawing one at random.

use std::fmt;

use antipode_puzzles::cuboid::{Cuboid, StateGraph};
use antipode_puzzles::{Arrangement, Error};
use antipode_search::Budget;

use crate::cube::Cube;
use crate::flat::Flat;
use crate::long_short::{Bar, LongShort};
use crate::replay;

/// The most stickers for which [`StateGraph`] works out the group of the turns.
const MAX_GROUP_STICKERS: usize = 256;

/// Something that no turn changes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Invariant {
    /// Which cubies each orbit holds.
    Cubies,
    /// On an odd cube, how the six middle centres lie to one another.
    FixedCentres,
    /// On a cube, the sum of the twists of the corners.
    CornerTwist,
    /// On an odd cube, the parity of the number of flipped middle edges.
    EdgeFlip,
    /// On an odd cube, that corners and middle edges are permuted with the same parity.
    PermutationParity,
    /// On an odd a×b×1, that the centre agrees with the middle edges.
    CentreFlip,
    /// On a×b×1, that the border agrees with the middle lines on which lines were flipped.
    LineParity,
    /// On c1×c2×n, the arrangements that a slice and its mirror image can have.
    SliceArrangement,
    /// On c1×c2×n, that one product of long moves suits every slice.
    LongMoves,
    /// On a small cuboid, that the distinct cubies are moved by a product of turns.
    TurnGroup,
}

impl Invariant {
    /// A few words that name it.
    pub fn name(self) -> &'static str {
        match self {
            Invariant::Cubies => "set of cubies",
            Invariant::FixedCentres => "fixed centres",
            Invariant::CornerTwist => "corner twist",
            Invariant::EdgeFlip => "edge flip",
            Invariant::PermutationParity => "permutation parity",
            Invariant::CentreFlip => "centre flip",
            Invariant::LineParity => "line parity",
            Invariant::SliceArrangement => "slice arrangement",
            Invariant::LongMoves => "long-move parity",
            Invariant::TurnGroup => "group of turns",
        }
    }
}

/// The proof that a colouring cannot be solved.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Violation {
    /// What is not as on a solved puzzle.
    pub invariant: Invariant,
    /// How it differs, as a clause.
    pub detail: String,
}

impl Violation {
    pub(crate) fn new(invariant: Invariant, detail: impl Into<String>) -> Self {
        Violation { invariant, detail: detail.into() }
    }
}

impl fmt::Display for Violation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "it breaks the invariant `{}`: {}", self.invariant.name(), self.detail)
    }
}

impl std::error::Error for Violation {}

impl From<Violation> for Error {
    fn from(violation: Violation) -> Self {
        Error::Invalid(format!("the position is impossible; {violation}"))
    }
}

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
    let (shape, colours) = (cuboid.shape(), cuboid.colours(position));
    budget.check_memory(2 * colours.len() as u64)?;
    let violation = if let Some(flat) = Flat::of(shape) {
        flat.violation(colours)
    } else if let Some(cube) = Cube::of(shape) {
        cube.violation(colours)
    } else if let Some(bar) = Bar::of(shape) {
        LongShort::new(bar, cuboid, budget)?.violation(colours)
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
    let (shape, random) = (cuboid.shape(), &mut crate::seeded(seed));
    budget.check_memory((1 + replay::BYTES_PER_STICKER) * shape.sticker_count() as u64)?;
    let colours = if let Some(flat) = Flat::of(shape) {
        flat.random(random, budget)?
    } else if let Some(cube) = Cube::of(shape) {
        cube.random(random, budget)?
    } else if let Some(bar) = Bar::of(shape) {
        LongShort::new(bar, cuboid, budget)?.random(random)
    } else if shape.sticker_count() <= MAX_GROUP_STICKERS {
        return StateGraph::new(cuboid, budget)?.random_state(seed, budget);
    } else {
        return Err(Error::TooLarge(format!(
            "past {MAX_GROUP_STICKERS} stickers, random positions are limited to n×n×n, a×b×1 and \
             2×2×n to 2×4×n; give a scramble"
        )));
    };
    Ok(cuboid.held_upright(&cuboid.position_unchecked(colours)))
}
