//! Random numbers and hashes that are the same in every run.

use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;

/// A generator that gives the same stream for a seed on every machine.
pub fn seeded(seed: u64) -> ChaCha8Rng {
    ChaCha8Rng::seed_from_u64(seed)
}

/// A short name for a table, from everything that decides its contents.
pub fn fingerprint(parts: impl std::hash::Hash) -> u64 {
    let mut hasher = xxhash_rust::xxh3::Xxh3::new();
    parts.hash(&mut hasher);
    hasher.digest()
}
