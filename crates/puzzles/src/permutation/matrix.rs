//! [`Coordinates`] for the block engine: a block is a bit matrix, and a move permutes its rows and
//! its columns. Where the target is nearly full, looking for a way into each gap is cheapest.

use antipode_search::bfs::{Block, BlockSpace, Costs, Divisible, Sources};
use antipode_search::{Budget, Stop};

use super::coordinates::{Coordinates, Edge, Side};
use crate::bit_matrix::{Grid, SPARSE, Scratch};
use crate::simd::{self, Kernel, Vector, count_bits, set_bits};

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

    pub(super) fn table_bytes(&self) -> u64 {
        let tables =
            2 * (self.place_tables.len() + self.inverse_tables.iter().map(Vec::len).sum::<usize>());
        self.coordinates.memory() + (tables + self.grid.scratch_bytes()) as u64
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

    /// Adds what the sources bring to `after`, which holds `before` already, and counts its states.
    #[inline]
    fn pull(
        &self,
        block: usize,
        before: Block<'_>,
        sources: &Sources<'_>,
        after: &mut [u64],
        scratch: &mut Scratch,
    ) -> u32 {
        let edges = self.coordinates.edges_in(block).iter();
        let incoming =
            edges.filter_map(|edge| Some((edge, sources.grown(edge.target as usize)?))).collect();
        simd::run(Grow { matrix: self, before, sources, incoming, after, scratch })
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
                        let column =
                            usize::from(columns.table(edge.column_table)[index * 64 + bit]);
                        source.words[row * self.grid.row_words + column / 64] >> (column % 64) & 1
                            == 1
                    });
                    *word |= u64::from(is_reached) << bit;
                }
            }
        }
    }
}

struct Grow<'a> {
    matrix: &'a Matrix,
    before: Block<'a>,
    sources: &'a Sources<'a>,
    incoming: Vec<(&'a Edge, Block<'a>)>,
    after: &'a mut [u64],
    scratch: &'a mut Scratch,
}

impl Kernel for Grow<'_> {
    type Output = u32;

    #[inline(always)]
    fn run<V: Vector>(self) -> u32 {
        let Grow { matrix, before, sources, incoming, after, scratch } = self;
        let few = matrix.block_states() / SPARSE;
        if matrix.block_states() - before.states <= 2 * few {
            matrix.fill_gaps(&incoming, after);
            return count_bits(after);
        }
        sources.count_read(incoming.len() * after.len());
        if let Some((_, first)) = incoming.first() {
            first.words.iter().step_by(8).for_each(V::prefetch);
        }
        for (index, (edge, source)) in incoming.iter().enumerate() {
            if source.states <= few {
                matrix.grid.carry_bits(matrix.inverse_tables(edge), source.words, after);
            } else {
                let next = incoming.get(index + 1).map_or(&[][..], |(_, next)| next.words);
                matrix.grid.carry_matrix::<V>(matrix.tables(edge), source.words, next, scratch);
            }
        }
        if incoming.iter().any(|(_, source)| source.states > few) {
            matrix.grid.settle::<V>(scratch, after);
        }
        count_bits(after)
    }
}

impl BlockSpace for Matrix {
    type State = Vec<u8>;
    type Scratch = Scratch;

    fn block_count(&self) -> usize {
        self.coordinates.block_count()
    }

    fn block_words(&self) -> usize {
        self.grid.words()
    }

    fn block_states(&self) -> u32 {
        self.grid.cells()
    }

    fn weight(&self, block: usize) -> u64 {
        self.coordinates.weight(block)
    }

    fn start_block(&self) -> usize {
        self.coordinates.start_block
    }

    fn write_start(&self, words: &mut [u64]) {
        let (row, column) = (self.coordinates.rows.start, self.coordinates.columns.start);
        words[row * self.grid.row_words + column / 64] = 1 << (column % 64);
    }

    fn scratch(&self) -> Scratch {
        self.grid.scratch()
    }

    fn grow(
        &self,
        block: usize,
        before: Block<'_>,
        sources: &Sources<'_>,
        after: &mut [u64],
        scratch: &mut Scratch,
    ) -> u32 {
        after.copy_from_slice(before.words);
        self.pull(block, before, sources, after, scratch)
    }

    fn dependents(&self, block: usize, _: &[u64], _: &[u64], wake: impl FnMut(usize)) {
        let edges = self.coordinates.edges_out(block).iter();
        edges.flat_map(|edge| self.coordinates.readers(edge)).for_each(wake);
    }

    fn state(&self, block: usize, bit: usize) -> Option<Vec<u8>> {
        let row_bits = self.grid.row_words * 64;
        Some(self.coordinates.labels(block, bit / row_bits, bit % row_bits))
    }
}

impl Divisible for Matrix {
    fn sources(&self, block: usize, visit: impl FnMut(usize)) {
        self.coordinates.edges_in(block).iter().map(|edge| edge.target as usize).for_each(visit);
    }

    fn grow_onto(
        &self,
        block: usize,
        before: Block<'_>,
        sources: &Sources<'_>,
        after: &mut [u64],
        scratch: &mut Scratch,
    ) -> u32 {
        after.iter_mut().zip(before.words).for_each(|(word, old)| *word |= old);
        self.pull(block, before, sources, after, scratch)
    }

    /// A hash of the positions at a few cells, which any change of the split or the order alters.
    fn layout(&self) -> u64 {
        let (blocks, Grid { height, width, .. }) = (self.block_count(), self.grid);
        let position = |i: usize| {
            self.coordinates.labels(i * 7919 % blocks, i * 101 % height, i * 103 % width)
        };
        xxhash_rust::xxh3::xxh3_64(&(0..64).flat_map(position).collect::<Vec<_>>())
    }

    fn costs(&self) -> Costs {
        let carried = self.coordinates.edges_in(self.start_block()).len() * self.grid.words();
        Costs { seconds_per_block: 1.7e-8 * carried as f64, peak_share: 1.04, passes: 7.0 }
    }
}
