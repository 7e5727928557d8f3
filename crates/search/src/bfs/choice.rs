//! Choosing between the hash engine, which starts at once, and the indexed engines, which are far
//! faster but may take any time to build their tables.
//!
//! They take turns. The indexed engines get a quarter of a second, and beyond that half the time
//! that the hash engine is known to need: what it has spent, what its next layers will cost, or what
//! it would take over the states that the others have found. The hash engine goes on where it
//! paused, while the others start again in each turn, so the turns double.
//!
//! Once its layers are wide, the frontier engine takes the place of the hash engine in those turns.

use std::time::{Duration, Instant};

use antipode_system::release_freed_memory;

use super::driver::Driver;
use super::indexed::{Counted, FittedPlan, Planner};
use super::peers::gather;
use super::{Census, End, Engine, Failure, Peers, Refusal};
use crate::deadline::EarnedDeadline;
use crate::{Budget, Stop};

const FREE_SECONDS: f64 = 0.25;
/// A depth-limited search this small is over before a faster engine has built its tables.
const SMALL_SEARCH: f64 = 1e5;
/// The hash engine keeps three layers of an undirected graph, which may be a small share of it.
/// It is refused in advance only if not even this share of the states would fit.
const LEAST_FRONTIER_SHARE: f64 = 1.0 / 64.0;
/// Under half of what one thread of the hash engine takes to look up a successor, and to store one.
const SECONDS_PER_SUCCESSOR: f64 = 16e-9;
const SECONDS_PER_NEW_STATE: f64 = 40e-9;
/// The hash engine waits for memory, so further threads gain it little.
const USEFUL_THREADS: usize = 8;
/// How many layers ahead growth is trusted to go on as it has.
const FORESEEN_LAYERS: u64 = 2;

/// From this width on, sorting a layer is faster than hashing it.
const WIDE_LAYER: u64 = 20_000;

fn is_wide(counts: &[u64]) -> bool {
    counts.last() >= Some(&WIDE_LAYER)
}

/// In a directed graph, each layer is merged with all the earlier ones.
fn is_wide_and_short(counts: &[u64]) -> bool {
    is_wide(counts) && counts.iter().sum::<u64>() <= 16 * counts[counts.len() - 1]
}

/// What came of a turn of the indexed engines.
enum Attempt<'a> {
    /// The tables are built, for a search that the hash engine cannot finish sooner.
    Ready(FittedPlan<'a>),
    Finished(Census<u64>),
    Refused,
    Unfinished,
}

struct EngineChoice<'a, 'd> {
    planner: Planner<'a>,
    driver: &'d mut Driver<'a>,
    /// The moves from the start.
    branching: f64,
    /// The states that the hash or frontier engine takes at once.
    symmetries: f64,
    indexed_seconds: f64,
    unindexed_seconds: f64,
    /// The most layers that either side has counted, and the engine that did.
    deepest: (Vec<u64>, Engine),
}

/// The states of `counts` and of the next few layers, if growth goes on slowing as it has.
fn foreseen_states(counts: &[u64], max_depth: Option<u64>) -> f64 {
    let mut states = counts.iter().sum::<u64>() as f64;
    if let [.., third, second, last] = *counts {
        let (mut layer, mut growth) = (last as f64, last as f64 / second as f64);
        let slowing = (growth * third as f64 / second as f64).min(1.0);
        let left = max_depth.map_or(u64::MAX, |max| max.saturating_sub(counts.len() as u64 - 1));
        for _ in 0..left.min(FORESEEN_LAYERS) {
            growth *= slowing;
            layer *= growth;
            states += layer;
        }
    }
    states
}

/// Runs the search on the engine that the options name, or else on the one that wins.
pub(super) fn choose_and_run<'a>(
    planner: Planner<'a>,
    driver: &mut Driver<'a>,
    budget: &Budget,
) -> Counted {
    let (branching, deepest) = (planner.puzzle.branching() as f64, (vec![1], Engine::Hash));
    // A checkpoint may be taken deeper later, so its depth is no reason to choose an engine.
    let is_small = |depth| (branching + 1.0).powf(depth as f64) <= SMALL_SEARCH;
    let is_small = driver.checkpoint.is_none() && driver.max_depth.is_some_and(is_small);
    let (indexed_seconds, unindexed_seconds) = (0.0, 0.0);
    let mut choice = EngineChoice {
        planner,
        driver,
        branching,
        symmetries: 1.0,
        indexed_seconds,
        unindexed_seconds,
        deepest,
    };
    let mut census = match (planner.options.engine, choice.hash_refusal(budget)) {
        (Some(Engine::Hash), Some(refusal)) => return Err(refusal.into()),
        (Some(Engine::Hash), None) => choice.hash(false, budget)?,
        (Some(Engine::Frontier), _) => {
            planner.frontier(None, budget)?.run(choice.driver, budget)?
        }
        (Some(_), _) => choice.indexed(budget)?,
        (None, Some(refusal)) => match choice.indexed(budget) {
            Err(other) if other.leaves_other_engines() => match planner.frontier(None, budget) {
                Ok(sorted) => sorted.run(choice.driver, budget)?,
                Err(last) if last.leaves_other_engines() => Err(other.or_nearer(refusal.into()))?,
                Err(failure) => return Err(failure),
            },
            settled => settled?,
        },
        (None, None) => choice.hash(!is_small, budget)?,
    };
    if census.layers.counts.len() < choice.deepest.0.len() {
        (census.layers.counts, census.engine) = choice.deepest;
    }
    Ok(census)
}

/// Runs a search that workers share: on blocks, or on keys if there are none or a search to some depth
/// has no room for them.
pub(super) fn share_and_run<'a>(
    planner: Planner<'a>,
    peers: &'a dyn Peers,
    driver: &mut Driver<'a>,
    budget: &Budget,
) -> Counted {
    let asked = planner.options.engine;
    let blocks = match asked {
        Some(Engine::Frontier) => Err(Refusal::Unsupported.into()),
        _ => planner.shared(peers, budget),
    };
    // A whole space on keys would take far longer than to find more workers for its blocks.
    let is_refused = blocks.as_ref().is_err_and(|failure| match driver.max_depth {
        Some(_) => failure.leaves_other_engines(),
        None => *failure == Refusal::Unsupported.into(),
    });
    if asked == Some(Engine::Block)
        || gather(Some(peers), &[is_refused.into()])?.iter().all(|own| *own == [0])
    {
        return blocks?.run(driver, budget);
    }
    match (blocks.err(), planner.frontier(Some(peers), budget)) {
        (_, Ok(sorted)) => sorted.run(driver, budget),
        (Some(first), Err(second)) if asked.is_none() && second.leaves_other_engines() => {
            Err(first)
        }
        (_, Err(failure)) => Err(failure),
    }
}

impl<'a> EngineChoice<'a, '_> {
    fn hash_refusal(&self, budget: &Budget) -> Option<Refusal> {
        let puzzle = self.planner.puzzle;
        if let (None, Some(log10_states)) = (self.driver.max_depth, puzzle.known_log10_states()) {
            let log10_bytes = log10_states + (puzzle.hashed_state_bytes() as f64).log10();
            let share = if puzzle.is_undirected() { LEAST_FRONTIER_SHARE } else { 1.0 };
            if log10_bytes + share.log10() > (budget.memory() as f64).log10() {
                return Some(Refusal::Memory { log10_bytes });
            }
        }
        let cannot_save = self.driver.checkpoint.is_some() && puzzle.to_bytes(0).is_none();
        cannot_save.then_some(Refusal::Unsupported)
    }

    fn indexed(&mut self, budget: &Budget) -> Counted {
        self.planner.fastest(budget)?.run(self.driver, budget)
    }

    fn remember(&mut self, counts: &[u64], engine: Engine) {
        if counts.len() > self.deepest.0.len() {
            self.deepest = (counts.to_vec(), engine);
        }
    }

    /// `counts` are the layers of the hash engine so far.
    fn indexed_turn(&mut self, counts: &[u64], budget: &Budget) -> Result<Attempt<'a>, Failure> {
        let (max_depth, started) = (self.driver.max_depth, Instant::now());
        let seconds = match max_depth {
            None => self.branching * SECONDS_PER_SUCCESSOR,
            Some(_) => SECONDS_PER_NEW_STATE,
        };
        let per_state =
            seconds / rayon::current_num_threads().min(USEFUL_THREADS) as f64 / self.symmetries;
        let earned =
            (self.unindexed_seconds / 2.0).max(foreseen_states(counts, max_depth) * per_state);
        let owed_seconds = self.indexed_seconds - FREE_SECONDS;
        let budget = &budget.clone().with_earned_deadline(EarnedDeadline {
            started,
            granted_seconds: earned - owed_seconds,
            owed_seconds,
            seconds_per_state: per_state,
            counts_any_depth: max_depth.is_none(),
            states: 0.into(),
        });
        let attempt = match self.planner.fastest(budget) {
            Ok(plan) if max_depth.is_none() || self.driver.checkpoint.is_some() => {
                Attempt::Ready(plan)
            }
            // The first layers of a large space can cost more in blocks than in a table.
            Ok(plan) => {
                let census = plan.run(self.driver, budget)?;
                let End::Stopped(stop) = census.layers.end else {
                    return Ok(Attempt::Finished(census));
                };
                self.remember(&census.layers.counts, census.engine);
                if stop == Stop::Time { Attempt::Unfinished } else { Attempt::Refused }
            }
            Err(Failure::Refused(Refusal::Stopped(_))) => Attempt::Unfinished,
            Err(refusal) if refusal.leaves_other_engines() => Attempt::Refused,
            Err(failure) => return Err(failure),
        };
        self.indexed_seconds += started.elapsed().as_secs_f64();
        Ok(attempt)
    }

    /// The search on the hash engine, unless it `has_rivals` and one of them overtakes it.
    fn hash(&mut self, mut has_rivals: bool, budget: &Budget) -> Counted {
        let _hold = self.driver.hold_exit(budget);
        let is_out_of_memory = |end| matches!(end, End::Stopped(Stop::Memory { .. }));
        // Whether the rivals have yet to be refused with all the memory to themselves.
        let mut may_fit = self.planner.options.engine.is_none();
        let mut may_sort = may_fit;
        if has_rivals && self.driver.saved_counts().is_none() {
            match self.indexed_turn(&[1], budget)? {
                Attempt::Ready(plan) => {
                    let census = plan.run(self.driver, budget)?;
                    // The budget may allow an index that the system cannot allocate.
                    if census.layers.counts.len() > 1 || !is_out_of_memory(census.layers.end) {
                        return Ok(census);
                    }
                    (has_rivals, may_fit) = (false, false);
                }
                Attempt::Finished(census) => return Ok(census),
                Attempt::Refused => (has_rivals, may_fit) = (false, false),
                Attempt::Unfinished => {}
            }
        }
        release_freed_memory();
        let (mut engine, mut tables) = (Engine::Hash, 0);
        let mut search = self.planner.puzzle.hash_search(budget);
        let mut counts = self.driver.begin(engine, &mut *search, budget)?;
        let end = loop {
            let length = Duration::from_secs_f64(self.unindexed_seconds.max(2.0 * FREE_SECONDS));
            let (own, started) = (budget.less(tables), Instant::now());
            // The frontier engine would lose the layer that it was stopped in.
            let own = if has_rivals && engine == Engine::Hash {
                own.with_time_limit(length)
            } else {
                own
            };
            self.driver.pause_at = has_rivals.then(|| started + length);
            self.driver.pause_if = may_sort.then_some(if self.planner.puzzle.is_undirected() {
                is_wide
            } else {
                is_wide_and_short
            });
            let end = self.driver.advance(&mut *search, &mut counts, &own);
            let is_due = self.driver.pause_at.take().is_some_and(|time| Instant::now() >= time);
            let is_wide = self.driver.pause_if.take().is_some_and(|holds| holds(&counts));
            self.unindexed_seconds += started.elapsed().as_secs_f64();
            self.remember(&counts, engine);
            let end = match end {
                // A state turned up that the puzzle cannot pack.
                Err(Failure::Refused(Refusal::Unsupported)) if engine == Engine::Frontier => {
                    (engine, tables, self.symmetries) = (Engine::Hash, 0, 1.0);
                    search = self.planner.puzzle.hash_search(budget);
                    counts = self.driver.begin(engine, &mut *search, budget)?;
                    continue;
                }
                end => end?,
            };
            let is_paused = end == End::Stopped(Stop::Time) && budget.check().is_ok();
            if may_sort && ((is_paused && is_wide) || (is_out_of_memory(end) && !may_fit)) {
                may_sort = false;
                if let Ok(sorted) = self.planner.frontier(None, budget) {
                    (engine, tables, self.symmetries) =
                        (Engine::Frontier, sorted.table_bytes, sorted.symmetries);
                    search = sorted.search;
                    release_freed_memory();
                    counts = self.driver.begin(engine, &mut *search, budget)?;
                    continue;
                }
            }
            if !is_paused {
                break end;
            } else if is_due {
                match self.indexed_turn(&counts, &budget.less(tables + search.bytes(budget)))? {
                    Attempt::Ready(plan) => {
                        drop(search);
                        return plan.run(self.driver, budget);
                    }
                    Attempt::Finished(census) => return Ok(census),
                    Attempt::Refused => has_rivals = false,
                    Attempt::Unfinished => {}
                }
            }
        };
        let census = Census::new(self.driver.finish(search, counts, end)?, engine, None);
        if may_fit && is_out_of_memory(end) {
            release_freed_memory();
            match self.indexed(budget) {
                Err(Failure::Refused(_) | Failure::NoDisk { .. }) => {}
                settled => return settled,
            }
            if let Some(Ok(sorted)) = may_sort.then(|| self.planner.frontier(None, budget)) {
                return sorted.run(self.driver, budget);
            }
        }
        Ok(census)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn growth_is_foreseen_as_slowing_and_only_to_the_depth_asked_for() {
        assert_eq!(foreseen_states(&[1, 8, 32], None), 41.0 + 64.0 + 64.0);
        assert_eq!(foreseen_states(&[1, 2, 8], Some(3)), 11.0 + 32.0);
        assert_eq!(foreseen_states(&[1, 8], None), 9.0);
    }
}
