//! `bfs --by-cost`: the states at each least cost.

use std::rc::Rc;

use antipode_search::bfs::End;
use antipode_search::wording::counted;
use antipode_search::{Budget, Stop};

use super::count_layers;
use super::outcome::{BfsAnswer, table};
use crate::error::Error;
use crate::family::{Position, Space};
use crate::limits::too_large;
use crate::outcome::grouped;
use crate::report::Outcome;

/// The least that the search holds for a state.
const BYTES_PER_STATE: f64 = 16.0;

/// Each least cost with its states, and the limit that ended the list.
type Costs = (Vec<[u64; 2]>, Option<Stop>);

fn by_layers(space: &dyn Space, starts: &[Position], budget: &Budget) -> Result<Costs, Error> {
    let layers = count_layers(space, starts, budget, "try a smaller size")?.layers;
    let stopped = if let End::Stopped(stop) = layers.end { Some(stop) } else { None };
    Ok((layers.counts.into_iter().zip(0..).map(|(states, cost)| [cost, states]).collect(), stopped))
}

fn by_dijkstra(space: &dyn Space, starts: &[Position], budget: &Budget) -> Result<Costs, Error> {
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
    Ok((costs, stopped))
}

pub(super) fn count(
    space: &dyn Space,
    starts: &[Position],
    has_costs: bool,
    budget: &Budget,
) -> Result<Outcome<BfsAnswer>, Error> {
    let (costs, stopped) = if has_costs { by_dijkstra } else { by_layers }(space, starts, budget)?;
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
