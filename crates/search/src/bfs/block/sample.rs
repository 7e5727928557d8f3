//! A few states of the latest layer, kept because the step that finds nothing forgets it.

use super::{BlockSpace, Grown};
use crate::bfs::ANTIPODES;

/// The tag of its record in a checkpoint. A segment's is its number.
pub(super) const TAG: u64 = u64::MAX;

/// The first blocks that gained states, each with the bits gained.
#[derive(Default)]
pub(super) struct Sample(Vec<(usize, Vec<u64>)>);

impl Sample {
    pub(super) fn of<'a>(grown: impl Iterator<Item = Grown<'a>>) -> Self {
        let gained = |(block, before, after): Grown| {
            (block, before.iter().zip(after).map(|(old, new)| new & !old).collect())
        };
        Sample(grown.take(ANTIPODES).map(gained).collect())
    }

    /// The block and the bit of each state, one after another.
    pub(super) fn words(&self, space: &impl BlockSpace) -> Vec<u64> {
        let states = self.0.iter().flat_map(|(block, gained)| {
            let bits = (0..gained.len() * 64).filter(|bit| gained[bit / 64] >> (bit % 64) & 1 == 1);
            bits.filter(|&bit| space.state(*block, bit).is_some())
                .map(|bit| [*block as u64, bit as u64])
        });
        states.take(ANTIPODES).flatten().collect()
    }

    /// Takes in what [`Sample::words`] gave.
    pub(super) fn add(&mut self, words: &[u64]) {
        for &[block, bit] in words.as_chunks().0 {
            let (block, word) = (block as usize, bit as usize / 64);
            let place =
                self.0.binary_search_by_key(&block, |known| known.0).unwrap_or_else(|place| {
                    self.0.insert(place, (block, Vec::new()));
                    place
                });
            let gained = &mut self.0[place].1;
            gained.resize(gained.len().max(word + 1), 0);
            gained[word] |= 1 << (bit % 64);
        }
    }

    pub(super) fn states<S: BlockSpace>(&self, space: &S) -> Vec<S::State> {
        let words = self.words(space);
        words
            .as_chunks()
            .0
            .iter()
            .filter_map(|&[block, bit]| space.state(block as usize, bit as usize))
            .collect()
    }
}
