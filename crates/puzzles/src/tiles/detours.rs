//! A state machine that rejects a way of the blank when an earlier way has the same effect, and needs
//! no more room (Taylor and Korf, 1993). Of the shortest solutions it keeps the first.

use antipode_groups::fingerprint;
use antipode_search::pattern::{Cache, Table};
use antipode_search::{Budget, Stop};
use hashbrown::{HashMap, HashSet};

use super::puzzle::Tiles;

/// The state after a slide that is rejected. The first state is 0.
pub(super) const REJECTED: u32 = u32::MAX;
/// What the search for such ways holds for each.
const BYTES_PER_WAY: u64 = 96;
/// Each slide as rows and columns, in the order of `SLIDES`.
const STEPS: [[i8; 2]; 4] = [[-1, 0], [1, 0], [0, -1], [0, 1]];
/// A board on which no way that is looked at meets a side.
const SIDE: usize = 33;

/// Slides of two bits each, after a leading one.
type Way = u64;

fn suffixes(way: Way) -> impl Iterator<Item = Way> {
    (0..=way.ilog2() / 2)
        .rev()
        .map(move |length| way & ((1 << (2 * length)) - 1) | 1 << (2 * length))
}

/// A hash of what a way does, and how far it goes up, down, left and right.
fn effect(way: Way, board: &mut [u16; SIDE * SIDE]) -> (u64, [i8; 4]) {
    let cell = |[row, column]: [i8; 2]| {
        (SIDE * SIDE / 2)
            .wrapping_add_signed(isize::from(row) * SIDE as isize + isize::from(column))
    };
    let (mut at, mut reach, mut cells) = ([0; 2], [0; 4], Vec::with_capacity(SIDE));
    cells.push(cell(at));
    for slide in (0..way.ilog2() / 2).rev().map(|place| STEPS[(way >> (2 * place)) as usize % 4]) {
        let next = [at[0] + slide[0], at[1] + slide[1]];
        board.swap(cell(at), cell(next));
        (at, reach) = (next, std::array::from_fn(|i| reach[i].max(next[i / 2] * STEPS[i][i / 2])));
        cells.push(cell(at));
    }
    let change = |&cell: &usize| {
        let tile = std::mem::replace(&mut board[cell], cell as u16);
        if usize::from(tile) == cell { 0 } else { fingerprint((cell, tile)) }
    };
    (cells.iter().map(change).fold(0, u64::wrapping_add), reach)
}

/// The ways of up to `length` slides that are rejected, but of which no part is.
fn rejected(shape: Tiles, length: u32, budget: &Budget) -> Result<HashSet<Way>, Stop> {
    let mut board = std::array::from_fn(|cell| cell as u16);
    let (mut rejected, mut layer) = (HashSet::new(), vec![1]);
    let mut first = HashMap::<u64, [i8; 4]>::from([(0, [0; 4])]);
    for _ in 0..length {
        for shorter in std::mem::take(&mut layer) {
            budget.check().and(budget.check_memory(BYTES_PER_WAY * first.len() as u64))?;
            for way in (0..4).map(|slide| shorter << 2 | slide) {
                if suffixes(way).any(|part| rejected.contains(&part)) {
                    continue;
                }
                let (effect, reach) = effect(way, &mut board);
                let is_within = |earlier: &[i8; 4]| (0..4).all(|side| earlier[side] <= reach[side]);
                let fits = ((reach[0] + reach[1]) as usize) < shape.height
                    && ((reach[2] + reach[3]) as usize) < shape.width;
                if fits && first.get(&effect).is_some_and(is_within) {
                    rejected.insert(way);
                } else if fits {
                    first.entry(effect).or_insert(reach);
                    layer.push(way);
                }
            }
        }
    }
    Ok(rejected)
}

/// For each state, the state after each slide. A state is the longest end of the way so far with which
/// a rejected one begins.
pub(super) struct Detours(Table);

impl Detours {
    /// The machine that rejects nothing.
    pub(super) fn none() -> Self {
        Detours(Table::filled(2, |_| {}).expect("it is one page"))
    }

    /// The machine for ways of up to 16 slides.
    pub(super) fn new(
        shape: Tiles,
        length: u32,
        cache: &Cache,
        budget: &Budget,
    ) -> Result<Self, Stop> {
        let build = || {
            let rejected = rejected(shape, length, budget)?;
            let beginnings = rejected
                .iter()
                .flat_map(|way| (1..=way.ilog2() / 2).map(move |cut| way >> (2 * cut)));
            let mut states = Vec::from_iter(beginnings.chain([1]));
            states.sort_unstable();
            states.dedup();
            let after = |way: Way| match suffixes(way).any(|part| rejected.contains(&part)) {
                true => REJECTED,
                false => suffixes(way)
                    .find_map(|part| states.binary_search(&part).ok())
                    .unwrap_or(0) as u32,
            };
            Table::filled(2 * states.len(), |words| {
                let ways =
                    states.iter().flat_map(|state| (0..4).map(move |slide| state << 2 | slide));
                bytemuck::cast_slice_mut(words)
                    .iter_mut()
                    .zip(ways)
                    .for_each(|(next, way): (&mut u32, _)| *next = after(way));
            })
        };
        let Tiles { width, height, .. } = shape;
        let name = format!("tiles-{width}x{height}-detours-{length}");
        cache.table(&name, fingerprint((width, height, length)), budget, build).map(Detours)
    }

    #[inline(always)]
    pub(super) fn states(&self) -> &[[u32; 4]] {
        bytemuck::cast_slice(self.0.words())
    }

    /// Where a state lies, for prefetching.
    #[inline(always)]
    pub(super) fn word(&self, state: u32) -> &u64 {
        &self.0.words()[2 * state as usize]
    }

    pub(super) fn memory(&self) -> u64 {
        self.0.memory()
    }
}

#[cfg(test)]
mod tests {
    use antipode_search::{Puzzle, bfs};

    use super::super::puzzle::SLIDES;
    use super::*;

    /// Every state must still be reached, and as soon as before.
    #[test]
    fn the_ways_that_are_kept_give_the_layers_of_a_plain_search() {
        let budget = Budget::unlimited();
        for (width, height, start) in [
            (3, 3, "1 2 3 4 0 5 6 7 8"),
            (4, 2, "1 0 2 3 4 5 6 7"),
            (4, 3, "0 1 2 3 4 5 6 7 8 9 10 11"),
        ] {
            let tiles = Tiles::new(width, height).unwrap();
            let (start, machine) = (
                tiles.parse_state(start).unwrap(),
                Detours::new(tiles, 11, &Cache::none(), &budget).unwrap(),
            );
            let (mut layer, mut seen) =
                (vec![(start.clone(), 0)], HashSet::<_>::from([start.clone()]));
            let (mut counts, mut refusals) = (vec![1], 0);
            for _ in 0..18 {
                for (state, at) in std::mem::take(&mut layer) {
                    tiles.successors(&state, |slide, next| {
                        match machine.states()[at as usize]
                            [SLIDES.iter().position(|&s| s == slide).unwrap()]
                        {
                            REJECTED => refusals += 1,
                            after => layer.push((next, after)),
                        }
                    });
                }
                counts.push(
                    layer.iter().filter(|(state, _)| seen.insert(state.clone())).count() as u64
                );
            }
            assert_eq!(counts, bfs::hash(&tiles, &start, Some(18), &budget).counts);
            assert!(refusals > seen.len() - layer.len());
        }
    }
}
