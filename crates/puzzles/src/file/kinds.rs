//! Sets of pieces, and positions as files write them and as they are stored.
//!
//! A stored position is the kind of piece in each slot, and then the twist in each slot of the sets
//! that have twists. A set of more than 256 pieces is the only one and has no twists, and the high
//! bytes of its kinds take their place.

use std::collections::HashMap;
use std::ops::Range;

use antipode_groups::{Permutation, sort_by_key};

use crate::messages::quoted;
use crate::{Arrangement, Error, invalid};

#[derive(Clone)]
pub(super) struct Set {
    pub(super) name: String,
    pub(super) slots: Range<usize>,
    pub(super) twists: u8,
    /// The points of its slots lie together, slot after slot.
    pub(super) first_point: usize,
}

/// A slot receives the piece of `source`, and adds `twist` to its twist.
pub(super) struct Change {
    pub(super) slot: usize,
    pub(super) source: usize,
    pub(super) twist: u8,
}

impl Set {
    /// Writes a change into a move. Its slots count from this set's first.
    pub(super) fn write_move(&self, step: &mut Permutation, change: Change) {
        let Change { slot, source, twist } = change;
        let twists = usize::from(self.twists);
        let point = |slot: usize, place: usize| self.first_point + slot * twists + place % twists;
        (0..twists)
            .for_each(|i| step[point(slot, i)] = point(source, i + usize::from(twist)) as u16);
    }
}

/// A piece as a file writes it: its label from 0, and how many of its twists can be told apart.
pub(super) type PieceKind = (usize, u8);

/// The piece in each slot, with its twist.
pub(super) type Written = Vec<(PieceKind, u8)>;

/// The kinds of piece in a solved position.
#[derive(Clone)]
pub(super) struct Kinds {
    /// For each set, in increasing order.
    pub(super) of_set: Vec<Vec<PieceKind>>,
    /// For each slot, its set and where its twist is stored. That is 0 if it has none.
    slots: Vec<(u16, u16)>,
    pub(super) solved: Arrangement,
    pub(super) is_wide: bool,
}

impl Default for Kinds {
    fn default() -> Self {
        Kinds {
            of_set: Vec::new(),
            slots: Vec::new(),
            solved: Arrangement::from_slice(&[]),
            is_wide: false,
        }
    }
}

impl Kinds {
    pub(super) fn new(sets: &[Set], solved: &Written) -> Self {
        let (mut kinds, mut places) = (Kinds::default(), solved.len() as u16..);
        for (set, number) in sets.iter().zip(0..) {
            let mut distinct: Vec<PieceKind> =
                solved[set.slots.clone()].iter().map(|p| p.0).collect();
            sort_by_key(&mut distinct, |&(label, period)| [label, period.into()]);
            distinct.dedup();
            kinds.of_set.push(distinct);
            let mut place =
                || if set.twists > 1 { places.next().expect("there are few slots") } else { 0 };
            kinds.slots.extend(set.slots.clone().map(|_| (number, place())));
        }
        kinds.is_wide = sets.iter().any(|set| set.slots.len() > 256);
        kinds.solved =
            Arrangement::from_vec(vec![0; usize::from(places.start) << u8::from(kinds.is_wide)]);
        kinds.solved = kinds.stored(solved).expect("its pieces were just listed");
        kinds
    }

    /// The position, if each piece is of a known kind.
    fn stored(&self, written: &Written) -> Option<Arrangement> {
        let mut position = self.solved.clone();
        for (slot, (kind, twist)) in written.iter().enumerate() {
            let kind = self.of_set[usize::from(self.slots[slot].0)].binary_search(kind).ok()?;
            self.put(&mut position, slot, kind, *twist);
        }
        Some(position)
    }

    pub(super) fn written(&self, position: &Arrangement) -> Written {
        let piece = |slot: usize| (self.piece(position, slot), self.twist(position, slot));
        (0..self.slots.len()).map(piece).collect()
    }

    /// The number of the kind in a slot, among those of its set.
    #[inline]
    pub(super) fn number(&self, position: &Arrangement, slot: usize) -> usize {
        let high = if self.is_wide { position.0[self.slots.len() + slot] } else { 0 };
        usize::from(high) << 8 | usize::from(position.0[slot])
    }

    #[inline]
    pub(super) fn piece(&self, position: &Arrangement, slot: usize) -> PieceKind {
        self.of_set[usize::from(self.slots[slot].0)][self.number(position, slot)]
    }

    #[inline]
    pub(super) fn twist(&self, position: &Arrangement, slot: usize) -> u8 {
        let place = usize::from(self.slots[slot].1);
        if place == 0 { 0 } else { position.0[place] }
    }

    #[inline]
    pub(super) fn put(&self, position: &mut Arrangement, slot: usize, kind: usize, twist: u8) {
        position.0[slot] = kind as u8;
        let (set, place) = self.slots[slot];
        if place != 0 {
            position.0[usize::from(place)] = twist % self.of_set[usize::from(set)][kind].1;
        } else if self.is_wide {
            position.0[self.slots.len() + slot] = (kind >> 8) as u8;
        }
    }

    pub(super) fn apply(&self, position: &Arrangement, changes: &[Change]) -> Arrangement {
        let mut next = Arrangement::from_slice(&position.0);
        for &Change { slot, source, twist } in changes {
            self.put(
                &mut next,
                slot,
                self.number(position, source),
                self.twist(position, source) + twist,
            );
        }
        next
    }

    /// The position, if it has the pieces of the solved one.
    pub(super) fn checked(&self, sets: &[Set], written: &Written) -> Result<Arrangement, Error> {
        let solved = self.written(&self.solved);
        for set in sets {
            let mut spare = HashMap::<PieceKind, i32>::new();
            solved[set.slots.clone()]
                .iter()
                .for_each(|piece| *spare.entry(piece.0).or_default() += 1);
            written[set.slots.clone()].iter().for_each(|piece| {
                spare.entry(piece.0).and_modify(|left| *left -= 1);
            });
            for (&(kind, _), place) in written[set.slots.clone()].iter().zip(1..) {
                let is_known = || solved[set.slots.clone()].iter().any(|piece| piece.0.0 == kind.0);
                let problem = match spare.get(&kind) {
                    None if is_known() => "does not ignore the same twists as in",
                    None => "is not in",
                    Some(..0) => "is there more often than in",
                    Some(_) => continue,
                };
                let set = quoted(&set.name);
                invalid!("the piece in slot {place} of set {set} {problem} the solved position");
            }
        }
        Ok(self.stored(written).expect("its pieces were just checked"))
    }
}
