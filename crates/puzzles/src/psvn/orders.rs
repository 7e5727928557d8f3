//! Numbers the orders of different values by their Lehmer codes, for a search from several starts,
//! which the permutation kernel does not take.

use antipode_search::{Puzzle, Ranked};

use super::space::{Move, Psvn};
use crate::Arrangement;

/// With more, no machine has a bit for each order.
const MAX_PLACES: usize = 15;

pub(super) struct Orders<'a> {
    space: &'a Psvn,
    /// Every state's values, in rising order.
    values: Vec<u8>,
    /// For each move, the place that each place gets its value from.
    moves: Vec<[u8; MAX_PLACES]>,
}

impl<'a> Orders<'a> {
    /// If the rules only permute the places, and the starts all hold the same different values.
    pub(super) fn new(space: &'a Psvn, starts: &[Arrangement]) -> Option<Self> {
        let sorted = |state: &Arrangement| {
            let mut values = state.0.to_vec();
            values.sort_unstable();
            values
        };
        let values = sorted(starts.first()?);
        let is_fit = values.len() <= MAX_PLACES
            && values.is_sorted_by(|a, b| a < b)
            && starts.iter().all(|start| sorted(start) == values);
        let moves = space.0.shuffles.as_ref()?.moves().filter(|_| is_fit)?;
        let padded = |step: &[u16]| {
            std::array::from_fn(|place| step.get(place).map_or(0, |&from| from as u8))
        };
        Some(Orders { space, values, moves: moves.iter().map(|step| padded(step)).collect() })
    }

    #[inline]
    fn code(&self, index_at: impl Fn(usize) -> u8) -> u64 {
        // For each index, in four bits, how many unused ones are below it.
        let (mut code, mut below) = (0, 0xfedc_ba98_7654_3210_u64);
        for place in 0..self.values.len() {
            let shift = 4 * (index_at(place) % 16);
            code = code * (self.values.len() - place) as u64 + (below >> shift & 15);
            below -= 0x1111_1111_1111_1110 << shift;
        }
        code
    }

    #[inline]
    fn indices(&self, mut code: u64) -> [u8; 16] {
        let (mut indices, places) = ([0; 16], self.values.len());
        for place in (0..places).rev() {
            let radix = (places - place) as u64;
            let digit = (code % radix) as u8;
            indices.iter_mut().for_each(|later| *later += u8::from(*later >= digit));
            (indices[place], code) = (digit, code / radix);
        }
        indices
    }
}

impl Puzzle for Orders<'_> {
    type State = Arrangement;
    type Move = Move;

    fn successors(&self, state: &Arrangement, visit: impl FnMut(Move, Arrangement)) {
        self.space.successors(state, visit);
    }

    fn is_undirected(&self) -> bool {
        self.space.is_undirected()
    }
}

impl Ranked for Orders<'_> {
    fn rank_count(&self) -> u64 {
        (1..=self.values.len() as u64).product()
    }

    fn rank(&self, state: &Arrangement) -> u64 {
        self.code(|place| self.values.partition_point(|&value| value < state.0[place]) as u8)
    }

    fn unrank(&self, rank: u64) -> Arrangement {
        let indices = &self.indices(rank)[..self.values.len()];
        Arrangement::from_vec(antipode_groups::gathered(&self.values, indices))
    }

    fn successor_ranks(&self, rank: u64, mut visit: impl FnMut(u64)) {
        let indices = self.indices(rank);
        for step in &self.moves {
            visit(self.code(|place| indices[usize::from(step[place]) % 16]));
        }
    }
}
