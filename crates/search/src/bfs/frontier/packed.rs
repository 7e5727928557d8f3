//! Any puzzle that can pack a state, as keys without symmetry.

use super::KeySpace;
use crate::bfs::{Refusal, Tiered};

pub(crate) struct PackedPuzzle<'a, P: Tiered> {
    puzzle: &'a P,
    /// The bits of each byte of a state, unless the puzzle packs it into a word itself.
    widths: Option<Vec<u32>>,
    starts: Vec<u64>,
}

impl<P: Tiered> Clone for PackedPuzzle<'_, P> {
    fn clone(&self) -> Self {
        PackedPuzzle { widths: self.widths.clone(), starts: self.starts.clone(), ..*self }
    }
}

impl<'a, P: Tiered> PackedPuzzle<'a, P> {
    pub(crate) fn new(puzzle: &'a P, starts: &[P::State]) -> Result<Self, Refusal> {
        let bytes = || puzzle.state_to_bytes(starts.first()?);
        let widths = match puzzle.packing() {
            Some(_) => None,
            None => {
                let places = 0..bytes().ok_or(Refusal::Unsupported)?.len();
                Some(places.map(|place| puzzle.bits_of_byte(place).min(8)).collect())
            }
        };
        let (mut this, mut keys) =
            (PackedPuzzle { puzzle, widths, starts: Vec::new() }, Vec::new());
        starts.iter().try_for_each(|start| this.pack(start, &mut keys))?;
        this.starts = keys;
        Ok(this)
    }

    pub(super) fn words(&self) -> usize {
        self.key_bits().div_ceil(64).max(1)
    }

    /// Fails for a state that is not of the size that the starts have.
    #[inline]
    pub(super) fn pack(&self, state: &P::State, keys: &mut Vec<u64>) -> Result<(), Refusal> {
        let Some(widths) = &self.widths else {
            keys.extend(self.puzzle.packing().map(|(pack, _)| pack(state)));
            return Ok(());
        };
        let bytes = self.puzzle.state_to_bytes(state).filter(|bytes| bytes.len() == widths.len());
        let (start, mut waiting, mut bits, mut excess) = (keys.len(), 0_u128, 0, 0);
        for (byte, &width) in bytes.ok_or(Refusal::Unsupported)?.into_iter().zip(widths) {
            (waiting, bits) = (waiting | u128::from(byte) << bits, bits + width);
            excess |= u32::from(byte) >> width;
            if bits >= 64 {
                keys.push(waiting as u64);
                (waiting, bits) = (waiting >> 64, bits - 64);
            }
        }
        keys.extend((bits > 0 || keys.len() == start).then_some(waiting as u64));
        if excess == 0 { Ok(()) } else { Err(Refusal::Unsupported) }
    }

    pub(crate) fn unpack(&self, key: &[u64]) -> P::State {
        let state = match &self.widths {
            None => self.puzzle.packing().map(|(_, unpack)| unpack(key[0])),
            Some(widths) => {
                let word = |index: u32| u128::from(*key.get(index as usize).unwrap_or(&0));
                let byte = |bit: &mut u32, &width: &u32| {
                    let from_here = (word(*bit / 64) | word(*bit / 64 + 1) << 64) >> (*bit % 64);
                    *bit += width;
                    Some((from_here as u32 & ((1 << width) - 1)) as u8)
                };
                self.puzzle.state_from_bytes(&Vec::from_iter(widths.iter().scan(0, byte)))
            }
        };
        state.expect("a puzzle reads the bytes that it wrote")
    }
}

impl<P: Tiered> KeySpace for PackedPuzzle<'_, P> {
    fn key_bits(&self) -> usize {
        self.widths.as_ref().map_or(64, |widths| widths.iter().sum::<u32>() as usize)
    }

    fn starts(&self) -> Vec<u64> {
        self.starts.clone()
    }

    fn expand(&self, keys: &[u64], successors: &mut Vec<u64>) -> Result<(), Refusal> {
        let mut outcome = Ok(());
        for key in keys.chunks(self.words()) {
            self.puzzle.successors(&self.unpack(key), |_, next| {
                outcome = outcome.and_then(|()| self.pack(&next, successors));
            });
        }
        outcome
    }

    fn is_undirected(&self) -> bool {
        self.puzzle.is_undirected()
    }

    fn layout(&self) -> u64 {
        xxhash_rust::xxh3::xxh3_64(&Vec::from_iter(
            self.starts.iter().flat_map(|word| word.to_le_bytes()),
        ))
    }
}
