//! [`Coordinates`] for the block engine: a block is a bit matrix, and a move permutes its rows and
//! its columns.
//!
//! Rows are permuted by loading them in another order. After a transposition the same goes for
//! columns, so the moves into a block are summed in transposed form and turned back once. Where a
//! source is nearly empty or the target nearly full, single bits are cheaper.

use antipode_search::bfs::{Block, BlockSpace, Sources};
use antipode_search::{Budget, Stop};

use super::coordinates::{Coordinates, Edge, Side};
use super::split::MAX_SIDE;
use crate::simd::{self, Kernel, Vector, count_bits, set_bits, transpose};

/// One bit at a time wins when fewer than one cell in this many needs a look.
const SPARSE: u32 = 128;
/// Room for a band of any width, and a last word that stays zero. A power of two, so that a mask
/// replaces the bounds check.
const BAND_WORDS: usize = 2 * MAX_SIDE;

/// 64 rows by 256 columns, or its transpose: then word `l` of vector `j` is column `64·l + j`.
type Tile = [[u64; 4]; 64];

/// Tiles on cache-line boundaries, so that no vector straddles two lines.
struct Tiles(Vec<u64>);

impl Tiles {
    fn zeroed(count: usize) -> Self {
        Tiles(vec![0; count * 256 + 7])
    }

    #[inline(always)]
    fn get(&mut self) -> &mut [Tile] {
        let skipped = self.0.as_ptr().addr().wrapping_neg() % 64 / 8;
        self.0[skipped..].as_chunks_mut().0.as_chunks_mut().0
    }
}

/// Where a column lies in a transposed band of tiles.
fn place(column: usize) -> usize {
    column / 256 * 256 + column % 64 * 4 + column / 64 % 4
}

pub(super) struct Matrix {
    coordinates: Coordinates,
    row_words: usize,
    tiles_per_band: usize,
    /// The column tables in terms of [`place`], padded to whole tiles.
    place_tables: Vec<u16>,
    /// For the rows and for the columns.
    inverse_tables: [Vec<u16>; 2],
}

pub(super) struct Scratch {
    /// One band of a source, transposed.
    band: Tiles,
    /// What arrives in the block, transposed, band after band.
    arrivals: Tiles,
}

impl Matrix {
    pub(super) fn new(coordinates: Coordinates, budget: &Budget) -> Result<Self, Stop> {
        let columns = &coordinates.columns;
        let (tables, width) = (columns.table_count(), columns.len);
        let padded = width.next_multiple_of(256);
        // The inverse tables are no larger than all that the coordinates hold.
        budget.check_memory(2 * coordinates.memory() + (2 * tables * padded) as u64)?;
        let mut place_tables = vec![(BAND_WORDS - 1) as u16; tables * padded];
        for (table, places) in place_tables.chunks_mut(padded).enumerate() {
            for (column, &image) in columns.table(table as u32).iter().enumerate() {
                places[place(column)] = place(image.into()) as u16;
            }
        }
        let inverse_tables = [&coordinates.rows, columns].map(Side::inverse_tables);
        let (row_words, tiles_per_band) = (width.div_ceil(64), padded / 256);
        Ok(Matrix { coordinates, row_words, tiles_per_band, place_tables, inverse_tables })
    }

    pub(super) fn table_bytes(&self) -> u64 {
        let scratch = size_of::<Tile>() * (self.tiles_per_band + self.tile_count());
        let tables =
            2 * (self.place_tables.len() + self.inverse_tables.iter().map(Vec::len).sum::<usize>());
        self.coordinates.memory() + (tables + scratch * rayon::current_num_threads()) as u64
    }

    fn tile_count(&self) -> usize {
        self.coordinates.rows.len.div_ceil(64) * self.tiles_per_band
    }

    /// Adds a source to the transposed arrivals, a band of 64 rows at a time.
    #[inline(always)]
    fn carry_matrix<V: Vector>(
        &self,
        edge: &Edge,
        source: &[u64],
        next: &[u64],
        scratch: &mut Scratch,
    ) {
        let width = self.tiles_per_band * 256;
        let places = &self.place_tables[edge.column_table as usize * width..][..width];
        let bands = self.coordinates.rows.table(edge.row_table).chunks(64);
        // Rows are read in no order that the processor could foresee.
        let mut upcoming = next.iter().step_by(8);
        for (rows, arrivals) in bands.zip(scratch.arrivals.get().chunks_mut(self.tiles_per_band)) {
            for (index, tile) in scratch.band.get()[..self.tiles_per_band].iter_mut().enumerate() {
                // The last tile reads on into the next row. No table points at those columns.
                for (vector, &row) in tile.iter_mut().zip(rows) {
                    *vector =
                        V::load(source, usize::from(row) * self.row_words + 4 * index).words();
                }
                upcoming.by_ref().take(32).for_each(V::prefetch);
                transpose::<V>(tile);
            }
            let band = &scratch.band.get().as_flattened().as_flattened()[..BAND_WORDS];
            for (vector, places) in
                arrivals.as_flattened_mut().iter_mut().zip(places.as_chunks::<4>().0)
            {
                for (word, &place) in vector.iter_mut().zip(places) {
                    *word |= band[usize::from(place) % BAND_WORDS];
                }
            }
        }
    }

    /// Moves the transposed arrivals into the block, and leaves them zero.
    #[inline(always)]
    fn settle<V: Vector>(&self, arrivals: &mut [Tile], after: &mut [u64]) {
        let words = &mut after[..self.coordinates.rows.len * self.row_words];
        let bands = words.chunks_mut(64 * self.row_words);
        for (band, tiles) in bands.zip(arrivals.chunks_mut(self.tiles_per_band)) {
            for (index, tile) in tiles.iter_mut().enumerate() {
                transpose::<V>(tile);
                for (row, vector) in band.chunks_mut(self.row_words).zip(&*tile) {
                    row[4 * index..].iter_mut().zip(vector).for_each(|(word, new)| *word |= new);
                }
                *tile = [[0; 4]; 64];
            }
        }
    }

    /// Adds each state of a nearly empty source.
    #[inline(always)]
    fn carry_bits(&self, edge: &Edge, source: &[u64], after: &mut [u64]) {
        let (height, width) = (self.coordinates.rows.len, self.coordinates.columns.len);
        let rows = &self.inverse_tables[0][edge.row_table as usize * height..][..height];
        let columns = &self.inverse_tables[1][edge.column_table as usize * width..][..width];
        for (chunk, words) in source.chunks(64).enumerate() {
            let mut occupied = 0;
            for (index, &word) in words.iter().enumerate() {
                occupied |= u64::from(word != 0) << index;
            }
            for index in set_bits(occupied) {
                let (word, row_words) = ((chunk * 64 + index) as u32, self.row_words as u32);
                let row = usize::from(rows[(word / row_words) as usize]);
                for bit in set_bits(words[index]) {
                    let column = usize::from(columns[(word % row_words) as usize * 64 + bit]);
                    after[row * self.row_words + column / 64] |= 1 << (column % 64);
                }
            }
        }
    }

    /// Looks for a neighbour of each state that a nearly full block lacks.
    #[inline(always)]
    fn fill_gaps(&self, incoming: &[(&Edge, Block<'_>)], after: &mut [u64]) {
        let Coordinates { rows, columns, .. } = &self.coordinates;
        for (row, words) in after.chunks_exact_mut(self.row_words).take(rows.len).enumerate() {
            for (index, word) in words.iter_mut().enumerate() {
                let cells = u64::MAX >> (64 - (columns.len - index * 64).min(64));
                for bit in set_bits(cells & !*word) {
                    let is_reached = incoming.iter().any(|(edge, source)| {
                        let row = usize::from(rows.table(edge.row_table)[row]);
                        let column =
                            usize::from(columns.table(edge.column_table)[index * 64 + bit]);
                        source.words[row * self.row_words + column / 64] >> (column % 64) & 1 == 1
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
        after.copy_from_slice(before.words);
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
                matrix.carry_bits(edge, source.words, after);
            } else {
                let next = incoming.get(index + 1).map_or(&[][..], |(_, next)| next.words);
                matrix.carry_matrix::<V>(edge, source.words, next, scratch);
            }
        }
        if incoming.iter().any(|(_, source)| source.states > few) {
            matrix.settle::<V>(scratch.arrivals.get(), after);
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
        // The last row can be read in whole vectors.
        (self.coordinates.rows.len * self.row_words + 3).next_multiple_of(4)
    }

    fn block_states(&self) -> u32 {
        (self.coordinates.rows.len * self.coordinates.columns.len) as u32
    }

    fn weight(&self, block: usize) -> u64 {
        self.coordinates.weight(block)
    }

    fn start_block(&self) -> usize {
        self.coordinates.start_block
    }

    fn write_start(&self, words: &mut [u64]) {
        let (row, column) = (self.coordinates.rows.start, self.coordinates.columns.start);
        words[row * self.row_words + column / 64] = 1 << (column % 64);
    }

    fn scratch(&self) -> Scratch {
        Scratch {
            band: Tiles::zeroed(BAND_WORDS / 256),
            arrivals: Tiles::zeroed(self.tile_count()),
        }
    }

    fn grow(
        &self,
        block: usize,
        before: Block<'_>,
        sources: &Sources<'_>,
        after: &mut [u64],
        scratch: &mut Scratch,
    ) -> u32 {
        // Moves have inverses, so the blocks that moves lead to are those that they come from.
        let edges = self.coordinates.edges(block).iter();
        let incoming = edges.filter_map(|edge| Some((edge, sources.grown(edge.target as usize)?)));
        simd::run(Grow {
            matrix: self,
            before,
            sources,
            incoming: incoming.collect(),
            after,
            scratch,
        })
    }

    fn dependents(&self, block: usize, _: &[u64], _: &[u64], wake: impl FnMut(usize)) {
        let edges = self.coordinates.edges(block).iter();
        edges.flat_map(|edge| self.coordinates.readers(edge)).for_each(wake);
    }

    fn state(&self, block: usize, bit: usize) -> Option<Vec<u8>> {
        let row_bits = self.row_words * 64;
        Some(self.coordinates.labels(block, bit / row_bits, bit % row_bits))
    }
}
