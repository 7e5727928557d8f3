//! A cuboid's own solvers.

use std::sync::OnceLock;
use std::time::Duration;

use antipode_cuboids::masked::{self, Mask};
use antipode_cuboids::{Prepared, Solver as Method};
use antipode_puzzles::Arrangement;
use antipode_puzzles::cuboid::{Cuboid, Turn, TwoPhase};
use antipode_search::Budget;
use antipode_search::pattern::Cache;
use serde_json::json;

use crate::{Error, Solution, Solver};

pub(super) const NAMES: [&str; 6] =
    ["long-short", "cluster", "bulk", "column-tour", "two-phase", "masked"];

/// What `long-short` takes, unless given a time limit, on a cross-section where it may never end.
const PATIENCE: Duration = Duration::from_secs(10);

enum Tables {
    TwoPhase(Box<TwoPhase>),
    Masked(Mask),
    Method(Box<Prepared>),
}

pub(super) struct CuboidSolver {
    cuboid: Cuboid,
    name: &'static str,
    tables: OnceLock<Tables>,
}

pub(super) fn sorted_sizes(cuboid: Cuboid) -> [usize; 3] {
    let mut sizes = cuboid.shape().sizes();
    sizes.sort_unstable();
    sizes
}

pub(super) fn is_narrow(cuboid: Cuboid) -> bool {
    sorted_sizes(cuboid)[..2].iter().product::<usize>() <= 4
}

pub(super) fn every_cubie(cuboid: Cuboid) -> Result<Mask, Error> {
    // A cuboid that is not flat is refused, whatever the length.
    Ok(Mask::new(cuboid, vec![true; sorted_sizes(cuboid)[1..].iter().product()])?)
}

pub(super) fn solution(found: antipode_cuboids::Solution) -> Solution<Turn> {
    let solution = Solution::listed(found.moves, found.lower_bound).stopped_by(found.stopped);
    let Some(long) = found.long_moves else { return solution };
    let note = format!("Long moves: {}; the paper's bound is {}", long.used, long.paper_bound);
    solution.with_note(
        note,
        vec![
            ("long_moves", json!(long.used)),
            ("long_move_bound", json!(crate::Count::from(long.paper_bound))),
        ],
    )
}

impl CuboidSolver {
    pub(super) fn new(cuboid: Cuboid, name: &'static str) -> Self {
        CuboidSolver { cuboid, name, tables: OnceLock::new() }
    }

    fn method(&self) -> Option<Method> {
        Method::ALL.into_iter().find(|method| method.name() == self.name)
    }

    fn tables(&self, budget: &Budget) -> Result<&Tables, Error> {
        if let Some(tables) = self.tables.get() {
            return Ok(tables);
        }
        let tables = match (self.name, self.method()) {
            (_, Some(method)) => {
                Tables::Method(Box::new(Prepared::new(self.cuboid, method, budget)?))
            }
            ("two-phase", _) => {
                Tables::TwoPhase(Box::new(TwoPhase::new(self.cuboid, &Cache::for_user(), budget)?))
            }
            _ => Tables::Masked(every_cubie(self.cuboid)?),
        };
        Ok(self.tables.get_or_init(|| tables))
    }
}

impl Solver<Arrangement, Turn> for CuboidSolver {
    fn solve(
        &self,
        from: &Arrangement,
        to: Option<&Arrangement>,
        budget: &Budget,
    ) -> Result<Solution<Turn>, Error> {
        let may_not_end = self.method() == Some(Method::LongShort) && !is_narrow(self.cuboid);
        Ok(match self.tables(budget)? {
            Tables::TwoPhase(solver) => {
                let (moves, lower_bound) =
                    solver.solve(from, to.expect("a cuboid's goal is a state"), budget)?;
                Solution::listed(moves, lower_bound).stopped_by(budget.check().err())
            }
            Tables::Masked(mask) => solution(masked::solve(self.cuboid, from, mask, budget)?),
            Tables::Method(prepared) if may_not_end && budget.time_left().is_none() => {
                let mut found = prepared
                    .solve_without_replay(from, &budget.clone().with_time_limit(PATIENCE))?;
                found.stopped = found.stopped.and(budget.check().err());
                solution(found)
            }
            Tables::Method(prepared) => solution(prepared.solve_without_replay(from, budget)?),
        })
    }

    fn check(&self, _: Option<&Arrangement>, to: Option<&Arrangement>) -> Result<(), Error> {
        let (cuboid, name) = (self.cuboid, self.name);
        match self.method() {
            Some(method) => method.applies_to(cuboid)?,
            None if name == "two-phase" => return Ok(TwoPhase::applies_to(cuboid)?),
            None if Method::ColumnTour.applies_to(cuboid).is_err()
                || cuboid.metric().turns_blocks() =>
            {
                return Err(Error::bad_input(
                    "the solver `masked` takes only a×b×1, in the metric `slice` or `slice-quarter`",
                ));
            }
            None => {}
        }
        match to.is_some_and(|to| antipode_cuboids::is_solved(cuboid, to)) {
            true => Ok(()),
            false => Err(Error::bad_input(format!(
                "the solver `{name}` takes no goal but the solved position"
            ))
            .at("--to")),
        }
    }

    fn yields_to_scramble(&self) -> bool {
        true
    }

    fn prepare(&self, budget: &Budget) -> Result<(), Error> {
        self.tables(budget).map(drop)
    }
}
