//! Tests a `--losing-if` rule on every position up to the start.

use std::sync::Mutex;

use antipode_search::Budget;

use super::expression::Expression;
use crate::error::{Error, invalid, quoted};
use crate::parallel::in_blocks;
use crate::{Outcomes, RuleAudit, Shown};

/// The positions that a thread takes at a time.
const BLOCK: usize = 1 << 12;

/// How many positions are of some kind, and the sum and the number of the smallest.
#[derive(Clone, Copy, Default)]
struct Cases {
    count: u64,
    smallest: Option<(u128, u64)>,
}

impl Cases {
    fn add(&mut self, other: Cases) {
        self.count += other.count;
        self.smallest = self.smallest.into_iter().chain(other.smallest).min();
    }
}

pub(super) fn audit(
    rule: &Expression,
    Outcomes { count, is_lost, show }: Outcomes,
    budget: &Budget,
) -> Result<RuleAudit, Error> {
    let totals = Mutex::new([Cases::default(); 4]);
    in_blocks(count as usize, BLOCK, budget, &|block| {
        budget.report(block.start as u64, Some(count), "positions", None);
        let (mut found, mut values) = ([Cases::default(); 4], vec![0; rule.variables]);
        let [right, called_lost, missed, faults] = &mut found;
        for index in block.start as u64..block.end as u64 {
            let Some(lost) = is_lost(index, &mut values) else { continue };
            let cases = match rule.holds(&values) {
                Ok(claim) if claim == lost => {
                    right.count += 1;
                    continue;
                }
                Ok(true) => &mut *called_lost,
                Ok(false) => &mut *missed,
                Err(_) => &mut *faults,
            };
            let sum = values.iter().map(|&value| u128::from(value)).sum();
            cases.add(Cases { count: 1, smallest: Some((sum, index)) });
        }
        let mut totals = totals.lock().expect("no holder panics");
        totals.iter_mut().zip(found).for_each(|(total, cases)| total.add(cases));
        Ok(())
    })?;
    let [right, called_lost, missed, faults] = totals.into_inner().expect("no holder panics");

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
