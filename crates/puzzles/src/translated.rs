//! Shortest solutions of any puzzle that has a [`Model`]: puzzle files, and cuboids.

use antipode_groups::{
    HeuristicSeries, Labels, Model, PatternSeries, Permutation, SearchPart, TableCost,
};
use antipode_search::deepening::{MoveOrder, solution_bytes};
use antipode_search::path::Estimate;
use antipode_search::pattern::Cache;
use antipode_search::{Budget, Stop};

use crate::optimal::{Heuristic, Optimal, Settings};
use crate::pancake::Disguised;
use crate::rubik::CubeSeries;
use crate::{Arrangement, Error};

/// How a puzzle's own states and moves correspond to those of its model.
pub(crate) trait Translation: Send + Sync + 'static {
    type Move: Copy;

    fn colours(&self, state: &Arrangement) -> Vec<u32>;
    fn moves(&self, start: &Arrangement, path: Vec<u16>) -> Vec<Self::Move>;

    /// The other moves that do just what this one does.
    fn twins(&self, _step: Self::Move) -> &[Self::Move] {
        &[]
    }

    /// What each move does to all the points, if the model may have left out some that it moves.
    fn effects(&self) -> Option<&[Permutation]> {
        None
    }
}

struct Translated<T> {
    translation: T,
    model: Model,
    inner: Box<dyn HeuristicSeries<Labels, u16>>,
}

impl<T: Translation> Translated<T> {
    /// Adds the solutions that have other moves of the same effect.
    fn add_twins(&self, solutions: &mut Vec<Vec<T::Move>>, budget: &Budget) -> Result<(), Stop> {
        for place in 0..solutions.first().map_or(0, Vec::len) {
            for number in 0..solutions.len() {
                for &twin in self.translation.twins(solutions[number][place]) {
                    let mut other = solutions[number].clone();
                    budget.check().and(budget.check_memory(
                        solutions.len() as u64 * solution_bytes(other.len() as u64),
                    ))?;
                    other[place] = twin;
                    solutions.push(other);
                }
            }
        }
        Ok(())
    }
}

impl<T: Translation> HeuristicSeries<Arrangement, T::Move> for Translated<T> {
    fn costs(&self, cache: &Cache) -> Vec<TableCost> {
        self.inner.costs(cache)
    }

    fn is_step(&self, level: usize) -> bool {
        self.inner.is_step(level)
    }

    fn load(&mut self, level: usize, cache: &Cache, budget: &Budget) -> Result<(), Stop> {
        self.inner.load(level, cache, budget)
    }

    fn heuristic(&self) -> (String, u64) {
        self.inner.heuristic()
    }

    fn estimate(&self) -> Estimate<'_, Arrangement> {
        let Estimate { name, cost, is_consistent, .. } = self.inner.estimate();
        let mut estimate = Estimate::admissible(name, move |state: &Arrangement| {
            let labels = self.model.state(&self.translation.colours(state));
            labels.map_or(u64::MAX, |labels| cost(&labels))
        });
        estimate.is_consistent = is_consistent;
        estimate
    }

    fn run(&self, start: &Arrangement, part: SearchPart<'_, T::Move>) -> bool {
        let Some(labels) = self.model.state(&self.translation.colours(start)) else { return true };
        let spell = |path| self.translation.moves(start, path);
        let SearchPart { search, patience, budget } = part;
        let part = SearchPart { search: &mut *search, patience, budget };
        let is_over = part.numbered(|numbered| self.inner.run(&labels, numbered), spell);
        if search.wants_all && !search.skips_equivalents {
            search.stopped = self.add_twins(&mut search.solutions, budget).err().or(search.stopped);
        }
        is_over
    }

    fn seconds_per_node(&self) -> f64 {
        self.inner.seconds_per_node()
    }
}

/// A solver towards the model's reference state, or any of the `others` that have its pieces.
pub(crate) fn optimal<T: Translation>(
    (model, translation): (Model, T),
    others: &[Arrangement],
    settings: Settings,
    budget: &Budget,
) -> Result<Optimal<Arrangement, T::Move>, Error> {
    settings.require(&[Heuristic::Tables], "tables")?;
    let others = others.iter().filter_map(|goal| model.state(&translation.colours(goal)));
    let goals: Vec<Labels> = [model.reference.clone()].into_iter().chain(others).collect();
    let stack = Disguised::of(&model, &goals).filter(|_| settings.heuristic == Heuristic::Auto);
    let effects = translation.effects().unwrap_or(&model.moves);
    // With slices, the cube's search skips two moves that make a third.
    let cube =
        CubeSeries::of(&model, &goals, budget).filter(|cube| !settings.lists || cube.turns_faces());
    let inner: Box<dyn HeuristicSeries<_, _>> = match (stack, cube) {
        (Some(stack), _) => Box::new(stack),
        (_, Some(cube)) => Box::new(cube),
        _ if settings.lists => {
            let unmoved = Permutation::identity(effects.first().map_or(0, |step| step.len()));
            let order =
                MoveOrder::for_listing(&unmoved, effects, Permutation::then, model.is_free());
            Box::new(PatternSeries::new(model.clone(), goals).filling(budget).with_order(order))
        }
        _ => Box::new(PatternSeries::new(model.clone(), goals).filling(budget)),
    };
    let can_list = settings.lists;
    let mut optimal = Optimal::new(Translated { translation, model, inner }, settings);
    optimal.can_list = can_list;
    Ok(optimal)
}
