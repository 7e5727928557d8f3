//! One pass: breadth-first until there is work for every thread, and then depth-first by batches.

use std::sync::Mutex;
use std::sync::atomic::{AtomicU64, AtomicUsize, Ordering::Relaxed};
use std::time::{Duration, Instant};

use super::{Children, Tree};
use crate::parallel::{locked, on_threads};
use crate::{Budget, Stop};

/// A level is filled to so many batches before the walk goes below it, so that they stay full.
const BATCHES_PER_LEVEL: usize = 3;
/// Subtrees differ greatly in size, so threads share out many.
const SUBTREES_PER_THREAD: usize = 128;
/// The nodes between two looks at the budget.
const TICK: u64 = 1 << 14;
/// The least time between two pauses of a listing, in which threads wait for one another.
const LISTING_TURN: Duration = Duration::from_millis(200);

/// What a listed solution holds, with room for the forms that a caller turns it into.
pub fn solution_bytes(length: u64) -> u64 {
    256 + 96 * length
}

pub(super) struct Pass<'a> {
    bound: usize,
    wants_all: bool,
    /// The next subtree to search.
    next: AtomicUsize,
    /// From this time on, it begins no further subtree if it has a solution.
    pause: Option<Instant>,
    budget: &'a Budget,
    earlier_nodes: u64,
    nodes: AtomicU64,
    bytes: AtomicU64,
    /// Subtrees from this one on are no longer wanted.
    cutoff: AtomicUsize,
    /// Each path to a goal, after the number of its subtree.
    found: Mutex<Vec<(usize, Vec<u16>)>>,
    /// The nodes expanded and generated in each subtree, after its number. Those above count for the first.
    work: Mutex<Vec<(usize, [u64; 2])>>,
}

/// The moves from the first level down to a node of the last.
fn path<Node: Clone>(levels: &[Children<Node>], mut index: usize) -> Vec<u16> {
    let mut steps = Vec::with_capacity(levels.len());
    for level in levels[1..].iter().rev() {
        steps.push(level.link(index).step);
        index = level.link(index).parent as usize;
    }
    steps.reverse();
    steps
}

/// One thread's levels of the tree.
struct Walker<'a, T: Tree> {
    tree: &'a T,
    pass: &'a Pass<'a>,
    levels: Vec<Children<T::Node>>,
    /// For each level, the first node that has not been expanded.
    cursors: Vec<usize>,
    scratch: T::Scratch,
    uncounted: u64,
    work: [u64; 2],
    bytes: u64,
}

impl<'a, T: Tree> Walker<'a, T> {
    fn new(tree: &'a T, pass: &'a Pass, roots: Vec<T::Node>) -> Self {
        let (levels, cursors) = (vec![Children::of(roots)], vec![0]);
        let scratch = Default::default();
        Walker { tree, pass, levels, cursors, scratch, uncounted: 0, work: [0; 2], bytes: 0 }
    }

    /// Refills the level below `depth`, until it has `wanted` nodes or the parents run out.
    fn fill(&mut self, depth: usize, left: usize, wanted: usize) -> Result<(), Stop> {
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
            let batch = &waiting[..waiting.len().min(self.tree.batch())];
            children.first_parent = self.cursors[depth];
            self.tree.expand(batch, left as u32, children, &mut self.scratch);
            self.cursors[depth] += batch.len();
            self.work = [self.work[0] + batch.len() as u64, self.work[1] + children.generated];
            self.uncounted += std::mem::take(&mut children.generated);
            if self.uncounted >= TICK {
                self.account()?;
            }
        }
    }

    /// Books the work since the last call to a subtree, and passes on how that ended.
    fn book(&mut self, subtree: usize, ending: Result<(), Stop>) -> Result<(), Stop> {
        locked(&self.pass.work).push((subtree, std::mem::take(&mut self.work)));
        ending
    }

    fn account(&mut self) -> Result<(), Stop> {
        let (pass, nodes) = (self.pass, std::mem::take(&mut self.uncounted));
        let nodes = pass.earlier_nodes + pass.nodes.fetch_add(nodes, Relaxed) + nodes;
        pass.budget.report(nodes, None, "nodes", Some(pass.bound as u64));
        let each = 2 * (size_of::<T::Node>() + 8) + self.tree.heap_bytes_per_node();
        let bytes = (self.levels.iter().map(Children::held).sum::<usize>() * each) as u64;
        pass.hold(bytes - std::mem::replace(&mut self.bytes, bytes))
    }

    /// Goes breadth-first until there are subtrees enough for all threads.
    fn widen(&mut self) -> Result<(), Stop> {
        let (bound, subtrees) =
            (self.pass.bound, SUBTREES_PER_THREAD * rayon::current_num_threads());
        for depth in 0..bound {
            if !(1..subtrees).contains(&self.levels[depth].nodes().len()) {
                break;
            }
            self.fill(depth, bound - depth - 1, usize::MAX)?;
        }
        self.pass.budget.check()
    }

    /// Searches below one node of the last level of `top`.
    fn descend(&mut self, top: &[Children<T::Node>], subtree: usize) -> Result<(), Stop> {
        let (root, left) = (&top[top.len() - 1].nodes()[subtree], self.pass.bound + 1 - top.len());
        self.levels[0].clear();
        self.levels[0].draft(root).clone_from(root);
        self.levels[0].keep_if(true, 0, 0);
        self.cursors[0] = 0;
        let mut depth = 0;
        while subtree < self.pass.cutoff.load(Relaxed) {
            if depth == left {
                let leaves = self.levels[depth].nodes().iter().enumerate();
                for (index, _) in leaves.filter(|(_, leaf)| self.tree.is_goal(leaf)) {
                    let moves = [path(top, subtree), path(&self.levels[..=depth], index)];
                    if !self.pass.add_solution(subtree, &moves)? {
                        break;
                    }
                }
            } else if self.cursors[depth] < self.levels[depth].nodes().len() {
                self.fill(depth, left - depth - 1, BATCHES_PER_LEVEL * self.tree.batch())?;
                depth += 1;
                continue;
            }
            let Some(above) = depth.checked_sub(1) else { break };
            depth = above;
        }
        Ok(())
    }
}

impl<'a> Pass<'a> {
    pub(super) fn new(bound: u32, wants_all: bool, earlier_nodes: u64, budget: &'a Budget) -> Self {
        let (bound, cutoff) = (bound as usize, AtomicUsize::new(usize::MAX));
        let (next, pause, nodes, bytes, found, work) = Default::default();
        Pass {
            bound,
            wants_all,
            next,
            pause,
            budget,
            earlier_nodes,
            nodes,
            bytes,
            cutoff,
            found,
            work,
        }
    }

    /// Begins at this subtree, and pauses soon after it has solutions.
    pub(super) fn listing_from(self, subtree: usize) -> Self {
        Pass { next: subtree.into(), pause: Some(Instant::now() + LISTING_TURN), ..self }
    }

    fn take_subtree(&self) -> Option<usize> {
        let pauses = self
            .pause
            .is_some_and(|time| Instant::now() >= time && !locked(&self.found).is_empty());
        (!pauses).then(|| self.next.fetch_add(1, Relaxed))
    }

    fn hold(&self, bytes: u64) -> Result<(), Stop> {
        self.budget.check()?;
        self.budget.check_memory(self.bytes.fetch_add(bytes, Relaxed) + bytes)
    }

    /// Returns whether more are wanted from this subtree.
    fn add_solution(&self, subtree: usize, halves: &[Vec<u16>]) -> Result<bool, Stop> {
        locked(&self.found).push((subtree, halves.concat()));
        if !self.wants_all {
            self.cutoff.fetch_min(subtree, Relaxed);
            return Ok(false);
        }
        self.hold(solution_bytes(self.bound as u64)).map(|()| true)
    }

    /// Looks for paths of exactly the bound's length that end at a goal. If it pauses, it gives the next subtree.
    pub(super) fn run<T: Tree>(
        &self,
        tree: &T,
        roots: Vec<T::Node>,
    ) -> Result<Option<usize>, Stop> {
        let mut top = Walker::new(tree, self, roots);
        let widened = top.widen();
        top.book(0, widened)?;
        let (top, stopped) = (&top.levels, Mutex::new(Ok(())));
        let subtrees = top[top.len() - 1].nodes().len();
        let is_shallow = top.len() > self.bound || subtrees == 0;
        on_threads(if is_shallow { 1 } else { rayon::current_num_threads() }, &|_| {
            let mut walker = Walker::new(tree, self, Vec::new());
            let numbers = std::iter::from_fn(|| self.take_subtree());
            let mut wanted = numbers.take_while(|&n| n < subtrees.min(self.cutoff.load(Relaxed)));
            let search = |subtree| {
                let ending = walker.descend(top, subtree);
                walker.book(subtree, ending)
            };
            if let Err(stop) = wanted.try_for_each(search) {
                self.cutoff.store(0, Relaxed);
                *locked(&stopped) = Err(stop);
            }
        });
        let next =
            Some(self.next.load(Relaxed)).filter(|&next| self.pause.is_some() && next < subtrees);
        locked(&stopped).map(|()| next)
    }

    /// The paths that were found, in the order of the tree, and the nodes expanded and generated.
    /// Those of subtrees after the first solution are left out, since they depend on timing.
    pub(super) fn finish(self) -> (Vec<Vec<u16>>, [u64; 2]) {
        let mut found = self.found.into_inner().expect("no holder panics");
        found.sort_by_key(|(subtree, _)| *subtree);
        found.truncate(if self.wants_all { usize::MAX } else { 1 });
        let last = found.first().filter(|_| !self.wants_all).map_or(usize::MAX, |first| first.0);
        let work = self.work.into_inner().expect("no holder panics");
        let work = work.iter().filter(|(subtree, _)| *subtree <= last);
        let work = work.fold([0; 2], |[a, b], (_, [c, d])| [a + c, b + d]);
        (found.into_iter().map(|(_, path)| path).collect(), work)
    }
}
