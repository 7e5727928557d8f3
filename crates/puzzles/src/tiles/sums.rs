//! The estimate from tables of groups of tiles: the greatest of several sums, one for each partition.
//!
//! Partitions may share a group, and a group may be read from the table of its mirror image.

use std::sync::Arc;

use antipode_groups::blocks::KernelSpace;
use antipode_groups::{Permutation, gathered};
use antipode_search::pattern::Table;

use super::board::GoalBoard;
use super::partitions::{MAX_SUMS, MAX_TERMS, Partitions};
use super::zones::{FACTORIALS, MAX_CELLS, TileKernel, Zones, set_and_order};

/// What tells a table how it is encoded.
pub(super) type TableSpace<'a> = KernelSpace<TileKernel<'a>>;

/// The table of some tiles, which are named by their cells in the goal.
pub(super) struct GroupTable {
    pub(super) homes: Vec<u8>,
    pub(super) zones: Arc<Zones>,
    pub(super) table: Arc<Table>,
}

/// The distance of one group.
pub(super) struct Term {
    pub(super) zones: Arc<Zones>,
    pub(super) table: Arc<Table>,
    /// 1 if it is read on the reflected board.
    pub(super) view: usize,
    /// The sums that it is in, a bit each.
    pub(super) sums: u16,
    /// Its tiles, in the order of the table's.
    members: Vec<u8>,
}

/// Where a term's tiles are, and how far from home.
pub(super) struct Reading {
    pub(super) set: u64,
    pub(super) order: u16,
    pub(super) distance: u16,
}

pub(super) struct TableSums {
    pub(super) terms: Vec<Term>,
    /// Each cell as it is, and reflected.
    pub(super) views: [[u8; MAX_CELLS]; 2],
    /// For each tile, the terms that it is in, a bit each.
    pub(super) terms_of_tile: [u32; MAX_CELLS],
    /// The terms that are read on the reflected board.
    pub(super) reflected: u32,
    /// For each half of a set of sums, their terms.
    terms_of_sums: [[u32; 256]; 2],
    /// For each view and pair of tiles, how each term's order grows when the first passes the second.
    passings: Vec<[u16; MAX_TERMS]>,
    cells: usize,
}

impl TableSums {
    /// `tables` has one for each of the partitions' groups.
    pub(super) fn new(board: &GoalBoard, partitions: &Partitions, tables: &[GroupTable]) -> Self {
        let (cells, mirror) = (board.shape.cells(), board.mirror());
        let unmoved = std::array::from_fn(|cell| cell as u8);
        let mut views = [unmoved; 2];
        mirror.iter().flatten().zip(&mut views[1]).for_each(|(image, cell)| *cell = *image);
        let term = |(number, &(group, view)): (usize, &(usize, usize))| {
            // Spare sums repeat the others, so that all can be treated alike.
            let has_it = partitions.sums.iter().cycle().map(|sum| sum >> number & 1);
            let own = tables.iter().find(|own| own.homes == partitions.groups[group]);
            let GroupTable { homes, zones, table } = own.expect("each group has its table");
            Term {
                zones: zones.clone(),
                table: table.clone(),
                view,
                sums: has_it.zip(0..MAX_SUMS).map(|(bit, sum)| (bit as u16) << sum).sum(),
                members: gathered(&views[view], homes),
            }
        };
        let terms: Vec<_> = partitions.terms.iter().enumerate().map(term).collect();
        let those = |is_meant: &dyn Fn(&Term) -> bool| {
            terms.iter().zip(0..).map(|(term, number)| u32::from(is_meant(term)) << number).sum()
        };
        let mut passings = vec![[0; MAX_TERMS]; 2 * cells * cells];
        for (number, Term { members, view, .. }) in terms.iter().enumerate() {
            for (later, &a) in members.iter().enumerate() {
                for &b in &members[..later] {
                    let pair =
                        |a: u8, b: u8| (view * cells + usize::from(a)) * cells + usize::from(b);
                    passings[pair(a, b)][number] = FACTORIALS[later] as u16;
                    passings[pair(b, a)][number] = (FACTORIALS[later] as u16).wrapping_neg();
                }
            }
        }
        TableSums {
            terms_of_tile: unmoved.map(|tile| those(&|term| term.members.contains(&tile))),
            reflected: those(&|term| term.view == 1),
            terms_of_sums: [0, 8].map(|shift| {
                std::array::from_fn(|sums| {
                    those(&|term| usize::from(term.sums >> shift) & sums != 0)
                })
            }),
            terms,
            views,
            passings,
            cells,
        }
    }

    /// The terms that are in any of some sums.
    #[inline(always)]
    pub(super) fn terms_in(&self, sums: u16) -> u32 {
        self.terms_of_sums[0][usize::from(sums % 256)]
            | self.terms_of_sums[1][usize::from(sums / 256)]
    }

    /// For each other tile, how each order grows when `tile` goes from before it to after it.
    #[inline(always)]
    pub(super) fn passings(&self, view: usize, tile: u8) -> &[[u16; MAX_TERMS]] {
        &self.passings[(view * self.cells + usize::from(tile)) * self.cells..][..self.cells]
    }

    /// Each term and each sum for a board, found afresh.
    pub(super) fn read(&self, board: &GoalBoard, tiles: &[u8]) -> (Vec<Reading>, [u16; MAX_SUMS]) {
        let places = Permutation::from_bytes(tiles).inverse().to_bytes();
        let read = |Term { zones, table, view, members, .. }: &Term| {
            let own = gathered(&places, members);
            let steps = |(&a, &b): (&u8, &u8)| board.shape.steps_between(a.into(), b.into());
            let is_odd = own.iter().zip(members).map(steps).sum::<usize>() % 2 == 1;
            let cells = gathered(&self.views[*view], &own);
            let blank = self.views[*view][usize::from(places[usize::from(board.blank)])];
            let (set, order) = set_and_order(cells.iter().copied());
            let index = zones.index(cells.iter().copied(), blank);
            let neighbours = |(cells, blank): &(Vec<u8>, u8)| zones.neighbours(cells, *blank);
            let distance =
                table.distance::<TableSpace, _>(((cells, blank), index), is_odd, neighbours);
            Reading { set, order: order as u16, distance: distance.unwrap_or(0) as u16 }
        };
        let readings: Vec<_> = self.terms.iter().map(read).collect();
        let sums = std::array::from_fn(|sum| {
            let parts = self.terms.iter().zip(&readings);
            parts.map(|(term, reading)| (term.sums >> sum & 1) * reading.distance).sum()
        });
        (readings, sums)
    }
}
