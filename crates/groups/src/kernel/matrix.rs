//! [`Coordinates`] for the block engine: a block is a bit matrix, and a move permutes its rows and
//! its columns. Where the target is nearly full, looking for a way into each gap is cheapest.

use antipode_search::bfs::{Block, Costs};
use antipode_search::{Budget, Stop};

use super::coordinates::{Coordinates, Edge, Side};
use crate::bit_matrix::{Grid, MatrixBuffers, SPARSE};
use crate::blocks::{BlockKernel, BlockShape, DivisibleKernel, Mode, Update, keep_states};
use crate::simd::{Vector, count_bits, set_bits};

pub(super) struct Matrix {
    coordinates: Coordinates,
    grid: Grid,
    /// The column tables as places.
    place_tables: Vec<u16>,
    /// For the rows and for the columns.
    inverse_tables: [Vec<u16>; 2],
}

impl Matrix {
    pub(super) fn new(coordinates: Coordinates, budget: &Budget) -> Result<Self, Stop> {
        let columns = &coordinates.columns;
        let grid = Grid::new(coordinates.rows.len, columns.len);
        let entries = columns.table_count() * grid.padded_width();
        // The inverse tables are no larger than all that the coordinates hold.
        budget.check_memory(2 * coordinates.memory() + 2 * entries as u64)?;
        let mut place_tables = vec![0; entries];
        for (places, table) in place_tables.chunks_mut(grid.padded_width()).zip(0..) {
            grid.write_places(columns.table(table), places);
        }
        let inverse_tables = [&coordinates.rows, columns].map(Side::inverse_tables);
        Ok(Matrix { coordinates, grid, place_tables, inverse_tables })
    }

    #[inline(always)]
    fn tables(&self, edge: &Edge) -> [&[u16]; 2] {
        let width = self.grid.padded_width();
        let places = &self.place_tables[edge.column_table as usize * width..][..width];
        [self.coordinates.rows.table(edge.row_table), places]
    }

    #[inline(always)]
    fn inverse_tables(&self, edge: &Edge) -> [&[u16]; 2] {
        let Grid { height, width, .. } = self.grid;
        let rows = &self.inverse_tables[0][edge.row_table as usize * height..][..height];
        [rows, &self.inverse_tables[1][edge.column_table as usize * width..][..width]]
    }

    /// Looks for a neighbour of each state that a nearly full block lacks.
    #[inline(always)]
    fn fill_gaps(&self, incoming: &[(&Edge, Block<'_>)], after: &mut [u64]) {
        let Coordinates { rows, columns, .. } = &self.coordinates;
        for (row, words) in after.chunks_exact_mut(self.grid.row_words).take(rows.len).enumerate() {
            for (index, word) in words.iter_mut().enumerate() {
                let cells = u64::MAX >> (64 - (columns.len - index * 64).min(64));
                for bit in set_bits(cells & !*word) {
                    let is_reached = incoming.iter().any(|(edge, source)| {
                        let row = usize::from(rows.table(edge.row_table)[row]);
                        let column = columns.table(edge.column_table)[index * 64 + bit];
                        let bit = self.grid.bit(row, column.into());
                        source.words[bit / 64] >> (bit % 64) & 1 == 1
                    });
                    *word |= u64::from(is_reached) << bit;
                }
            }
        }
    }
}

impl BlockKernel for Matrix {
    type State = Vec<u8>;
    type Scratch = MatrixBuffers;

    fn shape(&self) -> BlockShape {
        let Coordinates { rows, columns, start_block, .. } = &self.coordinates;
        let start = (*start_block, &[self.grid.bit(rows.start, columns.start)][..]);
        BlockShape::new(self.coordinates.block_count(), self.grid.words(), self.grid.cells(), start)
    }

    fn scratch(&self) -> MatrixBuffers {
        self.grid.scratch()
    }

    #[inline(always)]
    fn grow<V: Vector>(&self, update: Update<'_>, mode: Mode, scratch: &mut MatrixBuffers) -> u32 {
        let Update { block, before, sources, after } = update;
        keep_states(mode, before.words, after);
        let edges = self.coordinates.edges_in(block).iter();
        let incoming: Vec<_> =
            edges.filter_map(|edge| Some((edge, sources.grown(edge.target as usize)?))).collect();
        // A tile costs the same however few rows it has, so those of one row go bit by bit.
        let (cells, is_row) = (self.grid.cells(), self.grid.height == 1);
        let few = if is_row { cells } else { cells / SPARSE };
        let arriving = || incoming.iter().map(|(_, source)| source.states).sum::<u32>();
        let few_gaps = if is_row { arriving() / incoming.len().max(1) as u32 } else { 2 * few };
        if cells - before.states <= few_gaps {
            self.fill_gaps(&incoming, after);
            return count_bits(after);
        }
        sources.count_read(incoming.len() * after.len());
        if let Some((_, first)) = incoming.first() {
            first.words.iter().step_by(8).for_each(V::prefetch);
        }
        for (index, (edge, source)) in incoming.iter().enumerate() {
            if source.states <= few {
                self.grid.carry_bits(self.inverse_tables(edge), source.words, after);
            } else {
                let next = incoming.get(index + 1).map_or(&[][..], |(_, next)| next.words);
                self.grid.carry_matrix::<V>(self.tables(edge), source.words, next, scratch);
            }
        }
        if incoming.iter().any(|(_, source)| source.states > few) {
            self.grid.settle::<V>(scratch, after);
        }
        count_bits(after)
    }

    fn sources(&self, block: usize, visit: impl FnMut(usize)) {
        self.coordinates.edges_in(block).iter().map(|edge| edge.target as usize).for_each(visit);
    }

    fn dependents(&self, block: usize, _: &[u64], _: &[u64], wake: impl FnMut(usize)) {
        let edges = self.coordinates.edges_out(block).iter();
        edges.flat_map(|edge| self.coordinates.readers(edge)).for_each(wake);
    }

    fn weight(&self, block: usize) -> u64 {
        self.coordinates.weight(block)
    }

    fn state(&self, block: usize, bit: usize) -> Option<Vec<u8>> {
        let row_bits = self.grid.row_words * 64;
        Some(self.coordinates.labels(block, bit / row_bits, bit % row_bits))
    }
}

impl DivisibleKernel for Matrix {
    fn table_bytes(&self) -> u64 {
        let tables =
            2 * (self.place_tables.len() + self.inverse_tables.iter().map(Vec::len).sum::<usize>());
        self.coordinates.memory() + (tables + self.grid.scratch_bytes()) as u64
    }

    /// A hash of the positions at a few cells, which any change of the split or the order alters.
    fn layout(&self) -> u64 {
        let (blocks, Grid { height, width, .. }) = (self.coordinates.block_count(), self.grid);
        let position = |i: usize| {
            self.coordinates.labels(i * 7919 % blocks, i * 101 % height, i * 103 % width)
        };
        xxhash_rust::xxh3::xxh3_64(&(0..64).flat_map(position).collect::<Vec<_>>())
    }

    fn costs(&self) -> Costs {
        let carried =
            self.coordinates.edges_in(self.coordinates.start_block).len() * self.grid.words();
        Costs { seconds_per_block: 1.7e-8 * carried as f64, peak_share: 1.04, passes: 7.0 }
    }
}
