//! Random games against a strategy. They can refute it at any size, and can prove nothing.

use antipode_search::Budget;
use rand::SeedableRng;
use rand::seq::IndexedRandom;
use rand_chacha::ChaCha8Rng;

use super::claim::{Claim, Line, Response};
use crate::meter::{MoveCounter, move_cost};
use crate::{Error, Fault, Game, Player};

impl<G: Game> Claim<'_, G> {
    /// The first of `games` random games in which the strategy fails. The seed is fixed. Fails
    /// with [`Error::TooLarge`] after about `move_limit` moves.
    pub fn play_out(
        &self,
        games: u32,
        move_limit: u64,
        budget: &Budget,
    ) -> Result<Option<Line<G::Move>>, Error> {
        let mut random = ChaCha8Rng::seed_from_u64(0);
        let mut counter = MoveCounter::new(move_limit, budget);
        for _ in 0..games {
            let (mut position, mut moves) = (self.start.clone(), Vec::new());
            loop {
                let response = if Player::after(moves.len()) == self.side {
                    self.respond(&position, moves.last())?
                } else if self.is_beaten(&position) {
                    Response::Fails(Fault::Loses, String::new())
                } else {
                    Response::Moves(self.game.moves(&position))
                };
                let choices = match response {
                    Response::Won => break,
                    Response::Fails(fault, detail) => {
                        return Ok(Some(Line { moves, fault, detail }));
                    }
                    Response::Moves(choices) => choices,
                };
                let cost =
                    move_cost(self.game.heap_bytes(&position) + size_of_val(&choices[..]) / 4);
                counter.spend(cost, moves.len(), 2 * size_of_val(&moves[..]))?;
                let Some(choice) = choices.choose(&mut random) else { break };
                position = self.game.play(&position, choice);
                moves.push(choice.clone());
            }
        }
        Ok(None)
    }
}
