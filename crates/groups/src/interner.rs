//! Numbering values in the order in which they are met.

use std::hash::BuildHasher;

use hashbrown::{DefaultHashBuilder, HashTable};

use crate::permutation::Permutation;

/// The place of `value` in a short list, to which it is added if it is new.
pub fn number_of<T: PartialEq>(known: &mut Vec<T>, value: T) -> usize {
    known.iter().position(|other| *other == value).unwrap_or_else(|| {
        known.push(value);
        known.len() - 1
    })
}

/// Byte strings of one length, each stored once and named by its place.
#[derive(Default)]
pub struct Interner {
    width: usize,
    bytes: Vec<u8>,
    ids: HashTable<u32>,
    hasher: DefaultHashBuilder,
    buffer: Vec<u8>,
}

#[expect(clippy::len_without_is_empty, reason = "an orbit holds its start")]
impl Interner {
    /// An empty list of strings of `width` bytes.
    pub fn new(width: usize) -> Self {
        Interner { width, ..Interner::default() }
    }

    /// The number of strings.
    #[inline]
    pub fn len(&self) -> usize {
        self.ids.len()
    }

    pub(crate) fn memory(&self) -> u64 {
        (self.bytes.len() + self.ids.allocation_size()) as u64
    }

    /// The string with an id.
    #[inline]
    pub fn get(&self, id: usize) -> &[u8] {
        &self.bytes[id * self.width..][..self.width]
    }

    /// The id of a string, if it is known.
    #[inline]
    pub fn find(&self, value: &[u8]) -> Option<usize> {
        let id =
            self.ids.find(self.hasher.hash_one(value), |&id| self.get(id as usize) == value)?;
        Some(*id as usize)
    }

    /// The id of `value`, which is the next free one if the value is new.
    pub fn intern(&mut self, value: &[u8]) -> usize {
        self.find(value).unwrap_or_else(|| {
            let Self { width, bytes, ids, hasher, .. } = self;
            let id = ids.len();
            bytes.extend_from_slice(value);
            let rehash = |&id: &u32| hasher.hash_one(&bytes[id as usize * *width..][..*width]);
            ids.insert_unique(hasher.hash_one(value), id as u32, rehash);
            id
        })
    }

    /// Interns what each move makes of string `id`, and visits the ids of those. Doing so for each
    /// id in turn lists an orbit.
    pub fn expand(&mut self, id: usize, moves: &[Permutation], mut visit: impl FnMut(usize)) {
        let mut image = std::mem::take(&mut self.buffer);
        image.resize(self.width, 0);
        for step in moves {
            step.apply_into(self.get(id), &mut image);
            visit(self.intern(&image));
        }
        self.buffer = image;
    }
}
