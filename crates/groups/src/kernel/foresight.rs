//! The size of a space, foreseen from the start of its enumeration, which may take minutes.
//!
//! The actions seen so far give the size of a block, and a sample the number of outer values.
//! Among n values that are drawn from N, about n²/2N pairs are the same. A draw that is not quite
//! uniform has more such pairs, so the figure errs on the low side.

use antipode_search::bfs::block_memory;
use antipode_search::{Budget, Stop};
use rand::RngExt;

use super::description::Description;
use super::factor::{Factor, tabulate};
use super::outer::Outer;
use super::rectangles::rectangles;
use super::split::Split;
use crate::bit_matrix::Grid;
use crate::permutation::{Permutation, gathered};
use crate::repeatable::{fingerprint, seeded};

/// The elements that product replacement keeps, at least, and its steps before the first draw.
const POOL: usize = 16;
const WARM_UP: usize = 500;
/// Enough to tell 10^9 values from fewer.
const MOST_DRAWS: usize = 1 << 18;
/// With so many equal pairs, the figure is within a fifth of the truth.
const ENOUGH_PAIRS: f64 = 600.0;

/// Lower bounds, and as a rule close ones.
pub(super) struct ForeseenSize {
    pub(super) states: u64,
    pub(super) block_bytes: u64,
}

/// Fails if the tables would not fit. `None` if even `log10_most` states surely fit, or if some
/// moves are not legal everywhere.
pub(super) fn foresee(
    description: &Description,
    split: &Split,
    log10_most: f64,
    (outer, factors): (&Outer, &[Factor; 2]),
    budget: &Budget,
) -> Result<Option<ForeseenSize>, Stop> {
    // What enumerating holds for an outer value.
    let each = 2 * (3 * description.start.len() + 12 * description.generators.len()) as u64;
    let cells: usize = factors.iter().map(Factor::values_so_far).product();
    let most_bytes =
        10_f64.powf(log10_most) / split.reduction * (0.25 + each as f64 / cells as f64);
    if most_bytes < budget.memory() as f64 / 4.0 || description.deciding_labels().next().is_some() {
        return Ok(None);
    }
    let budget = &budget.less(outer.weights.len() as u64 * each);
    let (start, symmetries) =
        (gathered(&split.outer, &description.start), split.symmetries.len() as u64);
    let enough = (budget.memory() / each).saturating_mul(symmetries);
    let values = least_values(description, &start, enough, budget)?;
    budget.check_memory(values / symmetries * each)?;

    let tables = tabulate(factors, budget)?;
    let count = rectangles(outer, &tables, budget)?.into_iter().max().map_or(1, |r| r + 1);
    let [height, width] = tables.map(|side| (side.values.len() / count).max(1));
    let words = Grid::new(height, width).words().min(Grid::new(width, height).words());
    Ok(Some(ForeseenSize {
        states: values.saturating_mul((count * height * width) as u64),
        block_bytes: block_memory(values / symmetries * count as u64, words as u64),
    }))
}

/// A number that the values which moves make of `start` almost surely reach. It stops looking once
/// that is past `enough`. Every move must be legal everywhere.
fn least_values(
    description: &Description,
    start: &[u8],
    enough: u64,
    budget: &Budget,
) -> Result<u64, Stop> {
    // Random products, by the method of Celler, Leedham-Green, Murray, Niemeyer and O'Brien.
    let moves = description.generators.iter().map(|generator| generator.permutation.clone());
    let mut pool: Vec<_> = moves.cycle().take(description.generators.len().max(POOL)).collect();
    let (mut rng, mut product) = (seeded(0), Permutation::identity(start.len()));
    let warm_up = WARM_UP + 20 * pool.len();
    let mut draw = || {
        let one = rng.random_range(0..pool.len());
        let other = (one + rng.random_range(1..pool.len())) % pool.len();
        pool[one] = pool[one].then(&pool[other]);
        product = product.then(&pool[one]);
        fingerprint(product.apply(start))
    };
    (0..warm_up).for_each(|_| _ = draw());
    let mut drawn = Vec::new();
    loop {
        budget.check().and(budget.check_memory(32 * drawn.len() as u64))?;
        drawn.extend(std::iter::repeat_with(&mut draw).take((drawn.len() / 2).max(1024)));
        drawn.sort_unstable();
        let pairs = |count: usize| (count * (count - 1) / 2) as f64;
        let alike: f64 = drawn.chunk_by(|a, b| a == b).map(|run| pairs(run.len())).sum();
        // So few are seen less than once in a million times when this many are to be expected.
        let least = (pairs(drawn.len()) / (alike + 5.0 * alike.sqrt() + 16.0)) as u64;
        if least > enough || alike >= ENOUGH_PAIRS || drawn.len() >= MOST_DRAWS {
            return Ok(least);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::super::Generator;
    use super::*;

    #[test]
    fn the_figure_is_below_the_truth_but_near_it() {
        let shift = (1..=20).map(|slot| slot % 20).collect();
        let swap = [1, 0].into_iter().chain(2..20).collect();
        let generators = [shift, swap].map(Generator::unconditional).into();
        let description = Description { generators, ..Description::default() };
        for (marked, values) in [(2, 190), (5, 15_504), (10, 184_756)] {
            let start: Vec<u8> = (0..20).map(|slot| u8::from(slot < marked)).collect();
            let least = least_values(&description, &start, u64::MAX, &Budget::unlimited()).unwrap();
            assert!((values * 3 / 4..=values).contains(&least), "{least} of {values}");
        }
    }
}
