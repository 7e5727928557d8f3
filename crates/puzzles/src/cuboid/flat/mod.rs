//! The n×n×1 puzzle in the slice metric, with all of its symmetry.
//!
//! A move flips a row or a column. A line and its mirror image form a *pair*, and the four cubies
//! where a row pair meets a column pair form a *cluster* that they never leave. Clusters on the
//! border have 24 states and inner ones 6. Odd sizes add the cubies of the middle *cross*.
//!
//! Distance from solved is unchanged by swapping the lines of a pair, reordering the inner pairs,
//! transposing, and turning the puzzle over. A block is a class of [`border`]s under all that.
//! Up to n = 7 the inner clusters index a 36×36 matrix in it, whose cells are bits for [`even`] sizes
//! and 512-bit sets of [`cross`] states for [`odd`] ones. Size [`eight`] has a kernel of its own.

mod border;
mod classes;
mod cluster;
mod cross;
mod eight;
mod even;
mod lines;
mod odd;
mod stickers;
mod tables;

use antipode_groups::blocks::DivisibleKernel;
use antipode_search::Budget;
use antipode_search::bfs::Refusal;

use crate::arrangement::Planned;
use crate::cuboid::puzzle::Cuboid;
use lines::{MATRIX_PAIRS, MAX_PAIRS};
use tables::MatrixTables;

/// The `n` of an n×n×1 cuboid, whichever way it is held.
pub(super) fn side(cuboid: Cuboid) -> Option<usize> {
    let ([1, a, b] | [a, 1, b] | [a, b, 1]) = cuboid.shape.sizes else { return None };
    (a == b && a > 1).then_some(a)
}

/// The exact number of positions, as a logarithm.
pub(super) fn log10_states(side: usize) -> f64 {
    let pairs = (side / 2) as f64;
    let cross_bits = (side % 2) as f64 * (2.0 * pairs + 3.0);
    (2.0 * pairs - 1.0) * 24_f64.log10()
        + (pairs - 1.0).powi(2) * 6_f64.log10()
        + (cross_bits - 2.0) * 2_f64.log10()
}

/// A search from the solved position, if `cuboid` is one that these kernels take.
pub(super) fn block_plan<'a>(cuboid: Cuboid, budget: &Budget) -> Planned<'a> {
    let side = side(cuboid).filter(|&side| side <= 2 * MAX_PAIRS && !cuboid.metric.turns_blocks());
    let side = side.ok_or(Refusal::Unsupported)?;
    let plan = match side % 2 {
        _ if side / 2 > MATRIX_PAIRS => eight::EightKernel::new(budget)?.into_plan(),
        0 => even::EvenKernel(MatrixTables::new(side, budget)?).into_plan(),
        _ => odd::OddKernel(MatrixTables::new(side, budget)?).into_plan(),
    };
    let plan = plan.map_antipodes(move |position| stickers::paint(cuboid, side, &position));
    Ok(plan.with_symmetries(move |position| stickers::images(cuboid, side, position)))
}
