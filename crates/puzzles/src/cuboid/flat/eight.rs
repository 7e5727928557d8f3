//! The 8×8×1: nine inner clusters, so a block has a bit for each of 6^9 cells.
//!
//! The symmetries keep no two sets of those clusters apart, so the block is no matrix. A move is made
//! a state at a time: forward from each that the source has, or back from each that the block lacks.

use std::array::from_fn;

use antipode_groups::blocks::{
    BlockKernel, BlockShape, DivisibleKernel, Mode, Update, keep_states,
};
use antipode_groups::simd::{Vector, count_bits, set_bits};
use antipode_search::bfs::Costs;
use antipode_search::{Budget, Stop};

use super::border::BorderSymmetry;
use super::classes::{BorderClasses, Steps};
use super::cross::Cross;
use super::lines::{COLUMNS, Line, ROWS};
use super::stickers::FlatPosition;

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
    fn new(line: Line, symmetry: &BorderSymmetry, is_inverse: bool) -> Self {
        let mut terms = [[0; 6]; CLUSTERS];
        for cluster in 0..CLUSTERS {
            let (place, images) = symmetry.after_flip(line, pairs_of(cluster));
            let other = 3 * (place[ROWS] - 1) + place[COLUMNS] - 1;
            for (state, image) in images.into_iter().map(usize::from).enumerate() {
                let pair = [(cluster, state), (other, image)];
                let [from, to] = [is_inverse, !is_inverse].map(|i| pair[usize::from(i)]);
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
    symmetry: &BorderSymmetry,
    is_forward: bool,
    source: &[u64],
    before: &[u64],
    after: &mut [u64],
) {
    let map = CellMap::new(line, symmetry, is_forward);
    if is_forward {
        for (group, words) in source.chunks(64).enumerate() {
            let in_use = |mask, (i, &word): (usize, &u64)| mask | u64::from(word != 0) << i;
            let occupied = words.iter().enumerate().fold(0, in_use);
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

pub(super) struct EightKernel {
    classes: BorderClasses,
    steps: Steps,
}

impl EightKernel {
    pub(super) fn new(budget: &Budget) -> Result<Self, Stop> {
        let (classes, mut steps) = BorderClasses::new(8, budget)?;
        steps.shrink_to_fit();
        Ok(EightKernel { classes, steps })
    }

    fn steps(&self, block: usize) -> &[(u32, BorderSymmetry)] {
        self.classes.of_block(&self.steps, block)
    }
}

impl BlockKernel for EightKernel {
    type State = FlatPosition;
    type Scratch = ();

    fn shape(&self) -> BlockShape {
        BlockShape::new(self.classes.borders.len(), CELLS as usize / 64, CELLS, (0, &[0]))
    }

    fn scratch(&self) {}

    #[inline(always)]
    fn grow<V: Vector>(&self, update: Update<'_>, mode: Mode, (): &mut ()) -> u32 {
        let Update { block, before, sources, after } = update;
        if mode == Mode::Overwrite {
            after.fill(0);
        }
        for ((target, symmetry), &line) in self.steps(block).iter().zip(&self.classes.lines) {
            let Some(source) = sources.grown(*target as usize) else { continue };
            sources.count_read(source.words.len());
            let is_forward = source.states <= CELLS - before.states;
            add_neighbours(line, symmetry, is_forward, source.words, before.words, after);
        }
        if mode == Mode::Carry {
            return 0;
        }
        keep_states(Mode::Onto, before.words, after);
        count_bits(after)
    }

    fn sources(&self, block: usize, visit: impl FnMut(usize)) {
        self.steps(block).iter().map(|step| step.0 as usize).for_each(visit);
    }

    fn weight(&self, block: usize) -> u64 {
        self.classes.weights[block].into()
    }

    fn state(&self, block: usize, bit: usize) -> Option<FlatPosition> {
        let inner =
            (0..CLUSTERS).map(|cluster| (pairs_of(cluster), bit / 6_usize.pow(cluster as u32) % 6));
        Some(FlatPosition::new(self.classes.borders[block], inner, Cross::default()))
    }
}

impl DivisibleKernel for EightKernel {
    fn table_bytes(&self) -> u64 {
        self.classes.memory() + size_of_val(&self.steps[..]) as u64
    }

    fn carry_words(
        &self,
        [block, source]: [usize; 2],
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
    use rand::RngExt;

    use super::*;

    /// The layers that the hash engine can reach are sparse, so they test only the forward way.
    #[test]
    fn dense_blocks_gain_the_same_states_backward_as_forward() {
        let space = EightKernel::new(&Budget::unlimited()).unwrap();
        let mut rng = antipode_groups::seeded(8);
        let (words, blocks) = (CELLS as usize / 64, space.classes.borders.len());
        let [source, before]: [Vec<u64>; 2] =
            from_fn(|_| (0..words).map(|_| rng.random()).collect());
        for (number, &line) in space.classes.lines.iter().enumerate() {
            let symmetry = &space.steps(rng.random_range(0..blocks))[number].1;
            let [forward, backward] = [true, false].map(|is_forward| {
                let mut after = vec![0; before.len()];
                add_neighbours(line, symmetry, is_forward, &source, &before, &mut after);
                after.iter().zip(&before).map(|(new, old)| new & !old).collect::<Vec<_>>()
            });
            assert!(forward == backward && count_bits(&forward) > CELLS / 5, "line {number}");
        }
    }
}
