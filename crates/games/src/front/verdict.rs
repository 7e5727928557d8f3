//! Chooses how to settle a claim about a built-in game, and puts the result into words.
//!
//! A short exhaustive search comes first, since it gives the shortest line. Then come the
//! certificate, random games, and a long exhaustive search.

use std::time::Duration;

use antipode_search::Budget;
use antipode_search::wording::counted;

use super::program::Program;
use super::solve::winner;
use crate::audit::{Claim, Line, Verdict};
use crate::error::{Error, if_in_reach, within};
use crate::family::{Family, MAX_BRANCHING, QUICK_MOVES, grouped};
use crate::{Audit, Counterexample, Fault, Player};

const RANDOM_GAMES: u32 = 200;
/// The most smaller games that are audited in search of the first that fails.
const MAX_SIZES: usize = 5000;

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

enum Finding<M> {
    Exhausted { positions: u64 },
    Certified(String),
    Refuted { line: Line<M>, shortest: bool },
}

pub(super) fn audit_strategy<F: Family>(
    game: &F,
    name: &str,
    budget: &Budget,
) -> Result<Audit, Error> {
    let plan = game.plan(name)?;
    let claim = Claim { game, start: game.start(), side: plan.side, strategy: &plan.permitted };
    conclude(plan.side, |audit| {
        if let Err(error) = judge(&claim, plan.certificate.clone(), NAMED, audit, budget) {
            audit.winner = audit.winner.or_else(|| winner(game, budget).ok());
            return Err(error);
        }
        if audit.holds == Some(false) {
            audit.smallest_failing = if_in_reach(smallest_failing(game, name, budget))?.flatten();
        }
        Ok(())
    })
}

pub(super) fn audit_command<F: Family>(
    game: &F,
    command: &str,
    timeout: Duration,
    budget: &Budget,
) -> Result<Audit, Error> {
    // Half the memory is for the program's answers, and half for the search.
    let budget = &budget.less(budget.memory() / 2);
    let program = Program::start(game, command, timeout, budget)?;
    conclude(Player::First, |audit| {
        audit.side = winner(game, budget)?;
        audit.winner = Some(audit.side);
        let claim = Claim { game, start: game.start(), side: audit.side, strategy: &program };
        judge(&claim, None, PROGRAM, audit, budget)
    })
}

/// Lets `work` fill in an audit, and keeps whatever it has found if a limit stops it.
fn conclude(
    side: Player,
    work: impl FnOnce(&mut Audit) -> Result<(), Error>,
) -> Result<Audit, Error> {
    let mut audit = Audit {
        holds: None,
        method: "unknown",
        proof: String::new(),
        side,
        winner: None,
        positions: 0,
        counterexample: None,
        losing_move: None,
        some_choice_wins: None,
        smallest_failing: None,
        stopped: None,
    };
    match work(&mut audit) {
        Ok(()) => {}
        Err(error @ (Error::TooLarge(_) | Error::Stopped(_))) => {
            if audit.holds.is_none() {
                audit.proof = format!("Neither search nor a certificate settles it: {error}.");
            }
            audit.stopped = Some(error);
        }
        Err(error) => return Err(error),
    }
    Ok(audit)
}

fn settle<F: Family>(
    claim: &Claim<F>,
    certificate: Option<String>,
    effort: Effort,
    budget: &Budget,
) -> Result<Finding<F::Move>, Error> {
    let branching = claim.game.branching();
    within(branching, MAX_BRANCHING, "moves from one position")?;
    let list_bytes = 2 * branching as u64 * size_of::<F::Move>() as u64;
    budget.check_memory(list_bytes)?;
    let budget = &budget.less(list_bytes);
    let exhaust = |limit| {
        claim.exhaust(limit, budget).map(|verdict| match verdict {
            Verdict::Holds { positions } => Finding::Exhausted { positions },
            Verdict::Fails(line) => Finding::Refuted { line, shortest: true },
        })
    };
    if let Some(finding) =
        if_in_reach(exhaust(effort.short))?.or(certificate.map(Finding::Certified))
    {
        return Ok(finding);
    }
    match if_in_reach(claim.play_out(RANDOM_GAMES, effort.shortening, budget))?.flatten() {
        // The line refutes the claim whatever keeps the search from finding a shorter one.
        Some(line) => {
            Ok(exhaust(effort.shortening).unwrap_or(Finding::Refuted { line, shortest: false }))
        }
        None => match within(claim.game.audit_estimate(), effort.long as f64, "moves") {
            Ok(()) => exhaust(effort.long),
            // The estimate is too high where the strategy soon empties a heap.
            Err(refusal) => if_in_reach(exhaust(effort.long / 10))?.ok_or(refusal),
        },
    }
}

fn judge<F: Family>(
    claim: &Claim<F>,
    certificate: Option<String>,
    effort: Effort,
    audit: &mut Audit,
    budget: &Budget,
) -> Result<(), Error> {
    match settle(claim, certificate, effort, budget)? {
        Finding::Exhausted { positions } => {
            audit.positions = positions;
            audit.method = "exhaustive";
            audit.proof = format!(
                "Every permitted move wins against every reply, from all {} that can arise.",
                counted(grouped(positions), "position")
            );
        }
        Finding::Certified(proof) => (audit.method, audit.proof) = ("certificate", proof),
        Finding::Refuted { line, shortest } => {
            return refute(claim, &line, shortest, effort, audit, budget);
        }
    }
    (audit.holds, audit.some_choice_wins, audit.winner) =
        (Some(true), Some(true), Some(claim.side));
    Ok(())
}

/// Records a refutation, and then what else a short search can say about the strategy.
fn refute<F: Family>(
    claim: &Claim<F>,
    line: &Line<F::Move>,
    shortest: bool,
    effort: Effort,
    audit: &mut Audit,
    budget: &Budget,
) -> Result<(), Error> {
    claim.replay(line, budget)?;
    audit.holds = Some(false);
    (audit.method, audit.proof) = match shortest {
        true => ("exhaustive", "No shorter line refutes it; this one was replayed.".to_owned()),
        false => ("replay", "A line found by random play refutes it, and was replayed.".to_owned()),
    };
    let (shown, bytes) = counterexample(claim, line, shortest, budget)?;
    audit.counterexample = Some(shown);
    let budget = &budget.less(bytes);
    if !matches!(line.fault, Fault::Loses | Fault::NoMove) {
        return Ok(());
    }
    if audit.winner.is_none() {
        audit.winner = if_in_reach(winner(claim.game, budget))?;
    }
    if audit.winner == Some(claim.side.other()) {
        audit.some_choice_wins = Some(false);
        return Ok(());
    }
    audit.some_choice_wins = if_in_reach(claim.some_choice_wins(effort.shortening, budget))?;
    if audit.winner.is_some() {
        let half = &budget.less(budget.memory() / 2);
        audit.losing_move = if_in_reach(losing_move(claim, effort, half))?.flatten();
    }
    Ok(())
}

/// The search and the judge may each use all of `budget`.
fn losing_move<F: Family>(
    claim: &Claim<F>,
    effort: Effort,
    budget: &Budget,
) -> Result<Option<Counterexample>, Error> {
    let (game, mut judge) = (claim.game, claim.game.judge());
    let found = claim.find_losing_move(|position| judge(position, budget), effort.short, budget)?;
    let Some(mut line) = found else { return Ok(None) };
    let position =
        line.moves.iter().fold(game.start(), |position, choice| game.play(&position, choice));
    for reply in game.moves(&position) {
        budget.check()?;
        if !judge(&game.play(&position, &reply), budget)? {
            line.moves.push(reply);
            break;
        }
    }
    claim.replay(&line, budget)?;
    Ok(Some(counterexample(claim, &line, true, budget)?.0))
}

/// A line in words, and the bytes that it takes once it is also in the forms that are printed.
fn counterexample<F: Family>(
    claim: &Claim<F>,
    line: &Line<F::Move>,
    shortest: bool,
    budget: &Budget,
) -> Result<(Counterexample, u64), Error> {
    let (game, side) = (claim.game, claim.side.letter());
    let (mut position, mut turns, mut bytes) = (game.start(), Vec::new(), 0);
    for (index, choice) in line.moves.iter().enumerate() {
        let turn = game.turn(Player::after(index), &position, choice);
        let heaps = turn.leaves.heaps.as_ref().map_or(0, Vec::len);
        bytes += (7 * turn.leaves.text.len() / 2 + 80 * heaps + 1024) as u64;
        budget.check().and(budget.check_memory(bytes))?;
        turns.push(turn);
        position = game.play(&position, choice);
    }
    let end = game.show(&position);
    let explanation = match (line.fault, turns.iter().rfind(|turn| turn.player == claim.side)) {
        (Fault::Loses, _) => format!("The game ends at {end}, and {side} has lost."),
        (Fault::NoMove, _) => format!("The strategy gives {side} no move at {end}."),
        (Fault::LosingMove, Some(turn)) => {
            format!(
                "The strategy permits {}, which leaves {} and throws away {side}'s win.",
                turn.action, turn.leaves
            )
        }
        _ => format!("At {end}, {}.", line.detail),
    };
    let (start, fault) = (game.show(&claim.start), line.fault);
    Ok((Counterexample { start, turns, fault, explanation, shortest }, bytes))
}

/// Fails if a size before the first failure cannot be settled, for then that may not be the first.
fn smallest_failing<F: Family>(
    game: &F,
    name: &str,
    budget: &Budget,
) -> Result<Option<String>, Error> {
    let effort = Effort { long: QUICK_MOVES, shortening: NAMED.short, ..NAMED };
    for smaller in game.sizes().take(MAX_SIZES) {
        let plan = smaller.plan(name)?;
        let claim = Claim {
            game: &smaller,
            start: smaller.start(),
            side: plan.side,
            strategy: &plan.permitted,
        };
        if plan.certificate.is_none()
            && matches!(settle(&claim, None, effort, budget)?, Finding::Refuted { .. })
        {
            return Ok(Some(smaller.spec()));
        }
    }
    Ok(None)
}
