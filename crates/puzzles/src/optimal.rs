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
use std::time::{Duration, Instant};

use antipode_groups::{HeuristicSeries, SearchPart};
use antipode_search::deepening::{Deepening, Listing};
use antipode_search::path::{Estimate, Search};
use antipode_search::pattern::Cache;
use antipode_search::{Budget, Stop};

use crate::{Error, invalid};

/// About what a search that stores its states takes to expand one.
const SECONDS_PER_EXPANSION: f64 = 2e-6;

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
    /// Whether it is for [`Optimal::list`], and for nothing else.
    pub lists: bool,
    /// Where tables are kept between runs: by default, nowhere.
    pub cache: Cache,
    /// How many positions will be solved. More of them repay larger tables.
    pub positions: usize,
    /// About the nodes after which to give up on a position, as if time had run out.
    pub patience: u64,
    /// Whether to choose tables as if none were cached, so that every run counts the same nodes.
    pub is_repeatable: bool,
    /// For pancakes: how many of the goal's topmost the gap heuristic ignores.
    pub ignored_pancakes: usize,
    /// Whether tables must repay themselves on these positions, since they may never be used again.
    pub(crate) is_frugal: bool,
}

impl Default for Settings {
    fn default() -> Self {
        Settings {
            heuristic: Heuristic::Auto,
            all: false,
            lists: false,
            cache: Cache::none(),
            positions: 1,
            patience: u64::MAX,
            is_repeatable: false,
            ignored_pancakes: 0,
            is_frugal: false,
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
    /// The positions that it has finished: on this level, and in all.
    finished: [usize; 2],
    table_time: Duration,
    pub(crate) can_list: bool,
}

type Run<'a, State, Move> =
    dyn FnMut(&dyn HeuristicSeries<State, Move>, SearchPart<'_, Move>) -> bool + 'a;

impl<State, Move: Copy> Optimal<State, Move> {
    pub(crate) fn new(
        series: impl HeuristicSeries<State, Move> + 'static,
        settings: Settings,
    ) -> Self {
        let (series, table_time) = (Box::new(series), Duration::ZERO);
        Optimal {
            series,
            settings,
            untried: 0..usize::MAX,
            nodes_on_level: 0,
            finished: [0; 2],
            table_time,
            can_list: false,
        }
    }

    /// The heuristic that the last search ended with, in a few words.
    pub fn heuristic(&self) -> String {
        self.series.heuristic().0
    }

    /// The bytes of the tables that it holds.
    pub fn table_bytes(&self) -> u64 {
        self.series.heuristic().1
    }

    /// The time that it has spent on building and loading tables.
    pub fn table_time(&self) -> Duration {
        self.table_time
    }

    /// The level to load next, and the nodes to spend before doing so.
    fn next_level(&self, seconds_per_node: f64, budget: &Budget) -> Option<(usize, u64)> {
        let costs = match self.settings.is_repeatable {
            true => self.series.costs(&Cache::none()),
            false => self.series.costs(&self.settings.cache),
        };
        let untried = costs.iter().enumerate().filter(|(level, _)| self.untried.contains(level));
        let fitting = untried.filter(|(_, cost)| cost.fits(budget));
        let (last, _) = fitting.clone().next_back()?;
        let mut fitting = fitting
            .filter(|&(level, cost)| level == last || cost.is_cached || self.series.is_step(level));
        let least = fitting.clone().map(|(_, cost)| cost.seconds()).min_by(f64::total_cmp)?;
        let at_once = self.settings.heuristic == Heuristic::Tables;
        let (level, _) = fitting.rfind(|(_, cost)| at_once || cost.seconds() <= 2.0 * least)?;
        // The tables repay themselves if the positions to come are like those on this level so far.
        // A few easy ones are assumed, since a level begins on a position that was too hard for the last.
        let to_come = self.settings.positions.saturating_sub(self.finished[1]).max(1);
        let share = match self.settings.is_frugal {
            true => ((self.finished[0] + 8) as f64 / to_come as f64).min(1.0),
            false => 1.0 / self.settings.positions.max(1) as f64,
        };
        let nodes = least / seconds_per_node * share;
        Some((level, if at_once { 0 } else { (nodes as u64).saturating_sub(self.nodes_on_level) }))
    }

    /// Moves on to a level. If it turns out not to fit, those below it are tried again.
    fn load(&mut self, level: usize, budget: &Budget) -> Result<(), Stop> {
        let started = Instant::now();
        let loaded = self.series.load(level, &self.settings.cache, budget);
        (self.table_time, self.nodes_on_level) = (self.table_time + started.elapsed(), 0);
        self.finished[0] = 0;
        match loaded {
            Ok(()) => self.untried.start = level + 1,
            Err(Stop::Memory { .. }) => self.untried = 0..level,
            Err(_) => self.untried.start = 0,
        }
        loaded.or_else(|stop| if matches!(stop, Stop::Memory { .. }) { Ok(()) } else { Err(stop) })
    }

    /// The heuristic as it stands, with any tables that a search would get before its first node.
    pub fn estimate(&mut self, budget: &Budget) -> Result<Estimate<'_, State>, Stop> {
        while let Some((level, 0)) = self.next_level(1e-12, budget) {
            self.load(level, budget)?;
        }
        Ok(self.series.estimate())
    }

    /// Runs another search with these heuristics. It is given the one to use and the expansions
    /// after which to give up, and is begun again with each better one.
    pub fn solve_by(
        &mut self,
        mut search: impl FnMut(&Estimate<'_, State>, u64, &Budget) -> Search<Move>,
        budget: &Budget,
    ) -> Deepening<Move> {
        self.climb(
            Deepening::new(self.settings.all),
            Some(SECONDS_PER_EXPANSION),
            budget,
            &mut |series, part| {
                part.once(|patience, budget| search(&series.estimate(), patience, budget))
            },
        )
    }

    /// Searches for shortest solutions.
    ///
    /// Ask the puzzle first whether the goal can be reached: if it cannot, the search may go on
    /// until the budget ends.
    pub fn solve(&mut self, start: &State, budget: &Budget) -> Deepening<Move> {
        self.climb(Deepening::new(self.settings.all), None, budget, &mut |series, part| {
            series.run(start, part)
        })
    }

    /// Every shortest solution, but for some that only reorder or rename the moves of another.
    pub fn outline(&mut self, start: &State, budget: &Budget) -> Deepening<Move> {
        let mut search = Deepening::new(true);
        search.skips_equivalents = true;
        self.climb(search, None, budget, &mut |series, part| series.run(start, part))
    }

    /// The next few solutions of a list, and none once it is whole. It needs [`Settings::lists`],
    /// and a puzzle whose moves are permutations.
    pub fn list(
        &mut self,
        start: &State,
        listing: Listing,
        budget: &Budget,
    ) -> Option<Deepening<Move>> {
        self.can_list.then(|| self.list_some(start, listing, budget))
    }

    fn list_some(&mut self, start: &State, listing: Listing, budget: &Budget) -> Deepening<Move> {
        let mut search = Deepening::new(true);
        (search.listing, search.lower_bound) = (Some(listing), listing.length());
        if listing.is_midway() {
            let left = &budget.less(self.table_bytes());
            self.series
                .run(start, SearchPart { search: &mut search, patience: u64::MAX, budget: left });
            self.nodes_on_level += search.nodes();
            // The rest of that pass may have had none.
            if !search.solutions.is_empty() || search.stopped.is_some() {
                return search;
            }
        }
        self.climb(search, None, budget, &mut |series, part| series.run(start, part))
    }

    fn climb(
        &mut self,
        mut search: Deepening<Move>,
        seconds_per_node: Option<f64>,
        budget: &Budget,
        run: &mut Run<'_, State, Move>,
    ) -> Deepening<Move> {
        loop {
            let (before, most) = (search.nodes(), self.settings.patience);
            let unspent = if most == u64::MAX { most } else { most.saturating_sub(before) };
            let pace = seconds_per_node.unwrap_or_else(|| self.series.seconds_per_node());
            let next = self.next_level(pace, budget).filter(|next| next.1 < unspent);
            let patience = next.map_or(unspent, |next| next.1);
            // Even with no patience the root is estimated, so that a stop has a bound to report.
            let left = budget.less(self.table_bytes());
            // A few cheap passes again tell what the next will cost with these tables.
            let proved = search.lower_bound;
            search.lower_bound = proved.saturating_sub(if patience < u64::MAX { 4 } else { 0 });
            let part = SearchPart { search: &mut search, patience, budget: &left };
            let is_over = run(&*self.series, part);
            search.lower_bound = search.lower_bound.max(proved);
            self.nodes_on_level += search.nodes() - before;
            let Some((level, _)) = next.filter(|_| !is_over) else {
                self.finished = self.finished.map(|count| count + 1);
                search.stopped = search.stopped.or((!is_over).then_some(Stop::Time));
                return search;
            };
            search.stopped = self.load(level, budget).err();
            if search.stopped.is_some() {
                return search;
            }
        }
    }
}
