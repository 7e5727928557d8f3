//! Each cluster that has an important cubie, as a finite automaton over the flips that touch it.

use std::collections::HashMap;
use std::rc::Rc;

use antipode_puzzles::cuboid::geometry::{Point, Rotation};
use antipode_puzzles::groups::Interner;
use antipode_search::{Budget, Stop};

use super::mask::IGNORED;
use crate::flat_shape::{COLUMN, Flat, ROW};

/// How often each of the two lines of a pair is flipped, in two bits each: never, once, an even
/// number of times, or an odd number from three up. Each value is the least count that it stands for.
pub(super) type FlipTally = usize;
pub(super) const TALLIES: usize = 16;

pub(super) fn least_flips(tally: FlipTally) -> usize {
    tally % 4 + tally / 4
}

/// Whether a tally also stands for larger counts.
pub(super) fn is_open(tally: FlipTally) -> bool {
    tally & 0b1010 != 0
}

#[derive(PartialEq)]
pub(super) struct Automaton {
    /// The state after a flip, by state, kind of line and side. State 0 is the start.
    pub next: Vec<[[usize; 2]; 2]>,
    pub is_solved: Vec<bool>,
    /// Whether some order of flips solves it, by the tallies of its columns and of its rows.
    pub allows: [[bool; TALLIES]; TALLIES],
}

impl Automaton {
    fn new(
        flat: Flat,
        pairs: [usize; 2],
        stickers: &[Point],
        start: &[u8],
        goal: Rotation,
    ) -> Self {
        let flip =
            |(kind, side)| flat.flip(kind, pairs[kind], side).permutation(flat.shape, stickers);
        let flips = [(COLUMN, 0), (COLUMN, 1), (ROW, 0), (ROW, 1)].map(flip);
        let (mut states, mut next) = (Interner::new(start.len()), Vec::new());
        states.intern(start);
        while next.len() < states.len() {
            let mut images = Vec::new();
            states.expand(next.len(), &flips, |image| images.push(image));
            next.push([[images[0], images[1]], [images[2], images[3]]]);
        }
        let suits = |(&label, &sticker): (&u8, &Point)| {
            label == IGNORED || usize::from(label) == goal.face(flat.shape.face(sticker))
        };
        let is_solved: Vec<bool> =
            (0..states.len()).map(|i| states.get(i).iter().zip(stickers).all(suits)).collect();

        let mut allows = [[false; TALLIES]; TALLIES];
        let mut is_seen = vec![allows; states.len()];
        let mut pending = vec![(0, [0, 0])];
        while let Some((state, tallies @ [columns, rows])) = pending.pop() {
            if !std::mem::replace(&mut is_seen[state][columns][rows], true) {
                allows[columns][rows] |= is_solved[state];
                for (kind, side) in [(COLUMN, 0), (COLUMN, 1), (ROW, 0), (ROW, 1)] {
                    let (mut tallies, unit) = (tallies, 1 << (2 * side));
                    let is_full = tallies[kind] / unit % 4 == 3;
                    tallies[kind] =
                        if is_full { tallies[kind] - unit } else { tallies[kind] + unit };
                    pending.push((next[state][kind][side], tallies));
                }
            }
        }
        Automaton { next, is_solved, allows }
    }
}

/// A masked position and one way up for it to end. A middle line counts as a pair, with itself.
pub(super) struct MaskedProblem {
    pub flat: Flat,
    /// The pairs of lines that touch an important cubie, as kind and number; rows come first.
    pub pairs: Vec<(usize, usize)>,
    /// For each cluster, its columns and its rows as places in `pairs`, and its automaton.
    pub clusters: Vec<([usize; 2], Rc<Automaton>)>,
}

impl MaskedProblem {
    /// One problem for each way up that the important cubies can tell apart.
    pub fn for_each_goal(flat: Flat, labels: &[u8], budget: &Budget) -> Result<Vec<Self>, Stop> {
        let [by_column, by_row] = flat.axes.map(|axis| Rotation::about(axis, 2));
        let mut problems: Vec<MaskedProblem> = Vec::new();
        for goal in [Rotation::IDENTITY, by_column, by_row, by_column.then(by_row)] {
            let problem = MaskedProblem::new(flat, labels, goal, budget)?;
            if problems.iter().all(|other| other.clusters != problem.clusters) {
                problems.push(problem);
            }
        }
        Ok(problems)
    }

    fn new(flat: Flat, labels: &[u8], goal: Rotation, budget: &Budget) -> Result<Self, Stop> {
        let (mut clusters, mut automata) = (Vec::new(), HashMap::new());
        for x in 0..flat.sizes[COLUMN].div_ceil(2) {
            budget.check()?;
            budget.check_memory(8 * Self::BYTES_PER_CLUSTER * clusters.len() as u64)?;
            for y in 0..flat.sizes[ROW].div_ceil(2) {
                let mut cubies: Vec<Point> = (0..4).map(|cell| flat.cell([x, y], cell)).collect();
                cubies.sort_unstable();
                cubies.dedup();
                let stickers: Vec<Point> =
                    cubies.iter().flat_map(|&c| flat.shape.stickers_of(c)).collect();
                let start: Vec<u8> =
                    stickers.iter().map(|&p| labels[flat.shape.index(p)]).collect();
                if start.iter().any(|&label| label != IGNORED) {
                    // Clusters differ only in lying on the border or on a middle line.
                    let kind = (x == 0, y == 0, cubies[0].map(|coordinate| coordinate == 0));
                    let build = || Rc::new(Automaton::new(flat, [x, y], &stickers, &start, goal));
                    let automaton = automata.entry((kind, start.clone())).or_insert_with(build);
                    clusters.push(([x, y], automaton.clone()));
                }
            }
        }
        let key = |&(kind, pair): &(usize, usize)| (kind != ROW, pair);
        let mut pairs: Vec<_> =
            clusters.iter().flat_map(|([x, y], _)| [(COLUMN, *x), (ROW, *y)]).collect();
        pairs.sort_unstable_by_key(key);
        pairs.dedup();
        pairs.shrink_to_fit();
        for (lines, _) in &mut clusters {
            *lines = [COLUMN, ROW].map(|k| pairs.partition_point(|p| key(p) < key(&(k, lines[k]))));
        }
        Ok(MaskedProblem { flat, pairs, clusters })
    }

    const BYTES_PER_CLUSTER: u64 = 48;

    pub fn bytes(&self) -> u64 {
        Self::BYTES_PER_CLUSTER * self.clusters.len() as u64
    }

    /// Whether a pair is a middle line, which has only side 0.
    pub fn is_middle(&self, pair: usize) -> bool {
        let (kind, number) = self.pairs[pair];
        2 * number + 1 == self.flat.sizes[kind]
    }
}
