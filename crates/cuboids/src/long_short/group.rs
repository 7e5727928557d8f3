//! The group that the long moves generate, and a floor under the short moves of any long word.
//!
//! Moving all the long moves of a solution to its front turns each short move into a conjugate of
//! itself. So if they multiply to g, a cluster in state s needs at least as many short moves as
//! g·s needs conjugates. A word that tours the group often enough offers every conjugate at every
//! step, and reaches that floor in all clusters at once; this is why a bounded word is optimal.

use std::collections::VecDeque;

use antipode_puzzles::groups::{Interner, Permutation};
use antipode_search::{Budget, Stop};
use hashbrown::HashSet;

use super::bar::Bar;
use super::states::{ClusterState, ClusterStates, IMPOSSIBLE, ShortCosts};

pub(super) struct LongMoveGroup {
    /// For each element and long move, the element that is the move and then that one. The identity
    /// is element 0.
    pub prepended: Vec<Vec<usize>>,
    /// For each element, the floor under the costs of any word that multiplies to it.
    pub floors: Vec<ShortCosts>,
}

impl LongMoveGroup {
    pub fn new(bar: Bar, states: &ClusterStates, budget: &Budget) -> Result<Self, Stop> {
        // A long move does the same to every slice, so the two ends show which element it is.
        let ends: Vec<_> = bar.stickers_of([0, bar.length() - 1]).collect();
        let slabs: Vec<_> =
            bar.slabs().iter().map(|slab| slab.permutation(bar.shape, &ends)).collect();
        let mut elements = Interner::new(ends.len());
        elements.intern(&Permutation::identity(ends.len()).to_bytes());
        let (mut prepended, mut origins) = (Vec::new(), Vec::new());
        while prepended.len() < elements.len() {
            let mut row = Vec::new();
            elements.expand(prepended.len(), &slabs, |product| {
                if product > origins.len() {
                    origins.push((row.len(), prepended.len()));
                }
                row.push(product);
            });
            prepended.push(row);
        }
        budget.check_memory((elements.len() * states.len()) as u64)?;
        let mut floors = vec![conjugate_distances(states, budget)?];
        for (letter, rest) in origins {
            budget.check()?;
            floors.push(states.long[letter].iter().map(|&s| floors[rest][s as usize]).collect());
        }
        Ok(LongMoveGroup { prepended, floors })
    }

    pub fn bytes(&self) -> u64 {
        (self.floors.len() * self.floors[0].len()) as u64
    }

    /// For each element, the long moves to prepend, one after another, to make `target` of it.
    pub fn routes_to(&self, target: usize) -> Vec<Vec<u8>> {
        let mut routes = vec![None; self.prepended.len()];
        routes[target] = Some(Vec::new());
        let mut queue = VecDeque::from([(target, Vec::new())]);
        while let Some((element, route)) = queue.pop_front() {
            // Each long move undoes itself.
            for (&next, letter) in self.prepended[element].iter().zip(0..) {
                if routes[next].is_none() {
                    let longer = [&[letter], &route[..]].concat();
                    routes[next] = Some(longer.clone());
                    queue.push_back((next, longer));
                }
            }
        }
        routes.into_iter().flatten().collect()
    }
}

/// The distance of each state from solved when every conjugate of a short move is a move.
fn conjugate_distances(states: &ClusterStates, budget: &Budget) -> Result<ShortCosts, Stop> {
    let mut conjugates: HashSet<Vec<ClusterState>> = HashSet::new();
    let mut pending = states.short.to_vec();
    while let Some(turn) = pending.pop() {
        budget.check()?;
        budget.check_memory((4 * states.len() * (conjugates.len() + pending.len())) as u64)?;
        if !conjugates.contains(&turn) {
            for long in &states.long {
                let conjugate: Vec<ClusterState> =
                    long.iter().map(|&state| long[turn[state as usize] as usize]).collect();
                if !conjugates.contains(&conjugate) && !pending.contains(&conjugate) {
                    pending.push(conjugate);
                }
            }
            conjugates.insert(turn);
        }
    }
    let mut distances = vec![IMPOSSIBLE; states.len()];
    let mut frontier = states.solved.clone();
    frontier.iter().for_each(|&state| distances[state as usize] = 0);
    for distance in 1..IMPOSSIBLE {
        budget.check()?;
        let mut next = Vec::new();
        for turn in &conjugates {
            for mut state in frontier.iter().copied() {
                for &price in &states.prices[1..] {
                    state = turn[state as usize];
                    if price == 1 && distances[state as usize] == IMPOSSIBLE {
                        distances[state as usize] = distance;
                        next.push(state);
                    }
                }
            }
        }
        frontier = next;
    }
    Ok(distances)
}
