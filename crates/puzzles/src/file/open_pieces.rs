//! ksolve+'s scrambles with `?`, for a piece whose place or twist does not matter. A number after the
//! `?` says what is really there.

use super::definition::Definition;
use super::kinds::{Kinds, Written};
use super::tws::{self, SetLines};
use crate::messages::{at_line, quoted};
use crate::{Arrangement, Error, invalid};

/// For each kind of piece, at the first slot of its set plus its number: whether its place is
/// ignored, and whether its twist is.
pub(super) type Ignored = Vec<[bool; 2]>;

/// Whether a word has a `?`, and its number if it has one.
fn entry(word: &str) -> Result<(bool, Option<usize>), Error> {
    let digits = word.strip_prefix('?').unwrap_or(word);
    match digits.parse::<u16>() {
        Err(_) if word != "?" => {
            invalid!("{} is not a number, a `?`, or a `?` and a number", quoted(word))
        }
        number => Ok((word != digits, number.ok().map(usize::from))),
    }
}

impl Definition {
    /// The position of a block, in which a bare `?` is any piece that is left, and what it ignores.
    pub(super) fn open_position(
        &self,
        text: &str,
        first_line: usize,
    ) -> Result<(Arrangement, Ignored), Error> {
        let (mut lines, solved) = (tws::lines(text, first_line), self.kinds.written(self.goal()));
        let (line, keyword) = lines.next().expect("it begins with a keyword");
        let first_label =
            usize::from(["scramble", "solved"].contains(&&keyword[0].to_lowercase()[..]));
        let (mut written, mut flags): (Written, _) =
            (solved.iter().map(|piece| (piece.0, 0)).collect(), vec![[false; 2]; solved.len()]);
        for SetLines { set, pieces, twists } in tws::block(self, &mut lines, line)? {
            let read = |(line, words): &tws::WordLine| {
                at_line(*line, words.iter().map(|word| entry(word)).collect::<Result<Vec<_>, _>>())
            };
            let (labels, twists) = (
                read(&pieces)?,
                twists.as_ref().map_or(Ok(vec![(false, None); set.slots.len()]), read)?,
            );
            let mut spare: Vec<_> = solved[set.slots.clone()].iter().map(|piece| piece.0).collect();
            // Those that are named come first.
            for is_named in [true, false] {
                for (slot, (label, twist)) in set
                    .slots
                    .clone()
                    .zip(labels.iter().zip(&twists))
                    .filter(|(_, own)| own.0.1.is_some() == is_named)
                {
                    let Some(place) = spare
                        .iter()
                        .position(|kind| label.1.is_none_or(|label| label == kind.0 + first_label))
                    else {
                        invalid!(
                            "line {}: piece {} is not in set {}, or not so often",
                            pieces.0,
                            label.1.unwrap_or(0),
                            quoted(&set.name)
                        );
                    };
                    if twist.1 >= Some(set.twists.into()) {
                        invalid!(
                            "line {}: the twists of set {} are 0 to {}",
                            pieces.0 + 1,
                            quoted(&set.name),
                            set.twists - 1
                        );
                    }
                    written[slot] = (spare.remove(place), twist.1.unwrap_or(0) as u8);
                    flags[slot] = [label.0, twist.0];
                }
            }
        }
        let (position, mut ignored) =
            (at_line(line, self.kinds.checked(&self.sets, &written))?, vec![None; solved.len()]);
        for (slot, own) in flags.into_iter().enumerate() {
            let own = [own[0], own[1] || written[slot].0.1 == 1];
            if *ignored[self.piece_number(&position, slot)].get_or_insert(own) != own {
                invalid!("line {line}: identical pieces must all have a `?`, or none");
            }
        }
        at_line(line, self.check_legal(&position))?;
        Ok((position, ignored.into_iter().map(Option::unwrap_or_default).collect()))
    }

    pub(super) fn piece_number(&self, position: &Arrangement, slot: usize) -> usize {
        self.first_slot(slot) + self.kinds.number(position, slot)
    }

    /// The same puzzle and position with the ignored pieces of each set made alike, if they can be.
    pub(super) fn blurred(
        &self,
        position: &Arrangement,
        ignored: &Ignored,
    ) -> Option<(Definition, Arrangement)> {
        let blur = |position: &Arrangement| -> Written {
            let piece = |(slot, ((label, period), twist))| {
                let [place, turn] = ignored[self.piece_number(position, slot)];
                ((if place { usize::MAX } else { label }, if turn { 1 } else { period }), twist)
            };
            self.kinds.written(position).into_iter().enumerate().map(piece).collect()
        };
        let kinds = Kinds::new(&self.sets, &blur(self.goal()));
        let is_one_class = kinds
            .of_set
            .iter()
            .all(|all| all.iter().filter(|kind| kind.0 == usize::MAX).count() <= 1);
        let start = kinds.checked(&self.sets, &blur(position)).ok()?;
        let mut definition = self.clone();
        definition.kinds = kinds;
        (is_one_class && self.illegal.is_empty() && self.bandages.is_empty())
            .then_some((definition, start))
    }
}
