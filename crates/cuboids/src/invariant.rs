//! What no turn changes.

use std::fmt;

use antipode_puzzles::Error;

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
