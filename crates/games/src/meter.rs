//! Counts the work of a search whose size is not known in advance.

use antipode_search::Budget;

use crate::error::{Error, too_large};

/// Reading the clock costs about as much as a move, so it is read once in this many.
const MOVES_PER_CHECK: u64 = 1024;

pub(crate) struct MoveCounter<'a> {
    budget: &'a Budget,
    limit: u64,
    spent: u64,
    next_check: u64,
}

impl<'a> MoveCounter<'a> {
    pub(crate) fn new(limit: u64, budget: &'a Budget) -> Self {
        MoveCounter { budget, limit, spent: 0, next_check: 0 }
    }

    /// Counts `moves` more, made while `held` positions are in `bytes` of memory.
    pub(crate) fn spend(&mut self, moves: u64, held: usize, bytes: usize) -> Result<(), Error> {
        self.spent = self.spent.saturating_add(moves);
        if self.spent > self.limit {
            let limit = self.limit as f64;
            too_large!("the search passed its limit of {limit:.1e} moves, after {held} positions");
        }
        self.budget.check_memory(bytes as u64)?;
        if self.spent >= self.next_check {
            self.next_check = self.spent + MOVES_PER_CHECK;
            self.budget.check()?;
            self.budget.report(held as u64, None, "positions", None);
        }
        Ok(())
    }
}

/// What one move counts for, given the bytes that it copies. Limits then mean much the same time
/// on a small board as on a large one.
pub(crate) fn move_cost(heap_bytes: usize) -> u64 {
    1 + heap_bytes as u64 / 64
}

/// The bytes to allow for an entry of a hash table, which is at worst under half full and is held
/// with its old self while it grows.
pub(crate) fn entry_bytes<Entry>(heap_bytes: usize) -> usize {
    // What is freed between entries leaves holes in the heap.
    4 * (size_of::<Entry>() + 1) + heap_bytes + heap_bytes / 8
}
