//! The group that the long moves generate, and a floor under the short moves of any long word.
//!
//! Moving all the long moves of a solution to its front turns each short move into a conjugate of
//! itself. So if they multiply to g, a cluster in state s needs at least as many short moves as
//! g·s needs conjugates. A word that tours the group often enough offers every conjugate at every
//! step, and reaches that floor in all clusters at once; this is why a bounded word is optimal.

use std::collections::VecDeque;

use antipode_search::{Budget, Stop};
use hashbrown::{HashMap, HashSet};

use super::Bar;
use super::states::{Costs, IMPOSSIBLE, State, States};
use crate::slices::Slice;

pub(super) struct Group {
    /// For each element and long move, the element that is the move and then that one. The identity
    /// is element 0.
    pub prepended: Vec<Vec<usize>>,
    /// For each element, the floor under the costs of any word that multiplies to it.
    pub floors: Vec<Costs>,
}

impl Group {
    pub fn new(bar: Bar, states: &States, budget: &Budget) -> Result<Self, Stop> {
        let shape = bar.shape;
        // A long move does the same to every slice, so the two ends show which element it is.
        let mut ends = Vec::new();
        for layer in [0, bar.length() - 1] {
            let mut layers = shape.sizes().map(|size| 0..size);
            layers[bar.axis] = layer..layer + 1;
            ends.extend(shape.stickers_in(layers));
        }
        let images = |slab: &Slice| -> Vec<usize> {
            let find = |&from| ends.iter().position(|&to| to == slab.carry(shape, from));
            ends.iter().map(|from| find(from).expect("ends go to ends")).collect()
        };
        let slabs: Vec<Vec<usize>> = bar.slabs().iter().map(images).collect();
        let mut elements = vec![(0..ends.len()).collect::<Vec<usize>>()];
        let mut numbers: HashMap<_, _> = HashMap::from([(elements[0].clone(), 0)]);
        let (mut prepended, mut origins) = (Vec::new(), Vec::new());
        while let Some(element) = elements.get(prepended.len()).cloned() {
            let mut row = Vec::new();
            for (letter, slab) in slabs.iter().enumerate() {
                let product: Vec<usize> = slab.iter().map(|&image| element[image]).collect();
                row.push(*numbers.entry(product.clone()).or_insert_with(|| {
                    origins.push((letter, prepended.len()));
                    elements.push(product);
                    origins.len()
                }));
            }
            prepended.push(row);
        }
        budget.check_memory((elements.len() * states.len()) as u64)?;
        let mut floors = vec![conjugate_distances(states, budget)?];
        for (letter, rest) in origins {
            budget.check()?;
            floors.push(states.long[letter].iter().map(|&s| floors[rest][s as usize]).collect());
        }
        Ok(Group { prepended, floors })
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
fn conjugate_distances(states: &States, budget: &Budget) -> Result<Costs, Stop> {
    let mut conjugates: HashSet<Vec<State>> = HashSet::new();
    let mut pending = states.short.to_vec();
    while let Some(turn) = pending.pop() {
        budget.check()?;
        budget.check_memory((4 * states.len() * (conjugates.len() + pending.len())) as u64)?;
        if !conjugates.contains(&turn) {
            for long in &states.long {
                let conjugate: Vec<State> =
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
