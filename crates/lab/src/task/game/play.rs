use antipode_games::Player;
use antipode_search::Budget;

use super::parse;
use crate::error::Error;
use crate::task::{Job, Output};

#[derive(clap::Args, Clone, Debug)]
pub struct Play {
    /// The game, such as nim:7,8,9; see `antipode list`
    spec: String,
    /// Let the engine move first
    #[arg(long)]
    second: bool,
}

impl Play {
    pub(in crate::task) fn prepare(self) -> Result<Job, Error> {
        let (game, human) =
            (parse(&self.spec)?, if self.second { Player::Second } else { Player::First });
        let work = move |budget: &Budget| {
            let budget = budget.clone();
            Ok(Output::Text(Box::new(move |out| {
                Ok(game
                    .play(human, &mut std::io::stdin().lock(), out, &budget)
                    .map(drop)
                    .map_err(Error::from))
            })))
        };
        Ok(Job { is_light: true, work: Box::new(work) })
    }
}
