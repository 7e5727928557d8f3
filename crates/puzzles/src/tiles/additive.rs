//! The search tree under sums of tables. A node keeps what each look-up needs, and a slide changes that little.
//!
//! A slide changes each sum by one. So a child is pruned only by a sum that already equals the moves
//! left, and the terms of the other sums are looked up only for the children that stay.

use std::ops::BitXorAssign;

use antipode_groups::simd::{self, Kernel, Vector, set_bits};
use antipode_search::deepening::{Children, Tree};

use super::board::GoalBoard;
use super::detours::{Detours, REJECTED};
use super::partitions::MAX_SUMS;
use super::sums::{TableSpace, TableSums};
use super::zones::MAX_CELLS;

/// A word with a bit for each cell.
pub(super) trait CellSet: Copy + Default + Send + Sync + BitXorAssign + Into<u64> {
    fn of(cells: u64) -> Self;
}

impl CellSet for u32 {
    #[inline(always)]
    fn of(cells: u64) -> Self {
        cells as u32
    }
}

impl CellSet for u64 {
    #[inline(always)]
    fn of(cells: u64) -> Self {
        cells
    }
}

#[derive(Clone, Copy)]
#[repr(C, align(32))]
pub(super) struct Node<Set, const CELLS: usize, const TERMS: usize> {
    sums: [u16; MAX_SUMS],
    /// For each term, the cells that its tiles fill and the number of their order.
    sets: [Set; TERMS],
    orders: [u16; TERMS],
    tiles: [u8; CELLS],
    /// The distance of each term modulo four, which is all that a table needs to tell the next.
    residues: u64,
    /// The state of the machine that rejects detours.
    way: u32,
    exits: u16,
}

/// A child that has passed its look-ups so far.
#[derive(Clone, Copy)]
pub(super) struct Candidate<const TERMS: usize> {
    orders: [u16; TERMS],
    /// In each view: the two cells of the slide, and the one that the blank enters.
    changes: [u64; 2],
    blanks: [u8; 2],
    residues: u64,
    /// The terms that are looked up first, and then those that are left.
    terms: [u32; 2],
    /// The sums that may not rise, and those that have.
    tight: u16,
    risen: u16,
    way: u32,
    parent: u16,
    exit: u8,
}

#[derive(Clone, Copy, Default)]
struct LookUp {
    /// The rank of the set, and then the index in the table.
    index: usize,
    candidate: u16,
    order: u16,
    term: u8,
    blank: u8,
}

#[derive(Default)]
pub(super) struct Buffers<const TERMS: usize> {
    candidates: Vec<Candidate<TERMS>>,
    slides: Vec<(u32, u16, u8)>,
    look_ups: Vec<LookUp>,
}

pub(super) struct AdditiveTree<'a, Set, const CELLS: usize, const TERMS: usize> {
    board: &'a GoalBoard,
    sums: &'a TableSums,
    detours: &'a Detours,
    set: std::marker::PhantomData<Set>,
}

impl<'a, Set: CellSet, const CELLS: usize, const TERMS: usize> AdditiveTree<'a, Set, CELLS, TERMS> {
    pub(super) fn new(board: &'a GoalBoard, sums: &'a TableSums, detours: &'a Detours) -> Self {
        AdditiveTree { board, sums, detours, set: std::marker::PhantomData }
    }

    pub(super) fn root(&self, tiles: &[u8]) -> (Node<Set, CELLS, TERMS>, u32) {
        let (readings, sums) = self.sums.read(self.board, tiles);
        let mut node = Node {
            sums,
            sets: [Set::default(); TERMS],
            orders: [0; TERMS],
            tiles: [0; CELLS],
            residues: 0,
            way: 0,
            exits: self.board.first_exits(tiles),
        };
        node.tiles[..tiles.len()].copy_from_slice(tiles);
        for (term, reading) in readings.iter().enumerate() {
            (node.sets[term], node.orders[term]) = (Set::of(reading.set), reading.order);
            node.residues |= u64::from(reading.distance % 4) << (2 * term);
        }
        (node, sums.into_iter().max().unwrap_or(0).into())
    }
}

struct Expand<'a, Set, const CELLS: usize, const TERMS: usize> {
    tree: &'a AdditiveTree<'a, Set, CELLS, TERMS>,
    parents: &'a [Node<Set, CELLS, TERMS>],
    moves_left: u32,
    children: &'a mut Children<Node<Set, CELLS, TERMS>>,
    buffers: &'a mut Buffers<TERMS>,
}

impl<Set: CellSet, const CELLS: usize, const TERMS: usize> Expand<'_, Set, CELLS, TERMS> {
    /// Makes a candidate of each slide that is no detour.
    #[inline(always)]
    fn propose(&mut self) {
        let AdditiveTree { board, sums, detours, .. } = *self.tree;
        let Buffers { candidates, slides, .. } = self.buffers;
        slides.resize(4 * self.parents.len() + 1, (0, 0, 0));
        let (ways, mut count) = (detours.states(), 0);
        for (node, parent) in self.parents.iter().zip(0..) {
            let (exits, ways) = (&board.exits[usize::from(node.exits)], &ways[node.way as usize]);
            for exit in 0..4 {
                let way = ways[usize::from(exits.slides[usize::from(exit)]) % 4];
                slides[count] = (way, parent, exit);
                count += usize::from((exit < exits.count) & (way != REJECTED));
            }
        }
        let limit = self.moves_left.min(u16::MAX.into()) as u16;
        candidates.clear();
        candidates.reserve(count);
        for &(way, parent, exit) in &slides[..count] {
            let node = &self.parents[usize::from(parent)];
            let exits = &board.exits[usize::from(node.exits)];
            let cell = exits.cells[usize::from(exit) % 4];
            let tile = node.tiles[usize::from(cell) % CELLS];
            let seen = |cell: u8| [cell, sums.views[1][usize::from(cell) % MAX_CELLS]];
            let (from, to) = (seen(cell), seen(exits.blank));
            // A tile passes others in reading order only in the view where it goes up or down.
            let view = usize::from(exits.slides[usize::from(exit) % 4] / 2 % 2);
            let (passings, first) =
                (sums.passings(view, tile), usize::from(from[view].min(to[view])));
            let mut growth = [0_u16; TERMS];
            for passed in first + 1..first + board.shape.width {
                let other = node.tiles[usize::from(sums.views[view][passed % MAX_CELLS]) % CELLS];
                let passing = &passings[usize::from(other)];
                (0..TERMS).for_each(|term| growth[term] = growth[term].wrapping_add(passing[term]));
            }
            let sign = std::hint::select_unpredictable(exits.blank > cell, 1, u16::MAX);
            let mut orders = node.orders;
            (0..TERMS).for_each(|term| {
                orders[term] = orders[term].wrapping_add(growth[term].wrapping_mul(sign))
            });
            let mut tight = 0;
            (0..MAX_SUMS).for_each(|sum| tight |= u16::from(node.sums[sum] > limit) << sum);
            let (terms, urgent) =
                (sums.terms_of_tile[usize::from(tile) % MAX_CELLS], sums.terms_in(tight));
            let change = |view: usize| 1 << (from[view] % 64) | 1 << (to[view] % 64);
            candidates.push(Candidate {
                orders,
                changes: [change(0), change(1)],
                blanks: from,
                residues: node.residues,
                terms: [terms & urgent, terms & !urgent],
                tight,
                risen: 0,
                way,
                parent,
                exit,
            });
        }
    }

    /// Looks up one of each candidate's two sets of terms.
    #[inline(always)]
    fn look_up<V: Vector>(&mut self, turn: usize) {
        let (terms, Buffers { candidates, look_ups, .. }) =
            (&self.tree.sums.terms[..], &mut *self.buffers);
        look_ups.clear();
        for (candidate, number) in candidates.iter().zip(0..) {
            for term in set_bits(candidate.terms[turn].into()) {
                look_ups.push(LookUp { candidate: number, term: term as u8, ..LookUp::default() });
            }
        }
        for look_up in look_ups.iter_mut() {
            let (candidate, number) =
                (&candidates[usize::from(look_up.candidate)], usize::from(look_up.term));
            let (term, node) = (&terms[number], &self.parents[usize::from(candidate.parent)]);
            let set = node.sets[number % TERMS].into() ^ candidate.changes[term.view % 2];
            look_up.index = term.zones.locate::<V>(set);
            (look_up.order, look_up.blank) =
                (candidate.orders[number % TERMS], candidate.blanks[term.view % 2]);
        }
        for LookUp { index, order, term, blank, .. } in look_ups.iter_mut() {
            *index = terms[usize::from(*term)].zones.index_at(*index, usize::from(*order), *blank);
        }
        let word = |own: &LookUp| terms[usize::from(own.term)].table.word::<TableSpace>(own.index);
        V::prefetch_all(look_ups.iter().map(word));
        for look_up in look_ups.iter() {
            let (candidate, term) = (
                &mut candidates[usize::from(look_up.candidate)],
                &terms[usize::from(look_up.term)],
            );
            let shift = 2 * look_up.term % 64;
            let old = 4 + (candidate.residues >> shift) as u32 % 4;
            let new = term.table.one_move_from::<TableSpace>(look_up.index, old);
            candidate.residues ^= u64::from((old ^ new) % 4) << shift;
            candidate.risen |= std::hint::select_unpredictable(new > old, term.sums, 0);
        }
    }

    #[inline(always)]
    fn keep<V: Vector>(&mut self) {
        let AdditiveTree { board, sums, detours, .. } = *self.tree;
        for candidate in &self.buffers.candidates {
            let (parent, exit) =
                (&self.parents[usize::from(candidate.parent)], usize::from(candidate.exit) % 4);
            let exits = &board.exits[usize::from(parent.exits)];
            let child = self.children.draft(parent);
            V::prefetch(detours.word(candidate.way));
            (child.orders, child.residues) = (candidate.orders, candidate.residues);
            (child.exits, child.way, child.tiles) = (exits.then[exit], candidate.way, parent.tiles);
            let cell = usize::from(exits.cells[exit]) % CELLS;
            child.tiles[usize::from(exits.blank) % CELLS] = parent.tiles[cell];
            child.tiles[cell] = board.blank;
            let mut totals = parent.sums;
            for (sum, total) in totals.iter_mut().enumerate() {
                *total =
                    total.wrapping_add(if candidate.risen & 1 << sum != 0 { 1 } else { u16::MAX });
            }
            child.sums = totals;
            let moved = candidate.terms[0] | candidate.terms[1];
            let [plain, reflected] = [moved & !sums.reflected, moved & sums.reflected];
            let changes = [Set::of(candidate.changes[0]), Set::of(candidate.changes[1])];
            let mut sets = parent.sets;
            for (term, set) in sets.iter_mut().enumerate() {
                *set ^= if plain & 1 << term != 0 { changes[0] } else { Set::default() };
                *set ^= if reflected & 1 << term != 0 { changes[1] } else { Set::default() };
            }
            child.sets = sets;
            self.children.keep_if(true, candidate.parent.into(), exits.slides[exit].into());
        }
    }
}

impl<Set: CellSet, const CELLS: usize, const TERMS: usize> Kernel
    for Expand<'_, Set, CELLS, TERMS>
{
    type Output = ();

    #[inline(always)]
    fn run<V: Vector>(mut self) {
        self.propose();
        self.children.count(self.buffers.candidates.len());
        self.look_up::<V>(0);
        let (candidates, mut kept) = (&mut self.buffers.candidates, 0);
        for place in 0..candidates.len() {
            let is_kept = candidates[place].risen & candidates[place].tight == 0;
            candidates[kept] = candidates[place];
            kept += usize::from(is_kept);
        }
        candidates.truncate(kept);
        self.look_up::<V>(1);
        self.keep::<V>();
    }
}

impl<Set: CellSet, const CELLS: usize, const TERMS: usize> Tree
    for AdditiveTree<'_, Set, CELLS, TERMS>
{
    type Node = Node<Set, CELLS, TERMS>;
    type Scratch = Buffers<TERMS>;

    fn expand(
        &self,
        parents: &[Self::Node],
        moves_left: u32,
        children: &mut Children<Self::Node>,
        buffers: &mut Buffers<TERMS>,
    ) {
        simd::run(Expand { tree: self, parents, moves_left, children, buffers });
    }

    fn batch(&self) -> usize {
        64
    }

    fn is_goal(&self, node: &Self::Node) -> bool {
        node.sums[0] == 0
    }

    fn stride(&self) -> u32 {
        2
    }
}
