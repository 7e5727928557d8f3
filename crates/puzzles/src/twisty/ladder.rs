//! The heuristics of a model: ever larger patterns, each read through the symmetries that show it
//! other pieces.

use antipode_search::deepening::{Deepening, MoveOrder};
use antipode_search::pattern::{Cache, Encoding, Table};
use antipode_search::{Budget, Stop};

use super::pattern::Pattern;
use super::product::{Product, Space};
use super::tree::{LookUp, MAX_LOOK_UPS, Search, Symmetry};
use super::{Isomorphism, Labels, Model, identity};
use crate::Error;
use crate::optimal::{Heuristic, Ladder, Optimal, Rung, Settings, fingerprint, run_tree};
use crate::permutation::{gathered, inverse};
use crate::rubik::Cube;

/// The entries that each rung's tables may have together, as powers of two.
const LOG2_ENTRIES: [f64; 9] = [16.0, 20.0, 23.0, 26.0, 28.5, 30.5, 31.9, 33.5, 35.0];
/// With this many symmetries, one pattern can be made to see most of the puzzle.
const MANY_SYMMETRIES: usize = 6;

/// The patterns of a rung, and each look-up as a pattern and a symmetry.
struct Plan {
    patterns: Vec<Pattern>,
    look_ups: Vec<(usize, usize)>,
}

struct Patterns {
    model: Model,
    goals: Vec<Labels>,
    order: MoveOrder,
    is_directed: bool,
    /// Those that keep the set of goals, the identity first.
    symmetries: Vec<Symmetry>,
    /// Of the moves and the goals.
    print: u64,
    plans: Vec<Plan>,
    rung: usize,
    tables: Vec<(Product, Table)>,
}

fn symmetries(model: &Model, goals: &[Labels]) -> Vec<Symmetry> {
    let unchanged =
        Isomorphism { points: identity(model.points()), moves: identity(model.moves.len()) };
    let others = model.symmetries(&goals[0]).into_iter().filter(|map| map.moves != unchanged.moves);
    let with_labels = |map: Isomorphism| {
        let mut labels = identity(model.labels.len());
        for (&label, &point) in goals[0].iter().zip(&map.points) {
            labels[usize::from(label)] = goals[0][usize::from(point)];
        }
        Symmetry { map, labels }
    };
    let keeps_goals =
        |symmetry: &Symmetry| goals.iter().all(|goal| goals.contains(&symmetry.image(goal)));
    [unchanged.clone()].into_iter().chain(others).map(with_labels).filter(keeps_goals).collect()
}

impl Plan {
    fn new(model: &Model, symmetries: &[Symmetry], entries: f64) -> Self {
        let count = if symmetries.len() >= MANY_SYMMETRIES { 1 } else { 2 };
        let mut covered = vec![0; model.labels.last().map_or(0, |label| label.kind + 1)];
        let mut plan = Plan { patterns: Vec::new(), look_ups: Vec::new() };
        while plan.patterns.len() < count && covered.contains(&0) {
            let pattern = Pattern::choose(model, entries / count as f64, &covered);
            // The kinds of the real state that the pattern sees through a symmetry.
            let seen = |symmetry: usize| -> Vec<usize> {
                let images = model.labels.iter().zip(&symmetries[symmetry].labels);
                let is_seen = |&(label, &image): &(&crate::permutation::Label, &u16)| {
                    label.facet == 0 && pattern.sees(model.labels[usize::from(image)].kind)
                };
                images.filter(is_seen).map(|(label, _)| label.kind).collect()
            };
            let mut unused: Vec<_> =
                (0..symmetries.len()).map(|symmetry| (symmetry, seen(symmetry))).collect();
            for _ in 0..unused.len().min(MAX_LOOK_UPS / count) {
                let overlap = |&place: &usize| {
                    unused[place].1.iter().map(|&kind| covered[kind]).sum::<usize>()
                };
                let (symmetry, kinds) =
                    unused.remove((0..unused.len()).min_by_key(overlap).expect("one is left"));
                kinds.into_iter().for_each(|kind| covered[kind] += 1);
                plan.look_ups.push((plan.patterns.len(), symmetry));
            }
            plan.patterns.push(pattern);
        }
        plan
    }
}

impl Patterns {
    fn new(model: Model, goals: Vec<Labels>) -> Self {
        let (unmoved, is_free) = (identity(model.points()), model.forbidden.is_empty());
        let symmetries = symmetries(&model, &goals);
        let mut plans: Vec<_> =
            LOG2_ENTRIES.iter().map(|log2| Plan::new(&model, &symmetries, log2.exp2())).collect();
        plans.dedup_by(|a, b| a.patterns == b.patterns);
        Patterns {
            order: MoveOrder::new(
                &unmoved,
                &model.moves,
                |a, b| gathered(a, b),
                |a| inverse(a),
                is_free,
            ),
            is_directed: model.is_directed(),
            print: fingerprint((&model.moves, &goals)),
            model,
            goals,
            symmetries,
            plans,
            rung: 0,
            tables: Vec::new(),
        }
    }

    fn name(&self, pattern: &Pattern) -> (String, u64) {
        let print = fingerprint((self.print, pattern.projections(&self.model)));
        (format!("pieces-{print:016x}"), print)
    }

    fn run_with<const IS_DIRECTED: bool>(
        &self,
        start: &Labels,
        search: &mut Deepening<u16>,
        patience: u64,
        budget: &Budget,
    ) -> bool {
        let look_up = |&(pattern, symmetry): &(usize, usize)| {
            let (product, table) = self.tables.get(pattern)?;
            Some(LookUp { product, table, symmetry: &self.symmetries[symmetry] })
        };
        let look_ups =
            self.plans[self.rung.saturating_sub(1)].look_ups.iter().filter_map(look_up).collect();
        let tree = Search::<IS_DIRECTED> {
            model: &self.model,
            order: &self.order,
            goals: &self.goals,
            look_ups,
        };
        run_tree((&tree, tree.root(start).as_slice()), search, patience, budget, |step| step)
    }
}

impl Ladder<Labels, u16> for Patterns {
    fn rungs(&self, cache: &Cache) -> Vec<Rung> {
        let encoding = if self.is_directed { Encoding::Exact } else { Encoding::ModThree };
        let moves = self.model.moves.len() as u64;
        let rung = |plan: &Plan| {
            let words = |pattern: &Pattern| pattern.blocks() * pattern.grid().words() as u64;
            let building = |p: &Pattern| {
                16 * words(p)
                    + (20 + 4 * moves) * p.blocks()
                    + p.grid().scratch_bytes() as u64
                    + (moves << 16)
            };
            Rung {
                table_bytes: plan
                    .patterns
                    .iter()
                    .map(|pattern| pattern.bytes(&self.model, encoding))
                    .sum(),
                building_bytes: plan.patterns.iter().map(building).max().unwrap_or(0),
                building_seconds: 2e-8
                    * (moves * plan.patterns.iter().map(words).sum::<u64>()) as f64,
                is_cached: plan.patterns.iter().all(|pattern| cache.has(&self.name(pattern).0)),
            }
        };
        [Rung::default()].into_iter().chain(self.plans.iter().map(rung)).collect()
    }

    fn climb(&mut self, rung: usize, cache: &Cache, budget: &Budget) -> Result<(), Stop> {
        self.tables.clear();
        let (mut tables, mut budget) = (Vec::new(), budget.clone());
        for pattern in &self.plans[rung - 1].patterns {
            let product =
                Product::new(&self.model, &self.goals, pattern.projections(&self.model), &budget)?;
            let product = product.ok_or(Stop::Memory { needed: u64::MAX })?;
            budget = budget.less(product.memory());
            let build = || match self.is_directed {
                true => Table::build(&Space::<true>::new(&product, &self.goals), &budget),
                false => Table::build(&Space::<false>::new(&product, &self.goals), &budget),
            };
            let (name, print) = self.name(pattern);
            let table = cache.table(&name, print, &budget, build)?;
            budget = budget.less(table.memory());
            tables.push((product, table));
        }
        (self.rung, self.tables) = (rung, tables);
        Ok(())
    }

    fn heuristic(&self) -> (String, u64) {
        let name = match self.tables.len() {
            0 => "none".to_owned(),
            tables => format!(
                "the greatest of {} look-ups in {}",
                self.plans[self.rung - 1].look_ups.len(),
                ["one table", "two tables"][tables - 1]
            ),
        };
        (name, self.tables.iter().map(|(product, table)| product.memory() + table.memory()).sum())
    }

    fn run(
        &self,
        start: &Labels,
        search: &mut Deepening<u16>,
        patience: u64,
        budget: &Budget,
    ) -> bool {
        match self.is_directed {
            true => self.run_with::<true>(start, search, patience, budget),
            false => self.run_with::<false>(start, search, patience, budget),
        }
    }

    fn seconds_per_node(&self) -> f64 {
        if self.tables.is_empty() { 2e-7 } else { 4e-8 }
    }
}

/// How a puzzle's own states and moves correspond to those of its model.
pub(crate) trait Translation: Send + Sync + 'static {
    type State;
    type Move: Copy;

    fn colours(&self, state: &Self::State) -> Vec<u32>;
    fn moves(&self, start: &Self::State, path: Vec<u16>) -> Vec<Self::Move>;
}

struct Translated<T> {
    translation: T,
    model: Model,
    inner: Box<dyn Ladder<Labels, u16>>,
}

impl<T: Translation> Ladder<T::State, T::Move> for Translated<T> {
    fn rungs(&self, cache: &Cache) -> Vec<Rung> {
        self.inner.rungs(cache)
    }

    fn climb(&mut self, rung: usize, cache: &Cache, budget: &Budget) -> Result<(), Stop> {
        self.inner.climb(rung, cache, budget)
    }

    fn heuristic(&self) -> (String, u64) {
        self.inner.heuristic()
    }

    fn run(
        &self,
        start: &T::State,
        search: &mut Deepening<T::Move>,
        patience: u64,
        budget: &Budget,
    ) -> bool {
        let Some(labels) = self.model.state(&self.translation.colours(start)) else { return true };
        let mut numbered = search.clone().map(|_| Vec::new());
        let is_over = self.inner.run(&labels, &mut numbered, patience, budget);
        *search = numbered.map(|path| self.translation.moves(start, path));
        is_over
    }

    fn seconds_per_node(&self) -> f64 {
        self.inner.seconds_per_node()
    }
}

/// A solver towards the model's reference state, or any of the `others` that have its pieces.
pub(crate) fn optimal<T: Translation>(
    (model, translation): (Model, T),
    others: &[T::State],
    settings: Settings,
    budget: &Budget,
) -> Result<Optimal<T::State, T::Move>, Error> {
    settings.require(&[Heuristic::Tables], "tables")?;
    let others = others.iter().filter_map(|goal| model.state(&translation.colours(goal)));
    let goals: Vec<Labels> = [model.reference.clone()].into_iter().chain(others).collect();
    let inner: Box<dyn Ladder<Labels, u16>> = match Cube::recognise(&model, &goals, budget) {
        Some(cube) if model.forbidden.is_empty() => Box::new(cube),
        _ => Box::new(Patterns::new(model.clone(), goals)),
    };
    Ok(Optimal::new(Translated { translation, model, inner }, settings))
}
