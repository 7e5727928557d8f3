//! The border clusters, and the representative of each class of them.
//!
//! Only eight symmetries need trying. Once the transposition and the swaps of the two outer pairs
//! are chosen, the corners say which way up to hold the puzzle, each inner pair touches a single
//! border cluster and is best swapped or not by itself, and the order of the pairs is a sort.

use super::cluster::{BORDER, INNER};
use super::lines::{COLUMNS, Line, MAX_PAIRS, ROWS};

/// The states of the corner cluster and of the clusters along the edges.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Border {
    pub(super) corners: u8,
    /// `edges[direction][pair - 1]`: where that pair of lines meets the outer pair of the other
    /// direction. Zero for pairs that the puzzle lacks.
    pub(super) edges: [[u8; MAX_PAIRS - 1]; 2],
}

/// Done in this order: transpose, swap lines and turn over, reorder the inner pairs.
#[derive(Clone, Copy, Default)]
pub(super) struct BorderSymmetry {
    pub(super) transposed: bool,
    /// `swapped[direction][pair]`
    pub(super) swapped: [[bool; MAX_PAIRS]; 2],
    /// XORed into cell numbers: 1 flips every row, 2 every column.
    pub(super) turn: u8,
    /// `places[direction][pair - 1]`: the pair that an inner pair becomes.
    places: [[u8; MAX_PAIRS - 1]; 2],
}

impl BorderSymmetry {
    /// What the swaps XOR into the cell numbers of a cluster.
    fn swap(&self, pairs: [usize; 2]) -> usize {
        2 * usize::from(self.swapped[ROWS][pairs[ROWS]])
            + usize::from(self.swapped[COLUMNS][pairs[COLUMNS]])
    }

    /// Whether the first inner pair of a direction changes its place.
    pub(super) fn reorders(&self, direction: usize) -> bool {
        self.places[direction][0] > 1
    }

    /// Where a flip and then this symmetry take an inner cluster, and each of its states.
    #[inline]
    pub(super) fn after_flip(&self, line: Line, mut at: [usize; 2]) -> ([usize; 2], [u8; 6]) {
        let (cluster, mut states) = (&*INNER, [0, 1, 2, 3, 4, 5]);
        let mut apply = |table: &[u8; 24]| states = states.map(|state| table[usize::from(state)]);
        match line {
            Line::Paired { direction, pair, side } if at[direction] == pair => {
                apply(&cluster.flip[direction][side])
            }
            _ => {}
        }
        if self.transposed {
            apply(&cluster.transpose);
            at.reverse();
        }
        apply(&cluster.mirror[self.swap(at)][usize::from(self.turn)]);
        ([ROWS, COLUMNS].map(|direction| self.places[direction][at[direction] - 1].into()), states)
    }
}

impl Border {
    /// The state of the cluster on a pair of lines and the outer pair of the other direction.
    pub(super) fn along(&self, direction: usize, pair: usize) -> u8 {
        pair.checked_sub(1).map_or(self.corners, |inner| self.edges[direction][inner])
    }

    pub(super) fn flipped(mut self, line: Line, pairs: usize) -> Self {
        let Line::Paired { direction, pair, side } = line else { return self };
        let flip = |state: &mut u8| *state = BORDER.flip[direction][side][usize::from(*state)];
        if pair > 0 {
            flip(&mut self.edges[direction][pair - 1]);
        } else {
            flip(&mut self.corners);
            self.edges[1 - direction][..pairs - 1].iter_mut().for_each(flip);
        }
        self
    }

    fn transposed(self) -> Self {
        let transpose = |state: u8| BORDER.transpose[usize::from(state)];
        let [rows, columns] = self.edges.map(|states| states.map(transpose));
        Border { corners: transpose(self.corners), edges: [columns, rows] }
    }

    /// The representative of this border's class, a symmetry that leads there, and how many do.
    pub(super) fn canonical(self, pairs: usize) -> (Border, BorderSymmetry, u64) {
        let mut best = (Border { corners: u8::MAX, ..self }, BorderSymmetry::default(), 0);
        for (border, transposed) in [(self, false), (self.transposed(), true)] {
            for outer_swap in 0..4 {
                let found = border.least_with(transposed, outer_swap, pairs);
                match found.0.cmp(&best.0) {
                    std::cmp::Ordering::Less => best = found,
                    std::cmp::Ordering::Equal => best.2 += found.2,
                    std::cmp::Ordering::Greater => {}
                }
            }
        }
        best
    }

    #[inline]
    fn least_with(
        mut self,
        transposed: bool,
        outer_swap: usize,
        pairs: usize,
    ) -> (Border, BorderSymmetry, u64) {
        let mirror = &BORDER.mirror;
        let upright = |turn: usize| mirror[outer_swap][turn][usize::from(self.corners)];
        let turn = (0..4).min_by_key(|&turn| upright(turn)).expect("there are four");
        self.corners = upright(turn);
        let mut symmetry =
            BorderSymmetry { transposed, turn: turn as u8, ..BorderSymmetry::default() };
        let mut ways = 1;
        for (direction, own_bit) in [(ROWS, 2), (COLUMNS, 1)] {
            symmetry.swapped[direction][0] = outer_swap & own_bit != 0;
            let edges = &mut self.edges[direction];
            for (inner, state) in edges[..pairs - 1].iter_mut().enumerate() {
                let [kept, swapped] = [outer_swap & !own_bit, outer_swap | own_bit]
                    .map(|swap| mirror[swap][turn][usize::from(*state)]);
                *state = kept.min(swapped);
                symmetry.swapped[direction][inner + 1] = swapped < kept;
                ways <<= u32::from(swapped == kept);
            }
            let places = &mut symmetry.places[direction];
            *places = [1, 2, 3];
            for (a, b) in [(0, 1), (0, 2), (1, 2)].into_iter().filter(|&(_, b)| b + 1 < pairs) {
                let is_after = u8::from(edges[a] > edges[b]);
                (places[a], places[b]) = (places[a] + is_after, places[b] - is_after);
            }
            let unsorted = *edges;
            for (inner, &state) in unsorted[..pairs - 1].iter().enumerate() {
                edges[usize::from(places[inner]) - 1] = state;
                ways *= unsorted[..=inner].iter().filter(|&&other| other == state).count() as u64;
            }
        }
        (self, symmetry, ways)
    }
}

/// The number of symmetries, apart from turning over: positions are counted up to that anyway.
pub(super) fn symmetry_count(pairs: usize) -> u64 {
    let orders: u64 = (1..pairs as u64).product();
    2 * (1 << (2 * pairs)) * orders * orders
}
