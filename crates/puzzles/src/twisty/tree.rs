//! IDA* on a model, with the greatest of several look-ups as its estimate. A node carries its cell
//! in each table, so its whole state is worked out only if it passes them all.

use antipode_search::deepening::{Children, MoveOrder, Tree};
use antipode_search::pattern::Table;

use super::product::{Cell, Product, Space};
use super::{Isomorphism, Labels, Model};
use crate::simd::{self, Kernel, Vector};

pub(super) const MAX_LOOK_UPS: usize = 8;

/// A table, read for the image of each state under a symmetry.
pub(super) struct LookUp<'a> {
    pub(super) product: &'a Product,
    pub(super) table: &'a Table,
    pub(super) symmetry: &'a Symmetry,
}

#[derive(Clone)]
pub(super) struct Symmetry {
    pub(super) map: Isomorphism,
    /// The image of each label.
    pub(super) labels: Vec<u16>,
}

impl Symmetry {
    pub(super) fn image(&self, state: &[u16]) -> Labels {
        let mut image = state.to_vec();
        for (&label, &point) in state.iter().zip(&self.map.points) {
            image[usize::from(point)] = self.labels[usize::from(label)];
        }
        image
    }
}

#[derive(Clone)]
pub(super) struct Node {
    pub(super) state: Labels,
    cells: [Cell; MAX_LOOK_UPS],
    distances: [u16; MAX_LOOK_UPS],
    order: u32,
}

/// A child that has passed its look-ups so far.
#[derive(Clone, Copy)]
pub(super) struct Candidate {
    index: usize,
    distances: [u16; MAX_LOOK_UPS],
    order: u32,
    parent: u16,
    step: u16,
}

pub(super) struct Search<'a, const IS_DIRECTED: bool> {
    pub(super) model: &'a Model,
    pub(super) order: &'a MoveOrder,
    pub(super) goals: &'a [Labels],
    pub(super) look_ups: Vec<LookUp<'a>>,
}

impl<const IS_DIRECTED: bool> Search<'_, IS_DIRECTED> {
    /// The root and its estimate, unless a table shows that no goal can be reached.
    pub(super) fn root(&self, state: &Labels) -> Option<(Node, u32)> {
        let (cells, distances) = Default::default();
        let mut node = Node { state: state.clone(), cells, distances, order: MoveOrder::START };
        for (number, LookUp { product, table, symmetry }) in self.look_ups.iter().enumerate() {
            let located = |cell| (cell, product.index(cell));
            let (cell, index) = located(product.cell(&symmetry.image(state))?);
            let neighbours = |&cell: &Cell| {
                (0..self.model.moves.len()).map(|step| located(product.after(cell, step))).collect()
            };
            let distance = match IS_DIRECTED {
                true => table.at_least::<Space<true>>(index, 0),
                false => table.distance::<Space<false>, _>((cell, index), false, neighbours)?,
            };
            (node.cells[number], node.distances[number]) = (cell, distance.try_into().ok()?);
        }
        let estimate = node.distances.into_iter().max().unwrap_or(0);
        Some((node, estimate.into()))
    }
}

struct Expand<'a, const IS_DIRECTED: bool> {
    search: &'a Search<'a, IS_DIRECTED>,
    parents: &'a [Node],
    moves_left: u32,
    children: &'a mut Children<Node>,
    candidates: &'a mut Vec<Candidate>,
}

impl<const IS_DIRECTED: bool> Kernel for Expand<'_, IS_DIRECTED> {
    type Output = ();

    #[inline(always)]
    fn run<V: Vector>(self) {
        let Expand { search, parents, moves_left, children, candidates } = self;
        candidates.clear();
        for (&Node { distances, order, .. }, parent) in parents.iter().zip(0..) {
            let child = |&(step, order)| Candidate { index: 0, distances, order, parent, step };
            candidates.extend(search.order.following(order).iter().map(child));
        }
        children.count(candidates.len());
        let cell = |number: usize, candidate: &Candidate| {
            let LookUp { product, symmetry, .. } = search.look_ups[number];
            let step = symmetry.map.moves[usize::from(candidate.step)];
            product.after(parents[usize::from(candidate.parent)].cells[number], step.into())
        };
        for (number, LookUp { product, table, .. }) in
            search.look_ups.iter().enumerate().take(MAX_LOOK_UPS)
        {
            for candidate in candidates.iter_mut() {
                candidate.index = product.index(cell(number, candidate));
                V::prefetch(table.word::<Space<IS_DIRECTED>>(candidate.index));
            }
            let mut kept = 0;
            for place in 0..candidates.len() {
                let Candidate { index, distances, .. } = candidates[place];
                let distance = match IS_DIRECTED {
                    true => table.at_least::<Space<true>>(index, 0),
                    false => table.one_move_from::<Space<false>>(index, distances[number].into()),
                };
                candidates[kept] = candidates[place];
                candidates[kept].distances[number] = distance as u16;
                kept += usize::from(distance <= moves_left);
            }
            candidates.truncate(kept);
        }
        for candidate in candidates.iter() {
            let parent = &parents[usize::from(candidate.parent)];
            let child = children.draft(parent);
            for (label, &from) in
                child.state.iter_mut().zip(&search.model.moves[usize::from(candidate.step)])
            {
                *label = parent.state[usize::from(from)];
            }
            (0..search.look_ups.len())
                .for_each(|number| child.cells[number] = cell(number, candidate));
            (child.distances, child.order) = (candidate.distances, candidate.order);
            let is_legal = search
                .model
                .forbidden
                .iter()
                .all(|&(point, label)| child.state[usize::from(point)] != label);
            children.keep_if(is_legal, candidate.parent.into(), candidate.step);
        }
    }
}

impl<const IS_DIRECTED: bool> Tree for Search<'_, IS_DIRECTED> {
    type Node = Node;
    type Scratch = Vec<Candidate>;

    fn expand(
        &self,
        parents: &[Node],
        moves_left: u32,
        children: &mut Children<Node>,
        candidates: &mut Vec<Candidate>,
    ) {
        simd::run(Expand { search: self, parents, moves_left, children, candidates });
    }

    fn is_goal(&self, node: &Node) -> bool {
        self.goals.contains(&node.state)
    }

    fn equivalents(&self, pair: [u16; 2]) -> &[[u16; 2]] {
        self.order.equivalents(pair)
    }

    fn heap_bytes_per_node(&self) -> usize {
        2 * self.model.points() + 24
    }
}
