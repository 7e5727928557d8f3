//! The sum of the tables of disjoint groups of tiles, on the board and on its mirror image.

use antipode_groups::blocks::KernelSpace;
use antipode_groups::simd::{Kernel, Vector};
use antipode_groups::{Permutation, gathered, simd};
use antipode_search::deepening::{Children, Tree};
use antipode_search::pattern::Table;

use super::board::GoalBoard;
use super::detours::{Detours, REJECTED};
use super::zones::{MAX_CELLS, TileKernel, Zones};

pub(super) const MAX_GROUPS: usize = 16;

pub(super) struct TileGroup {
    /// The tiles, which are named by their cells in the goal.
    pub(super) homes: Vec<u8>,
    pub(super) zones: std::sync::Arc<Zones>,
    pub(super) table: Table,
}

/// The board as it is, or reflected in its diagonal.
struct BoardView {
    cells: [u8; MAX_CELLS],
    /// The tiles that stand for each group in this view, and the group of each tile.
    members: Vec<Vec<u8>>,
    group_of: [u8; MAX_CELLS],
}

/// What tells a table how it is encoded.
type TableSpace<'a> = KernelSpace<TileKernel<'a>>;

#[derive(Clone, Copy)]
pub(super) struct Node<const CELLS: usize> {
    tiles: [u8; CELLS],
    places: [u8; CELLS],
    /// For each view, the distance of each group, and their sum.
    distances: [[u8; MAX_GROUPS]; 2],
    sums: [u16; 2],
    exits: u16,
    /// The state of the machine that rejects detours.
    way: u32,
}

/// A child whose look-up is on its way from memory.
#[derive(Clone, Copy)]
pub(super) struct Candidate {
    index: usize,
    place: [u32; 2],
    way: u32,
    parent: u16,
    exit: u8,
    /// For each view, the new distance of the group that moved.
    distances: [u8; 2],
}

pub(super) struct AdditiveTree<'a, const CELLS: usize> {
    board: &'a GoalBoard,
    groups: &'a [TileGroup],
    detours: &'a Detours,
    views: Vec<BoardView>,
}

impl<'a, const CELLS: usize> AdditiveTree<'a, CELLS> {
    pub(super) fn new(board: &'a GoalBoard, groups: &'a [TileGroup], detours: &'a Detours) -> Self {
        let side = board.shape.width as u8;
        let reflected: Vec<u8> =
            board.coordinates.iter().map(|[r, c]| c.wrapping_mul(side).wrapping_add(*r)).collect();
        let is_symmetric = board.shape.width == board.shape.height
            && reflected[usize::from(board.blank)] == board.blank;
        let view = |map: Vec<u8>| {
            let members: Vec<_> = groups.iter().map(|group| gathered(&map, &group.homes)).collect();
            let (mut cells, mut group_of) = ([0; MAX_CELLS], [0; MAX_CELLS]);
            cells[..map.len()].copy_from_slice(&map);
            for (tiles, group) in members.iter().zip(0..) {
                tiles.iter().for_each(|&tile| group_of[usize::from(tile)] = group);
            }
            BoardView { cells, members, group_of }
        };
        let unmoved = (0..reflected.len() as u8).collect();
        let maps = [unmoved].into_iter().chain(is_symmetric.then_some(reflected));
        AdditiveTree { board, groups, detours, views: maps.map(view).collect() }
    }

    pub(super) fn root(&self, tiles: &[u8]) -> (Node<CELLS>, u32) {
        let mut node = Node {
            tiles: [0; CELLS],
            places: [0; CELLS],
            distances: [[0; MAX_GROUPS]; 2],
            sums: [0; 2],
            exits: self.board.first_exits(tiles),
            way: 0,
        };
        let places = Permutation::from_bytes(tiles).inverse().to_bytes();
        node.tiles[..tiles.len()].copy_from_slice(tiles);
        node.places[..tiles.len()].copy_from_slice(&places);
        for (side, view) in self.views.iter().enumerate() {
            let seen = gathered(&view.cells, &places);
            for (number, TileGroup { homes, zones, table }) in self.groups.iter().enumerate() {
                let (cells, blank) =
                    (gathered(&seen, &view.members[number]), seen[usize::from(self.board.blank)]);
                let steps =
                    |(&a, &b): (&u8, &u8)| self.board.shape.steps_between(a.into(), b.into());
                let is_odd = cells.iter().zip(homes).map(steps).sum::<usize>() % 2 == 1;
                let index = zones.index(cells.iter().copied(), blank);
                let neighbours = |(cells, blank): &(Vec<u8>, u8)| zones.neighbours(cells, *blank);
                let distance =
                    table.distance::<TableSpace, _>(((cells, blank), index), is_odd, neighbours);
                node.distances[side][number] = distance.unwrap_or(0) as u8;
                node.sums[side] += u16::from(node.distances[side][number]);
            }
        }
        (node, node.sums[0].max(node.sums[1]).into())
    }
}

struct Expand<'a, const CELLS: usize> {
    tree: &'a AdditiveTree<'a, CELLS>,
    parents: &'a [Node<CELLS>],
    moves_left: u32,
    children: &'a mut Children<Node<CELLS>>,
    candidates: &'a mut Vec<Candidate>,
}

impl<const CELLS: usize> Kernel for Expand<'_, CELLS> {
    type Output = ();

    #[inline(always)]
    fn run<V: Vector>(self) {
        let Expand { tree, parents, moves_left, children, candidates } = self;
        // The parent, its exits, the cell that the blank enters, and the tile that was there.
        let slide = |candidate: &Candidate| {
            let parent = &parents[usize::from(candidate.parent)];
            let exits = &tree.board.exits[usize::from(parent.exits)];
            let cell = usize::from(exits.cells[usize::from(candidate.exit) % 4]) % CELLS;
            (parent, exits, cell, parent.tiles[cell])
        };
        let blank =
            Candidate { index: 0, place: [0; 2], way: 0, parent: 0, exit: 0, distances: [0; 2] };
        candidates.resize(4 * parents.len() + 1, blank);
        let (ways, mut count) = (tree.detours.states(), 0);
        for (node, parent) in parents.iter().zip(0..) {
            let (exits, ways) =
                (&tree.board.exits[usize::from(node.exits)], &ways[node.way as usize]);
            for exit in 0..4 {
                let way = ways[usize::from(exits.slides[usize::from(exit)]) % 4];
                candidates[count] = Candidate { way, parent, exit, ..blank };
                count += usize::from((exit < exits.count) & (way != REJECTED));
            }
        }
        candidates.truncate(count);
        children.count(candidates.len());
        for (side, view) in tree.views.iter().enumerate().take(2) {
            let group_of =
                |tile: u8| usize::from(view.group_of[usize::from(tile) % MAX_CELLS]) % MAX_GROUPS;
            for candidate in candidates.iter_mut() {
                let (parent, exits, _, tile) = slide(candidate);
                let cells = tree.views[side].members[group_of(tile)].iter().map(|&member| {
                    let place = parent.places[usize::from(member) % CELLS];
                    let place = std::hint::select_unpredictable(member == tile, exits.blank, place);
                    view.cells[usize::from(place) % MAX_CELLS]
                });
                candidate.place = tree.groups[group_of(tile)].zones.locate::<V>(cells);
            }
            for candidate in candidates.iter_mut() {
                let (_, _, cell, tile) = slide(candidate);
                let group = &tree.groups[group_of(tile)];
                candidate.index =
                    group.zones.index_at(candidate.place, view.cells[cell % MAX_CELLS]);
                V::prefetch(group.table.word::<TableSpace>(candidate.index));
            }
            let mut kept = 0;
            for index in 0..candidates.len() {
                let mut candidate = candidates[index];
                let (parent, _, _, tile) = slide(&candidate);
                let old = u32::from(parent.distances[side][group_of(tile)]);
                let table = &tree.groups[group_of(tile)].table;
                let new = table.one_move_from::<TableSpace>(candidate.index, old);
                candidate.distances[side] = new as u8;
                candidates[kept] = candidate;
                kept += usize::from(u32::from(parent.sums[side]) + new - old <= moves_left);
            }
            candidates.truncate(kept);
        }
        for candidate in candidates.iter() {
            let ((parent, exits, cell, tile), exit) =
                (slide(candidate), usize::from(candidate.exit));
            let child = children.draft(parent);
            *child = Node { exits: exits.then[exit], way: candidate.way, ..*parent };
            V::prefetch(tree.detours.word(candidate.way));
            child.tiles[usize::from(exits.blank) % CELLS] = tile;
            child.places[usize::from(tile) % CELLS] = exits.blank;
            child.tiles[cell] = tree.board.blank;
            for (side, view) in tree.views.iter().enumerate().take(2) {
                let group = usize::from(view.group_of[usize::from(tile)]);
                child.distances[side][group] = candidate.distances[side];
                child.sums[side] = parent.sums[side] + u16::from(candidate.distances[side])
                    - u16::from(parent.distances[side][group]);
            }
            children.keep_if(true, candidate.parent.into(), exits.slides[exit].into());
        }
    }
}

impl<const CELLS: usize> Tree for AdditiveTree<'_, CELLS> {
    type Node = Node<CELLS>;
    type Scratch = Vec<Candidate>;

    fn expand(
        &self,
        parents: &[Self::Node],
        moves_left: u32,
        children: &mut Children<Self::Node>,
        candidates: &mut Vec<Candidate>,
    ) {
        simd::run(Expand { tree: self, parents, moves_left, children, candidates });
    }

    fn is_goal(&self, node: &Self::Node) -> bool {
        node.sums[0] == 0
    }

    fn stride(&self) -> u32 {
        2
    }
}
