//! Odd sizes: each cell of the matrix is a 512-bit set of crosses, one cache line.
//!
//! The search is bound by memory, and most cells are empty in the early layers and full in the
//! late ones. So a block begins with a bit for each cell that has just grown and one for each that
//! is full, and a cell is carried only if it has grown and its destination is not full.

use antipode_groups::blocks::{
    BlockKernel, BlockShape, DivisibleKernel, Mode, Update, keep_states,
};
use antipode_groups::simd::{Vector, count_bits, set_bits};
use antipode_search::bfs::{Block, Costs};

use super::cross::{AffineMap, CELL_WORDS};
use super::stickers::FlatPosition;
use super::tables::{MatrixTables, SIDE};

/// Two words for each row of the matrix. Cells stay aligned.
const HEADER_WORDS: usize = (2 * SIDE).next_multiple_of(CELL_WORDS);
/// How many cells ahead of its use a cell is asked for.
const LOOKAHEAD: usize = 16;

type CrossSet = [u64; CELL_WORDS];
/// A set of cells: a word for each row.
type CellSet = [u64; SIDE];
/// A map of cells, as [`MatrixEdge::cell_images`](super::tables::MatrixEdge::cell_images) gives it.
type CellImages = [[u16; SIDE]; 2];

pub(super) struct OddKernel(pub(super) MatrixTables);

impl OddKernel {
    /// The crosses that go with one border and one set of inner clusters.
    fn crosses(&self) -> u32 {
        1 << (2 * self.0.classes.pairs + 3)
    }
}

/// The constants that pull a cell through an [`AffineMap`], for each nibble of the source's bytes.
struct Shuffle<V> {
    /// The source lane of each lane.
    lanes: [[usize; 4]; 2],
    bytes: [V; 2],
    /// Looks up a nibble, and gives its bits in their new places in the byte.
    nibbles: [V; 2],
}

impl<V: Vector> Shuffle<V> {
    #[inline(always)]
    fn new(map: &AffineMap) -> Self {
        let mut shuffle =
            Shuffle { lanes: [[0; 4]; 2], bytes: [V::splat(0); 2], nibbles: [V::splat(0); 2] };
        for first_bit in [0, 4] {
            let half = map.image(first_bit) >> 2 & 1;
            let (mut bytes, mut nibbles) = ([0_u8; 16], [0_u8; 16]);
            for (index, byte) in bytes.iter_mut().enumerate() {
                *byte = (map.image(first_bit | index << 3) >> 3 & 15) as u8;
            }
            for bit in first_bit..first_bit + 4 {
                let source = map.image(bit) & 3;
                for (nibble, byte) in nibbles.iter_mut().enumerate() {
                    *byte |= (nibble as u8 >> source & 1) << bit;
                }
            }
            for (index, lane) in shuffle.lanes[half].iter_mut().enumerate() {
                *lane = map.image(first_bit | index << 7) >> 7;
            }
            let (bytes, nibbles) = (bytemuck::cast(bytes), bytemuck::cast(nibbles));
            shuffle.bytes[half] = V::from_lanes(bytes, bytes);
            shuffle.nibbles[half] = V::from_lanes(nibbles, nibbles);
        }
        shuffle
    }

    #[inline(always)]
    fn add(&self, source: &CrossSet, target: &mut CrossSet) {
        let lanes = source.as_chunks::<2>().0;
        for (vector, target) in target.as_chunks_mut::<4>().0.iter_mut().enumerate() {
            let mut sum = V::from_words(*target);
            for half in 0..2 {
                let from = &self.lanes[half][2 * vector..];
                let bytes = V::from_lanes(lanes[from[0] % 4], lanes[from[1] % 4])
                    .shuffle_bytes(self.bytes[half]);
                let nibbles = bytes.shift_down(4 * half as u32) & V::splat(0x0f0f_0f0f_0f0f_0f0f);
                sum = sum | self.nibbles[half].shuffle_bytes(nibbles);
            }
            *target = sum.words();
        }
    }
}

fn inverse(map: &CellImages, extent: [usize; 2], transposes: bool) -> CellImages {
    let mut inverse = [[0; SIDE]; 2];
    for (side, place_value) in [(0, 64), (1, 1)] {
        let image_side = side ^ usize::from(transposes);
        for (index, &cell) in map[side][..extent[side]].iter().enumerate() {
            let image = if image_side == 0 { cell / 64 } else { cell % 64 };
            inverse[image_side][usize::from(image)] = index as u16 * place_value;
        }
    }
    inverse
}

/// Lists each cell of `from` whose image is in `to`, with that image, and returns how many.
#[inline(always)]
fn match_cells(
    from: &CellSet,
    map: &CellImages,
    to: &CellSet,
    width: usize,
    pairs: &mut [[u16; 2]],
) -> usize {
    let mut count = 0;
    for (row, (&columns, &row_image)) in from.iter().zip(&map[0]).enumerate() {
        for column in set_bits(columns) {
            let image = usize::from(row_image + map[1][column]);
            pairs[count] =
                [(row * width + column) as u16, (image / 64 * width + image % 64) as u16];
            count += (to[image / 64] >> (image % 64) & 1) as usize;
        }
    }
    count
}

fn header_and_cells(block: &[u64]) -> (&CellSet, &[CrossSet]) {
    let header = block.first_chunk().expect("a block begins with its header");
    (header, block[HEADER_WORDS..].as_chunks().0)
}

impl BlockKernel for OddKernel {
    type State = FlatPosition;
    type Scratch = Vec<[u16; 2]>;

    fn shape(&self) -> BlockShape {
        let cells = self.0.extent[0] * self.0.extent[1];
        let (words, states) = (HEADER_WORDS + cells * CELL_WORDS, cells as u32 * self.crosses());
        BlockShape::new(self.0.classes.borders.len(), words, states, (0, &[0, 64 * HEADER_WORDS]))
    }

    fn scratch(&self) -> Self::Scratch {
        vec![[0; 2]; SIDE * SIDE]
    }

    #[inline(always)]
    fn grow<V: Vector>(&self, update: Update<'_>, mode: Mode, pairs: &mut Self::Scratch) -> u32 {
        let Update { block, before: Block { words: before, .. }, sources, after } = update;
        let (tables, width, pairs) = (&self.0, self.0.extent[1], &mut pairs[..]);
        let (header, cells) = after.split_at_mut(HEADER_WORDS);
        let (old_cells, cells) =
            (header_and_cells(before).1, cells.as_chunks_mut::<CELL_WORDS>().0);
        if mode != Mode::Carry {
            keep_states(mode, old_cells.as_flattened(), cells.as_flattened_mut());
        }
        let mut unfinished: CellSet = [0; SIDE];
        for (set, full) in unfinished.iter_mut().zip(&before[SIDE..][..tables.extent[0]]) {
            *set = !full & u64::MAX >> (64 - width);
        }

        for (edge, cross_map) in tables.edges(block).iter().zip(tables.cross_maps(block)) {
            let Some(source) = sources.grown(edge.target as usize) else { continue };
            let (grown, source) = header_and_cells(source.words);
            let map = edge.cell_images();
            // Walk the smaller set. `from` is the member of each pair that is the source's cell.
            let (count, from) = if count_bits(grown) <= count_bits(&unfinished) {
                let back = inverse(&map, tables.extent, edge.transposes);
                (match_cells(grown, &back, &unfinished, width, pairs), 0)
            } else {
                (match_cells(&unfinished, &map, grown, width, pairs), 1)
            };
            sources.count_read(SIDE + count * CELL_WORDS);
            let shuffle = Shuffle::<V>::new(cross_map);
            for pair in &pairs[..count.min(LOOKAHEAD)] {
                V::prefetch(&source[usize::from(pair[from])][0]);
            }
            for (index, pair) in pairs[..count].iter().enumerate() {
                let ahead = pairs[(index + LOOKAHEAD).min(count - 1)];
                V::prefetch(&source[usize::from(ahead[from])][0]);
                // A source that streams past is in the cache, and its target is not.
                if mode == Mode::Carry {
                    V::prefetch(&cells[usize::from(ahead[1 - from])][0]);
                }
                shuffle
                    .add(&source[usize::from(pair[from])], &mut cells[usize::from(pair[1 - from])]);
            }
        }

        if mode == Mode::Carry {
            return 0;
        }

        let mut states = 0;
        header.fill(0);
        for (row, (old, new)) in old_cells.chunks(width).zip(cells.chunks(width)).enumerate() {
            let (mut grown, mut full) = (0, 0);
            for (column, (old, new)) in old.iter().zip(new).enumerate() {
                let gained =
                    (V::load(old, 0) ^ V::load(new, 0)) | (V::load(old, 4) ^ V::load(new, 4));
                let count = count_bits(new);
                grown |= u64::from(!gained.is_zero()) << column;
                full |= u64::from(count == self.crosses()) << column;
                states += count;
            }
            (header[row], header[SIDE + row]) = (grown, full);
        }
        states
    }

    fn sources(&self, block: usize, visit: impl FnMut(usize)) {
        self.0.edges(block).iter().map(|edge| edge.target as usize).for_each(visit);
    }

    fn weight(&self, block: usize) -> u64 {
        self.0.weight(block)
    }

    fn state(&self, block: usize, bit: usize) -> Option<FlatPosition> {
        let bit = bit.checked_sub(HEADER_WORDS * 64)?;
        let (cell, cross, width) =
            (bit / (CELL_WORDS * 64), bit % (CELL_WORDS * 64), self.0.extent[1]);
        Some(self.0.position(block, [cell / width, cell % width, cross]))
    }
}

impl DivisibleKernel for OddKernel {
    const PACKS_BY_LINE: bool = true;

    fn table_bytes(&self) -> u64 {
        self.0.memory()
    }

    fn layout(&self) -> u64 {
        self.0.classes.layout()
    }

    fn costs(&self) -> Costs {
        Costs { seconds_per_block: 8.5e-4, peak_share: 0.9, passes: 3.9 }
    }
}
