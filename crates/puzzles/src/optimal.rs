//! Shortest solutions in spaces too large to enumerate.
//!
//! Each puzzle offers a ladder of heuristics, from one that needs no tables to the largest tables
//! that it can use. A search starts low, and climbs once it has spent about what the next tables
//! cost to build or to load. So an easy position never waits for a large table.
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

use antipode_search::deepening::{Deepening, Tree};
use antipode_search::pattern::Cache;
use antipode_search::{Budget, Stop};

use crate::Error;
use crate::error::invalid;

/// About what mapping and checking a cached table costs.
const SECONDS_PER_LOADED_BYTE: f64 = 2.5e-10;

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

/// The price of one heuristic. Times are rough, for one thread, and only ever compared.
#[derive(Clone, Copy, Default)]
pub(crate) struct Rung {
    pub(crate) table_bytes: u64,
    /// What building holds besides the tables.
    pub(crate) building_bytes: u64,
    pub(crate) building_seconds: f64,
    pub(crate) is_cached: bool,
}

impl Rung {
    fn seconds(&self) -> f64 {
        match self.is_cached {
            true => self.table_bytes as f64 * SECONDS_PER_LOADED_BYTE,
            false => self.building_seconds,
        }
    }

    fn fits(&self, budget: &Budget) -> bool {
        let peak = self.table_bytes + if self.is_cached { 0 } else { self.building_bytes };
        let seconds = self.seconds() / rayon::current_num_threads() as f64;
        self.table_bytes <= budget.table_memory()
            && peak <= budget.memory() - budget.memory() / 16
            && budget.time_left().is_none_or(|left| seconds < left.as_secs_f64() / 2.0)
    }
}

/// A puzzle's heuristics towards one goal, from the weakest up.
pub(crate) trait Ladder<State, Move>: Send + Sync {
    /// The price of each rung. The first has no tables, and a new ladder stands on it.
    fn rungs(&self, cache: &Cache) -> Vec<Rung>;

    /// Drops the tables that it has and gets those of `rung`. After a failure it has none.
    fn climb(&mut self, rung: usize, cache: &Cache, budget: &Budget) -> Result<(), Stop>;

    /// The heuristic in use, in a few words, and the bytes of its tables.
    fn heuristic(&self) -> (String, u64);

    /// As [`Deepening::run`].
    fn run(
        &self,
        start: &State,
        search: &mut Deepening<Move>,
        patience: u64,
        budget: &Budget,
    ) -> bool;

    fn seconds_per_node(&self) -> f64 {
        2e-8
    }
}

/// Runs a tree whose moves are numbers for a search whose moves are not.
pub(crate) fn run_tree<T: Tree, Move: Copy>(
    (tree, roots): (&T, &[(T::Node, u32)]),
    search: &mut Deepening<Move>,
    patience: u64,
    budget: &Budget,
    name: impl Fn(u16) -> Move,
) -> bool {
    let mut numbered = search.clone().map(|_| Vec::new());
    let is_over = numbered.run(tree, roots, patience, budget);
    *search = numbered.map(|path| path.into_iter().map(&name).collect());
    is_over
}

/// A solver for one goal. It keeps its tables from position to position.
pub struct Optimal<State, Move> {
    ladder: Box<dyn Ladder<State, Move>>,
    settings: Settings,
    rung: usize,
    /// Rungs from this one up have turned out not to fit.
    ceiling: usize,
    nodes_on_rung: u64,
}

impl<State, Move: Copy> Optimal<State, Move> {
    pub(crate) fn new(ladder: impl Ladder<State, Move> + 'static, settings: Settings) -> Self {
        Optimal {
            ladder: Box::new(ladder),
            settings,
            rung: 0,
            ceiling: usize::MAX,
            nodes_on_rung: 0,
        }
    }

    /// The heuristic that the last search ended with, in a few words.
    pub fn heuristic(&self) -> String {
        self.ladder.heuristic().0
    }

    /// The bytes of the tables that it holds.
    pub fn table_bytes(&self) -> u64 {
        self.ladder.heuristic().1
    }

    /// The rung to climb to next, and the nodes to spend before doing so.
    fn next_rung(&self, budget: &Budget) -> Option<(usize, u64)> {
        let rungs = self.ladder.rungs(&self.settings.cache);
        let above = || {
            let higher = rungs.iter().enumerate().take(self.ceiling).skip(self.rung + 1);
            higher.filter(|(_, rung)| rung.fits(budget))
        };
        let least = above().map(|(_, rung)| rung.seconds()).min_by(f64::total_cmp)?;
        let at_once = self.settings.heuristic == Heuristic::Tables;
        let (number, _) = above().rfind(|(_, rung)| at_once || rung.seconds() <= 2.0 * least)?;
        let nodes = least / self.ladder.seconds_per_node() / self.settings.positions.max(1) as f64;
        Some((number, if at_once { 0 } else { (nodes as u64).saturating_sub(self.nodes_on_rung) }))
    }

    /// Searches for shortest solutions.
    ///
    /// Ask the puzzle first whether the goal can be reached: if it cannot, the search may go on
    /// until the budget ends.
    pub fn solve(&mut self, start: &State, budget: &Budget) -> Deepening<Move> {
        let mut search = Deepening::new(self.settings.all);
        loop {
            let next = self.next_rung(budget);
            let before = search.nodes();
            let unspent = self
                .settings
                .patience
                .saturating_sub(if self.settings.patience == u64::MAX { 0 } else { before });
            let next = next.filter(|next| next.1 < unspent);
            let patience = next.map_or(unspent, |next| next.1);
            // Even with no patience the root is estimated, so that a stop has a bound to report.
            let left = budget.less(self.table_bytes());
            // A few cheap passes again tell what the next will cost with these tables.
            let proved = search.lower_bound;
            search.lower_bound = proved.saturating_sub(if patience < u64::MAX { 4 } else { 0 });
            let is_over = self.ladder.run(start, &mut search, patience, &left);
            search.lower_bound = search.lower_bound.max(proved);
            self.nodes_on_rung += search.nodes() - before;
            let Some((rung, _)) = next.filter(|_| !is_over) else {
                search.stopped = search.stopped.or((!is_over).then_some(Stop::Time));
                return search;
            };
            (self.rung, self.nodes_on_rung) = (rung, 0);
            match self.ladder.climb(rung, &self.settings.cache, budget) {
                Ok(()) => {}
                Err(Stop::Memory { .. }) => (self.rung, self.ceiling) = (0, rung),
                Err(stop) => {
                    (self.rung, search.stopped) = (0, Some(stop));
                    return search;
                }
            }
        }
    }
}

/// A short name for a table, from everything that decides its contents.
pub(crate) fn fingerprint(parts: impl std::hash::Hash) -> u64 {
    let mut hasher = xxhash_rust::xxh3::Xxh3::new();
    parts.hash(&mut hasher);
    hasher.digest()
}
