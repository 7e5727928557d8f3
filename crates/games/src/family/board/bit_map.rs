//! Maps a set of cells to the union of one set for each of its members, a byte at a time.

use std::ops::BitOr;

pub(super) struct BitMap<Set> {
    /// For each byte of a set, and each value of that byte, the union over its bits.
    unions: Vec<[Set; 256]>,
}

impl<Set: Copy + Default + BitOr<Output = Set> + Into<u128>> BitMap<Set> {
    pub(super) fn new(of_cell: &[Set]) -> Self {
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
