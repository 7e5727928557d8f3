//! `audit --heuristic`: a heuristic against the optimum of every state, the nearest to a goal first.

use std::sync::Arc;

use antipode_search::Budget;
use antipode_search::wording::counted;

use super::game::{AuditAnswer, AuditRequest, Refutation};
use super::guidance::heuristic_named;
use super::request::{Prepared, job};
use crate::error::{At, Error};
use crate::family::{Findings, Flaw, Nearest, Problem, Tuning};
use crate::limits::too_large;
use crate::outcome::{Count, answer, grouped};
use crate::report::{Outcome, Report};

/// About what the search holds for a state.
const BYTES_PER_STATE: usize = 48;
/// The states that are tested of a puzzle that has too many.
const NEAREST_STATES: u64 = 1_000_000;

answer! {
    /// A state at which a heuristic overestimates, or else falls by more than a move costs.
    struct Misjudged {
        /// The state.
        state: String,
        /// What the heuristic says of it, unless that is that there is no way.
        estimate: Option<Count>,
        /// Its least cost to a goal.
        optimum: Count,
        /// Where the heuristic is admissible: the state after the move.
        next: Option<String>,
        /// What the heuristic says of that.
        next_estimate: Option<Count>,
        /// What the move costs.
        move_cost: Option<Count>,
    }
}

pub(super) fn prepare(
    problem: Arc<Problem>,
    name: &str,
    budget: &Budget,
) -> Prepared<AuditRequest> {
    let tuning = Tuning {
        solver: "astar",
        heuristic: heuristic_named(name),
        is_named: true,
        ..Tuning::default()
    };
    problem.check_goals()?;
    problem
        .space(budget)?
        .check_heuristic(&problem.own_goals(), &tuning, budget)
        .at("--heuristic")?;
    job(problem.is_small(5.0), move |budget| {
        let (space, goals) = (problem.space(budget)?, problem.own_goals());
        let size = space.size();
        let needed = size
            .log10_states
            .filter(|_| !size.is_loose)
            .map(|states| states + (BYTES_PER_STATE as f64).log10());
        let needed = needed.filter(|&needed| needed > (budget.memory() as f64).log10());
        let most = needed.map_or(u64::MAX, |_| NEAREST_STATES);
        let is_listed = problem.offers.reversed.is_some();
        let found = if problem.offers.has_inverses && (is_listed || !goals.positions.is_empty()) {
            let ends = if is_listed { problem.origins(budget)? } else { goals.positions.to_vec() };
            space.audit(&tuning, (&goals, Nearest::Goals(&ends)), most, budget)?
        } else {
            let whole = problem.explore(4 * BYTES_PER_STATE, budget, "try a smaller size")?;
            let mut nodes = Vec::from_iter(problem.optima(&whole, budget)?.into_iter().zip(0..));
            nodes.sort_unstable();
            let solvable = nodes.into_iter().take_while(|&(optimum, _)| optimum < u64::MAX);
            let mut states = solvable.map(|(optimum, node)| (whole.nodes.position(node), optimum));
            space.audit(
                &tuning,
                (&goals, Nearest::Listed(&mut states)),
                most,
                &budget.less(whole.graph.memory()),
            )?
        };
        let refusal = needed.map(|needed| {
            Error::limit(too_large(size.log10_states, needed, budget, "try a smaller size"))
        });
        let stopped = found.stopped.map(Error::from).or(refusal.filter(|_| found.states == most));
        Ok(tell(&problem, found, stopped))
    })
}

fn misjudged(
    problem: &Problem,
    Flaw { state, estimate, optimum, next }: Flaw,
    report: &mut Report,
) -> Misjudged {
    let (state, estimate) =
        (problem.rules.write(&state), (estimate < u64::MAX).then_some(estimate));
    let next = next.map(|(next, estimate, cost)| (problem.rules.write(&next), estimate, cost));
    let said = estimate.map_or("no way".to_owned(), |estimate| estimate.to_string());
    report.say(format!(
        "The counterexample nearest the goal:\n  {state}\n  estimate {said}, optimum {optimum}"
    ));
    report.say_all(next.iter().map(|(next, estimate, cost)| {
        format!("  a move of cost {cost} leads to {next}, with estimate {estimate}")
    }));
    Misjudged {
        state,
        estimate: estimate.map(Count::from),
        optimum: optimum.into(),
        next_estimate: next.as_ref().map(|next| next.1.into()),
        move_cost: next.as_ref().map(|next| next.2.into()),
        next: next.map(|next| next.0),
    }
}

fn tell(problem: &Problem, found: Findings, stopped: Option<Error>) -> Outcome<AuditAnswer> {
    let Findings { heuristic, states, reach, overestimate, inconsistency, .. } = found;
    let stopped = stopped.filter(|_| overestimate.is_none());
    let verdict =
        |is_refuted: bool| if is_refuted { Some(false) } else { stopped.is_none().then_some(true) };
    let admissible = verdict(overestimate.is_some());
    let flaw = overestimate.or(inconsistency);
    let (consistent, mut report) = (verdict(flaw.is_some()), Report::new(flaw.is_none()));
    let word =
        |holds: Option<bool>| holds.map_or("not known", |holds| if holds { "yes" } else { "no" });
    report.say(format!(
        "Heuristic: {heuristic}\nAdmissible: {}. Consistent: {}.",
        word(admissible),
        word(consistent)
    ));
    let tested = counted(grouped(states), "state");
    report.say(match admissible {
        Some(true) => format!("It was tested on all {tested} that can reach a goal."),
        _ => format!("It was tested on the {tested} nearest a goal, up to an optimum of {reach}."),
    });
    let counterexample =
        flaw.map(|flaw| Refutation::Estimate(misjudged(problem, flaw, &mut report)));
    report.stopped(stopped).with(AuditAnswer {
        holds: consistent,
        method: "exhaustive",
        positions: Some(states),
        heuristic: Some(heuristic),
        admissible,
        consistent,
        counterexample,
        ..AuditAnswer::default()
    })
}
