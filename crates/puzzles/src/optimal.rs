//! Shortest solutions in spaces too large to enumerate.
//!
//! Each puzzle offers a series of heuristics, from one that needs no tables to the largest tables
//! that it can use. A search starts with the weakest, and moves on once it has spent about what the
//! next tables cost to build or to load. So an easy position never waits for a large table.
//!
//! ```
//! use antipode_puzzles::optimal::Settings;
//! use antipode_puzzles::tiles::Tiles;
//! use antipode_search::Budget;
//!
//! let tiles = Tiles::new(3, 3)?;
//! let mut solver = tiles.optimal(&tiles.solved(), Settings::default())?;
//! let search = solver.solve(&tiles.parse_state("8 7 6 0 4 1 2 5 3")?, &Budget::unlimited());
//! assert_eq!(search.solutions[0].len(), 31);
//! # Ok::<(), antipode_puzzles::Error>(())
//! ```

use std::ops::Range;

use antipode_groups::{HeuristicSeries, SearchPart};
use antipode_search::deepening::Deepening;
use antipode_search::pattern::Cache;
use antipode_search::{Budget, Stop};

use crate::{Error, invalid};

/// Where estimates come from. No choice changes the length of a solution.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Heuristic {
    /// Tables that grow with the effort that the positions take.
    #[default]
    Auto,
    /// The largest pattern databases that fit, from the start.
    Tables,
    /// For tiles: the moves that each tile needs alone.
    Manhattan,
    /// For tiles: those, and two more for each tile that must leave its line to let others pass.
    LinearConflict,
    /// For pancakes: the neighbours that are not neighbours in the goal.
    Gap,
}

/// How to solve.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Settings {
    /// Where estimates come from.
    pub heuristic: Heuristic,
    /// Whether to find every shortest solution.
    pub all: bool,
    /// Where tables are kept between runs: by default, nowhere.
    pub cache: Cache,
    /// How many positions will be solved. More of them repay larger tables.
    pub positions: usize,
    /// About the nodes after which to give up on a position, as if time had run out.
    pub patience: u64,
}

impl Default for Settings {
    fn default() -> Self {
        Settings {
            heuristic: Heuristic::Auto,
            all: false,
            cache: Cache::none(),
            positions: 1,
            patience: u64::MAX,
        }
    }
}

impl Settings {
    /// Fails unless the heuristic is `Auto` or among the `offered`, which `names` lists.
    pub(crate) fn require(&self, offered: &[Heuristic], names: &str) -> Result<(), Error> {
        if self.heuristic != Heuristic::Auto && !offered.contains(&self.heuristic) {
            invalid!("this puzzle has no such heuristic; choose from auto, {names}");
        }
        Ok(())
    }
}

/// A solver for one goal. It keeps its tables from position to position.
pub struct Optimal<State, Move> {
    series: Box<dyn HeuristicSeries<State, Move>>,
    settings: Settings,
    /// The levels above the one in use, short of any that has turned out not to fit.
    untried: Range<usize>,
    nodes_on_level: u64,
}

impl<State, Move: Copy> Optimal<State, Move> {
    pub(crate) fn new(
        series: impl HeuristicSeries<State, Move> + 'static,
        settings: Settings,
    ) -> Self {
        Optimal { series: Box::new(series), settings, untried: 0..usize::MAX, nodes_on_level: 0 }
    }

    /// The heuristic that the last search ended with, in a few words.
    pub fn heuristic(&self) -> String {
        self.series.heuristic().0
    }

    /// The bytes of the tables that it holds.
    pub fn table_bytes(&self) -> u64 {
        self.series.heuristic().1
    }

    /// The level to load next, and the nodes to spend before doing so.
    fn next_level(&self, budget: &Budget) -> Option<(usize, u64)> {
        let costs = self.series.costs(&self.settings.cache);
        let untried = costs.iter().enumerate().filter(|(level, _)| self.untried.contains(level));
        let mut fitting = untried.filter(|(_, cost)| cost.fits(budget));
        let least = fitting.clone().map(|(_, cost)| cost.seconds()).min_by(f64::total_cmp)?;
        let at_once = self.settings.heuristic == Heuristic::Tables;
        let (level, _) = fitting.rfind(|(_, cost)| at_once || cost.seconds() <= 2.0 * least)?;
        let nodes = least / self.series.seconds_per_node() / self.settings.positions.max(1) as f64;
        Some((level, if at_once { 0 } else { (nodes as u64).saturating_sub(self.nodes_on_level) }))
    }

    /// Searches for shortest solutions.
    ///
    /// Ask the puzzle first whether the goal can be reached: if it cannot, the search may go on
    /// until the budget ends.
    pub fn solve(&mut self, start: &State, budget: &Budget) -> Deepening<Move> {
        let mut search = Deepening::new(self.settings.all);
        loop {
            let (before, most) = (search.nodes(), self.settings.patience);
            let unspent = if most == u64::MAX { most } else { most.saturating_sub(before) };
            let next = self.next_level(budget).filter(|next| next.1 < unspent);
            let patience = next.map_or(unspent, |next| next.1);
            // Even with no patience the root is estimated, so that a stop has a bound to report.
            let left = budget.less(self.table_bytes());
            // A few cheap passes again tell what the next will cost with these tables.
            let proved = search.lower_bound;
            search.lower_bound = proved.saturating_sub(if patience < u64::MAX { 4 } else { 0 });
            let part = SearchPart { search: &mut search, patience, budget: &left };
            let is_over = self.series.run(start, part);
            search.lower_bound = search.lower_bound.max(proved);
            self.nodes_on_level += search.nodes() - before;
            let Some((level, _)) = next.filter(|_| !is_over) else {
                search.stopped = search.stopped.or((!is_over).then_some(Stop::Time));
                return search;
            };
            (self.untried.start, self.nodes_on_level) = (level + 1, 0);
            match self.series.load(level, &self.settings.cache, budget) {
                Ok(()) => {}
                Err(Stop::Memory { .. }) => self.untried = 0..level,
                Err(stop) => {
                    (self.untried.start, search.stopped) = (0, Some(stop));
                    return search;
                }
            }
        }
    }
}
