//! Grundy sequences of subtraction and octal games, and their proved periods.
//!
//! ```
//! use antipode_games::nimbers::{HeapRules, Method, Nimbers, Period};
//! use antipode_search::Budget;
//!
//! let kayles = HeapRules::octal("0.77")?;
//! let found = Nimbers::compute(&kayles, 1000, Method::Auto, &Budget::unlimited());
//! assert_eq!(found.period, Some(Period { length: 12, start: 71 }));
//! assert_eq!(found.value(1_000_000_000_000), Some(1));
//! # Ok::<(), antipode_games::Error>(())
//! ```

mod period;
mod plain;
mod rules;
mod sparse;

use antipode_search::Budget;
pub use period::Period;
pub use rules::HeapRules;

use crate::error::{Error, too_large, within};

/// The most values that are computed one by one.
pub const MAX_VALUES: u64 = 1 << 28;
/// The values searched for a period before a heap past [`MAX_VALUES`] is refused.
const TRIAL_VALUES: u64 = 1 << 16;
/// The most options that the plain recurrence may look at, which is about an hour's work.
const MAX_PLAIN_OPTIONS: f64 = 1e13;
/// The values, and either the two copies of a stage or the table that looks for a period.
const BYTES_PER_VALUE: u64 = 6;

/// How the values are computed. All methods give the same values and the same period.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Method {
    /// The sparse-space method, until a proved period gives the rest.
    #[default]
    Auto,
    /// The sparse-space method, for every heap.
    Sparse,
    /// The plain recurrence, for every heap.
    Plain,
}

/// The Grundy values of the heaps from 0 up.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Nimbers {
    /// The values that were computed one by one. [`Nimbers::value`] goes on by the period.
    pub values: Vec<u16>,
    /// The period, if the values prove one.
    pub period: Option<Period>,
    /// The largest value.
    pub max: u64,
    /// The first heap that has the largest value.
    pub max_at: u64,
    /// Why the values end before the heap that was asked for, if they do.
    pub stopped: Option<Error>,
}

impl Nimbers {
    /// The values up to and including `heap`, or as many as the budget and the limits allow.
    pub fn compute(rules: &HeapRules, heap: u64, method: Method, budget: &Budget) -> Nimbers {
        let mut found = Nimbers { values: vec![], period: None, max: 0, max_at: 0, stopped: None };
        found.stopped = found.fill(rules, heap, method, budget).err();
        let max = found.values.iter().copied().max().unwrap_or(0);
        found.max_at = found.values.iter().position(|&value| value == max).unwrap_or(0) as u64;
        found.max = max.into();
        found
    }

    /// The value of a heap, if it was computed or follows from the period.
    pub fn value(&self, heap: u64) -> Option<u64> {
        let heap = match self.period {
            Some(Period { length, start }) if heap > start => start + (heap - start) % length,
            _ => heap,
        };
        self.values.get(usize::try_from(heap).ok()?).map(|&value| value.into())
    }

    fn fill(
        &mut self,
        rules: &HeapRules,
        heap: u64,
        method: Method,
        budget: &Budget,
    ) -> Result<(), Error> {
        let wanted = heap.saturating_add(1);
        let in_reach = within(wanted as f64, MAX_VALUES as f64, "values");
        if method != Method::Auto {
            in_reach.clone()?;
        }
        if method == Method::Plain {
            within(rules.option_count(heap / 2) * heap as f64, MAX_PLAIN_OPTIONS, "options")?;
        }
        let goal = if in_reach.is_ok() { wanted } else { TRIAL_VALUES } as usize;
        while self.values.len() < goal {
            let end = goal.min(64 + self.values.len() * 3 / 2);
            let bytes = BYTES_PER_VALUE * end as u64;
            budget.check_memory(bytes)?;
            self.values.reserve_exact(end - self.values.len());
            // Without splits the recurrence is linear already.
            if method == Method::Plain || rules.leaving_two.is_empty() {
                plain::extend(rules, &mut self.values, end, budget)?;
            } else {
                sparse::extend(rules, &mut self.values, [end, goal], &budget.less(bytes))?;
            }
            budget.report(end as u64, Some(goal as u64), "values", None);
            if method == Method::Auto || end == goal {
                self.period = period::prove(&self.values, rules.largest_take(), budget)?;
            }
            if self.period.is_some() {
                return Ok(());
            }
        }
        in_reach.or_else(|error| too_large!("{error}, and the first {goal} prove no period"))
    }
}
