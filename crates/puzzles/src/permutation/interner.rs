//! Byte strings of one length, each stored once and named by its place.

use std::hash::BuildHasher;

use hashbrown::{DefaultHashBuilder, HashTable};

pub(crate) struct Interner {
    width: usize,
    bytes: Vec<u8>,
    ids: HashTable<u32>,
    hasher: DefaultHashBuilder,
}

impl Interner {
    pub(crate) fn new(width: usize) -> Self {
        Interner { width, bytes: Vec::new(), ids: HashTable::new(), hasher: Default::default() }
    }

    pub(crate) fn len(&self) -> usize {
        self.ids.len()
    }

    pub(crate) fn memory(&self) -> u64 {
        (self.bytes.len() + self.ids.allocation_size()) as u64
    }

    #[inline]
    pub(crate) fn get(&self, id: usize) -> &[u8] {
        &self.bytes[id * self.width..][..self.width]
    }

    #[inline]
    pub(crate) fn find(&self, value: &[u8]) -> Option<usize> {
        let id =
            self.ids.find(self.hasher.hash_one(value), |&id| self.get(id as usize) == value)?;
        Some(*id as usize)
    }

    /// The id of `value`, which is the next free one if the value is new.
    pub(crate) fn intern(&mut self, value: &[u8]) -> usize {
        self.find(value).unwrap_or_else(|| {
            let Self { width, bytes, ids, hasher } = self;
            let id = ids.len();
            bytes.extend_from_slice(value);
            let rehash = |&id: &u32| hasher.hash_one(&bytes[id as usize * *width..][..*width]);
            ids.insert_unique(hasher.hash_one(value), id as u32, rehash);
            id
        })
    }
}
