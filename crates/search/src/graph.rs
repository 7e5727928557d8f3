//! A whole state space written out, for questions about all pairs of states.

use rayon::prelude::*;

use crate::puzzle::less_successors;
use crate::state_table::StateTable;
use crate::{Budget, Puzzle, Stop};

/// The states that a start reaches, numbered in their `Ord` order, and the moves between them.
pub struct Graph<State> {
    states: Vec<State>,
    state_bytes: u64,
    /// The successors of node `i` are `targets[offsets[i]..offsets[i + 1]]`.
    offsets: Vec<usize>,
    targets: Vec<u32>,
}

impl<State: Clone + Ord + std::hash::Hash + Send + Sync> Graph<State> {
    /// Enumerates everything that `start` reaches.
    pub fn explore<P>(puzzle: &P, start: &State, budget: &Budget) -> Result<Self, Stop>
    where
        P: Puzzle<State = State>,
    {
        Self::explore_from(puzzle, std::slice::from_ref(start), budget)
    }

    /// The same from several different starts. There must be one.
    pub fn explore_from<P>(puzzle: &P, starts: &[State], budget: &Budget) -> Result<Self, Stop>
    where
        P: Puzzle<State = State>,
    {
        let budget = &less_successors(puzzle, &starts[0], budget)?;
        let mut table = StateTable::new(puzzle, budget);
        starts.iter().try_for_each(|start| table.add(start.clone(), budget).map(drop))?;
        // The edges between the table's numbers, which are not yet those of the nodes.
        let (mut ends, mut found, mut successors) = (vec![0], Vec::new(), Vec::new());
        let edge_bytes = |ends: &Vec<usize>, found: &Vec<u32>| {
            (8 * ends.capacity() + 4 * found.capacity()) as u64
        };
        let mut left = budget.clone();
        while ends.len() <= table.len() {
            let expanded = ends.len() - 1;
            puzzle.successors(table.state(expanded as u32), |_, next| successors.push(next));
            for next in successors.drain(..) {
                found.push(match table.find(&next) {
                    Some(number) => number,
                    None => table.add(next, &left)?,
                });
            }
            ends.push(found.len());
            if ends.len().is_multiple_of(1 << 10) {
                left = budget.less(edge_bytes(&ends, &found));
                budget.check().and(left.check_memory(table.bytes()))?;
                budget.report(expanded as u64, None, "states", None);
            }
        }
        let sorting = (table.len() * size_of::<(State, [u32; 2])>()) as u64;
        budget.check_memory(
            table.bytes() + sorting.max(edge_bytes(&ends, &found)) + edge_bytes(&ends, &found),
        )?;
        let mut sorted = Vec::from_iter(table.into_states().into_iter().zip(0_u32..));
        sorted.par_sort_unstable();
        let (states, numbers): (Vec<State>, Vec<u32>) = sorted.into_iter().unzip();
        let mut nodes = vec![0; numbers.len()];
        numbers.iter().zip(0..).for_each(|(&number, node)| nodes[number as usize] = node);
        budget.check()?;

        let mut graph = Graph {
            state_bytes: (states.len() * (size_of::<State>() + puzzle.heap_bytes_per_state()))
                as u64,
            offsets: Vec::with_capacity(states.len() + 1),
            targets: Vec::with_capacity(found.len()),
            states,
        };
        graph.offsets.push(0);
        for number in numbers.into_iter().map(|number| number as usize) {
            let edges = &found[ends[number]..ends[number + 1]];
            graph.targets.extend(edges.iter().map(|&target| nodes[target as usize]));
            graph.offsets.push(graph.targets.len());
        }
        Ok(graph)
    }
}

impl<State> Graph<State> {
    /// The states in increasing order. A node is an index into this.
    pub fn states(&self) -> &[State] {
        &self.states
    }

    /// The nodes that one move reaches from `node`, in the order that the puzzle lists them.
    #[inline]
    pub fn successors(&self, node: u32) -> &[u32] {
        &self.targets[self.offsets[node as usize]..self.offsets[node as usize + 1]]
    }

    /// The states, and the same nodes and edges without them. Code that needs only those is then
    /// compiled once for all puzzles. The [`Graph::memory`] of the second still counts the states.
    pub fn split(self) -> (Vec<State>, Graph<()>) {
        let Graph { states, state_bytes, offsets, targets } = self;
        let nodes = vec![(); states.len()];
        (states, Graph { states: nodes, state_bytes, offsets, targets })
    }

    /// The bytes that the graph holds.
    pub fn memory(&self) -> u64 {
        (self.states.len() * size_of::<usize>() + 4 * self.targets.len()) as u64 + self.state_bytes
    }
}
