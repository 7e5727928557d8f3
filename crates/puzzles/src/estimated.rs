//! The heuristics of a puzzle that has no search tree of its own: a plain estimate, and then the
//! greater of that and of pattern databases made from its rules.

use std::slice::from_ref;

use antipode_groups::{HeuristicSeries, SearchPart, TableCost};
use antipode_search::path::{Estimate, Query};
use antipode_search::pattern::Cache;
use antipode_search::{Budget, Puzzle, Stop};

use crate::Arrangement;
use crate::psvn::RuleTables;

type OfState<T> = Box<dyn Fn(&Arrangement) -> T + Send + Sync>;
pub(crate) type MayFollow<Move> = Box<dyn Fn(Move, Move) -> bool + Send + Sync>;

/// What a plain estimate is called if it is always nothing.
pub(crate) const ZERO: &str = "zero";

pub(crate) struct Estimated<P: Puzzle> {
    pub(crate) puzzle: P,
    pub(crate) is_goal: OfState<bool>,
    /// A consistent estimate, and its name.
    pub(crate) plain: (String, OfState<u64>),
    pub(crate) tables: Option<RuleTables>,
    /// With this IDA* prunes moves, and without it, it remembers states.
    pub(crate) may_follow: Option<MayFollow<P::Move>>,
}

impl<P: Puzzle> Estimated<P> {
    fn cost(&self, state: &Arrangement) -> u64 {
        (self.plain.1)(state).max(self.tables.as_ref().map_or(0, |tables| tables.cost(&state.0)))
    }
}

impl<P: Puzzle<State = Arrangement> + Send> HeuristicSeries<Arrangement, P::Move> for Estimated<P> {
    fn costs(&self, cache: &Cache) -> Vec<TableCost> {
        let mut costs = self.tables.as_ref().map_or_else(Vec::new, |tables| tables.costs(cache));
        // No search should go unguided for the sake of the smallest tables.
        if let Some(first) = costs.first_mut().filter(|_| self.plain.0 == ZERO) {
            (first.building_seconds, first.is_cached) = (0.0, false);
        }
        costs
    }

    fn load(&mut self, level: usize, cache: &Cache, budget: &Budget) -> Result<(), Stop> {
        self.tables.as_mut().map_or(Ok(()), |tables| tables.load(level, cache, budget))
    }

    fn heuristic(&self) -> (String, u64) {
        match self.tables.as_ref().and_then(RuleTables::description) {
            Some(tables) if self.plain.0 == ZERO => tables,
            Some((name, bytes)) => (format!("{name}, or {} if greater", self.plain.0), bytes),
            None => (self.plain.0.clone(), 0),
        }
    }

    fn estimate(&self) -> Estimate<'_, Arrangement> {
        Estimate::consistent(self.heuristic().0, |state: &Arrangement| self.cost(state))
    }

    fn run(&self, start: &Arrangement, part: SearchPart<'_, P::Move>) -> bool {
        let query = Query::new(&self.puzzle, from_ref(start), &*self.is_goal);
        let query = self.may_follow.as_ref().map_or(query, |may| query.with_pruning(&**may));
        query.deepen(part.search, |state| self.cost(state), part.patience, part.budget)
    }

    fn seconds_per_node(&self) -> f64 {
        4e-7
    }
}
