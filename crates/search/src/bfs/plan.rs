//! A search that is ready to run, whatever its engine.

use std::cell::RefCell;
use std::collections::BTreeSet;

use super::block::{SpaceProfile, run_divisible, run_plain, with_states};
use super::driver::Driver;
use super::frontier::{Namer, PackedPuzzle};
use super::{
    BlockSpace, Divisible, Failure, KeySpace, Layers, Refusal, Tiered, bitmap, bitmap_memory,
    block_memory,
};
use crate::{Budget, Ranked};

type Run<'a, State> = Box<dyn FnOnce(&mut Driver, &Budget) -> Result<Layers<State>, Failure> + 'a>;

type Unpack<'a, State> = Box<dyn FnMut(&[u64]) -> State + 'a>;

pub(super) enum Work<'a, State> {
    Indexed(Run<'a, State>),
    Keys(Box<dyn KeySpace + 'a>, Unpack<'a, State>),
}

/// A search whose tables are built and whose memory is known.
pub struct Plan<'a, State> {
    pub(super) table_bytes: u64,
    pub(super) engine_bytes: u64,
    /// Of a search whose blocks can be divided.
    pub(super) profile: Option<SpaceProfile>,
    pub(super) work: Work<'a, State>,
}

impl<'a, State: 'a> Plan<'a, State> {
    /// A search of `space`, whose own tables hold `table_bytes`.
    pub fn block<S: BlockSpace<State = State> + 'a>(space: S, table_bytes: u64) -> Self {
        let engine_bytes = block_memory(space.block_count() as u64, space.block_words() as u64);
        let run: Run<State> = Box::new(move |driver, budget| {
            Ok(with_states(&space, run_plain(&space, driver, budget)?))
        });
        Plan { table_bytes, engine_bytes, profile: None, work: Work::Indexed(run) }
    }

    /// The same for a search that may also be packed, spilled to disk, or shared among workers.
    pub fn divisible<S: Divisible<State = State> + 'a>(space: S, table_bytes: u64) -> Self {
        let engine_bytes = block_memory(space.block_count() as u64, space.block_words() as u64);
        let profile = Some(SpaceProfile::of(&space));
        let run: Run<State> = Box::new(move |driver, budget| {
            Ok(with_states(&space, run_divisible(&space, driver, budget)?))
        });
        Plan { table_bytes, engine_bytes, profile, work: Work::Indexed(run) }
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
        Plan { table_bytes, engine_bytes, profile: None, work: Work::Indexed(run) }
    }

    /// A search of `space` on the frontier engine. `unpack` gives a state that a key stands for.
    pub fn frontier(
        space: impl KeySpace + 'a,
        unpack: impl FnMut(&[u64]) -> State + 'a,
        table_bytes: u64,
    ) -> Self {
        let work = Work::Keys(Box::new(space), Box::new(unpack));
        Plan { table_bytes, engine_bytes: 0, profile: None, work }
    }

    /// The same of any puzzle that has a [packing](crate::Puzzle::packing), or else states as
    /// [bytes](Tiered::state_to_bytes) that are all of one length. It uses no symmetry.
    pub fn packed<P: Tiered<State = State>>(
        puzzle: &'a P,
        starts: &[State],
    ) -> Result<Self, Refusal> {
        let space = PackedPuzzle::new(puzzle, starts)?;
        Ok(Plan::frontier(space.clone(), move |key| space.unpack(key), 0))
    }

    /// Tells a search on blocks what some symmetries that generate the rest make of a state. From those
    /// of the stored blocks, it can then give [every antipode](super::Options::most_antipodes).
    #[must_use]
    pub fn with_symmetries(self, images: impl Fn(&State) -> Vec<State> + 'a) -> Self
    where
        State: Clone + Ord,
    {
        let Work::Indexed(run) = self.work else { return self };
        let run: Run<State> = Box::new(move |driver, budget| {
            let mut layers = run(driver, budget)?;
            let count = layers.counts[layers.counts.len() - 1];
            if driver.most_antipodes >= Some(count) {
                let mut pending = std::mem::take(&mut layers.antipodes);
                let mut known = BTreeSet::from_iter(pending.iter().cloned());
                while let Some(state) = pending.pop().filter(|_| (known.len() as u64) < count) {
                    budget.check()?;
                    pending
                        .extend(images(&state).into_iter().filter(|new| known.insert(new.clone())));
                }
                layers.antipodes.extend(known);
            }
            Ok(layers)
        });
        Plan { work: Work::Indexed(run), ..self }
    }

    /// The same search with its antipodes in another form.
    pub fn map_antipodes<Other>(
        self,
        mut convert: impl FnMut(State) -> Other + 'a,
    ) -> Plan<'a, Other> {
        let Plan { table_bytes, engine_bytes, profile, work } = self;
        let work = match work {
            Work::Indexed(run) => Work::Indexed(Box::new(move |driver, budget| {
                Ok(run(driver, budget)?.map_antipodes(convert))
            })),
            Work::Keys(space, mut unpack) => {
                Work::Keys(space, Box::new(move |key| convert(unpack(key))))
            }
        };
        Plan { table_bytes, engine_bytes, profile, work }
    }
}

impl<'a> Plan<'a, u64> {
    pub(super) fn into_keys(self) -> Result<(Box<dyn KeySpace + 'a>, Namer<'a>), Refusal> {
        let Work::Keys(space, name) = self.work else { return Err(Refusal::Unsupported) };
        let name = RefCell::new(name);
        Ok((space, Box::new(move |key| name.borrow_mut()(key))))
    }
}
