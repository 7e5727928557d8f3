//! A claim that a strategy wins, and the replay that confirms a line against it.

use antipode_search::Budget;

use crate::error::{Error, invalid};
use crate::{Fault, Game, Player};

/// Why a strategy did not say which moves it permits.
#[derive(Clone, Debug, PartialEq)]
pub enum Refusal {
    /// It broke the rules, in the way that the sentence describes, and so fails.
    Forfeit(Fault, String),
    /// It could not be asked, so the audit has no verdict.
    Error(Error),
}

impl<E: Into<Error>> From<E> for Refusal {
    fn from(error: E) -> Self {
        Refusal::Error(error.into())
    }
}

/// A way to play. Any `Fn(&Position, Option<&Move>) -> Vec<Move>` is one.
pub trait Strategy<G: Game> {
    /// The moves permitted at `position`, which the opponent's move `last` has just left. The
    /// auditor ignores any that are illegal.
    fn permitted(
        &self,
        position: &G::Position,
        last: Option<&G::Move>,
    ) -> Result<Vec<G::Move>, Refusal>;
}

impl<G: Game, F: Fn(&G::Position, Option<&G::Move>) -> Vec<G::Move>> Strategy<G> for F {
    fn permitted(
        &self,
        position: &G::Position,
        last: Option<&G::Move>,
    ) -> Result<Vec<G::Move>, Refusal> {
        Ok(self(position, last))
    }
}

/// A line of play in which a strategy fails.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Line<M> {
    /// The moves of both players, from the start.
    pub moves: Vec<M>,
    /// What goes wrong after the last of them.
    pub fault: Fault,
    /// The strategy's own account of a forfeit. Otherwise empty.
    pub detail: String,
}

/// The claim that `side` wins `game` from `start` by `strategy`.
pub struct Claim<'a, G: Game> {
    /// The game.
    pub game: &'a G,
    /// The position at which the first player moves.
    pub start: G::Position,
    /// The player who follows the strategy.
    pub side: Player,
    /// The strategy.
    pub strategy: &'a dyn Strategy<G>,
}

/// What the strategy does on its turn.
pub(super) enum Response<M> {
    Won,
    Moves(Vec<M>),
    Fails(Fault, String),
}

impl<G: Game> Claim<'_, G> {
    pub(super) fn respond(
        &self,
        position: &G::Position,
        last: Option<&G::Move>,
    ) -> Result<Response<G::Move>, Error> {
        if self.game.is_over(position) {
            let lost = Response::Fails(Fault::Loses, String::new());
            return Ok(if self.game.score(position) > 0 { Response::Won } else { lost });
        }
        let mut moves = match self.strategy.permitted(position, last) {
            Ok(moves) => moves,
            Err(Refusal::Forfeit(fault, detail)) => return Ok(Response::Fails(fault, detail)),
            Err(Refusal::Error(error)) => return Err(error),
        };
        moves.retain(|choice| self.game.is_legal(position, choice));
        Ok(match moves.is_empty() {
            true => Response::Fails(Fault::NoMove, String::new()),
            false => Response::Moves(moves),
        })
    }

    /// Whether the game has ended on the opponent's turn without a win for the strategy.
    pub(super) fn is_beaten(&self, position: &G::Position) -> bool {
        self.game.is_over(position) && self.game.score(position) >= 0
    }

    /// Plays `line` from the start, and fails unless every move is legal, the strategy permits
    /// each of its own, and the line ends in its fault. For [`Fault::LosingMove`] only the moves
    /// are checked, because the fault is a claim about the game.
    pub fn replay(&self, line: &Line<G::Move>, budget: &Budget) -> Result<(), Error> {
        let (mut position, mut last) = (self.start.clone(), None);
        for (index, choice) in line.moves.iter().enumerate() {
            budget.check()?;
            if !self.game.moves(&position).contains(choice) {
                invalid!("move {} of the line is illegal", index + 1);
            }
            if Player::after(index) == self.side {
                match self.respond(&position, last)? {
                    Response::Moves(moves) if moves.contains(choice) => {}
                    _ => invalid!("the strategy does not permit move {} of the line", index + 1),
                }
            }
            (position, last) = (self.game.play(&position, choice), Some(choice));
        }
        let confirmed = match line.fault {
            Fault::LosingMove => true,
            _ if Player::after(line.moves.len()) != self.side => {
                line.fault == Fault::Loses && self.is_beaten(&position)
            }
            _ => matches!(self.respond(&position, last)?, Response::Fails(f, _) if f == line.fault),
        };
        if !confirmed {
            invalid!("the line does not end in the fault `{}`", line.fault.name());
        }
        Ok(())
    }
}
