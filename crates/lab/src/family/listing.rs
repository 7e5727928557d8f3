//! Every solution up to a length, the shortest first, a few at a time.
//!
//! A permutation puzzle has a search of its own for that. In any other, the states tell which moves
//! commute and which are powers of one another.

use std::any::Any;
use std::collections::HashMap;
use std::time::{Duration, Instant};

use antipode_search::deepening::{Listing, solution_bytes};
use antipode_search::{Budget, Puzzle, Stop};

use super::counting::entry_bytes;
use super::heuristics::ready;
use super::searches::Searches;
use super::solver::Tuning;
use super::state::{Goals, Moves, Position};
use crate::error::Error;

/// The most states near the goals whose exact distances are kept.
const NEAR_STATES: u64 = 1 << 18;
/// A move that takes longer to come round is not taken to have powers.
const MAX_ORDER: usize = 64;
/// Solutions are handed over after so long, or once there are so many.
const TURN: Duration = Duration::from_millis(100);
const BATCH: usize = 256;

/// How far a list has come.
pub(crate) struct Cursor {
    max_length: u64,
    listing: Listing,
    walk: Option<Box<dyn Any>>,
}

impl Cursor {
    pub(crate) fn up_to(max_length: u64) -> Self {
        Cursor { max_length, listing: Listing::up_to(max_length), walk: None }
    }
}

/// Some solutions, which may pass through a goal or repeat one of their length. With none and no
/// limit, the list is whole.
pub(crate) struct Batch {
    pub(crate) solutions: Vec<Moves>,
    pub(crate) stopped: Option<Stop>,
    /// Every shorter solution has now been given.
    pub(crate) length: u64,
}

/// A state on the path, and how many of its moves have been tried.
struct Frame<G: Puzzle> {
    state: G::State,
    children: Vec<(G::Move, G::State)>,
    tried: usize,
}

/// A depth-first search for the solutions of one length.
struct Walk<G: Puzzle> {
    length: u64,
    path: Vec<Frame<G>>,
    /// Whether a longer solution may exist.
    was_cut: bool,
    /// The distances of the states near the goals, and the least that any other can have.
    near: (HashMap<G::State, u64>, u64),
}

type Test<'a, G, Answer> = &'a dyn Fn(&<G as Puzzle>::State) -> Answer;

impl<G: Puzzle> Frame<G> {
    fn step(&self) -> &(G::Move, G::State) {
        &self.children[self.tried - 1]
    }

    /// Whether a move that comes before the one that was made leads there.
    fn has_earlier(&self, state: &G::State) -> bool {
        self.children[..self.tried - 1].iter().any(|child| child.1 == *state)
    }
}

impl<G: Puzzle<State: 'static, Move: 'static> + 'static> Searches<G> {
    fn after(&self, state: &G::State, step: G::Move) -> Option<G::State> {
        self.packing.play(&self.graph, state, step).ok()
    }

    /// The states that repeating a move goes through, if it comes back to the first.
    fn round(&self, first: &G::State, step: G::Move) -> Vec<G::State> {
        let mut round = vec![first.clone()];
        while let Some(next) =
            self.after(&round[round.len() - 1], step).filter(|_| round.len() <= MAX_ORDER)
        {
            if next == *first {
                return round;
            }
            round.push(next);
        }
        Vec::new()
    }

    /// Whether the last move of a path belongs in a list. It is taken back past each move that it commutes with.
    fn is_listed(&self, path: &[Frame<G>], is_goal: Test<G, bool>) -> bool {
        let (last, mut run) = (&path[path.len() - 1], 1);
        let (new, end) = last.step();
        let mut beyond = end.clone();
        for (place, frame) in path[..path.len() - 1].iter().enumerate().rev() {
            let ((old, between), instead) = (frame.step(), self.after(&frame.state, *new));
            let round = self.round(&frame.state, *old);
            let is_needless = if instead.as_ref() == Some(between) && !round.is_empty() {
                run += 1;
                let (back, is_one) =
                    (&round[round.len() - 1], frame.children.iter().any(|child| child.1 == beyond));
                let can_go_back = frame.children.iter().any(|child| child.1 == *back);
                let is_far = 2 * run + usize::from(frame.has_earlier(back)) > round.len();
                is_one || run >= round.len() || (can_go_back && is_far)
            } else {
                beyond == frame.state
                    || round.contains(&beyond)
                    || self.round(&frame.state, *new).contains(between)
            };
            if is_needless {
                return false;
            }
            let Some(instead) = instead else { break };
            let mut others = path[place..path.len() - 1].iter().map(|frame| frame.step().0);
            let play =
                |state: G::State, step| (!is_goal(&state)).then(|| self.after(&state, step))?;
            if others.try_fold(instead.clone(), play).as_ref() != Some(end) {
                break;
            } else if instead != *between && frame.has_earlier(&instead) {
                return false;
            }
            beyond = instead;
        }
        *end != last.state
    }

    fn walk_on(
        &self,
        walk: &mut Walk<G>,
        (start, max_length): (&G::State, u64),
        (is_goal, estimate): (Test<G, bool>, Test<G, u64>),
        found: &mut Vec<Vec<G::Move>>,
        budget: &Budget,
    ) -> Result<(), Stop> {
        let (Walk { length, path, was_cut, near: (near, beyond) }, started) =
            (walk, Instant::now());
        let frame = |state: G::State| {
            let mut children = Vec::new();
            self.graph.successors(&state, |step, next| children.push((step, next)));
            Frame { state, children, tried: 0 }
        };
        for nodes in 0_u64.. {
            let left = length.saturating_sub(path.len() as u64);
            let Some(last) = path.last_mut() else {
                *length += 1;
                if *length > max_length || !std::mem::take(was_cut) {
                    *length = max_length + 1;
                    break;
                }
                path.push(frame(start.clone()));
                continue;
            };
            if nodes % 64 == 0 {
                let held = near.len() as u64 + *length * last.children.len() as u64;
                budget.check().and(budget.check_memory(
                    held * entry_bytes(&self.graph) + BATCH as u64 * solution_bytes(*length),
                ))?;
                budget.report(nodes, None, "nodes", Some(*length));
                if found.len() >= BATCH || (!found.is_empty() && started.elapsed() > TURN) {
                    break;
                }
            }
            let Some((_, next)) = last.children.get(last.tried).cloned() else {
                path.pop();
                continue;
            };
            last.tried += 1;
            let distance =
                || near.get(&next).copied().unwrap_or_else(|| estimate(&next).max(*beyond).max(1));
            match (!is_goal(&next)).then(distance) {
                None if left == 0 && self.is_listed(path, is_goal) => {
                    found.push(path.iter().map(|frame| frame.step().0).collect())
                }
                Some(distance) if distance > left => *was_cut |= distance < u64::MAX,
                Some(_) if self.is_listed(path, is_goal) => path.push(frame(next)),
                _ => {}
            }
        }
        Ok(())
    }

    /// The start is no goal.
    pub(super) fn list_solutions(
        &self,
        tuning: &Tuning,
        (from, goals): (&Position, &Goals),
        cursor: &mut Cursor,
        budget: &Budget,
    ) -> Result<Batch, Error> {
        let (graph, start, ends) = (&self.graph, self.pack(from), self.pack_all(&goals.positions));
        let test = self.offers.goal_test.as_ref().filter(|_| goals.is_own);
        let is_goal =
            |state: &G::State| test.map_or_else(|| ends.contains(state), |t| t(graph, state));
        // A cost says nothing of the number of moves.
        let counts_moves = graph.costs().is_none();
        let (mut paths, mut stopped, mut length) = (Vec::new(), None, 0);
        self.guided(goals, tuning, budget, &mut |mut guide, plain| {
            if let Some(found) =
                guide.as_mut().and_then(|guide| guide.list(&start, cursor.listing, budget))
            {
                cursor.listing = found.listing.unwrap_or(cursor.listing);
                (paths, stopped, length) =
                    (found.solutions, found.stopped, cursor.listing.length());
                return Ok(());
            }
            let (left, own) = guide
                .filter(|_| counts_moves)
                .map(|guide| ready(guide, budget))
                .transpose()?
                .unzip();
            let (budget, trusted) = (left.as_ref().unwrap_or(budget), self.trusted(&ends));
            let plain = if self.unproved(goals, tuning).is_some() { &trusted } else { plain };
            let estimate = |state: &G::State| {
                if counts_moves { (own.as_ref().unwrap_or(plain).cost)(state) } else { 0 }
            };
            if cursor.walk.is_none() {
                let most = NEAR_STATES.min(budget.memory() / 16 / entry_bytes(graph)) as usize;
                let near = self.near_goals(
                    if counts_moves { &ends } else { &[] },
                    (cursor.max_length, most),
                    budget,
                )?;
                cursor.walk =
                    Some(Box::new(Walk::<G> { length: 0, path: Vec::new(), was_cut: true, near }));
            }
            let walk: &mut Walk<G> =
                cursor.walk.as_mut().and_then(|walk| walk.downcast_mut()).expect("it is its own");
            stopped = self
                .walk_on(
                    walk,
                    (&start, cursor.max_length),
                    (&is_goal, &estimate),
                    &mut paths,
                    budget,
                )
                .err();
            length = walk.length;
            Ok(())
        })?;
        let solutions =
            paths.into_iter().map(|path| self.packing.moves_along(from, path)).collect();
        Ok(Batch { solutions, stopped, length })
    }
}
