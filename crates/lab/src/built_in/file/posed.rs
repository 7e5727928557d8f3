//! The problem that a ksolve+ file sets with `QTM`, `?`, `MoveLimits` or forbidden pairs of moves.

use antipode_puzzles::Arrangement;
use antipode_puzzles::file::{FilePuzzle, Metric, Move, Progress, Restricted};
use antipode_search::Budget;
use antipode_search::path::{Outcome, Query};

use super::group;
use crate::built_in::tables;
use crate::{Definition, Domain, Error, Notation, Problem, Setting, Solution, Solver, Tuning};

pub(super) fn problem(
    puzzle: &FilePuzzle,
    setting: &Setting<Arrangement>,
    plain: fn(FilePuzzle, Arrangement, Arrangement) -> Problem,
) -> Result<Option<Problem>, Error> {
    let metric =
        setting.metric.map(|name| if name == "QTM" { Metric::Quarter } else { Metric::Half });
    let Some(posed) =
        Restricted::new(puzzle, setting.start, &setting.goals, metric, setting.move_limits)?
    else {
        return Ok(None);
    };
    if let (true, [goal]) = (posed.is_plain(), &posed.goals[..]) {
        return Ok(Some(plain(posed.puzzle, posed.start.position, goal.clone())));
    }
    let definition = Definition::new(posed.clone(), posed.start.clone(), |own, state| {
        own.is_solved(&state.position)
    });
    Ok(Some(definition.with_solver("restricted", posed).with_best_solver(|_| "restricted").into()))
}

impl Notation<Progress, Move> for Restricted {
    fn read_state(&self, text: &str) -> Result<Progress, Error> {
        let mut state = self.start.clone();
        state.position = self.puzzle.parse_position(text, 1)?;
        Ok(state)
    }

    fn write_state(&self, state: &Progress) -> String {
        self.puzzle.format_position(&state.position)
    }

    fn read_move(&self, word: &str) -> Result<Move, Error> {
        self.own_move(self.puzzle.parse_move(word)?)
            .ok_or_else(|| Error::bad_input("it is not one move of the metric"))
    }

    fn write_move(&self, step: Move) -> String {
        self.puzzle.format_move(step)
    }
}

impl Solver<Progress, Move> for Restricted {
    /// An optimal solution of the free puzzle often keeps to the restrictions, and tables find those.
    fn solve(
        &self,
        from: &Progress,
        _: Option<&Progress>,
        budget: &Budget,
    ) -> Result<Solution<Move>, Error> {
        let optimal = |moves: Vec<Move>| Solution::listed(moves.clone(), moves.len() as u64);
        if self.has_whole_goals() && !self.puzzle.has_illegal_positions() {
            let (mut goals, mut reason) = (Vec::new(), String::new());
            for goal in &self.goals {
                match group::obstacle(&self.puzzle, &from.position, goal, budget)? {
                    Some(obstacle) => reason = obstacle,
                    None => goals.push(goal.clone()),
                }
            }
            if goals.is_empty() {
                return Ok(Solution::unsolvable(reason));
            }
            let settings = tables::settings(&Tuning { all: true, ..Tuning::default() })?;
            let free = self.puzzle.optimal(&goals, settings, budget)?.solve(&from.position, budget);
            let is_allowed = |moves: &Vec<Move>| {
                let mut state = from.clone();
                moves.iter().all(|&step| self.play(&mut state, step).is_ok())
            };
            if let Some(moves) = free.solutions.into_iter().find(is_allowed) {
                return Ok(optimal(moves));
            }
        }
        let is_goal = |state: &Progress| self.is_solved(&state.position);
        match Query::new(self, std::slice::from_ref(from), &is_goal).bfs(budget).outcome {
            Outcome::Solved(moves) => Ok(optimal(moves)),
            Outcome::Unsolvable => Ok(Solution::unsolvable("the search ran out of states")),
            Outcome::Stopped { stop, .. } => Err(stop.into()),
        }
    }
}
