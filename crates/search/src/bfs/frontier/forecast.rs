//! What a search on the frontier engine would take, from its first layers.

use std::time::{Duration, Instant};

use super::FrontierSearch;
use super::schedule::{Load, Schedule};
use crate::Budget;
use crate::bfs::failure::Interruption;
use crate::bfs::layer_search::LayerSearch;
use crate::bfs::{Failure, Forecast, Options, Refusal, Tiered};

/// The first layers are counted until one has so many keys, or for so long.
const TRIAL_KEYS: u64 = 200_000;
const TRIAL_TIME: Duration = Duration::from_secs(2);
/// What one core takes to deal, sort and merge a word of a successor.
const SECONDS_PER_WORD: f64 = 1e-8;
const MOST_LAYERS: u64 = 100_000;

/// Counts the first layers, and foresees the rest to the options' depth from how those grow.
///
/// Growth is taken to slow as the space fills. Without a depth, the puzzle must know its size.
pub fn frontier_forecast<P: Tiered>(
    puzzle: &P,
    starts: &[P::State],
    options: Options,
    machines: usize,
    budget: &Budget,
) -> Result<Forecast, Failure> {
    if options.max_depth.is_none() && puzzle.may_be_much_smaller() && puzzle.log10_states() == 0.0 {
        return Err(Refusal::Unsupported.into());
    }
    let plan = puzzle.frontier_plan(starts, !options.no_symmetry, budget)?;
    let (tables, budget) = (plan.table_bytes, budget.less(plan.table_bytes));
    let mut search =
        FrontierSearch::new(plan.map_antipodes(|_| 0).into_keys()?, None, None, &budget)?;
    let (started, last) =
        (Instant::now(), options.max_depth.unwrap_or(MOST_LAYERS).min(MOST_LAYERS));
    let (mut layers, mut is_over) = (vec![search.keys() as f64], false);
    while !is_over
        && layers.len() as u64 <= last
        && search.keys() < TRIAL_KEYS
        && started.elapsed() < TRIAL_TIME
    {
        match search.advance(&budget, 0) {
            Ok(0) => is_over = true,
            Ok(_) => layers.push(search.keys() as f64),
            Err(Interruption::Stopped(_)) if layers.len() > 2 && budget.check().is_ok() => break,
            Err(cause) => return Err(cause.into()),
        }
    }
    let (format, counted) = (search.store.format, layers.len());
    let load = search.load.unwrap_or(Load {
        successors: 0.0,
        seconds_each: 0.0,
        thread_bytes: 0,
        memory: 0,
        disk: 0,
        threads: 1,
    });
    let branching = load.successors / layers[counted.saturating_sub(if is_over { 1 } else { 2 })];
    let size = Some(puzzle.log10_states()).filter(|&log10| log10 > 0.0);
    let all =
        size.map_or(f64::INFINITY, |log10| 10_f64.powf(log10) / search.space.symmetries() as f64);
    // Over two layers, since odd and even ones often grow at different rates.
    let growth = (layers[counted - 1] / layers[counted.saturating_sub(3)]).sqrt();
    let mut seen: f64 = layers.iter().sum();
    while !is_over && layers.len() as u64 <= last && seen < 1e18 {
        let (reached, unseen) = (layers[layers.len() - 1] * growth, (all - seen).max(0.0));
        let next = if all.is_finite() { -unseen * (-reached / all).exp_m1() } else { reached };
        (seen, is_over) = (seen + next, next < 1.0);
        layers.push(next);
    }

    let (workers, memory) = (machines.max(1) as f64, budget.memory() as f64);
    let bytes = |keys: &f64| keys * format.stored_bytes(keys / workers) / workers;
    let mut forecast =
        Forecast { fits: true, memory: tables, least_memory: tables, ..Forecast::default() };
    for depth in 1..layers.len() {
        let oldest = if search.space.is_undirected() { depth.saturating_sub(2) } else { 0 };
        let is_stored = Some(depth as u64) != options.max_depth;
        let held: f64 = layers[oldest..depth + usize::from(is_stored)].iter().map(bytes).sum();
        let (on_disk, successors) =
            ((held - memory * 3.0 / 8.0).max(0.0), layers[depth - 1] * branching);
        let free = (memory * 7.0 / 8.0 - (held - on_disk)) as u64;
        let own =
            Load { successors: successors / workers, memory: free, disk: u64::MAX / 2, ..load };
        let Ok(schedule) = Schedule::new(format, own, [0; 2]) else {
            forecast.fits = false;
            break;
        };
        let (passes, spilled) = (schedule.passes as f64, schedule.spilled as f64);
        let needed = held - on_disk
            + 8.0 * (schedule.arena_words + 2 * schedule.sorted_words * schedule.threads) as f64;
        forecast.blocks = forecast.blocks.max(1 << schedule.bucket_bits);
        forecast.memory = forecast.memory.max(tables + needed.min(memory) as u64);
        forecast.disk = forecast.disk.max((on_disk + spilled) as u64);
        let traffic = (on_disk * (1.0 + passes / 2.0) + 2.0 * spilled * passes) * workers;
        forecast.disk_traffic = forecast.disk_traffic.saturating_add(traffic as u64);
        let saved: f64 =
            layers[(oldest + 1).min(depth - 1) * usize::from(oldest > 0)..=depth].iter().sum();
        forecast.checkpoint = forecast.checkpoint.max((saved * format.key_bytes() as f64) as u64);
        let sent = successors * format.key_bytes() as f64 * (1.0 - 1.0 / workers);
        forecast.network_traffic = forecast.network_traffic.saturating_add(sent as u64);
        forecast.core_seconds +=
            successors * (passes * load.seconds_each + format.words as f64 * SECONDS_PER_WORD);
    }
    forecast.log10_states = Some((seen * search.space.symmetries() as f64).log10());
    Ok(forecast)
}
