//! The solver `phases` on a cuboid.

use antipode_cuboids::{is_solved, lower_bound};
use antipode_puzzles::Arrangement;
use antipode_puzzles::cuboid::{Cuboid, StateGraph, Turn};
use antipode_search::Budget;
use antipode_search::pattern::Cache;

use crate::built_in::phases::KeptPhases;
use crate::{Error, Solution, Solver};

/// With more, its tables take longer than the other solvers' whole answers, and do not beat them.
pub(super) const QUICK_STICKERS: usize = 300;
const MAX_STICKERS: usize = 2048;

pub(super) struct CuboidPhases(pub(super) Cuboid, pub(super) KeptPhases<Turn>);

impl Solver<Arrangement, Turn> for CuboidPhases {
    fn solve(
        &self,
        from: &Arrangement,
        to: Option<&Arrangement>,
        budget: &Budget,
    ) -> Result<Solution<Turn>, Error> {
        let (cuboid, to) = (self.0, to.expect("a cuboid's goal is a state"));
        let [start, goal] = [from, to].map(|position| cuboid.held_upright(position));
        let build =
            || Ok(StateGraph::new(cuboid, budget)?.phases(&goal, &Cache::for_user(), budget)?);
        let bound =
            if is_solved(cuboid, to) { lower_bound(cuboid, from) } else { (start != goal).into() };
        self.1.solve(
            [&start, &goal],
            build,
            |path| Solution::listed(cuboid.as_held(from, &path), bound),
            budget,
        )
    }

    fn check(&self, _: Option<&Arrangement>, _: Option<&Arrangement>) -> Result<(), Error> {
        match self.0.shape().sticker_count() {
            ..=MAX_STICKERS => Ok(()),
            count => Err(Error::limit(format!(
                "`phases` takes cuboids of up to {MAX_STICKERS} stickers, and this has {count}; leave out --solver"
            ))),
        }
    }

    fn is_parallel(&self) -> bool {
        true
    }

    fn is_anytime(&self) -> bool {
        true
    }
}
