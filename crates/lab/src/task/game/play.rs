use antipode_games::Player;
use antipode_search::Budget;

use crate::error::Error;
use crate::family::Registry;
use crate::task::request::{Output, Prepared, Request, job};

/// `play`: a game against the engine, with the person's moves on standard input.
#[derive(clap::Args, Clone, Debug)]
#[non_exhaustive]
pub struct PlayRequest {
    /// The game, such as nim:7,8,9; see `antipode list`
    pub spec: String,
    /// Let the engine move first
    #[arg(long)]
    pub second: bool,
}

impl Request for PlayRequest {
    type Outcome = Output;

    fn prepare(self, registry: &Registry, budget: &Budget) -> Prepared<Self> {
        let game = registry.game(&self.spec, budget)?;
        let human = if self.second { Player::Second } else { Player::First };
        job(true, move |budget| {
            let budget = budget.clone();
            Ok(Output::Text(Box::new(move |out| {
                Ok(game
                    .play(human, &mut std::io::stdin().lock(), out, &budget)
                    .map(drop)
                    .map_err(Error::from))
            })))
        })
    }
}
