//! Uninformed shortest paths: from one end, or from both.

use super::{Parent, Search, Tally, moves_to_root};
use crate::puzzle::less_successors;
use crate::state_table::StateTable;
use crate::{Budget, Puzzle, Reversible, Stop};

/// A shortest path by breadth-first search from `start`.
pub fn bfs<P: Puzzle>(
    puzzle: &P,
    start: &P::State,
    goal: &P::State,
    budget: &Budget,
) -> Search<P::Move> {
    Tally::run(|tally| {
        let budget = &less_successors(puzzle, start, budget)?;
        let mut forward = Tree::new(puzzle, start, budget)?;
        let mut found = (start == goal).then_some(0);
        while found.is_none() && forward.frontier_size() > 0 {
            tally.lower_bound += 1;
            let moves = |state: &P::State, list: &mut Vec<_>| {
                puzzle.successors(state, |step, next| list.push((step, next)));
            };
            found = forward.grow(moves, |state| state == goal, tally, budget)?;
        }
        Ok(found.map(|id| moves_to_root(&forward.parents, id).into_iter().rev().collect()))
    })
}

/// A shortest path by growing a layer at a time from whichever end has the smaller frontier.
pub fn bidirectional<P: Reversible>(
    puzzle: &P,
    start: &P::State,
    goal: &P::State,
    budget: &Budget,
) -> Search<P::Move> {
    Tally::run(|tally| {
        let budget = &less_successors(puzzle, start, budget)?;
        let mut forward = Tree::new(puzzle, start, budget)?;
        let mut backward = Tree::new(puzzle, goal, budget)?;
        let mut meeting = (start == goal).then(|| start.clone());
        // While the two balls are disjoint every path is longer than the sum of their radii, so
        // the first state that they share lies on a shortest one.
        while meeting.is_none() && forward.frontier_size().min(backward.frontier_size()) > 0 {
            tally.lower_bound += 1;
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
            let is_shared = |state: &P::State| far.table.find(state).is_some();
            let found = near.grow(moves, is_shared, tally, &budget.less(far.table.bytes()))?;
            meeting = found.map(|id| near.table.state(id).clone());
        }
        Ok(meeting.map(|state| {
            let half = |tree: &Tree<P>| {
                moves_to_root(&tree.parents, tree.table.find(&state).expect("both trees hold it"))
            };
            half(&forward).into_iter().rev().chain(half(&backward)).collect()
        }))
    })
}

/// A breadth-first tree. Ids grow with depth, so the frontier is a suffix of them.
struct Tree<P: Puzzle> {
    table: StateTable<P::State>,
    parents: Vec<Parent<P::Move>>,
    frontier_start: usize,
}

impl<P: Puzzle> Tree<P> {
    fn new(puzzle: &P, root: &P::State, budget: &Budget) -> Result<Self, Stop> {
        let mut table = StateTable::new(puzzle, size_of::<Parent<P::Move>>(), budget);
        table.add(root.clone(), budget)?;
        Ok(Tree { table, parents: vec![None], frontier_start: 0 })
    }

    fn frontier_size(&self) -> usize {
        self.table.len() - self.frontier_start
    }

    /// Adds a layer, or part of one up to the first state that `is_wanted`, whose id it returns.
    fn grow(
        &mut self,
        list_moves: impl Fn(&P::State, &mut Vec<(P::Move, P::State)>),
        is_wanted: impl Fn(&P::State) -> bool,
        tally: &mut Tally,
        budget: &Budget,
    ) -> Result<Option<u32>, Stop> {
        let frontier = self.frontier_start as u32..self.table.len() as u32;
        self.frontier_start = self.table.len();
        let mut moves = Vec::new();
        for parent in frontier {
            tally.count_expansion(budget)?;
            list_moves(self.table.state(parent), &mut moves);
            for (step, state) in moves.drain(..) {
                if self.table.find(&state).is_none() {
                    let wanted = is_wanted(&state);
                    let id = self.table.add(state, budget)?;
                    self.parents.push(Some((parent, step)));
                    if wanted {
                        return Ok(Some(id));
                    }
                }
            }
        }
        Ok(None)
    }
}
