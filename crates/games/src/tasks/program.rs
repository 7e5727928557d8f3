//! A user's program as a strategy: the line protocol.

use std::cell::RefCell;
use std::time::Duration;

use antipode_search::Budget;
use hashbrown::HashMap;

use super::process::{Dialogue, Heard, MAX_LINE};
use crate::Fault;
use crate::Playable;
use crate::audit::{Refusal, Strategy};
use crate::error::{Error, invalid, quoted, within};
use crate::meter::entry_bytes;
use crate::playable::Notation;

type Answer<F> = Result<Vec<<F as crate::Game>::Move>, Refusal>;

pub(super) struct Program<'a, F: Playable> {
    game: &'a F,
    words: Vec<String>,
    timeout: Duration,
    budget: &'a Budget,
    state: RefCell<State<F>>,
}

struct State<F: Playable> {
    dialogue: Option<Dialogue>,
    /// No question is asked twice, so even a program that plays at random is one fixed strategy.
    answers: HashMap<String, Answer<F>>,
    bytes: usize,
    /// Once the program has hung or crashed it is not asked again, so that it costs one wait.
    breakdown: Option<Refusal>,
}

impl<'a, F: Playable> Program<'a, F> {
    pub(super) fn start(
        game: &'a F,
        command: &str,
        timeout: Duration,
        budget: &'a Budget,
    ) -> Result<Self, Error> {
        let words = match shell_words::split(command) {
            Ok(words) if words.is_empty() => invalid!("the command is empty"),
            Ok(words) => words,
            Err(error) => invalid!("the command {} has a {error}", quoted(command)),
        };
        let dialogue = Some(Dialogue::start(&words).or_else(|error| cannot_run(&words, &error))?);
        let state = State { dialogue, answers: HashMap::new(), bytes: 0, breakdown: None };
        Ok(Program { game, words, timeout, budget, state: RefCell::new(state) })
    }

    /// One line from the program, which is started afresh if it has answered and left.
    fn hear(&self, slot: &mut Option<Dialogue>, question: &str) -> Result<String, Refusal> {
        loop {
            let started = slot.take().map_or_else(|| Dialogue::start(&self.words), Ok);
            let mut dialogue = started.or_else(|error| cannot_run(&self.words, &error))?;
            let sent = dialogue.process.send(format!("{question}\n"));
            sent.or_else(|error| cannot_run(&self.words, &error))?;
            let (fault, what) = match dialogue.answer(self.timeout, self.budget)? {
                Heard::Line(line) => {
                    *slot = Some(dialogue);
                    return Ok(line);
                }
                Heard::Silence => (
                    Fault::Timeout,
                    format!("gave no answer in {:?} and was stopped", self.timeout),
                ),
                Heard::Endless => (
                    Fault::EndlessOutput,
                    format!("wrote {MAX_LINE} bytes without ending the line"),
                ),
                Heard::Closed(status) => match status {
                    Some(status) if status.success() && dialogue.has_answered => continue,
                    Some(status) => (Fault::Crash, format!("ended without an answer ({status})")),
                    None => (Fault::Crash, "closed its output without an answer".to_owned()),
                },
            };
            return Err(Refusal::Forfeit(fault, format!("the program {what}")));
        }
    }

    fn ask(&self, state: &mut State<F>, position: &F::Position, situation: &str) -> Answer<F> {
        if let Some(refusal) = &state.breakdown {
            return Err(refusal.clone());
        }
        let moves = self.game.moves(position);
        let longest = moves.first().map_or(0, |choice| self.game.word(position, choice).len());
        within((moves.len() * longest) as f64, MAX_LINE as f64, "bytes in one question")?;
        let words: Vec<String> =
            moves.iter().map(|choice| self.game.word(position, choice)).collect();
        let heard = self.hear(&mut state.dialogue, &format!("{situation} {}", words.join(" ")));
        let line = heard.inspect_err(|refusal| state.breakdown = Some(refusal.clone()))?;
        let illegal =
            |what| Refusal::Forfeit(Fault::IllegalMove, format!("the program answered {what}"));
        match line.trim() {
            "" => {
                return Err(illegal(
                    "with an empty line; `none` says that it has no move".to_owned(),
                ));
            }
            "none" => return Ok(vec![]),
            _ => {}
        }
        let mut legal: HashMap<&str, Option<F::Move>> =
            words.iter().map(String::as_str).zip(moves.into_iter().map(Some)).collect();
        let mut permitted = Vec::new();
        for word in line.split_whitespace() {
            let Some(choice) = legal.get_mut(word) else {
                return Err(illegal(format!(
                    "{}, which is not a legal move such as {}",
                    quoted(word),
                    quoted(&words[0])
                )));
            };
            permitted.extend(choice.take());
        }
        Ok(permitted)
    }
}

fn cannot_run<T>(words: &[String], error: &std::io::Error) -> Result<T, Error> {
    invalid!("cannot run {}: {error}", quoted(&words[0]))
}

impl<F: Playable> Strategy<F> for Program<'_, F> {
    fn permitted(&self, position: &F::Position, last: Option<&F::Move>) -> Answer<F> {
        let last = last.map_or("-".to_owned(), |choice| self.game.action(choice));
        let situation = format!("{} {last}", self.game.show(position));
        let state = &mut *self.state.borrow_mut();
        if let Some(answer) = state.answers.get(&situation) {
            return answer.clone();
        }
        let answer = self.ask(state, position, &situation);
        let moves_bytes = answer.as_deref().map_or(256, size_of_val);
        state.bytes += entry_bytes::<(String, Answer<F>)>(situation.len() + moves_bytes + 48);
        self.budget.check_memory(state.bytes as u64)?;
        state.answers.insert(situation, answer.clone());
        answer
    }
}
