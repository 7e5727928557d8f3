//! The question that every search for a path answers, and what those searches share.

use std::slice::from_ref;

use crate::outcome::{Outcome, Search};
use crate::puzzle::less_successors;
use crate::{Budget, Puzzle, Reversible, Stop};

type MayFollow<'a, P> = dyn Fn(<P as Puzzle>::Move, <P as Puzzle>::Move) -> bool + Sync + 'a;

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
    pub(super) may_follow: Option<&'a MayFollow<'a, P>>,
    pub(super) patience: u64,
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
        Query { puzzle, starts, goal, may_follow: None, patience: u64::MAX }
    }

    /// Gives up after about so many expansions, as if time had run out.
    #[must_use]
    pub fn with_patience(self, patience: u64) -> Self {
        Query { patience, ..self }
    }

    /// Lets [`Query::ida`] try a second move after a first only if it `may_follow`, and keep no table.
    /// Some cheapest path between any two states must be left.
    #[must_use]
    pub fn with_pruning(self, may_follow: &'a (dyn Fn(P::Move, P::Move) -> bool + Sync)) -> Self {
        Query { may_follow: Some(may_follow), ..self }
    }

    /// Runs a search on the budget that is left beside one state's successors.
    pub(super) fn run(
        &self,
        budget: &Budget,
        search: &mut dyn FnMut(&mut Counters, &Budget) -> Ending<P>,
    ) -> Search<P::Move> {
        let mut counters = Counters { patience: self.patience, ..Counters::default() };
        let found = self.starts.first().map_or(Ok(None), |start| {
            search(&mut counters, &less_successors(self.puzzle, start, budget)?)
        });
        let Counters { expanded, generated, lower_bound, .. } = counters;
        let (outcome, cost, start) = match found {
            Ok(Some(states)) => {
                let (moves, cost) = self.moves_along(&states);
                (Outcome::Solved(moves), cost, self.starts.iter().position(|s| *s == states[0]))
            }
            Ok(None) => (Outcome::Unsolvable, None, None),
            Err(stop) => (Outcome::Stopped { stop, lower_bound }, None, None),
        };
        let lower_bound = lower_bound.min(cost.unwrap_or(u64::MAX));
        Search { outcome, expanded, generated, lower_bound, cost, start }
    }

    /// The first of the cheapest moves from each state to the next, and their cost.
    fn moves_along(&self, states: &[P::State]) -> (Vec<P::Move>, Option<u64>) {
        let (mut moves, mut total, mut listed) = (Vec::new(), Some(0_u64), Vec::new());
        for [from, to] in states.array_windows() {
            Direction::forward().list(self.puzzle, from, &mut listed);
            let ways = listed.drain(..).filter(|way| way.state == *to);
            let way = ways.min_by_key(|way| way.cost).expect("a search follows moves");
            total = total.and_then(|sum| sum.checked_add(way.cost));
            moves.push(way.step);
        }
        (moves, total)
    }
}

/// The states of a path from its start on, or `None` if there is no path.
pub(super) type Ending<P> = Result<Option<Vec<<P as Puzzle>::State>>, Stop>;

/// A move between a state and another.
pub(super) struct Neighbour<P: Puzzle> {
    pub(super) step: P::Move,
    pub(super) cost: u64,
    pub(super) state: P::State,
}

/// With the moves, or against them.
pub(super) struct Direction<P: Puzzle>(fn(&P, &P::State, &mut Vec<Neighbour<P>>));

impl<P: Puzzle> Direction<P> {
    pub(super) fn forward() -> Self {
        Direction(|puzzle, from, list| {
            let costs = puzzle.costs();
            puzzle.successors(from, |step, state| {
                let cost = costs.as_ref().map_or(1, |cost| cost(from, step));
                list.push(Neighbour { step, cost, state });
            });
        })
    }

    pub(super) fn backward() -> Self
    where
        P: Reversible,
    {
        Direction(|puzzle, to, list| {
            let costs = puzzle.costs();
            puzzle.predecessors(to, |step, state| {
                let cost = costs.as_ref().map_or(1, |cost| cost(&state, step));
                list.push(Neighbour { step, cost, state });
            });
        })
    }

    #[inline]
    pub(super) fn list(&self, puzzle: &P, state: &P::State, list: &mut Vec<Neighbour<P>>) {
        self.0(puzzle, state, list);
    }
}

/// What a search knows so far, kept outside it so that it survives a stop.
#[derive(Default)]
pub(super) struct Counters {
    pub(super) expanded: u64,
    pub(super) generated: u64,
    pub(super) lower_bound: u64,
    pub(super) patience: u64,
    /// The work at which the budget is next consulted.
    due: u64,
}

impl Counters {
    pub(super) fn from(lower_bound: u64) -> Self {
        Counters { lower_bound, patience: u64::MAX, ..Counters::default() }
    }

    #[inline]
    pub(super) fn count_expansion(&mut self, budget: &Budget) -> Result<(), Stop> {
        if self.expanded >= self.patience {
            return Err(Stop::Time);
        }
        self.expanded += 1;
        if self.expanded + self.generated >= self.due + 1024 {
            self.due = self.expanded + self.generated;
            budget.report(self.expanded, None, "states", Some(self.lower_bound));
            budget.check()?;
        }
        Ok(())
    }
}
