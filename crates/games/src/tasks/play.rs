//! A person against the engine, one line at a time.

use std::io::{BufRead, Read, Write};

use antipode_search::Budget;

use super::solve::proved_plan;
use crate::error::{Error, if_in_reach, quoted, within};
use crate::playable::{MAX_BRANCHING, Notation};
use crate::results::joined;
use crate::{Judge, Plan, Playable, Player};

const HELP: &str = "Type a move, or `moves`, `hint` or `quit`.";
const MAX_LINE: u64 = 1 << 16;
const MAX_MOVES_SHOWN: usize = 200;

/// A game in progress, with its types erased. A move is its index among the legal moves.
pub(super) trait AnyInPlay {
    fn move_count(&self) -> usize;
    /// The move as people write it, and as programs do.
    fn names(&self, choice: usize) -> [String; 2];
    fn board(&self) -> String;
    fn score(&self) -> i32;
    /// The best move, and the sign of its result for the mover.
    fn best(&mut self, mover: Player, budget: &Budget) -> Result<(usize, i8), Error>;
    fn make(&mut self, mover: Player, choice: usize);
}

struct InPlay<'a, G: Playable> {
    game: &'a G,
    position: G::Position,
    moves: Vec<G::Move>,
    last: Option<G::Move>,
    judge: Judge<'a, G>,
    /// A proved strategy, for as long as its side has followed it.
    plan: Option<Plan<'a, G>>,
}

pub(super) fn start<G: Playable>(game: &G) -> Result<Box<dyn AnyInPlay + '_>, Error> {
    within(game.most_moves(), MAX_BRANCHING, "moves from one position")?;
    let (position, judge, plan) = (game.start(), game.judge(), proved_plan(game));
    Ok(Box::new(InPlay { game, moves: game.moves(&position), position, last: None, judge, plan }))
}

impl<G: Playable> InPlay<'_, G> {
    fn planned(&self, mover: Player) -> Option<usize> {
        let plan = self.plan.as_ref().filter(|plan| plan.side == Some(mover))?;
        let planned = (plan.permitted)(&self.position, self.last.as_ref()).pop()?;
        self.moves.iter().position(|choice| *choice == planned)
    }
}

impl<G: Playable> AnyInPlay for InPlay<'_, G> {
    fn move_count(&self) -> usize {
        self.moves.len()
    }

    fn names(&self, choice: usize) -> [String; 2] {
        [self.game.action(&self.moves[choice]), self.game.word(&self.position, &self.moves[choice])]
    }

    fn board(&self) -> String {
        self.game.write_board(&self.position)
    }

    fn score(&self) -> i32 {
        self.game.score(&self.position)
    }

    fn best(&mut self, mover: Player, budget: &Budget) -> Result<(usize, i8), Error> {
        let mut best = (0, -1);
        if self.plan.is_some() {
            return Ok(self.planned(mover).map_or(best, |choice| (choice, 1)));
        }
        for (index, choice) in self.moves.iter().enumerate() {
            budget.check()?;
            match (self.judge)(&self.game.play(&self.position, choice), budget)? {
                ..0 => return Ok((index, 1)),
                0 if best.1 < 0 => best = (index, 0),
                _ => {}
            }
        }
        Ok(best)
    }

    fn make(&mut self, mover: Player, choice: usize) {
        if self.planned(mover).is_some_and(|planned| planned != choice) {
            self.plan = None;
        }
        self.position = self.game.play(&self.position, &self.moves[choice]);
        self.last = Some(self.moves.swap_remove(choice));
        self.moves = self.game.moves(&self.position);
    }
}

pub(super) fn play(
    game: &mut dyn AnyInPlay,
    human: Player,
    input: &mut dyn BufRead,
    output: &mut dyn Write,
    budget: &Budget,
) -> Result<Option<Player>, Error> {
    writeln!(output, "You are {}, and move {human}. {HELP}", human.letter())?;
    let mut mover = Player::First;
    while game.move_count() > 0 {
        budget.check()?;
        let choice = if mover == human {
            let Some(choice) = ask(game, mover, input, output, budget)? else { return Ok(None) };
            choice
        } else {
            let best = if_in_reach(game.best(mover, budget))?;
            let guess = (0, ", a guess: the position is too large to solve");
            let (choice, note) = best.map_or(guess, |(choice, _)| (choice, ""));
            writeln!(output, "The engine plays {}{note}.", game.names(choice)[0])?;
            choice
        };
        game.make(mover, choice);
        mover = mover.other();
    }
    let winner = mover.winner_by(game.score());
    let verdict = match winner {
        None => "It is a draw.",
        Some(winner) if winner == human => "You win.",
        Some(_) => "The engine wins.",
    };
    writeln!(output, "{}\nThe game is over. {verdict}", game.board())?;
    Ok(winner)
}

/// The person's move, or `None` if they leave.
fn ask(
    game: &mut dyn AnyInPlay,
    mover: Player,
    input: &mut dyn BufRead,
    output: &mut dyn Write,
    budget: &Budget,
) -> Result<Option<usize>, Error> {
    writeln!(output, "{}", game.board())?;
    let count = game.move_count();
    loop {
        write!(output, "{}> ", mover.letter())?;
        output.flush()?;
        let mut line = Vec::new();
        let length = input.take(MAX_LINE).read_until(b'\n', &mut line)?;
        budget.check()?;
        let typed = joined(String::from_utf8_lossy(&line).split_whitespace(), "");
        let lower = typed.to_lowercase();
        let find = |is_named: &dyn Fn(&String) -> bool| {
            (0..count).find(|&choice| game.names(choice).iter().any(is_named))
        };
        let reply = match lower.as_str() {
            _ if length == 0 => return writeln!(output).map(|()| None).map_err(Error::from),
            "quit" => return Ok(None),
            "" | "help" => HELP.to_owned(),
            "moves" => {
                let shown = (0..count.min(MAX_MOVES_SHOWN)).map(|at| game.names(at)[0].clone());
                let rest = (count > MAX_MOVES_SHOWN).then(|| format!("… ({count} in all)"));
                joined(shown.chain(rest), " ")
            }
            "hint" => match if_in_reach(game.best(mover, budget))? {
                Some((choice, 1)) => format!("Hint: {} wins.", game.names(choice)[0]),
                Some((choice, 0)) => format!("Hint: {} draws.", game.names(choice)[0]),
                Some(_) => "Hint: every move loses against best play.".to_owned(),
                None => "No hint: the position is too large to solve.".to_owned(),
            },
            // Case counts only where it tells two moves apart.
            _ => {
                match find(&|name| *name == typed).or_else(|| find(&|n| n.to_lowercase() == lower))
                {
                    Some(choice) => return Ok(Some(choice)),
                    None => {
                        let (typed, [example, _]) = (quoted(&lower), game.names(0));
                        format!("{typed} is not a legal move. One that is: `{example}`. {HELP}")
                    }
                }
            }
        };
        writeln!(output, "{reply}")?;
    }
}
