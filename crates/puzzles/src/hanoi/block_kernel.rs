//! The layout of a Hanoi block, and the moves of the small discs inside it.
//!
//! ```text
//! state = [ outer discs ][ middle discs ][ smallest discs ]
//!              block           word            bit
//! ```
//!
//! A disc moves between two pegs only when every smaller disc is on neither. So a move of one of
//! the smallest discs is a masked shift of each word, a move of a middle disc is a masked OR of
//! one word into another, and a move of an outer disc is a masked OR from another block.

use std::collections::BTreeMap;

use antipode_groups::simd::Vector;

use super::peg_classes::Relabelling;
use super::puzzle::Hanoi;

/// The words of zeros around a copy of a block, so that any four words near it can be loaded.
pub(super) const MARGIN: usize = 4;

/// Larger blocks stay live for more layers; smaller ones spend more on finding their neighbours.
/// On three pegs each disc doubles the layers, so the balance comes sooner.
fn middle_discs(pegs: usize) -> u32 {
    if pegs == 3 { 3 } else { 256_usize.ilog(pegs) }
}

/// The bits that move up and down a word by one distance.
struct Shift {
    bits: u32,
    up: [u64; 4],
    down: [u64; 4],
}

/// Four words of the padded copy that are masked into one vector of the block.
struct Transfer {
    source: usize,
    mask: [u64; 4],
}

/// The states of a block that leave two pegs clear: the same bits in each of some words.
pub(super) struct ClearStates {
    pub(super) words: Vec<usize>,
    pub(super) bits: u64,
}

/// Where each word and each bit of a block goes when the pegs are relabelled.
pub(super) struct Reordering {
    pub(super) words: Vec<usize>,
    pub(super) bits: [u8; 64],
}

pub(super) struct BlockLayout {
    pegs: usize,
    bit_discs: u32,
    word_discs: u32,
    shifts: Vec<Shift>,
    /// For each vector of the block, what the middle discs bring into it.
    transfers: Vec<Vec<Transfer>>,
}

impl BlockLayout {
    pub(super) fn new(hanoi: Hanoi) -> Self {
        let pegs = hanoi.pegs();
        let bit_discs = 64_usize.ilog(pegs).min(hanoi.discs as u32);
        let word_discs = middle_discs(pegs).min(hanoi.discs as u32 - bit_discs);
        let mut layout =
            BlockLayout { pegs, bit_discs, word_discs, shifts: vec![], transfers: vec![] };

        let mut shifts: BTreeMap<usize, [u64; 2]> = BTreeMap::new();
        for (from, to, _) in layout.moves(hanoi, bit_discs) {
            shifts.entry(from.abs_diff(to)).or_default()[usize::from(to < from)] |= 1 << from;
        }
        let shift = |(bits, [up, down]): (usize, [u64; 2])| Shift {
            bits: bits as u32,
            up: [up; 4],
            down: [down; 4],
        };
        layout.shifts = shifts.into_iter().map(shift).collect();

        let mut transfers = vec![BTreeMap::<usize, [u64; 4]>::new(); layout.words() / 4];
        for (from, to, pair) in layout.moves(hanoi, word_discs) {
            let source = MARGIN + from - to % 4;
            transfers[to / 4].entry(source).or_default()[to % 4] = layout.leaving_clear(pair).bits;
        }
        let transfer = |(source, mask)| Transfer { source, mask };
        layout.transfers =
            transfers.into_iter().map(|into| into.into_iter().map(transfer).collect()).collect();
        layout
    }

    pub(super) fn inner_discs(&self) -> usize {
        (self.bit_discs + self.word_discs) as usize
    }

    pub(super) fn states_per_word(&self) -> usize {
        self.pegs.pow(self.bit_discs)
    }

    pub(super) fn states(&self) -> usize {
        self.pegs.pow(self.inner_discs() as u32)
    }

    /// The words in a block: a whole number of vectors.
    pub(super) fn words(&self) -> usize {
        self.pegs.pow(self.word_discs).next_multiple_of(4)
    }

    /// The pegs of `discs` discs in the placement numbered `index`, the smallest first.
    fn digits(&self, index: usize, discs: u32) -> impl DoubleEndedIterator<Item = u8> {
        (0..discs).map(move |disc| (index / self.pegs.pow(disc) % self.pegs) as u8)
    }

    /// Every legal move among `discs` discs, as two placements and the pegs used.
    fn moves(&self, hanoi: Hanoi, discs: u32) -> Vec<(usize, usize, (u8, u8))> {
        let mut moves = Vec::new();
        for placement in 0..self.pegs.pow(discs) {
            let mut covered = 0_u8;
            for (disc, from) in self.digits(placement, discs).enumerate() {
                let power = self.pegs.pow(disc as u32);
                for to in (0..hanoi.pegs).filter(|&to| hanoi.allows(from, to)) {
                    if covered & (1 << from | 1 << to) == 0 {
                        let next = placement + usize::from(to) * power - usize::from(from) * power;
                        moves.push((placement, next, (from, to)));
                    }
                }
                covered |= 1 << from;
            }
        }
        moves
    }

    pub(super) fn leaving_clear(&self, (a, b): (u8, u8)) -> ClearStates {
        let clear = |discs: u32| {
            let avoids = move |&i: &usize| self.digits(i, discs).all(|peg| peg != a && peg != b);
            (0..self.pegs.pow(discs)).filter(avoids)
        };
        let bits = clear(self.bit_discs).map(|bit| 1 << bit).sum();
        ClearStates { words: clear(self.word_discs).collect(), bits }
    }

    pub(super) fn reordering(&self, relabelling: &Relabelling) -> Reordering {
        let image = |index: usize, discs: u32| {
            let renamed = self.digits(index, discs).map(|peg| relabelling[usize::from(peg)]);
            renamed.rev().fold(0, |image, peg| image * self.pegs + usize::from(peg))
        };
        Reordering {
            words: (0..self.pegs.pow(self.word_discs)).map(|i| image(i, self.word_discs)).collect(),
            bits: std::array::from_fn(|bit| image(bit, self.bit_discs) as u8),
        }
    }

    /// Overwrites `after` with the states of `before` and all that one inner move reaches, or with
    /// `KEEPS` adds them.
    #[inline(always)]
    pub(super) fn move_inner_discs<V: Vector, const KEEPS: bool>(
        &self,
        before: &[u64],
        after: &mut [u64],
        padded: &mut [u64],
    ) {
        padded[MARGIN..][..before.len()].copy_from_slice(before);
        let full = V::splat(u64::MAX >> (64 - self.states_per_word()));
        let vectors = before.as_chunks::<4>().0.iter().zip(after.as_chunks_mut::<4>().0);
        for ((before, after), transfers) in vectors.zip(&self.transfers) {
            let old = V::from_words(*before);
            let mut new = old;
            if !(old ^ full).is_zero() {
                if !old.is_zero() {
                    for shift in &self.shifts {
                        let up = (old & V::from_words(shift.up)).shift_up(shift.bits);
                        let down = (old & V::from_words(shift.down)).shift_down(shift.bits);
                        new = new | (up | down);
                    }
                }
                for transfer in transfers {
                    new = new | (V::load(padded, transfer.source) & V::from_words(transfer.mask));
                }
            }
            *after = if KEEPS { new | V::from_words(*after) } else { new }.words();
        }
    }
}
