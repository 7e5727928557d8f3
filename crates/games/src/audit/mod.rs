//! Checks a strategy against every reply. It knows no game.
//!
//! A strategy is a set of permitted moves, and holds if every one of them wins against every
//! reply. It sees the position and the opponent's last move. Whatever else it remembers must be
//! part of the position.

mod choice;
mod claim;
mod exhaust;
mod playout;
mod real_games;

pub use claim::{Claim, Line, Refusal, Strategy};
pub use exhaust::Verdict;
