//! Exact solving of finite two-player games, and an auditor for their strategies.
//!
//! [`AnyGame`] is any of the built-in games, with every task as one method:
//!
//! ```
//! use antipode_games::{AnyGame, Player};
//! use antipode_search::Budget;
//!
//! let game = AnyGame::coprime_cards(7)?;
//! assert_eq!(game.solve(&Budget::unlimited()).winner, Some(Player::First));
//! assert_eq!(game.audit_strategy("parity", &Budget::unlimited())?.holds, Some(false));
//! assert_eq!(game.audit_strategy("pairing", &Budget::unlimited())?.holds, Some(true));
//! # Ok::<(), antipode_games::Error>(())
//! ```
//!
//! The engine beneath it knows no game, and [`audit::Claim`] audits strategies for any [`Game`].
//! A new game implements one of these traits:
//!
//! | Trait | For | Solved by |
//! |---|---|---|
//! | [`Game`] | Impartial or partisan games, with any ending | [`Minimax`] |
//! | [`Impartial`] | Grundy values of whole positions | [`Solver`] |
//! | [`Splitting`] | Grundy values of independent parts | [`Sums`] |
//! | [`retrograde::Ranked`] | Positions that can be numbered | [`retrograde::Table`], in parallel |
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

pub mod audit;
pub mod certificate;
mod error;
mod family;
mod front;
mod game;
mod impartial;
mod meter;
mod minimax;
pub mod nim;
pub mod nimbers;
mod report;
pub mod retrograde;
mod sums;

pub use error::Error;
pub use family::heaps::Track;
pub use front::{AnyGame, GameKind, Guarded};
pub use game::{Game, Player, WithEnding};
pub use impartial::{Ending, Impartial, Solver};
pub use minimax::{Minimax, Value};
pub use report::{Audit, Counterexample, Fault, RuleAudit, Shown, Solution, Turn};
pub use sums::{Splitting, Sums};
