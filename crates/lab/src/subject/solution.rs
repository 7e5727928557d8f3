//! What a solver gives, and how one is tried.

use std::time::Duration;

use antipode_search::{Budget, Stop};
use num_bigint::BigUint;
use serde_json::Value;

use super::Subject;
use crate::error::Error;

/// The moves of a solution.
pub(crate) enum Moves<Move> {
    Listed(Vec<Move>),
    /// They may be too many to hold, and are made anew for each use.
    Generated(Box<dyn Fn() -> Box<dyn Iterator<Item = Move>>>),
}

impl<Move: 'static> IntoIterator for Moves<Move> {
    type Item = Move;
    type IntoIter = Box<dyn Iterator<Item = Move>>;

    fn into_iter(self) -> Self::IntoIter {
        match self {
            Moves::Listed(moves) => Box::new(moves.into_iter()),
            Moves::Generated(generate) => generate(),
        }
    }
}

/// What a solver says of a position. Nothing has checked it yet.
pub(crate) struct Solution<Move> {
    pub(crate) length: BigUint,
    pub(crate) lower_bound: BigUint,
    pub(crate) moves: Moves<Move>,
    /// The limit that ended the search for a shorter one.
    pub(crate) stopped: Option<Stop>,
    /// What else the solver has to say, in words and as JSON fields.
    pub(crate) note: Option<String>,
    pub(crate) fields: Vec<(&'static str, Value)>,
}

impl<Move: 'static> Solution<Move> {
    fn new(length: BigUint, lower_bound: BigUint, moves: Moves<Move>) -> Self {
        Solution { length, lower_bound, moves, stopped: None, note: None, fields: Vec::new() }
    }

    pub(crate) fn listed(moves: Vec<Move>, lower_bound: u64) -> Self {
        Solution::new(moves.len().into(), lower_bound.into(), Moves::Listed(moves))
    }

    pub(crate) fn generated(
        length: BigUint,
        lower_bound: BigUint,
        moves: impl Iterator<Item = Move> + Clone + 'static,
    ) -> Self {
        let moves = Moves::Generated(Box::new(move || Box::new(moves.clone())));
        Solution::new(length, lower_bound, moves)
    }
}

type Position<S> = <S as Subject>::Position;
type Solved<S> = Result<Solution<<S as Subject>::Move>, Error>;

/// A solver that is no general search, with its tables. It takes a start and a goal.
pub(crate) type Rule<S> =
    Box<dyn Fn(&Position<S>, &Position<S>, &Budget) -> Solved<S> + Send + Sync>;

/// One of the solvers that are tried in turn, until a solution is proved shortest.
pub(crate) struct Stage {
    pub(crate) solver: &'static str,
    pub(crate) time: Option<Duration>,
    /// The nodes after which IDA* gives up.
    pub(crate) nodes: u64,
    /// Once there is a solution, the stage is skipped if the optimum is known to be above this.
    pub(crate) reach: u64,
}

impl Stage {
    pub(crate) fn new(solver: &'static str) -> Self {
        Stage { solver, time: None, nodes: u64::MAX, reach: u64::MAX }
    }

    pub(crate) fn timed(solver: &'static str, seconds: u64) -> Self {
        Stage { time: Some(Duration::from_secs(seconds)), ..Stage::new(solver) }
    }
}
