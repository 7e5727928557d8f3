//! A puzzle as the permutation kernel takes it.

use crate::permutation::{Permutation, classes};

/// Slots and labels are bytes. A puzzle with more has far too many states to enumerate.
pub const MAX_SLOTS: usize = 256;

/// What a label stands for: one facet of one kind of piece.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Label {
    /// The set of pieces that can change places with this one.
    pub orbit: usize,
    /// Pieces that look the same are of one kind. Kinds are numbered across all orbits.
    pub kind: usize,
    /// Numbered from 0 so that turning any piece of the orbit permutes its facets in the same way.
    pub facet: usize,
    /// The twists of this kind of piece that can be told apart: a divisor of its orbit's.
    pub period: usize,
}

/// A move.
#[derive(Clone, Debug)]
pub struct Generator {
    /// What it does to the slots.
    pub permutation: Permutation,
    /// A slot and the label that it must hold for the move to be legal.
    pub needs: Option<(u8, u8)>,
}

impl Generator {
    /// A move that needs nothing.
    pub fn unconditional(permutation: Permutation) -> Self {
        Generator { permutation, needs: None }
    }
}

/// A permutation puzzle and the state to search from.
#[derive(Default)]
pub struct Description {
    /// The label in each slot, as an index into `labels`.
    pub start: Vec<u8>,
    /// What each label stands for.
    pub labels: Vec<Label>,
    /// For each orbit, the ways that one piece can sit in one place.
    pub twists: Vec<usize>,
    /// Each has its inverse among the others.
    pub generators: Vec<Generator>,
    /// Whether only the first half of the generators are moves, and the second their inverses.
    /// Every move must then be legal everywhere.
    pub is_directed: bool,
    /// Slots, each with a label that no move may bring there.
    pub forbidden: Vec<(u8, u8)>,
    /// Permutations of the slots that may be symmetries. Each is checked before it is used.
    pub symmetry_candidates: Vec<Permutation>,
}

impl Description {
    /// The labels on which it depends whether a move is legal.
    pub(super) fn deciding_labels(&self) -> impl Iterator<Item = Label> {
        let needed = self.generators.iter().filter_map(|generator| generator.needs);
        let pairs = needed.chain(self.forbidden.iter().copied());
        pairs.map(|(_, label)| self.labels[usize::from(label)])
    }

    /// A number for each slot, the same for those that moves connect.
    pub(super) fn slot_orbits(&self) -> Vec<usize> {
        classes(self.start.len(), self.generators.iter().flat_map(|step| step.permutation.links()))
    }
}
