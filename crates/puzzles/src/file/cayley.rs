//! Well-known generators of the permutations of 1..n.

use antipode_groups::Permutation;

use super::cycles::check_size;
use super::definition::{Body, Definition, MAX_NAMES, Role};
use crate::{Error, invalid, too_large};

/// A family of Cayley graphs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Cayley {
    /// `L` shifts everything one place to the left, `R` is `L'`, and `X` swaps the first two.
    Lrx,
    /// `r3` reverses so many neighbours round a circle, from the third on.
    TopSpin(usize),
    /// `s3` swaps the third with the next.
    Coxeter,
    /// `t2-5` swaps the second with the fifth.
    Transpositions,
    /// Those transpositions that move the first.
    Star,
    /// `r2-5` reverses all from the second to the fifth.
    Reversals,
}

impl Definition {
    /// The Cayley graph on so many points, as if its generators had been written as cycles.
    pub fn cayley(family: Cayley, points: usize) -> Result<Self, Error> {
        let count = match family {
            _ if points < 2 => invalid!("n is at least 2"),
            Cayley::TopSpin(k) if !(2..=points).contains(&k) => invalid!("k is from 2 to n"),
            Cayley::Lrx => 3,
            Cayley::Transpositions | Cayley::Reversals => points.saturating_mul(points - 1) / 2,
            _ => points,
        };
        if count > MAX_NAMES {
            too_large!("its {count} generators are past the limit of {MAX_NAMES}; try a smaller n");
        }
        check_size(count, points)?;
        let swap = |a: usize, b: usize| Permutation::from_moves(points, [(a, b), (b, a)]);
        let reversal = |first: usize, length: usize| {
            let place = |offset: usize| (first + offset) % points;
            Permutation::from_moves(points, (0..length).map(|i| (place(i), place(length - 1 - i))))
        };
        let shift = Permutation::from_cycles(points, &[(0..points).collect()]);
        let pairs = (0..points).flat_map(|a| (a + 1..points).map(move |b| (a, b)));
        let transposition = |(a, b): (usize, usize)| (format!("t{}-{}", a + 1, b + 1), swap(a, b));
        let generators: Vec<(String, Permutation)> = match family {
            Cayley::Lrx => vec![("L".into(), shift.inverse()), ("X".into(), swap(0, 1))],
            Cayley::TopSpin(k) => {
                (0..points).map(|a| (format!("r{}", a + 1), reversal(a, k))).collect()
            }
            Cayley::Coxeter => (1..points).map(|b| (format!("s{b}"), swap(b - 1, b))).collect(),
            Cayley::Transpositions => pairs.map(transposition).collect(),
            Cayley::Star => pairs.take(points - 1).map(transposition).collect(),
            Cayley::Reversals => pairs
                .map(|(a, b)| (format!("r{}-{}", a + 1, b + 1), reversal(a, b - a + 1)))
                .collect(),
        };
        let mut definition = Definition::of_points(0..points, generators.into_iter())?;
        if family == Cayley::Lrx {
            definition.add_move("R", Role::Alias, Body::Known(shift), 1)?;
        }
        Ok(definition)
    }
}
