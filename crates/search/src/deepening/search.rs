//! The passes of a search, and what they have proved.

use std::collections::BTreeSet;
use std::time::{Duration, Instant};

use super::Tree;
use super::pass::{Pass, solution_bytes};
use crate::outcome::{Outcome, Search};
use crate::{Budget, Stop};

/// One pass over the paths whose estimated length is within a bound.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Iteration {
    /// The bound.
    pub bound: u64,
    /// What patience is measured in: `generated` on a [`Tree`], and `expanded` on a graph.
    pub nodes: u64,
    /// As [`Search::expanded`]. What other threads do beyond the first solution is left out.
    pub expanded: u64,
    /// As [`Search::generated`].
    pub generated: u64,
    /// How long it took.
    pub time: Duration,
}

/// How far a list of every solution up to some length has come.
#[derive(Clone, Copy, Debug)]
pub struct Listing {
    max_length: u64,
    /// The length that is being listed, and the next subtree of its pass.
    length: u64,
    subtree: usize,
}

impl Listing {
    /// One that has yet to begin.
    pub fn up_to(max_length: u64) -> Self {
        Listing { max_length, length: 0, subtree: 0 }
    }

    /// Every shorter solution has been given.
    pub fn length(&self) -> u64 {
        self.length
    }

    /// Whether a pass has paused. It must go on with the same tree.
    pub fn is_midway(&self) -> bool {
        self.subtree > 0
    }
}

/// A search in progress. It can go on with a better heuristic, keeping the bound proved so far.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Deepening<Move> {
    /// Whether every shortest solution is wanted, not just one.
    pub wants_all: bool,
    /// Whether, of those, the ones may be left out that only reorder or rename the moves of another.
    pub skips_equivalents: bool,
    /// With this, each run gives the next few solutions of any length, and none once the list is whole.
    /// They may pass through a goal, and may come twice within one length.
    pub listing: Option<Listing>,
    /// Proved: no solution costs less.
    pub lower_bound: u64,
    /// The passes so far.
    pub iterations: Vec<Iteration>,
    /// The shortest solutions found.
    pub solutions: Vec<Vec<Move>>,
    /// For each solution of a [`Query`](crate::path::Query), which start it leaves from.
    pub starts: Vec<usize>,
    /// For each solution of a [`Query`](crate::path::Query), what it costs.
    pub costs: Vec<u64>,
    /// Why the search ended without all that was wanted.
    pub stopped: Option<Stop>,
}

impl<Move: Copy> Deepening<Move> {
    /// A search that knows nothing yet.
    pub fn new(wants_all: bool) -> Self {
        let (iterations, solutions, starts, costs) = Default::default();
        Deepening {
            wants_all,
            skips_equivalents: false,
            listing: None,
            lower_bound: 0,
            iterations,
            solutions,
            starts,
            costs,
            stopped: None,
        }
    }

    /// The states expanded and generated so far.
    pub fn work(&self) -> [u64; 2] {
        self.iterations.iter().fold([0; 2], |[a, b], pass| [a + pass.expanded, b + pass.generated])
    }

    /// The nodes of the passes so far.
    pub fn nodes(&self) -> u64 {
        self.iterations.iter().map(|iteration| iteration.nodes).sum()
    }

    /// How a search that is over ended. One with neither a solution nor a stop ran out of states.
    pub fn outcome(&self) -> Outcome<Move> {
        match (self.solutions.first(), self.stopped) {
            (Some(moves), _) => Outcome::Solved(moves.clone()),
            (None, Some(stop)) => Outcome::Stopped { stop, lower_bound: self.lower_bound },
            (None, None) => Outcome::Unsolvable,
        }
    }

    /// Takes in what another search found, as one pass.
    pub fn record(&mut self, search: Search<Move>, time: Duration) {
        let Search { outcome, expanded, generated, lower_bound, cost, start } = search;
        match outcome {
            Outcome::Solved(moves) => {
                (self.starts, self.costs) = (Vec::from_iter(start), Vec::from_iter(cost));
                (self.solutions, self.stopped) = (vec![moves], None);
            }
            Outcome::Unsolvable => self.stopped = None,
            Outcome::Stopped { stop, .. } => self.stopped = Some(stop),
        }
        let bound = self.lower_bound.max(lower_bound);
        self.iterations.push(Iteration { bound, nodes: expanded, expanded, generated, time });
        self.lower_bound = bound;
    }

    /// The same search with its solutions in another form.
    pub fn map<Other>(self, convert: impl FnMut(Vec<Move>) -> Vec<Other>) -> Deepening<Other> {
        let Deepening {
            wants_all,
            skips_equivalents,
            listing,
            lower_bound,
            iterations,
            solutions,
            starts,
            costs,
            stopped,
        } = self;
        let solutions = solutions.into_iter().map(convert).collect();
        Deepening {
            wants_all,
            skips_equivalents,
            listing,
            lower_bound,
            iterations,
            solutions,
            starts,
            costs,
            stopped,
        }
    }

    /// The nodes that the passes since `first` and the next one are likely to take in all.
    pub(crate) fn forecast(&self, first: usize) -> u64 {
        let passes = &self.iterations[first..];
        let next = match passes {
            [.., before, last] => {
                last.nodes.saturating_mul((last.nodes / before.nodes.max(1)).min(64))
            }
            _ => 0,
        };
        passes.iter().fold(next, |sum, pass| sum.saturating_add(pass.nodes))
    }
}

impl Deepening<u16> {
    /// Searches from `roots`, each given with its estimate, for the nearest goal.
    ///
    /// Returns false, with the search not over, rather than begin a pass that would take this call
    /// past about `patience` nodes. A goal that cannot be reached is sought until the budget ends.
    pub fn run<T: Tree>(
        &mut self,
        tree: &T,
        roots: &[(T::Node, u32)],
        patience: u64,
        budget: &Budget,
    ) -> bool {
        let first = self.iterations.len();
        let was_midway = self.listing.is_some_and(|listing| listing.is_midway());
        let next_bound = |lower_bound: u64, &(_, estimate): &(T::Node, u32)| {
            let excess = lower_bound.saturating_sub(estimate.into());
            u64::from(estimate) + excess.next_multiple_of(tree.stride().into())
        };
        while let Some(bound) = roots.iter().map(|root| next_bound(self.lower_bound, root)).min() {
            self.lower_bound = bound;
            if let Some(listing) = self.listing.as_mut().filter(|own| bound > own.max_length) {
                listing.length = listing.max_length + 1;
                break;
            } else if self.forecast(first) >= patience {
                return false;
            }
            let due = roots.iter().filter(|root| next_bound(bound, root) == bound);
            let (due, started) = (due.map(|root| root.0.clone()).collect(), Instant::now());
            // A length that has been listed is searched again only to time new tables.
            let is_repeat = self.listing.is_some_and(|listing| bound < listing.length);
            let mut pass = Pass::new(bound as u32, self.wants_all, self.nodes(), budget);
            if let Some(listing) = self.listing.filter(|_| !is_repeat) {
                pass = pass.listing_from(listing.subtree);
            }
            let ending = pass.run(tree, due);
            let (stopped, paused) = (ending.err(), ending.ok().flatten());
            let ((paths, [expanded, generated]), time) = (pass.finish(), started.elapsed());
            self.iterations.push(Iteration { bound, nodes: generated, expanded, generated, time });
            self.solutions =
                paths.into_iter().filter(|_| !is_repeat).map(|path| tree.spell(path)).collect();
            self.stopped = stopped.filter(|_| self.wants_all || self.solutions.is_empty());
            if self.wants_all && !self.skips_equivalents {
                let added = self.add_equivalents(&|pair| tree.equivalents(pair), budget);
                self.stopped = added.err().or(self.stopped);
            }
            if let Some(listing) = self.listing.as_mut().filter(|_| !is_repeat) {
                self.solutions.retain(|solution| tree.is_listed(solution));
                let is_whole = paused.is_none() && self.stopped.is_none();
                (listing.length, listing.subtree) =
                    (bound + u64::from(is_whole), paused.unwrap_or(0));
            }
            if self.stopped.is_some() || !self.solutions.is_empty() {
                break;
            }
            self.lower_bound += u64::from(paused.is_none());
            if was_midway && paused.is_none() {
                return false;
            }
        }
        true
    }

    /// Restores the solutions that the tree's order of moves left out.
    fn add_equivalents<'a>(
        &mut self,
        equivalents: &dyn Fn([u16; 2]) -> &'a [[u16; 2]],
        budget: &Budget,
    ) -> Result<(), Stop> {
        let mut pending = std::mem::take(&mut self.solutions);
        let mut known: BTreeSet<Vec<u16>> = pending.iter().cloned().collect();
        let mut outcome = Ok(());
        while let (Some(path), Ok(())) = (pending.pop(), outcome) {
            for (index, pair) in path.windows(2).enumerate() {
                for other in equivalents([pair[0], pair[1]]) {
                    let mut path = path.clone();
                    path[index..index + 2].copy_from_slice(other);
                    if known.insert(path.clone()) {
                        pending.push(path);
                    }
                }
            }
            let bytes = known.len() as u64 * solution_bytes(self.lower_bound);
            outcome = budget.check().and(budget.check_memory(bytes));
        }
        self.solutions = known.into_iter().collect();
        outcome
    }
}
