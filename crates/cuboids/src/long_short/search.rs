//! The search for the long word that costs least: its length plus the short moves of all clusters.
//!
//! Words grow at the front, so that one vector of costs serves every cluster and every way up.
//! Iterative deepening raises the lower bound, while ever wider beams lower the upper one. Equal
//! neighbours do not cancel and parallel slabs do not commute, since short moves lie between them.

use std::collections::BTreeMap;

use antipode_puzzles::cuboid::geometry::Rotation;
use antipode_puzzles::groups::{seeded, sort_by_key};
use antipode_search::{Budget, Stop};
use hashbrown::{HashMap, HashSet};
use rand::RngExt;

use super::group::LongMoveGroup;
use super::states::{ClusterState, ClusterStates, IMPOSSIBLE, ShortCosts};

/// The most memory spent on noticing repeated words, and on a beam.
const WORKING_BYTES: u64 = 256 << 20;
/// How many products a beam aims at.
const TARGETS: usize = 3;
/// A total above that of any solution.
const NEVER: u64 = 1 << 60;

/// One way up in which the puzzle may end: the position with its colours renamed to suit.
pub(super) struct FinalOrientation {
    pub renaming: Rotation,
    /// How many clusters are in each state that occurs.
    counts: Vec<(ClusterState, u32)>,
    /// For each product of long moves, the floor under the short moves of all clusters.
    floors: Vec<u64>,
}

impl FinalOrientation {
    /// The ways up in which the puzzle can be solved.
    pub fn all(
        states: &ClusterStates,
        group: &LongMoveGroup,
        clusters: &[ClusterState],
    ) -> Vec<FinalOrientation> {
        let mut counts: BTreeMap<ClusterState, u32> = BTreeMap::new();
        clusters.iter().for_each(|&state| *counts.entry(state).or_default() += 1);
        let goal = |&renaming: &Rotation| {
            let mut counts: Vec<_> =
                counts.iter().map(|(&s, &n)| (states.renamed(s, renaming), n)).collect();
            counts.sort_unstable();
            let floors = group.floors.iter().map(|costs| total(&counts, costs)).collect();
            FinalOrientation { renaming, counts, floors }
        };
        let goals = states.renamings.iter().map(goal);
        goals.filter(|goal| goal.floors.iter().any(|&floor| floor < NEVER)).collect()
    }
}

fn total(counts: &[(ClusterState, u32)], costs: &[u8]) -> u64 {
    let mut sum = 0;
    for &(state, count) in counts {
        match costs[state as usize] {
            IMPOSSIBLE => return NEVER,
            cost => sum += u64::from(count) * u64::from(cost),
        }
    }
    sum
}

/// A long word that solves the position.
pub(super) struct BestWord {
    pub letters: Vec<u8>,
    pub goal: usize,
    cost: u64,
}

#[derive(Clone)]
struct Node {
    /// The long moves, the last first.
    reversed: Vec<u8>,
    product: usize,
    costs: ShortCosts,
}

pub(super) struct WordSearch<'a> {
    states: &'a ClusterStates,
    group: &'a LongMoveGroup,
    goals: &'a [FinalOrientation],
    budget: &'a Budget,
    /// For each product, a lower bound on the short moves and the further long moves of any word
    /// that ends in one with that product.
    estimates: Vec<u64>,
    /// The goals with the lowest floors, each with the routes to the product that has that floor.
    targets: Vec<(usize, Vec<Vec<u8>>)>,
    generated: u64,
    pub best: BestWord,
    pub lower_bound: u64,
}

impl<'a> WordSearch<'a> {
    /// Starts a search, and finds a first solution by a random walk.
    pub fn new(
        states: &'a ClusterStates,
        group: &'a LongMoveGroup,
        goals: &'a [FinalOrientation],
        budget: &'a Budget,
    ) -> Result<Self, Stop> {
        let products = 0..group.prepended.len();
        let floor = |product: usize| goals.iter().map(|goal| goal.floors[product]).min();
        let mut estimates: Vec<u64> = products.clone().filter_map(floor).collect();
        let mut is_settled = false;
        while !std::mem::replace(&mut is_settled, true) {
            for (product, neighbours) in group.prepended.iter().enumerate() {
                for &next in neighbours {
                    is_settled &= estimates[product] <= estimates[next] + 1;
                    estimates[product] = estimates[product].min(estimates[next] + 1);
                }
            }
        }
        let mut ends: Vec<(u64, usize, usize)> = (0..goals.len())
            .flat_map(|goal| products.clone().map(move |g| (goals[goal].floors[g], g, goal)))
            .filter(|end| end.0 < NEVER)
            .collect();
        ends.sort_unstable();
        let targets =
            ends.iter().take(TARGETS).map(|&(_, g, goal)| (goal, group.routes_to(g))).collect();
        let best = BestWord { letters: Vec::new(), goal: 0, cost: NEVER };
        let lower_bound = estimates[0];
        let mut search = WordSearch {
            states,
            group,
            goals,
            budget,
            estimates,
            targets,
            generated: 0,
            best,
            lower_bound,
        };
        let (mut node, mut random) = (search.root(), seeded(0));
        search.consider(&node);
        while search.best.cost == NEVER {
            node = search.child(&node, random.random_range(0..states.long.len() as u8))?;
            search.complete(&node)?;
        }
        Ok(search)
    }

    /// Goes on until the best solution is proved optimal.
    pub fn run(&mut self) -> Result<(), Stop> {
        // Besides the nodes that are counted, there is one for each letter of the word in hand.
        let node_bytes = self.states.len() as u64 + 192;
        let room = (self.budget.memory() / 4 * 3).min(WORKING_BYTES) / node_bytes;
        let branching = self.states.long.len() as u64;
        let (mut width, mut next_beam) = (1, 0);
        while self.lower_bound < self.best.cost {
            if self.generated >= next_beam && width * (branching + 1) <= room {
                let before = self.generated;
                self.beam(width as usize)?;
                width *= 4;
                next_beam = self.generated + 4 * (self.generated - before);
            } else {
                self.deepen(self.root(), &mut HashMap::new(), room as usize)?;
                self.lower_bound = self.best.cost.min(self.lower_bound + 1);
            }
        }
        Ok(())
    }

    fn root(&self) -> Node {
        Node { reversed: Vec::new(), product: 0, costs: self.states.costs_of_empty_word() }
    }

    fn child(&mut self, node: &Node, letter: u8) -> Result<Node, Stop> {
        self.generated += 1;
        if self.generated.is_multiple_of(16) {
            self.budget.report(self.generated, None, "long words", Some(self.lower_bound));
            self.budget.check()?;
        }
        Ok(Node {
            reversed: [&node.reversed[..], &[letter]].concat(),
            product: self.group.prepended[node.product][usize::from(letter)],
            costs: self.states.prepend(letter, &node.costs),
        })
    }

    /// The long moves that may lead from a node to a solution of at most `bound` moves.
    fn letters_within(&self, node: &Node, bound: u64) -> Vec<u8> {
        let length = node.reversed.len() as u64 + 1;
        let neighbours = (0..).zip(&self.group.prepended[node.product]);
        let within = neighbours.filter(|&(_, &g)| length + self.estimates[g] <= bound);
        within.map(|(letter, _)| letter).collect()
    }

    /// Keeps a word if it is the best so far.
    fn consider(&mut self, node: &Node) {
        let length = node.reversed.len() as u64;
        for (goal, FinalOrientation { counts, floors, .. }) in self.goals.iter().enumerate() {
            if length + floors[node.product] < self.best.cost {
                let cost = length + total(counts, &node.costs);
                if cost < self.best.cost {
                    let letters = node.reversed.iter().rev().copied().collect();
                    self.best = BestWord { letters, goal, cost };
                }
            }
        }
    }

    /// Scores a word by what it costs behind the bare long moves that bring it to a target, and
    /// considers those longer words where they promise to be better.
    fn complete(&mut self, node: &Node) -> Result<u64, Stop> {
        let mut least = NEVER;
        for target in 0..self.targets.len() {
            let (goal, route) =
                (self.targets[target].0, self.targets[target].1[node.product].clone());
            let (mut score, mut is_solution) = ((node.reversed.len() + route.len()) as u64, true);
            for &(state, count) in &self.goals[goal].counts {
                let step = |s: ClusterState, &letter: &u8| {
                    self.states.long[usize::from(letter)][s as usize]
                };
                let cost = node.costs[route.iter().rev().fold(state, step) as usize];
                is_solution &= cost < IMPOSSIBLE;
                score += u64::from(count) * u64::from(cost);
            }
            least = least.min(score);
            if is_solution && score < self.best.cost {
                let whole = route.iter().try_fold(node.clone(), |node, &m| self.child(&node, m))?;
                self.consider(&whole);
            }
        }
        Ok(least)
    }

    fn beam(&mut self, width: usize) -> Result<(), Stop> {
        let mut beam = vec![self.root()];
        let (mut least, mut stale) = (NEVER, 0);
        // A step adds a move, so a beam whose scores have long stopped falling is going nowhere.
        while !beam.is_empty() && stale < 12 {
            let mut children = Vec::new();
            for node in beam {
                for letter in self.letters_within(&node, self.best.cost - 1) {
                    let child = self.child(&node, letter)?;
                    self.consider(&child);
                    // Among equal scores, prefer the word that is better for states in general.
                    let breadth: u64 = child.costs.iter().map(|&cost| u64::from(cost)).sum();
                    children.push(((self.complete(&child)?, breadth), child));
                }
            }
            sort_by_key(&mut children, |&((score, breadth), _)| [score as usize, breadth as usize]);
            let score = children.first().map_or(NEVER, |child| child.0.0);
            (least, stale) = if score < least { (score, 0) } else { (least, stale + 1) };
            let mut scores = HashSet::new();
            children.retain(|child| scores.insert(child.0));
            beam = children.into_iter().take(width).map(|child| child.1).collect();
        }
        Ok(())
    }

    /// Looks for a solution of `lower_bound` moves among the words that end in this one.
    fn deepen(
        &mut self,
        node: Node,
        seen: &mut HashMap<(usize, ShortCosts), usize>,
        room: usize,
    ) -> Result<(), Stop> {
        self.consider(&node);
        let (letters, length) = (self.letters_within(&node, self.lower_bound), node.reversed.len());
        if letters.is_empty() {
            return Ok(());
        }
        let key = (node.product, node.costs.clone());
        if seen.get(&key).is_some_and(|&earlier| earlier <= length) {
            return Ok(());
        } else if seen.len() < room {
            seen.insert(key, length);
        }
        for letter in letters {
            if self.best.cost > self.lower_bound {
                let child = self.child(&node, letter)?;
                self.deepen(child, seen, room)?;
            }
        }
        Ok(())
    }
}
