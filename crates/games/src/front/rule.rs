//! Tests a `--losing-if` rule on every position up to the start.

use antipode_search::{Budget, Stop};
use rayon::prelude::*;

use super::expression::Expression;
use crate::error::{Error, invalid, quoted, within};
use crate::family::Family;
use crate::report::joined;
use crate::{RuleAudit, Shown};

const MAX_POSITIONS: f64 = (1 << 27) as f64;
/// The positions that a thread takes at a time.
const BLOCK: u64 = 1 << 12;

/// How many positions are of some kind, and the smallest: by its sum, and then by its list.
#[derive(Default)]
struct Cases {
    count: u64,
    smallest: Option<(u64, Vec<u64>)>,
}

impl Cases {
    /// Positions come in the order of their lists, so only a smaller sum displaces the smallest.
    fn add(&mut self, sizes: &[u64]) {
        self.count += 1;
        let sum = sizes.iter().sum();
        if self.smallest.as_ref().is_none_or(|(least, _)| sum < *least) {
            self.smallest = Some((sum, sizes.to_vec()));
        }
    }

    fn merge(self, other: Cases) -> Cases {
        Cases {
            count: self.count + other.count,
            smallest: self.smallest.into_iter().chain(other.smallest).min(),
        }
    }

    fn shown(&self) -> Option<Shown> {
        self.smallest.as_ref().map(|(_, sizes)| Shown::heaps(sizes))
    }
}

#[derive(Default)]
struct Tally {
    positions: u64,
    false_positives: Cases,
    false_negatives: Cases,
    faults: Cases,
}

impl Tally {
    fn merge(self, other: Tally) -> Tally {
        Tally {
            positions: self.positions + other.positions,
            false_positives: self.false_positives.merge(other.false_positives),
            false_negatives: self.false_negatives.merge(other.false_negatives),
            faults: self.faults.merge(other.faults),
        }
    }
}

pub(super) fn audit(
    game: &impl Family,
    losing_if: &str,
    budget: &Budget,
) -> Result<RuleAudit, Error> {
    let Some(limits) = game.variables() else {
        invalid!(
            "a rule needs a game of heaps, tokens or cells to count, and `{}` has none",
            game.spec()
        );
    };
    let rule = Expression::parse(losing_if, limits.len())?;
    within(limits.iter().map(|&limit| limit as f64 + 1.0).product(), MAX_POSITIONS, "positions")?;
    let count: u64 = limits.iter().map(|limit| limit + 1).product();
    let is_lost = game.truth(budget)?;

    let test_block = |block: u64| -> Result<Tally, Stop> {
        budget.check()?;
        budget.report(block * BLOCK, Some(count), "positions", None);
        let (mut tally, mut sizes) = (Tally::default(), limits.clone());
        for mut index in block * BLOCK..count.min((block + 1) * BLOCK) {
            for (size, limit) in sizes.iter_mut().zip(&limits).rev() {
                (index, *size) = (index / (limit + 1), index % (limit + 1));
            }
            let Some(lost) = is_lost(&sizes) else { continue };
            tally.positions += 1;
            match rule.holds(&sizes) {
                Ok(true) if !lost => tally.false_positives.add(&sizes),
                Ok(false) if lost => tally.false_negatives.add(&sizes),
                Ok(_) => {}
                Err(_) => tally.faults.add(&sizes),
            }
        }
        Ok(tally)
    };
    let blocks = (0..count.div_ceil(BLOCK)).into_par_iter().map(test_block);
    let tally = blocks.try_reduce(Tally::default, |one, other| Ok(one.merge(other)))?;

    if let Some((_, sizes)) = &tally.faults.smallest
        && let Err(fault) = rule.holds(sizes)
    {
        invalid!("in the rule {} at position {}: {fault}", quoted(losing_if), joined(sizes, ","));
    }
    Ok(RuleAudit {
        holds: tally.false_positives.count + tally.false_negatives.count == 0,
        positions: tally.positions,
        false_positive: tally.false_positives.shown(),
        false_negative: tally.false_negatives.shown(),
        false_positives: tally.false_positives.count,
        false_negatives: tally.false_negatives.count,
    })
}
