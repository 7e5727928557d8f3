//! The 8×8×1: nine inner clusters, so a block has a bit for each of 6^9 cells.
//!
//! The symmetries keep no two sets of those clusters apart, so the block is no matrix. A move is made
//! a state at a time: forward from each that the source has, or back from each that the block lacks.

use std::array::from_fn;

use antipode_search::bfs::{Block, BlockSpace, Costs, Divisible, Sources};
use antipode_search::{Budget, Stop};

use super::border::Symmetry;
use super::classes::{Classes, Steps};
use super::cross::Cross;
use super::stickers::Position;
use super::{COLUMNS, Line, ROWS};
use crate::simd::{self, Kernel, Vector, count_bits, set_bits};

const CLUSTERS: usize = 9;
const CELLS: u32 = 6_u32.pow(CLUSTERS as u32);
/// The states of three clusters, which are looked up together.
const TRIPLE: usize = 216;

/// The pairs of lines of a cluster. Its state is that digit of a cell, in base 6.
fn pairs_of(cluster: usize) -> [usize; 2] {
    [1 + cluster / 3, 1 + cluster % 3]
}

/// The image of a cell is the sum of these over its triples of digits.
struct CellMap([[u32; TRIPLE]; 3]);

impl CellMap {
    /// What a move and a symmetry do to cells, or with `is_inverse` what undoes them.
    fn new(line: Line, symmetry: &Symmetry, is_inverse: bool) -> Self {
        let mut terms = [[0; 6]; CLUSTERS];
        for cluster in 0..CLUSTERS {
            let (place, images) = symmetry.after_flip(line, pairs_of(cluster));
            let other = 3 * (place[ROWS] - 1) + place[COLUMNS] - 1;
            for (state, image) in images.into_iter().map(usize::from).enumerate() {
                let [from, to] = if is_inverse {
                    [(other, image), (cluster, state)]
                } else {
                    [(cluster, state), (other, image)]
                };
                terms[from.0][from.1] = to.1 as u32 * 6_u32.pow(to.0 as u32);
            }
        }
        CellMap(from_fn(|triple| {
            let [low, middle, high] = from_fn(|digit| &terms[3 * triple + digit]);
            from_fn(|states| low[states % 6] + middle[states / 6 % 6] + high[states / 36])
        }))
    }

    /// Calls `visit` with each set bit of a word, and the image of its cell.
    #[inline(always)]
    fn each(&self, word: usize, bits: u64, mut visit: impl FnMut(usize, usize)) {
        // A word has cells of at most two runs that share their upper digits.
        let (run, offset) = (64 * word / TRIPLE, 64 * word % TRIPLE);
        let upper = |run: usize| self.0[1][run % TRIPLE] + self.0[2][run / TRIPLE % TRIPLE];
        let uppers = [upper(run), upper(run + 1)];
        for bit in set_bits(bits) {
            let is_next = usize::from(offset + bit >= TRIPLE);
            visit(bit, (uppers[is_next] + self.0[0][offset + bit - is_next * TRIPLE]) as usize);
        }
    }
}

/// Sets in `after` the cells that one move joins to `source`, but perhaps not those of `before`.
#[inline(always)]
fn add_neighbours(
    line: Line,
    symmetry: &Symmetry,
    is_forward: bool,
    source: &[u64],
    before: &[u64],
    after: &mut [u64],
) {
    let map = CellMap::new(line, symmetry, is_forward);
    if is_forward {
        for (group, words) in source.chunks(64).enumerate() {
            let occupied = words
                .iter()
                .enumerate()
                .fold(0, |mask, (i, &word)| mask | u64::from(word != 0) << i);
            for index in set_bits(occupied) {
                map.each(64 * group + index, words[index], |_, cell| {
                    after[cell / 64] |= 1 << (cell % 64)
                });
            }
        }
        return;
    }
    for (index, (word, old)) in after.iter_mut().zip(before).enumerate() {
        map.each(index, !(*word | old), |bit, cell| {
            *word |= (source[cell / 64] >> (cell % 64) & 1) << bit
        });
    }
}

pub(super) struct Eight {
    classes: Classes,
    steps: Steps,
}

impl Eight {
    pub(super) fn new(budget: &Budget) -> Result<Self, Stop> {
        let (classes, mut steps) = Classes::new(8, budget)?;
        steps.shrink_to_fit();
        Ok(Eight { classes, steps })
    }

    pub(super) fn memory(&self) -> u64 {
        self.classes.memory() + size_of_val(&self.steps[..]) as u64
    }

    fn steps(&self, block: usize) -> &[(u32, Symmetry)] {
        &self.steps[block * self.classes.lines.len()..][..self.classes.lines.len()]
    }
}

struct Pull<'a> {
    space: &'a Eight,
    block: usize,
    before: Block<'a>,
    sources: &'a Sources<'a>,
    after: &'a mut [u64],
    /// Whether this is the last step for the block, which adds `before` and counts.
    is_last: bool,
}

impl Kernel for Pull<'_> {
    type Output = u32;

    #[inline(always)]
    fn run<V: Vector>(self) -> u32 {
        let Pull { space, block, before, sources, after, is_last } = self;
        for ((target, symmetry), &line) in space.steps(block).iter().zip(&space.classes.lines) {
            let Some(source) = sources.grown(*target as usize) else { continue };
            sources.count_read(source.words.len());
            let is_forward = source.states <= CELLS - before.states;
            add_neighbours(line, symmetry, is_forward, source.words, before.words, after);
        }
        if !is_last {
            return 0;
        }
        after.iter_mut().zip(before.words).for_each(|(word, old)| *word |= old);
        count_bits(after)
    }
}

impl BlockSpace for Eight {
    type State = Position;
    type Scratch = ();

    fn block_count(&self) -> usize {
        self.classes.borders.len()
    }

    fn block_words(&self) -> usize {
        CELLS as usize / 64
    }

    fn block_states(&self) -> u32 {
        CELLS
    }

    fn weight(&self, block: usize) -> u64 {
        self.classes.weights[block].into()
    }

    fn start_block(&self) -> usize {
        0
    }

    fn write_start(&self, words: &mut [u64]) {
        words[0] = 1;
    }

    fn scratch(&self) {}

    fn grow(
        &self,
        block: usize,
        before: Block<'_>,
        sources: &Sources<'_>,
        after: &mut [u64],
        (): &mut (),
    ) -> u32 {
        after.fill(0);
        self.grow_onto(block, before, sources, after, &mut ())
    }

    fn dependents(&self, block: usize, _: &[u64], _: &[u64], wake: impl FnMut(usize)) {
        self.sources(block, wake);
    }

    fn state(&self, block: usize, bit: usize) -> Option<Position> {
        let inner =
            (0..CLUSTERS).map(|cluster| (pairs_of(cluster), bit / 6_usize.pow(cluster as u32) % 6));
        Some(Position::new(self.classes.borders[block], inner, Cross::default()))
    }
}

impl Divisible for Eight {
    fn sources(&self, block: usize, visit: impl FnMut(usize)) {
        self.steps(block).iter().map(|step| step.0 as usize).for_each(visit);
    }

    fn grow_onto(
        &self,
        block: usize,
        before: Block<'_>,
        sources: &Sources<'_>,
        after: &mut [u64],
        (): &mut (),
    ) -> u32 {
        simd::run(Pull { space: self, block, before, sources, after, is_last: true })
    }

    fn carry(
        &self,
        block: usize,
        before: Block<'_>,
        sources: &Sources<'_>,
        after: &mut [u64],
        (): &mut (),
    ) {
        simd::run(Pull { space: self, block, before, sources, after, is_last: false });
    }

    fn carry_words(
        &self,
        block: usize,
        source: usize,
        words: impl Iterator<Item = (usize, u64)> + Clone,
        after: &mut [u64],
    ) -> bool {
        let steps = self.steps(block).iter().zip(&self.classes.lines);
        for ((_, symmetry), &line) in steps.filter(|((target, _), _)| *target as usize == source) {
            let map = CellMap::new(line, symmetry, true);
            words.clone().for_each(|(index, word)| {
                map.each(index, word, |_, cell| after[cell / 64] |= 1 << (cell % 64))
            });
        }
        true
    }

    fn layout(&self) -> u64 {
        self.classes.layout()
    }

    /// Extrapolated from the first fifteen layers, as `docs/scaling.md` says.
    fn costs(&self) -> Costs {
        Costs { seconds_per_block: 1.0, peak_share: 1.03, passes: 7.0 }
    }
}

#[cfg(test)]
mod tests {
    use rand::{RngExt, SeedableRng};

    use super::*;

    /// The layers that the hash engine can reach are sparse, so they test only the forward way.
    #[test]
    fn dense_blocks_gain_the_same_states_backward_as_forward() {
        let space = Eight::new(&Budget::unlimited()).unwrap();
        let mut rng = rand_chacha::ChaCha8Rng::seed_from_u64(8);
        let [source, before]: [Vec<u64>; 2] =
            from_fn(|_| (0..space.block_words()).map(|_| rng.random()).collect());
        for (number, &line) in space.classes.lines.iter().enumerate() {
            let symmetry = &space.steps(rng.random_range(0..space.block_count()))[number].1;
            let [forward, backward] = [true, false].map(|is_forward| {
                let mut after = vec![0; before.len()];
                add_neighbours(line, symmetry, is_forward, &source, &before, &mut after);
                after.iter().zip(&before).map(|(new, old)| new & !old).collect::<Vec<_>>()
            });
            assert!(forward == backward && count_bits(&forward) > CELLS / 5, "line {number}");
        }
    }
}
