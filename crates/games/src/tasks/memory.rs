//! A program that keeps its own count wins real games, and yet fails when it is asked about many
//! lines of play at once. So a verdict on a program is confirmed in real games, each with a fresh
//! process. If its answers differ there, only real games count.

use antipode_search::Budget;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::program::Program;
use crate::audit::{Claim, Line};
use crate::error::{Error, too_large};
use crate::{Playable, Player};

/// The games that confirm a strategy that holds.
const CONFIRMING_GAMES: usize = 8;
const MAX_GAMES: u64 = 5000;

type Restart<'a, G> = dyn Fn() -> Result<Program<'a, G>, Error> + 'a;

/// Whether real games bear out a verdict: the line that refutes the claim, or else that it holds.
pub(super) fn is_confirmed<'a, G: Playable>(
    claim: &Claim<G>,
    refutation: Option<&Line<G::Move>>,
    restart: &Restart<'a, G>,
    budget: &Budget,
) -> Result<bool, Error> {
    if let Some(line) = refutation {
        // The first question of all had no others before it.
        if line.moves.is_empty() && claim.side == Player::First {
            return Ok(true);
        }
        let mut follow = |turn: usize, moves: &[G::Move]| {
            moves.iter().position(|own| line.moves.get(turn) == Some(own)).unwrap_or(0)
        };
        let again = claim.real_game(&restart()?, &mut follow, budget)?.failure;
        return Ok(again
            .is_some_and(|again| (again.moves, again.fault) == (line.moves.clone(), line.fault)));
    }
    let mut rng = ChaCha8Rng::seed_from_u64(0);
    for _ in 0..CONFIRMING_GAMES {
        let mut picks = Vec::new();
        let mut at_random =
            |_, moves: &[G::Move]| *picks.push_mut(rng.random_range(0..moves.len()));
        let real = claim.real_game(&restart()?, &mut at_random, budget)?;
        let remembered = claim.real_game(
            claim.strategy,
            &mut |turn, _| picks.get(turn).copied().unwrap_or(0),
            budget,
        )?;
        if real.failure.is_some() || real.answers != remembered.answers {
            return Ok(false);
        }
    }
    Ok(true)
}

/// Plays every game. Returns the first that the program fails, or else their number.
pub(super) fn play_all<'a, G: Playable>(
    claim: &Claim<G>,
    restart: &Restart<'a, G>,
    budget: &Budget,
) -> Result<Result<u64, Line<G::Move>>, Error> {
    let mut picks: Vec<usize> = Vec::new();
    for games in 1..=MAX_GAMES {
        let game = claim.real_game(
            &restart()?,
            &mut |turn, _| picks.get(turn).copied().unwrap_or(0),
            budget,
        )?;
        if let Some(line) = game.failure {
            return Ok(Err(line));
        }
        picks.resize(game.choices.len(), 0);
        let Some(turn) = (0..picks.len()).rfind(|&turn| picks[turn] + 1 < game.choices[turn])
        else {
            return Ok(Ok(games));
        };
        picks.truncate(turn + 1);
        picks[turn] += 1;
        budget.report(games, None, "games", None);
    }
    too_large!(
        "the program's answers depend on earlier questions or on chance, so it must play whole games; it won {MAX_GAMES}, \
         which is the limit, and there are more; answer from the position alone, or try a smaller game"
    )
}
