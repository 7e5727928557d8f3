//! The heuristics of a model: ever larger patterns, each read through the symmetries that show it
//! other pieces.

use antipode_search::deepening::MoveOrder;
use antipode_search::path::Estimate;
use antipode_search::pattern::{Cache, Encoding};
use antipode_search::{Budget, Stop};

use super::pattern::Pattern;
use super::product::PatternTable;
use super::tree::{LookUp, MAX_LOOK_UPS, ModelSymmetry, PatternTree};
use crate::kernel::Label;
use crate::model::{Labels, Model};
use crate::permutation::move_order;
use crate::repeatable::fingerprint;
use crate::series::{HeuristicSeries, SearchPart, TableCost};

/// The entries that each level's tables may have together, as powers of two.
const LOG2_ENTRIES: [f64; 9] = [16.0, 20.0, 23.0, 26.0, 28.5, 30.5, 31.9, 33.5, 35.0];
/// A level that fills a budget is sought among so many sizes, each a sixth smaller than the last.
const FILLING_TRIES: u32 = 24;
/// It must be larger than the level below by this, and by a quarter.
const LEAST_GAIN_BYTES: u64 = 256 << 10;
/// With this many symmetries, one pattern can be made to see most of the puzzle.
const MANY_SYMMETRIES: usize = 6;

/// The patterns of a level, and each look-up as a pattern and a symmetry.
struct PatternSet {
    patterns: Vec<Pattern>,
    look_ups: Vec<(usize, usize)>,
}

/// Ever larger pattern databases for a model, chosen from its pieces and its symmetries.
pub struct PatternSeries {
    model: Model,
    goals: Vec<Labels>,
    order: MoveOrder,
    is_directed: bool,
    /// Those that keep the set of goals, the identity first.
    symmetries: Vec<ModelSymmetry>,
    /// Of the moves and the goals.
    print: u64,
    levels: Vec<PatternSet>,
    level: usize,
    tables: Vec<PatternTable>,
}

fn symmetries(model: &Model, goals: &[Labels]) -> Vec<ModelSymmetry> {
    let mut symmetries = vec![ModelSymmetry::identity(model)];
    for map in model.symmetries(&goals[0]) {
        let mut labels = symmetries[0].labels.clone();
        for (&label, &point) in goals[0].iter().zip(map.points.iter()) {
            labels[usize::from(label)] = goals[0][usize::from(point)];
        }
        let symmetry = ModelSymmetry { map, labels };
        let keeps_goals = goals.iter().all(|goal| goals.contains(&symmetry.image(goal)));
        if keeps_goals && symmetry.map.moves != symmetries[0].map.moves {
            symmetries.push(symmetry);
        }
    }
    symmetries
}

impl PatternSet {
    fn new(model: &Model, symmetries: &[ModelSymmetry], entries: f64) -> Self {
        let count = if symmetries.len() >= MANY_SYMMETRIES { 1 } else { 2 };
        let mut covered = vec![0; model.labels.last().map_or(0, |label| label.kind + 1)];
        let mut plan = PatternSet { patterns: Vec::new(), look_ups: Vec::new() };
        while plan.patterns.len() < count && covered.contains(&0) {
            let pattern = Pattern::choose(model, entries / count as f64, &covered);
            // The kinds of the real state that the pattern sees through a symmetry.
            let seen = |symmetry: usize| -> Vec<usize> {
                let images = model.labels.iter().zip(symmetries[symmetry].labels.iter());
                let is_seen = |&(label, &image): &(&Label, &u16)| {
                    label.facet == 0 && pattern.sees(model.labels[usize::from(image)].kind)
                };
                images.filter(is_seen).map(|(label, _)| label.kind).collect()
            };
            let mut unused: Vec<_> =
                (0..symmetries.len()).map(|symmetry| (symmetry, seen(symmetry))).collect();
            for _ in 0..unused.len().min(MAX_LOOK_UPS / count) {
                let overlap = |&i: &usize| unused[i].1.iter().map(|&k| covered[k]).sum::<usize>();
                let best = (0..unused.len()).min_by_key(overlap).expect("one is left");
                let (symmetry, kinds) = unused.remove(best);
                kinds.into_iter().for_each(|kind| covered[kind] += 1);
                plan.look_ups.push((plan.patterns.len(), symmetry));
            }
            plan.patterns.push(pattern);
        }
        plan
    }
}

impl PatternSeries {
    /// The heuristics towards the nearest of some goals, of which there must be one.
    pub fn new(model: Model, goals: Vec<Labels>) -> Self {
        let symmetries = symmetries(&model, &goals);
        let level = |log2: f64| PatternSet::new(&model, &symmetries, log2.exp2());
        let mut levels = Vec::from(LOG2_ENTRIES.map(level));
        levels.dedup_by(|a, b| a.patterns == b.patterns);
        PatternSeries {
            order: move_order(model.points(), &model.moves, model.is_free()),
            is_directed: model.is_directed(),
            print: fingerprint((&model.moves, &goals)),
            model,
            goals,
            symmetries,
            levels,
            level: 0,
            tables: Vec::new(),
        }
    }

    /// The same with another order of moves, such as [`MoveOrder::for_listing`].
    #[must_use]
    pub fn with_order(self, order: MoveOrder) -> Self {
        PatternSeries { order, ..self }
    }

    /// The same with one more level, if one uses much more of the budget than any other that fits it.
    #[must_use]
    pub fn filling(mut self, budget: &Budget) -> Self {
        let cost = |level: &PatternSet| self.cost(level, &Cache::none());
        let place = self.levels.partition_point(|level| cost(level).has_room(budget));
        if place == self.levels.len() {
            return self;
        }
        let used = place.checked_sub(1).map_or(0, |below| cost(&self.levels[below]).table_bytes);
        let most = (4.0 * budget.table_memory().min(budget.memory()) as f64).log2();
        let tries = (0..FILLING_TRIES).map(|step| (most - f64::from(step) / 4.0).exp2());
        let tries = tries.map(|entries| PatternSet::new(&self.model, &self.symmetries, entries));
        let fitting = tries.map(|level| (cost(&level), level)).find(|own| own.0.has_room(budget));
        let least = used + LEAST_GAIN_BYTES.max(used / 4);
        if let Some((_, level)) = fitting.filter(|own| own.0.table_bytes > least) {
            self.levels.insert(place, level);
        }
        self
    }

    fn cost(&self, PatternSet { patterns, .. }: &PatternSet, cache: &Cache) -> TableCost {
        let encoding = if self.is_directed { Encoding::Exact } else { Encoding::ModThree };
        let moves = self.model.moves.len() as u64;
        let words = |pattern: &Pattern| pattern.blocks() * pattern.grid().words() as u64;
        let building = |pattern: &Pattern| {
            let buffers = pattern.grid().scratch_bytes() as u64 + (moves << 16);
            16 * words(pattern) + (20 + 4 * moves) * pattern.blocks() + buffers
        };
        TableCost {
            table_bytes: patterns.iter().map(|pattern| pattern.bytes(&self.model, encoding)).sum(),
            building_bytes: patterns.iter().map(building).max().unwrap_or(0),
            building_seconds: 2e-8 * (moves * patterns.iter().map(words).sum::<u64>()) as f64,
            is_cached: patterns.iter().all(|pattern| cache.has(&self.name(pattern).0)),
        }
    }

    fn name(&self, pattern: &Pattern) -> (String, u64) {
        let print = fingerprint((self.print, pattern.projections(&self.model)));
        (format!("pieces-{print:016x}"), print)
    }

    fn tree<'a>(&'a self, is_goal: &'a (dyn Fn(&Labels) -> bool + Sync)) -> PatternTree<'a> {
        let look_up = |&(pattern, symmetry): &(usize, usize)| {
            let PatternTable { product, table } = self.tables.get(pattern)?;
            Some(LookUp { product, table, symmetry: &self.symmetries[symmetry] })
        };
        PatternTree {
            model: &self.model,
            order: &self.order,
            is_goal,
            is_directed: self.is_directed,
            look_ups: self.levels[self.level].look_ups.iter().filter_map(look_up).collect(),
        }
    }
}

impl HeuristicSeries<Labels, u16> for PatternSeries {
    fn costs(&self, cache: &Cache) -> Vec<TableCost> {
        self.levels.iter().map(|level| self.cost(level, cache)).collect()
    }

    fn load(&mut self, level: usize, cache: &Cache, budget: &Budget) -> Result<(), Stop> {
        self.tables.clear();
        let patterns = self.levels[level].patterns.iter();
        let named = patterns.map(|p| (self.name(p), p.projections(&self.model))).collect();
        let puzzle = (&self.model, &self.goals[..]);
        self.tables = PatternTable::load_all(puzzle, named, self.is_directed, cache, budget)?;
        self.level = level;
        Ok(())
    }

    fn heuristic(&self) -> (String, u64) {
        let look_ups = self.levels[self.level].look_ups.len();
        let name = match self.tables.len() {
            0 => "none".to_owned(),
            1 => format!("the greatest of {look_ups} look-ups in one table"),
            _ => format!("the greatest of {look_ups} look-ups in two tables"),
        };
        (name, self.tables.iter().map(PatternTable::memory).sum())
    }

    fn estimate(&self) -> Estimate<'_, Labels> {
        let tree = self.tree(&|_| false);
        let cost = move |state: &Labels| tree.root(state).map_or(u64::MAX, |root| root.1.into());
        Estimate::consistent(self.heuristic().0, cost)
    }

    fn run(&self, start: &Labels, part: SearchPart<'_, u16>) -> bool {
        let is_goal = |state: &Labels| self.goals.contains(state);
        let tree = self.tree(&is_goal);
        part.run(&tree, tree.root(start).as_slice(), |step| step)
    }

    fn seconds_per_node(&self) -> f64 {
        if self.tables.is_empty() { 2e-7 } else { 4e-8 }
    }
}
