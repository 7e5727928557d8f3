//! Paths with the fewest moves: from one end, or from both.

use super::query::{Counters, PathTree, Query};
use crate::outcome::Search;
use crate::{Budget, Goal, Puzzle, Reversible, Stop};

/// [`Query::bfs`] from one state to another.
pub fn bfs<P: Puzzle>(
    puzzle: &P,
    start: &P::State,
    goal: &P::State,
    budget: &Budget,
) -> Search<P::Move> {
    Query::between(puzzle, start, goal).bfs(budget)
}

/// [`Query::bidirectional`] from one state to another.
pub fn bidirectional<P: Reversible>(
    puzzle: &P,
    start: &P::State,
    goal: &P::State,
    budget: &Budget,
) -> Search<P::Move> {
    Query::between(puzzle, start, goal).bidirectional(budget)
}

impl<P: Puzzle, G: Goal<P::State> + ?Sized> Query<'_, P, G> {
    /// A path with the fewest moves, by breadth-first search.
    ///
    /// Where moves have costs it need not be the cheapest, and a stop proves no bound above 0.
    pub fn bfs(&self, budget: &Budget) -> Search<P::Move> {
        self.run(budget, |counters, budget| {
            let mut forward = Ball::new(self.puzzle, self.starts, budget)?;
            let is_goal = |state: &P::State| self.goal.is_met(state);
            let mut found = forward.find(is_goal);
            while found.is_none() && forward.frontier_size() > 0 {
                counters.lower_bound += u64::from(self.puzzle.costs().is_none());
                let moves = |state: &P::State, list: &mut Vec<_>| {
                    self.puzzle.successors(state, |step, next| list.push((step, next)));
                };
                found = forward.grow(moves, is_goal, counters, budget)?;
            }
            Ok(found.map(|id| self.solution(&forward.tree, id)))
        })
    }
}

impl<P: Reversible> Query<'_, P, [P::State]> {
    /// As [`Query::bfs`], growing a layer at a time from whichever end has the smaller frontier.
    pub fn bidirectional(&self, budget: &Budget) -> Search<P::Move> {
        let puzzle = self.puzzle;
        self.run(budget, |counters, budget| {
            let mut forward = Ball::new(puzzle, self.starts, budget)?;
            let mut backward = Ball::new(puzzle, self.goal, &budget.less(forward.bytes()))?;
            let shared = forward.find(|state| backward.id(state).is_some());
            let mut meeting = shared.map(|id| forward.tree.table.state(id).clone());
            // While the two balls are disjoint every path is longer than the sum of their radii, so
            // the first state that they share lies on a shortest one.
            while meeting.is_none() && forward.frontier_size().min(backward.frontier_size()) > 0 {
                counters.lower_bound += u64::from(puzzle.costs().is_none());
                let is_forward = forward.frontier_size() <= backward.frontier_size();
                let (near, far) =
                    if is_forward { (&mut forward, &backward) } else { (&mut backward, &forward) };
                let moves = |state: &P::State, list: &mut Vec<_>| {
                    let visit = |step, other| list.push((step, other));
                    if is_forward {
                        puzzle.successors(state, visit);
                    } else {
                        puzzle.predecessors(state, visit);
                    }
                };
                let is_shared = |state: &P::State| far.id(state).is_some();
                let found = near.grow(moves, is_shared, counters, &budget.less(far.bytes()))?;
                meeting = found.map(|id| near.tree.table.state(id).clone());
            }
            Ok(meeting.map(|state| {
                let id_in = |ball: &Ball<P>| ball.id(&state).expect("both balls hold it");
                let mut solution = self.solution(&forward.tree, id_in(&forward));
                let mut id = id_in(&backward);
                while let Some((next, step)) = backward.tree.parents[id as usize] {
                    solution.add(puzzle, backward.tree.table.state(id), step);
                    id = next;
                }
                solution
            }))
        })
    }
}

/// The states within some depth. Ids grow with depth, so the frontier is a suffix of them.
struct Ball<P: Puzzle> {
    tree: PathTree<P>,
    frontier_start: u32,
}

impl<P: Puzzle> Ball<P> {
    fn new(puzzle: &P, roots: &[P::State], budget: &Budget) -> Result<Self, Stop> {
        Ok(Ball { tree: PathTree::new(puzzle, roots, 0, budget)?, frontier_start: 0 })
    }

    fn frontier_size(&self) -> u32 {
        self.tree.len() - self.frontier_start
    }

    fn bytes(&self) -> u64 {
        self.tree.table.bytes()
    }

    fn id(&self, state: &P::State) -> Option<u32> {
        self.tree.table.find(state)
    }

    fn find(&self, is_wanted: impl Fn(&P::State) -> bool) -> Option<u32> {
        (0..self.tree.len()).find(|&id| is_wanted(self.tree.table.state(id)))
    }

    /// Adds a layer, or part of one up to the first state that `is_wanted`, whose id it returns.
    fn grow(
        &mut self,
        list_moves: impl Fn(&P::State, &mut Vec<(P::Move, P::State)>),
        is_wanted: impl Fn(&P::State) -> bool,
        counters: &mut Counters,
        budget: &Budget,
    ) -> Result<Option<u32>, Stop> {
        let frontier = self.frontier_start..self.tree.len();
        self.frontier_start = frontier.end;
        let (PathTree { table, parents }, mut moves) = (&mut self.tree, Vec::new());
        for parent in frontier {
            counters.count_expansion(budget)?;
            list_moves(table.state(parent), &mut moves);
            for (step, state) in moves.drain(..) {
                if table.find(&state).is_none() {
                    let wanted = is_wanted(&state);
                    let id = table.add(state, budget)?;
                    parents.push(Some((parent, step)));
                    if wanted {
                        return Ok(Some(id));
                    }
                }
            }
        }
        Ok(None)
    }
}
