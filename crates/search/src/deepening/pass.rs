//! One pass: breadth-first until there is work for every thread, and then depth-first by batches.

use std::sync::Mutex;
use std::sync::atomic::{AtomicU64, AtomicUsize, Ordering::Relaxed};

use super::{Children, Tree, solution_bytes};
use crate::{Budget, Stop};

/// The parents of one call to [`Tree::expand`].
const BATCH: usize = 32;
/// A level is filled to this before the walk goes below it, so that batches stay full.
const LEVEL: usize = 96;
/// Subtrees differ greatly in size, so threads share out many.
const SUBTREES_PER_THREAD: usize = 128;
/// The nodes between two looks at the budget.
const TICK: u64 = 1 << 14;

pub(super) struct Pass<'a, T> {
    tree: &'a T,
    bound: usize,
    wants_all: bool,
    budget: &'a Budget,
    earlier_nodes: u64,
    nodes: AtomicU64,
    bytes: AtomicU64,
    /// Subtrees from this one on are no longer wanted.
    cutoff: AtomicUsize,
    /// Each path to a goal, after the number of its subtree.
    found: Mutex<Vec<(usize, Vec<u16>)>>,
}

/// The moves from the first level down to a node of the last, and where they start.
fn path<Node: Clone>(levels: &[Children<Node>], mut index: usize) -> (usize, Vec<u16>) {
    let mut steps = Vec::with_capacity(levels.len());
    for level in levels[1..].iter().rev() {
        steps.push(level.link(index).step);
        index = level.link(index).parent as usize;
    }
    steps.reverse();
    (index, steps)
}

struct Walker<T: Tree> {
    levels: Vec<Children<T::Node>>,
    /// For each level, the first node that has not been expanded.
    cursors: Vec<usize>,
    scratch: T::Scratch,
    uncounted: u64,
    bytes: u64,
}

impl<T: Tree> Walker<T> {
    fn new(roots: Vec<T::Node>) -> Self {
        let (levels, cursors) = (vec![Children::of(roots)], vec![0]);
        Walker { levels, cursors, scratch: Default::default(), uncounted: 0, bytes: 0 }
    }

    /// Refills the level below `depth`, until it has `wanted` nodes or the parents run out.
    fn fill(
        &mut self,
        pass: &Pass<T>,
        depth: usize,
        left: usize,
        wanted: usize,
    ) -> Result<(), Stop> {
        if self.levels.len() == depth + 1 {
            self.levels.push(Children::of(Vec::new()));
            self.cursors.push(0);
        }
        self.levels[depth + 1].clear();
        self.cursors[depth + 1] = 0;
        loop {
            let [parents, children] = &mut self.levels[depth..depth + 2] else { unreachable!() };
            let waiting = &parents.nodes()[self.cursors[depth]..];
            if waiting.is_empty() || children.nodes().len() >= wanted {
                return Ok(());
            }
            let batch = &waiting[..waiting.len().min(BATCH)];
            children.first_parent = self.cursors[depth];
            pass.tree.expand(batch, left as u32, children, &mut self.scratch);
            self.cursors[depth] += batch.len();
            self.uncounted += std::mem::take(&mut children.generated);
            if self.uncounted >= TICK {
                self.account(pass)?;
            }
        }
    }

    fn account(&mut self, pass: &Pass<T>) -> Result<(), Stop> {
        let nodes = std::mem::take(&mut self.uncounted);
        let nodes = pass.earlier_nodes + pass.nodes.fetch_add(nodes, Relaxed) + nodes;
        pass.budget.report(nodes, None, "nodes", Some(pass.bound as u64));
        let each = 2 * (size_of::<T::Node>() + 8) + pass.tree.heap_bytes_per_node();
        let bytes = (self.levels.iter().map(Children::held).sum::<usize>() * each) as u64;
        pass.hold(bytes - std::mem::replace(&mut self.bytes, bytes))
    }
}

impl<'a, T: Tree> Pass<'a, T> {
    pub(super) fn new(
        tree: &'a T,
        bound: u32,
        wants_all: bool,
        earlier_nodes: u64,
        budget: &'a Budget,
    ) -> Self {
        Pass {
            tree,
            bound: bound as usize,
            wants_all,
            budget,
            earlier_nodes,
            nodes: AtomicU64::new(0),
            bytes: AtomicU64::new(0),
            cutoff: AtomicUsize::new(usize::MAX),
            found: Mutex::default(),
        }
    }

    fn hold(&self, bytes: u64) -> Result<(), Stop> {
        self.budget.check()?;
        self.budget.check_memory(self.bytes.fetch_add(bytes, Relaxed) + bytes)
    }

    /// The paths of exactly the bound's length that end at a goal, the nodes, and any stop.
    pub(super) fn run(self, roots: Vec<T::Node>) -> (Vec<Vec<u16>>, u64, Option<Stop>) {
        let mut top = Walker::<T>::new(roots);
        let stopped = self.spread(&mut top).and_then(|()| self.share_out(&top.levels)).err();
        let mut found = self.found.into_inner().expect("no holder panics");
        found.sort_by_key(|(subtree, _)| *subtree);
        found.truncate(if self.wants_all { usize::MAX } else { 1 });
        let whole = |(subtree, below)| [path(&top.levels, subtree).1, below].concat();
        (found.into_iter().map(whole).collect(), self.nodes.into_inner() + top.uncounted, stopped)
    }

    fn spread(&self, top: &mut Walker<T>) -> Result<(), Stop> {
        let subtrees = 1..SUBTREES_PER_THREAD * rayon::current_num_threads();
        for depth in 0..self.bound {
            if !subtrees.contains(&top.levels[depth].nodes().len()) {
                break;
            }
            top.fill(self, depth, self.bound - depth - 1, usize::MAX)?;
        }
        self.budget.check()
    }

    fn share_out(&self, top: &[Children<T::Node>]) -> Result<(), Stop> {
        let (roots, left) = (top[top.len() - 1].nodes(), self.bound + 1 - top.len());
        let (next, stopped) = (AtomicUsize::new(0), Mutex::new(Ok(())));
        let work = || {
            let mut walker = Walker::<T>::new(Vec::new());
            let subtrees = std::iter::repeat_with(|| next.fetch_add(1, Relaxed));
            let end = || roots.len().min(self.cutoff.load(Relaxed));
            let outcome = subtrees.take_while(|&subtree| subtree < end()).try_for_each(|subtree| {
                walker.levels[0].clear();
                walker.levels[0].draft(&roots[subtree]).clone_from(&roots[subtree]);
                walker.levels[0].keep_if(true, 0, 0);
                self.descend(&mut walker, subtree, left)
            });
            self.nodes.fetch_add(walker.uncounted, Relaxed);
            if outcome.is_err() {
                self.cutoff.store(0, Relaxed);
                *stopped.lock().expect("no holder panics") = outcome;
            }
        };
        let helpers =
            if left == 0 || roots.is_empty() { 0 } else { rayon::current_num_threads() - 1 };
        rayon::in_place_scope(|scope| {
            (0..helpers).for_each(|_| scope.spawn(|_| work()));
            work();
        });
        stopped.into_inner().expect("no holder panics")
    }

    fn descend(&self, walker: &mut Walker<T>, subtree: usize, left: usize) -> Result<(), Stop> {
        walker.cursors[0] = 0;
        let mut depth = 0;
        while subtree < self.cutoff.load(Relaxed) {
            if depth == left {
                self.collect_goals(&walker.levels[..=depth], subtree)?;
            } else if walker.cursors[depth] < walker.levels[depth].nodes().len() {
                walker.fill(self, depth, left - depth - 1, LEVEL)?;
                depth += 1;
                continue;
            }
            let Some(above) = depth.checked_sub(1) else { break };
            depth = above;
        }
        Ok(())
    }

    fn collect_goals(&self, levels: &[Children<T::Node>], subtree: usize) -> Result<(), Stop> {
        let leaves = levels[levels.len() - 1].nodes().iter().enumerate();
        for (index, _) in leaves.filter(|(_, leaf)| self.tree.is_goal(leaf)) {
            self.found.lock().expect("no holder panics").push((subtree, path(levels, index).1));
            if !self.wants_all {
                self.cutoff.fetch_min(subtree, Relaxed);
                break;
            }
            self.hold(solution_bytes(self.bound as u64))?;
        }
        Ok(())
    }
}
