//! `bfs --by-cost`: the states at each least cost, by Dijkstra's algorithm.

use std::rc::Rc;

use antipode_search::Budget;
use antipode_search::wording::counted;

use super::outcome::{BfsAnswer, table};
use crate::error::Error;
use crate::family::{Position, Space};
use crate::limits::too_large;
use crate::outcome::grouped;
use crate::report::Outcome;

/// The least that the search holds for a state.
const BYTES_PER_STATE: f64 = 16.0;

pub(super) fn count(
    space: &dyn Space,
    starts: &[Position],
    budget: &Budget,
) -> Result<Outcome<BfsAnswer>, Error> {
    let size = space.size();
    let needed =
        size.log10_states.filter(|_| !size.is_loose).map(|states| states + BYTES_PER_STATE.log10());
    if let Some(needed) = needed.filter(|&needed| needed > (budget.memory() as f64).log10()) {
        return Err(Error::limit(too_large(
            size.log10_states,
            needed,
            budget,
            "try a smaller size",
        )));
    }
    // Every state may have a cost of its own.
    let for_costs = budget.memory() / 8;
    let (mut costs, mut is_full) = (Vec::<[u64; 2]>::new(), Ok(()));
    let mut count = |cost| {
        match costs.last_mut() {
            Some([last, states]) if *last == cost => *states += 1,
            _ => costs.push([cost, 1]),
        }
        let bytes = 2 * size_of_val(&costs[..]) as u64;
        if bytes > for_costs {
            is_full = budget.less(budget.memory() - for_costs).check_memory(bytes);
        }
        is_full.is_ok()
    };
    let stopped = space.each_cost(starts, &mut count, &budget.less(for_costs)).and(is_full).err();
    // More states may have the last cost.
    costs.truncate(costs.len().saturating_sub(usize::from(stopped.is_some())));

    let (states, dearest) =
        (costs.iter().map(|pair| pair[1]).sum::<u64>(), costs.last().map_or(0, |pair| pair[0]));
    let costs = Rc::new(costs);
    let (listed, all) = (costs.clone(), counted(grouped(states), "state"));
    let mut report = table("cost", costs.len(), move |index| listed[index]);
    report.say(match stopped {
        None => format!("{all} in all. The greatest least cost: {dearest}"),
        Some(_) => format!("{all} up to cost {dearest}. The search is incomplete."),
    });
    let found = BfsAnswer {
        costs: Some(costs),
        states: Some(states),
        complete: stopped.is_none(),
        ..Default::default()
    };
    Ok(report.stopped(stopped).with(found))
}
