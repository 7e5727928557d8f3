//! Exact solving of finite two-player games, and an auditor for their strategies.
//!
//! [`AnyGame`] is a game with every task as one method:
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
//! A game of your own gets the same tasks from [`Game`] and [`Playable`]:
//!
//! ```
//! use antipode_games::{AnyGame, Game, Playable, Player};
//!
//! /// Take a square number of counters.
//! struct Squares(u64);
//! impl Game for Squares {
//!     type Position = u64;
//!     type Move = u64;
//!     fn moves(&self, left: &u64) -> Vec<u64> { (1..=left.isqrt()).map(|n| n * n).collect() }
//!     fn play(&self, left: &u64, taken: &u64) -> u64 { left - taken }
//! }
//! impl Playable for Squares {
//!     fn start(&self) -> u64 { self.0 }
//!     fn write_position(&self, left: &u64) -> String { left.to_string() }
//!     fn write_move(&self, taken: &u64) -> String { taken.to_string() }
//! }
//! let solution = AnyGame::new(Squares(34)).solve(&antipode_search::Budget::unlimited());
//! assert_eq!(solution.winner, Some(Player::Second));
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

pub mod audit;
mod built_in;
pub mod certificate;
mod error;
mod game;
mod impartial;
mod meter;
mod minimax;
pub mod nim;
pub mod nimbers;
mod outcomes;
mod parallel;
mod playable;
mod results;
pub mod retrograde;
mod sums;
mod tasks;

pub use built_in::heap_space::Track;
pub use built_in::kind::GameKind;
pub use error::Error;
pub use game::{Game, Player, WithEnding};
pub use impartial::{Ending, Impartial, Solver};
pub use minimax::{Minimax, Value};
pub use outcomes::Outcomes;
pub use playable::{Judge, Plan, Playable};
pub use results::{Audit, Counterexample, Fault, RuleAudit, Shown, Solution, Turn};
pub use sums::{Splitting, Sums};
pub use tasks::{AnyGame, Guarded};
