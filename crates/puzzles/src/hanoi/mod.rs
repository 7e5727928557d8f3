//! The Tower of Hanoi between any two positions, on three to eight pegs.
//!
//! [`Hanoi`] holds the rules and works at any size. [`Encoded`] is its state graph, for sizes
//! whose states fit in 64 bits.
//!
//! ```
//! use antipode_puzzles::hanoi::{Hanoi, Rules, Solver};
//!
//! let hanoi = Hanoi::new(3, 3, Rules::Classic)?;
//! let (from, to) = (hanoi.parse_position("ACC")?, hanoi.parse_position("CAA")?);
//! assert_eq!(hanoi.solve(Solver::Greedy, &from, &to)?.length, 7u32.into());
//! assert_eq!(hanoi.solve(Solver::Exact, &from, &to)?.length, 5u32.into());
//! # Ok::<(), antipode_puzzles::Error>(())
//! ```

mod additive;
mod block_kernel;
mod block_space;
mod clearing;
pub mod contest;
mod encoded;
mod frame_stewart;
mod keys;
mod length_table;
mod midpoint;
mod one_route;
mod peg_classes;
mod puzzle;
mod solvers;

pub use encoded::Encoded;
pub use length_table::LengthTable;
pub use midpoint::{Midpoint, Proof};
pub use puzzle::{Hanoi, Move, Position, Rules};
pub use solvers::{Moves, Solution, Solver};
