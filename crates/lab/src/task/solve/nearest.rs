//! The cheapest solution from any of several starts.
//!
//! The starts take turns, each twice as long as the last, so that a far one cannot hold up a near one.
//! A start drops out once its lower bound shows that it cannot win.

use std::time::Duration;

use antipode_search::Budget;
use num_bigint::BigUint;

use super::session::{Found, Session};
use crate::error::{Error, Status};
use crate::family::Answer;
use crate::task::instances::Instance;

const FIRST_TURN: Duration = Duration::from_millis(50);

fn cost(found: &Found) -> Option<&BigUint> {
    if let Answer::Solved(solved) = &found.answer { Some(&solved.cost) } else { None }
}

/// The place of the start that won, and what came of it.
pub(super) fn solve(
    session: &mut Session,
    starts: &[Instance],
    budget: &Budget,
) -> Result<(usize, Found), Error> {
    // For each start, what is proved of its cost unless it has no solution, and whether more time may help.
    let mut known = vec![(Some(BigUint::ZERO), true); starts.len()];
    let (mut best, mut turn): (Option<(usize, Found)>, _) = (None, FIRST_TURN);
    while known.iter().any(|own| own.1) && (best.is_none() || budget.check().is_ok()) {
        for place in 0..starts.len() {
            let least = best.as_ref().and_then(|best| cost(&best.1));
            known[place].1 &= least.is_none_or(|least| known[place].0.as_ref() < Some(least));
            if !known[place].1 || (best.is_some() && budget.check().is_err()) {
                continue;
            }
            let own = budget.clone().with_time_limit(turn);
            let found = match session.solve(&starts[place], &own) {
                Err(error) if error.status() == Status::Stopped && own.check().is_err() => {
                    if best.is_none() {
                        budget.check()?;
                    }
                    continue;
                }
                found => found?,
            };
            let is_shut_in = matches!(found.answer, Answer::Unsolvable(_));
            let bound = known[place].0.take().max(Some(found.answer.lower_bound()));
            known[place] = (bound.filter(|_| !is_shut_in), !is_shut_in && own.check().is_err());
            let is_better = match (cost(&found), least) {
                (new, Some(old)) => new.is_some_and(|new| new < old),
                _ => best.is_none() || !is_shut_in,
            };
            best = if is_better { Some((place, found)) } else { best };
        }
        turn *= 2;
    }
    let (place, mut found) = best.expect("a start was tried");
    let least = known.iter().filter_map(|own| own.0.clone()).min().unwrap_or_default();
    match &mut found.answer {
        Answer::Solved(solved) => {
            solved.stopped = budget.check().err().filter(|_| least < solved.cost);
            solved.lower_bound = least.min(solved.cost.clone());
        }
        Answer::Stopped { lower_bound, .. } => *lower_bound = least.try_into().unwrap_or(u64::MAX),
        Answer::Unsolvable(_) if known.iter().any(|own| own.0.is_some()) => budget.check()?,
        _ => {}
    }
    Ok((place, found))
}
