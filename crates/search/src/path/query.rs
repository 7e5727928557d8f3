//! The question that every search for a path answers, and what those searches share.

use std::slice::from_ref;

use crate::outcome::{Outcome, Search};
use crate::puzzle::less_successors;
use crate::state_table::StateTable;
use crate::{Budget, Puzzle, Stop};

/// A puzzle, the states that a path may leave from, and the [`Goal`](crate::Goal) that ends it.
///
/// ```
/// use antipode_search::{Budget, Puzzle, path::Query};
///
/// /// Adding one costs 1, and doubling costs 5.
/// struct Arithmetic;
///
/// impl Puzzle for Arithmetic {
///     type State = u32;
///     type Move = char;
///
///     fn successors(&self, &number: &u32, mut visit: impl FnMut(char, u32)) {
///         visit('+', number + 1);
///         visit('*', number * 2);
///     }
///
///     fn costs(&self) -> Option<impl Fn(&u32, char) -> u64> {
///         Some(|_: &u32, step| if step == '+' { 1 } else { 5 })
///     }
/// }
///
/// let is_goal = |number: &u32| number.is_multiple_of(12);
/// let query = Query::new(&Arithmetic, &[1, 3], &is_goal);
/// assert_eq!(query.bfs(&Budget::unlimited()).cost, Some(10)); // 3, 6, 12
/// let cheapest = query.dijkstra(&Budget::unlimited()); // 3, 4, 5, 6, 12
/// assert_eq!((cheapest.cost, cheapest.start), (Some(8), Some(1)));
/// ```
pub struct Query<'a, P: Puzzle, G: ?Sized> {
    pub(super) puzzle: &'a P,
    pub(super) starts: &'a [P::State],
    pub(super) goal: &'a G,
}

impl<P: Puzzle, G: ?Sized> Clone for Query<'_, P, G> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<P: Puzzle, G: ?Sized> Copy for Query<'_, P, G> {}

impl<'a, P: Puzzle> Query<'a, P, [P::State]> {
    pub(super) fn between(puzzle: &'a P, start: &'a P::State, goal: &'a P::State) -> Self {
        Query::new(puzzle, from_ref(start), from_ref(goal))
    }
}

impl<'a, P: Puzzle, G: ?Sized> Query<'a, P, G> {
    /// Asks for a path from any of `starts` to any state that meets `goal`.
    pub fn new(puzzle: &'a P, starts: &'a [P::State], goal: &'a G) -> Self {
        Query { puzzle, starts, goal }
    }

    /// Runs a search on the budget that is left beside one state's successors.
    pub(super) fn run(
        &self,
        budget: &Budget,
        search: impl FnOnce(&mut Counters, &Budget) -> Result<Option<FoundPath<P::Move>>, Stop>,
    ) -> Search<P::Move> {
        let mut counters = Counters::default();
        let found = self.starts.first().map_or(Ok(None), |start| {
            search(&mut counters, &less_successors(self.puzzle, start, budget)?)
        });
        let Counters { expanded, lower_bound } = counters;
        let (outcome, cost, start) = match found {
            Ok(Some(FoundPath { moves, cost, start })) => (Outcome::Solved(moves), cost, start),
            Ok(None) => (Outcome::Unsolvable, None, None),
            Err(stop) => (Outcome::Stopped { stop, lower_bound }, None, None),
        };
        Search { outcome, expanded, cost, start }
    }

    /// The path from a start to state `id` of a tree that grew from the starts.
    pub(super) fn solution(&self, tree: &PathTree<P>, id: u32) -> FoundPath<P::Move> {
        let mut solution = FoundPath { moves: Vec::new(), cost: Some(0), start: None };
        let mut root = id;
        while let Some((parent, step)) = tree.parents[root as usize] {
            solution.add(self.puzzle, tree.table.state(parent), step);
            root = parent;
        }
        solution.moves.reverse();
        solution.start = self.starts.iter().position(|start| start == tree.table.state(root));
        solution
    }
}

/// The parts of a [`Search`] that only a solved one has.
pub(super) struct FoundPath<Move> {
    moves: Vec<Move>,
    cost: Option<u64>,
    start: Option<usize>,
}

impl<Move: Copy> FoundPath<Move> {
    pub(super) fn add<P: Puzzle<Move = Move>>(&mut self, puzzle: &P, from: &P::State, step: Move) {
        let cost = puzzle.costs().map_or(1, |cost| cost(from, step));
        self.cost = self.cost.and_then(|sum| sum.checked_add(cost));
        self.moves.push(step);
    }
}

/// What a search knows so far, kept outside it so that it survives a stop.
#[derive(Default)]
pub(super) struct Counters {
    pub(super) expanded: u64,
    pub(super) lower_bound: u64,
}

impl Counters {
    #[inline]
    pub(super) fn count_expansion(&mut self, budget: &Budget) -> Result<(), Stop> {
        self.expanded += 1;
        if self.expanded.is_multiple_of(1024) {
            budget.report(self.expanded, None, "states", Some(self.lower_bound));
            budget.check()?;
        }
        Ok(())
    }
}

/// The states that a search has reached, and how.
pub(super) struct PathTree<P: Puzzle> {
    pub(super) table: StateTable<P::State>,
    /// The state that each was reached from, and the move between them. A root has none.
    pub(super) parents: Vec<Option<(u32, P::Move)>>,
}

impl<P: Puzzle> PathTree<P> {
    /// A tree whose owner keeps `extra_bytes` of its own for each state.
    pub(super) fn new(
        puzzle: &P,
        roots: &[P::State],
        extra_bytes: usize,
        budget: &Budget,
    ) -> Result<Self, Stop> {
        let extra_bytes = extra_bytes + size_of::<Option<(u32, P::Move)>>();
        let mut table = StateTable::new(puzzle, extra_bytes, budget);
        for root in roots {
            if table.find(root).is_none() {
                table.add(root.clone(), budget)?;
            }
        }
        Ok(PathTree { parents: vec![None; table.len()], table })
    }

    pub(super) fn len(&self) -> u32 {
        self.table.len() as u32
    }
}
