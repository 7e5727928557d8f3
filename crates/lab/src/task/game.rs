use antipode_games::nim::{self, Nim};
use antipode_games::{Ending, Solver};
use antipode_search::{Budget, Stop};
use serde_json::Value;

use super::Job;
use crate::error::{Error, Status};
use crate::family::Instance;
use crate::report::{Report, grouped, integer};

pub(super) const FIELDS: &[&str] = &[
    "winner",
    "grundy",
    "winning_moves",
    "winning_move_count",
    "method",
    "positions_checked",
    "rule_agrees",
    "stopped",
];

/// The most counters that a search may copy, which is a few seconds' work.
const MAX_SEARCH_WORK: f64 = 2e8;
/// Each heap can have a winning move, and each of those lists every heap.
const MAX_HEAPS: usize = 1000;

#[derive(clap::Args, Clone, Debug)]
pub struct Game {
    /// The game, such as nim:7,8,9; see `antipode list`
    spec: String,
}

impl Game {
    pub(super) fn prepare(self) -> Result<Job, Error> {
        let is_file = crate::puzzle_options::names_file(&self.spec);
        match (!is_file).then(|| Instance::parse(&self.spec)).transpose()? {
            Some(Instance::Nim(heaps, _)) if heaps.len() > MAX_HEAPS => {
                Err(Error::limit(format!("{} heaps is past the limit of {MAX_HEAPS}", heaps.len())))
            }
            Some(Instance::Nim(heaps, ending)) => {
                Ok(Job::report(true, move |budget| Ok(report(&heaps, ending, budget))))
            }
            _ => Err(Error::bad_input(
                "this is a puzzle for one player; use `antipode solve` or `antipode bfs`",
            )),
        }
    }
}

/// An upper bound: positions up to the order of the heaps, times their moves and their size.
fn search_work(heaps: &[u64]) -> f64 {
    let sizes = || heaps.iter().map(|&heap| heap as f64);
    let largest = sizes().fold(0.0, f64::max);
    let unordered: f64 = (1..=heaps.len()).map(|k| (largest + k as f64) / k as f64).product();
    let positions = unordered.min(sizes().map(|size| size + 1.0).product());
    positions * sizes().sum::<f64>() * heaps.len().max(4) as f64
}

/// Solves every position up to `heaps`. Returns how many, and whether the rule was right on all.
fn check_by_search(heaps: &[u64], ending: Ending, budget: &Budget) -> Result<(usize, bool), Stop> {
    let mut solver = Solver::new(Nim, ending);
    let same_moves =
        solver.winning_moves(&heaps.to_vec(), budget)? == nim::winning_moves(heaps, ending);
    let same_values = solver.solved().all(|(heaps, value)| {
        (value == 0) == nim::is_lost(heaps, ending)
            && (ending != Ending::Normal || value == nim::nim_sum(heaps))
    });
    Ok((solver.solved().len(), same_moves && same_values))
}

fn report(heaps: &[u64], ending: Ending, budget: &Budget) -> Report {
    let search =
        (search_work(heaps) <= MAX_SEARCH_WORK).then(|| check_by_search(heaps, ending, budget));
    let checked = search.and_then(Result::ok);
    let winner = if nim::is_lost(heaps, ending) { "second" } else { "first" };
    let grundy = (ending == Ending::Normal).then(|| nim::nim_sum(heaps));
    let moves = nim::winning_moves(heaps, ending);

    let mut report =
        Report::new(if let Some((_, false)) = checked { Status::No } else { Status::Done });
    report.say(format!("The {winner} player wins."));
    grundy.iter().for_each(|value| report.say(format!("Grundy value: {value}")));
    for left in &moves {
        let sizes: Vec<String> = left.iter().map(u64::to_string).collect();
        report.say(format!("  winning move: leave {}", sizes.join(",")));
    }
    report.say(match checked {
        Some((count, true)) => format!(
            "Bouton's rule and exhaustive search agree on all {} positions.",
            grouped(count)
        ),
        Some((_, false)) => {
            "Bouton's rule and exhaustive search DISAGREE; the above is the rule's answer."
                .to_owned()
        }
        None => {
            "By Bouton's rule alone: there are too many positions to check by search.".to_owned()
        }
    });
    let sizes = |left: &Vec<u64>| left.iter().map(|&size| integer(size)).collect::<Value>();
    report.set("winner", winner);
    report.set("grundy", grundy.map(integer));
    report.set("winning_moves", moves.iter().map(sizes).collect::<Value>());
    report.set("winning_move_count", moves.len());
    report.set("method", if checked.is_some() { "search+bouton" } else { "bouton" });
    report.set("positions_checked", checked.map_or(0, |(count, _)| count));
    report.set("rule_agrees", checked.map(|(_, agrees)| agrees));
    report.set_stopped(search.and_then(Result::err).map(Error::from));
    report
}
