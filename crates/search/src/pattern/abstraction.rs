//! The simpler puzzle that a table is of, and how its distances are kept.

use crate::bfs::BlockSpace;

/// How a table keeps distances. Fewer bits ask more of the search that reads them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Encoding {
    /// One bit, where every move changes the distance by exactly one. Read by
    /// [`Table::one_move_from`](super::Table::one_move_from).
    Alternating,
    /// Two bits, where every move can be undone. Read by [`Table::one_move_from`](super::Table::one_move_from).
    ModThree,
    /// Two bits, where nearly all states lie in three layers. Read by [`Table::at_least`](super::Table::at_least).
    Window,
    /// Eight bits, which hold distances up to 255. Read by [`Table::at_least`](super::Table::at_least).
    Exact,
}

impl Encoding {
    #[inline]
    pub(super) const fn planes(self) -> usize {
        match self {
            Encoding::Alternating => 1,
            Encoding::ModThree | Encoding::Window => 2,
            Encoding::Exact => 8,
        }
    }

    /// The bytes of a table for so many 64-state words.
    pub fn bytes(self, words: u64) -> u64 {
        let floors = if self == Encoding::Window { words.div_ceil(32) } else { 0 };
        words.saturating_mul(self.planes() as u64).saturating_add(floors).saturating_mul(8)
    }
}

/// A simpler puzzle, to be searched outward from its goal, which is the space's start.
///
/// The state at bit `b` of block `k` has index `64 · k · state_words + b` in the table.
pub trait Abstraction: BlockSpace {
    /// How its table keeps distances.
    const ENCODING: Encoding;

    /// The words at the start of each block that hold its states.
    fn state_words(&self) -> usize {
        self.block_words()
    }

    /// The block and the bit of each goal besides the start.
    fn other_goals(&self) -> &[(usize, usize)] {
        &[]
    }
}
