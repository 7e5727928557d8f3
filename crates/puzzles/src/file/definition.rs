//! What every format comes to: sets of slots, a solved position, and named moves.

use std::collections::HashMap;
use std::ops::Range;

use super::alg::{Alg, MAX_NESTING};
use super::position::{Kinds, Written};
use super::transformation::Transformation;
use super::{Move, cycles, json, kpuzzle, tws};
use crate::error::{invalid, quoted};
use crate::twisty::MAX_POINTS;
use crate::{Arrangement, Error};

pub(super) const MAX_SET_SLOTS: usize = 256;
const MAX_TWISTS: usize = 127;
const MAX_NAMES: usize = 2048;
const MAX_NAME_LENGTH: usize = 64;
const MAX_ROTATIONS: usize = 1024;

/// Names the line of a failure.
pub(super) fn at_line<T>(line: usize, outcome: Result<T, Error>) -> Result<T, Error> {
    outcome.map_err(|error| match error {
        Error::Invalid(cause) if !cause.starts_with("line ") => {
            Error::Invalid(format!("line {line}: {cause}"))
        }
        Error::TooLarge(cause) if !cause.starts_with("line ") => {
            Error::TooLarge(format!("line {line}: {cause}"))
        }
        other => other,
    })
}

#[derive(Clone)]
pub(super) struct Set {
    pub(super) name: String,
    pub(super) slots: Range<usize>,
    pub(super) twists: u8,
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
        if is_axis || name.strip_suffix('v').is_some_and(is_grip) {
            Role::Rotation
        } else {
            Role::Generator
        }
    }
}

#[derive(Clone)]
pub(super) enum Body {
    Known(Transformation),
    /// Made of other moves, which may come later in the file.
    Derived(Alg),
}

#[derive(Clone)]
pub(super) struct Named {
    pub(super) name: String,
    pub(super) role: Role,
    body: Body,
    line: usize,
}

/// The contents of a puzzle file.
#[derive(Clone, Default)]
pub struct Definition {
    pub(super) sets: Vec<Set>,
    /// The number of twists at each slot.
    pub(super) moduli: Vec<u8>,
    /// The pieces of the solved position, or of the pattern.
    pub(super) kinds: Kinds,
    /// Those of the file, if a pattern has taken their place.
    pub(super) unmasked: Option<Kinds>,
    pub(super) named: Vec<Named>,
    numbers: HashMap<String, usize>,
    /// Slots, each with a kind of piece that may not lie there.
    pub(super) illegal: Vec<(usize, u8)>,
    pub(super) is_cycle_notation: bool,
}

impl Definition {
    /// Reads a file of any of the formats, which are told apart by how they begin. Its lines must
    /// end in line feeds.
    pub fn parse(text: &str) -> Result<Self, Error> {
        let Some((_, first)) = tws::lines(text, 1).next() else {
            invalid!("the file defines no puzzle: it has nothing but blank lines and comments");
        };
        let is_tws = ["name", "set"].contains(&&first[0].to_lowercase()[..])
            && !first.get(1).is_some_and(|w| w.starts_with([':', '=']));
        let mut definition = match first.concat() {
            _ if json::begins_late(text) => invalid!("{}", json::LATE),
            line if line.starts_with(['{', '[']) && !line.contains('(')
                || line.starts_with('{') =>
            {
                kpuzzle::definition(text)?
            }
            line if !is_tws && line.contains(['(', '=']) => cycles::definition(text)?,
            _ => tws::definition(text)?,
        };
        for number in 0..definition.named.len() {
            definition.resolve(number, &mut Vec::new())?;
        }
        Ok(definition)
    }

    /// Whether `text` is a position of this puzzle. If not, it may still do as a pattern.
    pub fn has_position(&self, text: &str) -> bool {
        self.position(text, 1).is_ok()
    }

    /// The same puzzle with another goal, which may make pieces alike and ignore twists. It is
    /// written as a position is. Positions in the file's own pieces are still read.
    pub fn with_pattern(mut self, text: &str) -> Result<Self, Error> {
        if !self.illegal.is_empty() {
            invalid!(
                "a puzzle with `Illegal` lines cannot take a pattern, which would rename their pieces"
            );
        }
        let kinds = Kinds::new(&self.sets, &self.written(text, 1, &self.kinds)?);
        self.unmasked = self.unmasked.take().or(Some(std::mem::replace(&mut self.kinds, kinds)));
        Ok(self)
    }

    pub(super) fn goal(&self) -> &Arrangement {
        &self.kinds.solved
    }

    pub(super) fn add_set(&mut self, name: &str, slots: usize, twists: usize) -> Result<(), Error> {
        let points: usize = self.moduli.iter().map(|&twists| usize::from(twists)).sum();
        if slots == 0 || twists == 0 {
            invalid!("set {} needs at least one piece and one orientation", quoted(name));
        } else if self.sets.iter().any(|set| set.name == name) {
            invalid!("set {} is defined twice", quoted(name));
        } else if slots > MAX_SET_SLOTS
            || twists > MAX_TWISTS
            || points + slots * twists > MAX_POINTS
        {
            return Err(Error::TooLarge(format!(
                "set {} is past the limits of {MAX_SET_SLOTS} pieces and {MAX_TWISTS} orientations in a \
                 set, and {MAX_POINTS} pieces times orientations in all",
                quoted(name)
            )));
        }
        let first = self.moduli.len();
        self.sets.push(Set {
            name: name.to_owned(),
            slots: first..first + slots,
            twists: twists as u8,
        });
        self.moduli.resize(first + slots, twists as u8);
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
            return Err(Error::TooLarge(format!(
                "the file is past the limit of {MAX_NAMES} moves"
            )));
        } else if let Some(first) = self.numbers.insert(name.to_owned(), self.named.len()) {
            invalid!(
                "move {} is already defined, on line {}",
                quoted(name),
                self.named[first].line
            );
        }
        self.named.push(Named { name: name.to_owned(), role, body, line });
        Ok(())
    }

    /// Works out a derived move, after those that it is made of. `open` are those waiting for it.
    fn resolve(&mut self, number: usize, open: &mut Vec<usize>) -> Result<(), Error> {
        let Named { name, body: Body::Derived(alg), line, .. } = &self.named[number] else {
            return Ok(());
        };
        let (name, alg, line) = (quoted(name), alg.clone(), *line);
        if open.contains(&number) {
            invalid!("line {line}: move {name} is defined in terms of itself");
        } else if open.len() == MAX_NESTING {
            return Err(Error::TooLarge(format!(
                "line {line}: derived moves are nested past the limit of {MAX_NESTING}"
            )));
        }
        open.push(number);
        for word in alg.words() {
            self.resolve(at_line(line, self.parse_move(word))?.base, open)?;
        }
        open.pop();
        self.named[number].body = Body::Known(alg.transformation(self)?);
        Ok(())
    }

    pub(super) fn transformation(&self, step: Move) -> Transformation {
        let Body::Known(base) = &self.named[step.base].body else {
            unreachable!("it was resolved")
        };
        base.power(step.power, &self.moduli)
    }

    /// The longest name that the word begins with, and then an amount: `U2`, `U'`, `U2'` or `U^-2`.
    pub(super) fn parse_move(&self, word: &str) -> Result<Move, Error> {
        let word = word.replace(['’', '′'], "'");
        let cuts = (1..=word.len().min(MAX_NAME_LENGTH))
            .rev()
            .filter_map(|cut| word.split_at_checked(cut));
        let mut readings = cuts.filter_map(|(name, rest)| {
            Some(Move { base: *self.numbers.get(name)?, power: super::alg::amount(rest)? })
        });
        readings.next().ok_or_else(|| {
            let names: Vec<&str> =
                self.named.iter().take(24).map(|named| &named.name[..]).collect();
            let more = if self.named.len() > names.len() { " …" } else { "" };
            Error::Invalid(format!(
                "{} is not a move: the puzzle has {}{more}",
                quoted(&word),
                names.join(" ")
            ))
        })
    }

    pub(super) fn format_move(&self, step: Move) -> String {
        let (name, size) = (&self.named[step.base].name, step.power.unsigned_abs());
        let amount = if size == 1 { String::new() } else { size.to_string() };
        let usual = format!("{name}{amount}{}", if step.power < 0 { "'" } else { "" });
        // Another move may have that very name.
        if self.parse_move(&usual) == Ok(step) { usual } else { format!("{name}^{}", step.power) }
    }

    pub(super) fn check_legal(&self, position: &Arrangement) -> Result<(), Error> {
        let Some(&(slot, kind)) =
            self.illegal.iter().find(|&&(slot, kind)| position.0[slot] == kind)
        else {
            return Ok(());
        };
        let set =
            self.sets.iter().find(|set| set.slots.contains(&slot)).expect("a slot is in a set");
        invalid!(
            "piece {} in slot {} of set {} is illegal",
            usize::from(kind) + 1,
            slot - set.slots.start + 1,
            quoted(&set.name)
        )
    }

    pub(super) fn rotations_of(&self, position: &Arrangement) -> Result<Vec<Arrangement>, Error> {
        let bases = (0..self.named.len()).filter(|&base| self.named[base].role == Role::Rotation);
        let rotations: Vec<_> =
            bases.map(|base| self.transformation(Move { base, power: 1 })).collect();
        if rotations.is_empty() {
            invalid!(
                "the file defines no rotation: a move named x, y, z, or in capitals and then v"
            );
        }
        let (mut found, mut done) = (vec![position.clone()], 0);
        while done < found.len() {
            for rotation in &rotations {
                let rotated = self.kinds.apply(&found[done], rotation);
                if !found.contains(&rotated) {
                    found.push(rotated);
                }
            }
            if found.len() > MAX_ROTATIONS {
                return Err(Error::TooLarge(format!(
                    "the rotations give more than the limit of {MAX_ROTATIONS} positions"
                )));
            }
            done += 1;
        }
        found.retain(|rotated| self.check_legal(rotated).is_ok());
        Ok(found)
    }
}
