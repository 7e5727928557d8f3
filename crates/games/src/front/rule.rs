//! Tests a `--losing-if` rule on every position up to the start.

use antipode_search::{Budget, Stop};
use rayon::prelude::*;

use super::expression::Expression;
use crate::error::{Error, invalid, quoted};
use crate::{Outcomes, RuleAudit, Shown};

/// The positions that a thread takes at a time.
const BLOCK: u64 = 1 << 12;

/// How many positions are of some kind, and the sum and the number of the smallest.
#[derive(Clone, Copy, Default)]
struct Cases {
    count: u64,
    smallest: Option<(u128, u64)>,
}

impl Cases {
    fn merge(self, other: Cases) -> Cases {
        let smallest = self.smallest.into_iter().chain(other.smallest).min();
        Cases { count: self.count + other.count, smallest }
    }
}

pub(super) fn audit(
    rule: &Expression,
    Outcomes { count, is_lost, show }: Outcomes,
    budget: &Budget,
) -> Result<RuleAudit, Error> {
    let test_block = |block: u64| -> Result<[Cases; 4], Stop> {
        budget.check()?;
        budget.report(block * BLOCK, Some(count), "positions", None);
        let [mut right, mut called_lost, mut missed, mut faults] = [Cases::default(); 4];
        let mut values = vec![0; rule.variables];
        for index in block * BLOCK..count.min((block + 1) * BLOCK) {
            let Some(lost) = is_lost(index, &mut values) else { continue };
            let cases = match rule.holds(&values) {
                Ok(true) if !lost => &mut called_lost,
                Ok(false) if lost => &mut missed,
                Ok(_) => &mut right,
                Err(_) => &mut faults,
            };
            let sum = values.iter().map(|&value| u128::from(value)).sum();
            *cases = cases.merge(Cases { count: 1, smallest: Some((sum, index)) });
        }
        Ok([right, called_lost, missed, faults])
    };
    let blocks = (0..count.div_ceil(BLOCK)).into_par_iter().map(test_block);
    let [right, called_lost, missed, faults] = blocks.try_reduce(Default::default, |a, b| {
        Ok(std::array::from_fn(|kind| a[kind].merge(b[kind])))
    })?;

    let smallest = |cases: Cases| {
        let (index, mut values) = (cases.smallest?.1, vec![0; rule.variables]);
        is_lost(index, &mut values);
        Some((show.as_ref().map_or(Shown::heaps(&values), |show| show(index)), values))
    };
    if let Some((position, values)) = smallest(faults)
        && let Err(fault) = rule.holds(&values)
    {
        invalid!("in the rule {} at position {position}: {fault}", quoted(rule.text));
    }
    Ok(RuleAudit {
        holds: called_lost.count + missed.count == 0,
        positions: right.count + called_lost.count + missed.count,
        false_positive: smallest(called_lost).map(|found| found.0),
        false_negative: smallest(missed).map(|found| found.0),
        false_positives: called_lost.count,
        false_negatives: missed.count,
    })
}
