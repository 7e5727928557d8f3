//! Choosing between the hash engine, which starts at once, and the indexed engines, which are far
//! faster but may take any time to build their tables.
//!
//! They take turns. The indexed engines get a quarter of a second, and beyond that half the time
//! that the hash engine is known to need: what it has spent, what its next layers will cost, or what
//! it would take over the states that the others have found. The hash engine goes on where it
//! paused, while the others start again in each turn, so the turns double.

use std::time::{Duration, Instant};

use antipode_system::release_freed_memory;

use super::checkpoint::Journal;
use super::course::Course;
use super::hash::HashSearch;
use super::indexed::{Ready, Request};
use super::{Census, End, Engine, Failure, Refusal, Tiered};
use crate::pace::Pace;
use crate::puzzle::branching;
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

type Outcome<P> = Result<Census<<P as crate::Puzzle>::State>, Failure>;

/// What came of a turn of the indexed engines.
enum Turn<'a, State> {
    /// The tables are built, for a search that the hash engine cannot finish sooner.
    Ready(Ready<'a, State>),
    Finished(Census<State>),
    Refused,
    Unfinished,
}

pub(super) struct Race<'a, 'j, P: Tiered> {
    request: &'a Request<'a, P>,
    journal: Option<&'j mut Journal>,
    /// The moves from the start.
    branching: f64,
    indexed_seconds: f64,
    hash_seconds: f64,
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

impl<'a, 'j, P: Tiered> Race<'a, 'j, P> {
    pub(super) fn new(request: &'a Request<'a, P>, journal: Option<&'j mut Journal>) -> Self {
        let branching = branching(request.puzzle, request.start) as f64;
        let deepest = (vec![1], Engine::Hash);
        Race { request, journal, branching, indexed_seconds: 0.0, hash_seconds: 0.0, deepest }
    }

    /// Runs the search on the engine that the options name, or else on the one that wins.
    pub(super) fn run(mut self, budget: &Budget) -> Outcome<P> {
        let options = self.request.options;
        // A checkpoint may be taken deeper later, so its depth is no reason to choose an engine.
        let is_small = |depth| (self.branching + 1.0).powf(depth as f64) <= SMALL_SEARCH;
        let is_small = self.journal.is_none() && options.max_depth.is_some_and(is_small);
        let outcome = match (options.engine, self.hash_refusal(budget)) {
            (Some(Engine::Hash), Some(refusal)) => Err(refusal.into()),
            (Some(Engine::Hash), None) => self.hash(false, budget),
            (Some(_), _) => self.indexed(budget),
            (None, Some(refusal)) => {
                self.indexed(budget).map_err(|other| match other.leaves_other_engines() {
                    true => other.or_nearer(refusal.into()),
                    false => other,
                })
            }
            (None, None) => self.hash(!is_small, budget),
        };
        let (counts, engine) = self.deepest;
        match outcome {
            Ok(mut census) if census.layers.counts.len() < counts.len() => {
                (census.layers.counts, census.engine) = (counts, engine);
                Ok(census)
            }
            other => other,
        }
    }

    fn hash_refusal(&self, budget: &Budget) -> Option<Refusal> {
        let Request { puzzle, start, options, .. } = self.request;
        let bytes = 2 * (size_of::<P::State>() + 1) + puzzle.heap_bytes_per_state();
        let log10_bytes = puzzle.log10_states() + (bytes as f64).log10();
        let share = if puzzle.is_undirected() { LEAST_FRONTIER_SHARE } else { 1.0 };
        let is_hopeless = log10_bytes + share.log10() > (budget.memory() as f64).log10();
        if is_hopeless && !puzzle.may_be_much_smaller() && options.max_depth.is_none() {
            return Some(Refusal::Memory { log10_bytes });
        }
        (self.journal.is_some() && puzzle.state_to_bytes(start).is_none())
            .then_some(Refusal::Unsupported)
    }

    fn indexed(&mut self, budget: &Budget) -> Outcome<P> {
        self.start(self.request.fastest(budget)?, budget)
    }

    fn start(&mut self, ready: Ready<'_, P::State>, budget: &Budget) -> Outcome<P> {
        ready.run(self.request.options.max_depth, self.journal.as_deref_mut(), budget)
    }

    fn course(&mut self) -> Course<'_> {
        self.journal.iter_mut().for_each(|journal| journal.engine = Engine::Hash);
        Course {
            journal: self.journal.as_deref_mut(),
            ..Course::to(self.request.options.max_depth)
        }
    }

    fn remember(&mut self, counts: &[u64], engine: Engine) {
        if counts.len() > self.deepest.0.len() {
            self.deepest = (counts.to_vec(), engine);
        }
    }

    /// `counts` are the layers of the hash engine so far.
    fn indexed_turn(
        &mut self,
        counts: &[u64],
        budget: &Budget,
    ) -> Result<Turn<'a, P::State>, Failure> {
        let (max_depth, started) = (self.request.options.max_depth, Instant::now());
        let seconds = match max_depth {
            None => self.branching * SECONDS_PER_SUCCESSOR,
            Some(_) => SECONDS_PER_NEW_STATE,
        };
        let per_state = seconds / rayon::current_num_threads().min(USEFUL_THREADS) as f64;
        let earned = (self.hash_seconds / 2.0).max(foreseen_states(counts, max_depth) * per_state);
        let owed = self.indexed_seconds - FREE_SECONDS;
        let pace = Pace::new([earned - owed, owed], per_state, max_depth.is_none());
        let paced = budget.clone().with_pace(pace);
        let turn = match self.request.fastest(&paced) {
            Ok(ready) if max_depth.is_none() || self.journal.is_some() => Turn::Ready(ready),
            // The first layers of a large space can cost more in blocks than in a table.
            Ok(ready) => match self.start(ready, &paced)? {
                census if !matches!(census.layers.end, End::Stopped(_)) => Turn::Finished(census),
                census => {
                    self.remember(&census.layers.counts, census.engine);
                    let is_time = census.layers.end == End::Stopped(Stop::Time);
                    if is_time { Turn::Unfinished } else { Turn::Refused }
                }
            },
            Err(Failure::Refused(Refusal::Stopped(_))) => Turn::Unfinished,
            Err(refusal) if refusal.leaves_other_engines() => Turn::Refused,
            Err(failure) => return Err(failure),
        };
        self.indexed_seconds += started.elapsed().as_secs_f64();
        Ok(turn)
    }

    /// The search on the hash engine, unless it `has_rivals` and one of them overtakes it.
    fn hash(&mut self, mut has_rivals: bool, budget: &Budget) -> Outcome<P> {
        let Request { puzzle, start, options, .. } = *self.request;
        let _hold = self.course().hold_exit(budget);
        let is_resumed = self.journal.as_ref().is_some_and(|journal| journal.counts().is_some());
        // Whether the rivals have yet to be refused with all the memory to themselves.
        let mut may_fit = options.engine.is_none();
        if has_rivals && !is_resumed {
            match self.indexed_turn(&[1], budget)? {
                Turn::Ready(ready) => {
                    let census = self.start(ready, budget)?;
                    let is_saved = self.journal.as_ref().is_some_and(|j| j.counts().is_some());
                    // The budget may allow an index that the system cannot allocate.
                    match (census.layers.end, census.layers.counts.len()) {
                        (End::Stopped(Stop::Memory { .. }), 1) if !is_saved => {}
                        _ => return Ok(census),
                    }
                    (has_rivals, may_fit) = (false, false);
                }
                Turn::Finished(census) => return Ok(census),
                Turn::Refused => (has_rivals, may_fit) = (false, false),
                Turn::Unfinished => {}
            }
        }
        release_freed_memory();
        let mut search = HashSearch::new(puzzle, Some(puzzle), std::slice::from_ref(start), budget);
        let mut counts = self.course().begin(&mut search, budget)?;
        let end = loop {
            let length = Duration::from_secs_f64(self.hash_seconds.max(2.0 * FREE_SECONDS));
            let (own, started) = (budget.clone(), Instant::now());
            let own = if has_rivals { own.with_time_limit(length) } else { own };
            let end = self.course().advance(&mut search, &mut counts, &own)?;
            if end != End::Stopped(Stop::Time) || budget.check().is_err() {
                break end;
            }
            self.hash_seconds += started.elapsed().as_secs_f64();
            self.remember(&counts, Engine::Hash);
            match self.indexed_turn(&counts, &budget.less(search.bytes(budget)))? {
                Turn::Ready(ready) => {
                    drop(search);
                    return self.start(ready, budget);
                }
                Turn::Finished(census) => return Ok(census),
                Turn::Refused => has_rivals = false,
                Turn::Unfinished => {}
            }
        };
        let census = Census::new(self.course().finish(search, counts, end)?, Engine::Hash, None);
        if may_fit && matches!(end, End::Stopped(Stop::Memory { .. })) {
            self.remember(&census.layers.counts, Engine::Hash);
            release_freed_memory();
            match self.indexed(budget) {
                Err(Failure::Refused(_) | Failure::NoDisk { .. }) => {}
                settled => return settled,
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
