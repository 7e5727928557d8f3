use std::time::Duration;

use antipode_search::Budget;
use antipode_search::wording::counted;

use super::puzzle_options::PuzzleOptions;
use super::request::{Prepared, Request, job};
use crate::error::Status;
use crate::family::{Bounds, Registry};
use crate::outcome::{Count, answer, grouped};
use crate::report::{Outcome, Report};

/// A longer number is shown by its logarithm in the text.
const SHOWN_DIGITS: f64 = 60.0;

/// `bounds`: a puzzle's states, and the moves that some must need.
#[derive(clap::Args, Clone, Debug)]
#[non_exhaustive]
pub struct BoundsRequest {
    /// The puzzle.
    #[command(flatten)]
    pub puzzle: PuzzleOptions,
}

answer! {
    /// What `bounds` found.
    struct BoundsAnswer {
        /// The number of states, up to 10,000 digits.
        states: Option<Count>,
        /// Its base-ten logarithm.
        log10_states: f64,
        /// Proved: some state needs this many moves.
        lower_bound: Count,
        /// `integers` or `logarithms`.
        method: &'static str,
    }
}

impl Request for BoundsRequest {
    type Outcome = Outcome<BoundsAnswer>;

    fn prepare(self, registry: &Registry, budget: &Budget) -> Prepared<Self> {
        let (family, mut spec) = self.puzzle.read(registry, None, budget)?;
        // With no time, this only checks the input.
        spec.budget = budget.clone().with_time_limit(Duration::ZERO);
        let quick = match family.count(&spec) {
            Err(error) if error.status() != Status::Stopped => return Err(error),
            counted => counted.ok(),
        };
        job(true, move |budget| {
            spec.budget = budget.clone();
            let Bounds { states, log10_states, lower_bound, is_exact } =
                quick.map_or_else(|| family.count(&spec), Ok)?;
            let (mut report, method) =
                (Report::new(true), if is_exact { "integers" } else { "logarithms" });
            report.say(match states.as_ref().filter(|_| log10_states < SHOWN_DIGITS) {
                Some(states) => format!("Positions: {}", grouped(states)),
                None => format!("Positions: 10^{log10_states:.2}"),
            });
            let moves = counted(grouped(lower_bound), "move");
            report.say(format!("Some need at least {moves}, by counting in {method}."));
            let (states, lower_bound) = (states.map(Count), lower_bound.into());
            Ok(report.with(BoundsAnswer { states, log10_states, lower_bound, method }))
        })
    }
}
