//! Numbers the placements of some discs up to a relabelling of the *free* pegs: those that the
//! rules treat alike and that the start leaves empty.
//!
//! The representative of a class uses the free pegs in order, reading from the largest disc. Such
//! strings are counted by one small table, which ranks and unranks them in a single pass.

use super::puzzle::{Hanoi, MAX_PEGS, Position};

/// The new name of each peg.
pub(super) type Relabelling = [u8; MAX_PEGS];

pub(super) const IDENTITY: Relabelling = [0, 1, 2, 3, 4, 5, 6, 7];

pub(super) struct PegClasses {
    /// The fixed pegs and then the free ones. An index into this is a *symbol*.
    pegs: Vec<u8>,
    fixed: usize,
    /// `completions[d][s]`: the ways to place `d` more discs when `s` symbols are in use.
    completions: Vec<[u64; MAX_PEGS + 1]>,
}

impl PegClasses {
    pub(super) fn new(hanoi: Hanoi, start: &Position, discs: usize, use_symmetry: bool) -> Self {
        let is_free =
            |peg: &u8| use_symmetry && hanoi.is_interchangeable(*peg) && !start.pegs.contains(peg);
        let (free, mut pegs): (Vec<u8>, Vec<u8>) = (0..hanoi.pegs).partition(is_free);
        let fixed = pegs.len();
        pegs.extend(free);
        let mut completions = vec![[1_u64; MAX_PEGS + 1]];
        for placed in 0..discs {
            let fewer = completions[placed];
            completions.push(std::array::from_fn(|in_use| match in_use.cmp(&pegs.len()) {
                std::cmp::Ordering::Less => in_use as u64 * fewer[in_use] + fewer[in_use + 1],
                std::cmp::Ordering::Equal => in_use as u64 * fewer[in_use],
                std::cmp::Ordering::Greater => 0,
            }));
        }
        PegClasses { pegs, fixed, completions }
    }

    pub(super) fn discs(&self) -> usize {
        self.completions.len() - 1
    }

    pub(super) fn count(&self) -> u64 {
        self.completions[self.discs()][self.fixed]
    }

    /// The class of a placement, smallest disc first, and how to relabel it to the representative.
    pub(super) fn rank(&self, placement: &[u8]) -> (u64, Relabelling) {
        const UNUSED: u8 = u8::MAX;
        let mut symbols = [UNUSED; MAX_PEGS];
        (0..self.fixed).for_each(|symbol| symbols[usize::from(self.pegs[symbol])] = symbol as u8);
        let (mut rank, mut in_use) = (0, self.fixed);
        for (&peg, completions) in placement.iter().zip(&self.completions).rev() {
            let symbol = &mut symbols[usize::from(peg)];
            *symbol = (*symbol).min(in_use as u8);
            rank += u64::from(*symbol) * completions[in_use];
            in_use = in_use.max(usize::from(*symbol) + 1);
        }
        let mut relabelling = IDENTITY;
        for peg in self.pegs[self.fixed..].iter().map(|&peg| usize::from(peg)) {
            if symbols[peg] == UNUSED {
                symbols[peg] = in_use as u8;
                in_use += 1;
            }
            relabelling[peg] = self.pegs[usize::from(symbols[peg])];
        }
        (rank, relabelling)
    }

    /// What some discs of a representative add to its rank, and the symbols that are then in use.
    /// `symbols` are those of disc `first` and of the next larger ones.
    pub(super) fn advance(
        &self,
        first: usize,
        in_use: usize,
        symbols: impl DoubleEndedIterator<Item = usize> + ExactSizeIterator,
    ) -> (u64, usize) {
        symbols.zip(&self.completions[first..]).rev().fold(
            (0, in_use),
            |(rank, in_use), (symbol, completions)| {
                (rank + symbol as u64 * completions[in_use], in_use.max(symbol + 1))
            },
        )
    }

    /// Writes the representative of a class into `placement`, and returns the size of the class.
    pub(super) fn unrank(&self, mut rank: u64, placement: &mut [u8]) -> u16 {
        let (mut in_use, mut size) = (self.fixed, 1);
        for (peg, completions) in placement.iter_mut().zip(&self.completions).rev() {
            let symbol = (rank / completions[in_use]).min(in_use as u64);
            rank -= symbol * completions[in_use];
            *peg = self.pegs[symbol as usize];
            if symbol as usize == in_use {
                size *= (self.pegs.len() - in_use) as u16;
                in_use += 1;
            }
        }
        size
    }
}
