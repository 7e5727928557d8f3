//! Chooses how to settle a claim about a game, and puts the result into words.
//!
//! A short exhaustive search comes first, since it gives the shortest line. Then come the
//! certificate, random games, and a long exhaustive search.

use std::time::Duration;

use antipode_search::Budget;
use antipode_search::wording::counted;

use super::memory;
use super::program::Program;
use super::solve::winner;
use crate::audit::{Claim, Line, Strategy, Verdict};
use crate::error::{Error, if_in_reach, within};
use crate::playable::{MAX_BRANCHING, Notation, QUICK_MOVES};
use crate::results::positions_in_words;
use crate::{Audit, Counterexample, Fault, Playable, Player, Turn};

const RANDOM_GAMES: u32 = 200;
/// The most smaller games that are audited in search of the first that fails.
const MAX_SIZES: usize = 5000;
/// The same for a program, which is started anew for each.
const MAX_PROGRAM_SIZES: usize = 500;

/// Limits on the moves of the searches.
#[derive(Clone, Copy)]
struct Effort {
    short: u64,
    /// For the shortest line, once some line is known.
    shortening: u64,
    long: u64,
}

const NAMED: Effort = Effort { short: 300_000, shortening: 5_000_000, long: 100_000_000 };
/// An answer from a program costs as much as a hundred from a function.
const PROGRAM: Effort = Effort { short: 30_000, shortening: 100_000, long: 5_000_000 };

/// Where a strategy comes from.
pub(super) enum Source<'a> {
    Named(&'a str),
    /// A program, and its time for each answer.
    Command(&'a str, Duration),
}

enum Conclusion<M> {
    Holds { positions: u64, proof: Option<String> },
    Refuted { line: Line<M>, shortest: bool },
}

/// Fills in `audit`, which keeps whatever has been found if a limit stops the work.
pub(super) fn audit<G: Playable>(
    game: &G,
    source: Source,
    audit: &mut Audit,
    budget: &Budget,
) -> Result<(), Error> {
    match source {
        Source::Named(name) => {
            let plan = game.strategy(name)?;
            let claim = claim(game, plan.side, &plan.permitted, audit, budget)?;
            settle(&claim, plan.proof.clone(), NAMED, budget)
                .and_then(|conclusion| judge(&claim, conclusion, NAMED, audit, budget))
                .inspect_err(|_| _ = note_winner(game, audit, budget))?;
            if audit.holds == Some(false) {
                audit.smallest_failing = if_in_reach(smallest(game, name, budget))?.flatten();
            }
            Ok(())
        }
        Source::Command(command, timeout) => {
            // Half the memory is for the program's answers, and half for the search.
            let budget = &budget.less(budget.memory() / 2);
            let restart = || Program::start(game, command, timeout, budget);
            let program = restart()?;
            let claim = claim(game, None, &program, audit, budget)?;
            let conclusion = settle(&claim, None, PROGRAM, budget)?;
            let line =
                if let Conclusion::Refuted { line, .. } = &conclusion { Some(line) } else { None };
            if memory::is_confirmed(&claim, line, &restart, budget)? {
                judge(&claim, conclusion, PROGRAM, audit, budget)?;
                if audit.holds == Some(false) {
                    drop(program);
                    let found = if_in_reach(shrunk(game, (command, timeout), budget))?;
                    (audit.smallest_failing, audit.shrunk) = found.flatten().unzip();
                }
                return Ok(());
            }
            let ending = memory::play_all(&claim, &restart, budget)?;
            let cause = "Its answers depend on earlier questions or on chance, so it played whole games from the start";
            (audit.holds, audit.method) =
                (Some(ending.is_ok()), if ending.is_ok() { "exhaustive" } else { "replay" });
            match ending {
                Ok(games) => {
                    audit.proof = format!("{cause}, and won all {}.", counted(games, "game"))
                }
                Err(line) => {
                    audit.proof = format!("{cause}, and failed in this one.");
                    audit.counterexample = Some(counterexample(&claim, &line, false, budget)?.0);
                }
            }
            Ok(())
        }
    }
}

/// A strategy without a side plays for the winner, and in a drawn game for the first player.
fn claim<'a, G: Playable>(
    game: &'a G,
    side: Option<Player>,
    strategy: &'a dyn Strategy<G>,
    audit: &mut Audit,
    budget: &Budget,
) -> Result<Claim<'a, G>, Error> {
    if side.is_none() {
        note_winner(game, audit, budget)?;
    }
    audit.side = side.or(audit.winner).unwrap_or(Player::First);
    Ok(Claim { game, start: game.start(), side: audit.side, strategy })
}

fn note_winner(game: &impl Playable, audit: &mut Audit, budget: &Budget) -> Result<(), Error> {
    if audit.winner.is_none() && !audit.is_draw {
        audit.winner = winner(game, budget)?;
        audit.is_draw = audit.winner.is_none();
    }
    Ok(())
}

fn settle<G: Playable>(
    claim: &Claim<G>,
    proof: Option<String>,
    effort: Effort,
    budget: &Budget,
) -> Result<Conclusion<G::Move>, Error> {
    let branching = claim.game.most_moves();
    within(branching, MAX_BRANCHING, "moves from one position")?;
    let list_bytes = 2 * branching as u64 * size_of::<G::Move>() as u64;
    budget.check_memory(list_bytes)?;
    let budget = &budget.less(list_bytes);
    let exhaust = |limit| {
        claim.exhaust(limit, budget).map(|verdict| match verdict {
            Verdict::Holds { positions } => Conclusion::Holds { positions, proof: None },
            Verdict::Fails(line) => Conclusion::Refuted { line, shortest: true },
        })
    };
    let certified = proof.is_some().then_some(Conclusion::Holds { positions: 0, proof });
    if let Some(conclusion) = if_in_reach(exhaust(effort.short))?.or(certified) {
        return Ok(conclusion);
    }
    match if_in_reach(claim.play_out(RANDOM_GAMES, effort.shortening, budget))?.flatten() {
        // The line refutes the claim whatever keeps the search from finding a shorter one.
        Some(line) => {
            Ok(exhaust(effort.shortening).unwrap_or(Conclusion::Refuted { line, shortest: false }))
        }
        None => match within(claim.game.audit_moves(), effort.long as f64, "moves") {
            Ok(()) => exhaust(effort.long),
            // The estimate is too high where the strategy soon empties a heap.
            Err(refusal) => if_in_reach(exhaust(effort.long / 10))?.ok_or(refusal),
        },
    }
}

/// Records the verdict, and for a refutation what else a short search can say about the strategy.
fn judge<G: Playable>(
    claim: &Claim<G>,
    conclusion: Conclusion<G::Move>,
    effort: Effort,
    audit: &mut Audit,
    budget: &Budget,
) -> Result<(), Error> {
    let (line, shortest) = match conclusion {
        Conclusion::Holds { positions, proof } => {
            audit.hold(positions, proof);
            return Ok(());
        }
        Conclusion::Refuted { line, shortest } => (line, shortest),
    };
    claim.replay(&line, budget)?;
    audit.fail(shortest);
    let (shown, bytes) = counterexample(claim, &line, shortest, budget)?;
    audit.counterexample = Some(shown);
    let budget = &budget.less(bytes);
    if !matches!(line.fault, Fault::Loses | Fault::NoMove) {
        return Ok(());
    }
    let is_known = if_in_reach(note_winner(claim.game, audit, budget))?.is_some();
    if is_known && audit.winner != Some(claim.side) {
        audit.some_choice_wins = Some(false);
        return Ok(());
    }
    audit.some_choice_wins = if_in_reach(claim.some_choice_wins(effort.shortening, budget))?;
    if is_known {
        let half = &budget.less(budget.memory() / 2);
        audit.losing_move = if_in_reach(losing_move(claim, effort, half))?.flatten();
    }
    Ok(())
}

/// The search and the judge may each use all of `budget`.
fn losing_move<G: Playable>(
    claim: &Claim<G>,
    effort: Effort,
    budget: &Budget,
) -> Result<Option<Counterexample>, Error> {
    let (game, mut judge) = (claim.game, claim.game.judge());
    // A draw throws away a win too.
    let found = claim.find_losing_move(|at| Ok(judge(at, budget)? >= 0), effort.short, budget)?;
    let Some(mut line) = found else { return Ok(None) };
    let position = line.moves.iter().fold(game.start(), |at, choice| game.play(&at, choice));
    for reply in game.moves(&position) {
        budget.check()?;
        if judge(&game.play(&position, &reply), budget)? <= 0 {
            line.moves.push(reply);
            break;
        }
    }
    claim.replay(&line, budget)?;
    Ok(Some(counterexample(claim, &line, true, budget)?.0))
}

/// A line in words, and the bytes that it takes once it is also in the forms that are printed.
fn counterexample<G: Playable>(
    claim: &Claim<G>,
    line: &Line<G::Move>,
    shortest: bool,
    budget: &Budget,
) -> Result<(Counterexample, u64), Error> {
    let game = claim.game;
    let (mut position, mut turns, mut bytes) = (game.start(), Vec::new(), 0);
    for (index, choice) in line.moves.iter().enumerate() {
        let turn = game.turn(Player::after(index), &position, choice);
        let heaps = turn.leaves.heaps.as_ref().map_or(0, Vec::len);
        bytes += (7 * turn.leaves.text.len() / 2 + 80 * heaps + 1024) as u64;
        budget.check().and(budget.check_memory(bytes))?;
        turns.push(turn);
        position = game.play(&position, choice);
    }
    let (start, fault, explanation) = (game.show(&claim.start), line.fault, line.detail.clone());
    let mut found = Counterexample { start, turns, fault, explanation, shortest };
    found.explain(claim.side, fault == Fault::Loses && game.score(&position) == 0);
    Ok((found, bytes))
}

/// The spec of the smallest like game in which the strategy fails. It is an error if one before
/// that cannot be settled, for then the first failure that is found may not be the first.
fn smallest(game: &impl Playable, name: &str, budget: &Budget) -> Result<Option<String>, Error> {
    let effort = Effort { long: QUICK_MOVES, shortening: NAMED.short, ..NAMED };
    for smaller in game.smaller_games().take(MAX_SIZES) {
        let plan = smaller.strategy(name)?;
        let claim = claim(&smaller, plan.side, &plan.permitted, &mut Audit::default(), budget)?;
        if plan.proof.is_none()
            && matches!(settle(&claim, None, effort, budget)?, Conclusion::Refuted { .. })
        {
            return Ok(Some(smaller.spec()));
        }
    }
    Ok(None)
}

/// The same for a program, with the line in which it fails there.
fn shrunk(
    game: &impl Playable,
    (command, timeout): (&str, Duration),
    budget: &Budget,
) -> Result<Option<(String, Counterexample)>, Error> {
    let effort = Effort { long: PROGRAM.shortening, ..PROGRAM };
    for smaller in game.smaller_games().take(MAX_PROGRAM_SIZES) {
        let program = Program::start(&smaller, command, timeout, budget)?;
        let claim = claim(&smaller, None, &program, &mut Audit::default(), budget)?;
        if let Conclusion::Refuted { line, shortest } = settle(&claim, None, effort, budget)? {
            claim.replay(&line, budget)?;
            return Ok(Some((smaller.spec(), counterexample(&claim, &line, shortest, budget)?.0)));
        }
    }
    Ok(None)
}

// Wording needs no game's types, so it is kept out of the generic functions and compiled once.
impl Audit {
    fn hold(&mut self, positions: u64, certificate: Option<String>) {
        self.method = if certificate.is_some() { "certificate" } else { "exhaustive" };
        self.proof = certificate.unwrap_or_else(|| {
            let all = positions_in_words(positions);
            format!("Every permitted move wins against every reply, from all {all} that can arise.")
        });
        (self.holds, self.some_choice_wins) = (Some(true), Some(true));
        (self.positions, self.winner) = (positions, Some(self.side));
    }

    fn fail(&mut self, shortest: bool) {
        let (method, proof) = match shortest {
            true => ("exhaustive", "No shorter line refutes it; this one was replayed."),
            false => ("replay", "A line found by random play refutes it, and was replayed."),
        };
        (self.holds, self.method, self.proof) = (Some(false), method, proof.to_owned());
    }
}

impl Counterexample {
    /// Makes a sentence of the explanation, which so far holds only the account of a forfeit.
    fn explain(&mut self, side: Player, is_draw: bool) {
        let end = self.turns.last().map_or(&self.start, |turn| &turn.leaves);
        let (last, side) = (self.turns.iter().rfind(|turn| turn.player == side), side.letter());
        self.explanation = match (self.fault, last) {
            _ if is_draw => format!("The game ends at {end} in a draw, so {side} has not won."),
            (Fault::Loses, _) => format!("The game ends at {end}, and {side} has lost."),
            (Fault::NoMove, _) => format!("The strategy gives {side} no move at {end}."),
            (Fault::LosingMove, Some(Turn { action, leaves, .. })) => format!(
                "The strategy permits {action}, which leaves {leaves} and throws away {side}'s win."
            ),
            _ => format!("At {end}, {}.", self.explanation),
        };
    }
}
