use antipode_games::{AnyGame, Player, Solution};
use antipode_search::Budget;

use super::position::GamePosition;
use crate::family::Registry;
use crate::outcome::answer;
use crate::report::{Outcome, Report};
use crate::task::request::{Prepared, Request, job};

/// `game`: who wins, and by which moves.
#[derive(clap::Args, Clone, Debug)]
#[non_exhaustive]
pub struct GameRequest {
    /// The game, such as nim:7,8,9; see `antipode list`
    pub spec: String,
}

answer! {
    /// What `game` found.
    struct GameAnswer {
        /// `first` or `second`, unless it is a draw or unknown.
        winner: Option<&'static str>,
        /// Whether best play is known to end in a draw.
        draw: bool,
        /// The Grundy value, where that is defined.
        grundy: Option<u64>,
        /// The position that each known winning move leaves.
        winning_moves: Vec<GamePosition>,
        /// How many moves win, if every one was judged.
        winning_move_count: Option<u64>,
        /// How the winner is known, in a word.
        method: &'static str,
        /// The positions that were solved, up to symmetry.
        positions_checked: u64,
        /// Whether a rule and the search agreed, where both were used.
        rule_agrees: Option<bool>,
        /// The moves of best play.
        length: Option<u64>,
        /// How the winner is known, in a sentence.
        proof: String,
        /// What must be said of every result about this game.
        caveat: Option<&'static str>,
    }
}

impl Request for GameRequest {
    type Outcome = Outcome<GameAnswer>;

    fn prepare(self, registry: &Registry, budget: &Budget) -> Prepared<Self> {
        let game = registry.game(&self.spec, budget)?;
        job(false, move |budget| match game.solve(budget) {
            Solution { stopped: Some(error @ antipode_games::Error::Invalid(_)), .. } => {
                Err(error.into())
            }
            solution => Ok(tell(&game, solution)),
        })
    }
}

fn tell(game: &AnyGame, solution: Solution) -> Outcome<GameAnswer> {
    let Solution { winner, is_draw, grundy, winning_move_count, rule_agrees, length, .. } =
        solution;
    let mut report = Report::new(rule_agrees != Some(false));
    report.say(match winner {
        Some(winner) => format!("The {} player wins.", winner.name()),
        None if is_draw => "Best play ends in a draw.".to_owned(),
        None => "The winner is unknown.".to_owned(),
    });
    report.say_all(grundy.map(|value| format!("Grundy value: {value}")));
    report.say_all(solution.winning_moves.iter().map(|turn| match turn.leaves.heaps {
        Some(_) => format!("  winning move: leave {}", turn.leaves),
        None => format!("  winning move: {}", turn.action),
    }));
    if winner == Some(Player::First)
        && winning_move_count != Some(solution.winning_moves.len() as u64)
    {
        report.say("  Other moves may win too.");
    }
    report.say_all(length.map(|moves| format!("Moves in best play: {moves}")));
    report.say_all(
        Some(&solution.proof[..])
            .filter(|proof| !proof.is_empty())
            .into_iter()
            .chain(game.caveat()),
    );
    report.stopped(solution.stopped).with(GameAnswer {
        winner: winner.map(Player::name),
        draw: is_draw,
        grundy,
        winning_moves: solution.winning_moves.into_iter().map(|turn| turn.leaves.into()).collect(),
        winning_move_count,
        method: solution.method,
        positions_checked: solution.positions,
        rule_agrees,
        length,
        proof: solution.proof,
        caveat: game.caveat(),
    })
}
