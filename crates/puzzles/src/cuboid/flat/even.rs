//! Even sizes: a block is a bit matrix with one word to a row.
//!
//! The rows of a source are loaded in their new order, transposed, and read off in the new order
//! of the columns. One transposition serves four moves, one in each word of the vectors.

use antipode_search::bfs::{Block, BlockSpace, Costs, Divisible, Sources};

use super::stickers::Position;
use super::tables::{SIDE, Tables};
use crate::simd::{self, Kernel, Vector, count_bits, transpose};

pub(super) struct Even(pub(super) Tables);

struct Grow<'a> {
    tables: &'a Tables,
    block: usize,
    sources: &'a Sources<'a>,
    after: &'a mut [u64],
}

impl Kernel for Grow<'_> {
    type Output = u32;

    #[inline(always)]
    fn run<V: Vector>(self) -> u32 {
        let Grow { tables, block, sources, after } = self;
        let [height, width] = tables.extent;
        let mut tile = [[0; 4]; 64];
        // What arrives by the moves that leave it transposed.
        let mut columns = [0; SIDE];
        for edges in tables.edges(block).chunks(4) {
            let mut readings = [None; 4];
            for (lane, edge) in edges.iter().enumerate() {
                let Some(source) = sources.grown(edge.target as usize) else { continue };
                sources.count_read(height);
                let mut images = edge.cell_images();
                if edge.transposes {
                    images.reverse();
                }
                for (row, &cell) in tile.iter_mut().zip(&images[0][..height]) {
                    row[lane] = source.words[usize::from(cell / 64)];
                }
                readings[lane] = Some((images[1], edge.transposes));
            }
            transpose::<V>(&mut tile);
            for (lane, reading) in readings.iter().enumerate() {
                let Some((cells, is_upright)) = reading else { continue };
                let sum = if *is_upright { &mut after[..] } else { &mut columns[..width] };
                for (word, &cell) in sum.iter_mut().zip(cells) {
                    *word |= tile[usize::from(cell % 64)][lane];
                }
            }
        }
        tile.iter_mut().zip(columns).for_each(|(row, word)| row[0] = word);
        transpose::<V>(&mut tile);
        // Earlier transpositions leave stray bits in the unused part of the tile.
        let used = u64::MAX >> (64 - width);
        after.iter_mut().zip(&tile).for_each(|(word, row)| *word = (*word | row[0]) & used);
        count_bits(after)
    }
}

impl BlockSpace for Even {
    type State = Position;
    type Scratch = ();

    fn block_count(&self) -> usize {
        self.0.block_count()
    }

    fn block_words(&self) -> usize {
        self.0.extent[0]
    }

    fn block_states(&self) -> u32 {
        (self.0.extent[0] * self.0.extent[1]) as u32
    }

    fn weight(&self, block: usize) -> u64 {
        self.0.weight(block)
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
        after.copy_from_slice(before.words);
        simd::run(Grow { tables: &self.0, block, sources, after })
    }

    fn dependents(&self, block: usize, _: &[u64], _: &[u64], wake: impl FnMut(usize)) {
        self.sources(block, wake);
    }

    fn state(&self, block: usize, bit: usize) -> Option<Position> {
        Some(self.0.position(block, bit / 64, bit % 64, 0))
    }
}

impl Divisible for Even {
    fn sources(&self, block: usize, visit: impl FnMut(usize)) {
        self.0.edges(block).iter().map(|edge| edge.target as usize).for_each(visit);
    }

    fn grow_onto(
        &self,
        block: usize,
        before: Block<'_>,
        sources: &Sources<'_>,
        after: &mut [u64],
        (): &mut (),
    ) -> u32 {
        after.iter_mut().zip(before.words).for_each(|(word, old)| *word |= old);
        simd::run(Grow { tables: &self.0, block, sources, after })
    }

    fn layout(&self) -> u64 {
        self.0.classes.layout()
    }

    fn costs(&self) -> Costs {
        Costs { seconds_per_block: 6e-6, peak_share: 1.1, passes: 2.6 }
    }
}
