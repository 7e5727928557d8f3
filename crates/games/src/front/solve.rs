//! Names the winner: by the family's own method where that is in reach, else by a certificate.

use antipode_search::Budget;

use crate::error::if_in_reach;
use crate::family::Family;
use crate::{Error, Player, Solution};

pub(super) fn solve(game: &impl Family, budget: &Budget) -> Solution {
    let error = match game.search(budget) {
        Ok(solution) => return solution,
        Err(error) => error,
    };
    let Some(plan) = game.certified_plan() else {
        let proof = format!("No certificate applies, and search has no answer ({error}).");
        return Solution { method: "unknown", proof, stopped: Some(error), ..Solution::default() };
    };
    let first_wins = plan.side == Player::First;
    let opening = if first_wins { (plan.permitted)(&game.start(), None) } else { vec![] };
    Solution {
        // A certificate shows one winning move and is silent on the others.
        winning_move_count: (!first_wins).then_some(0),
        method: "certificate",
        proof: plan.certificate.unwrap_or_default(),
        stopped: matches!(error, Error::Stopped(_)).then_some(error),
        ..game.solution(first_wins, &opening)
    }
}

/// The winner alone, by the cheapest way that finds it.
pub(super) fn winner(game: &impl Family, budget: &Budget) -> Result<Player, Error> {
    if let Some(plan) = game.certified_plan() {
        return Ok(plan.side);
    }
    let judged = if_in_reach(game.judge()(&game.start(), budget))?;
    match judged {
        Some(first_wins) => Ok(Player::first_if(first_wins)),
        None => Ok(game.search(budget)?.winner.expect("a finished search has a winner")),
    }
}
