//! Exact solving of finite impartial games, and Nim.
//!
//! ```
//! use antipode_games::nim::Nim;
//! use antipode_games::{Ending, Solver};
//! use antipode_search::Budget;
//!
//! let mut solver = Solver::new(Nim, Ending::Normal);
//! assert_eq!(solver.value(&vec![7, 8, 9], &Budget::unlimited())?, 7 ^ 8 ^ 9);
//! assert_eq!(solver.winning_moves(&vec![7, 8, 9], &Budget::unlimited())?, [[1, 8, 9]]);
//! # Ok::<(), antipode_search::Stop>(())
//! ```

mod impartial;
pub mod nim;

pub use impartial::{Ending, Impartial, Solver};
