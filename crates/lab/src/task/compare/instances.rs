//! The ways to go through instances, each with its own source of true distances.

use std::collections::VecDeque;
use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use antipode_puzzles::optimal::Settings;
use antipode_search::pattern::Cache;
use antipode_search::{Budget, Graph, Sweep};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use rayon::prelude::*;

use super::tally::{Case, Tally};
use crate::error::Error;
use crate::subject::{Scope, StateOf, Subject};
use crate::task::solve::solver::{Answer, Solver};
use crate::task::{explore, is_small};

/// Five discs' worth of neighbouring Hanoi states: they share most of a sweep's work.
const SOURCES_PER_SWEEP: usize = 243;
/// About what one sweep holds for each state.
pub(in crate::task) const SWEEP_BYTES: usize = 700;
/// Past these, lengths are compared without replaying unless the user insists.
const MAX_REPLAYED_PAIRS: u64 = 1_000_000;
const MAX_REPLAYED_LENGTH: u64 = 100_000;
/// The largest puzzle on which a sample is checked by search when a proved formula would do.
const LOG10_SEARCHED_STATES: f64 = 5.0;
const ADVICE: &str = "try a smaller size, or --sample";

pub(super) struct Examiner<'a, S: Subject> {
    subject: S,
    name: &'static str,
    solver: Solver<S>,
    always_replay: bool,
    budget: &'a Budget,
    tally: Mutex<Tally<S::Position>>,
    /// Where instances go instead of to the solver, if they are only being listed.
    listed: Option<Mutex<Vec<Case<S::Position>>>>,
}

impl<'a, S: Subject> Examiner<'a, S> {
    pub(super) fn new(
        subject: S,
        name: &'static str,
        always_replay: bool,
        budget: &'a Budget,
    ) -> Result<Self, Error> {
        // Tables are for one goal.
        let settings = matches!(subject.scope(name), Scope::AllToGoal).then(|| {
            let mut settings = Settings::default();
            settings.cache = Cache::for_user();
            settings
        });
        let solver = Solver::new(&subject, name, settings, budget)?;
        Ok(Examiner {
            subject,
            name,
            solver,
            always_replay,
            budget,
            tally: Mutex::new(Tally::new()),
            listed: None,
        })
    }

    /// Every instance of the puzzle, with its optimum.
    pub(super) fn every_case(
        subject: S,
        budget: &'a Budget,
    ) -> Result<Vec<Case<S::Position>>, Error> {
        let examiner = Examiner {
            listed: Some(Mutex::default()),
            ..Examiner::new(subject, "bfs", false, budget)?
        };
        match examiner.subject.scope("bfs") {
            Scope::AllPairs => examiner.all_pairs()?,
            _ => examiner.all_to_goal()?,
        }
        Ok(examiner
            .listed
            .map(|listed| listed.into_inner().expect("no holder panics"))
            .unwrap_or_default())
    }

    /// The counts so far.
    pub(super) fn tally(&self) -> Tally<S::Position> {
        self.tally.lock().expect("no holder panics").clone()
    }

    /// Where the true distances come from. A solver is never checked against itself.
    pub(super) fn oracle(&self, is_sample: bool) -> &'static str {
        let (subject, goal) = (&self.subject, self.subject.goal());
        let has_formula = self.name != "exact" && subject.best_solver(&goal, &goal) == "exact";
        if is_sample && has_formula && !is_small(subject, LOG10_SEARCHED_STATES) {
            "exact"
        } else {
            "bfs"
        }
    }

    fn record(&self, part: Tally<S::Position>, total: u64) {
        let mut tally = self.tally.lock().expect("no holder panics");
        tally.merge(part);
        self.budget.report(tally.instances, Some(total), "instances", None);
    }

    /// One thread's share of what is left once `held` bytes are.
    fn share(&self, held: u64) -> Budget {
        let left = self.budget.less(held);
        left.clone().with_memory(left.memory() / rayon::current_num_threads() as u64)
    }

    /// Asks the solver about one instance, whose `length` is yet to be filled in.
    fn examine(
        &self,
        mut case: Case<S::Position>,
        tally: &mut Tally<S::Position>,
        budget: &Budget,
    ) -> Result<(), Error> {
        if let Some(listed) = &self.listed {
            listed.lock().expect("no holder panics").push(case);
            return Ok(());
        }
        let solution = match self.solver.solve(&case.from, &case.to, budget)? {
            Answer::Solved(solution) => Some(solution),
            Answer::Unsolvable(_) => None,
            Answer::Stopped { cause, .. } => return Err(cause),
        };
        case.length = solution.as_ref().map(|solution| fitted(&solution.length)).transpose()?;
        let replay =
            self.always_replay || case.length.is_none_or(|length| length <= MAX_REPLAYED_LENGTH);
        let mut is_legal = true;
        if let Some(solution) = solution.filter(|_| replay) {
            let (mut position, mut cost) = (case.from.clone(), 0);
            for step in solution.moves {
                let Ok(more) = self.subject.referee(&mut position, step) else {
                    is_legal = false;
                    break;
                };
                cost += more;
                if cost % 65_536 == 0 {
                    budget.check()?;
                }
            }
            is_legal &= Some(cost) == case.length && self.subject.is_same(&position, &case.to);
        }
        tally.replayed += u64::from(replay);
        tally.add(case, is_legal);
        Ok(())
    }

    fn whole_graph(&self) -> Result<(S::Graph, Graph<StateOf<S>>), Error> {
        let (graph, bytes) = self.subject.graph(self.budget)?;
        let goal = self.subject.state(&graph, &self.subject.goal());
        let whole = explore(&graph, &goal, SWEEP_BYTES, &self.budget.less(2 * bytes), ADVICE)?;
        Ok((graph, whole))
    }

    pub(super) fn all_pairs(&self) -> Result<(), Error> {
        let (graph, whole) = self.whole_graph()?;
        let nodes: Vec<u32> = (0..whole.states().len() as u32).collect();
        let total = (nodes.len() as u64).pow(2);
        let lengths_only = !self.always_replay && total > MAX_REPLAYED_PAIRS;
        let table = self.subject.length_table(self.name).filter(|_| lengths_only);
        let case = |from: u32, to: u32, length: Option<u64>, optimum: u32| {
            let index = u64::from(from) * nodes.len() as u64 + u64::from(to);
            let [from, to] = [from, to]
                .map(|node| self.subject.position(&graph, &whole.states()[node as usize]));
            Case { from, to, length, optimum: optimum.into(), index }
        };

        let sweep_bytes = Sweep::memory(&whole);
        self.budget.check_memory(whole.memory() + sweep_bytes)?;
        let affordable = self.budget.less(whole.memory()).memory() / sweep_bytes;
        let workers = affordable.min(rayon::current_num_threads() as u64);
        let share = self.share(whole.memory() + workers * sweep_bytes);
        let per_sweep = if table.is_some() { SOURCES_PER_SWEEP } else { SOURCES_PER_SWEEP / 9 };
        let (batches, next_batch) =
            (nodes.chunks(per_sweep).collect::<Vec<_>>(), AtomicUsize::new(0));
        (0..workers).into_par_iter().try_for_each(|_| {
            let mut sweep = Sweep::new(&whole);
            let mut lengths = [0; SOURCES_PER_SWEEP];
            while let Some(&sources) = batches.get(next_batch.fetch_add(1, Relaxed)) {
                let mut tally = Tally::new();
                let outcome =
                    sweep.distances(sources, self.budget, |to, optima| -> Result<(), Error> {
                        let pairs = sources.iter().zip(optima);
                        let Some(table) = &table else {
                            self.budget.check()?;
                            return pairs.into_iter().try_for_each(|(&from, &optimum)| {
                                self.examine(case(from, to, None, optimum), &mut tally, &share)
                            });
                        };
                        let lengths = &mut lengths[..sources.len()];
                        table.fill(sources[0].into(), to.into(), lengths);
                        if tally.add_lengths(lengths, optima) {
                            let wrong = pairs
                                .zip(&*lengths)
                                .filter(|((_, optimum), length)| optimum != length);
                            let least =
                                wrong.min_by_key(|&((_, optimum), length)| (optimum, length));
                            let ((&from, &optimum), &length) = least.expect("one was counted");
                            tally.offer(case(from, to, Some(length.into()), optimum));
                        }
                        Ok(())
                    });
                self.record(tally, total);
                outcome?;
            }
            Ok(())
        })
    }

    pub(super) fn all_to_goal(&self) -> Result<(), Error> {
        let (graph, whole) = self.whole_graph()?;
        let goal = self.subject.goal();
        let source = whole.states().binary_search(&self.subject.state(&graph, &goal));
        let source = source.expect("the graph was explored from the goal") as u32;
        // Backward from the goal, since moves may have no inverses.
        let nodes = 0..whole.states().len() as u32;
        let mut arrivals: Vec<_> = nodes
            .flat_map(|from| whole.successors(from).iter().map(move |&to| (to, from)))
            .collect();
        arrivals.par_sort_unstable();
        let (mut optima, mut queue) =
            (vec![u32::MAX; whole.states().len()], VecDeque::from([source]));
        optima[source as usize] = 0;
        while let Some(later) = queue.pop_front() {
            let first = arrivals.partition_point(|&(to, _)| to < later);
            for &(_, earlier) in arrivals[first..].iter().take_while(|&&(to, _)| to == later) {
                if optima[earlier as usize] == u32::MAX {
                    optima[earlier as usize] = optima[later as usize] + 1;
                    queue.push_back(earlier);
                }
            }
        }
        drop(arrivals);
        self.each(optima.len() as u64, whole.memory(), |index, _| {
            let from = self.subject.position(&graph, &whole.states()[index as usize]);
            Ok(Case {
                from,
                to: goal.clone(),
                length: None,
                optimum: optima[index as usize].into(),
                index,
            })
        })
    }

    pub(super) fn listed(&self, pairs: &[(S::Position, S::Position)]) -> Result<(), Error> {
        self.one_by_one(pairs.len() as u64, "bidirectional", |index| {
            Ok(pairs[index as usize].clone())
        })
    }

    pub(super) fn sample(&self, count: u64, seed: u64) -> Result<(), Error> {
        let oracle = match self.oracle(true) {
            "bfs" if self.name != "bidirectional" => "bidirectional",
            other => other,
        };
        let any_goal = matches!(self.subject.scope(self.name), Scope::AllPairs);
        self.one_by_one(count, oracle, |index| {
            let mut rng = ChaCha8Rng::seed_from_u64(seed);
            rng.set_stream(index);
            let mut draw = || self.subject.random(rng.random(), self.budget);
            Ok((draw()?, if any_goal { draw()? } else { self.subject.goal() }))
        })
    }

    /// Instances whose optima are found one at a time.
    fn one_by_one(
        &self,
        count: u64,
        oracle: &'static str,
        pair: impl Fn(u64) -> Result<(S::Position, S::Position), Error> + Sync,
    ) -> Result<(), Error> {
        let oracle = Solver::new(&self.subject, oracle, None, self.budget)?;
        self.each(count, 0, |index, budget| {
            let (from, to) = pair(index)?;
            match oracle.solve(&from, &to, budget)? {
                Answer::Solved(best) => {
                    Ok(Case { from, to, length: None, optimum: fitted(&best.length)?, index })
                }
                Answer::Stopped { cause, .. } => Err(cause),
                Answer::Unsolvable(_) => {
                    unreachable!("instances are drawn from the reachable states")
                }
            }
        })
    }

    fn each(
        &self,
        count: u64,
        held: u64,
        case: impl Fn(u64, &Budget) -> Result<Case<S::Position>, Error> + Sync,
    ) -> Result<(), Error> {
        let share = self.share(held);
        let examine = |index| {
            share.check()?;
            let mut tally = Tally::new();
            self.examine(case(index, &share)?, &mut tally, &share)?;
            self.record(tally, count);
            Ok(())
        };
        match self.solver.is_exclusive() {
            true => (0..count).try_for_each(examine),
            false => (0..count).into_par_iter().try_for_each(examine),
        }
    }
}

fn fitted(length: &num_bigint::BigUint) -> Result<u64, Error> {
    u64::try_from(length)
        .map_err(|_| Error::limit("`compare` takes lengths below 2^64; try a smaller size"))
}
