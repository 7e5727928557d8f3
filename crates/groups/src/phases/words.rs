//! Products of moves, kept short: powers of one move are joined, also across moves that commute.

use antipode_search::{Budget, Stop};
use hashbrown::HashMap;

use crate::permutation::{Permutation, sort_by_key};
use crate::repeatable::fingerprint;

/// Of a move of higher order, only the inverse is recognised as a power.
const MAX_LISTED_ORDER: u32 = 4096;

/// A power of a move.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) struct Syllable {
    base: u16,
    power: u32,
}

pub(super) type Word = Vec<Syllable>;

/// A move, and those that are its powers.
struct Base {
    order: u32,
    /// Each as its power and its number. The first is the move itself.
    moves: Vec<(u32, u16)>,
    /// For each power, the fewest of those that make it and the place of one of them.
    ways: Vec<(u32, u16)>,
}

impl Base {
    fn list_ways(&mut self) {
        self.ways = vec![(u32::MAX, 0); self.order as usize];
        self.ways[0].0 = 0;
        let mut queue = std::collections::VecDeque::from([0]);
        while let Some(power) = queue.pop_front() {
            for (&(added, _), place) in self.moves.iter().zip(0..) {
                let next = ((power as u32 + added) % self.order) as usize;
                if self.ways[next].0 == u32::MAX {
                    self.ways[next] = (self.ways[power].0 + 1, place);
                    queue.push_back(next);
                }
            }
        }
    }

    #[inline]
    fn way(&self, power: u32) -> (u32, u16) {
        match self.ways.get(power as usize) {
            Some(&way) => way,
            None if self.moves.len() > 1 && power > self.order / 2 => (self.order - power, 1),
            None => (power, 0),
        }
    }
}

pub(super) struct Alphabet {
    bases: Vec<Base>,
    commutes: Vec<Vec<bool>>,
    /// Each move, unless it changes nothing.
    letters: Vec<Option<Syllable>>,
}

impl Alphabet {
    pub(super) fn new(moves: &[Permutation], budget: &Budget) -> Result<Self, Stop> {
        let order =
            |step: &Permutation| step.order().map(|order| order as u32).ok_or(Stop::Overflow);
        let orders: Vec<u32> = moves.iter().map(order).collect::<Result<_, _>>()?;
        let mut numbers = Vec::from_iter((0..moves.len()).filter(|&number| orders[number] > 1));
        sort_by_key(&mut numbers, |&number| [!orders[number] as usize, 0]);
        let (mut bases, mut letters) = (Vec::<Base>::new(), vec![None; moves.len()]);
        let mut known = HashMap::<u64, Syllable>::new();
        for number in numbers {
            budget.check()?;
            let (step, order) = (&moves[number], orders[number]);
            if !known.contains_key(&fingerprint(step)) {
                let base = bases.len() as u16;
                let powers = std::iter::successors(Some(step.clone()), |p| Some(p.then(step)));
                let listed = powers.zip(1..if order > MAX_LISTED_ORDER { 2 } else { order });
                for (effect, power) in listed.chain([(step.inverse(), order - 1)]) {
                    known.entry(fingerprint(effect)).or_insert(Syllable { base, power });
                }
                bases.push(Base { order, moves: Vec::new(), ways: Vec::new() });
            }
            let letter = known[&fingerprint(step)];
            let own = &mut bases[usize::from(letter.base)].moves;
            if own.iter().all(|&(power, _)| power != letter.power) {
                own.push((letter.power, number as u16));
            }
            letters[number] = Some(letter);
        }
        bases.iter_mut().filter(|base| base.order <= MAX_LISTED_ORDER).for_each(Base::list_ways);
        let effects = Vec::from_iter(bases.iter().map(|base| &moves[usize::from(base.moves[0].1)]));
        let row = |a: &&Permutation| {
            let commutes =
                |b: &&Permutation| b.links().all(|(at, from)| a[from] == b[a[at] as usize]);
            budget.check().map(|()| effects.iter().map(commutes).collect())
        };
        Ok(Alphabet {
            commutes: effects.iter().map(row).collect::<Result<_, _>>()?,
            bases,
            letters,
        })
    }

    /// The moves of the metric that a syllable takes.
    #[inline]
    pub(super) fn cost(&self, Syllable { base, power }: Syllable) -> u32 {
        self.bases[usize::from(base)].way(power).0
    }

    pub(super) fn total(&self, word: &[Syllable]) -> u32 {
        word.iter().fold(0, |sum, &syllable| sum.saturating_add(self.cost(syllable)))
    }

    /// Whether the two, side by side, may let a word shrink.
    #[inline]
    pub(super) fn may_join(&self, a: Syllable, b: Syllable) -> bool {
        self.commutes[usize::from(a.base)][usize::from(b.base)]
    }

    #[inline]
    fn joined(&self, a: Syllable, b: Syllable) -> Syllable {
        let (sum, order) = (a.power + b.power, self.bases[usize::from(a.base)].order);
        Syllable { power: if sum >= order { sum - order } else { sum }, ..a }
    }

    /// The moves that are saved where the two stand side by side.
    #[inline]
    pub(super) fn saving(&self, a: Syllable, b: Syllable) -> u32 {
        match a.base == b.base {
            true => self.cost(a) + self.cost(b) - self.cost(self.joined(a, b)),
            false => 0,
        }
    }

    #[inline]
    pub(super) fn inverse(&self, Syllable { base, power }: Syllable) -> Syllable {
        Syllable { base, power: self.bases[usize::from(base)].order - power }
    }

    #[inline]
    pub(super) fn extend(&self, word: &mut Word, more: impl Iterator<Item = Syllable>) {
        for new in more {
            let stops = |old: &Syllable| old.base == new.base || !self.may_join(*old, new);
            match word.iter().rposition(stops).filter(|&place| word[place].base == new.base) {
                Some(place) => match self.joined(word[place], new) {
                    Syllable { power: 0, .. } => _ = word.remove(place),
                    joined => word[place] = joined,
                },
                None => word.push(new),
            }
        }
    }

    pub(super) fn word(&self, moves: &[u16]) -> Word {
        let mut word = Word::new();
        self.extend(&mut word, moves.iter().filter_map(|&step| self.letters[usize::from(step)]));
        word
    }

    pub(super) fn moves(&self, word: &[Syllable]) -> Vec<u16> {
        let mut moves = Vec::new();
        for &Syllable { base, mut power } in word {
            let base = &self.bases[usize::from(base)];
            while power > 0 {
                let (taken, step) = base.moves[usize::from(base.way(power).1)];
                power = (power + base.order - taken) % base.order;
                moves.push(step);
            }
        }
        moves
    }
}
