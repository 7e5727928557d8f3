//! A search that is ready to run, whatever its engine.

use super::block::{Shape, run_divisible, run_plain};
use super::course::Course;
use super::{BlockSpace, Divisible, Failure, Layers, bitmap_memory, block_memory};
use crate::{Budget, Ranked};

type Run<'a, State> = Box<dyn FnOnce(Course<'_>, &Budget) -> Result<Layers<State>, Failure> + 'a>;

/// A search whose tables are built and whose memory is known.
pub struct Plan<'a, State> {
    pub(super) table_bytes: u64,
    pub(super) engine_bytes: u64,
    /// Of a search whose blocks can be divided.
    pub(super) shape: Option<Shape>,
    pub(super) run: Run<'a, State>,
}

impl<'a, State: 'a> Plan<'a, State> {
    /// A search of `space`, whose own tables hold `table_bytes`.
    pub fn block<S: BlockSpace<State = State> + 'a>(space: S, table_bytes: u64) -> Self {
        let engine_bytes = block_memory(space.block_count() as u64, space.block_words() as u64);
        Plan {
            table_bytes,
            engine_bytes,
            shape: None,
            run: Box::new(move |course, budget| run_plain(&space, course, budget)),
        }
    }

    /// The same for a search that may also be packed, spilled to disk, or shared among workers.
    pub fn divisible<S: Divisible<State = State> + 'a>(space: S, table_bytes: u64) -> Self {
        let engine_bytes = block_memory(space.block_count() as u64, space.block_words() as u64);
        let shape = Some(Shape::of(&space));
        Plan {
            table_bytes,
            engine_bytes,
            shape,
            run: Box::new(move |course, budget| run_divisible(&space, course, budget)),
        }
    }

    /// A search of `puzzle`, whose own tables hold `table_bytes`.
    pub fn bitmap<P: Ranked<State = State> + 'a>(
        puzzle: P,
        start: State,
        table_bytes: u64,
    ) -> Self {
        let engine_bytes = bitmap_memory(puzzle.rank_count());
        let run: Run<'a, State> =
            Box::new(move |course, budget| super::bitmap::run(&puzzle, &start, course, budget));
        Plan { table_bytes, engine_bytes, shape: None, run }
    }

    /// The same search with its antipodes in another form.
    pub fn map_antipodes<Other>(self, convert: impl FnMut(State) -> Other + 'a) -> Plan<'a, Other> {
        let Plan { table_bytes, engine_bytes, shape, run } = self;
        let run: Run<'a, Other> =
            Box::new(move |course, budget| Ok(run(course, budget)?.map_antipodes(convert)));
        Plan { table_bytes, engine_bytes, shape, run }
    }
}
