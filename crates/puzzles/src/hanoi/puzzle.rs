//! The rules, positions, moves and their notation.

use std::fmt;

use antipode_groups::seeded;
use antipode_search::wording::counted;
use rand::RngExt;

use crate::messages::quoted;
use crate::{Error, invalid, too_large};

pub(super) const MAX_PEGS: usize = 8;
const MAX_DISCS: usize = 1_000_000;

/// Which pegs a disc may move between.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Rules {
    /// Any two.
    Classic,
    /// Neighbours on the line A–B–C….
    Adjacent,
    /// One step round the circle A→B→C…→A. These moves have no inverses.
    Cyclic,
    /// A and any other.
    Star,
    /// Along the arcs given to [`Hanoi::with_arcs`].
    Arcs,
}

/// A number of discs and pegs, and the rules.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Hanoi {
    pub(super) discs: usize,
    pub(super) pegs: u8,
    pub(super) rules: Rules,
    /// Bit `8 * from + to` is set if a disc may move that way.
    pub(super) arcs: u64,
}

fn arc_set(pegs: u8, allows: impl Fn(u8, u8) -> bool) -> u64 {
    let pairs = (0..pegs).flat_map(|from| (0..pegs).map(move |to| (from, to)));
    pairs.map(|(from, to)| u64::from(allows(from, to)) << (8 * from + to)).sum()
}

/// The peg of every disc. It prints as one letter per disc, the largest first: `BBAAA`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Position {
    /// The smallest disc first.
    pub(super) pegs: Vec<u8>,
}

/// One disc from one peg to another. It prints as `3AB`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Move {
    /// The disc; 1 is the smallest.
    pub disc: u32,
    /// The peg that it leaves; 0 is A.
    pub from: u8,
    /// The peg that it lands on.
    pub to: u8,
}

pub(super) fn letter(peg: u8) -> char {
    char::from(b'A'.wrapping_add(peg))
}

impl fmt::Display for Position {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.pegs.iter().rev().map(|&peg| letter(peg)).collect::<String>())
    }
}

impl fmt::Display for Move {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}{}", self.disc, letter(self.from), letter(self.to))
    }
}

impl Move {
    /// The same move once two pegs have changed their names.
    #[must_use]
    pub fn swapping(self, a: u8, b: u8) -> Self {
        let [from, to] =
            [self.from, self.to].map(|peg| if peg == a || peg == b { a + b - peg } else { peg });
        Move { from, to, ..self }
    }
}

impl Position {
    /// The peg that holds every disc, if one does.
    pub fn tower_peg(&self) -> Option<u8> {
        self.pegs.iter().all(|&peg| peg == self.pegs[0]).then(|| self.pegs[0])
    }
}

impl Hanoi {
    /// A puzzle of 1 to 1,000,000 discs on 3 to 8 pegs.
    pub fn new(discs: usize, pegs: usize, rules: Rules) -> Result<Self, Error> {
        if discs == 0 {
            invalid!("Hanoi needs at least one disc");
        } else if !(3..=MAX_PEGS).contains(&pegs) {
            invalid!("Hanoi takes 3 to {MAX_PEGS} pegs, not {pegs}");
        } else if discs > MAX_DISCS {
            too_large!("{discs} discs is past the limit of {MAX_DISCS}");
        }
        let pegs = pegs as u8;
        let arcs = arc_set(pegs, |from, to| match rules {
            Rules::Classic => from != to,
            Rules::Adjacent => from.abs_diff(to) == 1,
            Rules::Cyclic => to == (from + 1) % pegs,
            Rules::Star => (from == 0) != (to == 0),
            Rules::Arcs => false,
        });
        Ok(Hanoi { discs, pegs, rules, arcs })
    }

    /// The same discs and pegs, with moves only along some arcs, written as `AB+BA+BC`.
    pub fn with_arcs(self, text: &str) -> Result<Self, Error> {
        let mut arcs = 0;
        for word in text.split('+').map(str::trim) {
            match Vec::from_iter(word.chars().map(|peg| self.parse_peg(peg)))[..] {
                [Some(from), Some(to)] if from != to => arcs |= 1 << (8 * from + to),
                _ => invalid!(
                    "{} is not an arc: write two different pegs from A to {}, as in AB+BA+BC; `pegs=` sets their number",
                    quoted(word),
                    letter(self.pegs - 1)
                ),
            }
        }
        Ok(Hanoi { rules: Rules::Arcs, arcs, ..self })
    }

    /// The puzzle whose moves undo those of this one.
    pub(super) fn reversed(self) -> Self {
        Hanoi { arcs: arc_set(self.pegs, |from, to| self.allows(to, from)), ..self }
    }

    /// The moves that a lone disc needs from each peg to each, where it can get there.
    pub(super) fn steps(&self) -> [[Option<u8>; MAX_PEGS]; MAX_PEGS] {
        std::array::from_fn(|from| {
            let mut steps = std::array::from_fn(|to| (from == to).then_some(0));
            for length in 0..self.pegs {
                for (a, b) in (0..self.pegs).flat_map(|a| (0..self.pegs).map(move |b| (a, b))) {
                    if steps[usize::from(a)] == Some(length) && self.allows(a, b) {
                        steps[usize::from(b)].get_or_insert(length + 1);
                    }
                }
            }
            steps
        })
    }

    /// Whether every position can be reached from every other, as it can if a lone disc can get
    /// from any peg to any other.
    pub fn is_connected(&self) -> bool {
        let steps = self.steps();
        steps[..self.pegs()].iter().all(|row| row[..self.pegs()].iter().all(Option::is_some))
    }

    /// The number of discs.
    pub fn discs(&self) -> usize {
        self.discs
    }

    /// The number of pegs.
    pub fn pegs(&self) -> usize {
        self.pegs.into()
    }

    /// The rules.
    pub fn rules(&self) -> Rules {
        self.rules
    }

    pub(super) fn allows(&self, from: u8, to: u8) -> bool {
        self.arcs >> (8 * from + to) & 1 == 1
    }

    /// The pairs of pegs that a disc may move between in at least one direction.
    pub(super) fn peg_pairs(&self) -> Vec<(u8, u8)> {
        let pairs = (0..self.pegs).flat_map(|a| (a + 1..self.pegs).map(move |b| (a, b)));
        pairs.filter(|&(a, b)| self.allows(a, b) || self.allows(b, a)).collect()
    }

    /// Every disc on one peg.
    ///
    /// # Panics
    /// If there is no such peg.
    pub fn tower(&self, peg: usize) -> Position {
        assert!(peg < self.pegs(), "there is no peg {peg}");
        Position { pegs: vec![peg as u8; self.discs] }
    }

    /// A uniformly random position.
    pub fn random_position(&self, seed: u64) -> Position {
        let mut rng = seeded(seed);
        Position { pegs: (0..self.discs).map(|_| rng.random_range(0..self.pegs)).collect() }
    }

    fn parse_peg(&self, text: char) -> Option<u8> {
        (0..self.pegs).find(|&peg| letter(peg) == text.to_ascii_uppercase())
    }

    /// Reads one peg letter per disc, the largest first, in either case.
    pub fn parse_position(&self, text: &str) -> Result<Position, Error> {
        let mut pegs = Vec::new();
        for (index, character) in
            text.chars().filter(|&c| !crate::written::is_punctuation(c)).enumerate()
        {
            let Some(peg) = self.parse_peg(character) else {
                let (found, last) = (quoted(&character.to_string()), letter(self.pegs - 1));
                invalid!("letter {} is {found}, but the pegs are A to {last}", index + 1);
            };
            pegs.push(peg);
        }
        if pegs.len() != self.discs {
            let (found, discs) = (counted(pegs.len(), "letter"), counted(self.discs, "disc"));
            invalid!("found {found} for {discs}; each needs one peg letter");
        }
        pegs.reverse();
        Ok(Position { pegs })
    }

    /// Reads a move such as `3AB`, without asking whether it is legal.
    pub fn parse_move(&self, text: &str) -> Result<Move, Error> {
        let mut characters = text.chars();
        let mut last_peg = || characters.next_back().and_then(|c| self.parse_peg(c));
        match (last_peg(), last_peg(), characters.as_str().parse()) {
            (Some(to), Some(from), Ok(disc)) if (1..=self.discs as u32).contains(&disc) => {
                Ok(Move { disc, from, to })
            }
            _ => invalid!(
                "{} is not a move: write a disc from 1 to {} and two pegs from A to {}, as in 1AB",
                quoted(text),
                self.discs,
                letter(self.pegs - 1)
            ),
        }
    }

    /// The move of the top disc of one peg to another, without asking whether it is legal.
    pub fn top_move(&self, position: &Position, from: u8, to: u8) -> Result<Move, Error> {
        match position.pegs.iter().position(|&peg| peg == from) {
            Some(index) => Ok(Move { disc: index as u32 + 1, from, to }),
            None => invalid!("peg {} is empty", letter(from)),
        }
    }

    /// Makes a move, or says which rule forbids it and leaves the position alone.
    pub fn play(&self, position: &mut Position, step: Move) -> Result<(), Error> {
        let Move { disc, from, to } = step;
        let up_to_disc = position.pegs.get_mut(..disc as usize).and_then(<[u8]>::split_last_mut);
        let Some((peg, smaller)) = up_to_disc else { invalid!("there is no disc {disc}") };
        if *peg != from {
            invalid!("disc {disc} is on {}, not {}", letter(*peg), letter(from));
        } else if to >= self.pegs || !self.allows(from, to) {
            invalid!("the rules allow no move from {} to {}", letter(from), letter(to));
        }
        match smaller.iter().position(|&other| other == from || other == to) {
            Some(i) if smaller[i] == from => invalid!("disc {disc} is under disc {}", i + 1),
            Some(i) => invalid!("disc {disc} would land on the smaller disc {}", i + 1),
            None => *peg = to,
        }
        Ok(())
    }
}
