//! Which of a cuboid's solvers to try when none is named.

use antipode_puzzles::Arrangement;
use antipode_puzzles::cuboid::{Cuboid, StateGraph};
use antipode_search::Budget;
use antipode_search::bfs::Tiered;

use super::phases::QUICK_STICKERS;
use super::solvers::{CuboidSolver, is_narrow, sorted_sizes};
use crate::built_in::phases;
use crate::built_in::tables::LOG10_QUICK_STATES;
use crate::{Solver, Stage};

/// The largest cube that `bulk` can solve and replay in about ten seconds.
const MAX_QUICK_BULK: usize = 600;

/// Whether it has few states. That is not known of a cuboid whose graph is itself large.
fn is_quick(cuboid: Cuboid) -> Option<bool> {
    let graph = StateGraph::new(cuboid, &Budget::unlimited().with_memory(1 << 20)).ok()?;
    Some(graph.log10_states() <= LOG10_QUICK_STATES)
}

pub(super) fn best_search(cuboid: Cuboid) -> &'static str {
    if is_quick(cuboid) == Some(false) { "ida" } else { "bidirectional" }
}

/// The quick solvers come first, because their lower bounds tell whether a proof is worth trying.
/// With no stages, the general ones run: the best search, and then `phases`.
pub(super) fn choose(cuboid: Cuboid, to: &Arrangement) -> Vec<Stage> {
    if is_quick(cuboid) == Some(true) {
        return vec![Stage::new("bidirectional")];
    }
    let (search, [_, _, longest]) = (best_search(cuboid), sorted_sizes(cuboid));
    let applies = |name| CuboidSolver::new(cuboid, name).check(None, Some(to)).is_ok();
    let timed = |solver, seconds| Stage::new(solver).for_seconds(seconds);
    let proof = |solver, reach| timed(solver, 7).for_nodes(100_000_000).up_to_cost(reach);
    let (is_slices, last_resort) =
        (!cuboid.metric().turns_blocks(), Stage::new("bulk").up_to_cost(0));
    let is_small = cuboid.shape().sticker_count() <= QUICK_STICKERS;
    if applies("two-phase") {
        // That many nodes settle fifteen face turns. Commutators need no memory for tables.
        let stages = [timed("ida", 7).for_nodes(25_000_000), timed("two-phase", 7)];
        stages.into_iter().chain(applies("bulk").then_some(last_resort)).collect()
    } else if applies("long-short") && is_slices && is_narrow(cuboid) {
        vec![Stage::new("long-short")]
    } else if applies("column-tour") {
        let exact = match (is_slices, applies("long-short") && longest > 12) {
            (true, true) => timed("long-short", 9),
            (true, false) => proof("masked", 24),
            (false, _) => proof(search, 24),
        };
        vec![Stage::new("column-tour"), Stage::new("bulk").up_to_cost(60), exact]
    } else if applies("long-short") {
        vec![
            timed("long-short", if is_slices { 9 } else { 3 }),
            proof(search, if is_slices { 0 } else { 24 }),
        ]
    } else if applies("bulk") {
        let quick = (longest <= MAX_QUICK_BULK).then(|| timed("bulk", 12));
        let near = (longest > 4).then(|| timed("astar", 1).up_to_cost(20));
        let stages = quick.into_iter().chain([last_resort]).chain(near).chain([proof(search, 12)]);
        stages.chain(is_small.then(|| timed(phases::NAME, 3))).collect()
    } else if is_small {
        Vec::new()
    } else {
        vec![Stage::new(search)]
    }
}
