//! A puzzle's graph as the commands see it: every search, with the states erased.

use std::sync::Arc;
use std::time::Duration;

use antipode_search::bfs::{Census, Facilities, Failure, Forecast, Options, Refusal};
use antipode_search::{Budget, Stop};

use super::counting::Ways;
use super::explored::Explored;
use super::heuristics::Findings;
use super::listing::{Batch, Cursor};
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

/// How an audit comes to the states, the nearest to a goal first.
pub(crate) enum Nearest<'a> {
    /// By searching backward from these.
    Goals(&'a [Position]),
    /// Each with its optimum.
    Listed(&'a mut dyn Iterator<Item = (Position, u64)>),
}

pub(crate) trait Space: Send + Sync {
    fn size(&self) -> Size;

    fn layers(
        &self,
        starts: &[Position],
        options: Options,
        facilities: &Facilities<'_>,
        budget: &Budget,
    ) -> Result<Census<Position>, Failure>;

    /// The layers that the hash engine counts within a budget, however large the whole.
    fn first_layers(
        &self,
        starts: &[Position],
        max_depth: Option<u64>,
        budget: &Budget,
    ) -> Vec<u64>;

    /// Visits the least cost of reaching each state, in rising order, while `visit` returns true.
    fn each_cost(
        &self,
        starts: &[Position],
        visit: &mut dyn FnMut(u64) -> bool,
        budget: &Budget,
    ) -> Result<(), Stop>;

    fn forecast(
        &self,
        start: &Position,
        use_symmetry: bool,
        machines: usize,
        budget: &Budget,
    ) -> Result<Forecast, Refusal>;

    fn frontier_forecast(
        &self,
        starts: &[Position],
        options: Options,
        machines: usize,
        budget: &Budget,
    ) -> Result<Forecast, Failure>;

    /// All that the `origins` reach, and if they `are_goals`, all that reaches them.
    fn explore(
        self: Arc<Self>,
        origins: &[Position],
        are_goals: bool,
        budget: &Budget,
    ) -> Result<Explored, Stop>;

    /// A state of every symmetry class with the class's share of the states, if there are only a few.
    fn representatives(&self) -> Option<Vec<(Position, u64)>>;

    /// Fails if the puzzle has no heuristic of the name that is asked for.
    fn check_heuristic(&self, goals: &Goals, tuning: &Tuning, budget: &Budget)
    -> Result<(), Error>;

    /// Builds the tables that are asked for from the start.
    fn build_tables(&self, goals: &Goals, tuning: &Tuning, budget: &Budget) -> Result<(), Error>;

    fn search(
        &self,
        tuning: &Tuning,
        from: &Position,
        goals: &Goals,
        budget: &Budget,
    ) -> Result<(Answer, Effort), Error>;

    /// The solutions that cost `optimum`, which must be the least.
    fn count(
        &self,
        tuning: &Tuning,
        ends: (&Position, &Goals),
        optimum: u64,
        budget: &Budget,
    ) -> Result<Ways, Error>;

    /// The next few solutions of a list.
    fn list(
        &self,
        tuning: &Tuning,
        ends: (&Position, &Goals),
        cursor: &mut Cursor,
        budget: &Budget,
    ) -> Result<Batch, Error>;

    /// Tests a heuristic on at most `most_states`.
    fn audit(
        &self,
        tuning: &Tuning,
        states: (&Goals, Nearest<'_>),
        most_states: u64,
        budget: &Budget,
    ) -> Result<Findings, Error>;

    /// The bytes of the tables that it keeps for the next search, and the time that they took.
    fn tables(&self) -> (u64, Duration);
}
