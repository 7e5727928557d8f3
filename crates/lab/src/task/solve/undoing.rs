//! The inverse of a scramble, which no answer need be longer than.

use antipode_search::Budget;

use super::session::Found;
use crate::error::{Error, Status};
use crate::family::{Answer, Goals, Problem};
use crate::limits::GRACE;
use crate::task::instances::Instance;
use crate::task::replay::Replayed;

/// What an answer names as its solver.
pub(super) const NAME: &str = "scramble";

/// The start's scramble undone, if that is a solution and is cheaper than the `best` so far.
pub(super) fn shorter(
    problem: &Problem,
    (start, goals): (&Instance, &Goals),
    best: Option<&Found>,
    budget: &Budget,
) -> Result<Option<Found>, Error> {
    let known = match best.map(|best| (best.solver, &best.answer)) {
        Some((_, Answer::Solved(solved))) if solved.cost == solved.lower_bound => return Ok(None),
        Some((solver, Answer::Solved(solved))) => Some((solver, &solved.cost)),
        Some((_, Answer::Unsolvable(_) | Answer::OverLimit)) => return Ok(None),
        _ => None,
    };
    let is_below = |cost: u64| known.is_none_or(|known| *known.1 > cost.into());
    let undone = start.scramble.as_deref().and_then(|words| problem.undone(words));
    let Some(moves) =
        undone.filter(|moves| problem.has_costs || is_below(moves.held.unwrap_or(0) as u64))
    else {
        return Ok(None);
    };
    let (mut end, late) =
        (start.position.clone(), budget.check().is_err().then(|| budget.with_grace(GRACE)));
    let replay =
        match problem.rules.replay(&mut end, &moves, u64::MAX, late.as_ref().unwrap_or(budget)) {
            Err(error) if error.status() == Status::Stopped => return Ok(None),
            replay => replay?,
        };
    if replay.foul.is_some() || !problem.is_goal(&end, goals) || !is_below(replay.cost) {
        return Ok(None);
    }
    let bound = best.map(|best| best.answer.lower_bound()).unwrap_or_default();
    let mut answer = Answer::solved(replay.cost.into(), bound, moves);
    if let Answer::Solved(solved) = &mut answer {
        let other = known.map(|(solver, cost)| format!(" `{solver}` took {cost}."));
        solved.note = Some(format!("This is the scramble undone.{}", other.unwrap_or_default()));
        solved.stopped = match best.map(|best| &best.answer) {
            Some(Answer::Solved(earlier)) => earlier.stopped,
            _ => budget.check().err(),
        };
    }
    Ok(Some(Found {
        solver: NAME,
        answer,
        effort: None,
        replayed: Some(Replayed::Whole),
        ways: None,
    }))
}
