//! Periods of Grundy sequences, proved by the theorem of Guy and Smith.
//!
//! Let the values repeat with period p from heap e ≥ 1 up to heap 2e + 2p + t, where t is the
//! largest take. Any split of a later heap has a part of at least e + p, which can shrink by p
//! without changing its value. So by induction they repeat for ever.

use antipode_search::{Budget, Stop};

/// A proved period: heap `n + length` has the value of heap `n` for every `n` from `start` on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Period {
    /// The least period.
    pub length: u64,
    /// The preperiod: the least heap from which the values repeat.
    pub start: u64,
}

/// The period that these values prove, if any. Takes linear time, and two bytes for each value.
pub(super) fn prove(values: &[u16], take: u64, budget: &Budget) -> Result<Option<Period>, Stop> {
    let Some(last) = values.len().checked_sub(1) else { return Ok(None) };
    let half = ((last as u64).saturating_sub(take) / 2) as usize;
    // The Z algorithm, read from the end: how far back the values agree with themselves shifted.
    let mut agreement = vec![0u32; half + 1];
    let (mut best_shift, mut reach) = (0, 0usize);
    for shift in 1..=half {
        if shift % (1 << 16) == 0 {
            budget.check()?;
        }
        let mut run = reach.saturating_sub(shift).min(agreement[shift - best_shift] as usize);
        while shift + run <= last && values[last - run] == values[last - run - shift] {
            run += 1;
        }
        agreement[shift] = run as u32;
        if shift + run > reach {
            (best_shift, reach) = (shift, shift + run);
        }
        let start = values.len() - shift - run;
        if start.max(1) + shift <= half {
            return Ok(Some(Period { length: shift as u64, start: start as u64 }));
        }
    }
    Ok(None)
}
