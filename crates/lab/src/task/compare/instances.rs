//! The ways to go through instances, each with its own source of true distances.

use std::sync::atomic::{AtomicU64, AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Mutex};

use antipode_search::{Budget, Sweep};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use rayon::prelude::*;

use super::tally::{Case, Tally};
use super::walks::Walks;
use crate::error::Error;
use crate::family::{Answer, Goals, Moves, Position, Problem, Tuning, is_informed};
use crate::task::solver::NamedSolver;

/// Neighbouring states share most of a sweep's work. These are five discs' worth of Hanoi's.
const SOURCES_PER_SWEEP: usize = 243;
/// About what one sweep holds for each state.
pub(super) const SWEEP_BYTES: usize = 700;
/// Past these, lengths are compared without replaying unless the user insists.
const MAX_REPLAYED_PAIRS: u64 = 1_000_000;
const MAX_REPLAYED_LENGTH: u64 = 100_000;
/// The largest puzzle on which a sample is checked by search when a proved formula would do.
const LOG10_SEARCHED_STATES: f64 = 5.0;
/// The same for a search with tables, where moves have costs and where they have none.
const LOG10_BLIND_STATES: [f64; 2] = [6.0, 10.0];
const ADVICE: &str = "try a smaller size, or --sample";

/// The solver that gives single optima with which to check another.
pub(super) fn oracle(problem: &Problem, checked: &str, is_sample: bool) -> &'static str {
    let goals = problem.own_goals();
    let is_formula = |best: &&str| {
        problem.own_solver(best).is_some() && !problem.is_small(LOG10_SEARCHED_STATES)
    };
    let formula = is_sample.then(|| problem.best_solver(&goals)).filter(is_formula);
    let is_guided = is_sample
        && problem.offers.has_tables
        && !problem.offers.compares_all_pairs
        && !problem.is_small(LOG10_BLIND_STATES[usize::from(!problem.has_costs)]);
    let best = Some(problem.best_solver(&goals)).filter(|best| is_guided && is_informed(best));
    let guided = best.into_iter().flat_map(|best| [best, "ida", "astar"]);
    let plain = (!problem.has_costs).then_some("bfs");
    let others =
        formula.into_iter().chain(guided).chain([problem.blind_search(&goals)]).chain(plain);
    others.into_iter().find(|&name| name != checked).unwrap_or("dijkstra")
}

pub(super) fn oracle_solver(
    problem: &Arc<Problem>,
    name: &'static str,
    budget: &Budget,
) -> Result<NamedSolver, Error> {
    NamedSolver::new(problem, name, Tuning::default(), budget)
}

/// Instance number `index` of a seeded sample.
pub(super) fn draw(
    problem: &Problem,
    seed: u64,
    index: u64,
    budget: &Budget,
) -> Result<(Position, Goals), Error> {
    let mut rng = ChaCha8Rng::seed_from_u64(seed);
    rng.set_stream(index);
    let mut draw = || problem.random(rng.random(), budget);
    Ok((
        draw()?,
        if problem.offers.compares_all_pairs {
            Goals::given([draw()?])
        } else {
            problem.own_goals()
        },
    ))
}

pub(super) struct Examiner<'a> {
    problem: &'a Arc<Problem>,
    solver: NamedSolver,
    always_replay: bool,
    budget: &'a Budget,
    tally: Mutex<Tally>,
    /// The states that are no instances, since they cannot reach the goal.
    unsolvable: AtomicU64,
    /// Where instances go instead of to the solver, if they are only being listed.
    listed: Option<Mutex<Vec<Case>>>,
}

impl<'a> Examiner<'a> {
    pub(super) fn new(
        problem: &'a Arc<Problem>,
        tuning: Tuning,
        always_replay: bool,
        budget: &'a Budget,
    ) -> Result<Self, Error> {
        let solver = NamedSolver::new(problem, tuning.solver, tuning, budget)?;
        Ok(Examiner {
            problem,
            solver,
            always_replay,
            budget,
            tally: Mutex::default(),
            unsolvable: 0.into(),
            listed: None,
        })
    }

    /// Every instance of the puzzle, with its optimum.
    pub(super) fn every_case(
        problem: &'a Arc<Problem>,
        budget: &'a Budget,
    ) -> Result<Vec<Case>, Error> {
        let examiner = Examiner {
            listed: Some(Mutex::default()),
            ..Examiner::new(problem, Tuning { solver: "bfs", ..Tuning::plain() }, false, budget)?
        };
        if problem.offers.compares_all_pairs {
            examiner.all_pairs()?
        } else {
            examiner.all_to_goal()?
        }
        Ok(examiner.listed.unwrap_or_default().into_inner().expect("no holder panics"))
    }

    /// The counts, the states that were left out, and the solver.
    pub(super) fn into_tally(self) -> (Tally, u64, NamedSolver) {
        (
            self.tally.into_inner().expect("no holder panics"),
            self.unsolvable.into_inner(),
            self.solver,
        )
    }

    fn record(&self, part: Tally, total: u64) {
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
    fn examine(&self, mut case: Case, tally: &mut Tally, budget: &Budget) -> Result<(), Error> {
        if let Some(listed) = &self.listed {
            listed.lock().expect("no holder panics").push(case);
            return Ok(());
        }
        let solved = solution(&self.solver, &case.from, &case.to, budget)?;
        case.length = solved.as_ref().map(|solved| solved.0);
        let is_long = |(length, moves): &(u64, Moves)| {
            moves.held.map_or(*length, |held| held as u64) > MAX_REPLAYED_LENGTH
        };
        let is_replayed = self.always_replay || !solved.as_ref().is_some_and(is_long);
        let mut is_legal = true;
        if let Some((length, moves)) = solved.filter(|_| is_replayed) {
            let mut end = case.from.clone();
            let replay = self.problem.rules.replay(&mut end, &moves, u64::MAX, budget)?;
            is_legal = replay.foul.is_none()
                && replay.cost == length
                && self.problem.is_goal(&end, &case.to);
        }
        tally.replayed += u64::from(is_replayed);
        tally.add(case, is_legal);
        Ok(())
    }

    pub(super) fn all_pairs(&self) -> Result<(), Error> {
        let whole = self.problem.explore(SWEEP_BYTES, self.budget, ADVICE)?;
        let (graph, nodes) = (&whole.graph, Vec::from_iter(0..whole.len()));
        let total = u64::from(whole.len()).pow(2);
        let lengths_only = !self.always_replay && total > MAX_REPLAYED_PAIRS;
        let own = self.problem.own_solver(self.solver.name).filter(|_| lengths_only);
        let table = own.and_then(|own| own.lengths());
        let goal = |to: u32| Goals::given([whole.nodes.position(to)]);
        let case = |from: u32, (to, goal): (u32, Goals), length: Option<u64>, optimum: u32| {
            let index = u64::from(from) * nodes.len() as u64 + u64::from(to);
            Case {
                from: whole.nodes.position(from),
                to: goal,
                length,
                optimum: optimum.into(),
                index,
            }
        };

        let sweep_bytes = Sweep::memory(graph);
        self.budget.check_memory(graph.memory() + sweep_bytes)?;
        let affordable = self.budget.less(graph.memory()).memory() / sweep_bytes;
        let workers = affordable.min(rayon::current_num_threads() as u64);
        let share = self.share(graph.memory() + workers * sweep_bytes);
        let per_sweep = if table.is_some() { SOURCES_PER_SWEEP } else { SOURCES_PER_SWEEP / 9 };
        let (batches, next_batch) =
            (nodes.chunks(per_sweep).collect::<Vec<_>>(), AtomicUsize::new(0));
        in_parallel(workers, &|_| {
            let (mut sweep, mut lengths) = (Sweep::new(graph), [0; SOURCES_PER_SWEEP]);
            while let Some(&sources) = batches.get(next_batch.fetch_add(1, Relaxed)) {
                let mut tally = Tally::default();
                let ending =
                    sweep.distances(sources, self.budget, |to, optima| -> Result<(), Error> {
                        let mut pairs = sources.iter().zip(optima);
                        let Some(fill) = &table else {
                            let goal = self.budget.check().map(|()| goal(to))?;
                            return pairs.try_for_each(|(&from, &optimum)| {
                                self.examine(
                                    case(from, (to, goal.clone()), None, optimum),
                                    &mut tally,
                                    &share,
                                )
                            });
                        };
                        let lengths = &mut lengths[..sources.len()];
                        fill(sources[0].into(), to.into(), lengths);
                        if tally.add_lengths(lengths, optima) {
                            let wrong = pairs
                                .zip(&*lengths)
                                .filter(|((_, optimum), length)| optimum != length);
                            let least =
                                wrong.min_by_key(|&((_, optimum), length)| (optimum, length));
                            let ((&from, &optimum), &length) = least.expect("one was counted");
                            tally.offer(case(from, (to, goal(to)), Some(length.into()), optimum));
                        }
                        Ok(())
                    });
                self.record(tally, total);
                ending?;
            }
            Ok(())
        })
    }

    pub(super) fn all_to_goal(&self) -> Result<(), Error> {
        let (whole, to) =
            (self.problem.explore(SWEEP_BYTES, self.budget, ADVICE)?, self.problem.own_goals());
        let optima = self.problem.optima(&whole, self.budget)?;
        let listed = self.problem.offers.instances.as_ref().map(|list| list());
        let nodes: Vec<u32> = match listed {
            Some(starts) => starts.iter().filter_map(|start| whole.nodes.node(start)).collect(),
            None => (0..whole.len()).collect(),
        };
        let case = |index: u64, length| {
            let (node, to) = (nodes[index as usize], to.clone());
            let optimum = optima[node as usize];
            (optimum < u64::MAX).then(|| Case {
                from: whole.nodes.position(node),
                to,
                length,
                optimum,
                index,
            })
        };
        let Some((_, step)) =
            self.problem.offers.steps.iter().find(|rule| rule.0 == self.solver.name)
        else {
            return self.each(nodes.len() as u64, whole.graph.memory(), None, &|index, _| {
                Ok(case(index, None))
            });
        };
        let next = |node: u32| {
            let (position, cost) = step(&whole.nodes.position(node), to.positions.first())?;
            Some((whole.nodes.node(&position)?, cost))
        };
        let is_goal = |node: u32| {
            optima[node as usize] == 0 && self.problem.is_goal(&whole.nodes.position(node), &to)
        };
        let mut walks = Walks::new(whole.len());
        for (chunk, first) in nodes.chunks(1024).zip((0..).step_by(1024)) {
            let mut tally = Tally::default();
            for (&node, index) in chunk.iter().zip(first..) {
                let is_solvable = optima[node as usize] < u64::MAX;
                let length = is_solvable
                    .then(|| walks.cost(node, &next, &is_goal, self.budget))
                    .transpose()?;
                match case(index, length.flatten()) {
                    Some(case) => tally.add(case, true),
                    None => _ = self.unsolvable.fetch_add(1, Relaxed),
                }
            }
            tally.replayed = tally.instances;
            self.record(tally, nodes.len() as u64);
            self.budget.check()?;
        }
        Ok(())
    }

    pub(super) fn listed(
        &self,
        pairs: &[[Position; 2]],
        oracle: &'static str,
    ) -> Result<(), Error> {
        self.one_by_one(pairs.len() as u64, oracle, &|index| {
            let [from, to] = pairs[index as usize].clone();
            Ok((from, Goals::given([to])))
        })
    }

    pub(super) fn sample(&self, count: u64, seed: u64, oracle: &'static str) -> Result<(), Error> {
        // Before the threads, which would each list the states to draw from.
        draw(self.problem, seed, 0, self.budget)?;
        self.one_by_one(count, oracle, &|index| draw(self.problem, seed, index, self.budget))
    }

    /// Instances whose optima are found one at a time.
    fn one_by_one(
        &self,
        count: u64,
        oracle: &'static str,
        pair: &(dyn Fn(u64) -> Result<(Position, Goals), Error> + Sync),
    ) -> Result<(), Error> {
        let oracle = oracle_solver(self.problem, oracle, self.budget)?;
        self.each(count, 0, Some(&oracle), &|index, budget| {
            let (from, to) = pair(index)?;
            let best = solution(&oracle, &from, &to, budget)?;
            Ok(best.map(|(optimum, _)| Case { from, to, length: None, optimum, index }))
        })
    }

    /// `case` gives `None` for a state that cannot reach the goal.
    fn each(
        &self,
        count: u64,
        held: u64,
        oracle: Option<&NamedSolver>,
        case: &NumberedCase,
    ) -> Result<(), Error> {
        let is_exclusive =
            self.solver.is_exclusive() || oracle.is_some_and(NamedSolver::is_exclusive);
        let share = if is_exclusive { self.budget.less(held) } else { self.share(held) };
        let beside = |other: Option<&NamedSolver>| {
            share.less(other.filter(|_| is_exclusive).map_or(0, |other| other.tables().0))
        };
        let examine = |index| {
            share.check()?;
            let mut tally = Tally::default();
            match case(index, &beside(Some(&self.solver)))? {
                Some(case) => self.examine(case, &mut tally, &beside(oracle))?,
                None => _ = self.unsolvable.fetch_add(1, Relaxed),
            }
            self.record(tally, count);
            Ok(())
        };
        if is_exclusive { (0..count).try_for_each(examine) } else { in_parallel(count, &examine) }
    }
}

type NumberedCase<'a> = dyn Fn(u64, &Budget) -> Result<Option<Case>, Error> + Sync + 'a;

fn in_parallel(count: u64, work: &(dyn Fn(u64) -> Result<(), Error> + Sync)) -> Result<(), Error> {
    (0..count).into_par_iter().try_for_each(work)
}

/// A solver's length and moves, unless it has none. They are yet to be replayed.
fn solution(
    solver: &NamedSolver,
    from: &Position,
    to: &Goals,
    budget: &Budget,
) -> Result<Option<(u64, Moves)>, Error> {
    let too_long = |_| Error::limit("`compare` takes lengths below 2^64; try a smaller size");
    match solver.solve(from, to, budget)?.0 {
        Answer::Solved(solved) => {
            Ok(Some((u64::try_from(&solved.cost).map_err(too_long)?, solved.moves)))
        }
        Answer::Stopped { cause, .. } => Err(cause),
        _ => Ok(None),
    }
}
