//! Numbers the positions of Nim and of the token games, up to the order of the heaps.
//!
//! A position is a rising list in which no entry exceeds the same entry of the sorted start. Its
//! rank is a sum of one table entry for each place, so a move changes it by a few additions.

use smallvec::SmallVec;

use crate::error::{Error, within};
use crate::retrograde::{MAX_LENGTH, Ranked};

const MAX_POSITIONS: f64 = (1 << 27) as f64;
/// Several seconds' work.
const MAX_MOVES: f64 = 2e9;

/// How the tokens of the spiral game get in each other's way.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Track {
    /// Tokens may share a cell and jump, so the game is Nim.
    Nim,
    /// One token to a cell, the end cell 0 included.
    Welter,
    /// One token to a cell, and no jumping.
    SilverDollar,
}

impl Track {
    /// The least distance between two tokens.
    pub(super) fn gap(self) -> usize {
        usize::from(self != Track::Nim)
    }
}

pub(super) type Sorted = SmallVec<[usize; 8]>;

pub(super) struct HeapSpace {
    /// `below[place][size]` counts the ways to fill the places up to this one with less than
    /// `size` in it. The last entry of a row counts them all.
    below: Vec<Vec<u32>>,
    track: Track,
    misere: bool,
}

impl HeapSpace {
    pub(super) fn new(heaps: &[u64], track: Track, misere: bool) -> Result<Self, Error> {
        let counters: f64 = heaps.iter().map(|&heap| heap as f64).sum();
        within(counters, MAX_LENGTH.into(), "counters")?;
        let mut rows: Vec<Vec<f64>> = Vec::new();
        for top in sorted(heaps) {
            let ways = |size: usize| match rows.last() {
                Some(row) => row[(size + 1 - track.gap()).min(row.len() - 1)],
                None => 1.0,
            };
            let mut row = vec![0.0];
            (0..=top).for_each(|size| row.push(row[size] + ways(size)));
            rows.push(row);
        }
        let positions = rows.last().and_then(|row| row.last()).copied().unwrap_or(1.0);
        within(positions, MAX_POSITIONS, "positions")?;
        // The average position holds half the counters, and unranking it visits every heap.
        within(positions * (counters / 2.0 + 8.0 * heaps.len() as f64), MAX_MOVES, "moves")?;
        let below = rows.iter().map(|row| row.iter().map(|&ways| ways as u32).collect()).collect();
        Ok(HeapSpace { below, track, misere })
    }

    pub(super) fn rank(&self, heaps: &[u64]) -> u32 {
        self.below.iter().zip(sorted(heaps)).map(|(row, size)| row[size]).sum()
    }

    pub(super) fn unrank(&self, mut rank: u32) -> Sorted {
        let mut sizes = Sorted::from_elem(0, self.below.len());
        for (size, row) in sizes.iter_mut().zip(&self.below).rev() {
            *size = row.partition_point(|&ways| ways <= rank) - 1;
            rank -= row[*size];
        }
        sizes
    }
}

fn sorted(heaps: &[u64]) -> Sorted {
    let mut sizes: Sorted = heaps.iter().map(|&heap| heap as usize).collect();
    sizes.sort_unstable();
    sizes
}

impl Ranked for HeapSpace {
    fn positions(&self) -> u32 {
        self.below.last().and_then(|row| row.last()).copied().unwrap_or(1)
    }

    /// The smallest heap is left out, so that a run is all its sizes.
    fn layer(&self, rank: u32) -> u32 {
        self.unrank(rank)[1..].iter().sum::<usize>() as u32
    }

    #[inline]
    fn moves(&self, rank: u32, mut visit: impl FnMut(u32)) {
        let sizes = self.unrank(rank);
        for from in (0..sizes.len()).filter(|&from| sizes.get(from + 1) != Some(&sizes[from])) {
            let mut others = rank - self.below[from][sizes[from]];
            // The heap shrinks through the places below it, and each that it passes moves up one.
            for place in (0..=from).rev() {
                let floor = if place == 0 { 0 } else { sizes[place - 1] + self.track.gap() };
                self.below[place][floor..sizes[place]].iter().for_each(|ways| visit(others + ways));
                if place == 0 || self.track == Track::SilverDollar {
                    break;
                }
                let passed = sizes[place - 1];
                others = others + self.below[place][passed] - self.below[place - 1][passed];
            }
        }
    }

    fn wins_at_end(&self, _rank: u32) -> bool {
        self.misere
    }
}
