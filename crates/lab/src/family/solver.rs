//! The solvers that a puzzle may bring with it.

use std::time::Duration;

use antipode_search::deepening::{Deepening, Listing};
use antipode_search::path::{Estimate, Search};
use antipode_search::{Budget, Stop};

use super::solution::Solution;
use crate::error::Error;

/// Given `first`, `to` and `lengths`, sets `lengths[i]` to that of the solution from state
/// `first + i` to state `to`. States are numbered in their `Ord` order.
pub type Lengths = Box<dyn Fn(u64, u64, &mut [u32]) + Sync>;

/// A solver of one puzzle's own. Its `to` is `None` where the goal is only a test.
pub trait Solver<State, Move>: Send + Sync + 'static {
    /// Solves one position.
    fn solve(
        &self,
        from: &State,
        to: Option<&State>,
        budget: &Budget,
    ) -> Result<Solution<Move>, Error>;

    /// Fails at once if it does not apply. A start that is yet to be drawn is `None`.
    fn check(&self, _from: Option<&State>, _to: Option<&State>) -> Result<(), Error> {
        Ok(())
    }

    /// Builds its tables, before any thread asks it to solve.
    fn prepare(&self, _budget: &Budget) -> Result<(), Error> {
        Ok(())
    }

    /// Whether it can use every thread and much memory, so that an experiment runs it alone.
    fn is_parallel(&self) -> bool {
        false
    }

    /// Whether it only looks for ever shorter solutions, for as long as it has time. `solve` turns to
    /// it when the optimum is out of reach, gives it one of several goals, and shares out a list's time.
    fn is_anytime(&self) -> bool {
        false
    }

    /// Whether the inverse of a scramble is given in the place of a longer answer of its own.
    fn yields_to_scramble(&self) -> bool {
        self.is_anytime()
    }

    /// The only starts and goals that it takes, and what to call them, for `compare`.
    fn only_pairs(&self) -> Option<(Vec<[State; 2]>, &'static str)> {
        None
    }

    /// Its lengths without its moves, so that `compare` can take billions of pairs.
    fn lengths(&self) -> Option<Lengths> {
        None
    }
}

/// A search that takes a heuristic, and the expansions after which to give up.
pub type AnySearch<'a, State, Move> =
    dyn FnMut(&Estimate<'_, State>, u64, &Budget) -> Search<Move> + 'a;

/// A puzzle's own heuristics towards some goals. It keeps its tables from position to position.
pub trait Informed<State, Move>: Send {
    /// Its own form of `ida`.
    fn solve(&mut self, start: &State, budget: &Budget) -> Deepening<Move>;

    /// Every shortest solution, but perhaps for some that only reorder or rename the moves of another.
    fn outline(&mut self, start: &State, budget: &Budget) -> Deepening<Move>;

    /// The next few solutions of a list, if it can make one. See [`Tuning::lists`].
    fn list(
        &mut self,
        _start: &State,
        _listing: Listing,
        _budget: &Budget,
    ) -> Option<Deepening<Move>> {
        None
    }

    /// Runs another search with its heuristic, and again whenever it has a better one.
    fn solve_by(
        &mut self,
        search: &mut AnySearch<'_, State, Move>,
        budget: &Budget,
    ) -> Deepening<Move>;

    /// The heuristic as it stands, with any tables that were asked for from the start.
    fn estimate(&mut self, budget: &Budget) -> Result<Estimate<'_, State>, Stop>;

    /// The heuristic in use, in a few words, and the bytes of its tables.
    fn heuristic(&self) -> (String, u64);

    /// The time that it has spent on building and loading tables.
    fn table_time(&self) -> Duration;
}

/// What is asked of a search.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Tuning {
    /// Its name, such as `astar` or `ida`.
    pub solver: &'static str,
    /// What `--heuristic` names, in lower case, unless that is `auto`.
    pub heuristic: Option<String>,
    /// Whether to find every cheapest solution.
    pub all: bool,
    /// Whether to list every solution up to some length.
    pub lists: bool,
    /// How many positions will be solved. More of them repay larger tables.
    pub positions: usize,
    /// About the nodes after which to give up on a position.
    pub patience: u64,
    /// Whether the user has named the solver. What it does must then not depend on any cache.
    pub is_named: bool,
    /// Whether the heuristic is to estimate the cost from the given states, and not to them.
    pub is_backward: bool,
    /// For `beam`: the states of a layer, or `None` for ever wider beams.
    pub width: Option<usize>,
    pub(crate) weight: f64,
    /// Whether to do without the puzzle's own heuristics unless one is named.
    pub(crate) is_plain: bool,
    /// Whether to try to prove what an unproved heuristic has led to.
    pub(crate) wants_proof: bool,
}

impl Default for Tuning {
    fn default() -> Self {
        Tuning {
            solver: "ida",
            heuristic: None,
            all: false,
            lists: false,
            positions: 1,
            patience: u64::MAX,
            is_named: false,
            is_backward: false,
            width: None,
            weight: 1.0,
            is_plain: false,
            wants_proof: false,
        }
    }
}

impl Tuning {
    pub(crate) fn plain() -> Self {
        Tuning { is_plain: true, ..Tuning::default() }
    }
}

/// One of the solvers that are tried in turn, until a solution is proved cheapest.
#[derive(Clone, Copy, Debug)]
pub struct Stage {
    pub(crate) solver: &'static str,
    pub(crate) time: Option<Duration>,
    pub(crate) nodes: u64,
    pub(crate) reach: u64,
}

impl Stage {
    /// The solver of this name, with no limit but the user's.
    pub fn new(solver: &'static str) -> Self {
        Stage { solver, time: None, nodes: u64::MAX, reach: u64::MAX }
    }

    /// Gives up after this long.
    #[must_use]
    pub fn for_seconds(self, seconds: u64) -> Self {
        self.lasting(Duration::from_secs(seconds))
    }

    pub(super) fn lasting(self, time: Duration) -> Self {
        Stage { time: Some(time), ..self }
    }

    /// Gives up after about so many nodes, if it is an [`Informed`] search.
    #[must_use]
    pub fn for_nodes(self, nodes: u64) -> Self {
        Stage { nodes, ..self }
    }

    /// Is skipped once there is a solution, and the optimum is known to be above `reach`.
    #[must_use]
    pub fn up_to_cost(self, reach: u64) -> Self {
        Stage { reach, ..self }
    }
}
