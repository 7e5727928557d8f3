//! The relaxation that only counts flips: each pair of lines has one tally, and each cluster must
//! allow the tallies of its columns and its rows, though in an order of its own. Every solution
//! satisfies it, so it bounds the length, and the flips that a pair can have at a given length.

use std::ops::RangeInclusive;

use antipode_search::{Budget, Stop};

use super::automata::{FlipTally, MaskedProblem, TALLIES, is_open, least_flips};
use super::sat::{Lit, Sat};

pub(super) struct FlipCounts {
    sat: Sat,
    /// For each pair, a literal for each tally that it may have.
    tallies: Vec<[Lit; TALLIES]>,
    /// The sum of the least flips, in unary.
    total: Vec<Lit>,
    /// No solution is shorter. It is at most the `longest` that was asked about.
    pub least: u64,
}

impl FlipCounts {
    /// The relaxation for lengths below `longest`.
    pub fn new(problem: &MaskedProblem, longest: u64, budget: &Budget) -> Result<Self, Stop> {
        let mut sat = Sat::new(budget);
        let pairs = problem.pairs.len() as u64;
        sat.check_room(32 * problem.clusters.len() as u64 + 7 * pairs * longest.min(3 * pairs))?;
        let (mut tallies, mut flips) = (Vec::new(), Vec::new());
        for pair in 0..problem.pairs.len() {
            let choices: [Lit; TALLIES] = std::array::from_fn(|_| sat.variable());
            let more_than: Vec<Lit> =
                (0..least_flips(TALLIES - 1)).map(|_| sat.variable()).collect();
            sat.add(choices)?;
            for (tally, &choice) in choices.iter().enumerate() {
                choices[..tally].iter().try_for_each(|&other| sat.add([!choice, !other]))?;
                if problem.is_middle(pair) && tally >= 4 {
                    sat.add([!choice])?;
                }
                for (count, &more) in more_than.iter().enumerate() {
                    sat.add([!choice, if least_flips(tally) > count { more } else { !more }])?;
                }
            }
            for (count, &more) in more_than.iter().enumerate() {
                let fewer = (0..TALLIES).filter(|&tally| least_flips(tally) <= count);
                sat.add(fewer.map(|tally| choices[tally]).chain([more]))?;
            }
            tallies.push(choices);
            flips.push(more_than);
        }
        for ([columns, rows], automaton) in &problem.clusters {
            let (columns, rows) = (tallies[*columns], tallies[*rows]);
            for own in 0..TALLIES {
                let partners = (0..TALLIES).filter(|&other| automaton.allows[own][other]);
                sat.add(partners.map(|other| rows[other]).chain([!columns[own]]))?;
                let partners = (0..TALLIES).filter(|&other| automaton.allows[other][own]);
                sat.add(partners.map(|other| columns[other]).chain([!rows[own]]))?;
            }
        }
        let total = sat.sum(&flips, longest as usize)?;
        let mut counts = FlipCounts { sat, tallies, total, least: longest };
        while counts.least > 0 && counts.sat.is_satisfiable(&[counts.at_most(counts.least - 1)])? {
            counts.least = counts.model().into_iter().map(least_flips).sum::<usize>() as u64;
        }
        Ok(counts)
    }

    fn at_most(&self, length: u64) -> Lit {
        self.total.get(length as usize).map_or(self.sat.truth, |&more| !more)
    }

    fn model(&self) -> Vec<FlipTally> {
        let chosen = |choices: &[Lit; TALLIES]| choices.iter().position(|&c| self.sat.holds(c));
        self.tallies.iter().filter_map(chosen).collect()
    }

    /// How often each pair can be flipped in a solution of at most `length` moves, from `least` up.
    pub fn ranges(&mut self, length: u64) -> Result<Vec<RangeInclusive<usize>>, Stop> {
        // Flips beyond a tally's least come two at a time, out of the moves that are to spare.
        let spare = (length - self.least) as usize / 2 * 2;
        let most = |tally| least_flips(tally) + if is_open(tally) { spare } else { 0 };
        let mut ranges = vec![(usize::MAX, 0); self.tallies.len()];
        loop {
            // Ask for any tally outside the ranges so far, so that one refutation closes them all.
            let is_asked = self.sat.variable();
            let news = self.tallies.iter().zip(&ranges).flat_map(|(choices, range)| {
                let is_news =
                    |&tally: &FlipTally| least_flips(tally) < range.0 || most(tally) > range.1;
                (0..TALLIES).filter(is_news).map(|tally| choices[tally]).collect::<Vec<_>>()
            });
            self.sat.add(news.chain([!is_asked]))?;
            if !self.sat.is_satisfiable(&[self.at_most(length), is_asked])? {
                break;
            }
            for (range, tally) in ranges.iter_mut().zip(self.model()) {
                *range = (range.0.min(least_flips(tally)), range.1.max(most(tally)));
            }
        }
        Ok(ranges.into_iter().map(|(least, most)| least..=most.min(length as usize)).collect())
    }
}
