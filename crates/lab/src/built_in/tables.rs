//! The searches with automatic pattern databases, which every built-in puzzle has.

use std::time::Duration;

use antipode_puzzles::optimal::{Heuristic, Optimal, Settings};
use antipode_search::deepening::{Deepening, Listing};
use antipode_search::path::Estimate;
use antipode_search::pattern::Cache;
use antipode_search::{Budget, Stop};

use crate::{AnySearch, Cause, Error, Informed, Tuning};

/// A bidirectional search of so few states is over before IDA* has its tables.
pub(super) const LOG10_QUICK_STATES: f64 = 7.5;

const HEURISTICS: [(&str, Heuristic); 5] = [
    ("auto", Heuristic::Auto),
    ("tables", Heuristic::Tables),
    ("manhattan", Heuristic::Manhattan),
    ("linear-conflict", Heuristic::LinearConflict),
    ("gap", Heuristic::Gap),
];

pub(super) type Guided<State, Move> = Result<Option<Box<dyn Informed<State, Move>>>, Error>;
type Built<State, Move> = Result<Optimal<State, Move>, antipode_puzzles::Error>;

impl<State, Move: Copy> Informed<State, Move> for Optimal<State, Move> {
    fn solve(&mut self, start: &State, budget: &Budget) -> Deepening<Move> {
        Optimal::solve(self, start, budget)
    }

    fn outline(&mut self, start: &State, budget: &Budget) -> Deepening<Move> {
        Optimal::outline(self, start, budget)
    }

    fn list(
        &mut self,
        start: &State,
        listing: Listing,
        budget: &Budget,
    ) -> Option<Deepening<Move>> {
        Optimal::list(self, start, listing, budget)
    }

    fn solve_by(
        &mut self,
        search: &mut AnySearch<'_, State, Move>,
        budget: &Budget,
    ) -> Deepening<Move> {
        Optimal::solve_by(self, search, budget)
    }

    fn estimate(&mut self, budget: &Budget) -> Result<Estimate<'_, State>, Stop> {
        Optimal::estimate(self, budget)
    }

    fn heuristic(&self) -> (String, u64) {
        (Optimal::heuristic(self), self.table_bytes())
    }

    fn table_time(&self) -> Duration {
        Optimal::table_time(self)
    }
}

pub(super) fn settings(tuning: &Tuning) -> Result<Settings, Error> {
    let (name, mut settings) = (tuning.heuristic.as_deref().unwrap_or("auto"), Settings::default());
    let ignored = name.strip_prefix("gap-").and_then(|count| count.parse().ok());
    let known = HEURISTICS.into_iter().find(|(known, _)| *known == ignored.map_or(name, |_| "gap"));
    let names = [&HEURISTICS.map(|h| h.0)[..], &["gap-1", "gap-2", "zero"]].concat();
    settings.heuristic = known.ok_or_else(|| Error::unknown("heuristic", name, &names))?.1;
    (settings.all, settings.ignored_pancakes) = (tuning.all, ignored.unwrap_or(0));
    // Tables from one start would only fill the cache.
    settings.cache = if tuning.is_backward { Cache::none() } else { Cache::for_user() };
    (settings.is_repeatable, settings.lists) = (tuning.is_named, tuning.lists);
    (settings.positions, settings.patience) = (tuning.positions, tuning.patience);
    Ok(settings)
}

/// Whether to use tables that give a distance quickly only to IDA*, which knows that of the parent.
pub(super) fn are_wanted(tuning: &Tuning) -> bool {
    tuning.solver == "ida" || tuning.heuristic.is_some()
}

/// The general search takes a puzzle that is too large for tables.
pub(super) fn or_without<State, Move>(
    guided: Guided<State, Move>,
    budget: &Budget,
) -> Guided<State, Move> {
    guided.or_else(|error| {
        let Cause::TooLarge(cause) = error.cause() else { return Err(error) };
        budget.warn(format_args!("{cause}; the search goes without pattern databases"));
        Ok(None)
    })
}

/// A search whose tables are for one goal, if it `serves` the solver. With more goals, the general
/// search runs.
pub(super) fn for_one_goal<State: 'static, Move: Copy + 'static>(
    serves: bool,
    goals: &[State],
    tuning: &Tuning,
    build: impl FnOnce(&State, Settings) -> Built<State, Move>,
) -> Guided<State, Move> {
    match goals {
        [goal] if serves => Ok(Some(Box::new(build(goal, settings(tuning)?)?))),
        _ if serves && tuning.heuristic.is_some() => {
            Err(Error::bad_input("it takes only one goal here"))
        }
        _ => Ok(None),
    }
}
