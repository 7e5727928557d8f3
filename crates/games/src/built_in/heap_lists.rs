//! What the games of heaps share.

use crate::error::{Error, invalid};

/// Heaps no larger than `limits` in the order of their sum, then of the list. Where they are very
/// many, only those up to some sum.
pub(super) fn smallest_heaps(limits: &[u64]) -> Vec<Vec<u64>> {
    const MAX_LISTS: f64 = 1e5;
    let lists = |cap: u64| limits.iter().map(|&limit| limit.min(cap) as f64 + 1.0).product::<f64>();
    let total = limits.iter().fold(0u64, |sum, &limit| sum.saturating_add(limit));
    let cap = (0..=total).take_while(|&cap| lists(cap) <= MAX_LISTS).last().unwrap_or(0);
    let mut all = vec![vec![]];
    for &limit in limits {
        let longer = |heaps: Vec<u64>| {
            let room = cap - heaps.iter().sum::<u64>();
            (0..=limit.min(room)).map(move |heap| [&heaps[..], &[heap]].concat())
        };
        all = all.into_iter().flat_map(longer).collect();
    }
    all.sort_by_cached_key(|heaps| heaps.iter().sum::<u64>());
    all
}

/// Each heap can have a winning move, and each of those lists every heap.
pub(super) fn check_heap_count(heaps: &[u64], example: &str) -> Result<(), Error> {
    const MAX_HEAPS: usize = 1000;
    match heaps.len() {
        0 => invalid!("write the heaps as in `{example}`"),
        1..=MAX_HEAPS => Ok(()),
        count => Err(Error::TooLarge(format!("{count} heaps is past the limit of {MAX_HEAPS}"))),
    }
}
