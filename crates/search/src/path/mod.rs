//! Shortest paths between two states. Every search here is right on directed graphs.
//!
//! The informed searches take a heuristic: an estimate of the distance from a state to the goal.
//! Their solutions are shortest whenever it never overestimates.

mod astar;
mod breadth_first;
mod ida;

pub use astar::astar;
pub use breadth_first::{bfs, bidirectional};
pub use ida::ida;

use crate::Stop;

/// What a search for a shortest path found.
#[derive(Clone, Debug, PartialEq)]
pub enum Outcome<Move> {
    /// A shortest sequence of moves.
    Solved(Vec<Move>),
    /// Proved: no sequence of moves reaches the goal.
    Unsolvable,
    /// A limit came first.
    Stopped {
        /// Which limit.
        stop: Stop,
        /// Proved: no solution is shorter than this.
        lower_bound: u64,
    },
}

/// An [`Outcome`] with the work that it took.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Search<Move> {
    /// What was found.
    pub outcome: Outcome<Move>,
    /// How many times a state's moves were listed.
    pub expanded: u64,
}

/// What a search knows so far, kept outside it so that it survives a stop.
#[derive(Default)]
struct Tally {
    expanded: u64,
    lower_bound: u64,
}

impl Tally {
    fn count_expansion(&mut self, budget: &crate::Budget) -> Result<(), Stop> {
        self.expanded += 1;
        if self.expanded.is_multiple_of(1024) {
            budget.report(self.expanded, None, "states", Some(self.lower_bound));
            budget.check()?;
        }
        Ok(())
    }

    fn run<Move>(
        search: impl FnOnce(&mut Tally) -> Result<Option<Vec<Move>>, Stop>,
    ) -> Search<Move> {
        let mut tally = Tally::default();
        let outcome = match search(&mut tally) {
            Ok(Some(moves)) => Outcome::Solved(moves),
            Ok(None) => Outcome::Unsolvable,
            Err(stop) => Outcome::Stopped { stop, lower_bound: tally.lower_bound },
        };
        Search { outcome, expanded: tally.expanded }
    }
}

/// The state that a state was reached from, and the move between them. The root has none.
type Parent<Move> = Option<(u32, Move)>;

/// The moves on the way from state `id` to the root, in that order.
fn moves_to_root<Move: Copy>(parents: &[Parent<Move>], id: u32) -> Vec<Move> {
    let links =
        std::iter::successors(parents[id as usize], |&(parent, _)| parents[parent as usize]);
    links.map(|(_, step)| step).collect()
}
