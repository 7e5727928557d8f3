//! The table of each step: for each cell, the shortest known products of moves that lead from there
//! into the next subgroup.
//!
//! Two of one cell differ by an element of that subgroup, which then serves a later step (Minkwitz,
//! 1998). Each new one is also inverted, conjugated and multiplied by others, the shortest first.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::sync::Arc;

use antipode_search::{Budget, Stop};
use rand::RngExt;
use rand::seq::IndexedRandom;
use rand_chacha::ChaCha8Rng;

use super::levels::Level;
use super::words::{Alphabet, Syllable, Word};
use crate::permutation::Permutation;
use crate::repeatable::{fingerprint, seeded};

/// A macro is multiplied by so many of the shortest others, and by as many that are drawn.
const PARTNERS: usize = 12;
/// It is conjugated by at most so many generators.
const CONJUGATORS: usize = 96;
/// The tries at filling an empty cell before longer products are allowed.
const TRIES_PER_LENGTH: usize = 256;
/// The most moves in a macro.
const MAX_COST: u32 = 1 << 22;

/// A product of moves.
pub(super) struct Macro {
    /// Where it takes each point from, and where it takes each to.
    pub(super) ways: [Permutation; 2],
    pub(super) word: Word,
    /// Its moves, and those of its inverse.
    pub(super) costs: [u32; 2],
    print: u64,
}

impl Macro {
    pub(super) fn new(effect: Permutation, word: Word, alphabet: &Alphabet) -> Arc<Self> {
        let undone = word.iter().map(|&syllable| alphabet.cost(alphabet.inverse(syllable)));
        let costs = [alphabet.total(&word), undone.fold(0, u32::saturating_add)];
        let (print, inverse) = (fingerprint(&effect), effect.inverse());
        Arc::new(Macro { ways: [effect, inverse], word, costs, print })
    }

    fn bytes(&self) -> u64 {
        (4 * self.ways[0].len() + size_of::<Syllable>() * self.word.len() + 240) as u64
    }
}

/// A macro, or with 1 its inverse.
type Factor<'a> = (&'a Macro, usize);

pub(super) struct Step {
    pub(super) level: Level,
    /// The shortest first. Cell 0 has none.
    pub(super) cells: Vec<Vec<Arc<Macro>>>,
    /// How many a cell may keep.
    room: usize,
    /// Those that have been combined with others, about the shortest first.
    done: Vec<Arc<Macro>>,
}

/// The steps that one set of generators serves.
pub(super) struct Segment {
    generators: Vec<Arc<Macro>>,
    pub(super) steps: Vec<Step>,
    pub(super) bytes: u64,
    empty_cells: usize,
    /// The cost, the step, the cell and the print of each macro that has yet to be combined.
    waiting: BinaryHeap<Reverse<(u32, u32, u32, u64)>>,
    rng: ChaCha8Rng,
    buffer: Word,
}

fn spell(factors: &[Factor], alphabet: &Alphabet, word: &mut Word) {
    word.clear();
    for &(factor, way) in factors {
        match way {
            0 => alphabet.extend(word, factor.word.iter().copied()),
            _ => alphabet.extend(word, factor.word.iter().rev().map(|&one| alphabet.inverse(one))),
        }
    }
}

#[inline(always)]
fn source(factors: &[Factor], point: u16) -> u16 {
    factors.iter().rev().fold(point, |point, &(factor, way)| factor.ways[way][usize::from(point)])
}

impl Segment {
    pub(super) fn new(generators: Vec<Arc<Macro>>, levels: Vec<Level>) -> Self {
        let empty_cells = levels.iter().map(|level| level.cells() - 1).sum();
        let step = |level: Level| Step {
            cells: vec![Vec::new(); level.cells()],
            level,
            room: 1,
            done: Vec::new(),
        };
        let (steps, bytes) =
            (Vec::from_iter(levels.into_iter().map(step)), 96 * empty_cells as u64);
        let (waiting, buffer) = Default::default();
        Segment { generators, steps, bytes, empty_cells, waiting, rng: seeded(0), buffer }
    }

    /// Whether some cell would keep more if it had the room.
    pub(super) fn is_crowded(&self) -> bool {
        self.steps.iter().any(|step| step.cells.iter().any(|cell| cell.len() == step.room))
    }

    /// The first step from `first` on that has work to do on a product, and its cell there.
    #[inline(always)]
    fn place(&self, factors: &[Factor], first: usize) -> Option<(usize, usize)> {
        let cells = self.steps[first..].iter().map(|step| step.level.cell(|p| source(factors, p)));
        (first..).zip(cells).find(|&(_, cell)| cell != 0)
    }

    /// Keeps a product if it is among the shortest of its cell. It lies in the subgroup before `first`.
    #[inline(always)]
    fn offer<const N: usize>(&mut self, factors: [Factor; N], first: usize, alphabet: &Alphabet) {
        let Some((step, cell)) = self.place(&factors, first) else { return };
        let own = &self.steps[step];
        let longest = own.cells[cell].get(own.room - 1).map_or(MAX_COST, |last| last.costs[0]);
        let end = |(factor, way): Factor, is_last: bool| {
            factor.word[if is_last == (way == 0) { factor.word.len() - 1 } else { 0 }]
        };
        let may_shrink = || {
            factors.array_windows().any(|&[a, b]| alphabet.may_join(end(a, true), end(b, false)))
        };
        let sum = factors.iter().map(|&(factor, way)| u64::from(factor.costs[way])).sum::<u64>();
        if sum < longest.into() || may_shrink() {
            self.keep_if_below(longest, &factors, (step, cell), alphabet);
        }
    }

    fn keep_if_below(
        &mut self,
        longest: u32,
        factors: &[Factor],
        (step, cell): (usize, usize),
        alphabet: &Alphabet,
    ) {
        spell(factors, alphabet, &mut self.buffer);
        let cost = alphabet.total(&self.buffer);
        if cost >= longest {
            return;
        }
        let rest = factors[1..].iter().map(|&(factor, way)| &factor.ways[way]);
        let effect = rest.fold(factors[0].0.ways[factors[0].1].clone(), |all, next| all.then(next));
        let (room, print) = (self.steps[step].room, fingerprint(&effect));
        let kept = &mut self.steps[step].cells[cell];
        self.empty_cells -= usize::from(kept.is_empty());
        match kept.iter().position(|known| known.print == print) {
            Some(twin) if kept[twin].costs[0] <= cost => return,
            Some(twin) => self.bytes -= kept.remove(twin).bytes(),
            None if kept.len() == room => self.bytes -= kept.remove(room - 1).bytes(),
            None => {}
        }
        let new = Macro::new(effect, self.buffer.clone(), alphabet);
        self.bytes += new.bytes();
        kept.insert(kept.partition_point(|known| known.costs[0] <= cost), new);
        self.waiting.push(Reverse((cost, step as u32, cell as u32, print)));
    }

    /// Some of the shortest macros of the subgroup before a step, and some others.
    fn partners(&mut self, step: usize, shortest: &[Arc<Macro>]) -> Vec<Arc<Macro>> {
        let mut partners = Vec::from_iter(self.steps[step].done.iter().take(PARTNERS).cloned());
        partners.extend_from_slice(shortest);
        for turn in 0..PARTNERS {
            let other =
                if turn % 2 == 0 { step } else { self.rng.random_range(step..self.steps.len()) };
            let done = &self.steps[other].done;
            let among = done.len() >> self.rng.random_range(0..6);
            partners.extend(done[..done.len().min(among + 1)].choose(&mut self.rng).cloned());
        }
        partners
    }

    /// Combines the waiting macros with others, until no new one is kept.
    fn combine(&mut self, alphabet: &Alphabet, budget: &Budget) -> Result<(), Stop> {
        // For each step, the shortest of the later steps.
        let mut shortest = vec![Vec::<Arc<Macro>>::new(); self.steps.len()];
        let mut generators = self.generators.clone();
        while let Some(Reverse((cost, step, cell, print))) = self.waiting.pop() {
            let (step, kept) = (step as usize, &self.steps[step as usize].cells[cell as usize]);
            let Some(given) =
                kept.iter().find(|one| (one.print, one.costs[0]) == (print, cost)).cloned()
            else {
                continue;
            };
            budget.check().and(budget.check_memory(self.bytes + 48 * self.waiting.len() as u64))?;
            let drawn = Vec::from_iter(kept.sample(&mut self.rng, PARTNERS).cloned());
            let mates = [&kept[..kept.len().min(PARTNERS)], &drawn].concat();
            let (own, undone) = ((&*given, 0), (&*given, 1));
            self.offer([undone], step, alphabet);
            mates.iter().for_each(|mate| self.offer([(mate, 1), own], step + 1, alphabet));
            self.steps[step].done.push(given.clone());
            for partner in self.partners(step, &shortest[step]) {
                self.offer([(&partner, 0), own], step, alphabet);
                self.offer([own, (&partner, 0)], step, alphabet);
            }
            let taken = CONJUGATORS.min(generators.len());
            generators.rotate_left(taken);
            for turn in &generators[..taken] {
                self.offer([(turn, 0), own, (turn, 1)], 0, alphabet);
                self.offer([own, (turn, 0), undone, (turn, 1)], 0, alphabet);
            }
            let wanting = shortest[..step].iter_mut().filter(|list| list.len() < PARTNERS);
            wanting.for_each(|list| list.push(given.clone()));
        }
        Ok(())
    }

    /// Takes a product of two macros down the steps, as Schreier and Sims would, and keeps what is left
    /// of it at an empty cell, unless it comes to cost more than `most`.
    fn sift(&mut self, most: u32, alphabet: &Alphabet) {
        let mut draw = || {
            let step = self.steps.get(self.rng.random_range(0..=self.steps.len()));
            let drawn = step.and_then(|step| step.cells.choose(&mut self.rng)?.first());
            drawn.or(self.generators.choose(&mut self.rng)).expect("there are generators").clone()
        };
        let (mut left, mut rest, mut way) = (draw(), draw(), 0);
        loop {
            let factors = [(&*left, way), (&*rest, 0)];
            let Some((step, cell)) = self.place(&factors, 0) else { return };
            let Some(best) = self.steps[step].cells[cell].first().cloned() else {
                return self.keep_if_below(most, &factors, (step, cell), alphabet);
            };
            spell(&factors, alphabet, &mut self.buffer);
            if alphabet.total(&self.buffer) > most {
                return;
            }
            rest = Macro::new(left.ways[way].then(&rest.ways[0]), self.buffer.clone(), alphabet);
            (left, way) = (best, 1);
        }
    }

    /// Fills every cell, and lets each step keep about so many macros.
    pub(super) fn grow(
        &mut self,
        macros: usize,
        alphabet: &Alphabet,
        budget: &Budget,
    ) -> Result<(), Stop> {
        self.waiting.clear();
        for (Step { cells, room, done, .. }, step) in self.steps.iter_mut().zip(0..) {
            (*room, *done) = ((macros / cells.len()).max(*room), Vec::new());
            for (kept, cell) in cells.iter().zip(0..) {
                self.waiting
                    .extend(kept.iter().map(|one| Reverse((one.costs[0], step, cell, one.print))));
            }
        }
        self.generators.clone().iter().for_each(|step| self.offer([(step, 0)], 0, alphabet));
        let mut most = 16;
        loop {
            self.combine(alphabet, budget)?;
            if self.empty_cells == 0 {
                return Ok(());
            }
            for _ in 0..TRIES_PER_LENGTH {
                budget.check()?;
                self.sift(most, alphabet);
            }
            if self.waiting.is_empty() && most == MAX_COST {
                return Err(Stop::Overflow);
            } else if self.waiting.is_empty() {
                most = (most + most / 16).min(MAX_COST);
            }
        }
    }
}
