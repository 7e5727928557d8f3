//! What a greedy rule pays from each state. Its walks run into each other, so it is asked about each
//! state only once.

use antipode_search::{Budget, Stop};

#[derive(Clone, Copy)]
enum Walk {
    Unknown,
    /// It fails, or is on the walk being followed, which fails if it comes back here.
    Fails,
    Costs(u64),
}

pub(super) struct Walks {
    known: Vec<Walk>,
    /// The nodes of the walk being followed, each with the cost of its move.
    trail: Vec<(u32, u64)>,
}

impl Walks {
    pub(super) fn new(nodes: u32) -> Self {
        Walks { known: vec![Walk::Unknown; nodes as usize], trail: Vec::new() }
    }

    /// The cost of the walk from a node, if it ends at a goal. `next` makes the rule's move.
    pub(super) fn cost(
        &mut self,
        mut node: u32,
        next: &dyn Fn(u32) -> Option<(u32, u64)>,
        is_goal: &dyn Fn(u32) -> bool,
        budget: &Budget,
    ) -> Result<Option<u64>, Stop> {
        let mut rest = loop {
            match self.known[node as usize] {
                Walk::Costs(cost) => break Some(cost),
                Walk::Fails => break None,
                Walk::Unknown if is_goal(node) => break Some(0),
                Walk::Unknown => self.known[node as usize] = Walk::Fails,
            }
            let Some((after, cost)) = next(node) else { break None };
            self.trail.push((node, cost));
            node = after;
            if self.trail.len().is_multiple_of(1024) {
                budget.check()?;
            }
        };
        while let Some((node, cost)) = self.trail.pop() {
            rest = rest.map(|rest| rest.saturating_add(cost));
            self.known[node as usize] = rest.map_or(Walk::Fails, Walk::Costs);
        }
        Ok(rest)
    }
}
