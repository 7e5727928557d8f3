//! Showing that `Illegal` lines keep pieces from their places, by following a few pieces alone.

use std::collections::HashSet;
use std::ops::Range;

use antipode_search::{Budget, Stop};

use super::puzzle::FilePuzzle;
use crate::Arrangement;

/// The slots, over all placements, after which one set of pieces is given up.
const MAX_SLOTS: usize = 1 << 20;

/// The kind of piece in each slot of a set, where it is one that is followed.
type Placement = Vec<Option<u8>>;

impl FilePuzzle {
    /// Whether one kind of piece, or all of one set, cannot get from one position to the other.
    pub(super) fn is_confined(
        &self,
        ends: [&Arrangement; 2],
        budget: &Budget,
    ) -> Result<bool, Stop> {
        let definition = &self.0.definition;
        for (set, kinds) in definition.sets.iter().zip(&definition.kinds.of_set) {
            if !definition.illegal.iter().any(|(slot, _)| set.slots.contains(slot)) {
                continue;
            }
            for only in (0..kinds.len()).map(|kind| Some(kind as u8)).chain([None]) {
                let placement = |position: &Arrangement| -> Placement {
                    let followed = |&kind: &u8| only.is_none_or(|o| o == kind).then_some(kind);
                    position.0[set.slots.clone()].iter().map(followed).collect()
                };
                if self.never_reaches(&set.slots, ends.map(placement), budget)? {
                    return Ok(true);
                }
            }
        }
        Ok(false)
    }

    fn never_reaches(
        &self,
        slots: &Range<usize>,
        [from, to]: [Placement; 2],
        budget: &Budget,
    ) -> Result<bool, Stop> {
        let illegal: Vec<_> =
            self.0.definition.illegal.iter().filter(|(slot, _)| slots.contains(slot)).collect();
        let (mut seen, mut open) = (HashSet::from([from.clone()]), vec![from]);
        while let Some(placement) = open.pop() {
            budget.check()?;
            if seen.contains(&to) || seen.len() * (slots.len() + 16) > MAX_SLOTS {
                return Ok(false);
            }
            for [changes, _] in &self.0.generators.changes {
                let mut next = placement.clone();
                for change in changes.iter().filter(|change| slots.contains(&change.slot)) {
                    next[change.slot - slots.start] = placement[change.source - slots.start];
                }
                let is_legal =
                    illegal.iter().all(|&&(slot, kind)| next[slot - slots.start] != Some(kind));
                if is_legal && seen.insert(next.clone()) {
                    open.push(next);
                }
            }
        }
        Ok(true)
    }
}
