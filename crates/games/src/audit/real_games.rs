//! Whole games in order, for a strategy that may remember what it was asked before.

use antipode_search::Budget;

use super::claim::{Claim, Line, Response, Strategy};
use crate::{Error, Fault, Game, Player};

/// How one game went.
pub(crate) struct RealGame<M> {
    /// The number of moves that could have been made at each turn.
    pub(crate) choices: Vec<usize>,
    /// The moves that the strategy permitted at each of its turns.
    pub(crate) answers: Vec<Vec<M>>,
    pub(crate) failure: Option<Line<M>>,
}

impl<G: Game> Claim<'_, G> {
    /// Plays one game with `strategy` in the claim's own one's place. `pick` is given the number of the
    /// turn and its moves, and gives the index of one.
    pub(crate) fn real_game(
        &self,
        strategy: &dyn Strategy<G>,
        pick: &mut dyn FnMut(usize, &[G::Move]) -> usize,
        budget: &Budget,
    ) -> Result<RealGame<G::Move>, Error> {
        let claim = Claim { strategy, start: self.start.clone(), ..*self };
        let (mut position, mut moves) = (self.start.clone(), Vec::new());
        let mut played = RealGame { choices: Vec::new(), answers: Vec::new(), failure: None };
        loop {
            budget.check()?;
            let is_own = Player::after(moves.len()) == self.side;
            let response = match is_own {
                true => claim.respond(&position, moves.last())?,
                false if claim.is_beaten(&position) => Response::Fails(Fault::Loses, String::new()),
                false => Response::Moves(self.game.moves(&position)),
            };
            let choices = match response {
                Response::Moves(choices) if !choices.is_empty() => choices,
                Response::Fails(fault, detail) => {
                    return Ok(RealGame { failure: Some(Line { moves, fault, detail }), ..played });
                }
                _ => return Ok(played),
            };
            let choice = choices[pick(moves.len(), &choices) % choices.len()].clone();
            position = self.game.play(&position, &choice);
            moves.push(choice);
            played.choices.push(choices.len());
            played.answers.extend(is_own.then_some(choices));
        }
    }
}
