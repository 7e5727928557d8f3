//! Paths with the fewest moves: from one end, or from both.

use super::query::{Counters, Direction, Neighbour, Query};
use super::reached::Reached;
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
        self.run(budget, &mut |counters, budget| {
            let mut ball = Ball::new(self.puzzle, self.starts, Direction::forward(), budget)?;
            let is_goal = |state: &P::State| self.goal.is_met(state);
            let mut found = self.starts.iter().find(|start| is_goal(start)).cloned();
            while found.is_none() && ball.frontier_size() > 0 {
                counters.lower_bound += u64::from(self.puzzle.costs().is_none());
                found = ball.grow(&is_goal, counters, budget)?;
            }
            Ok(found.and_then(|goal| ball.reached.id(&goal)).map(|id| ball.reached.path_to(id)))
        })
    }
}

impl<P: Reversible> Query<'_, P, [P::State]> {
    /// As [`Query::bfs`], growing a layer at a time from whichever end has the smaller frontier.
    pub fn bidirectional(&self, budget: &Budget) -> Search<P::Move> {
        let puzzle = self.puzzle;
        self.run(budget, &mut |counters, budget| {
            let mut forward = Ball::new(puzzle, self.starts, Direction::forward(), budget)?;
            let left = budget.less(forward.reached.bytes());
            let mut backward = Ball::new(puzzle, self.goal, Direction::backward(), &left)?;
            let mut meeting =
                self.starts.iter().find(|start| backward.reached.id(start).is_some()).cloned();
            // While the two balls are disjoint every path is longer than the sum of their radii, so
            // the first state that they share lies on a shortest one.
            while meeting.is_none() && forward.frontier_size().min(backward.frontier_size()) > 0 {
                counters.lower_bound += u64::from(puzzle.costs().is_none());
                let (near, far) = match forward.frontier_size() <= backward.frontier_size() {
                    true => (&mut forward, &backward.reached),
                    false => (&mut backward, &forward.reached),
                };
                let is_shared = |state: &P::State| far.id(state).is_some();
                meeting = near.grow(&is_shared, counters, &budget.less(far.bytes()))?;
            }
            Ok(meeting.map(|state| forward.reached.joined(&backward.reached, &state)))
        })
    }
}

/// The states within some depth. Ids grow with depth, so the frontier is a suffix of them.
struct Ball<'a, P: Puzzle> {
    puzzle: &'a P,
    direction: Direction<P>,
    reached: Reached<'a, P>,
    frontier_start: u32,
}

impl<'a, P: Puzzle> Ball<'a, P> {
    fn new(
        puzzle: &'a P,
        roots: &[P::State],
        direction: Direction<P>,
        budget: &Budget,
    ) -> Result<Self, Stop> {
        Ok(Ball {
            puzzle,
            direction,
            reached: Reached::new(puzzle, roots, budget)?,
            frontier_start: 0,
        })
    }

    fn frontier_size(&self) -> u32 {
        self.reached.len() - self.frontier_start
    }

    /// Adds a layer, or part of one up to the first state that `is_wanted`, which it returns.
    fn grow(
        &mut self,
        is_wanted: &dyn Fn(&P::State) -> bool,
        counters: &mut Counters,
        budget: &Budget,
    ) -> Result<Option<P::State>, Stop> {
        let (reached, mut neighbours) = (&mut self.reached, Vec::new());
        for parent in std::mem::replace(&mut self.frontier_start, reached.len())..reached.len() {
            counters.count_expansion(budget)?;
            self.direction.list(self.puzzle, &reached.state(parent), &mut neighbours);
            for Neighbour { state, .. } in neighbours.drain(..) {
                let key = reached.key(&state);
                let known = reached.find(key, &state);
                counters.generated += u64::from(known != Some(reached.parent(parent)));
                if known.is_none() {
                    let wanted = is_wanted(&state).then(|| state.clone());
                    reached.add(key, state, parent, 0, budget)?;
                    if wanted.is_some() {
                        return Ok(wanted);
                    }
                }
            }
        }
        Ok(None)
    }
}
