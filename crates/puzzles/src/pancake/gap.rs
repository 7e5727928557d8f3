//! IDA* with the gap heuristic. A flip changes one pair of neighbours, so a child is judged before
//! it is made.

use antipode_groups::{HeuristicSeries, Permutation, SearchPart, gathered};
use antipode_search::deepening::{Children, Tree};

use super::puzzle::Pancakes;
use crate::optimal::{Heuristic, Optimal, Settings};
use crate::{Arrangement, Error};

#[derive(Clone)]
struct Node {
    /// The depth in the goal of each face from the top down, and then that of the plate.
    depths: Vec<u16>,
    gaps: u32,
    last_flip: usize,
}

struct Gaps {
    pancakes: Pancakes,
    goal: Arrangement,
}

impl Pancakes {
    /// A solver by IDA* with the gap heuristic.
    pub fn optimal(
        &self,
        goal: &Arrangement,
        settings: Settings,
    ) -> Result<Optimal<Arrangement, u8>, Error> {
        settings.require(&[Heuristic::Gap], "gap")?;
        Ok(Optimal::new(Gaps { pancakes: *self, goal: goal.clone() }, settings))
    }
}

impl Tree for Gaps {
    type Node = Node;
    type Scratch = ();

    fn expand(&self, parents: &[Node], left: u32, children: &mut Children<Node>, (): &mut ()) {
        let is_gap = |a: u16, b: u16| u32::from(a.abs_diff(b) != 1);
        for (index, parent) in parents.iter().enumerate() {
            children.count(self.pancakes.flips().count() - usize::from(parent.last_flip != 0));
            for flip in self.pancakes.flips() {
                let (depths, cut) = (&parent.depths, flip * self.pancakes.sides);
                let gaps = parent.gaps + is_gap(depths[0], depths[cut])
                    - is_gap(depths[cut - 1], depths[cut]);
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
        node.gaps == 0
    }

    fn heap_bytes_per_node(&self) -> usize {
        2 * self.goal.0.len() + 24
    }
}

impl HeuristicSeries<Arrangement, u8> for Gaps {
    fn heuristic(&self) -> (String, u64) {
        ("gap".to_owned(), 0)
    }

    fn run(&self, start: &Arrangement, part: SearchPart<'_, u8>) -> bool {
        let mut depths = gathered(&Permutation::from_bytes(&self.goal.0).inverse(), &start.0);
        depths.push(depths.len() as u16);
        let gaps = self.pancakes.gaps(start, &self.goal) as u32;
        part.run(self, &[(Node { depths, gaps, last_flip: 0 }, gaps)], |flip| flip as u8)
    }
}
