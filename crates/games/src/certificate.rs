//! Small checkers for the two kinds of proof that reach past any search.
//!
//! A checker trusts nothing about where its certificate came from.

use hashbrown::HashSet;
use petgraph::algo::maximum_matching;
use petgraph::graph::{NodeIndex, UnGraph};

use crate::error::{Error, invalid};

/// As many disjoint pairs of `items` as `fits` allows, by a maximum matching. Among equally good
/// partners, near neighbours in the list are tried first.
pub fn find_pairing(items: &[u32], fits: impl Fn(u32, u32) -> bool) -> Vec<(u32, u32)> {
    // Near neighbours often leave no item out, and all pairs take memory by the square.
    let mut reach = 1;
    loop {
        let mut graph = UnGraph::<u32, ()>::default();
        let nodes: Vec<NodeIndex> = items.iter().map(|&item| graph.add_node(item)).collect();
        for (index, &one) in nodes.iter().enumerate() {
            // The edge added last is the first that the matching tries.
            for &other in nodes[index + 1..].iter().take(reach).rev() {
                if fits(graph[one], graph[other]) {
                    graph.add_edge(one, other, ());
                }
            }
        }
        let matching = maximum_matching(&graph);
        if matching.len() == items.len() / 2 || reach >= items.len() {
            return matching.edges().map(|(one, other)| (graph[one], graph[other])).collect();
        }
        reach *= 8;
    }
}

/// Checks that `pairs` partition `items`, and that each pair fits.
///
/// A player who answers each item with its partner then leaves only whole pairs.
pub fn check_pairing(
    items: &[u32],
    pairs: &[(u32, u32)],
    fits: impl Fn(u32, u32) -> bool,
) -> Result<(), Error> {
    let mut unpaired: HashSet<u32> = items.iter().copied().collect();
    for &(one, other) in pairs {
        if let Some(item) = [one, other].into_iter().find(|item| !unpaired.remove(item)) {
            invalid!("{item} is paired twice, or is not in play");
        } else if !fits(one, other) {
            invalid!("{one} and {other} may not be paired");
        }
    }
    match unpaired.iter().min() {
        Some(item) => invalid!("{item} has no partner"),
        None => Ok(()),
    }
}

/// Checks that `image` swaps `cells` in pairs and preserves conflicts, and that no cell conflicts
/// with its own image.
///
/// In a game of placing pieces on cells free of conflict, a player who answers each cell with its
/// image then always has a move, and so has the last.
pub fn check_involution(
    cells: &[usize],
    image: impl Fn(usize) -> usize,
    conflict: impl Fn(usize, usize) -> bool,
) -> Result<(), Error> {
    let in_play: HashSet<usize> = cells.iter().copied().collect();
    let images: Vec<(usize, usize)> = cells.iter().map(|&cell| (cell, image(cell))).collect();
    for &(cell, twin) in &images {
        if twin == cell {
            invalid!("cell {cell} is its own image");
        } else if !in_play.contains(&twin) {
            invalid!("the image of cell {cell} is not in play");
        } else if image(twin) != cell {
            invalid!("cell {cell} is not the image of its image");
        } else if conflict(cell, twin) {
            invalid!("cell {cell} conflicts with its image");
        }
    }
    for &(cell, twin) in &images {
        let changed = |&&(other, its_twin): &&_| conflict(cell, other) != conflict(twin, its_twin);
        if let Some((other, _)) = images.iter().find(changed) {
            invalid!("cells {cell} and {other} do not conflict as their images do");
        }
    }
    Ok(())
}
