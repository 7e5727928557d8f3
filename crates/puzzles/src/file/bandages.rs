//! ksolve+'s blocks: pieces that are joined, so that a move must move or twist all of them or none.

use smallvec::SmallVec;

use super::definition::{Definition, Move};
use crate::Arrangement;

/// Slots, each with the first slot of its set.
pub(super) type Touched = Vec<[usize; 2]>;

impl Definition {
    pub(super) fn first_slot(&self, slot: usize) -> usize {
        self.sets
            .iter()
            .find(|set| set.slots.contains(&slot))
            .expect("a slot is in a set")
            .slots
            .start
    }

    /// The slots that a move touches, if there are bandages to feel it.
    pub(super) fn touched(&self, step: Move) -> Touched {
        if self.bandages.is_empty() || self.permutation(step) == self.identity() {
            return Vec::new();
        }
        let changed = self.changes(&self.permutation(step)).into_iter().map(|change| change.slot);
        changed
            .chain(self.named[step.base].marked.iter().copied())
            .map(|slot| [slot, self.first_slot(slot)])
            .collect()
    }

    /// Whether a move that touches these slots would tear a bandage. So would its inverse.
    pub(super) fn tears(&self, position: &Arrangement, touched: &Touched) -> bool {
        let mut is_moved = SmallVec::<[bool; 64]>::from_elem(false, self.moduli.len());
        touched
            .iter()
            .for_each(|&[slot, first]| is_moved[first + usize::from(position.0[slot])] = true);
        self.bandages
            .iter()
            .any(|pieces| pieces.iter().any(|&piece| is_moved[piece] != is_moved[pieces[0]]))
    }
}
