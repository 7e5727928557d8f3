//! A concurrent set of indices that is emptied in time proportional to its size.
//!
//! It is a tree of bitmaps, each bit of one level marking a non-zero word of the level below.
//! Deep, thin searches use it so that a layer costs what it holds, not what the space holds.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

pub(crate) struct LiveSet {
    /// The leaves first; the last level is one word.
    levels: Vec<Vec<AtomicU64>>,
}

impl LiveSet {
    pub(crate) fn new(capacity: usize) -> Self {
        let mut levels = Vec::new();
        let mut bits = capacity.max(1);
        loop {
            bits = bits.div_ceil(64);
            levels.push((0..bits).map(|_| AtomicU64::new(0)).collect());
            if bits == 1 {
                return LiveSet { levels };
            }
        }
    }

    #[inline]
    pub(crate) fn insert(&self, mut index: usize) {
        for level in &self.levels {
            let (word, bit) = (&level[index / 64], 1 << (index % 64));
            // Whoever made the word non-zero marks it in the level above.
            if word.load(Relaxed) & bit != 0 || word.fetch_or(bit, Relaxed) != 0 {
                return;
            }
            index /= 64;
        }
    }

    /// Moves the members into `members`, in increasing order.
    pub(crate) fn drain_into(&mut self, members: &mut Vec<u32>) {
        members.clear();
        self.drain_word(self.levels.len() - 1, 0, members);
    }

    fn drain_word(&mut self, level: usize, index: usize, members: &mut Vec<u32>) {
        let mut word = std::mem::take(self.levels[level][index].get_mut());
        while word != 0 {
            let child = index * 64 + word.trailing_zeros() as usize;
            word &= word - 1;
            match level {
                0 => members.push(child as u32),
                _ => self.drain_word(level - 1, child, members),
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn drains_each_member_once_in_order_and_is_then_empty() {
        let mut set = LiveSet::new(1_000_000);
        for index in [999_999, 64, 0, 4096, 64, 63, 262_144] {
            set.insert(index);
        }
        let mut members = Vec::new();
        set.drain_into(&mut members);
        assert_eq!(members, [0, 63, 64, 4096, 262_144, 999_999]);
        set.drain_into(&mut members);
        assert!(members.is_empty());
    }
}
