//! A cuboid's own solvers, and which to try when none is named.

use std::time::Duration;

use antipode_cuboids::masked::{self, Mask};
use antipode_cuboids::{Prepared, Solver};
use antipode_puzzles::Arrangement;
use antipode_puzzles::cuboid::{Cuboid, Turn, TwoPhase};
use antipode_search::Budget;
use antipode_search::pattern::Cache;

use crate::error::{At, Error};
use crate::report::integer;
use crate::subject::{Rule, Solution, Stage, Subject};

pub(super) const NAMES: &[&str] =
    &["long-short", "cluster", "bulk", "column-tour", "two-phase", "masked"];

/// What `long-short` takes, unless given a time limit, on a cross-section where it may never end.
const PATIENCE: Duration = Duration::from_secs(10);

/// The largest cube that `bulk` can solve and replay in about ten seconds.
const MAX_QUICK_BULK: usize = 600;

fn solver(name: &str) -> Option<Solver> {
    Solver::ALL.into_iter().find(|solver| solver.name() == name)
}

fn sorted_sizes(cuboid: Cuboid) -> [usize; 3] {
    let mut sizes = cuboid.shape().sizes();
    sizes.sort_unstable();
    sizes
}

fn is_narrow(cuboid: Cuboid) -> bool {
    sorted_sizes(cuboid)[..2].iter().product::<usize>() <= 4
}

pub(crate) fn solution(found: antipode_cuboids::Solution) -> Solution<Turn> {
    let mut solution = Solution::listed(found.moves, found.lower_bound);
    solution.stopped = found.stopped;
    if let Some(long) = found.long_moves {
        solution.note =
            Some(format!("Long moves: {}; the paper's bound is {}", long.used, long.paper_bound));
        solution.fields = vec![
            ("long_moves", integer(long.used)),
            ("long_move_bound", integer(long.paper_bound)),
        ];
    }
    solution
}

pub(super) fn check(cuboid: Cuboid, name: &str, to: &Arrangement) -> Result<(), Error> {
    match (name, solver(name)) {
        ("two-phase", _) => return Ok(TwoPhase::applies_to(cuboid)?),
        (_, Some(solver)) => solver.applies_to(cuboid)?,
        _ if Solver::ColumnTour.applies_to(cuboid).is_err() || cuboid.metric().turns_blocks() => {
            return Err(Error::bad_input(
                "the solver `masked` takes only a×b×1, in the metric `slice` or `slice-quarter`",
            ));
        }
        _ => {}
    }
    match antipode_cuboids::is_solved(cuboid, to) {
        true => Ok(()),
        false => Err(Error::bad_input(format!(
            "the solver `{name}` takes no goal but the solved position"
        )))
        .at("--to"),
    }
}

pub(super) fn rule(
    cuboid: Cuboid,
    name: &'static str,
    budget: &Budget,
) -> Result<Rule<Cuboid>, Error> {
    if name == "two-phase" {
        let solver = TwoPhase::new(cuboid, &Cache::for_user(), budget)?;
        return Ok(Box::new(move |from, to, budget| {
            let (moves, lower_bound) = solver.solve(from, to, budget)?;
            Ok(Solution { stopped: budget.check().err(), ..Solution::listed(moves, lower_bound) })
        }));
    }
    let Some(solver) = solver(name) else {
        let every_cubie = Mask::new(cuboid, vec![true; cuboid.shape().sizes().iter().product()])?;
        return Ok(Box::new(move |from, _, budget| {
            Ok(solution(masked::solve(cuboid, from, &every_cubie, budget)?))
        }));
    };
    let prepared = Prepared::new(cuboid, solver, budget)?;
    Ok(Box::new(move |from, _, budget| {
        if solver != Solver::LongShort || is_narrow(cuboid) || budget.time_left().is_some() {
            return Ok(solution(prepared.solve_without_replay(from, budget)?));
        }
        let found = solution(
            prepared.solve_without_replay(from, &budget.clone().with_time_limit(PATIENCE))?,
        );
        Ok(Solution { stopped: found.stopped.and(budget.check().err()), ..found })
    }))
}

/// The quick solvers come first, because their lower bounds tell whether a proof is worth trying.
pub(super) fn stages(cuboid: Cuboid, from: &Arrangement, to: &Arrangement) -> Vec<Stage> {
    let (search, [_, _, longest]) = (cuboid.best_solver(from, to), sorted_sizes(cuboid));
    let applies = |name: &str| check(cuboid, name, to).is_ok();
    let proof = |solver, reach| Stage { reach, nodes: 100_000_000, ..Stage::timed(solver, 7) };
    let is_slices = !cuboid.metric().turns_blocks();
    if super::log10_states(cuboid).is_some_and(|log10| log10 <= crate::subject::LOG10_QUICK_STATES)
    {
        vec![Stage::new(search)]
    } else if applies("two-phase") {
        // That many nodes settle fifteen face turns. Commutators need no memory for tables.
        let last_resort = applies("bulk").then_some(Stage { reach: 0, ..Stage::new("bulk") });
        [Stage { nodes: 25_000_000, ..Stage::timed("ida", 7) }, Stage::timed("two-phase", 7)]
            .into_iter()
            .chain(last_resort)
            .collect()
    } else if applies("long-short") && is_slices && is_narrow(cuboid) {
        vec![Stage::new("long-short")]
    } else if applies("column-tour") {
        let exact = match (is_slices, applies("long-short") && longest > 12) {
            (true, true) => Stage::timed("long-short", 9),
            (true, false) => proof("masked", 24),
            (false, _) => proof(search, 24),
        };
        vec![Stage::new("column-tour"), Stage { reach: 60, ..Stage::new("bulk") }, exact]
    } else if applies("long-short") {
        vec![
            Stage::timed("long-short", if is_slices { 9 } else { 3 }),
            proof(search, if is_slices { 0 } else { 24 }),
        ]
    } else if applies("bulk") {
        let bulk = Stage { reach: 0, ..Stage::new("bulk") };
        let timed = (longest <= MAX_QUICK_BULK).then(|| Stage::timed("bulk", 12));
        let near = (longest > 4).then_some(Stage { reach: 20, ..Stage::timed("astar", 1) });
        timed.into_iter().chain([bulk]).chain(near).chain([proof(search, 12)]).collect()
    } else {
        vec![Stage::new(search)]
    }
}
