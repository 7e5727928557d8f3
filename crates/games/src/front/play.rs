//! A person against the engine, one line at a time.

use std::io::{BufRead, Read, Write};

use antipode_search::Budget;

use crate::Player;
use crate::error::{Error, if_in_reach, quoted, within};
use crate::family::{Family, Judge, MAX_BRANCHING, Plan};
use crate::report::joined;

const HELP: &str = "Type a move, or `moves`, `hint` or `quit`.";
const MAX_LINE: u64 = 1 << 16;
const MAX_MOVES_SHOWN: usize = 200;

enum Advice<M> {
    Wins(M),
    AllLose,
    OutOfReach,
}

struct Session<'a, F: Family> {
    game: &'a F,
    budget: &'a Budget,
    position: F::Position,
    last: Option<F::Move>,
    judge: Judge<'a, F>,
    /// A proved strategy, for as long as its side has followed it.
    plan: Option<Plan<'a, F>>,
}

pub(super) fn play<F: Family>(
    game: &F,
    human: Player,
    input: &mut dyn BufRead,
    output: &mut dyn Write,
    budget: &Budget,
) -> Result<Option<Player>, Error> {
    within(game.branching(), MAX_BRANCHING, "moves from one position")?;
    let (position, judge, plan) = (game.start(), game.judge(), game.certified_plan());
    let mut session = Session { game, budget, position, last: None, judge, plan };
    writeln!(output, "You are {}, and move {human}. {HELP}", human.letter())?;
    let mut mover = Player::First;
    while !game.is_over(&session.position) {
        budget.check()?;
        let choice = match mover == human {
            true => session.human_move(mover, input, output)?,
            false => Some(session.engine_move(mover, output)?),
        };
        let Some(choice) = choice else { return Ok(None) };
        if session.planned(mover).is_some_and(|planned| planned != choice) {
            session.plan = None;
        }
        session.position = game.play(&session.position, &choice);
        (session.last, mover) = (Some(choice), mover.other());
    }
    let winner = if game.score(&session.position) > 0 { mover } else { mover.other() };
    let verdict = if winner == human { "You win." } else { "The engine wins." };
    writeln!(output, "{}\nThe game is over. {verdict}", game.picture(&session.position))?;
    Ok(Some(winner))
}

impl<F: Family> Session<'_, F> {
    fn planned(&self, mover: Player) -> Option<F::Move> {
        let plan = self.plan.as_ref().filter(|plan| plan.side == mover)?;
        (plan.permitted)(&self.position, self.last.as_ref()).pop()
    }

    fn advice(&mut self, mover: Player) -> Result<Advice<F::Move>, Error> {
        if self.plan.is_some() {
            return Ok(self.planned(mover).map_or(Advice::AllLose, Advice::Wins));
        }
        for choice in self.game.moves(&self.position) {
            self.budget.check()?;
            match if_in_reach((self.judge)(&self.game.play(&self.position, &choice), self.budget))?
            {
                Some(false) => return Ok(Advice::Wins(choice)),
                Some(true) => {}
                None => return Ok(Advice::OutOfReach),
            }
        }
        Ok(Advice::AllLose)
    }

    fn engine_move(&mut self, mover: Player, output: &mut dyn Write) -> Result<F::Move, Error> {
        let any_move = self.game.moves(&self.position).swap_remove(0);
        let (choice, note) = match self.advice(mover)? {
            Advice::Wins(choice) => (choice, ""),
            Advice::AllLose => (any_move, ""),
            Advice::OutOfReach => (any_move, ", a guess: the position is too large to solve"),
        };
        writeln!(output, "The engine plays {}{note}.", self.game.action(&choice))?;
        Ok(choice)
    }

    /// The person's move, or `None` if they leave.
    fn human_move(
        &mut self,
        mover: Player,
        input: &mut dyn BufRead,
        output: &mut dyn Write,
    ) -> Result<Option<F::Move>, Error> {
        let (game, moves) = (self.game, self.game.moves(&self.position));
        writeln!(output, "{}", game.picture(&self.position))?;
        loop {
            write!(output, "{}> ", mover.letter())?;
            output.flush()?;
            let mut line = Vec::new();
            let length = input.take(MAX_LINE).read_until(b'\n', &mut line)?;
            self.budget.check()?;
            let typed =
                joined(String::from_utf8_lossy(&line).to_lowercase().split_whitespace(), "");
            let reply = match typed.as_str() {
                _ if length == 0 => return writeln!(output).map(|()| None).map_err(Error::from),
                "quit" => return Ok(None),
                "" | "help" => HELP.to_owned(),
                "moves" => {
                    let shown = joined(
                        moves.iter().take(MAX_MOVES_SHOWN).map(|choice| game.action(choice)),
                        " ",
                    );
                    if moves.len() > MAX_MOVES_SHOWN {
                        format!("{shown} … ({} in all)", moves.len())
                    } else {
                        shown
                    }
                }
                "hint" => match self.advice(mover)? {
                    Advice::Wins(choice) => format!("Hint: {} wins.", game.action(&choice)),
                    Advice::AllLose => "Hint: every move loses against best play.".to_owned(),
                    Advice::OutOfReach => "No hint: the position is too large to solve.".to_owned(),
                },
                _ => {
                    let named = |choice: &&F::Move| {
                        game.action(choice) == typed || game.word(&self.position, choice) == typed
                    };
                    if let Some(choice) = moves.iter().find(named) {
                        return Ok(Some(choice.clone()));
                    }
                    format!(
                        "{} is not a legal move. One that is: `{}`. {HELP}",
                        quoted(&typed),
                        game.action(&moves[0])
                    )
                }
            };
            writeln!(output, "{reply}")?;
        }
    }
}
