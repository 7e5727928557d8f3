//! How many cheapest solutions there are, once their cost is known. They end at the first goal on
//! their way, and two moves of the same effect make two solutions.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, HashMap, HashSet};

use antipode_search::{Budget, Puzzle, Stop};
use indexmap::IndexMap;
use indexmap::map::Entry;
use num_bigint::BigUint;

use super::heuristics::ready;
use super::paths::is_informed;
use super::searches::Searches;
use super::solver::Tuning;
use super::state::{Goals, Position};
use crate::error::Error;

/// A number of solutions, or `None` if moves that cost nothing go round in a circle on one.
pub(crate) type Ways = Option<BigUint>;

type Test<'a, G, Answer> = &'a dyn Fn(&<G as Puzzle>::State) -> Answer;

/// What a table holds for a state, with room to grow.
pub(super) fn entry_bytes<G: Puzzle>(graph: &G) -> u64 {
    (3 * size_of::<G::State>() + graph.heap_bytes_per_state() + 112) as u64
}

/// The least cost of each state that the estimate leaves on a solution of at most `optimum`.
fn costs_within<G: Puzzle>(
    graph: &G,
    start: &G::State,
    (is_goal, estimate): (Test<G, bool>, Test<G, u64>),
    optimum: u64,
    budget: &Budget,
) -> Result<IndexMap<G::State, u64>, Stop> {
    let (mut least, move_cost) = (IndexMap::from([(start.clone(), 0_u64)]), graph.costs());
    let mut open = BinaryHeap::from([Reverse((0, 0))]);
    while let Some(Reverse((cost, index))) = open.pop() {
        let (state, &known) = least.get_index(index).expect("it was added");
        if known < cost || is_goal(state) {
            continue;
        }
        let state = state.clone();
        budget.check().and(budget.check_memory(least.len() as u64 * entry_bytes(graph)))?;
        budget.report(least.len() as u64, None, "states", Some(cost));
        graph.successors(&state, |step, next| {
            let cost = cost.saturating_add(move_cost.as_ref().map_or(1, |of| of(&state, step)));
            let entry = least.entry(next);
            let is_better = match &entry {
                Entry::Occupied(known) => cost < *known.get(),
                Entry::Vacant(new) => cost <= optimum && estimate(new.key()) <= optimum - cost,
            };
            if is_better {
                open.push(Reverse((cost, entry.insert_entry(cost).index())));
            }
        });
    }
    Ok(least)
}

/// The ways from the first of some states to a goal, by moves that keep to their least costs.
fn ways_through<G: Puzzle>(
    graph: &G,
    least: &IndexMap<G::State, u64>,
    is_goal: Test<G, bool>,
    budget: &Budget,
) -> Result<Ways, Stop> {
    #[derive(Clone, Copy, PartialEq)]
    enum Mark {
        New,
        Open,
        /// Open, and met again.
        Circled,
        Done,
    }
    let (mut marks, mut ways) = (vec![Mark::New; least.len()], vec![BigUint::ZERO; least.len()]);
    // Each state, and once it is open the states that its moves lead to.
    let (mut stack, move_cost) = (vec![(0, None)], graph.costs());
    while let Some((index, onward)) = stack.pop() {
        let (state, &cost) = least.get_index(index).expect("it was added");
        match (onward, marks[index]) {
            (None, Mark::New) if is_goal(state) => {
                (marks[index], ways[index]) = (Mark::Done, 1_u8.into())
            }
            (None, Mark::New) => {
                budget.check()?;
                let mut onward = Vec::new();
                graph.successors(state, |step, next| {
                    let cost =
                        cost.saturating_add(move_cost.as_ref().map_or(1, |of| of(state, step)));
                    onward.extend(
                        least.get_full(&next).filter(|known| *known.2 == cost).map(|known| known.0),
                    );
                });
                marks[index] = Mark::Open;
                stack.push((index, Some(onward.clone())));
                stack.extend(onward.into_iter().map(|next| (next, None)));
            }
            (None, Mark::Open) => marks[index] = Mark::Circled,
            (None, _) => {}
            (Some(onward), mark) => {
                (ways[index], marks[index]) =
                    (onward.iter().map(|&next| &ways[next]).sum(), Mark::Done);
                if mark == Mark::Circled && ways[index] != BigUint::ZERO {
                    return Ok(None);
                }
            }
        }
    }
    Ok(Some(ways.swap_remove(0)))
}

/// Given the states of some shortest solutions by depth, adds all that lie between two of them. That
/// restores the solutions which differ from those only in the order or the names of their moves.
fn fill_gaps<G: Puzzle>(
    graph: &G,
    layers: &mut [HashSet<G::State>],
    budget: &Budget,
) -> Result<(), Stop> {
    let mut is_due = vec![true; layers.len()];
    while let Some(depth) = is_due.iter().position(|&is_due| is_due) {
        is_due[depth] = false;
        let held = layers.iter().map(HashSet::len).sum::<usize>();
        let [earlier, between, later, ..] = &mut layers[depth..] else { continue };
        let known = between.len();
        for state in earlier.iter() {
            let states = (held + between.len() - known) as u64;
            budget.check().and(budget.check_memory(2 * states * entry_bytes(graph)))?;
            graph.successors(state, |_, next| {
                let mut leads_on = false;
                if !between.contains(&next) {
                    graph.successors(&next, |_, after| {
                        leads_on = leads_on || later.contains(&after)
                    });
                }
                between.extend(leads_on.then_some(next));
            });
        }
        if between.len() > known {
            is_due[depth + 1] = true;
            is_due[depth.saturating_sub(1)] |= depth > 0;
        }
    }
    Ok(())
}

impl<G: Puzzle> Searches<G> {
    /// Counts among the states of some solutions that stand for all.
    fn ways_like(
        &self,
        start: &G::State,
        paths: Vec<Vec<G::Move>>,
        is_goal: Test<G, bool>,
        budget: &Budget,
    ) -> Result<Ways, Error> {
        let mut layers = vec![HashSet::from([start.clone()])];
        layers.resize(paths.first().map_or(0, Vec::len) + 1, HashSet::new());
        for path in paths {
            let held = layers.iter().map(HashSet::len).sum::<usize>() as u64;
            budget.check().and(budget.check_memory(2 * held * entry_bytes(&self.graph)))?;
            let mut state = start.clone();
            for (step, layer) in path.into_iter().zip(&mut layers[1..]) {
                state = self.packing.play(&self.graph, &state, step)?;
                layer.insert(state.clone());
            }
        }
        fill_gaps(&self.graph, &mut layers, budget)?;
        let depths = layers
            .into_iter()
            .zip(0..)
            .flat_map(|(states, depth)| states.into_iter().map(move |state| (state, depth)));
        Ok(ways_through(&self.graph, &depths.collect(), is_goal, budget)?)
    }

    /// The costs to the goals of up to `most` states within a radius, and the least that any other can be.
    pub(super) fn near_goals(
        &self,
        ends: &[G::State],
        (radius, most): (u64, usize),
        budget: &Budget,
    ) -> Result<(HashMap<G::State, u64>, u64), Stop> {
        let (mut near, mut beyond) = (HashMap::new(), u64::MAX);
        let Some(backward) = self
            .offers
            .backward
            .as_ref()
            .filter(|_| !ends.is_empty() && !self.offers.is_explored_first)
        else {
            return Ok((near, 0));
        };
        let mut visit = |state: &G::State, cost| {
            if cost > radius || near.len() == most {
                beyond = cost;
            } else {
                near.insert(state.clone(), cost);
            }
            beyond == u64::MAX
        };
        // The search holds about as much again.
        (backward.each_to)(&self.graph, ends, &mut visit, &budget.less(budget.memory() / 3 * 2))?;
        Ok((near, beyond))
    }

    /// Counts with what the tuning's solver had: its heuristic, or its way of searching from both ends.
    pub(super) fn count_ways(
        &self,
        tuning: &Tuning,
        (from, goals): (&Position, &Goals),
        optimum: u64,
        budget: &Budget,
    ) -> Result<Ways, Error> {
        let (graph, start, ends) = (&self.graph, self.pack(from), self.pack_all(&goals.positions));
        let test = self.offers.goal_test.as_ref().filter(|_| goals.is_own);
        let is_goal =
            |state: &G::State| test.map_or_else(|| ends.contains(state), |t| t(graph, state));
        let among_states = |estimate: Test<G, u64>, budget: &Budget| {
            let (near, beyond) = match is_informed(tuning.solver) && tuning.solver != "bae" {
                true => Default::default(),
                false => self.near_goals(&ends, (optimum / 2, usize::MAX), budget)?,
            };
            let budget = &budget.less(near.len() as u64 * entry_bytes(graph));
            let estimate = |state: &G::State| {
                near.get(state).copied().unwrap_or_else(|| beyond.max(estimate(state)))
            };
            ways_through(
                graph,
                &costs_within(graph, &start, (&is_goal, &estimate), optimum, budget)?,
                &is_goal,
                budget,
            )
        };
        if self.unproved(goals, tuning).is_some() {
            return Ok(among_states(&*self.trusted(&ends).cost, budget)?);
        }
        let mut ways = None;
        self.guided(goals, tuning, budget, &mut |guide, plain| {
            let Some(guide) = guide else {
                ways = among_states(&*plain.cost, budget)?;
                return Ok(());
            };
            // Storing states is hopeless where only IDA* gets through.
            if tuning.solver == "ida" && graph.costs().is_none() {
                let listed = guide.outline(&start, budget);
                match listed.stopped {
                    None => {
                        ways = self.ways_like(&start, listed.solutions, &is_goal, &budget.less(guide.heuristic().1))?;
                        return Ok(());
                    }
                    Some(Stop::Memory { .. }) => budget.warn("the solutions are too many to go through, so the states on them are stored instead"),
                    Some(stop) => return Err(stop.into()),
                }
            }
            let (left, estimate) = ready(guide, budget)?;
            ways = among_states(&*estimate.cost, &left)?;
            Ok(())
        })?;
        Ok(ways)
    }
}
