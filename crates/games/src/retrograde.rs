//! Parallel retrograde analysis: every position of a ranked game, from the ends backwards.
//!
//! Positions lie in layers, and a *run* is a stretch of consecutive ranks in one layer. The runs
//! of a layer depend only on lower layers, so threads share them out and no answer depends on
//! how. Long runs are the fastest, because neighbouring ranks tend to read the same cache lines.
//! A position costs four bytes, and a run twelve.

use std::ops::Range;
use std::sync::Mutex;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use antipode_search::Budget;
use rayon::prelude::*;

use crate::error::{Error, invalid, too_large};
use crate::parallel::in_blocks;

/// The longest game that a [`Table`] can hold. No value exceeds the longest game by more than one.
pub const MAX_LENGTH: u32 = 65_000;
const UNSOLVED: u32 = u32::MAX;
/// The ranks between two looks at the budget.
const BLOCK: usize = 1 << 10;
/// The same while the table is only being laid out.
const STRETCH: usize = 1 << 14;

/// A game without draws whose positions are numbered from zero without gaps.
pub trait Ranked: Sync {
    /// How many positions there are.
    fn positions(&self) -> u32;

    /// A number that every move lowers, such as the counters that remain. A move may instead keep
    /// it and go to a lower rank, if all the ranks between are in that layer too.
    fn layer(&self, rank: u32) -> u32;

    /// Calls `visit` with the rank of each position that one move leaves.
    fn moves(&self, rank: u32, visit: impl FnMut(u32));

    /// Whether the player to move has won at this position, which has no move.
    fn wins_at_end(&self, _rank: u32) -> bool {
        false
    }
}

struct Run {
    layer: u32,
    ranks: Range<u32>,
}

type SolveRuns<'a> = dyn Fn(&Table, &[Run]) -> Result<(), Error> + Sync + 'a;

/// The solution of every position of a [`Ranked`] game.
pub struct Table {
    /// `value << 16 | length`, so that the least cell among the moves is the quickest win.
    cells: Vec<AtomicU32>,
}

impl Table {
    /// Solves every position, on the current rayon pool.
    pub fn solve(game: &impl Ranked, budget: &Budget) -> Result<Table, Error> {
        let (count, runs) = (game.positions() as usize, Mutex::new(Vec::new()));
        let check_memory = |runs: usize| budget.check_memory(4 * count as u64 + 12 * runs as u64);
        check_memory(0)?;
        in_blocks(count, STRETCH, budget, &|ranks| {
            let mut found: Vec<Run> = Vec::new();
            for rank in ranks.start as u32..ranks.end as u32 {
                match (game.layer(rank), found.last_mut()) {
                    (layer, Some(run)) if layer == run.layer => run.ranks.end = rank + 1,
                    (layer, _) => found.push(Run { layer, ranks: rank..rank + 1 }),
                }
            }
            let mut runs = runs.lock().expect("no holder panics");
            runs.append(&mut found);
            Ok(check_memory(runs.len())?)
        })?;
        let runs = runs.into_inner().expect("no holder panics");
        Table::by_layers(count, runs, budget, &|table, runs| {
            let mut seen = Box::new([false; 1 << 16]);
            let ranks = runs.iter().flat_map(|run| run.ranks.clone());
            ranks.enumerate().try_for_each(|(index, rank)| {
                if index % BLOCK == BLOCK - 1 {
                    budget.check()?;
                }
                table.solve_one(game, rank, &mut seen)
            })
        })
    }

    /// Shares out the runs of each layer in turn. Only `solve_runs` is compiled for each game.
    fn by_layers(
        count: usize,
        mut runs: Vec<Run>,
        budget: &Budget,
        solve_runs: &SolveRuns,
    ) -> Result<Table, Error> {
        runs.par_sort_unstable_by_key(|run| (run.layer, run.ranks.start));
        // A run that two stretches share is joined again, because its ranks depend on each other.
        runs.dedup_by(|next, run| {
            let is_rest = (next.layer, next.ranks.start) == (run.layer, run.ranks.end);
            run.ranks.end = if is_rest { next.ranks.end } else { run.ranks.end };
            is_rest
        });
        // From inside the pool, a layer can start without waking its threads again.
        rayon::scope(|_| {
            let (mut table, mut done) = (Table { cells: Vec::with_capacity(count) }, 0);
            while table.cells.len() < count {
                budget.check()?;
                let more = 0..(count - table.cells.len()).min(32 * STRETCH);
                table.cells.par_extend(more.into_par_iter().map(|_| AtomicU32::new(UNSOLVED)));
            }
            for layer in runs.chunk_by(|one, other| one.layer == other.layer) {
                // Small shares keep every thread busy to the end of the layer.
                let share = layer.len().div_ceil(16 * rayon::current_num_threads());
                in_blocks(layer.len(), share, budget, &|share| solve_runs(&table, &layer[share]))?;
                done += layer.iter().map(|run| run.ranks.len() as u64).sum::<u64>();
                budget.report(done, Some(count as u64), "positions", None);
            }
            Ok(table)
        })
    }

    fn solve_one(
        &self,
        game: &impl Ranked,
        rank: u32,
        seen: &mut [bool; 1 << 16],
    ) -> Result<(), Error> {
        let (mut least, mut longest, mut bits) = (UNSOLVED, 0, 0);
        let cells = &self.cells[..];
        game.moves(rank, |next| {
            let cell = cells[next as usize].load(Relaxed);
            seen[(cell >> 16) as usize] = true;
            least = least.min(cell);
            longest = longest.max(cell & 0xffff);
            bits |= cell;
        });
        if longest == UNSOLVED & 0xffff {
            invalid!("a move from position {rank} does not lead to a lower layer");
        }
        let cell = if least == UNSOLVED {
            u32::from(game.wins_at_end(rank)) << 16
        } else {
            let value = seen.iter().take_while(|&&seen| seen).count() as u32;
            let length = 1 + if value == 0 { longest } else { least };
            if length > MAX_LENGTH || value > MAX_LENGTH + 1 {
                too_large!("the game can last longer than the limit of {MAX_LENGTH} moves");
            }
            value << 16 | length
        };
        seen[..=(bits >> 16) as usize].fill(false);
        cells[rank as usize].store(cell, Relaxed);
        Ok(())
    }

    /// The least number that is not the value of any move; at an end, 0 if lost and 1 if won. For
    /// an impartial game under normal play this is the Grundy value.
    pub fn value(&self, rank: u32) -> u64 {
        (self.cells[rank as usize].load(Relaxed) >> 16).into()
    }

    /// Whether the player to move wins.
    pub fn wins(&self, rank: u32) -> bool {
        self.value(rank) != 0
    }

    /// The moves until the end, when the winner hurries and the loser holds out.
    pub fn length(&self, rank: u32) -> u64 {
        (self.cells[rank as usize].load(Relaxed) & 0xffff).into()
    }
}
