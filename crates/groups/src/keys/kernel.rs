//! The successors of keys and their canonical forms, as XORs of the rows of tables.

use super::cells::{Cells, ILLEGAL};
use super::tables::{LANES, Tables, Words};
use crate::simd::{Kernel, Vector, set_bits};

const BYTES: u64 = 0x0101_0101_0101_0101;

/// XORs the rows of some cells onto `base`.
#[inline(always)]
fn add<V: Vector, const N: usize>(
    base: &[Words; N],
    rows: &[[Words; N]],
    cells: impl Iterator<Item = u16>,
) -> [Words; N] {
    let mut sum = [V::splat(0); N];
    for index in 0..N {
        sum[index] = V::from_words(base[index].0);
    }
    for cell in cells {
        let row = &rows[usize::from(cell)];
        for index in 0..N {
            sum[index] = sum[index] ^ V::from_words(row[index].0);
        }
    }
    let mut words = *base;
    for index in 0..N {
        words[index] = Words(sum[index].words());
    }
    words
}

/// The same for one vector of a key.
#[inline(always)]
fn add_key<V: Vector>(base: Words, rows: &[Words], cells: impl Iterator<Item = u16>) -> Words {
    add::<V, 1>(&[base], rows.as_chunks().0, cells)[0]
}

/// The entries of a table at some indices.
#[inline(always)]
fn at<'a>(
    table: &'a [u16],
    indices: impl Iterator<Item = u16> + 'a,
) -> impl Iterator<Item = u16> + 'a {
    indices.map(move |index| table[usize::from(index)])
}

/// A bit at twice each lane of a vector that has this hash.
#[inline(always)]
fn lanes_with<V: Vector>(hashes: Words, hash: u16) -> u32 {
    let differing = V::from_words(hashes.0) ^ V::splat(u64::from(hash) * 0x0001_0001_0001_0001);
    let same = !differing.min_bytes(V::splat(BYTES)).add_bytes(V::splat(0x7f * BYTES)).top_bits();
    same & same >> 1 & 0x5555_5555
}

/// The least hash, the first symmetry that gives it, and whether others do.
#[derive(Clone, Copy)]
struct Least {
    hash: u16,
    symmetry: usize,
    is_tied: bool,
}

#[inline(always)]
fn least<V: Vector, const N: usize>(hashes: &[[Words; N]]) -> Least {
    let mut lowest = V::splat(u64::MAX);
    for some in hashes {
        for words in some {
            lowest = lowest.min_halfwords(V::from_words(words.0));
        }
    }
    let (hash, mut ties, mut symmetry) = (lowest.least_halfword(), 0, 0);
    for (block, some) in hashes.iter().enumerate().rev() {
        for index in (0..N).rev() {
            let lanes = lanes_with::<V>(some[index], hash);
            let first = (block * N + index) * LANES + lanes.trailing_zeros() as usize / 2;
            ties += lanes.count_ones();
            symmetry = std::hint::select_unpredictable(lanes != 0, first, symmetry);
        }
    }
    Least { hash, symmetry, is_tied: ties > 1 }
}

impl<const N: usize> Tables<N> {
    #[inline(always)]
    fn image<V: Vector>(&self, symmetry: usize, cells: &[u16], key: &mut [Words]) {
        let images = &self.cells.symmetries[symmetry][..];
        for (words, rows) in key.iter_mut().zip(&self.keys) {
            *words = add_key::<V>(Words::default(), rows, at(images, cells.iter().copied()));
        }
    }

    /// Makes the key of the class of some cells, in any order. Returns the first symmetry that gives
    /// it, and how many do.
    #[inline(always)]
    fn canonical<V: Vector>(
        &self,
        cells: &[u16],
        hashes: &[[Words; N]],
        least: Least,
        [key, other]: [&mut [Words]; 2],
    ) -> [usize; 2] {
        let (mut winner, mut fixing) = (least.symmetry, 1);
        self.image::<V>(winner, cells, key);
        if !least.is_tied {
            return [winner, fixing];
        }
        for (index, &words) in hashes.as_flattened().iter().enumerate() {
            for bit in set_bits(lanes_with::<V>(words, least.hash).into()) {
                let symmetry = index * LANES + bit / 2;
                if least.symmetry < symmetry && symmetry < self.cells.symmetries.len() {
                    self.image::<V>(symmetry, cells, other);
                    if other < key {
                        key.copy_from_slice(other);
                        (winner, fixing) = (symmetry, 1);
                    } else {
                        fixing += usize::from(other == key);
                    }
                }
            }
        }
        let last = self.bits - 1;
        key[last / 256].0[last / 64 % 4] |= u64::from(fixing > 1) << (last % 64);
        [winner, fixing]
    }

    #[inline(always)]
    fn hash<V: Vector>(&self, cells: &[u16], hashes: &mut [[Words; N]]) {
        for ((sum, padding), rows) in hashes.iter_mut().zip(&self.padding).zip(&self.hashes) {
            *sum = add::<V, N>(padding, rows, at(cells, self.hashed.iter().copied()));
        }
    }

    /// Lists the moves that are legal, behind those that always are.
    #[inline(always)]
    fn list_moves(&self, cells: &[u16], legal: &mut Vec<u16>) {
        let Cells { moves, free_moves, moves_needing, has_bans, .. } = &self.cells;
        if free_moves.len() < moves.len() || *has_bans {
            legal.clone_from(free_moves);
            for &cell in cells {
                for &step in &moves_needing[usize::from(cell)] {
                    legal.push(step);
                }
            }
        }
        if *has_bans {
            legal.retain(|&step| {
                let step = &moves[usize::from(step)];
                at(&step.images, at(cells, step.places.iter().copied())).all(|cell| cell != ILLEGAL)
            });
        }
    }

    #[inline(always)]
    fn append(&self, key: &[Words], keys: &mut Vec<u64>) {
        let length = keys.len() + self.words();
        for words in key {
            keys.extend_from_slice(&words.0);
        }
        keys.truncate(length);
    }
}

/// Appends the successors of some keys where there is no symmetry. A move then updates the key.
pub(super) struct ExpandStates<'a>(
    pub(super) &'a Tables<1>,
    pub(super) &'a [u64],
    pub(super) &'a mut Vec<u64>,
);

impl Kernel for ExpandStates<'_> {
    type Output = ();

    #[inline(always)]
    fn run<V: Vector>(self) {
        let ExpandStates(tables, keys, successors) = self;
        let (mut cells, mut legal) = (tables.cells.start.clone(), tables.cells.free_moves.clone());
        let (words, mut old) = (tables.words(), cells.clone());
        for key in keys.chunks_exact(words) {
            tables.unpack(key, &mut cells);
            tables.list_moves(&cells, &mut legal);
            // The last vector of a key may reach into the next key, so it is written first.
            let first = successors.len();
            successors.resize(first + legal.len() * words + 3, 0);
            for (vector, rows) in tables.keys.iter().enumerate().rev() {
                let (mut whole, mut unmoved, mut lifted) =
                    (Words::default(), Words::default(), usize::MAX);
                for (word, &own) in whole.0.iter_mut().zip(&key[4 * vector..]) {
                    *word = own;
                }
                let targets = &mut successors[first..];
                for (index, &step) in legal.iter().enumerate() {
                    let step = &tables.cells.moves[usize::from(step)];
                    let old = &mut old[..step.places.len()];
                    if std::mem::replace(&mut lifted, step.kin) != step.kin {
                        for (cell, &place) in old.iter_mut().zip(&step.places) {
                            *cell = cells[usize::from(place)];
                        }
                        unmoved = add_key::<V>(whole, rows, old.iter().copied());
                    }
                    let moved = add_key::<V>(unmoved, rows, at(&step.images, old.iter().copied()));
                    targets[index * words + 4 * vector..][..4].copy_from_slice(&moved.0);
                }
            }
            successors.truncate(first + legal.len() * words);
        }
    }
}

/// The same with symmetry. A move updates the hashes, and these name the image that is kept.
///
/// Under inversion, the moves are made from a state and from its inverse. Each class of the next layer
/// then comes about as a plain image of a successor, so those that would be inverted are dropped.
pub(super) struct ExpandClasses<'a, const N: usize>(
    pub(super) &'a Tables<N>,
    pub(super) &'a [u64],
    pub(super) &'a mut Vec<u64>,
);

impl<const N: usize> Kernel for ExpandClasses<'_, N> {
    type Output = ();

    #[inline(always)]
    fn run<V: Vector>(self) {
        let ExpandClasses(tables, keys, successors) = self;
        let Cells { moves, symmetries, has_inverses, all, start, free_moves, .. } = &tables.cells;
        let (sides, mut legal) = (1 + usize::from(*has_inverses), free_moves.clone());
        let plain = symmetries.len() / sides;
        let (mut cells, mut hashes) =
            ([(); 2].map(|()| start.clone()), [(); 3].map(|()| tables.padding.clone()));
        let mut buffers = [(); 2].map(|()| vec![Words::default(); tables.keys.len()]);
        let [parent, child] = cells.each_mut().map(|cells| &mut cells[..]);
        let [whole, unmoved, moved] = hashes.each_mut().map(|hashes| &mut hashes[..]);
        let [key, other] = buffers.each_mut().map(|key| &mut key[..]);
        for own in keys.chunks_exact(tables.words()) {
            tables.unpack(own, parent);
            for side in 0..sides {
                if side == 1 {
                    for inverse in at(&symmetries[plain], child.iter().copied()) {
                        parent[all[usize::from(inverse)].0] = inverse;
                    }
                }
                child.copy_from_slice(parent);
                tables.hash::<V>(parent, whole);
                tables.list_moves(parent, &mut legal);
                let mut lifted = usize::MAX;
                for &number in &legal {
                    let (step, places) =
                        (&moves[usize::from(number)], &tables.rehashed[usize::from(number)][..]);
                    let is_lifted = std::mem::replace(&mut lifted, step.kin) == step.kin;
                    for (block, rows) in tables.hashes.iter().enumerate() {
                        if !is_lifted {
                            unmoved[block] = add::<V, N>(
                                &whole[block],
                                rows,
                                at(parent, places.iter().copied()),
                            );
                        }
                        moved[block] = add::<V, N>(
                            &unmoved[block],
                            rows,
                            at(&step.images, at(parent, places.iter().copied())),
                        );
                    }
                    let least = least::<V, N>(moved);
                    if least.symmetry >= plain {
                        continue;
                    }
                    for place in step.places.iter().map(|&place| usize::from(place)) {
                        child[place] = step.images[usize::from(parent[place])];
                    }
                    if tables.canonical::<V>(child, moved, least, [key, other])[0] < plain {
                        tables.append(key, successors);
                    }
                    for place in step.places.iter().map(|&place| usize::from(place)) {
                        child[place] = parent[place];
                    }
                }
            }
        }
    }
}

/// Gives the key of the class of some cells, and the number of states in it.
pub(super) struct Classify<'a, const N: usize>(pub(super) &'a Tables<N>, pub(super) &'a [u16]);

impl<const N: usize> Kernel for Classify<'_, N> {
    type Output = (Vec<u64>, u64);

    #[inline(always)]
    fn run<V: Vector>(self) -> Self::Output {
        let Classify(tables, cells) = self;
        let [mut key, mut other] = [(); 2].map(|()| vec![Words::default(); tables.keys.len()]);
        let (mut hashes, mut words) = (tables.padding.clone(), Vec::new());
        tables.hash::<V>(cells, &mut hashes);
        let [_, fixing] =
            tables.canonical::<V>(cells, &hashes, least::<V, N>(&hashes), [&mut key, &mut other]);
        tables.append(&key, &mut words);
        (words, (tables.cells.symmetries.len() / fixing) as u64)
    }
}
