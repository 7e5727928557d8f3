//! The one parallel loop. It is not generic, since each use of rayon is slow to compile.

use std::ops::Range;

use antipode_search::Budget;
use rayon::prelude::*;

use crate::Error;

/// Calls `work` on every block of `0..count`, in no order, and looks at the budget before each.
pub(crate) fn in_blocks(
    count: usize,
    block: usize,
    budget: &Budget,
    work: &(dyn Fn(Range<usize>) -> Result<(), Error> + Sync),
) -> Result<(), Error> {
    (0..count.div_ceil(block)).into_par_iter().with_max_len(1).try_for_each(|index| {
        budget.check()?;
        work(index * block..count.min((index + 1) * block))
    })
}
