//! Even sizes: a block is a bit matrix with one word to a row.
//!
//! The rows of a source are loaded in their new order, transposed, and read off in the new order
//! of the columns. One transposition serves four moves, one in each word of the vectors.

use antipode_groups::blocks::{
    BlockKernel, BlockShape, DivisibleKernel, Mode, Update, keep_states,
};
use antipode_groups::simd::{Vector, count_bits, transpose};
use antipode_search::bfs::Costs;

use super::stickers::FlatPosition;
use super::tables::{MatrixTables, SIDE};

pub(super) struct EvenKernel(pub(super) MatrixTables);

impl BlockKernel for EvenKernel {
    type State = FlatPosition;
    type Scratch = ();

    fn shape(&self) -> BlockShape {
        let MatrixTables { classes, extent: [height, width], .. } = &self.0;
        BlockShape::new(classes.borders.len(), *height, (height * width) as u32, (0, &[0]))
    }

    fn scratch(&self) {}

    #[inline(always)]
    fn grow<V: Vector>(&self, update: Update<'_>, mode: Mode, (): &mut ()) -> u32 {
        let (Update { block, before, sources, after }, tables) = (update, &self.0);
        keep_states(mode, before.words, after);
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

    fn sources(&self, block: usize, visit: impl FnMut(usize)) {
        self.0.edges(block).iter().map(|edge| edge.target as usize).for_each(visit);
    }

    fn weight(&self, block: usize) -> u64 {
        self.0.weight(block)
    }

    fn state(&self, block: usize, bit: usize) -> Option<FlatPosition> {
        Some(self.0.position(block, [bit / 64, bit % 64, 0]))
    }
}

impl DivisibleKernel for EvenKernel {
    fn table_bytes(&self) -> u64 {
        self.0.memory()
    }

    fn layout(&self) -> u64 {
        self.0.classes.layout()
    }

    fn costs(&self) -> Costs {
        Costs { seconds_per_block: 6e-6, peak_share: 1.1, passes: 2.6 }
    }
}
