//! The solver `phases`, which puzzle files and cuboids share.

use std::sync::Mutex;
use std::time::Duration;

use antipode_puzzles::Arrangement;
use antipode_puzzles::phases::Phased;
use antipode_search::{Budget, Stop};

use crate::{Cause, Error, Solution};

pub(super) const NAME: &str = "phases";

/// It ends so long before a time limit at least, and so meets none.
const MARGIN: Duration = Duration::from_millis(100);

/// The tables for the last goal.
pub(super) struct KeptPhases<Move>(Mutex<Option<(Arrangement, Phased<Move>)>>);

impl<Move: Copy + 'static> KeptPhases<Move> {
    pub(super) fn new() -> Self {
        KeptPhases(Mutex::new(None))
    }

    /// `build` makes the solver for the goal, and `finish` turns its moves into the solution's.
    pub(super) fn solve(
        &self,
        [from, to]: [&Arrangement; 2],
        build: impl FnOnce() -> Result<Phased<Move>, Error>,
        finish: impl FnOnce(Vec<Move>) -> Solution<Move>,
        budget: &Budget,
    ) -> Result<Solution<Move>, Error> {
        let kept = || self.0.lock().expect("no holder panics");
        // Taken out, since a thread that waits for others may pick up another position.
        let earlier = kept().take().filter(|(goal, _)| goal == to);
        let found = earlier.map_or_else(build, |(_, solver)| Ok(solver)).and_then(|mut solver| {
            let early = |left: Duration| left - (left / 16).max(MARGIN).min(left / 2);
            let own = budget.time_left().map(|left| budget.clone().with_time_limit(early(left)));
            let mut found = solver.solve(from, own.is_some(), own.as_ref().unwrap_or(budget));
            if found.is_err() && own.is_some_and(|own| own.check().is_err()) {
                found = solver.solve(from, false, budget);
            }
            let method = solver.method();
            *kept() = Some((to.clone(), solver));
            Ok((found?, method))
        });
        Ok(match found {
            Ok((Some(moves), method)) => finish(moves)
                .stopped_by(budget.check().err())
                .with_note(format!("Found by {method}."), Vec::new()),
            Ok((None, _)) => {
                Solution::failed("the group did not tell which of the identical pieces goes where")
            }
            Err(error) if *error.cause() == Cause::Stopped(Stop::Overflow) => {
                Solution::failed("its products of moves grew past four million moves")
            }
            Err(error) => return Err(error),
        })
    }
}
