//! The column tour, which solves the inner clusters of k pairs of columns at once.
//!
//! The columns of a group are flipped in a fixed order, each an even number of times. Each pair of
//! rows chooses when in that tour to flip its two rows, also evenly, so that its k clusters end
//! solved. Rows do not affect one another, and their flips cancel outside the group. One backward
//! dynamic programme gives the fewest flips for all 6^k cases, and keeps a byte for each case and
//! stop of the tour.

use antipode_puzzles::groups::seeded;
use antipode_search::{Budget, Stop};
use rand::seq::SliceRandom;
use rand::{Rng, RngExt};

use super::commutators::{SOLVED_INNER, UNSOLVED_INNER};
use super::parity::EvenPosition;
use crate::flat_shape::{COLUMN, Homes, ROW, flipped};
use crate::slices::Word;

/// A cost that stands for "no way", and leaves two bits of a byte free.
const IMPOSSIBLE: u8 = 60;

/// A cluster's state as a digit in base 6, with 0 for solved.
fn digit(homes: Homes) -> usize {
    UNSOLVED_INNER.iter().position(|&other| other == homes).map_or(0, |index| index + 1)
}

/// The digit that a flip makes of each digit.
fn digit_images(kind: usize, side: usize) -> [usize; 6] {
    let homes = |digit: usize| digit.checked_sub(1).map_or(SOLVED_INNER, |i| UNSOLVED_INNER[i]);
    std::array::from_fn(|before| digit(flipped(homes(before), kind, side)))
}

struct Tour {
    /// The flips of columns, as place in the group and side.
    stops: Vec<(usize, usize)>,
    /// The case that each set of the two rows makes of each case.
    after_rows: Vec<[u32; 4]>,
    /// Before each stop and after the last, for each case: the set of rows to flip, in two bits for
    /// each set of rows that have been flipped an odd number of times.
    choices: Vec<Vec<u8>>,
}

/// The rounds of a tour, each of which flips one column of every pair. More rows repay a longer
/// tour, in which each needs fewer flips.
fn rounds(width: usize, rows: usize) -> usize {
    if width == 1 { 2 } else { 2 * (2.2 + 0.33 * (rows.min(4096) as f64).sqrt()) as usize }
}

fn bytes(width: usize, rounds: usize) -> u64 {
    6_u64.pow(width as u32) * (width * rounds + 25) as u64
}

impl Tour {
    /// A tour that solves every case.
    fn new(width: usize, rows: usize, budget: &Budget) -> Result<Self, Stop> {
        let (mut random, mut attempts) = (seeded(0), 0);
        loop {
            let rounds = rounds(width, rows) + attempts / 2 * 2;
            budget.check_memory(bytes(width, rounds))?;
            let stops = random_stops(width, rounds, &mut random);
            if let Some(tour) = Tour::plan(width, stops, budget)? {
                return Ok(tour);
            }
            attempts += 1;
        }
    }

    fn plan(
        width: usize,
        stops: Vec<(usize, usize)>,
        budget: &Budget,
    ) -> Result<Option<Self>, Stop> {
        let [near, far] = [0, 1].map(|side| digit_images(ROW, side));
        let mut after_rows = vec![[0_u32; 4]];
        for _ in 0..width {
            let extend = |high: [u32; 4], d: usize| {
                let low = [d, near[d], far[d], far[near[d]]];
                std::array::from_fn(|rows| 6 * high[rows] + low[rows] as u32)
            };
            after_rows =
                after_rows.iter().flat_map(|&h| (0..6).map(move |d| extend(h, d))).collect();
        }
        let mut later = vec![[IMPOSSIBLE; 4]; after_rows.len()];
        later[0][0] = 0;
        let (mut costs, mut choices) = (later.clone(), Vec::new());
        for stop in stops.iter().rev().map(Some).chain([None]) {
            budget.report(choices.len() as u64, Some(stops.len() as u64), "stops planned", None);
            budget.check()?;
            let choose = |(cost, after): (&mut [u8; 4], &[u32; 4])| {
                let mut best = [IMPOSSIBLE << 2; 4];
                for (rows, flips) in [0, 1, 1, 2].into_iter().enumerate() {
                    let rest = later[after[rows] as usize];
                    for odd in 0..4 {
                        best[odd] = best[odd].min((rest[odd ^ rows] + flips) << 2 | rows as u8);
                    }
                }
                *cost = best.map(|best| best >> 2);
                (0..4).fold(0, |choice, odd| choice | (best[odd] & 3) << (2 * odd))
            };
            choices.push(costs.iter_mut().zip(&after_rows).map(choose).collect());
            let Some(&(place, side)) = stop else { break };
            let (unit, images) = (6_usize.pow(place as u32), digit_images(COLUMN, side));
            for (later, costs) in later.chunks_mut(6 * unit).zip(costs.chunks(6 * unit)) {
                for (later, image) in later.chunks_mut(unit).zip(images) {
                    later.copy_from_slice(&costs[image * unit..][..unit]);
                }
            }
        }
        choices.reverse();
        let solves_all = costs.iter().all(|cost| cost[0] < IMPOSSIBLE);
        Ok(solves_all.then_some(Tour { stops, after_rows, choices }))
    }

    /// The words for the groups that start at the given pairs of columns. They advance together, so
    /// that each table of choices is read while it is in the cache.
    fn follow(
        &self,
        even: &EvenPosition,
        firsts: &[usize],
        width: usize,
        budget: &Budget,
    ) -> Result<Vec<Word>, Stop> {
        let flat = even.flat;
        let mut groups: Vec<Vec<(u32, u8)>> = Vec::new();
        for &first in firsts {
            budget.check()?;
            let digits = |y| (first..first + width).rev().map(move |x| digit(even.homes([x, y])));
            let case = |y| digits(y).fold(0, |case, digit| 6 * case + digit as u32);
            groups.push((1..flat.pairs(ROW)).map(|y| (case(y), 0)).collect());
        }
        let mut words = vec![Vec::new(); firsts.len()];
        for (time, choices) in self.choices.iter().enumerate() {
            budget.report(time as u64, Some(self.stops.len() as u64), "stops made", None);
            budget.check()?;
            for ((group, word), first) in groups.iter_mut().zip(&mut words).zip(firsts) {
                for ((case, odd), y) in group.iter_mut().zip(1..) {
                    let rows = choices[*case as usize] >> (2 * *odd) & 3;
                    if rows != 0 {
                        let sides = (0..2).filter(|side| rows >> side & 1 == 1);
                        word.extend(sides.map(|side| flat.flip(ROW, y, side)));
                        *case = self.after_rows[*case as usize][usize::from(rows)];
                        *odd ^= rows;
                    }
                }
                if let Some(&(place, side)) = self.stops.get(time) {
                    word.push(flat.flip(COLUMN, first + place, side));
                    let (unit, images) = (6_u32.pow(place as u32), digit_images(COLUMN, side));
                    for (case, _) in group {
                        let digit = *case / unit % 6;
                        *case = *case - digit * unit + images[digit as usize] as u32 * unit;
                    }
                }
            }
        }
        Ok(words)
    }
}

fn random_stops(width: usize, rounds: usize, random: &mut impl Rng) -> Vec<(usize, usize)> {
    let (mut stops, mut odd_sides) = (Vec::new(), vec![0; width]);
    let mut places: Vec<usize> = (0..width).collect();
    for round in 1..=rounds {
        places.shuffle(random);
        for &place in &places {
            let side = if round < rounds { random.random_range(0..2) } else { odd_sides[place] };
            odd_sides[place] ^= side;
            stops.push((place, side));
        }
    }
    stops
}

/// Solves the inner clusters, in groups as wide as the rows repay and the memory allows.
pub(super) fn solve(even: &EvenPosition, word: &mut Word, budget: &Budget) -> Result<(), Stop> {
    let [columns, rows] = [COLUMN, ROW].map(|kind| even.flat.pairs(kind) - 1);
    if rows == 0 {
        return Ok(());
    }
    let widest = (rows.ilog2() as usize + 2).min(7);
    let fits = |&width: &usize| bytes(width, rounds(width, rows) + 4) <= budget.memory();
    let width = (1..=widest).rev().find(fits).unwrap_or(1);
    let whole: Vec<usize> = (0..columns / width).map(|group| 1 + group * width).collect();
    let rest = columns % width;
    for (firsts, width) in [(whole, width), (vec![1 + columns - rest], rest)] {
        if width > 0 && !firsts.is_empty() {
            let tour = Tour::new(width, rows, budget)?;
            word.extend(tour.follow(even, &firsts, width, budget)?.into_iter().flatten());
        }
    }
    Ok(())
}
