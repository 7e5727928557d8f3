//! Hanoi for the frontier engine. A key is a state as [`Encoded`](super::Encoded) numbers it, in
//! which the pegs that are alike are in the order of their largest discs.

use antipode_search::bfs::{KeySpace, Refusal};

use super::puzzle::{Hanoi, MAX_PEGS, Position, Rules};

/// The discs on each peg, with bit 0 for the smallest.
pub(super) type Stacks = [u64; MAX_PEGS];

/// The most placements of the discs that are read from a key at once.
const MAX_PLACEMENTS: u64 = 4096;

#[derive(Clone)]
pub(super) struct HanoiKeys {
    hanoi: Hanoi,
    /// The place value of each disc, and then the number of states.
    powers: Vec<u64>,
    pairs: Vec<(usize, usize)>,
    /// The pegs that the rules treat alike and that the start leaves empty, unless there is only one.
    free: Vec<usize>,
    /// For each placement of a few discs, a byte of them for each peg.
    placements: Vec<[u8; MAX_PEGS]>,
    discs_at_once: usize,
    /// For each eight discs and each set of them, the sum of their place values.
    values: Vec<[u64; 256]>,
    start: u64,
}

impl HanoiKeys {
    /// The states must fit in 64 bits.
    pub(super) fn new(hanoi: Hanoi, start: &Position, use_symmetry: bool) -> Self {
        let (base, discs) = (u64::from(hanoi.pegs), hanoi.discs);
        let powers = Vec::from_iter((0..=discs as u32).map(|disc| base.pow(disc)));
        let is_free =
            |&peg: &u8| use_symmetry && hanoi.is_interchangeable(peg) && !start.pegs.contains(&peg);
        let mut free = Vec::from_iter((0..hanoi.pegs).filter(is_free).map(usize::from));
        free.truncate(if free.len() > 1 { MAX_PEGS } else { 0 });
        let discs_at_once = MAX_PLACEMENTS.ilog(base) as usize;
        let placement = |digits: u64| {
            let mut stacks = [0; MAX_PEGS];
            (0..discs_at_once as u32)
                .for_each(|disc| stacks[(digits / base.pow(disc) % base) as usize] |= 1 << disc);
            stacks
        };
        let sums = |eight: &[u64]| {
            std::array::from_fn(|set| {
                eight.iter().enumerate().map(|(disc, power)| (set as u64 >> disc & 1) * power).sum()
            })
        };
        HanoiKeys {
            pairs: hanoi.peg_pairs().into_iter().map(|(a, b)| (a.into(), b.into())).collect(),
            placements: (0..base.pow(discs_at_once as u32)).map(placement).collect(),
            values: powers[..discs].chunks(8).map(sums).collect(),
            start: start.pegs.iter().zip(&powers).map(|(&peg, power)| u64::from(peg) * power).sum(),
            hanoi,
            powers,
            free,
            discs_at_once,
        }
    }

    #[inline(always)]
    pub(super) fn stacks(&self, mut key: u64) -> Stacks {
        let (mut stacks, count) = ([0; MAX_PEGS], self.placements.len() as u64);
        for first in (0..self.hanoi.discs).step_by(self.discs_at_once) {
            let some = &self.placements[(key % count) as usize];
            (0..MAX_PEGS).for_each(|peg| stacks[peg] |= u64::from(some[peg]) << first);
            key /= count;
        }
        stacks[0] &= (1 << self.hanoi.discs) - 1;
        stacks
    }

    /// The place value of a disc.
    #[inline(always)]
    pub(super) fn power(&self, disc: usize) -> u64 {
        self.powers[disc]
    }

    /// The key that stands for a state.
    pub(super) fn class_of(&self, state: u64) -> u64 {
        self.reordered(state, &self.stacks(state))
    }

    /// The sum of the place values of some of the smallest so many discs.
    #[inline(always)]
    pub(super) fn value(&self, discs: u64, among: usize) -> u64 {
        self.values[..among.div_ceil(8)]
            .iter()
            .enumerate()
            .map(|(byte, sums)| sums[(discs >> (8 * byte)) as usize & 0xff])
            .sum()
    }

    /// Puts the free pegs of a key back in order.
    #[inline(always)]
    fn reordered(&self, mut key: u64, stacks: &Stacks) -> u64 {
        for &peg in self.free.iter().filter(|&&peg| stacks[peg % MAX_PEGS] != 0) {
            let own = stacks[peg % MAX_PEGS];
            let place = self.free
                [self.free.iter().filter(|&&other| stacks[other % MAX_PEGS] > own).count()];
            if place != peg {
                key = key.wrapping_add(
                    (place as u64)
                        .wrapping_sub(peg as u64)
                        .wrapping_mul(self.value(own, self.hanoi.discs)),
                );
            }
        }
        key
    }

    /// Visits the key that each move leads to. Unless `is_exhaustive`, it tries only one of the free
    /// pegs that are empty.
    #[inline(always)]
    pub(super) fn each_move(&self, key: u64, is_exhaustive: bool, mut visit: impl FnMut(u64)) {
        let stacks = self.stacks(key);
        let tops = stacks.map(u64::trailing_zeros);
        let first_empty = self.free.iter().position(|&peg| stacks[peg % MAX_PEGS] == 0);
        let spare = &self.free
            [first_empty.filter(|_| !is_exhaustive).map_or(self.free.len(), |first| first + 1)..];
        let skipped = spare.iter().fold(0_u32, |pegs, peg| pegs | 1 << peg);
        for &(a, b) in &self.pairs {
            let (a, b) = (a % MAX_PEGS, b % MAX_PEGS);
            let (from, to) = std::hint::select_unpredictable(tops[a] < tops[b], (a, b), (b, a));
            if stacks[from] == 0
                || skipped >> to & 1 == 1
                || !self.hanoi.allows(from as u8, to as u8)
            {
                continue;
            }
            let (disc, power) = (1 << tops[from], self.powers[tops[from] as usize]);
            let next = key - from as u64 * power + to as u64 * power;
            // Only a move from or to the bottom of a peg can change the order.
            if self.free.is_empty() || (stacks[from] != disc && stacks[to] != 0) {
                visit(next);
            } else {
                let mut moved = stacks;
                (moved[from], moved[to]) = (stacks[from] ^ disc, stacks[to] ^ disc);
                visit(self.reordered(next, &moved));
            }
        }
    }

    /// The states that a key stands for.
    pub(super) fn class_size(&self, stacks: &Stacks) -> u64 {
        let used = self.free.iter().filter(|&&peg| stacks[peg] != 0).count();
        (1..=self.free.len() as u64).rev().take(used).product()
    }
}

impl Hanoi {
    /// Whether the rules treat a peg as they do the others of which this holds.
    pub(super) fn is_interchangeable(&self, peg: u8) -> bool {
        self.rules == Rules::Classic || (self.rules == Rules::Star && peg != 0)
    }
}

impl KeySpace for HanoiKeys {
    fn key_bits(&self) -> usize {
        64 - (self.powers[self.hanoi.discs] - 1).leading_zeros() as usize
    }

    fn starts(&self) -> Vec<u64> {
        vec![self.start]
    }

    fn expand(&self, keys: &[u64], successors: &mut Vec<u64>) -> Result<(), Refusal> {
        keys.iter().for_each(|&key| self.each_move(key, false, |next| successors.push(next)));
        Ok(())
    }

    fn is_undirected(&self) -> bool {
        self.hanoi == self.hanoi.reversed()
    }

    fn symmetries(&self) -> u64 {
        (1..=self.free.len() as u64).product()
    }

    fn weigh(&self, keys: &[u64]) -> u64 {
        keys.iter().map(|&key| self.class_size(&self.stacks(key))).sum()
    }

    fn layout(&self) -> u64 {
        self.free.iter().fold(0, |pegs, peg| pegs | 256 << peg)
    }
}
