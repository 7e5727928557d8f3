//! Sorting keys that spread evenly, and taking one sorted list from another.

use super::keys::{compare, unrolled};

/// The words that are sorted within the nearest caches.
const CACHED_WORDS: usize = 1 << 12;
/// The most ways that one step deals keys out.
const MAX_DIGIT_BITS: u32 = 10;
const MAX_FINE_BITS: u32 = 18;

/// One thread's buffers for sorting.
#[derive(Default)]
pub(super) struct Sorter {
    spare: Vec<u64>,
    starts: [Vec<u32>; 2],
}

/// Copies `keys` to `dealt` in the order of `bits` bits of each, after the first `skipped`. Each
/// entry of `ends` is then the key at which those with its digit end.
#[inline(always)]
fn deal(
    words: usize,
    keys: &[u64],
    dealt: &mut [u64],
    [skipped, bits]: [u32; 2],
    ends: &mut Vec<u32>,
) {
    let digit = |key: &[u64]| (key[0].wrapping_shl(skipped) >> (63 - bits) >> 1) as usize;
    ends.clear();
    ends.resize(1 << bits, 0);
    let ends = &mut ends[..];
    keys.chunks_exact(words).for_each(|key| ends[digit(key)] += 1);
    ends.iter_mut().fold(0, |start, end| start + std::mem::replace(end, start));
    for key in keys.chunks_exact(words) {
        let place = &mut ends[digit(key)];
        dealt[*place as usize * words..][..words].copy_from_slice(key);
        *place += 1;
    }
}

/// Inserts the keys from word `from` to word `to`, which are nearly in order, behind the first
/// `kept` words, and drops duplicates. Returns the words that are then kept.
#[inline(always)]
fn settle(words: usize, keys: &mut [u64], mut kept: usize, [from, to]: [usize; 2]) -> usize {
    let from = if kept == 0 && from < to {
        kept = words;
        from + words
    } else {
        from
    };
    // The first word of the last key stays in a register, so that no step waits for the one before.
    let mut last = keys.get(kept.wrapping_sub(words)).copied().unwrap_or(0);
    for next in (from..to).step_by(words) {
        let first = keys[next];
        keys.copy_within(next..next + words, kept);
        let (before, key) = keys[kept - words..][..2 * words].split_at(words);
        if first >= last && (first != last) | compare(&key[1..], &before[1..]).1 {
            kept += usize::from(first != last) * words;
            last = first;
            continue;
        }
        let mut place = kept;
        let order = |place: usize| compare(key, &keys[place - words..][..words]);
        while place > 0 && order(place).0 {
            place -= words;
        }
        if place == 0 || !order(place).1 {
            for word in (place..kept).rev() {
                keys.swap(word, word + words);
            }
            kept += words;
        }
    }
    kept
}

impl Sorter {
    /// Sorts keys whose first `shared` bits are the same, and drops duplicates.
    pub(super) fn sort(&mut self, words: usize, keys: &mut Vec<u64>, shared: u32) {
        let Sorter { spare, starts: [coarse, fine] } = self;
        if spare.len() < keys.len() {
            spare.reserve_exact(keys.len() - spare.len());
            spare.resize(keys.len(), 0);
        }
        let bits = (keys.len() / CACHED_WORDS + 1).next_power_of_two().ilog2().min(MAX_DIGIT_BITS);
        let (mut start, mut kept) = (0, 0);
        unrolled!(words = words => {
            deal(words, keys, spare, [shared, bits], coarse);
            for &end in coarse.iter() {
                let part = start..end as usize * words;
                let slots = (part.len() / words * 3 / 2 + 1).next_power_of_two();
                let digits = [shared + bits, slots.ilog2().min(MAX_FINE_BITS)];
                let behind = [kept, kept + part.len()];
                deal(words, &spare[part.clone()], &mut keys[behind[0]..behind[1]], digits, fine);
                (start, kept) = (part.end, settle(words, keys, kept, behind));
            }
        });
        keys.truncate(kept);
    }
}

/// Goes through the sorted `keys` from word `read` for as long as the sorted `known` last, and moves
/// those that are not known to word `kept`.
pub(super) fn subtract(
    words: usize,
    keys: &mut [u64],
    [read, kept]: &mut [usize; 2],
    known: &[u64],
) {
    let (mut own, mut end, mut other) = (*read, *kept, 0);
    let spacing = |keys: &[u64]| match keys.len() {
        0 => 0,
        length => (keys[length - words] - keys[0]) / length as u64,
    };
    let is_sparse = spacing(known) / 6 > spacing(&keys[own..]);
    unrolled!(words = words => while own + words <= keys.len() && other + words <= known.len() {
        // Between known keys that are far apart, a branch is faster than waiting for each comparison.
        while is_sparse && own + 2 * words <= keys.len() && keys[own] < known[other] {
            keys.copy_within(own..own + words, end);
            (own, end) = (own + words, end + words);
        }
        let (is_less, is_equal) = compare(&keys[own..][..words], &known[other..][..words]);
        keys.copy_within(own..own + words, end);
        end += usize::from(is_less) * words;
        own += usize::from(is_less | is_equal) * words;
        other += usize::from(!is_less) * words;
    });
    (*read, *kept) = (own, end);
}

/// Adds sorted `others` to sorted `keys`.
pub(super) fn merge_into(words: usize, keys: &mut Vec<u64>, mut others: &[u64]) {
    let mut own = keys.len();
    keys.resize(own + others.len(), 0);
    while let Some(start) = others.len().checked_sub(words) {
        let place = own + start;
        if own > 0 && others[start..] < keys[own - words..own] {
            own -= words;
            keys.copy_within(own..own + words, place);
        } else {
            keys[place..][..words].copy_from_slice(&others[start..]);
            others = &others[..start];
        }
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use rand::{RngExt, SeedableRng};

    use super::*;

    #[test]
    fn sorting_subtracting_and_merging_agree_with_a_tree() {
        let (mut rng, mut sorter) = (rand_chacha::ChaCha8Rng::seed_from_u64(1), Sorter::default());
        for case in 0..120 {
            let (words, shared) = (case % 6 + 1, case as u32 % 5);
            // Few values make duplicates, and keys that differ only after their first word.
            let (count, spread) = ([0, 1, 9, 400, 9000][case % 5], [3, 12, 58][case % 7 % 3]);
            let mut draw = |count| {
                let word = |_| rng.random::<u64>() >> (64 - spread) << (64 - spread - shared);
                let mut keys = Vec::from_iter((0..count * words).map(word));
                let tree = BTreeSet::from_iter(keys.chunks(words).map(<[u64]>::to_vec));
                sorter.sort(words, &mut keys, shared);
                assert!(keys.chunks(words).eq(&tree), "case {case}");
                (keys, tree)
            };
            let ((mut keys, all), (known, taken), mut cursors) =
                (draw(count), draw(count / 2), [0; 2]);
            subtract(words, &mut keys, &mut cursors, &known);
            keys.drain(cursors[1]..cursors[0]);
            assert!(keys.chunks(words).eq(all.difference(&taken)), "case {case}");
            merge_into(words, &mut keys, &known);
            assert!(keys.chunks(words).eq(all.union(&taken)), "case {case}");
        }
    }
}
