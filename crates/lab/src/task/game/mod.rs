//! The commands for two-player games.

mod audit;
mod nimbers;
mod play;
mod position;
mod solve;

pub use audit::{AuditAnswer, AuditRequest, LineOfPlay, Ply, Refutation};
pub use nimbers::{NimbersAnswer, NimbersMethod, NimbersRequest};
pub use play::PlayRequest;
pub use position::GamePosition;
pub use solve::{GameAnswer, GameRequest};
