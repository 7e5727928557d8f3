//! The tasks for two-player games.

pub(super) mod audit;
pub(super) mod nimbers;
pub(super) mod play;

use antipode_games::{AnyGame, Player, Shown, Solution};
use serde_json::Value;

use super::Job;
use crate::error::{Error, Status};
use crate::family::Instance;
use crate::puzzle_options::names_file;
use crate::report::{Report, integer};

pub(super) const FIELDS: &[&str] = &[
    "winner",
    "grundy",
    "winning_moves",
    "winning_move_count",
    "method",
    "positions_checked",
    "rule_agrees",
    "length",
    "proof",
    "caveat",
    "stopped",
];

#[derive(clap::Args, Clone, Debug)]
pub struct Game {
    /// The game, such as nim:7,8,9; see `antipode list`
    spec: String,
}

fn parse(spec: &str) -> Result<AnyGame, Error> {
    match (!names_file(spec)).then(|| Instance::parse(spec)).transpose()? {
        Some(Instance::Game(game)) => Ok(game),
        _ => Err(Error::bad_input(
            "this is a puzzle for one player; use `antipode solve` or `antipode bfs`",
        )),
    }
}

/// A list of sizes for heaps and tokens, and otherwise the position's text.
fn shown(position: &Shown) -> Value {
    let sizes = |heaps: &Vec<u64>| heaps.iter().map(|&size| integer(size)).collect();
    position.heaps.as_ref().map_or_else(|| position.text.clone().into(), sizes)
}

/// Ends a report with what must be said of every result about the game.
fn close(mut report: Report, game: &AnyGame, stopped: Option<antipode_games::Error>) -> Report {
    game.caveat().into_iter().for_each(|caveat| report.say(caveat));
    report.set("caveat", game.caveat());
    report.set_stopped(stopped.map(Error::from));
    report
}

impl Game {
    pub(super) fn prepare(self) -> Result<Job, Error> {
        let game = parse(&self.spec)?;
        Ok(Job::report(false, move |budget| Ok(report(&game, game.solve(budget)))))
    }
}

fn report(game: &AnyGame, solution: Solution) -> Report {
    let mut report =
        Report::new(if solution.rule_agrees == Some(false) { Status::No } else { Status::Done });
    report.say(solution.winner.map_or("The winner is unknown.".to_owned(), |winner| {
        format!("The {} player wins.", winner.name())
    }));
    solution.grundy.iter().for_each(|value| report.say(format!("Grundy value: {value}")));
    for turn in &solution.winning_moves {
        report.say(match turn.leaves.heaps {
            Some(_) => format!("  winning move: leave {}", turn.leaves),
            None => format!("  winning move: {}", turn.action),
        });
    }
    if solution.winner == Some(Player::First)
        && solution.winning_move_count != Some(solution.winning_moves.len() as u64)
    {
        report.say("  Other moves may win too.");
    }
    solution.length.iter().for_each(|moves| report.say(format!("Moves in best play: {moves}")));
    if !solution.proof.is_empty() {
        report.say(&solution.proof);
    }
    report.set("winner", solution.winner.map(Player::name));
    report.set("grundy", solution.grundy.map(integer));
    report.set(
        "winning_moves",
        solution.winning_moves.iter().map(|turn| shown(&turn.leaves)).collect::<Value>(),
    );
    report.set("winning_move_count", solution.winning_move_count.map(integer));
    report.set("method", solution.method);
    report.set("positions_checked", integer(solution.positions));
    report.set("rule_agrees", solution.rule_agrees);
    report.set("length", solution.length.map(integer));
    report.set("proof", solution.proof);
    close(report, game, solution.stopped)
}
