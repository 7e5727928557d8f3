//! Whether a strategy that fails can be rescued by choosing well among the moves that it permits.

use std::cell::OnceCell;

use antipode_search::Budget;

use super::claim::{Claim, Response};
use crate::{Error, Game, Minimax, Player};

/// The game in which one side has only the permitted moves, and loses if it runs out of them.
struct Restricted<'a, 'b, G: Game> {
    claim: &'a Claim<'b, G>,
    /// Listing moves cannot fail, so an error waits here until the search is over.
    error: OnceCell<Error>,
}

impl<G: Game> Game for Restricted<'_, '_, G> {
    /// The position, whose turn it is, and on the strategy's turn the move that it answers.
    type Position = (G::Position, Player, Option<G::Move>);
    type Move = G::Move;

    fn moves(&self, (position, mover, last): &Self::Position) -> Vec<G::Move> {
        if self.error.get().is_some() {
            return vec![];
        } else if *mover != self.claim.side {
            return self.claim.game.moves(position);
        }
        match self.claim.respond(position, last.as_ref()) {
            Ok(Response::Moves(moves)) => moves,
            Ok(_) => vec![],
            Err(error) => {
                self.error.get_or_init(|| error);
                vec![]
            }
        }
    }

    fn play(&self, (position, mover, _): &Self::Position, choice: &G::Move) -> Self::Position {
        let last = (*mover != self.claim.side).then(|| choice.clone());
        (self.claim.game.play(position, choice), mover.other(), last)
    }

    fn score(&self, (position, mover, _): &Self::Position) -> i32 {
        let game = self.claim.game;
        let wins = match *mover == self.claim.side {
            true => game.is_over(position) && game.score(position) > 0,
            false => self.claim.is_beaten(position),
        };
        if wins { 1 } else { -1 }
    }

    fn heap_bytes(&self, (position, ..): &Self::Position) -> usize {
        self.claim.game.heap_bytes(position)
    }
}

impl<G: Game> Claim<'_, G> {
    /// Whether the side can force a win with permitted moves alone. Fails with
    /// [`Error::TooLarge`] after about `move_limit` moves.
    pub fn some_choice_wins(&self, move_limit: u64, budget: &Budget) -> Result<bool, Error> {
        let game = Restricted { claim: self, error: OnceCell::new() };
        let start = (self.start.clone(), Player::First, None);
        let first_wins = Minimax::new(&game).with_move_limit(move_limit).wins(&start, budget)?;
        game.error.into_inner().map_or(Ok(Player::first_if(first_wins) == self.side), Err)
    }
}
