//! A block as a bit matrix whose rows and columns a move permutes.
//!
//! Rows are permuted by loading them in another order. After a transposition the same goes for
//! columns, so the moves into a block are summed in transposed form and turned back once. Where a
//! source is nearly empty, single bits are cheaper.

use crate::simd::{Vector, set_bits, transpose};

/// The most rows or columns.
pub(crate) const MAX_SIDE: usize = 8192;
/// One bit at a time wins when fewer than one cell in this many needs a look.
pub const SPARSE: u32 = 128;
/// Room for a band of any width, and a last word that stays zero. A power of two, so that a mask
/// replaces the bounds check.
const BAND_WORDS: usize = 2 * MAX_SIDE;

/// 64 rows by 256 columns, or its transpose: then word `l` of vector `j` is column `64·l + j`.
type Tile = [[u64; 4]; 64];

/// Tiles on cache-line boundaries, so that no vector straddles two lines.
struct AlignedTiles(Vec<u64>);

impl AlignedTiles {
    fn zeroed(count: usize) -> Self {
        AlignedTiles(vec![0; count * 256 + 7])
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

/// Writes the table that undoes `table`.
#[inline]
pub fn invert(table: &[u16], inverse: &mut [u16]) {
    table.iter().zip(0..).for_each(|(&image, value)| inverse[usize::from(image)] = value);
}

/// One thread's buffers for [`Grid::carry_matrix`].
pub struct MatrixBuffers {
    /// One band of a source, transposed.
    band: AlignedTiles,
    /// What arrives in the block, transposed, band after band.
    arrivals: AlignedTiles,
}

/// The dimensions of a matrix. Each row begins a new word.
#[derive(Clone, Copy)]
pub struct Grid {
    /// Its rows.
    pub height: usize,
    /// Its columns.
    pub width: usize,
    pub(crate) row_words: usize,
    tiles_per_band: usize,
}

impl Grid {
    /// A matrix of so many rows and columns.
    pub const fn new(height: usize, width: usize) -> Self {
        Grid { height, width, row_words: width.div_ceil(64), tiles_per_band: width.div_ceil(256) }
    }

    /// The words that it takes.
    #[inline]
    pub const fn words(&self) -> usize {
        // The last row can be read in whole vectors.
        ((self.height - 1) * self.row_words + 4 * self.tiles_per_band).next_multiple_of(4)
    }

    /// The bits that mean something.
    #[inline]
    pub fn cells(&self) -> u32 {
        (self.height * self.width) as u32
    }

    /// The number of a cell's bit in the block.
    #[inline(always)]
    pub fn bit(&self, row: usize, column: usize) -> usize {
        row * self.row_words * 64 + column
    }

    /// The length of a table of places.
    pub(crate) fn padded_width(&self) -> usize {
        self.tiles_per_band * 256
    }

    /// Writes a table of columns in the form that [`Grid::carry_matrix`] takes.
    #[inline]
    pub fn write_places(&self, columns: &[u16], places: &mut [u16]) {
        places.fill((BAND_WORDS - 1) as u16);
        for (column, &image) in columns.iter().enumerate() {
            places[place(column)] = place(image.into()) as u16;
        }
    }

    fn tile_count(&self) -> usize {
        self.height.div_ceil(64) * self.tiles_per_band
    }

    /// New buffers for a thread.
    pub fn scratch(&self) -> MatrixBuffers {
        let (band, arrivals) =
            (AlignedTiles::zeroed(BAND_WORDS / 256), AlignedTiles::zeroed(self.tile_count()));
        MatrixBuffers { band, arrivals }
    }

    /// What the scratches of all threads touch.
    pub fn scratch_bytes(&self) -> usize {
        size_of::<Tile>() * (self.tiles_per_band + self.tile_count()) * rayon::current_num_threads()
    }

    /// Adds a source to the transposed arrivals, a band of 64 rows at a time. Each cell takes the
    /// source's cell at its images in the two tables. `next` is fetched meanwhile.
    #[inline(always)]
    pub fn carry_matrix<V: Vector>(
        &self,
        [rows, places]: [&[u16]; 2],
        source: &[u64],
        next: &[u64],
        scratch: &mut MatrixBuffers,
    ) {
        // Rows are read in no order that the processor could foresee.
        let mut upcoming = next.iter().step_by(8);
        let bands = scratch.arrivals.get().chunks_mut(self.tiles_per_band);
        for (rows, arrivals) in rows.chunks(64).zip(bands) {
            for (index, tile) in scratch.band.get()[..self.tiles_per_band].iter_mut().enumerate() {
                // The last tile reads on into the next row. No table points at those columns.
                for (vector, &row) in tile.iter_mut().zip(rows) {
                    let start = usize::from(row) * self.row_words + 4 * index;
                    *vector = V::load(source, start).words();
                }
                upcoming.by_ref().take(32).for_each(V::prefetch);
                transpose::<V>(tile);
            }
            let band = &scratch.band.get().as_flattened().as_flattened()[..BAND_WORDS];
            let places = places.as_chunks::<4>().0;
            for (vector, places) in arrivals.as_flattened_mut().iter_mut().zip(places) {
                for (word, &place) in vector.iter_mut().zip(places) {
                    *word |= band[usize::from(place) % BAND_WORDS];
                }
            }
        }
    }

    /// Moves the transposed arrivals into the block, and leaves them zero.
    #[inline(always)]
    pub fn settle<V: Vector>(&self, scratch: &mut MatrixBuffers, after: &mut [u64]) {
        let bands = after[..self.height * self.row_words].chunks_mut(64 * self.row_words);
        for (band, tiles) in bands.zip(scratch.arrivals.get().chunks_mut(self.tiles_per_band)) {
            for (index, tile) in tiles.iter_mut().enumerate() {
                transpose::<V>(tile);
                for (row, vector) in band.chunks_mut(self.row_words).zip(&*tile) {
                    row[4 * index..].iter_mut().zip(vector).for_each(|(word, new)| *word |= new);
                }
                *tile = [[0; 4]; 64];
            }
        }
    }

    /// Adds each state of a nearly empty source, given the inverses of the two tables.
    #[inline(always)]
    pub fn carry_bits(&self, [rows, columns]: [&[u16]; 2], source: &[u64], after: &mut [u64]) {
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
}
