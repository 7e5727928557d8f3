//! Runs the search of some name on one type of graph.

use std::cell::OnceCell;
use std::time::{Duration, Instant};

use antipode_search::bfs::{self, Failure};
use antipode_search::deepening::Deepening;
use antipode_search::path::{Estimate, Outcome, Query, Search, each_from};
use antipode_search::pattern::Cache;
use antipode_search::{Budget, Puzzle, Stop};

use super::foreign::Unproved;
use super::heuristics::{ZERO, ready};
use super::searches::Searches;
use super::solution::{Answer, Effort};
use super::solver::Tuning;
use super::state::{Goals, Position};
use crate::error::{Ability, At, Error};

/// The solvers that need nothing of a puzzle's own.
pub(super) const SEARCHES: [&str; 10] = [
    "bfs",
    "bidirectional",
    "dijkstra",
    "astar",
    "ida",
    "bae",
    "bfhs",
    "weighted-astar",
    "greedy-best-first",
    "beam",
];
/// Those that take no heuristic, and those whose answers may cost more than the least.
const BLIND: [&str; 3] = ["bfs", "bidirectional", "dijkstra"];
const INEXACT: [&str; 3] = ["weighted-astar", "greedy-best-first", "beam"];
/// Those that also go against the moves.
pub(super) const FROM_BOTH_ENDS: [&str; 2] = ["bidirectional", "bae"];

/// The expansions that are spent on confirming what an unproved heuristic has led to.
const PROOF_PATIENCE: u64 = 500_000;

/// Whether a solver is a search that takes a heuristic.
pub(crate) fn is_informed(solver: &str) -> bool {
    SEARCHES.contains(&solver) && !BLIND.contains(&solver)
}

/// Whether a solver is a search that finds the least cost.
pub(crate) fn is_exact(solver: &str, has_costs: bool) -> bool {
    let counts_moves = ["bfs", "bidirectional", "bfhs"].contains(&solver);
    SEARCHES.contains(&solver) && !INEXACT.contains(&solver) && !(has_costs && counts_moves)
}

/// What every search of one position is given.
struct Question<'a, G: Puzzle> {
    tuning: &'a Tuning,
    starts: [G::State; 1],
    ends: Vec<G::State>,
    is_goal: &'a (dyn Fn(&G::State) -> bool + Sync),
    /// Why `bfhs` could not go on, if that was no limit.
    failure: OnceCell<Failure>,
    unproved: Option<&'a Unproved>,
}

impl<G: Puzzle<Move: 'static>> Searches<G> {
    /// Any search but `ida`. Only `bae` takes the second heuristic, which is from the start.
    fn search_once(
        &self,
        question: &Question<'_, G>,
        [ahead, behind]: [&Estimate<'_, G::State>; 2],
        patience: u64,
        budget: &Budget,
    ) -> Search<G::Move> {
        let Question { tuning, starts, ends, is_goal, unproved, .. } = question;
        let query = Query::new(&self.graph, starts, *is_goal).with_patience(patience);
        let between = Query::new(&self.graph, starts, &ends[..]).with_patience(patience);
        let cost: &dyn Fn(&G::State) -> u64 = &*ahead.cost;
        match (tuning.solver, &self.offers.backward, tuning.width) {
            ("bfs", ..) => query.bfs(budget),
            ("bidirectional", Some(backward), _) => (backward.bidirectional)(&between, budget),
            ("dijkstra", ..) => query.dijkstra(budget),
            ("bfhs", ..) => self.by_rising_bounds(question, &*ahead.cost, patience, budget),
            ("weighted-astar", ..) => query.weighted_astar(cost, tuning.weight, budget),
            ("greedy-best-first", ..) => query.greedy_best_first(cost, budget),
            ("beam", _, Some(width)) => {
                let each = |states: &[G::State]| match unproved {
                    Some(own) => self.estimates(own, states),
                    None => states.iter().map(cost).collect(),
                };
                query.beam_in_batches(&each, width, budget)
            }
            ("beam", _, None) => query.widening_beam(cost, budget),
            ("bae", Some(backward), _) => {
                let first = (backward.bae)(&between, [cost, &*behind.cost], budget);
                if ahead.is_consistent && behind.is_consistent {
                    return first;
                }
                // Its bounds hold only for consistent heuristics, and those of A* for any.
                let mut second = query.astar(cost, budget);
                second.expanded += first.expanded;
                second.generated += first.generated;
                second
            }
            _ => query.astar(cost, budget),
        }
    }

    /// Breadth-first heuristic search, with each bound in turn that may have a solution.
    fn by_rising_bounds(
        &self,
        Question { starts: [start], is_goal, failure, .. }: &Question<'_, G>,
        estimate: &(dyn Fn(&G::State) -> u64 + Sync),
        patience: u64,
        budget: &Budget,
    ) -> Search<G::Move> {
        let (puzzle, scratch) = (self.counted(), Cache::for_user().scratch());
        let found = bfs::heuristic_search(
            &puzzle,
            start,
            (*is_goal, estimate),
            patience,
            Some(&scratch),
            budget,
        );
        found.unwrap_or_else(|cause| {
            _ = failure.set(cause);
            Query::new(&self.graph, &[], *is_goal).bfs(budget)
        })
    }

    pub(super) fn find_path(
        &self,
        tuning: &Tuning,
        from: &Position,
        goals: &Goals,
        budget: &Budget,
    ) -> Result<(Answer, Effort), Error> {
        let (graph, name, mut ends) = (&self.graph, tuning.solver, self.pack_all(&goals.positions));
        let test = self.offers.goal_test.as_ref().filter(|_| goals.is_own);
        if FROM_BOTH_ENDS.contains(&name) && self.offers.is_explored_first {
            budget.warn(format_args!(
                "`{name}` first explores every state, to learn the inverse moves"
            ));
            let mut collect = |state: &G::State, _| {
                ends.extend(test.is_some_and(|test| test(graph, state)).then(|| state.clone()));
                true
            };
            each_from(graph, &[self.pack(from)], &mut collect, budget)?;
        } else if FROM_BOTH_ENDS.contains(&name) && ends.is_empty() {
            return Err(Ability::GoalState).at(format!("--solver {name}"));
        } else if FROM_BOTH_ENDS.contains(&name) && self.offers.backward.is_none() {
            return Err(Ability::InverseMoves.into());
        } else if name == "bfhs" && graph.costs().is_some() {
            return Err(Error::bad_input(
                "`bfhs` counts moves, and here they have costs; try `astar`",
            )
            .at("--solver"));
        }
        let is_goal =
            |state: &G::State| test.map_or_else(|| ends.contains(state), |t| t(graph, state));
        let question = Question {
            tuning,
            starts: [self.pack(from)],
            ends: ends.clone(),
            is_goal: &is_goal,
            failure: OnceCell::new(),
            unproved: self.unproved(goals, tuning),
        };

        let (mut search, mut at_start) = (Deepening::new(tuning.all), 0);
        let (mut heuristic, mut table_time) = ((String::new(), 0), Duration::ZERO);
        self.guided(goals, tuning, budget, &mut |guide, plain| {
            (at_start, heuristic.0) = ((plain.cost)(&question.starts[0]), plain.name.clone());
            let mut once = |estimates: [&Estimate<'_, G::State>; 2], budget: &Budget| {
                let started = Instant::now();
                search.record(
                    self.search_once(&question, estimates, u64::MAX, budget),
                    started.elapsed(),
                );
            };
            let zero = Estimate::consistent(ZERO, |_| 0);
            let Some(guide) = guide else {
                match name {
                    "ida" => {
                        _ = Query::new(graph, &question.starts, question.is_goal).deepen(
                            &mut search,
                            &*plain.cost,
                            u64::MAX,
                            budget,
                        )
                    }
                    _ => once([plain, &zero], budget),
                }
                return Ok(());
            };
            let before = guide.table_time();
            if name == "ida" {
                search = guide.solve(&question.starts[0], budget);
            } else if name == "beam" && tuning.width.is_none() {
                let (left, estimate) = ready(guide, budget)?;
                once([&estimate, &zero], &left);
            } else {
                let backward = Tuning { is_backward: true, ..tuning.clone() };
                let tables = self.offers.tables.filter(|_| name == "bae");
                // The tables from the start have half of the room that is for tables.
                let half =
                    budget.less(guide.heuristic().1).with_table_memory(budget.table_memory() / 2);
                let mut other = tables
                    .map(|tables| tables(graph, &question.starts, &backward, &half))
                    .transpose()?
                    .flatten();
                other.as_mut().map(|other| other.estimate(&half).map(drop)).transpose()?;
                (heuristic.1, table_time) = other.as_ref().map_or_else(Default::default, |other| {
                    (other.heuristic().1, other.table_time())
                });
                let behind = other.as_mut().map(|other| other.estimate(&half)).transpose()?;
                let behind = behind.as_ref().unwrap_or(&zero);
                search = guide.solve_by(
                    &mut |ahead, patience, budget| {
                        self.search_once(&question, [ahead, behind], patience, budget)
                    },
                    &budget.less(heuristic.1),
                );
            }
            let (name, bytes) = guide.heuristic();
            (heuristic, table_time) =
                ((name, heuristic.1 + bytes), table_time + guide.table_time() - before);
            Ok(())
        })?;

        if let Some(failure) = question.failure.get() {
            return Err(failure.clone().into());
        }
        let along = |path| self.packing.moves_along(from, path);
        // The fewest moves prove nothing about their cost.
        let proves = graph.costs().is_none() || !["bfs", "bidirectional"].contains(&name);
        let mut bound = at_start.max(if proves { search.lower_bound } else { 0 });
        let mut is_shut_in = true;
        if question.unproved.is_some() {
            let is_claimed =
                search.stopped.is_none() && (search.solutions.is_empty() || is_exact(name, false));
            let patience = if tuning.wants_proof && is_claimed { PROOF_PATIENCE } else { 0 };
            let (query, trusted) =
                (Query::new(graph, &question.starts, question.is_goal), self.trusted(&ends));
            let cost: &dyn Fn(&G::State) -> u64 = &*trusted.cost;
            let proof = (patience > 0).then(|| query.with_patience(patience).astar(cost, budget));
            bound =
                cost(&question.starts[0]).max(proof.as_ref().map_or(0, |proof| proof.lower_bound));
            is_shut_in = proof.is_some_and(|proof| matches!(proof.outcome, Outcome::Unsolvable));
        }
        let answer = match search.outcome() {
            Outcome::Solved(path) => {
                let cost = search.costs.first().copied().unwrap_or(path.len() as u64);
                Answer::solved(cost.into(), bound.min(cost).into(), along(path))
            }
            Outcome::Unsolvable if !is_shut_in => {
                Answer::Failed("the heuristic left it no way".into())
            }
            Outcome::Unsolvable => Answer::Unsolvable("the search ran out of states".into()),
            Outcome::Stopped { stop: Stop::DeadEnd, .. } => {
                Answer::Failed("its beam came to a dead end; try a greater --width".into())
            }
            Outcome::Stopped { stop, .. } => {
                Answer::Stopped { cause: stop.into(), lower_bound: bound }
            }
        };
        let Deepening { solutions, stopped, iterations, .. } = search;
        let all = tuning.all.then(|| (solutions.into_iter().map(along).collect(), stopped));
        let (heuristic, table_bytes) = (is_informed(name).then_some(heuristic.0), heuristic.1);
        Ok((answer, Effort { iterations, heuristic, table_bytes, table_time, all }))
    }
}
