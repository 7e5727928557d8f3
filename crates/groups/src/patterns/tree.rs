//! IDA* on a model, with the greatest of several look-ups as its estimate. A node carries its cell
//! in each table, so its whole state is worked out only if it passes them all.

use antipode_search::deepening::{Children, MoveOrder, Tree};
use antipode_search::pattern::Table;

use super::product::{Product, ProductCell, ProductKernel};
use crate::blocks::KernelSpace;
use crate::isomorphism::Isomorphism;
use crate::model::{Labels, Model};
use crate::permutation::Permutation;
use crate::simd;
use crate::simd::{Kernel, Vector};

pub(super) const MAX_LOOK_UPS: usize = 8;

/// A table, read for the image of each state under a symmetry.
pub(super) struct LookUp<'a> {
    pub(super) product: &'a Product,
    pub(super) table: &'a Table,
    pub(super) symmetry: &'a ModelSymmetry,
}

pub(super) struct ModelSymmetry {
    pub(super) map: Isomorphism,
    /// The image of each label.
    pub(super) labels: Permutation,
}

impl ModelSymmetry {
    pub(super) fn identity(model: &Model) -> Self {
        let sizes = [model.points(), model.moves.len(), model.labels.len()];
        let [points, moves, labels] = sizes.map(Permutation::identity);
        ModelSymmetry { map: Isomorphism { points, moves }, labels }
    }

    pub(super) fn image(&self, state: &[u16]) -> Labels {
        let mut image = state.to_vec();
        for (&label, &point) in state.iter().zip(self.map.points.iter()) {
            image[usize::from(point)] = self.labels[usize::from(label)];
        }
        image
    }
}

#[derive(Clone)]
pub(super) struct Node {
    state: Labels,
    cells: [ProductCell; MAX_LOOK_UPS],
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

pub(super) type GoalTest<'a> = &'a (dyn Fn(&Labels) -> bool + Sync);

/// What tells a table how it is encoded.
type TableSpace<'a, const IS_DIRECTED: bool> = KernelSpace<ProductKernel<'a, IS_DIRECTED>>;

pub(super) struct PatternTree<'a> {
    pub(super) model: &'a Model,
    pub(super) order: &'a MoveOrder,
    pub(super) is_goal: GoalTest<'a>,
    pub(super) is_directed: bool,
    pub(super) look_ups: Vec<LookUp<'a>>,
}

impl PatternTree<'_> {
    /// The root and its estimate, unless a table shows that no goal can be reached.
    pub(super) fn root(&self, state: &Labels) -> Option<(Node, u32)> {
        let (cells, distances) = Default::default();
        let mut node = Node { state: state.clone(), cells, distances, order: MoveOrder::START };
        for (number, LookUp { product, table, symmetry }) in self.look_ups.iter().enumerate() {
            let located = |cell| (cell, product.index(cell));
            let (cell, index) = located(product.cell(&symmetry.image(state))?);
            let neighbours = |&cell: &ProductCell| {
                (0..self.model.moves.len()).map(|step| located(product.after(cell, step))).collect()
            };
            let distance = match self.is_directed {
                true => table.at_least::<TableSpace<true>>(index, 0),
                false => {
                    table.distance::<TableSpace<false>, _>((cell, index), false, neighbours)?
                }
            };
            (node.cells[number], node.distances[number]) = (cell, distance.try_into().ok()?);
        }
        let estimate = node.distances.into_iter().max().unwrap_or(0);
        Some((node, estimate.into()))
    }
}

struct Expand<'a, const IS_DIRECTED: bool> {
    search: &'a PatternTree<'a>,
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
        let look_ups = search.look_ups.iter().enumerate().take(MAX_LOOK_UPS);
        for (number, LookUp { product, table, .. }) in look_ups {
            for candidate in candidates.iter_mut() {
                candidate.index = product.index(cell(number, candidate));
            }
            V::prefetch_all(
                candidates.iter().map(|own| table.word::<TableSpace<IS_DIRECTED>>(own.index)),
            );
            let mut kept = 0;
            for place in 0..candidates.len() {
                let Candidate { index, distances, .. } = candidates[place];
                let distance = match IS_DIRECTED {
                    true => table.at_least::<TableSpace<true>>(index, 0),
                    false => {
                        table.one_move_from::<TableSpace<false>>(index, distances[number].into())
                    }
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
            let Model { moves, forbidden, .. } = search.model;
            moves[usize::from(candidate.step)].apply_into(&parent.state, &mut child.state);
            (0..search.look_ups.len())
                .for_each(|number| child.cells[number] = cell(number, candidate));
            (child.distances, child.order) = (candidate.distances, candidate.order);
            let is_legal =
                forbidden.iter().all(|&(at, label)| child.state[usize::from(at)] != label);
            children.keep_if(is_legal, candidate.parent.into(), candidate.step);
        }
    }
}

impl Tree for PatternTree<'_> {
    type Node = Node;
    type Scratch = Vec<Candidate>;

    fn expand(
        &self,
        parents: &[Node],
        moves_left: u32,
        children: &mut Children<Node>,
        candidates: &mut Vec<Candidate>,
    ) {
        let search = self;
        match self.is_directed {
            true => simd::run(Expand::<true> { search, parents, moves_left, children, candidates }),
            false => {
                simd::run(Expand::<false> { search, parents, moves_left, children, candidates })
            }
        }
    }

    fn is_goal(&self, node: &Node) -> bool {
        (self.is_goal)(&node.state)
    }

    fn equivalents(&self, pair: [u16; 2]) -> &[[u16; 2]] {
        self.order.equivalents(pair)
    }

    fn is_listed(&self, solution: &[u16]) -> bool {
        self.order.accepts(solution)
    }

    fn heap_bytes_per_node(&self) -> usize {
        2 * self.model.points() + 24
    }
}
