//! A search that is ready to run, whatever its engine.

use super::block::{SpaceProfile, run_divisible, run_plain, with_states};
use super::driver::Driver;
use super::{BlockSpace, Divisible, Failure, Layers, bitmap, bitmap_memory, block_memory};
use crate::{Budget, Ranked};

type Run<'a, State> = Box<dyn FnOnce(&mut Driver, &Budget) -> Result<Layers<State>, Failure> + 'a>;

/// A search whose tables are built and whose memory is known.
pub struct Plan<'a, State> {
    pub(super) table_bytes: u64,
    pub(super) engine_bytes: u64,
    /// Of a search whose blocks can be divided.
    pub(super) profile: Option<SpaceProfile>,
    pub(super) run: Run<'a, State>,
}

impl<'a, State: 'a> Plan<'a, State> {
    /// A search of `space`, whose own tables hold `table_bytes`.
    pub fn block<S: BlockSpace<State = State> + 'a>(space: S, table_bytes: u64) -> Self {
        let engine_bytes = block_memory(space.block_count() as u64, space.block_words() as u64);
        let run: Run<State> = Box::new(move |driver, budget| {
            Ok(with_states(&space, run_plain(&space, driver, budget)?))
        });
        Plan { table_bytes, engine_bytes, profile: None, run }
    }

    /// The same for a search that may also be packed, spilled to disk, or shared among workers.
    pub fn divisible<S: Divisible<State = State> + 'a>(space: S, table_bytes: u64) -> Self {
        let engine_bytes = block_memory(space.block_count() as u64, space.block_words() as u64);
        let profile = Some(SpaceProfile::of(&space));
        let run: Run<State> = Box::new(move |driver, budget| {
            Ok(with_states(&space, run_divisible(&space, driver, budget)?))
        });
        Plan { table_bytes, engine_bytes, profile, run }
    }

    /// A search of `puzzle`, whose own tables hold `table_bytes`.
    pub fn bitmap<P: Ranked<State = State> + 'a>(
        puzzle: P,
        start: State,
        table_bytes: u64,
    ) -> Self {
        Plan::bitmap_from(puzzle, &[start], table_bytes)
    }

    /// The same from the nearest of some different `starts`.
    pub fn bitmap_from<P: Ranked<State = State> + 'a>(
        puzzle: P,
        starts: &[State],
        table_bytes: u64,
    ) -> Self {
        let starts: Vec<u64> = starts.iter().map(|start| puzzle.rank(start)).collect();
        let engine_bytes = bitmap_memory(puzzle.rank_count());
        let run: Run<State> =
            Box::new(move |driver, budget| bitmap::run(&puzzle, &starts, driver, budget));
        Plan { table_bytes, engine_bytes, profile: None, run }
    }

    /// The same search with its antipodes in another form.
    pub fn map_antipodes<Other>(self, convert: impl FnMut(State) -> Other + 'a) -> Plan<'a, Other> {
        let Plan { table_bytes, engine_bytes, profile, run } = self;
        let run: Run<Other> =
            Box::new(move |driver, budget| Ok(run(driver, budget)?.map_antipodes(convert)));
        Plan { table_bytes, engine_bytes, profile, run }
    }
}
