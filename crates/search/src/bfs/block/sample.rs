//! A few states of the latest layer, kept because the step that finds nothing forgets it.

use super::kernel::AnySpace;
use super::store::Grown;
use crate::bfs::layers::ANTIPODES;

/// The tag of its record in a checkpoint. A segment's is its number.
pub(super) const TAG: u64 = u64::MAX;

/// The first blocks that gained states, each with the bits gained.
#[derive(Default)]
pub(super) struct AntipodeSample(Vec<(usize, Vec<u64>)>);

impl AntipodeSample {
    pub(super) fn of<'a>(grown: impl Iterator<Item = Grown<'a>>) -> Self {
        let gained = |(block, before, after): Grown| {
            (block, before.iter().zip(after).map(|(old, new)| new & !old).collect())
        };
        AntipodeSample(grown.take(ANTIPODES).map(gained).collect())
    }

    /// The block and the bit of each state.
    fn states(&self, space: &dyn AnySpace) -> impl Iterator<Item = [u64; 2]> {
        self.0.iter().flat_map(move |(block, gained)| {
            let words = (0..gained.len()).filter(|&word| gained[word] != 0);
            let bits = words.flat_map(|word| word * 64..word * 64 + 64);
            let bits = bits.filter(|bit| gained[bit / 64] >> (bit % 64) & 1 == 1);
            bits.filter(move |&bit| space.has_state(*block, bit))
                .map(|bit| [*block as u64, bit as u64])
        })
    }

    /// The first few of those, one after another.
    pub(super) fn words(&self, space: &dyn AnySpace) -> Vec<u64> {
        self.states(space).take(ANTIPODES).flatten().collect()
    }

    /// Takes in what [`AntipodeSample::words`] gave.
    pub(super) fn add(&mut self, words: &[u64]) {
        for &[block, bit] in words.as_chunks().0 {
            let (block, word) = (block as usize, bit as usize / 64);
            let place = self.0.partition_point(|known| known.0 < block);
            if self.0.get(place).is_none_or(|known| known.0 != block) {
                self.0.insert(place, (block, Vec::new()));
            }
            let gained = &mut self.0[place].1;
            gained.resize(gained.len().max(word + 1), 0);
            gained[word] |= 1 << (bit % 64);
        }
    }

    /// The place of each state among the bits of all blocks.
    pub(super) fn numbers(&self, space: &dyn AnySpace, most: usize) -> Vec<u64> {
        let bits = 64 * space.geometry(false).block_words as u64;
        self.states(space).take(most).map(|[block, bit]| block * bits + bit).collect()
    }
}
