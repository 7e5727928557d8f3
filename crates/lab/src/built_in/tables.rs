//! The searches with automatic pattern databases, which every built-in puzzle has.

use antipode_puzzles::optimal::{Heuristic, Optimal, Settings};
use antipode_search::Budget;
use antipode_search::deepening::Deepening;
use antipode_search::pattern::Cache;

use crate::{Cause, Error, Informed, Tuning};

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

    fn heuristic(&self) -> (String, u64) {
        (Optimal::heuristic(self), self.table_bytes())
    }
}

pub(super) fn settings(tuning: &Tuning) -> Result<Settings, Error> {
    let (name, mut settings) = (tuning.heuristic.as_deref().unwrap_or("auto"), Settings::default());
    let known = HEURISTICS.into_iter().find(|(known, _)| *known == name);
    settings.heuristic =
        known.ok_or_else(|| Error::unknown("heuristic", name, &HEURISTICS.map(|h| h.0)))?.1;
    (settings.all, settings.cache) = (tuning.all, Cache::for_user());
    (settings.positions, settings.patience) = (tuning.positions, tuning.patience);
    Ok(settings)
}

/// The general search takes a puzzle that is too large for tables.
pub(super) fn or_without<State, Move>(
    guided: Guided<State, Move>,
    budget: &Budget,
) -> Guided<State, Move> {
    guided.or_else(|error| {
        let Cause::TooLarge(cause) = error.cause() else { return Err(error) };
        budget.warn(format_args!("{cause}; IDA* goes without pattern databases"));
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
