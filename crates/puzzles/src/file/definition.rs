//! What every format comes to: sets of slots, a solved position, and named moves.
//!
//! A slot has a *point* for each twist, so that a move is a [`Permutation`] of points.

use std::collections::HashMap;

use antipode_groups::{MAX_POINTS, Permutation, number_of};

use super::kinds::{Change, Kinds, Set, Written};
use crate::messages::{at_line, quoted};
use crate::written::{Alg, MAX_MOVES, MAX_NESTING, amount};
use crate::{Arrangement, Error, invalid, too_large};

const MAX_SET_SLOTS: usize = 256;
/// Generators in cycle or one-line notation have one set, which may be this large.
pub(super) const MAX_DEGREE: usize = 65_535;
const MAX_TWISTS: usize = 127;
pub(crate) const MAX_NAMES: usize = 2048;
pub(super) const MAX_NAME_LENGTH: usize = 64;
const MAX_ROTATIONS: usize = 1024;

/// A power of one of a file's named moves. [`FilePuzzle::format_move`](super::FilePuzzle) prints it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Move {
    pub(super) base: usize,
    pub(super) power: i64,
}

impl Move {
    pub(crate) fn new(base: usize, power: i64) -> Self {
        Move { base, power }
    }

    pub(crate) fn parts(self) -> (usize, i64) {
        (self.base, self.power)
    }

    /// The move that undoes it.
    #[must_use]
    pub fn inverse(self) -> Self {
        Move { power: -self.power, ..self }
    }
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Role {
    Generator,
    Rotation,
    Alias,
}

impl Role {
    /// Rotations are known by their names: `x`, `y2`, `z'`, `Fv`, `DFRv`.
    pub(super) fn of(name: &str) -> Self {
        let is_axis = matches!(name.as_bytes(), [b'x'..=b'z'] | [b'x'..=b'z', b'2' | b'\'']);
        let is_grip = |grip: &str| {
            !grip.is_empty() && grip.bytes().all(|c| c.is_ascii_uppercase() || c == b'_')
        };
        let is_rotation = is_axis || name.strip_suffix('v').is_some_and(is_grip);
        if is_rotation { Role::Rotation } else { Role::Generator }
    }
}

#[derive(Clone)]
pub(super) enum Body {
    Known(Permutation),
    /// Made of other moves, which may come later in the file.
    Derived(Alg),
}

#[derive(Clone)]
pub(super) struct Named {
    pub(super) name: String,
    pub(super) role: Role,
    body: Body,
    line: usize,
    /// Slots that it twists although they have no twists, which only a bandage feels.
    pub(super) marked: Vec<usize>,
}

/// The contents of a puzzle file.
#[derive(Clone, Default)]
pub struct Definition {
    pub(super) sets: Vec<Set>,
    /// The number of twists at each slot.
    pub(super) moduli: Vec<u8>,
    /// The slot of each point, and the point's place in it.
    pub(super) places: Vec<(usize, u8)>,
    /// The pieces of the solved position, or of the pattern.
    pub(super) kinds: Kinds,
    /// Those of the file, if a pattern has taken their place.
    pub(super) unmasked: Option<Kinds>,
    pub(super) named: Vec<Named>,
    numbers: HashMap<String, usize>,
    /// Slots, each with a kind of piece that may not lie there.
    pub(super) illegal: Vec<(usize, u8)>,
    /// The pieces of each `Block`, as the first slot of their set plus their kind.
    pub(super) bandages: Vec<Vec<usize>>,
    /// Moves, each with one that may not follow it.
    pub(super) forbidden: Vec<[Move; 2]>,
    pub(super) is_cycle_notation: bool,
    /// Whether the file's points count from 0, and whether its lists give each point's image.
    pub(super) counts_from_zero: bool,
    pub(super) lists_images: bool,
    pub(super) remarks: Vec<&'static str>,
}

impl Definition {
    /// What a reader should be told of how the file was understood.
    pub fn remarks(&self) -> &[&'static str] {
        &self.remarks
    }

    /// A puzzle of points, given the label of each.
    pub(crate) fn of_points(
        labels: impl ExactSizeIterator<Item = usize>,
        moves: impl Iterator<Item = (String, Permutation)>,
    ) -> Result<Self, Error> {
        let mut definition = Definition { is_cycle_notation: true, ..Definition::default() };
        definition.add_set("points", labels.len(), 1)?;
        definition.set_solved(&labels.map(|label| ((label, 1), 0)).collect());
        for (name, effect) in moves {
            definition.add_move(&name, Role::Generator, Body::Known(effect), 1)?;
        }
        Ok(definition)
    }

    pub(super) fn goal(&self) -> &Arrangement {
        &self.kinds.solved
    }

    pub(super) fn add_set(&mut self, name: &str, slots: usize, twists: usize) -> Result<(), Error> {
        let (first, first_point) = (self.moduli.len(), self.places.len());
        if slots == 0 || twists == 0 {
            invalid!("set {} needs at least one piece and one orientation", quoted(name));
        } else if self.sets.iter().any(|set| set.name == name) {
            invalid!("set {} is defined twice", quoted(name));
        } else if !self.is_cycle_notation
            && (slots > MAX_SET_SLOTS
                || twists > MAX_TWISTS
                || first_point + slots * twists > MAX_POINTS)
        {
            too_large!(
                "set {} is past the limits of {MAX_SET_SLOTS} pieces and {MAX_TWISTS} orientations in a \
                 set, and {MAX_POINTS} pieces times orientations in all",
                quoted(name)
            );
        }
        let (slots, twists) = (first..first + slots, twists as u8);
        self.moduli.resize(slots.end, twists);
        self.places.extend(slots.clone().flat_map(|slot| (0..twists).map(move |i| (slot, i))));
        self.sets.push(Set { name: name.to_owned(), slots, twists, first_point });
        Ok(())
    }

    /// The set of that name or, failing that, the only one that differs from it just in case.
    pub(super) fn set(&self, name: &str) -> Result<&Set, Error> {
        let alike: Vec<&Set> =
            self.sets.iter().filter(|set| set.name.eq_ignore_ascii_case(name)).collect();
        match alike.iter().find(|set| set.name == name || alike.len() == 1) {
            Some(set) => Ok(set),
            None => invalid!("there is no set {}", quoted(name)),
        }
    }

    pub(super) fn set_solved(&mut self, solved: &Written) {
        self.kinds = Kinds::new(&self.sets, solved);
    }

    pub(super) fn add_move(
        &mut self,
        name: &str,
        role: Role,
        body: Body,
        line: usize,
    ) -> Result<(), Error> {
        let is_odd = |c: char| c.is_whitespace() || c.is_control() || ",#()[]".contains(c);
        if name.is_empty() || name.len() > MAX_NAME_LENGTH || name.contains(is_odd) {
            invalid!(
                "{} cannot name a move: use 1 to {MAX_NAME_LENGTH} characters, without spaces, commas, brackets or `#`",
                quoted(name)
            );
        } else if self.named.len() == MAX_NAMES {
            too_large!("the file is past the limit of {MAX_NAMES} moves");
        } else if let Some(first) = self.numbers.insert(name.to_owned(), self.named.len()) {
            invalid!(
                "move {} is already defined, on line {}",
                quoted(name),
                self.named[first].line
            );
        }
        self.named.push(Named { name: name.to_owned(), role, body, line, marked: Vec::new() });
        Ok(())
    }

    /// Works out a derived move, after those that it is made of. `open` are those waiting for it.
    pub(super) fn resolve(&mut self, number: usize, open: &mut Vec<usize>) -> Result<(), Error> {
        let Named { name, body: Body::Derived(alg), line, .. } = &self.named[number] else {
            return Ok(());
        };
        let (name, alg, line) = (quoted(name), alg.clone(), *line);
        if open.contains(&number) {
            invalid!("line {line}: move {name} is defined in terms of itself");
        } else if open.len() == MAX_NESTING {
            too_large!("line {line}: derived moves are nested past the limit of {MAX_NESTING}");
        }
        open.push(number);
        for word in alg.words() {
            self.resolve(at_line(line, self.parse_move(word))?.base, open)?;
        }
        open.pop();
        self.named[number].body = Body::Known(self.product(&alg)?);
        Ok(())
    }

    fn product(&self, alg: &Alg) -> Result<Permutation, Error> {
        Ok(match alg {
            Alg::Word(word) => self.permutation(self.parse_move(word)?),
            Alg::Repeated(items, times) => {
                let then = |all: Permutation, item| self.product(item).map(|next| all.then(&next));
                items.iter().try_fold(self.identity(), then)?.power(*times)
            }
            Alg::Bracket { parts, is_commutator } => {
                let (a, b) = (self.product(&parts[0])?, self.product(&parts[1])?);
                let conjugate = b.conjugate(&a.inverse());
                if *is_commutator { conjugate.then(&b.inverse()) } else { conjugate }
            }
        })
    }

    /// The moves of a sequence, one by one.
    pub(super) fn written_out(&self, alg: &Alg) -> Result<Vec<Move>, Error> {
        alg.written_out(MAX_MOVES, &mut |word| Ok(vec![self.parse_move(word)?]), &mut |step| {
            Ok(step.inverse())
        })
    }

    pub(super) fn identity(&self) -> Permutation {
        Permutation::identity(self.places.len())
    }

    pub(super) fn permutation(&self, step: Move) -> Permutation {
        let Body::Known(base) = &self.named[step.base].body else {
            unreachable!("it was resolved")
        };
        base.power(step.power)
    }

    /// The slots that a permutation of points changes.
    pub(super) fn changes(&self, permutation: &Permutation) -> Vec<Change> {
        let moved = permutation.links().filter(|&(to, from)| to != from && self.places[to].1 == 0);
        let change = |(to, from): (usize, usize)| {
            let (source, twist) = self.places[from];
            Change { slot: self.places[to].0, source, twist }
        };
        moved.map(change).collect()
    }

    /// Each way to read a word as a name and an amount, the longest name first.
    pub(super) fn readings(&self, word: &str) -> impl Iterator<Item = Move> {
        (1..=word.len().min(MAX_NAME_LENGTH)).rev().filter_map(|cut| {
            let (name, rest) = word.split_at_checked(cut)?;
            Some(Move { base: *self.numbers.get(name)?, power: amount(rest)? })
        })
    }

    /// A move of Clock, megaminx or Square-1 as the WCA writes it, if the file has cubing.js's names.
    fn wca_move(&self, word: &str) -> Option<Move> {
        let sign = if word.ends_with('-') { -1 } else { 1 };
        let (name, size) = match word.strip_suffix("++").or(word.strip_suffix("--")) {
            _ if word == "/" => ("_SLASH_".to_owned(), 1),
            Some(face) => (format!("{face}_PLUSPLUS_"), 1),
            None => {
                let dials = word.strip_suffix(['+', '-'])?;
                let (pins, hours) = dials.split_at(dials.find(|c: char| c.is_ascii_digit())?);
                (format!("{pins}_PLUS_"), hours.parse::<u32>().ok()?)
            }
        };
        Some(Move { base: *self.numbers.get(&name)?, power: sign * i64::from(size) })
    }

    /// A line of Square-1's `(1,0)/ (3,-3)/` as plain words, if the file has cubing.js's names.
    pub(super) fn wca_line(&self, line: &str) -> Option<String> {
        if !["U_SQ_", "D_SQ_"].iter().all(|name| self.numbers.contains_key(*name)) {
            return None;
        }
        let turns = |part: &str| {
            let (pair, rest) = part.split_once(')')?;
            let (up, down) = pair.split_once(',')?;
            let word = |(name, amount): (&str, &str)| {
                let amount = amount.trim().parse::<i32>().ok()?;
                Some(if amount == 0 { String::new() } else { format!(" {name}^{amount} ") })
            };
            Some(word(("U_SQ_", up))? + &word(("D_SQ_", down))? + rest)
        };
        let spaced = line.replace('/', " / ");
        let mut parts = spaced.split('(');
        let first = parts.next()?.to_owned();
        Some(
            parts.fold(first, |plain, part| {
                plain + &turns(part).unwrap_or_else(|| format!("({part}"))
            }),
        )
    }

    /// The longest name that the word begins with, and then an amount: `U2`, `U'`, `U2'` or `U^-2`.
    pub(super) fn parse_move(&self, word: &str) -> Result<Move, Error> {
        let word = word.replace(['’', '′'], "'");
        if let Some(step) = self.readings(&word).next().or_else(|| self.wca_move(&word)) {
            return Ok(step);
        }
        let names: Vec<&str> = self.named.iter().take(24).map(|named| &named.name[..]).collect();
        let more = if self.named.len() > names.len() { " …" } else { "" };
        invalid!("{} is not a move: the puzzle has {}{more}", quoted(&word), names.join(" "))
    }

    pub(super) fn format_move(&self, step: Move) -> String {
        let (name, size) = (&self.named[step.base].name, step.power.unsigned_abs());
        let amount = if size == 1 { String::new() } else { size.to_string() };
        let usual = format!("{name}{amount}{}", if step.power < 0 { "'" } else { "" });
        // Another move may have that very name.
        if self.parse_move(&usual) == Ok(step) { usual } else { format!("{name}^{}", step.power) }
    }

    pub(super) fn check_legal(&self, position: &Arrangement) -> Result<(), Error> {
        let barred = self.illegal.iter().find(|&&(slot, kind)| position.0[slot] == kind);
        let Some(&(slot, kind)) = barred else { return Ok(()) };
        let set =
            self.sets.iter().find(|set| set.slots.contains(&slot)).expect("a slot is in a set");
        let (piece, slot) = (usize::from(kind) + 1, slot - set.slots.start + 1);
        invalid!("piece {piece} in slot {slot} of set {} is illegal", quoted(&set.name))
    }

    pub(super) fn rotations_of(&self, position: &Arrangement) -> Result<Vec<Arrangement>, Error> {
        let bases = (0..self.named.len()).filter(|&base| self.named[base].role == Role::Rotation);
        let rotations: Vec<_> =
            bases.map(|base| self.changes(&self.permutation(Move { base, power: 1 }))).collect();
        if rotations.is_empty() {
            invalid!(
                "the file defines no rotation: a move named x, y, z, or in capitals and then v"
            );
        }
        let (mut found, mut done) = (vec![position.clone()], 0);
        while done < found.len() {
            for rotation in &rotations {
                let rotated = self.kinds.apply(&found[done], rotation);
                number_of(&mut found, rotated);
            }
            if found.len() > MAX_ROTATIONS {
                too_large!("the rotations give more than the limit of {MAX_ROTATIONS} positions");
            }
            done += 1;
        }
        found.retain(|rotated| self.check_legal(rotated).is_ok());
        Ok(found)
    }
}
