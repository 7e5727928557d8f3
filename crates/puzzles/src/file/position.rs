//! Positions: as files write them, as they are stored, and as they are printed.
//!
//! A stored position is the kind of piece in each slot, and then the twist in each slot of the sets
//! that have twists.

use super::definition::{Definition, Set, at_line};
use super::transformation::Transformation;
use super::{cycles, json, kpuzzle, tws};
use crate::arrangement::list_items;
use crate::error::{invalid, quoted};
use crate::{Arrangement, Error};
use antipode_search::wording::counted;

/// A piece as a file writes it: its label from 0, and how many of its twists can be told apart.
pub(super) type Kind = (usize, u8);

/// The piece in each slot, with its twist.
pub(super) type Written = Vec<(Kind, u8)>;

/// The kinds of piece in a solved position.
#[derive(Clone)]
pub(super) struct Kinds {
    /// For each set, in increasing order.
    pub(super) of_set: Vec<Vec<Kind>>,
    /// For each slot, its set and where its twist is stored. That is 0 if it has none.
    slots: Vec<(u16, u16)>,
    pub(super) solved: Arrangement,
}

impl Default for Kinds {
    fn default() -> Self {
        Kinds { of_set: Vec::new(), slots: Vec::new(), solved: Arrangement::from_slice(&[]) }
    }
}

impl Kinds {
    pub(super) fn new(sets: &[Set], solved: &Written) -> Self {
        let (mut kinds, mut places) = (Kinds::default(), solved.len() as u16..);
        for (set, number) in sets.iter().zip(0..) {
            let distinct: std::collections::BTreeSet<Kind> =
                solved[set.slots.clone()].iter().map(|piece| piece.0).collect();
            kinds.of_set.push(distinct.into_iter().collect());
            let mut place =
                || if set.twists > 1 { places.next().expect("there are few slots") } else { 0 };
            kinds.slots.extend(set.slots.clone().map(|_| (number, place())));
        }
        kinds.solved = Arrangement::from_vec(vec![0; places.start.into()]);
        kinds.solved = kinds.stored(solved).expect("its pieces were just listed");
        kinds
    }

    /// The position, if each piece is of a known kind.
    fn stored(&self, written: &Written) -> Option<Arrangement> {
        let mut position = self.solved.clone();
        for (slot, (kind, twist)) in written.iter().enumerate() {
            let kind = self.of_set[usize::from(self.slots[slot].0)].binary_search(kind).ok()?;
            self.put(&mut position, slot, kind as u8, *twist);
        }
        Some(position)
    }

    pub(super) fn written(&self, position: &Arrangement) -> Written {
        let piece = |slot: usize| (self.kind(slot, position.0[slot]), self.twist(position, slot));
        (0..self.slots.len()).map(piece).collect()
    }

    #[inline]
    pub(super) fn kind(&self, slot: usize, kind: u8) -> Kind {
        self.of_set[usize::from(self.slots[slot].0)][usize::from(kind)]
    }

    #[inline]
    pub(super) fn twist(&self, position: &Arrangement, slot: usize) -> u8 {
        let place = usize::from(self.slots[slot].1);
        if place == 0 { 0 } else { position.0[place] }
    }

    #[inline]
    pub(super) fn put(&self, position: &mut Arrangement, slot: usize, kind: u8, twist: u8) {
        position.0[slot] = kind;
        if self.slots[slot].1 != 0 {
            position.0[usize::from(self.slots[slot].1)] = twist % self.kind(slot, kind).1;
        }
    }

    pub(super) fn apply(&self, position: &Arrangement, step: &Transformation) -> Arrangement {
        let mut next = Arrangement::from_slice(&position.0);
        for (slot, (&source, &twist)) in step.sources.iter().zip(&step.twists).enumerate() {
            let source = usize::from(source);
            if source != slot || twist != 0 {
                self.put(&mut next, slot, position.0[source], self.twist(position, source) + twist);
            }
        }
        next
    }

    /// The position, if it has the pieces of the solved one.
    fn checked(&self, sets: &[Set], written: &Written) -> Result<Arrangement, Error> {
        let solved = self.written(&self.solved);
        for set in sets {
            let count = |pieces: &Written, kind: Kind| {
                pieces[set.slots.clone()].iter().filter(|p| p.0 == kind).count()
            };
            for (&(kind, _), place) in written[set.slots.clone()].iter().zip(1..) {
                let is_known = solved[set.slots.clone()].iter().any(|piece| piece.0.0 == kind.0);
                let problem = match count(&solved, kind) {
                    0 if is_known => "does not ignore the same twists as in",
                    0 => "is not in",
                    wanted if count(written, kind) > wanted => "is there more often than in",
                    _ => continue,
                };
                invalid!(
                    "the piece in slot {place} of set {} {problem} the solved position",
                    quoted(&set.name)
                );
            }
        }
        Ok(self.stored(written).expect("its pieces were just checked"))
    }
}

impl Definition {
    /// Reads a position in any of the syntaxes. What it leaves out is as `kinds` have it.
    pub(super) fn written(
        &self,
        text: &str,
        first_line: usize,
        kinds: &Kinds,
    ) -> Result<Written, Error> {
        let start =
            tws::lines(text, first_line).next().and_then(|(_, words)| words[0].chars().next());
        match start {
            None => invalid!("there is no position, only blank lines and comments"),
            _ if json::begins_late(text) => invalid!("{}", json::LATE),
            Some('{') => kpuzzle::pattern(self, text),
            Some('(') => {
                Ok(kinds.written(&kinds.apply(&kinds.solved, &cycles::permutation(self, text)?)))
            }
            _ if tws::is_state(text) => tws::state(self, text, first_line, kinds),
            _ => self.listed(text, kinds),
        }
    }

    pub(super) fn position(&self, text: &str, first_line: usize) -> Result<Arrangement, Error> {
        let read = |kinds: &Kinds| {
            let position = kinds.checked(&self.sets, &self.written(text, first_line, kinds)?);
            if tws::is_state(text) { at_line(first_line, position) } else { position }
        };
        let position = match (read(&self.kinds), &self.unmasked) {
            (Err(first), Some(unmasked)) => match read(unmasked) {
                Ok(position) => self.masked(unmasked, &position)?,
                Err(second) if second == first => return Err(first),
                Err(second) => {
                    invalid!("in the pattern's pieces, {first}; in the file's own, {second}")
                }
            },
            (position, _) => position?,
        };
        self.check_legal(&position).map(|()| position)
    }

    /// A position with each of the file's pieces replaced by what the pattern has in its home. In a
    /// set where the pattern has the file's own labels, each piece keeps its label.
    fn masked(&self, unmasked: &Kinds, position: &Arrangement) -> Result<Arrangement, Error> {
        let (pattern, mut masked) = (self.kinds.written(self.goal()), self.goal().clone());
        let own = unmasked.written(&unmasked.solved);
        for set in &self.sets {
            let labels = |pieces: &Written| {
                let mut labels: Vec<_> = pieces[set.slots.clone()].iter().map(|p| p.0.0).collect();
                labels.sort_unstable();
                labels
            };
            let keeps_labels = labels(&pattern) == labels(&own);
            let solved = if keeps_labels { &pattern } else { &own };
            for slot in set.slots.clone() {
                let label = unmasked.kind(slot, position.0[slot]).0;
                let homes = set.slots.clone().filter(|&home| solved[home].0.0 == label);
                let mut images = homes.map(|home| {
                    let ((_, period), offset) = pattern[home];
                    let turned = unmasked.twist(position, slot) + set.twists - solved[home].1;
                    let is_told = unmasked.kind(slot, position.0[slot]).1.is_multiple_of(period);
                    is_told.then_some((self.goal().0[home], (turned % period + offset) % period))
                });
                let Some((kind, twist)) = images
                    .next()
                    .flatten()
                    .filter(|&first| images.all(|other| other == Some(first)))
                else {
                    invalid!(
                        "the pattern tells apart pieces or twists of set {} that this position does not",
                        quoted(&set.name)
                    );
                };
                self.kinds.put(&mut masked, slot, kind, twist);
            }
        }
        Ok(masked)
    }

    /// Reads what [`Definition::format_position`] prints. In a pattern, `+?` ignores a twist.
    fn listed(&self, text: &str, kinds: &Kinds) -> Result<Written, Error> {
        let text = text
            .lines()
            .map(|line| line.split('#').next().unwrap_or_default())
            .collect::<Vec<_>>()
            .join(" ");
        let (lists, mut written) = (text.split('/').collect::<Vec<_>>(), Vec::new());
        if lists.len() != self.sets.len() {
            let (found, sets) = (lists.len(), self.sets.len());
            invalid!("found {found} lists of pieces, but the puzzle has {sets}, separated by `/`");
        }
        for ((list, set), known) in lists.into_iter().zip(&self.sets).zip(&kinds.of_set) {
            for word in list_items(list) {
                let (number, twist) = word.split_once('+').unwrap_or((word, "0"));
                let number = number
                    .parse::<u16>()
                    .ok()
                    .and_then(|number| usize::from(number).checked_sub(1));
                let kind = number.map(|number| {
                    known.get(number).copied().unwrap_or((number + (1 << 16), set.twists))
                });
                match (kind, twist.parse()) {
                    (Some((label, _)), _) if twist == "?" => written.push(((label, 1), 0)),
                    (Some(kind), Ok(twist)) if twist < kind.1 => written.push((kind, twist)),
                    _ => invalid!(
                        "{} is not a piece of set {}: write a number from 1, and any twist as in `3+1`",
                        quoted(word),
                        quoted(&set.name)
                    ),
                }
            }
            if written.len() != set.slots.end {
                let (found, slots) = (written.len() - set.slots.start, set.slots.len());
                invalid!(
                    "found {} for set {}, but it has {slots}",
                    counted(found, "piece"),
                    quoted(&set.name)
                );
            }
        }
        Ok(written)
    }

    pub(super) fn format_position(&self, position: &Arrangement) -> String {
        let piece = |slot: usize| match (
            usize::from(position.0[slot]) + 1,
            self.kinds.twist(position, slot),
        ) {
            (number, 0) => number.to_string(),
            (number, twist) => format!("{number}+{twist}"),
        };
        let list = |set: &Set| set.slots.clone().map(piece).collect::<Vec<_>>().join(" ");
        self.sets.iter().map(list).collect::<Vec<_>>().join(" / ")
    }
}
