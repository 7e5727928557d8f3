//! The check that every solution passes before anyone sees it: the puzzle's referee makes its
//! moves, with nothing of the solver that found them.

use std::rc::Rc;

use antipode_search::Budget;
use num_bigint::BigUint;

use crate::error::{Error, Status};
use crate::limits::{GRACE, Overtime};
use crate::subject::{Moves, Solution, Subject};

/// The longest generated solution that is replayed in full before it is listed, and the longest of
/// which only the length is wanted.
pub(super) const LISTED_MOVES: u64 = 1 << 24;
pub(super) const UNLISTED_MOVES: u64 = 100_000;
/// The moves of a longer one that are replayed beforehand.
const FIRST_MOVES: usize = 1000;
/// Past so many moves times the bytes of a position, a puzzle that can makes its moves at once.
const MOST_WORK_ONE_BY_ONE: u64 = 1 << 26;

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

/// Follows a solution from its start to any of some goals.
#[derive(Clone)]
pub(super) struct Referee<S: Subject> {
    subject: S,
    solver: &'static str,
    position: S::Position,
    goals: Rc<[S::Position]>,
    moves: u64,
    cost: u64,
}

impl<S: Subject> Referee<S> {
    pub(super) fn new(
        subject: &S,
        solver: &'static str,
        from: &S::Position,
        goals: &Rc<[S::Position]>,
    ) -> Self {
        let (subject, position, goals) = (subject.clone(), from.clone(), goals.clone());
        Referee { subject, solver, position, goals, moves: 0, cost: 0 }
    }

    fn fault(&self, fault: impl std::fmt::Display) -> Error {
        Error::unsound(format_args!("in the solution by `{}`, {fault}", self.solver))
    }

    fn play(&mut self, step: S::Move) -> Result<(), Error> {
        self.moves += 1;
        match self.subject.referee(&mut self.position, step) {
            Ok(cost) => self.cost += cost,
            Err(foul) => return Err(self.fault(format!("move {} is illegal: {foul}", self.moves))),
        }
        Ok(())
    }

    fn play_each(
        &mut self,
        moves: impl Iterator<Item = S::Move>,
        budget: &Budget,
    ) -> Result<(), Error> {
        let mut overtime = Overtime::new(budget);
        for step in moves {
            if self.moves % 4096 == 4095 {
                overtime.check().map_err(unreplayed)?;
            }
            self.play(step)?;
        }
        Ok(())
    }

    fn play_at_once(&mut self, moves: &[S::Move], budget: &Budget) -> Result<(), Error> {
        // A solution that was found as the limit came still deserves its check.
        let budget = if budget.check().is_err() { &budget.with_grace(GRACE) } else { budget };
        match self.subject.play_all(&mut self.position, moves, budget) {
            Ok(cost) => self.cost += cost,
            Err(stop) if stop.status() == Status::Stopped => return Err(unreplayed(stop)),
            Err(foul) => return Err(self.fault(foul)),
        }
        Ok(())
    }

    fn conclude(&self, length: &BigUint) -> Result<(), Error> {
        if !self.goals.iter().any(|goal| self.subject.is_same(&self.position, goal)) {
            Err(self.fault("the moves do not end at the goal"))
        } else if BigUint::from(self.cost) != *length {
            Err(self.fault(format!("the length is {}, and not {length}", self.cost)))
        } else {
            Ok(())
        }
    }

    /// Checks one of several solutions of the same length.
    pub(super) fn check_path(mut self, path: &[S::Move], length: &BigUint) -> Result<(), Error> {
        path.iter().try_for_each(|&step| self.play(step))?;
        self.conclude(length)
    }

    /// Checks a solution. One whose moves are generated, and more than `most`, is only begun.
    pub(super) fn check(
        mut self,
        solution: &Solution<S::Move>,
        most: u64,
        budget: &Budget,
    ) -> Result<Replayed, Error> {
        let Solution { length, lower_bound, moves, .. } = solution;
        if lower_bound > length {
            return Err(self.fault(format!("the lower bound {lower_bound} is above the length")));
        }
        let work = |moves: &[S::Move]| self.subject.position_bytes() * moves.len() as u64;
        match moves {
            Moves::Listed(moves) if S::PLAYS_AT_ONCE && work(moves) > MOST_WORK_ONE_BY_ONE => {
                self.play_at_once(moves, budget)?
            }
            Moves::Listed(moves) => self.play_each(moves.iter().copied(), budget)?,
            Moves::Generated(generate) if *length > most.into() => {
                self.play_each(generate().take(FIRST_MOVES), budget)?;
                return Ok(Replayed::Beginning);
            }
            // One move more than it should have shows a solution that is too long.
            Moves::Generated(generate) => {
                self.play_each(generate().take((most as usize).saturating_add(1)), budget)?
            }
        }
        self.conclude(length).map(|()| Replayed::Whole)
    }

    /// The moves of a solution. If it was only begun, each is checked as it is asked for.
    pub(super) fn stream(
        referee: Option<Self>,
        solution: Solution<S::Move>,
    ) -> impl Iterator<Item = Result<S::Move, Error>> {
        let (mut referee, mut moves) = (referee, solution.moves.into_iter());
        std::iter::from_fn(move || match moves.next() {
            Some(step) => Some(referee.as_mut().map_or(Ok(()), |r| r.play(step)).map(|()| step)),
            None => referee.take()?.conclude(&solution.length).err().map(Err),
        })
    }
}

fn unreplayed(cause: impl Into<Error>) -> Error {
    cause.into().at("a solution was found, but could not be replayed")
}

#[cfg(test)]
mod tests {
    use antipode_puzzles::cuboid::{Cuboid, Metric};
    use antipode_puzzles::hanoi::{Hanoi, Rules};

    use super::*;

    fn hanoi(words: &str, length: u32) -> (Referee<Hanoi>, Solution<<Hanoi as Subject>::Move>) {
        let hanoi = Hanoi::new(2, 3, Rules::Classic).unwrap();
        let moves: Vec<_> = words.split(' ').map(|word| hanoi.read_move(word).unwrap()).collect();
        let solution = Solution::generated(length.into(), 3_u8.into(), moves.into_iter());
        (Referee::new(&hanoi, "faulty", &hanoi.origin(), &[hanoi.goal()].into()), solution)
    }

    #[test]
    fn a_wrong_solution_is_exit_4_with_its_fault() {
        let check = |words, length| {
            let (referee, solution) = hanoi(words, length);
            referee.check(&solution, 10, &Budget::unlimited())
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
        let (referee, solution) = hanoi("1AB 2AC 1BA", 3);
        let begun = referee.clone().check(&solution, 2, &Budget::unlimited());
        assert_eq!(begun.unwrap(), Replayed::Beginning);
        let listed: Vec<_> = Referee::stream(Some(referee), solution).map(|s| s.is_ok()).collect();
        assert_eq!(listed, [true, true, true, false]);
    }

    #[test]
    fn many_turns_of_a_large_cuboid_are_judged_as_a_few_are() {
        let cuboid = Cuboid::new([300, 300, 1], Metric::Slice).unwrap();
        let (turn, solved) = (cuboid.read_move("2R2").unwrap(), cuboid.solved());
        for turns in [2, 3, 1000, 1001] {
            let referee = Referee::new(&cuboid, "faulty", &solved, &[solved.clone()].into());
            let checked =
                referee.check(&Solution::listed(vec![turn; turns], 0), 0, &Budget::unlimited());
            assert_eq!(checked.is_ok(), turns % 2 == 0);
        }
    }
}
