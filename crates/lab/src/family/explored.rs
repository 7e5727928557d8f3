//! A puzzle's whole graph, with its states erased.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use antipode_search::{Budget, Graph, Stop};

use super::state::{Moves, Position};

/// The states of an explored graph, by node.
pub(crate) trait Nodes: Send + Sync {
    fn position(&self, node: u32) -> Position;
    fn node(&self, position: &Position) -> Option<u32>;
    /// The moves from a node and their costs, in the order of its successors.
    fn moves(&self, node: u32) -> Moves;
    fn costs(&self, node: u32) -> Option<Vec<u64>>;
    /// The first node of every symmetry class, and the size of the class.
    fn sources(&self) -> Vec<(u32, u64)>;
}

pub(crate) struct Explored {
    pub(crate) graph: Graph<()>,
    pub(crate) nodes: Box<dyn Nodes>,
}

impl Explored {
    pub(crate) fn len(&self) -> u32 {
        self.graph.states().len() as u32
    }

    /// The least cost from each node to any of the goals, or `u64::MAX` where there is no way.
    pub(crate) fn costs_to(
        &self,
        goals: impl Iterator<Item = u32>,
        budget: &Budget,
    ) -> Result<Vec<u64>, Stop> {
        // The edges into each node, as their starts and their places there, since moves may have no inverses.
        let mut firsts = vec![0; self.len() as usize + 1];
        let edges = || {
            (0..self.len()).flat_map(|from| {
                self.graph
                    .successors(from)
                    .iter()
                    .zip(0_u32..)
                    .map(move |(&to, place)| (to as usize, (from, place)))
            })
        };
        edges().for_each(|(to, _)| firsts[to] += 1);
        (1..firsts.len()).for_each(|node| firsts[node] += firsts[node - 1]);
        let mut arrivals = vec![(0, 0); firsts[self.len() as usize]];
        edges().for_each(|(to, edge)| {
            firsts[to] -= 1;
            arrivals[firsts[to]] = edge;
        });
        let mut least = vec![u64::MAX; self.len() as usize];
        let mut open: BinaryHeap<_> = goals.map(|goal| Reverse((0, goal))).collect();
        open.iter().for_each(|Reverse((_, goal))| least[*goal as usize] = 0);
        while let Some(Reverse((cost, later))) = open.pop() {
            budget.check()?;
            if cost > least[later as usize] {
                continue;
            }
            for &(earlier, place) in &arrivals[firsts[later as usize]..firsts[later as usize + 1]] {
                let step = self.nodes.costs(earlier).map_or(1, |costs| costs[place as usize]);
                let total = cost.saturating_add(step);
                if total < least[earlier as usize] {
                    least[earlier as usize] = total;
                    open.push(Reverse((total, earlier)));
                }
            }
        }
        Ok(least)
    }
}
