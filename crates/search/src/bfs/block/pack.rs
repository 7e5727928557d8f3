//! A block without its empty and its full stretches.
//!
//! A *grain* is one word or eight, and a *group* is 64 grains.
//!
//! ```text
//! block:  a bit for each group that is not empty, then those groups
//! group:  a mask of its full grains, a mask of its mixed grains, then the mixed grains
//! ```

use crate::wide::with_wide_registers;

/// The words in a grain of a space that packs by line.
const LINE: usize = 8;

#[derive(Clone, Copy)]
pub(super) struct Packing {
    by_line: bool,
}

#[inline]
fn ones(mut mask: u64) -> impl Iterator<Item = usize> + Clone {
    std::iter::from_fn(move || {
        let bit = (mask != 0).then(|| mask.trailing_zeros() as usize)?;
        mask &= mask - 1;
        Some(bit)
    })
}

impl Packing {
    #[inline]
    pub(super) fn new(by_line: bool, block_words: usize) -> Self {
        Packing { by_line: by_line && block_words.is_multiple_of(LINE) }
    }

    /// Appends the packed form of a block.
    pub(super) fn pack(self, words: &[u64], packed: &mut Vec<u64>) {
        with_wide_registers(
            #[inline(always)]
            || if self.by_line { pack::<LINE>(words, packed) } else { pack::<1>(words, packed) },
        );
    }

    /// The index and the value of each word that is not zero, if those are few.
    #[inline]
    pub(super) fn sparse_words(
        self,
        packed: &[u64],
        block_words: usize,
    ) -> Option<impl Iterator<Item = (usize, u64)> + Clone> {
        let (present, rest) =
            packed.split_at_checked(block_words.div_ceil(64 * 64)).filter(|_| !self.by_line)?;
        let masks = present.iter().enumerate();
        let groups = masks.flat_map(|(index, &mask)| ones(mask).map(move |bit| 64 * index + bit));
        let groups = groups.scan(rest, |rest, group| {
            let (full, mixed) = (rest[0], rest[1]);
            let words;
            (words, *rest) = rest[2..].split_at(mixed.count_ones() as usize);
            let words =
                ones(mixed).zip(words.iter().copied()).chain(ones(full).map(|place| (place, !0)));
            Some(words.map(move |(place, word)| (64 * group + place, word)))
        });
        (packed.len() < block_words / 4).then(|| groups.flatten())
    }

    /// Overwrites all of `words`, unless the block has no packed form.
    pub(super) fn unpack(self, packed: &[u64], words: &mut [u64]) {
        with_wide_registers(
            #[inline(always)]
            || match (packed, self.by_line) {
                ([], _) => {}
                (_, true) => unpack::<LINE>(packed, words),
                (_, false) => unpack::<1>(packed, words),
            },
        );
    }
}

#[inline(always)]
fn pack<const GRAIN: usize>(words: &[u64], packed: &mut Vec<u64>) {
    let (start, groups) = (packed.len(), words.as_chunks::<GRAIN>().0.chunks(64));
    packed.resize(start + groups.len().div_ceil(64), 0);
    for (number, group) in groups.enumerate() {
        if GRAIN == 1 && group.as_flattened().iter().fold(0, |any, word| any | word) == 0 {
            continue;
        }
        let (mut occupied, mut full) = (0, 0);
        for (place, grain) in group.iter().enumerate() {
            occupied |= u64::from(grain.iter().fold(0, |any, word| any | word) != 0) << place;
            full |= u64::from(grain.iter().fold(!0, |all, word| all & word) == !0_u64) << place;
        }
        if occupied == 0 {
            continue;
        }
        packed[start + number / 64] |= 1 << (number % 64);
        let mixed = occupied & !full;
        packed.extend([full, mixed]);
        if mixed == u64::MAX {
            packed.extend_from_slice(group.as_flattened());
        } else {
            ones(mixed).for_each(|place| packed.extend(group[place]));
        }
    }
}

#[inline(always)]
fn unpack<const GRAIN: usize>(packed: &[u64], words: &mut [u64]) {
    let groups = words.as_chunks_mut::<GRAIN>().0.chunks_mut(64);
    let (present, mut rest) = packed.split_at(groups.len().div_ceil(64));
    for (number, group) in groups.enumerate() {
        if present[number / 64] >> (number % 64) & 1 == 0 {
            group.fill([0; GRAIN]);
            continue;
        }
        let (full, mixed) = (rest[0], rest[1]);
        let grains;
        (grains, rest) = rest[2..].split_at(GRAIN * mixed.count_ones() as usize);
        let grains = grains.as_chunks::<GRAIN>().0;
        if mixed == u64::MAX {
            group.copy_from_slice(grains);
            continue;
        }
        for (place, grain) in group.iter_mut().enumerate() {
            *grain = [(full >> place & 1).wrapping_neg(); GRAIN];
        }
        ones(mixed).zip(grains).for_each(|(place, grain)| group[place] = *grain);
    }
}

#[cfg(test)]
mod tests {
    use rand::{RngExt, SeedableRng};

    use super::*;

    #[test]
    fn any_block_comes_back_and_a_plain_one_takes_little() {
        let mut rng = rand_chacha::ChaCha8Rng::seed_from_u64(1);
        for length in [1, 7, 8, 64, 65, 512, 4097, 40_000] {
            for (by_line, run) in [(false, 1), (true, 1), (false, 300), (true, 20), (true, 3000)] {
                let mut words = Vec::new();
                while words.len() < length {
                    let word = [0, !0, rng.random()][rng.random_range(0..3)];
                    words.resize(length.min(words.len() + rng.random_range(1..=run)), word);
                }
                let (packing, mut packed, mut back) =
                    (Packing::new(by_line, length), vec![9], vec![5; length]);
                packing.pack(&words, &mut packed);
                packing.unpack(&packed[1..], &mut back);
                assert_eq!(back, words);
                if let Some(sparse) = packing.sparse_words(&packed[1..], length) {
                    back.fill(0);
                    sparse.for_each(|(index, word)| back[index] = word);
                    assert_eq!(back, words);
                }
            }
        }
        let mut packed = Vec::new();
        Packing::new(false, 4096).pack(&[[0; 2048], [!0; 2048]].concat(), &mut packed);
        assert_eq!(packed.len(), 1 + 2 * 32);
    }
}
