//! IDA* with the gap heuristic. A flip changes one pair of neighbours, so a child is judged before
//! it is made.

use antipode_groups::{HeuristicSeries, Permutation, SearchPart, gathered};
use antipode_search::deepening::{Children, Tree};
use antipode_search::path::Estimate;

use super::puzzle::Pancakes;
use crate::estimated::Estimated;
use crate::optimal::{Heuristic, Optimal, Settings};
use crate::psvn::{Rule, RuleTables, Term};
use crate::{Arrangement, Error, invalid};

#[derive(Clone)]
pub(super) struct Node {
    /// The depth in the goal of each face from the top down, and then that of the plate.
    depths: Vec<u16>,
    gaps: u32,
    last_flip: usize,
}

pub(super) struct Gaps {
    pancakes: Pancakes,
    /// The depth in the goal of each face.
    depths: Permutation,
    /// The faces above this depth in the goal make no gaps.
    ignored: u16,
}

impl Pancakes {
    /// A solver by IDA* with the gap heuristic. A heavy stack also has pattern databases.
    pub fn optimal(
        &self,
        goal: &Arrangement,
        settings: Settings,
    ) -> Result<Optimal<Arrangement, u8>, Error> {
        match self.is_heavy {
            true => {
                settings.require(&[Heuristic::Gap, Heuristic::Tables], "gap, gap-1, …, tables")?
            }
            false => settings.require(&[Heuristic::Gap], "gap, gap-1, …")?,
        }
        if settings.ignored_pancakes > self.count {
            invalid!("there are only {} pancakes to ignore", self.count);
        }
        let gaps = Gaps::new(*self, goal, settings.ignored_pancakes);
        if !self.is_heavy {
            return Ok(Optimal::new(gaps, settings));
        }
        let flip = |flip: usize| {
            let (slots, face) = (flip * self.sides, |slot: usize| Term::Variable(slot as u16));
            let places = (0..slots).map(|slot| (slot, face(slot), face(slots - 1 - slot)));
            Rule::new(places, vec![goal.0.len() as u16; slots], flip as u64)
        };
        let tables = (settings.heuristic != Heuristic::Gap)
            .then(|| RuleTables::of_permutation(self.flips().map(flip).collect(), goal));
        let (name, goal) = (gaps.heuristic().0, goal.clone());
        let series = Estimated {
            puzzle: *self,
            is_goal: Box::new(move |state| *state == goal),
            plain: (name, Box::new(move |state| gaps.cost(state))),
            tables,
            may_follow: Some(Box::new(|last, next| last != next)),
        };
        Ok(Optimal::new(series, settings))
    }
}

impl Gaps {
    pub(super) fn new(pancakes: Pancakes, goal: &Arrangement, ignored: usize) -> Self {
        let depths = Permutation::from_bytes(&goal.0).inverse();
        Gaps { pancakes, depths, ignored: (ignored * pancakes.sides) as u16 }
    }

    #[inline]
    fn is_gap(&self, a: u16, b: u16) -> u32 {
        u32::from((a.abs_diff(b) != 1) & (a.min(b) >= self.ignored))
    }

    pub(super) fn root(&self, start: &Arrangement) -> (Node, u32) {
        let (mut depths, gaps) = (gathered(&self.depths, &start.0), self.cost(start) as u32);
        depths.push(depths.len() as u16);
        (Node { depths, gaps, last_flip: 0 }, gaps)
    }

    pub(super) fn cost(&self, state: &Arrangement) -> u64 {
        let (mut gaps, mut deepest, mut below) = (0, 0, state.0.len() as u16);
        for (slot, &face) in state.0.iter().enumerate().rev() {
            let depth = self.depths[usize::from(face)];
            let is_gap = self.is_gap(depth, below);
            (gaps, deepest, below) =
                (gaps + is_gap, deepest.max(is_gap * (slot as u32 + 1)), depth);
        }
        let cheapest = *self.pancakes.flips().start() as u32;
        u64::from(match self.pancakes.is_heavy && gaps > 0 {
            true => cheapest * (gaps - 1) + cheapest.max(deepest / self.pancakes.sides as u32),
            false => gaps,
        })
    }
}

impl Tree for Gaps {
    type Node = Node;
    type Scratch = ();

    fn expand(&self, parents: &[Node], left: u32, children: &mut Children<Node>, (): &mut ()) {
        for (index, parent) in parents.iter().enumerate() {
            children.count(self.pancakes.flips().count() - usize::from(parent.last_flip != 0));
            for flip in self.pancakes.flips() {
                let (depths, cut) = (&parent.depths, flip * self.pancakes.sides);
                let gaps = parent.gaps + self.is_gap(depths[0], depths[cut])
                    - self.is_gap(depths[cut - 1], depths[cut]);
                if gaps <= left && flip != parent.last_flip {
                    let child = children.draft(parent);
                    child.depths.copy_from_slice(depths);
                    child.depths[..cut].reverse();
                    (child.gaps, child.last_flip) = (gaps, flip);
                    children.keep_if(true, index, flip as u16);
                }
            }
        }
    }

    fn is_goal(&self, node: &Node) -> bool {
        node.gaps == 0 && node.depths.is_sorted()
    }

    fn heap_bytes_per_node(&self) -> usize {
        2 * self.depths.len() + 24
    }
}

impl HeuristicSeries<Arrangement, u8> for Gaps {
    fn heuristic(&self) -> (String, u64) {
        match usize::from(self.ignored) / self.pancakes.sides {
            0 => ("gap".to_owned(), 0),
            ignored => (format!("gap-{ignored}"), 0),
        }
    }

    fn estimate(&self) -> Estimate<'_, Arrangement> {
        Estimate::consistent(self.heuristic().0, |state: &Arrangement| self.cost(state))
    }

    fn run(&self, start: &Arrangement, part: SearchPart<'_, u8>) -> bool {
        part.run(self, &[self.root(start)], |flip| flip as u8)
    }
}
