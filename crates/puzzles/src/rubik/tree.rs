//! The search tree. A move may be made on the position, as the solution's next, or on its inverse,
//! as the last of what remains.
//!
//! A move on one side leaves the other side's distance along its own axis as it was. So where that
//! distance equals the moves left, the move need not be tried, and the side with fewer is taken.

use antipode_groups::blocks::KernelSpace;
use antipode_groups::simd::{Kernel, Vector, set_bits};
use antipode_groups::{Permutation, is_odd, move_order, simd};
use antipode_search::deepening::{Children, MoveOrder, Tree};
use antipode_search::pattern::Table;

use super::cubies::{Cubies, places, product};
use super::index::CubeIndex;
use super::kernel::CubeKernel;
use super::stickers;
use super::stickers::{AxialTurn, STICKERS};

/// Sets of moves are the bits of a word. A step is a move, plus this if it is made on the inverse.
const MAX_MOVES: usize = 32;

/// What the tree knows of the moves of a metric.
pub(super) struct CubeMoves {
    pub(super) permutations: Vec<Permutation>,
    /// Each move and its inverse.
    cubies: [[Cubies; 2]; MAX_MOVES],
    axes: [u8; MAX_MOVES],
    inverses: Vec<u16>,
    order: MoveOrder,
    /// For each state of the order, the moves that may follow and the state after each.
    following: Vec<(u32, [u8; MAX_MOVES])>,
    /// For each axis, the rotation that brings it upright, and its inverse.
    raisings: [[Cubies; 2]; 3],
    solved: Cubies,
    /// Whether every move is an odd permutation of the corners.
    has_parity: bool,
}

/// What tells the table how it is encoded.
type TableSpace<'a> = KernelSpace<CubeKernel<'a>>;

fn with_inverse(position: &Permutation) -> [Cubies; 2] {
    [position, &position.inverse()].map(Cubies::from_stickers)
}

fn has_odd_corners(position: &Permutation) -> bool {
    is_odd(position[24..].as_chunks::<3>().0)
}

impl CubeMoves {
    pub(super) fn new(turns: &[AxialTurn]) -> Self {
        let moves: Vec<_> = turns.iter().map(|turn| turn.permutation()).collect();
        let order = move_order(STICKERS, &moves, true);
        let following = |state| {
            let (mut allowed, mut next) = (0, [0; MAX_MOVES]);
            for &(step, state) in order.following(state) {
                (allowed, next[usize::from(step)]) = (allowed | 1 << step, state as u8);
            }
            (allowed, next)
        };
        let undoing = |step: &Permutation| {
            moves.iter().position(|known| *known == step.inverse()).expect("a metric has inverses")
        };
        CubeMoves {
            cubies: std::array::from_fn(|step| with_inverse(&moves[step % moves.len()])),
            axes: std::array::from_fn(|step| turns[step % turns.len()].axis as u8),
            inverses: moves.iter().map(|step| undoing(step) as u16).collect(),
            following: (0..order.states()).map(following).collect(),
            raisings: [0, 1, 2].map(|axis| with_inverse(&stickers::raising(axis))),
            solved: Cubies::from_stickers(&Permutation::identity(STICKERS)),
            has_parity: moves.iter().all(has_odd_corners),
            order,
            permutations: moves,
        }
    }
}

#[derive(Clone, Copy)]
pub(super) struct Node {
    /// The position and its inverse, with the side that the last move was made on first.
    sides: [Cubies; 2],
    /// For each side, a lower bound along each axis, and a zero so that it is copied as one word.
    bounds: [[u8; 4]; 2],
    orders: [u8; 2],
    is_inverted: bool,
}

/// A child that has passed its look-ups so far.
#[derive(Clone, Copy)]
pub(super) struct Candidate {
    index: usize,
    /// Its place among the drafts.
    draft: u16,
    parent: u16,
    step: u8,
    axis: u8,
}

#[derive(Default)]
pub(super) struct Buffers {
    drafts: Vec<Node>,
    candidates: Vec<Candidate>,
}

pub(super) struct CubeTree<'a> {
    moves: &'a CubeMoves,
    table: Option<(&'a CubeIndex, &'a Table)>,
    /// For each axis, the moves that lie in the table's subgroup.
    idle: [u32; 3],
}

/// The index of one side of a node, along an axis.
#[inline(always)]
fn index_along<V: Vector>(
    moves: &CubeMoves,
    index: &CubeIndex,
    sides: [&Cubies; 2],
    axis: usize,
) -> usize {
    let [raise, lower] = &moves.raisings[axis];
    let position = product(product(lower.load::<V>(), sides[0].load()), raise.load());
    index.of(position, places(places(lower.load::<V>(), sides[1].load()), raise.load()))
}

struct Indices<'a>(&'a CubeMoves, &'a CubeIndex, [Cubies; 2]);

impl Kernel for Indices<'_> {
    type Output = [usize; 3];

    #[inline(always)]
    fn run<V: Vector>(self) -> [usize; 3] {
        let Indices(moves, index, [position, inverse]) = self;
        [0, 1, 2].map(|axis| index_along::<V>(moves, index, [&position, &inverse], axis))
    }
}

impl<'a> CubeTree<'a> {
    pub(super) fn new(moves: &'a CubeMoves, table: Option<(&'a CubeIndex, &'a Table)>) -> Self {
        let mut idle = [0; 3];
        if let Some((index, _)) = table {
            let home = simd::run(Indices(moves, index, [moves.solved; 2]));
            for (step, &sides) in moves.cubies[..moves.permutations.len()].iter().enumerate() {
                let indices = simd::run(Indices(moves, index, sides));
                (0..3)
                    .for_each(|axis| idle[axis] |= u32::from(indices[axis] == home[axis]) << step);
            }
        }
        CubeTree { moves, table, idle }
    }

    pub(super) fn root(&self, position: &Permutation) -> (Node, u32) {
        let [a, b] = with_inverse(position);
        let bounds = [[a, b], [b, a]].map(|sides| {
            self.table.map_or([0; 4], |(index, table)| {
                let [x, y, z] = simd::run(Indices(self.moves, index, sides))
                    .map(|at| table.at_least::<TableSpace>(at, 0) as u8);
                [x, y, z, 0]
            })
        });
        let estimate = u32::from(bounds.into_iter().flatten().max().unwrap_or(0));
        let is_off = self.moves.has_parity && (estimate % 2 == 1) != has_odd_corners(position);
        let orders = [MoveOrder::START as u8; 2];
        (Node { sides: [a, b], bounds, orders, is_inverted: false }, estimate + u32::from(is_off))
    }

    /// The moves worth making on a side of a node that has `moves_left` after them.
    #[inline(always)]
    fn allowed(&self, node: &Node, side: usize, moves_left: u32) -> u32 {
        let mut allowed = self.moves.following[usize::from(node.orders[side])].0;
        for (&bound, &idle) in node.bounds[1 - side].iter().zip(&self.idle) {
            allowed &= !std::hint::select_unpredictable(u32::from(bound) > moves_left, idle, 0);
        }
        allowed
    }
}

struct Expand<'a> {
    search: &'a CubeTree<'a>,
    parents: &'a [Node],
    moves_left: u32,
    children: &'a mut Children<Node>,
    scratch: &'a mut Buffers,
}

/// The side, and the axis counted from the move's own. The far side comes first, because a move
/// changes its distances at random and the near side's by at most one. Along the move's own axis
/// the far side does not change.
const LOOK_UPS: [(usize, usize); 5] = [(1, 1), (1, 2), (0, 1), (0, 2), (0, 0)];

impl Kernel for Expand<'_> {
    type Output = ();

    #[inline(always)]
    fn run<V: Vector>(self) {
        let Expand { search, parents, moves_left, children, scratch } = self;
        let (Buffers { drafts, candidates }, moves) = (scratch, search.moves);
        drafts.clear();
        candidates.clear();
        for (node, parent) in parents.iter().zip(0..) {
            let allowed =
                [search.allowed(node, 0, moves_left), search.allowed(node, 1, moves_left)];
            // A side whose own distances are high has few moves that lower them all.
            let height =
                |side: usize| node.bounds[side][0] + node.bounds[side][1] + node.bounds[side][2];
            let key = |side: usize| (allowed[side].count_ones(), height(1 - side));
            let side = usize::from(key(1) < key(0));
            let next = &moves.following[usize::from(node.orders[side])].1;
            for step in set_bits(allowed[side].into()) {
                let [turn, undo] = &moves.cubies[step % MAX_MOVES];
                let near = product(node.sides[side].load::<V>(), turn.load());
                let far = product(undo.load::<V>(), node.sides[1 - side].load());
                let (draft, axis) = (drafts.len() as u16, moves.axes[step % MAX_MOVES]);
                candidates.push(Candidate { index: 0, draft, parent, step: step as u8, axis });
                drafts.push(Node {
                    sides: [Cubies(near.words()), Cubies(far.words())],
                    bounds: [node.bounds[side], node.bounds[1 - side]],
                    orders: [next[step % MAX_MOVES], node.orders[1 - side]],
                    is_inverted: node.is_inverted != (side == 1),
                });
            }
        }
        children.count(drafts.len());

        for (side, offset) in LOOK_UPS {
            let Some((index, table)) = search.table else { break };
            let axis = |own: &Candidate| [0, 1, 2, 0, 1][usize::from(own.axis) + offset];
            for candidate in candidates.iter_mut() {
                let sides = &drafts[usize::from(candidate.draft)].sides;
                let sides = [&sides[side], &sides[1 - side]];
                candidate.index = index_along::<V>(moves, index, sides, axis(candidate));
            }
            V::prefetch_all(candidates.iter().map(|own| table.word::<TableSpace>(own.index)));
            // Once the far side is known, so are the moves on the near one. Many children have none.
            let knows_moves = (side, offset) == LOOK_UPS[1] && moves_left > 0;
            let mut kept = 0;
            for number in 0..candidates.len() {
                let candidate = candidates[number];
                let (node, bound) = (
                    &mut drafts[usize::from(candidate.draft)],
                    table.at_least::<TableSpace>(candidate.index, moves_left),
                );
                node.bounds[side][axis(&candidate)] = bound as u8;
                let is_dead_end = knows_moves && search.allowed(node, 0, moves_left - 1) == 0;
                candidates[kept] = candidate;
                kept += usize::from((bound <= moves_left) & !is_dead_end);
            }
            candidates.truncate(kept);
        }
        for candidate in candidates.iter() {
            let node = &drafts[usize::from(candidate.draft)];
            *children.draft(node) = *node;
            let step = u16::from(candidate.step) + u16::from(node.is_inverted) * MAX_MOVES as u16;
            children.keep_if(true, candidate.parent.into(), step);
        }
    }
}

impl Tree for CubeTree<'_> {
    type Node = Node;
    type Scratch = Buffers;

    fn expand(
        &self,
        parents: &[Node],
        moves_left: u32,
        children: &mut Children<Node>,
        scratch: &mut Buffers,
    ) {
        simd::run(Expand { search: self, parents, moves_left, children, scratch });
    }

    fn batch(&self) -> usize {
        128
    }

    fn is_goal(&self, node: &Node) -> bool {
        node.sides[0] == self.moves.solved
    }

    fn stride(&self) -> u32 {
        1 + u32::from(self.moves.has_parity)
    }

    fn spell(&self, path: Vec<u16>) -> Vec<u16> {
        let (first, last): (Vec<u16>, _) =
            path.into_iter().partition(|&step| usize::from(step) < MAX_MOVES);
        let undone =
            last.into_iter().rev().map(|step| self.moves.inverses[usize::from(step) - MAX_MOVES]);
        first.into_iter().chain(undone).collect()
    }

    fn is_listed(&self, solution: &[u16]) -> bool {
        self.moves.order.accepts(solution)
    }

    fn equivalents(&self, pair: [u16; 2]) -> &[[u16; 2]] {
        self.moves.order.equivalents(pair)
    }
}
