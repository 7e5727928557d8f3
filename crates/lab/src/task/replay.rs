//! The check that every solution passes before anyone sees it: the puzzle's plain rules make its
//! moves, with nothing of the solver that found them.

use std::fmt::Display;
use std::sync::Arc;

use antipode_search::Budget;
use num_bigint::BigUint;

use super::solver::NamedSolver;
use crate::error::{At, Error};
use crate::family::{Answer, Goals, Moves, Position, Problem, Replay, Solved};

/// The longest generated solution that is replayed in full before it is listed, and the longest of
/// which only the length is wanted.
pub(super) const LISTED_MOVES: u64 = 1 << 24;
pub(super) const UNLISTED_MOVES: u64 = 100_000;
/// The moves of a longer one that are replayed beforehand.
const FIRST_MOVES: u64 = 1000;

/// How much of a solution has been replayed.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Replayed {
    Whole,
    Beginning,
}

impl Replayed {
    /// For the field `checked`.
    pub(super) fn name(self) -> &'static str {
        if self == Replayed::Whole { "all moves" } else { "first moves" }
    }

    /// What to tell of a solution that was too long to replay.
    pub(super) fn caveat(self, is_listed: bool) -> Option<String> {
        let rest = match is_listed {
            true => "the rest are replayed as they are printed",
            false => "the length comes from the solver's formula",
        };
        (self == Replayed::Beginning).then(|| {
            format!(
                "Too long to replay first: its first {FIRST_MOVES} moves are legal, and {rest}."
            )
        })
    }
}

/// Follows one solver's solutions from a start to any of some goals.
#[derive(Clone)]
pub(super) struct Referee {
    pub(super) problem: Arc<Problem>,
    pub(super) solver: &'static str,
    pub(super) from: Position,
    pub(super) goals: Goals,
}

impl Referee {
    pub(super) fn new(solver: &NamedSolver, from: &Position, goals: &Goals) -> Self {
        let (problem, from, goals) = (solver.problem.clone(), from.clone(), goals.clone());
        Referee { problem, solver: solver.name, from, goals }
    }

    fn fault(&self, fault: impl Display) -> Error {
        Error::unsound(format_args!("in the solution by `{}`, {fault}", self.solver))
    }

    /// Judges a replay that ended at `end`. Without a `cost`, only a beginning was played.
    fn judge(&self, replay: &Replay, end: &Position, cost: Option<&BigUint>) -> Result<(), Error> {
        Err(match (&replay.foul, cost) {
            (Some(foul), _) => self.fault(format!("move {} is illegal: {foul}", replay.moves + 1)),
            (_, Some(_)) if !self.problem.is_goal(end, &self.goals) => {
                self.fault("the moves do not end at the goal")
            }
            (_, Some(cost)) if *cost != replay.cost.into() => {
                self.fault(format!("the length is {}, and not {cost}", replay.cost))
            }
            _ => return Ok(()),
        })
    }

    /// Checks moves that should cost so much. Generated ones that are more than `most` are only begun.
    pub(super) fn check_moves(
        &self,
        moves: &Moves,
        cost: &BigUint,
        most: u64,
        budget: &Budget,
    ) -> Result<Replayed, Error> {
        let is_whole = moves.held.is_some() || *cost <= most.into();
        // One move more than it should have shows a solution that is too long.
        let (most, mut end) =
            (if is_whole { most.saturating_add(1) } else { FIRST_MOVES }, self.from.clone());
        let replay = self.problem.rules.replay(&mut end, moves, most, budget);
        let replay = replay.at("a solution was found, but could not be replayed")?;
        self.judge(&replay, &end, is_whole.then_some(cost))?;
        Ok(if is_whole { Replayed::Whole } else { Replayed::Beginning })
    }

    pub(super) fn check(
        &self,
        solved: &Solved,
        most: u64,
        budget: &Budget,
    ) -> Result<Replayed, Error> {
        match solved.lower_bound > solved.cost {
            true => {
                Err(self
                    .fault(format!("the lower bound {} is above the length", solved.lower_bound)))
            }
            false => self.check_moves(&solved.moves, &solved.cost, most, budget),
        }
    }

    /// The words of a solution. If it was only begun, each is checked as it is asked for.
    pub(super) fn words(
        self,
        solved: Solved,
        replayed: Replayed,
    ) -> impl Iterator<Item = Result<String, Error>> {
        let (mut words, mut replay) = (self.problem.rules.words(solved.moves), Replay::default());
        let mut position = (replayed == Replayed::Beginning).then(|| self.from.clone());
        std::iter::from_fn(move || {
            let Some(word) = words.next() else {
                return self.judge(&replay, &position.take()?, Some(&solved.cost)).err().map(Err);
            };
            let Some(position) = &mut position else { return Some(Ok(word)) };
            match self.problem.rules.play(position, &word) {
                Ok(cost) => (replay.moves, replay.cost) = (replay.moves + 1, replay.cost + cost),
                Err(foul) => replay.foul = Some(foul),
            }
            Some(self.judge(&replay, position, None).map(|()| word))
        })
    }
}

impl NamedSolver {
    /// A solution that has been replayed whole, with its cost. `None` if there is none.
    pub(super) fn checked_words(
        &self,
        from: &Position,
        goals: &Goals,
        budget: &Budget,
    ) -> Result<Option<(Vec<String>, u64)>, Error> {
        let solved = match self.solve(from, goals, budget)?.0 {
            Answer::Solved(solved) => solved,
            Answer::Stopped { cause, .. } => return Err(cause),
            _ => return Ok(None),
        };
        let cost = u64::try_from(&solved.cost).unwrap_or(u64::MAX);
        budget
            .check_memory(solved.moves.held.map_or(cost, |held| held as u64).saturating_mul(100))?;
        Referee::new(self, from, goals).check(&solved, u64::MAX, budget)?;
        Ok(Some((self.problem.rules.words(solved.moves).collect(), cost)))
    }
}

#[cfg(test)]
mod tests {
    use antipode_puzzles::hanoi::{Hanoi, Rules};

    use super::*;
    use crate::error::Status;
    use crate::family::{Registry, Solution};

    fn referee(spec: &str) -> Referee {
        let problem = Registry::built_in().problem(spec, &Budget::unlimited()).unwrap();
        Referee {
            solver: "faulty",
            from: problem.origin().clone(),
            goals: problem.own_goals(),
            problem,
        }
    }

    fn two_discs(words: &str, length: u32) -> Solved {
        let hanoi = Hanoi::new(2, 3, Rules::Classic).unwrap();
        let moves: Vec<_> = words.split(' ').map(|word| hanoi.parse_move(word).unwrap()).collect();
        match Solution::generated(moves.into_iter(), length.into(), 3_u8.into()).0 {
            Answer::Solved(solved) => solved,
            _ => unreachable!(),
        }
    }

    #[test]
    fn a_wrong_solution_is_exit_4_with_its_fault() {
        let check = |words, length| {
            referee("hanoi:2").check(&two_discs(words, length), 10, &Budget::unlimited())
        };
        assert_eq!(check("1AB 2AC 1BC", 3).unwrap(), Replayed::Whole);
        for (words, length, fault) in [
            ("1AC 2AC 1BC", 3, "move 2 is illegal"),
            ("1AB 2AC 1BA", 3, "do not end at the goal"),
            ("1AB 2AC 1BA 1AC", 3, "the length is 4, and not 3"),
            ("1AB 2AC", 2, "lower bound 3 is above"),
        ] {
            let error = check(words, length).unwrap_err();
            assert!(error.status() == Status::MachineFailed && error.to_string().contains(fault));
        }
    }

    #[test]
    fn a_solution_that_is_only_begun_fails_while_it_is_listed() {
        let (referee, solved) = (referee("hanoi:2"), two_discs("1AB 2AC 1BA", 3));
        assert_eq!(referee.check(&solved, 2, &Budget::unlimited()).unwrap(), Replayed::Beginning);
        let listed: Vec<_> =
            referee.words(solved, Replayed::Beginning).map(|s| s.is_ok()).collect();
        assert_eq!(listed, [true, true, true, false]);
    }

    #[test]
    fn many_turns_of_a_large_cuboid_are_judged_as_a_few_are() {
        let referee = referee("cuboid:300x300x1");
        for turns in [2, 3, 1000, 1001] {
            let moves = referee.problem.rules.read_moves(&"2R2 ".repeat(turns)).unwrap();
            let checked = referee.check_moves(&moves, &turns.into(), 0, &Budget::unlimited());
            assert_eq!(checked.is_ok(), turns % 2 == 0);
        }
    }
}
