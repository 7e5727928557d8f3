//! Solvers and heuristics from outside, which know a puzzle only as it is written, and are not trusted.

use std::sync::Arc;

use antipode_search::Budget;

use super::problem::{OwnSolver, Problem};
use super::rules::Rules;
use super::solution::Answer;
use super::state::Position;
use crate::error::Error;

/// A name, and the estimates for some positions at once.
pub(super) type Unproved = (&'static str, Arc<dyn Fn(&[Position]) -> Vec<u64> + Send + Sync>);

struct WrittenSolver<F>(Arc<dyn Rules>, F);

impl<F: Fn(&str, Option<&str>) -> Option<Vec<String>> + Send + Sync> OwnSolver
    for WrittenSolver<F>
{
    fn solve(
        &self,
        from: &Position,
        to: Option<&Position>,
        budget: &Budget,
    ) -> Result<Answer, Error> {
        let WrittenSolver(rules, solve) = self;
        let Some(words) = solve(&rules.write(from), to.map(|to| rules.write(to)).as_deref()) else {
            return Ok(Answer::Failed("it gave no moves".into()));
        };
        let (mut end, moves) = match rules.read_moves(&words.join(" ")) {
            Ok(moves) => (from.clone(), moves),
            Err(error) => return Ok(Answer::Failed(error.to_string())),
        };
        let replay = rules.replay(&mut end, &moves, u64::MAX, budget)?;
        Ok(match replay.foul {
            Some(foul) => Answer::Failed(format!("move {} is illegal: {foul}", replay.moves + 1)),
            None if to.is_some_and(|to| !rules.is_same(&end, to)) => {
                Answer::Failed(format!("its moves end at {}", rules.write(&end)))
            }
            None => Answer::solved(replay.cost.into(), 0_u8.into(), moves),
        })
    }
}

impl Problem {
    /// Adds a solver that is given the start and any goal state as they are written, and gives its
    /// moves as words.
    #[must_use]
    pub fn with_written_solver(
        mut self,
        name: &'static str,
        solve: impl Fn(&str, Option<&str>) -> Option<Vec<String>> + Send + Sync + 'static,
    ) -> Self {
        self.offers.solvers.push((name, Arc::new(WrittenSolver(self.rules.clone(), solve))));
        self
    }

    /// Adds an [unproved heuristic](crate::Definition::with_unproved_heuristic) that is given states
    /// as they are written.
    #[must_use]
    pub fn with_written_heuristic(
        mut self,
        name: &'static str,
        estimate: impl Fn(&mut dyn ExactSizeIterator<Item = String>) -> Vec<u64> + Send + Sync + 'static,
    ) -> Self {
        let rules = self.rules.clone();
        let erased =
            move |states: &[Position]| estimate(&mut states.iter().map(|state| rules.write(state)));
        self.offers.unproved.push((name, Arc::new(erased)));
        self
    }
}
