//! The number of positions of n×n×1 and n×n×n, and the counting bound on God's number.
//!
//! Parallel moves commute, so a shortest solution is a sequence of runs, each on another axis than
//! the last. If b_k runs on one axis cost k moves, then with a axes at most
//! S_d = a·b_d + (a − 1)·Σ b_k·S_{d−k} positions lie at distance d, and some position is at least
//! as far as the first d at which the sum of these reaches the number of positions.

use antipode_puzzles::cuboid::Metric;
use antipode_puzzles::{Error, invalid};
use num_bigint::BigUint;

/// The most digits in a number of positions that is written out.
const MAX_DIGITS: f64 = 10_000.0;
/// The share by which each logarithm is moved to the safe side. The few operations that produce it
/// each err by about 10⁻¹⁶ of it.
const MARGIN: f64 = 1e-13;

/// What counting shows about a shape in a metric.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Bounds {
    /// The positions, up to rotation of the whole puzzle; `None` past 10,000 digits.
    pub states: Option<BigUint>,
    /// The decimal logarithm of their number.
    pub log10_states: f64,
    /// Proved: some position needs at least this many moves.
    pub lower_bound: u128,
    /// Whether the bound was counted in whole numbers, and not in safely rounded logarithms.
    pub is_exact: bool,
}

/// Counts the positions of n×n×1, in any order of the sides, or of n×n×n.
///
/// ```
/// use antipode_puzzles::cuboid::Metric;
///
/// let bounds = antipode_cuboids::bounds([3, 3, 3], Metric::Htm)?;
/// assert_eq!(bounds.states.unwrap().to_string(), "43252003274489856000");
/// assert_eq!(bounds.lower_bound, 18);
/// # Ok::<(), antipode_puzzles::Error>(())
/// ```
pub fn bounds(sizes: [u64; 3], metric: Metric) -> Result<Bounds, Error> {
    let counting = match sizes {
        [1, n, other] | [n, 1, other] | [n, other, 1] if n == other && n > 0 => {
            Counting { n, is_cube: false, metric }
        }
        [n, b, c] if n == b && n == c && n > 0 => Counting { n, is_cube: true, metric },
        [a, b, c] => invalid!("bounds are known for n×n×1 and n×n×n, but not for {a}x{b}x{c}"),
    };
    let log10_states = counting.ln_states() / std::f64::consts::LN_10;
    let states = (log10_states < MAX_DIGITS).then(|| counting.states());
    let small = states.as_ref().filter(|_| counting.n <= if counting.is_cube { 24 } else { 128 });
    let lower_bound = small.map_or_else(|| counting.rounded_bound(), |s| counting.exact_bound(s));
    Ok(Bounds { is_exact: small.is_some(), states, log10_states, lower_bound })
}

#[derive(Clone, Copy, Debug)]
struct Counting {
    n: u64,
    is_cube: bool,
    metric: Metric,
}

fn factorial(n: u128) -> u128 {
    (1..=n).product()
}

impl Counting {
    /// The number of positions, as bases and exponents.
    fn factors(self) -> Vec<(u128, u128)> {
        let (n, is_odd) = (u128::from(self.n), self.n % 2 == 1);
        if n == 1 {
            return Vec::new();
        }
        let inner_pairs = n / 2 - 1;
        if !self.is_cube {
            let cross = if is_odd { n + 2 } else { 0 };
            return vec![(24, 2 * inner_pairs), (6, inner_pairs.pow(2) + 1), (2, cross)];
        }
        let frame = match is_odd {
            true => factorial(8) * 3_u128.pow(7) * factorial(12) * 1024,
            false => factorial(7) * 3_u128.pow(6),
        };
        let centres = factorial(24) / 24_u128.pow(6);
        vec![(frame, 1), (factorial(24), inner_pairs), (centres, (n - 2).pow(2) / 4)]
    }

    fn states(self) -> BigUint {
        let power = |(base, exponent)| BigUint::from(base).pow(exponent as u32);
        self.factors().into_iter().map(power).product()
    }

    fn ln_states(self) -> f64 {
        let term = |(base, exponent)| exponent as f64 * (base as f64).ln();
        self.factors().into_iter().map(term).fold(0.0, |sum, term| sum + term)
    }

    fn axes(self) -> u32 {
        2 + u32::from(self.is_cube)
    }

    /// The w and m for which (1 + w·x)^m counts each run at least once, by x to its cost.
    fn run_polynomial(self) -> (u32, u128) {
        let places = u128::from(self.n) - u128::from(self.metric.turns_blocks());
        match (self.is_cube, self.metric.counts_quarters()) {
            (false, _) => (1, places),
            (true, false) => (3, places),
            (true, true) => (1, 2 * places),
        }
    }

    /// The number of runs of each cost, up to rotation of the whole puzzle.
    fn runs(self) -> Vec<BigUint> {
        let n = self.n as usize;
        let mut factorials = vec![BigUint::from(1_u32)];
        (1..=2 * n).for_each(|i| factorials.push(&factorials[i - 1] * i));
        let ways = |parts: &[usize]| {
            let orders: BigUint = parts.iter().map(|&part| &factorials[part]).product();
            &factorials[parts.iter().sum::<usize>()] / orders
        };
        if self.metric.turns_blocks() {
            let (weight, places) = self.run_polynomial();
            let count =
                |k: usize| ways(&[k, places as usize - k]) * BigUint::from(weight).pow(k as u32);
            return (0..=places as usize).map(count).collect();
        }
        // Sort the slices by their amounts. A run costs what the cheapest of its rotations does.
        let mut runs = vec![BigUint::ZERO; n + 1];
        if !self.is_cube {
            (0..=n).for_each(|flipped| {
                runs[flipped.min(n - flipped)] += ways(&[flipped, n - flipped])
            });
            return runs.into_iter().map(|count| count / 2_u32).collect();
        }
        let half_turn = 1 + usize::from(self.metric.counts_quarters());
        for (a, b) in (0..=n).flat_map(|a| (0..=n - a).map(move |b| (a, b))) {
            for c in 0..=n - a - b {
                let parts = [a, b, c, n - a - b - c];
                let cost = |r: usize| {
                    parts[(r + 1) % 4] + half_turn * parts[(r + 2) % 4] + parts[(r + 3) % 4]
                };
                runs[(0..4).map(cost).fold(n, usize::min)] += ways(&parts);
            }
        }
        runs.into_iter().map(|count| count / 4_u32).collect()
    }

    fn exact_bound(self, states: &BigUint) -> u128 {
        let runs = self.runs();
        let mut layers = vec![BigUint::from(1_u32)];
        let mut reached = layers[0].clone();
        while reached < *states {
            let earlier = layers[1..].iter().rev();
            let extended: BigUint = runs[1..].iter().zip(earlier).map(|(b, s)| b * s).sum();
            let single = runs.get(layers.len()).cloned().unwrap_or_default();
            layers.push(single * self.axes() + extended * (self.axes() - 1));
            reached += &layers[layers.len() - 1];
        }
        layers.len() as u128 - 1
    }

    /// If (a − 1)·Σ b_k·x^k ≤ 1, then S_d ≤ c/x^d by induction, where c = a/(a − 1). So at most
    /// c/(x^d·(1 − x)) positions lie within distance d.
    fn rounded_bound(self) -> u128 {
        let ((weight, places), axes) = (self.run_polynomial(), f64::from(self.axes()));
        let ln_c = (axes / (axes - 1.0)).ln();
        let x = (ln_c / places as f64).exp_m1() / f64::from(weight) * (1.0 - MARGIN);
        let needed = self.ln_states() * (1.0 - MARGIN) - (ln_c - (-x).ln_1p()) * (1.0 + MARGIN);
        (needed / (-x.ln() * (1.0 + MARGIN))).ceil() as u128
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rounded_bounds_are_safe_and_close() {
        for metric in [Metric::Slice, Metric::SliceQuarter, Metric::Htm, Metric::Qtm] {
            let flats = (3..=40).chain([64, 97, 129]).map(|n| (n, false));
            for (n, is_cube) in flats.chain((2..=16).chain([25]).map(|n| (n, true))) {
                let counting = Counting { n, is_cube, metric };
                let (rounded, exact) =
                    (counting.rounded_bound(), counting.exact_bound(&counting.states()));
                let slack = if n < 8 { 4 } else { 1 };
                assert!(
                    rounded <= exact && exact <= rounded + slack,
                    "{counting:?} {rounded} {exact}"
                );
            }
        }
    }
}
