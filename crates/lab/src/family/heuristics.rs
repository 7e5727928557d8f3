//! Which heuristic a name means on one type of graph, and whether it keeps its promises.

use antipode_search::path::Estimate;
use antipode_search::{Budget, Puzzle, Stop};

use super::foreign::Unproved;
use super::paths::is_informed;
use super::searches::{Heuristic, Searches};
use super::solver::{Informed, Tuning};
use super::space::Nearest;
use super::state::{Goals, Position};
use crate::error::{Ability, Error};

/// The heuristic that every puzzle has.
pub(super) const ZERO: &str = "zero";

/// What is done with the puzzle's own heuristics, if they serve, and with the plain one.
type Work<'a, G> = dyn FnMut(
        Option<&mut (dyn Informed<<G as Puzzle>::State, <G as Puzzle>::Move> + 'static)>,
        &Estimate<'_, <G as Puzzle>::State>,
    ) -> Result<(), Error>
    + 'a;

/// A guide's heuristic once its first tables are built, and what those leave of the budget.
pub(super) fn ready<'a, State, Move>(
    guide: &'a mut (dyn Informed<State, Move> + 'static),
    budget: &Budget,
) -> Result<(Budget, Estimate<'a, State>), Stop> {
    guide.estimate(budget)?;
    Ok((budget.less(guide.heuristic().1), guide.estimate(budget)?))
}

/// A state at which a heuristic breaks a promise.
pub(crate) struct Flaw {
    pub(crate) state: Position,
    pub(crate) estimate: u64,
    pub(crate) optimum: u64,
    /// Against consistency: a successor, its estimate, and the cost of the move there.
    pub(crate) next: Option<(Position, u64, u64)>,
}

/// What an audit found, going outward from the goals.
#[derive(Default)]
pub(crate) struct Findings {
    pub(crate) heuristic: String,
    pub(crate) states: u64,
    /// The optimum of the last of them.
    pub(crate) reach: u64,
    pub(crate) overestimate: Option<Flaw>,
    pub(crate) inconsistency: Option<Flaw>,
    pub(crate) stopped: Option<Stop>,
}

impl<G: Puzzle> Searches<G> {
    /// One of the heuristics without tables: that of this name, or else the first if it applies.
    fn listed(
        &self,
        goals: &Goals,
        name: Option<&str>,
    ) -> Result<Option<&(&'static str, Heuristic<G>)>, Error> {
        let all = &self.offers.heuristics;
        let Some(name) = name else { return Ok(all.first().filter(|_| goals.is_own)) };
        match all.iter().find(|(known, _)| known.eq_ignore_ascii_case(name)) {
            Some(_) if !goals.is_own => {
                Err(Error::bad_input("it is for the puzzle's own goal; leave out --to"))
            }
            None if self.offers.tables.is_some() => Err(Error::bad_input(
                "the puzzle has no such heuristic at this size, or towards these goals",
            )),
            None => {
                let names = all.iter().map(|heuristic| heuristic.0);
                let names = names.chain(self.unproved.iter().map(|other| other.0)).chain([ZERO]);
                Err(Error::unknown("heuristic", name, &Vec::from_iter(names)))
            }
            found => Ok(found),
        }
    }

    /// The greater of a listed heuristic and of the estimate towards the nearest of `ends`.
    fn plain<'a>(
        &'a self,
        ends: &'a [G::State],
        listed: Option<&'a (&str, Heuristic<G>)>,
        is_named: bool,
    ) -> Estimate<'a, G::State> {
        let towards = self.offers.estimate.as_ref().filter(|_| !is_named && !ends.is_empty());
        let names =
            Vec::from_iter(listed.map(|own| own.0).into_iter().chain(towards.map(|own| own.0)));
        if names.is_empty() {
            return Estimate::consistent(ZERO, |_| 0);
        }
        Estimate::admissible(names.join(" or "), move |state| {
            let to_each =
                towards.iter().flat_map(|(_, f)| ends.iter().map(|end| f(&self.graph, state, end)));
            to_each.min().max(listed.map(|(_, own)| own(&self.graph, state))).unwrap_or(0)
        })
    }

    /// The unproved heuristic that a search is to use: the one named, or the first if there is no other.
    pub(super) fn unproved(&self, goals: &Goals, tuning: &Tuning) -> Option<&Unproved> {
        let is_alone =
            self.offers.heuristics.is_empty() && self.offers.tables.is_none() && goals.is_own;
        let is_meant = |own: &&Unproved| {
            tuning.heuristic.as_ref().map_or(is_alone, |name| own.0.eq_ignore_ascii_case(name))
        };
        self.unproved.iter().find(is_meant).filter(|_| is_informed(tuning.solver))
    }

    pub(super) fn estimates(&self, (_, estimate): &Unproved, states: &[G::State]) -> Vec<u64> {
        estimate(&Vec::from_iter(
            states.iter().map(|state| self.packing.unpack(&self.graph, state)),
        ))
    }

    /// The puzzle's own estimate that needs no tables.
    pub(super) fn trusted<'a>(&'a self, ends: &'a [G::State]) -> Estimate<'a, G::State> {
        self.plain(ends, None, false)
    }

    /// Does some work with the heuristics that a tuning asks for, and keeps their tables afterwards.
    pub(super) fn guided(
        &self,
        goals: &Goals,
        tuning: &Tuning,
        budget: &Budget,
        work: &mut Work<'_, G>,
    ) -> Result<(), Error> {
        if let Some(own) = self.unproved(goals, tuning) {
            let cost = |state: &G::State| self.estimates(own, std::slice::from_ref(state))[0];
            return work(None, &Estimate::admissible(own.0, cost));
        }
        let (ends, named) = (self.pack_all(&goals.positions), tuning.heuristic.as_deref());
        let is_listed =
            |name| self.offers.heuristics.iter().any(|own| own.0.eq_ignore_ascii_case(name));
        let wants_tables = named.map_or(!tuning.is_plain, |name| name != ZERO && !is_listed(name));
        let tables = self.offers.tables.filter(|_| wants_tables && is_informed(tuning.solver));
        let kept = || self.guide.lock().expect("no holder panics");
        // Taken out, since a thread that waits for others may pick up another position.
        let earlier = tables.and_then(|_| kept().take()).filter(|(known, _)| *known == ends);
        let mut guide = match (earlier, tables) {
            (Some((_, guide)), _) => guide,
            (None, Some(tables)) => tables(&self.graph, &ends, tuning, budget)?,
            (None, None) => None,
        };
        let listed = if named == Some(ZERO) {
            None
        } else {
            self.listed(goals, named.filter(|_| guide.is_none()))?
        };
        let outcome = work(guide.as_deref_mut(), &self.plain(&ends, listed, named.is_some()));
        if tables.is_some() {
            *kept() = Some((ends, guide));
        }
        outcome
    }

    /// Notes what is wrong at one state, and says whether there is more to find out.
    fn examine(
        &self,
        cost: &dyn Fn(&G::State) -> u64,
        state: &G::State,
        optimum: u64,
        found: &mut Findings,
    ) -> bool {
        let (estimate, costs) = (cost(state), self.graph.costs());
        let unpack = |state: &G::State| self.packing.unpack(&self.graph, state);
        let flaw = |next| Some(Flaw { state: unpack(state), estimate, optimum, next });
        (found.states, found.reach) = (found.states + 1, optimum);
        if found.inconsistency.is_none() {
            self.graph.successors(state, |step, next| {
                let (step, after) = (costs.as_ref().map_or(1, |of| of(state, step)), cost(&next));
                if estimate > step.saturating_add(after) && found.inconsistency.is_none() {
                    found.inconsistency = flaw(Some((unpack(&next), after, step)));
                }
            });
        }
        if estimate > optimum {
            found.overestimate = flaw(None);
        }
        estimate <= optimum
    }

    pub(super) fn audit_heuristic(
        &self,
        tuning: &Tuning,
        (goals, mut nearest): (&Goals, Nearest<'_>),
        most_states: u64,
        budget: &Budget,
    ) -> Result<Findings, Error> {
        let mut found = Findings::default();
        self.guided(goals, tuning, budget, &mut |guide, plain| {
            let (left, own) = guide.map(|guide| ready(guide, budget)).transpose()?.unzip();
            let budget = left.as_ref().unwrap_or(budget);
            let estimate = own.as_ref().unwrap_or(plain);
            found.heuristic.clone_from(&estimate.name);
            let mut visit = |state: &G::State, optimum| {
                self.examine(&estimate.cost, state, optimum, &mut found)
                    && found.states < most_states
            };
            let ending = match &mut nearest {
                Nearest::Goals(goals) => {
                    let backward = self.offers.backward.as_ref().ok_or(Ability::InverseMoves)?;
                    (backward.each_to)(&self.graph, &self.pack_all(goals), &mut visit, budget)
                }
                Nearest::Listed(states) => {
                    let mut examined =
                        states.take_while(|(state, optimum)| visit(&self.pack(state), *optimum));
                    examined.try_for_each(|_| budget.check())
                }
            };
            found.stopped = ending.err();
            Ok(())
        })?;
        Ok(found)
    }
}
