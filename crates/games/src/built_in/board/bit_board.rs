//! A small board as sets of cells, one bit to a cell.

use std::ops::{BitOr, Shl};

use super::rules::Board;

pub(super) trait Bits:
    Copy + Default + BitOr<Output = Self> + Shl<usize, Output = Self> + From<u8> + Into<u128>
{
    fn of(cells: impl IntoIterator<Item = usize>) -> Self {
        cells.into_iter().fold(Self::default(), |set, cell| set | Self::from(1) << cell)
    }
}
impl Bits for u64 {}
impl Bits for u128 {}

pub(super) struct BitBoard<Set> {
    /// Each cell, and those that it rules out.
    pub(super) conflicts: Vec<Set>,
    /// The same for a set of cells.
    pub(super) spread: BitMap<Set>,
    pub(super) symmetries: Vec<BitMap<Set>>,
}

impl<Set: Bits> BitBoard<Set> {
    /// `None` if the board has more cells than a set has bits.
    pub(super) fn new(board: &Board) -> Option<Self> {
        let cells =
            Some(0..board.points.len()).filter(|cells| cells.end <= 8 * size_of::<Set>())?;
        let ruled_out = |cell| Set::of(cells.clone().filter(|&other| board.conflict(cell, other)));
        let conflicts: Vec<Set> = cells.clone().map(ruled_out).collect();
        let as_map =
            |to: Vec<usize>| BitMap::new(&Vec::from_iter(to.iter().map(|&to| Set::of([to]))));
        let symmetries = board.symmetries().map(as_map).collect();
        Some(BitBoard { spread: BitMap::new(&conflicts), conflicts, symmetries })
    }
}

/// Maps a set of cells to the union of one set for each of its members, a byte at a time.
pub(super) struct BitMap<Set> {
    /// For each byte of a set, and each value of that byte, the union over its bits.
    unions: Vec<[Set; 256]>,
}

impl<Set: Bits> BitMap<Set> {
    fn new(of_cell: &[Set]) -> Self {
        let table = |eight: &[Set]| {
            std::array::from_fn(|byte| {
                let members = eight.iter().enumerate().filter(|(bit, _)| byte >> bit & 1 == 1);
                members.fold(Set::default(), |union, (_, &set)| union | set)
            })
        };
        BitMap { unions: of_cell.chunks(8).map(table).collect() }
    }

    #[inline]
    pub(super) fn of(&self, set: Set) -> Set {
        let bytes = self.unions.iter().zip(set.into().to_le_bytes());
        bytes.fold(Set::default(), |union, (table, byte)| union | table[usize::from(byte)])
    }
}

/// The cells of a set, from the lowest.
pub(super) fn members(set: impl Into<u128>) -> impl Iterator<Item = usize> {
    let nonempty = |set: u128| (set != 0).then_some(set);
    let shrinking =
        std::iter::successors(nonempty(set.into()), move |set| nonempty(set & (set - 1)));
    shrinking.map(|set| set.trailing_zeros() as usize)
}
