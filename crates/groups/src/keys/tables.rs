//! For each cell, its part of a key, and its part of the hash of every symmetric image.

use xxhash_rust::xxh3::xxh3_64;

use super::cells::Cells;
use crate::permutation::classes;
use crate::simd::set_bits;

/// The hashes in a vector.
pub(super) const LANES: usize = 16;
/// Hashes look at only some places, which hold about so many bits. Images that agree on all of those
/// are told apart by their keys.
const HASHED_BITS: usize = 40;

#[derive(Clone, Copy, Default, PartialEq, PartialOrd)]
#[repr(align(32))]
pub(super) struct Words(pub(super) [u64; 4]);

/// Where a key keeps one place, and the first cell of that place.
struct Field {
    bit: usize,
    bits: usize,
    first: u16,
}

/// Hashes are taken `N` vectors at a time.
pub(super) struct Tables<const N: usize> {
    pub(super) cells: Cells,
    fields: Vec<Field>,
    /// With symmetries, the last bit tells whether any of them fixes the state.
    pub(super) bits: usize,
    /// For each vector of a key, what each cell gives it.
    pub(super) keys: Vec<Vec<Words>>,
    /// The same for hashes. A lane has a random number of the cell's image under one symmetry.
    pub(super) hashes: Vec<Vec<[Words; N]>>,
    /// All ones in the lanes that no symmetry has.
    pub(super) padding: Vec<[Words; N]>,
    /// The places that are hashed, and for each move those of them that it changes.
    pub(super) hashed: Vec<u16>,
    pub(super) rehashed: Vec<Vec<u16>>,
}

/// Whole orbits of places under the moves and symmetries, the richest and smallest first.
fn hashed_places(cells: &Cells, fields: &[Field]) -> Vec<u16> {
    let maps = cells.symmetries.iter().chain(cells.moves.iter().map(|step| &step.images));
    let place = |cell: u16| cells.all.get(usize::from(cell)).map(|cell| cell.0);
    let links = maps.flat_map(|images| {
        (0..).zip(images).filter_map(|(cell, &image)| place(cell).zip(place(image)))
    });
    let mut orbits = vec![Vec::new(); fields.len()];
    classes(fields.len(), links)
        .into_iter()
        .zip(0..)
        .for_each(|(orbit, place)| orbits[orbit].push(place));
    let bits = |place: &u16| fields[usize::from(*place)].bits;
    orbits.sort_by_key(|orbit| (std::cmp::Reverse(orbit.first().map(bits)), orbit.len()));
    let mut hashed = Vec::new();
    for orbit in orbits {
        if hashed.iter().map(bits).sum::<usize>() < HASHED_BITS {
            hashed.extend(orbit);
        }
    }
    hashed
}

impl<const N: usize> Tables<N> {
    pub(super) fn new(cells: Cells) -> Self {
        let (mut fields, mut bit, mut first, order) = (Vec::new(), 0, 0, cells.symmetries.len());
        for alike in cells.all.chunk_by(|a, b| a.0 == b.0) {
            let bits = alike.len().next_power_of_two().ilog2() as usize;
            fields.push(Field { bit, bits, first });
            (bit, first) = (bit + bits, first + alike.len() as u16);
        }
        let (bits, blank) = ((bit + usize::from(order > 1)).max(1), [Words::default(); N]);
        let mut keys = vec![vec![Words::default(); cells.all.len()]; bits.div_ceil(256)];
        let mut padding = vec![blank; order.div_ceil(N * LANES)];
        let mut hashes = vec![vec![blank; cells.all.len()]; padding.len()];
        let set_lane = |vectors: &mut [Words; N], lane: usize, hash: u64| {
            vectors[lane / LANES % N].0[lane % LANES / 4] |= (hash & 0xffff) << (lane % 4 * 16);
        };
        for (cell, (place, _)) in cells.all.iter().enumerate() {
            let Field { bit, first, .. } = fields[*place];
            for one in set_bits(cell as u64 - u64::from(first)).map(|one| bit + one) {
                keys[one / 256][cell].0[one / 64 % 4] |= 1 << (one % 64);
            }
            for (lane, images) in cells.symmetries.iter().enumerate() {
                set_lane(
                    &mut hashes[lane / (N * LANES)][cell],
                    lane,
                    xxh3_64(&images[cell].to_le_bytes()),
                );
            }
        }
        for lane in order..N * LANES * padding.len() {
            set_lane(&mut padding[lane / (N * LANES)], lane, u64::MAX);
        }
        let hashed = hashed_places(&cells, &fields);
        let among = |places: &[u16]| {
            places.iter().copied().filter(|place| hashed.contains(place)).collect()
        };
        let rehashed = cells.moves.iter().map(|step| among(&step.places)).collect();
        Tables { cells, fields, bits, keys, hashes, padding, hashed, rehashed }
    }

    pub(super) fn words(&self) -> usize {
        self.bits.div_ceil(64)
    }

    /// The cell in each place.
    #[inline(always)]
    pub(super) fn unpack(&self, key: &[u64], cells: &mut [u16]) {
        let (mut words, mut waiting, mut count) = (key.iter(), 0_u64, 0);
        for (cell, &Field { bits, first, .. }) in cells.iter_mut().zip(&self.fields) {
            let mut value = waiting;
            if count < bits {
                let word = words.next().copied().unwrap_or(0);
                value |= word << count;
                (waiting, count) = (word >> (bits - count), count + 64 - bits);
            } else {
                (waiting, count) = (waiting >> bits, count - bits);
            }
            *cell = first + (value & ((1 << bits) - 1)) as u16;
        }
    }

    pub(super) fn memory(&self) -> u64 {
        let vectors = self.cells.all.len() * (self.keys.len() + N * self.hashes.len());
        self.cells.memory() + (vectors * size_of::<Words>()) as u64
    }
}
