//! The arithmetic of the Frame–Stewart scheme: park some top discs using all the pegs, move the
//! rest with one peg fewer, and put the parked ones back on top.
//!
//! With p pegs, each further disc adds a power of two to the length, and 2^t is added
//! C(t + p − 3, p − 3) times.

use num_bigint::BigUint;

/// How many discs cost at most 2^`level` moves each on `pegs` pegs.
fn discs_up_to(level: usize, pegs: usize) -> usize {
    (1..=pegs - 2).fold(1, |binomial, k| binomial * (level + k) / k)
}

/// The levels at which the cost per disc doubles, by number of pegs from four.
#[derive(Clone, Debug, Default)]
pub(super) struct Splits {
    /// `discs_up_to` for each level that a tower of the puzzle can reach.
    thresholds: Vec<Vec<usize>>,
}

impl Splits {
    pub(super) fn new(discs: usize, pegs: usize) -> Self {
        let below =
            |pegs| (0..).map(|level| discs_up_to(level, pegs)).take_while(|&d| d < discs).collect();
        Splits { thresholds: (4..=pegs).map(below).collect() }
    }

    /// The moves that the scheme takes.
    pub(super) fn length(discs: usize, pegs: usize) -> BigUint {
        if pegs == 3 {
            return (BigUint::from(1_u32) << discs) - 1_u32;
        }
        let (mut length, mut counted, mut level) = (BigUint::ZERO, 0, 0);
        while counted < discs {
            let reached = discs_up_to(level, pegs).min(discs);
            length += BigUint::from(reached - counted) << level;
            (counted, level) = (reached, level + 1);
        }
        length
    }

    /// A best number of discs to park, for a tower of at least two.
    pub(super) fn discs_to_park(&self, discs: usize, pegs: usize) -> usize {
        if pegs == 3 {
            return discs - 1;
        }
        // A parked disc costs double, so the parked tower may only reach the level below this
        // tower's. Parking that many, short of starving the rest of its cheaper levels, is best.
        let thresholds = &self.thresholds[pegs - 4];
        let level = thresholds.partition_point(|&threshold| threshold < discs);
        thresholds[level - 1].min(discs - discs_up_to(level - 1, pegs - 1))
    }
}
