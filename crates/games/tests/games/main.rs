//! The crate through its public interface, against plain solvers and known values.

mod engine;
mod nimbers;
mod own;
mod plain;
mod play;
#[cfg(unix)]
mod programs;
mod rules;
mod solving;
mod strategies;

use antipode_games::{AnyGame, Ending};
use antipode_search::Budget;

fn unlimited() -> Budget {
    Budget::unlimited()
}

fn out_of_time() -> Budget {
    Budget::unlimited().with_time_limit(std::time::Duration::ZERO)
}

fn nim(heaps: &[u64]) -> AnyGame {
    AnyGame::nim(heaps, Ending::Normal).unwrap()
}
