//! The Grundy recurrence as it is defined. Its time is quadratic where heaps can split.

use antipode_search::Budget;

use super::rules::HeapRules;
use crate::error::{Error, too_large};

/// Appends values until there are `end` of them.
pub(super) fn extend(
    rules: &HeapRules,
    values: &mut Vec<u16>,
    end: usize,
    budget: &Budget,
) -> Result<(), Error> {
    let mut seen = Box::new([false; 1 << 16]);
    // No XOR of two values has a bit that this lacks.
    let mut bits = values.iter().fold(0, |bits, value| bits | value);
    for heap in values.len()..end {
        if heap % 16 == 0 {
            budget.check()?;
        }
        for left in rules.unsplit_options(heap as u64) {
            seen[usize::from(values[left as usize])] = true;
        }
        for &take in &rules.leaving_two {
            let parts = values.get(1..heap.saturating_sub(take as usize)).unwrap_or_default();
            let (small, large) = (&parts[..parts.len().div_ceil(2)], &parts[parts.len() / 2..]);
            for (one, other) in small.iter().zip(large.iter().rev()) {
                seen[usize::from(one ^ other)] = true;
            }
        }
        let value = narrowed(seen.iter().take_while(|&&seen| seen).count())?;
        seen[..=usize::from(bits)].fill(false);
        bits |= value;
        values.push(value);
    }
    Ok(())
}

pub(super) fn narrowed(value: usize) -> Result<u16, Error> {
    u16::try_from(value).or_else(|_| too_large!("a Grundy value is past the limit of {}", u16::MAX))
}
