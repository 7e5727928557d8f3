//! What a task will take, as far as that can be told without doing it.

use std::time::Duration;

use antipode_search::Budget;

use super::puzzle_options::PuzzleOptions;
use crate::family::{Problem, Registry, Space};
use crate::limits::{format_bytes, format_resident, resident};

/// Setting up a block search can take longer than a listing should.
const PATIENCE: Duration = Duration::from_secs(2);

#[derive(Default)]
pub(crate) struct Estimate {
    /// An upper bound on the states of the puzzle.
    pub(crate) log10_states: Option<f64>,
    pub(crate) memory: Option<String>,
    pub(crate) fits: Option<bool>,
}

/// `log10_memory` gives the bytes that the task needs, where those are known beforehand.
pub(super) fn of(
    puzzle: &PuzzleOptions,
    registry: &Registry,
    budget: &Budget,
    log10_memory: impl FnOnce(&Problem, &dyn Space, &Budget) -> Option<f64>,
) -> Option<Estimate> {
    let budget = &budget.clone().with_time_limit(PATIENCE);
    let problem = puzzle.load(registry, budget).ok()?;
    let space = problem.space(budget).ok()?;
    let log10_bytes = log10_memory(&problem, &*space, budget);
    let at_most = || format!("at most {}", format_bytes(resident(budget.memory()) as f64));
    Some(Estimate {
        log10_states: space.size().log10_states,
        memory: Some(log10_bytes.map_or_else(at_most, format_resident)),
        fits: log10_bytes.map(|log10| log10 <= (budget.memory() as f64).log10()),
    })
}
