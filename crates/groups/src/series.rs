//! Heuristics in levels of growing strength and cost, so that a solver can start with the cheap ones.

use std::time::Instant;

use antipode_search::deepening::{Deepening, Tree};
use antipode_search::path::{Estimate, Search};
use antipode_search::pattern::Cache;
use antipode_search::{Budget, Stop};

/// About what mapping and checking a cached table costs.
const SECONDS_PER_LOADED_BYTE: f64 = 2.5e-10;

/// The price of one level's tables. Times are rough, for one thread, and only ever compared.
pub struct TableCost {
    /// What the tables hold.
    pub table_bytes: u64,
    /// What building holds besides the tables.
    pub building_bytes: u64,
    /// The time that building takes.
    pub building_seconds: f64,
    /// Whether they can be loaded instead.
    pub is_cached: bool,
}

impl TableCost {
    /// The time that loading or building takes.
    pub fn seconds(&self) -> f64 {
        match self.is_cached {
            true => self.table_bytes as f64 * SECONDS_PER_LOADED_BYTE,
            false => self.building_seconds,
        }
    }

    /// Whether the budget has the memory for the tables.
    pub fn has_room(&self, budget: &Budget) -> bool {
        let peak = self.table_bytes + if self.is_cached { 0 } else { self.building_bytes };
        self.table_bytes <= budget.table_memory() && peak <= budget.memory() - budget.memory() / 16
    }

    /// Whether the budget has the memory for the tables, and twice the time.
    pub fn fits(&self, budget: &Budget) -> bool {
        let seconds = self.seconds() / rayon::current_num_threads() as f64;
        self.has_room(budget)
            && budget.time_left().is_none_or(|left| seconds < left.as_secs_f64() / 2.0)
    }
}

/// A puzzle's heuristics towards one goal. It starts with one that has no tables.
pub trait HeuristicSeries<State, Move>: Send + Sync {
    /// The price of each level that has tables, from the weakest up.
    fn costs(&self, _cache: &Cache) -> Vec<TableCost> {
        Vec::new()
    }

    /// Whether a search climbs through a level. Any other is taken only if it is cached, or is the
    /// last that fits the budget.
    fn is_step(&self, _level: usize) -> bool {
        true
    }

    /// Drops the tables that it has and gets those of a level. After a failure it has none.
    fn load(&mut self, _level: usize, _cache: &Cache, _budget: &Budget) -> Result<(), Stop> {
        Ok(())
    }

    /// The heuristic in use, in a few words, and the bytes of its tables.
    fn heuristic(&self) -> (String, u64);

    /// The same heuristic, for any other search.
    fn estimate(&self) -> Estimate<'_, State>;

    /// Searches from `start`, and returns whether the search is over.
    fn run(&self, start: &State, part: SearchPart<'_, Move>) -> bool;

    /// A rough time, by which nodes are weighed against tables.
    fn seconds_per_node(&self) -> f64 {
        2e-8
    }
}

/// The part of a search that one heuristic is given.
pub struct SearchPart<'a, Move> {
    /// What is known so far.
    pub search: &'a mut Deepening<Move>,
    /// About the nodes to spend, as [`Deepening::run`] counts them.
    pub patience: u64,
    /// The limits, less the tables.
    pub budget: &'a Budget,
}

impl<Move: Copy> SearchPart<'_, Move> {
    /// Runs it with moves that are numbers, and has `spell` turn each solution back.
    pub fn numbered(
        self,
        run: impl FnOnce(SearchPart<'_, u16>) -> bool,
        spell: impl FnMut(Vec<u16>) -> Vec<Move>,
    ) -> bool {
        let mut search = self.search.clone().map(|_| Vec::new());
        let is_over =
            run(SearchPart { search: &mut search, patience: self.patience, budget: self.budget });
        *self.search = search.map(spell);
        is_over
    }

    /// Runs a search that cannot be taken up again. It is over unless a better heuristic may help.
    pub fn once(self, run: impl FnOnce(u64, &Budget) -> Search<Move>) -> bool {
        let started = Instant::now();
        self.search.record(run(self.patience, self.budget), started.elapsed());
        let is_settled = matches!(self.search.stopped, None | Some(Stop::DeadEnd));
        is_settled || self.patience == u64::MAX || self.budget.check().is_err()
    }

    /// Runs IDA* on a tree, whose moves `name` translates.
    pub fn run<T: Tree>(
        self,
        tree: &T,
        roots: &[(T::Node, u32)],
        name: impl Fn(u16) -> Move,
    ) -> bool {
        let run =
            |this: SearchPart<'_, u16>| this.search.run(tree, roots, this.patience, this.budget);
        self.numbered(run, |path| path.into_iter().map(&name).collect())
    }
}
