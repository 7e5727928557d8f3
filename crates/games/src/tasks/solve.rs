//! Names the winner: by the game's own method where that is in reach, else by a certificate.

use antipode_search::Budget;

use crate::error::if_in_reach;
use crate::playable::sign_of;
use crate::{Error, Plan, Playable, Player, Solution};

pub(super) fn proved_plan<G: Playable>(game: &G) -> Option<Plan<'_, G>> {
    game.proved_strategy().filter(|plan| plan.side.is_some() && plan.proof.is_some())
}

pub(super) fn solve(game: &impl Playable, budget: &Budget) -> Solution {
    game.solve(budget).unwrap_or_else(|error| {
        let Some(plan) = proved_plan(game) else {
            let proof = format!("No certificate applies, and search has no answer ({error}).");
            let stopped = Some(error);
            return Solution { method: "unknown", proof, stopped, ..Solution::default() };
        };
        let first_wins = plan.side == Some(Player::First);
        let opening = if first_wins { (plan.permitted)(&game.start(), None) } else { vec![] };
        Solution {
            // A certificate shows one winning move and is silent on the others.
            winning_move_count: (!first_wins).then_some(0),
            method: "certificate",
            proof: plan.proof.unwrap_or_default(),
            stopped: matches!(error, Error::Stopped(_)).then_some(error),
            ..Solution::new(game, sign_of(first_wins), &opening)
        }
    })
}

/// The winner alone, by the cheapest way that finds it. `None` is a draw.
pub(super) fn winner(game: &impl Playable, budget: &Budget) -> Result<Option<Player>, Error> {
    if let Some(plan) = proved_plan(game) {
        return Ok(plan.side);
    }
    let judged = if_in_reach(game.judge()(&game.start(), budget))?;
    match judged {
        Some(sign) => Ok(Player::First.winner_by(sign.into())),
        None => Ok(game.solve(budget)?.winner),
    }
}
