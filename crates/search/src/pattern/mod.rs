//! Pattern databases (Culberson and Schaeffer, 1998): the distance of every state of a simpler
//! puzzle, which never overestimates the distance in the real one.
//!
//! A [`Table`] is filled by the block engine, so it holds one block of each symmetry class and is
//! written a word at a time. A [`Cache`] keeps tables between runs. Estimates from any tables can
//! be combined by their maximum, and added if no move counts in two of them.

mod cache;
mod table;

pub use cache::Cache;
pub use table::Table;

use crate::bfs::BlockSpace;

/// How a table keeps distances. Fewer bits ask more of the search that reads them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Encoding {
    /// One bit, where every move changes the distance by exactly one. Read by
    /// [`Table::one_move_from`].
    Alternating,
    /// Two bits, where every move can be undone. Read by [`Table::one_move_from`].
    ModThree,
    /// Two bits, where nearly all states lie in three layers. Read by [`Table::at_least`].
    Window,
    /// Eight bits, which hold distances up to 255. Read by [`Table::at_least`].
    Exact,
}

impl Encoding {
    const fn planes(self) -> usize {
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
