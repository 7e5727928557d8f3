//! Starting the block engine in each of its forms.

use super::BlockSpace;
use super::kernel::{AnyDivisible, AnySpace};
use super::packed::PackedSearch;
use super::resident::ResidentSearch;
use super::store::Grown;
use crate::bfs::driver::Driver;
use crate::bfs::{Engine, Failure, Layers};
use crate::{Budget, Stop};

/// Counts the layers around the start state of `space`, to `max_depth` if one is given.
pub fn block<S: BlockSpace>(
    space: &S,
    max_depth: Option<u64>,
    budget: &Budget,
) -> Layers<S::State> {
    with_states(space, Driver::in_memory(max_depth, |driver| run_plain(space, driver, budget)))
}

/// The engine numbers a state by its place among the bits of all blocks.
pub(crate) fn with_states<S: BlockSpace>(space: &S, layers: Layers<u64>) -> Layers<S::State> {
    let bits = 64 * space.block_words() as u64;
    let state = |number| space.state((number / bits) as usize, (number % bits) as usize);
    layers.map_antipodes(|number| state(number).expect("only states are sampled"))
}

pub(in crate::bfs) fn run_plain(
    space: &dyn AnySpace,
    driver: &mut Driver,
    budget: &Budget,
) -> Result<Layers<u64>, Failure> {
    let search = ResidentSearch::new(space, &[], budget);
    driver.run(
        Engine::Block,
        search.map(|search| Box::new(search) as _).map_err(Into::into),
        budget,
    )
}

pub(in crate::bfs) fn run_divisible(
    space: &dyn AnyDivisible,
    driver: &mut Driver,
    budget: &Budget,
) -> Result<Layers<u64>, Failure> {
    let search = match (driver.spill, driver.peers) {
        (Some(spill), _) => PackedSearch::new(space, spill, budget).map(|s| Box::new(s) as _),
        (None, peers) => ResidentSearch::divisible(space, peers, budget).map(|s| Box::new(s) as _),
    };
    driver.run(Engine::Block, search, budget)
}

/// Searches from the start and from `others`, each a block and a bit, while `visit` returns true.
/// It is given each depth, the states within it, and the blocks that grew.
pub(crate) fn each_layer(
    space: &dyn AnySpace,
    others: &[(usize, usize)],
    budget: &Budget,
    mut visit: impl FnMut(u32, u64, &[Grown<'_>]) -> bool,
) -> Result<(), Stop> {
    let mut search = ResidentSearch::new(space, others, budget)?;
    let (mut depth, mut states) = (0, 1);
    while visit(depth, states, &search.store.grown().collect::<Vec<_>>()) {
        match search.step(budget)? {
            0 => break,
            found => (depth, states) = (depth + 1, states + found),
        }
        budget.report(states, None, "table entries", Some(depth.into()));
    }
    Ok(())
}
