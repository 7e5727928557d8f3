//! The frontier engine with pruning: breadth-first heuristic search (Zhou and Hansen, 2006).

use std::path::Path;
use std::sync::Mutex;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use super::{FrontierSearch, KeySpace, PackedPuzzle};
use crate::bfs::{Failure, Refusal, Tiered};
use crate::outcome::{Outcome, Search};
use crate::parallel::locked;
use crate::{Budget, Stop};

/// A search that its caller takes from layer to layer, and may prune.
///
/// A limit ends a step with [`Refusal::Stopped`], and leaves the search at the layer before.
pub struct Frontier<'a>(FrontierSearch<'a>);

impl<'a> Frontier<'a> {
    /// Layer 0 of a space. If it `keeps_layers`, all of them can be read later. What does not fit in
    /// memory goes to the `scratch` folder, if there is one.
    pub fn new(
        space: impl KeySpace + 'a,
        keeps_layers: bool,
        scratch: Option<&Path>,
        budget: &Budget,
    ) -> Result<Self, Failure> {
        let mut search =
            FrontierSearch::new((Box::new(space), Box::new(|_| 0)), scratch, None, budget)?;
        search.keeps_layers = keeps_layers;
        Ok(Frontier(search))
    }

    /// Finds the next layer, and returns how many keys it keeps. With none, it stays where it is.
    ///
    /// `prune` is given each new key once, some at a time and on any thread. It removes those that
    /// are not wanted and leaves the rest in order. What it removes at one depth it must remove at
    /// every later one.
    pub fn advance(
        &mut self,
        prune: &(dyn Fn(&mut Vec<u64>) + Sync),
        budget: &Budget,
    ) -> Result<u64, Failure> {
        let states = self.0.step(Some(prune), budget)?;
        Ok(if states == 0 { 0 } else { self.0.keys() })
    }

    /// Visits the keys at a depth, some at a time, while `visit` returns true.
    ///
    /// # Panics
    /// If it has not kept that layer.
    pub fn each_batch(
        &self,
        depth: usize,
        visit: &mut dyn FnMut(&[u64]) -> bool,
        budget: &Budget,
    ) -> Result<(), Failure> {
        let FrontierSearch { older, frontier, keeps_layers, .. } = &self.0;
        assert!(*keeps_layers && depth <= older.len(), "layer {depth} is not kept");
        let sets = older.get(depth..=depth).unwrap_or(frontier);
        Ok(self.0.each_run(sets, &mut |keys| Ok(budget.check().map(|()| visit(keys))?))?)
    }

    /// The memory that its layers hold.
    pub fn memory(&self) -> u64 {
        self.0.store.held.load(Relaxed)
    }
}

type Test<'a, State, Answer> = &'a (dyn Fn(&State) -> Answer + Sync);

/// Finds a path of the fewest moves, by searches within rising bounds. Each drops the states whose depth
/// and estimate, which must never be too high, together pass its bound.
///
/// It begins no further search once it has expanded `patience` states. Of the states that it generates,
/// it counts those that are new.
pub fn heuristic_search<P: Tiered>(
    puzzle: &P,
    start: &P::State,
    (is_goal, estimate): (Test<P::State, bool>, Test<P::State, u64>),
    patience: u64,
    scratch: Option<&Path>,
    budget: &Budget,
) -> Result<Search<P::Move>, Failure> {
    let space = PackedPuzzle::new(puzzle, std::slice::from_ref(start))?;
    let (words, generated) = (space.words(), AtomicU64::new(0));
    let goal = Mutex::new(is_goal(start).then(|| start.clone()));
    let (mut expanded, mut lower_bound) = (0, estimate(start));
    let mut run = || {
        while lower_bound < u64::MAX {
            if expanded >= patience {
                return Err(Refusal::Stopped(Stop::Time).into());
            }
            let mut layers = Frontier::new(space.clone(), true, scratch, budget)?;
            let (mut depth, mut kept, next_bound) = (0, 1, AtomicU64::new(u64::MAX));
            while kept > 0 && locked(&goal).is_none() {
                (depth, expanded) = (depth + 1, expanded + kept);
                let is_kept = |key: &&[u64]| {
                    let state = space.unpack(key);
                    let least = estimate(&state).saturating_add(depth);
                    if least > lower_bound {
                        next_bound.fetch_min(least, Relaxed);
                    } else if is_goal(&state) {
                        let mut first = locked(&goal);
                        *first = first.take().into_iter().chain([state]).min();
                    }
                    least <= lower_bound
                };
                let prune = |keys: &mut Vec<u64>| {
                    generated.fetch_add((keys.len() / words) as u64, Relaxed);
                    *keys = keys.chunks(words).filter(is_kept).flatten().copied().collect();
                };
                kept = layers.advance(&prune, budget)?;
            }
            if let Some(goal) = locked(&goal).take() {
                return path_to(puzzle, &space, &layers, (goal, depth as usize), budget)
                    .map(Outcome::Solved);
            }
            lower_bound = next_bound.into_inner();
        }
        Ok(Outcome::Unsolvable)
    };
    let outcome = match run() {
        Err(Failure::Refused(Refusal::Stopped(stop))) => Outcome::Stopped { stop, lower_bound },
        ended => ended?,
    };
    let cost = if let Outcome::Solved(moves) = &outcome { Some(moves.len() as u64) } else { None };
    let lower_bound = cost.unwrap_or(if lower_bound == u64::MAX { 0 } else { lower_bound });
    Ok(Search {
        outcome,
        expanded,
        generated: generated.into_inner(),
        lower_bound,
        cost,
        start: cost.map(|_| 0),
    })
}

/// Looks through each layer for a parent, so that it needs no inverse moves.
fn path_to<P: Tiered>(
    puzzle: &P,
    space: &PackedPuzzle<P>,
    layers: &Frontier,
    (mut later, depth): (P::State, usize),
    budget: &Budget,
) -> Result<Vec<P::Move>, Failure> {
    let mut moves = Vec::new();
    for depth in (0..depth).rev() {
        let mut parent = None;
        let mut look = |keys: &[u64]| {
            for state in keys.chunks(space.words()).map(|key| space.unpack(key)) {
                puzzle.successors(&state, |step, next| {
                    parent =
                        parent.take().or_else(|| (next == later).then(|| (step, state.clone())));
                });
            }
            parent.is_none()
        };
        layers.each_batch(depth, &mut look, budget)?;
        let (step, earlier) = parent.expect("a state comes from the layer before");
        later = earlier;
        moves.push(step);
    }
    moves.reverse();
    Ok(moves)
}
