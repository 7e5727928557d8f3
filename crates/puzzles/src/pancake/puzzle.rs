//! Stacks, flips and their notation.

use antipode_groups::{
    Description, Generator, Label, MAX_SLOTS, Permutation, PlanKind, log10_factorial, seeded,
};
use antipode_search::bfs::Tiered;
use antipode_search::{Budget, Puzzle, Reversible};
use rand::RngExt;
use rand::seq::SliceRandom;

use super::gap::Gaps;
use crate::arrangement::{Planned, bits_below, permutation_engines};
use crate::messages::quoted;
use crate::{Arrangement, Error, invalid, too_large, written};

/// A stack of pancakes, plain or burnt on one side.
///
/// A burnt pancake fills two slots, one for each side, so that every flip is a plain reversal.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Pancakes {
    pub(super) count: usize,
    pub(super) sides: usize,
    pub(super) is_heavy: bool,
}

impl Pancakes {
    /// A stack of 1 to 128 pancakes.
    pub fn new(count: usize, burnt: bool) -> Result<Self, Error> {
        if count == 0 {
            invalid!("a stack needs at least one pancake");
        } else if count > MAX_SLOTS / 2 {
            too_large!("{count} pancakes is past the limit of {}", MAX_SLOTS / 2);
        }
        Ok(Pancakes { count, sides: 1 + usize::from(burnt), is_heavy: false })
    }

    /// The same stack, in which a flip costs the number of pancakes that it turns.
    #[must_use]
    pub fn heavy(self) -> Self {
        Pancakes { is_heavy: true, ..self }
    }

    pub(super) fn flips(&self) -> std::ops::RangeInclusive<usize> {
        3 - self.sides..=self.count
    }

    pub(super) fn permutation(&self, flip: usize) -> Permutation {
        let mut permutation = Permutation::identity(self.count * self.sides);
        permutation[..flip * self.sides].reverse();
        permutation
    }

    /// The stack with these pancakes from the top down, each with whether it is upside down.
    fn stack(&self, pancakes: impl Iterator<Item = (u8, bool)>) -> Arrangement {
        let sides = self.sides as u8;
        let faces =
            |(size, flipped)| (0..sides).map(move |side| size * sides + (side ^ u8::from(flipped)));
        Arrangement(pancakes.flat_map(faces).collect())
    }

    /// The sorted stack.
    pub fn solved(&self) -> Arrangement {
        Arrangement::identity(self.count * self.sides)
    }

    /// A uniformly random stack.
    pub fn random_state(&self, seed: u64) -> Arrangement {
        let (mut rng, mut sizes) = (seeded(seed), Arrangement::identity(self.count).0);
        sizes.shuffle(&mut rng);
        self.stack(sizes.into_iter().map(|size| (size, self.sides == 2 && rng.random())))
    }

    /// Reads the sizes from the top down, as a list in any brackets. Unburnt ones may count from 0.
    pub fn parse_state(&self, text: &str) -> Result<Arrangement, Error> {
        let (words, flipped) = (written::entries(text, self.count), |word: &&str| {
            self.sides == 2 && word.starts_with('-')
        });
        let unsigned: Vec<&str> =
            words.iter().map(|word| &word[usize::from(flipped(word))..]).collect();
        let first = usize::from(self.sides == 2 || !words.contains(&"0"));
        let sizes = written::permutation(&unsigned, first, self.count, "pancake")?;
        Ok(self.stack(sizes.into_iter().map(|size| size as u8).zip(words.iter().map(flipped))))
    }

    /// A state as [`Pancakes::parse_state`] reads it.
    pub fn format_state(&self, state: &Arrangement) -> String {
        let burnt = self.sides as u8 - 1;
        let size =
            |&face: &u8| (i16::from(face >> burnt) + 1) * if face & burnt == 1 { -1 } else { 1 };
        written::spaced(state.0.iter().step_by(self.sides).map(size))
    }

    /// Reads the number of pancakes to flip.
    pub fn parse_move(&self, text: &str) -> Result<u8, Error> {
        let (least, most) = self.flips().into_inner();
        match text.parse() {
            Ok(flip) if self.flips().contains(&usize::from(flip)) => Ok(flip),
            _ => invalid!("{} is not a move: flip {least} to {most} pancakes", quoted(text)),
        }
    }

    /// A consistent estimate of the distance to `goal`: the neighbours in `state`, the plate
    /// included, that are not neighbours there. A flip changes one pair (Helmert, 2010).
    /// In a heavy stack the deepest of them costs its depth, and each other the cheapest flip.
    pub fn gaps(&self, state: &Arrangement, goal: &Arrangement) -> u64 {
        Gaps::new(*self, goal, 0).cost(state)
    }

    fn plan(&self, start: &Arrangement, kind: PlanKind, budget: &Budget) -> Planned<'_> {
        let (slots, sides) = (self.count * self.sides, self.sides);
        let generator = |flip| Generator::unconditional(self.permutation(flip));
        let label =
            |face| Label { orbit: 0, kind: face / sides, facet: face % sides, period: sides };
        let description = Description {
            start: start.0.to_vec(),
            labels: (0..slots).map(label).collect(),
            twists: vec![self.sides],
            generators: self.flips().map(generator).collect(),
            ..Description::default()
        };
        Ok(description.plan(kind, budget)?.map_antipodes(Arrangement::from_vec))
    }
}

impl Puzzle for Pancakes {
    type State = Arrangement;
    type Move = u8;

    fn successors(&self, state: &Arrangement, mut visit: impl FnMut(u8, Arrangement)) {
        for flip in self.flips() {
            let mut next = Arrangement::from_slice(&state.0);
            next.0[..flip * self.sides].reverse();
            visit(flip as u8, next);
        }
    }

    fn costs(&self) -> Option<impl Fn(&Arrangement, u8) -> u64> {
        self.is_heavy.then_some(|_: &Arrangement, flip: u8| u64::from(flip))
    }

    fn packing(&self) -> Option<(impl Fn(&Arrangement) -> u64, impl Fn(u64) -> Arrangement)> {
        Arrangement::packing(self.count * self.sides)
    }

    fn is_undirected(&self) -> bool {
        true
    }

    fn heap_bytes_per_state(&self) -> usize {
        Arrangement::heap_bytes(self.count * self.sides)
    }
}

impl Reversible for Pancakes {
    fn predecessors(&self, state: &Arrangement, visit: impl FnMut(u8, Arrangement)) {
        self.successors(state, visit);
    }
}

impl Tiered for Pancakes {
    fn log10_states(&self) -> f64 {
        log10_factorial(self.count) + self.count as f64 * (self.sides as f64).log10()
    }

    fn bits_of_byte(&self, _: usize) -> u32 {
        bits_below(self.count * self.sides)
    }

    permutation_engines!();
}
