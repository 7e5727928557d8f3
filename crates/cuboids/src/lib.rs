//! The four results of Demaine, Demaine, Eisenstat, Lubiw and Winslow, "Algorithms for Solving
//! Rubik's Cubes" (arXiv 1106.5736), as programs.
//!
//! | Result | Here |
//! |---|---|
//! | n×n×1 and n×n×n can be solved in O(n²/log n) moves | [`Solver::Bulk`], [`Solver::ColumnTour`] |
//! | Some positions need Ω(n²/log n) | [`bounds()`] |
//! | c1×c2×n can be solved optimally in polynomial time | [`Solver::LongShort`] |
//! | With ignored cubies, optimal n×n×1 is NP-hard | [`reduce`], [`masked`] |
//!
//! ```
//! use antipode_cuboids::{Solver, bounds, random_position, solve};
//! use antipode_puzzles::cuboid::{Cuboid, Metric};
//! use antipode_search::Budget;
//!
//! let (cuboid, budget) = (Cuboid::new([256, 256, 1], Metric::Slice)?, Budget::unlimited());
//! let position = random_position(cuboid, 1, &budget)?;
//! let solution = solve(cuboid, Solver::ColumnTour, &position, &budget)?;
//! let counting_bound = bounds([256, 256, 1], Metric::Slice)?.lower_bound;
//! assert_eq!(counting_bound, 5027);
//! assert!(u128::from(solution.length) < 3 * counting_bound);
//! # Ok::<(), antipode_puzzles::Error>(())
//! ```

mod bounds;
mod colours;
mod cube;
mod drawing;
mod facelets;
mod flat;
mod flat_shape;
mod formula;
mod grouping;
mod invariant;
mod long_short;
pub mod masked;
mod positions;
mod reduction;
mod replay;
mod slices;
mod solvable_shape;
mod solve;
mod solver;

pub use bounds::{Bounds, bounds};
pub use facelets::Facelets;
pub use formula::Formula;
pub use invariant::{Invariant, Violation};
pub use positions::{Verdict, check, random_position};
pub use reduction::{Reduction, reduce};
pub use replay::{is_solved, replay};
pub use solve::{LongMoves, Prepared, Solution, lower_bound, solve};
pub use solver::Solver;
