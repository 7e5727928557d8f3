//! A puzzle's graph as the commands see it: every search, with the states erased.

use std::sync::Arc;

use antipode_search::bfs::{Census, Facilities, Failure, Forecast, Options, Refusal};
use antipode_search::{Budget, Stop};

use super::explored::Explored;
use super::solution::{Answer, Effort};
use super::solver::Tuning;
use super::state::{Goals, Position};
use crate::error::Error;

#[derive(Clone, Copy)]
pub(crate) struct Size {
    /// What the graph itself holds. Each search takes it off its budget.
    pub(crate) bytes: u64,
    /// An upper bound on the states, if the puzzle knows one.
    pub(crate) log10_states: Option<f64>,
    /// Whether the bound may be far from close, so that it is no reason to refuse a search.
    pub(crate) is_loose: bool,
    pub(crate) state_bytes: usize,
    pub(crate) is_undirected: bool,
}

impl Size {
    /// The logarithm of the bytes of the written-out graph, with `extra` more for each state.
    pub(crate) fn log10_explored(&self, extra: usize) -> Option<f64> {
        Some(self.log10_states? + ((self.state_bytes + 48 + extra) as f64).log10())
    }
}

pub(crate) trait Space: Send + Sync {
    fn size(&self) -> Size;

    fn layers(
        &self,
        start: &Position,
        options: Options,
        facilities: &Facilities<'_>,
        budget: &Budget,
    ) -> Result<Census<Position>, Failure>;

    /// The layers that the hash engine counts within a budget, however large the whole.
    fn first_layers(&self, start: &Position, max_depth: Option<u64>, budget: &Budget) -> Vec<u64>;

    fn forecast(
        &self,
        start: &Position,
        use_symmetry: bool,
        machines: usize,
        budget: &Budget,
    ) -> Result<Forecast, Refusal>;

    fn explore(self: Arc<Self>, origin: &Position, budget: &Budget) -> Result<Explored, Stop>;

    /// A state of every symmetry class, if there are only a few.
    fn representatives(&self) -> Option<Vec<Position>>;

    /// Whether the puzzle has a heuristic for this. It fails if the one named is not among them.
    fn is_guided(&self, goals: &Goals, tuning: &Tuning, budget: &Budget) -> Result<bool, Error>;

    /// Runs the search of this name. Without a `tuning` it builds no tables.
    fn search(
        &self,
        name: &str,
        tuning: Option<&Tuning>,
        from: &Position,
        goals: &Goals,
        budget: &Budget,
    ) -> Result<(Answer, Option<Effort>), Error>;

    /// The bytes of the tables that it keeps for the next search.
    fn table_bytes(&self) -> u64;
}
