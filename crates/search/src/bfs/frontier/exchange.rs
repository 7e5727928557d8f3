//! How workers share a layer. Each keeps the keys that hash to it, and sends the others on in rounds.

use super::keys::owner;
use crate::Stop;
use crate::bfs::failure::Interruption;
use crate::bfs::peers::gather;
use crate::bfs::{Failure, Peers};

/// The successors that a worker sends in one round take at most this share of its memory, or so many
/// bytes. Each is held several times on its way.
pub(super) const ROUND_SHARE: u64 = 64;
pub(super) const MAX_ROUND_BYTES: u64 = 8 << 20;

/// Moves the keys of other workers to their batches.
pub(super) fn route(words: usize, keys: &mut Vec<u64>, rank: usize, batches: &mut [Vec<u64>]) {
    let mut kept = 0;
    for start in (0..keys.len()).step_by(words) {
        let key = start..start + words;
        match owner(&keys[key.clone()], batches.len()) {
            worker if worker == rank => {
                keys.copy_within(key, kept);
                kept += words;
            }
            worker => batches[worker].extend_from_slice(&keys[key]),
        }
    }
    keys.truncate(kept);
}

/// Each worker's numbers, or else for all of them the stop that one has met.
pub(super) fn agree<const N: usize>(
    peers: Option<&dyn Peers>,
    own: Result<[u64; N], Interruption>,
) -> Result<Vec<[u64; N]>, Interruption> {
    let words = match own {
        Ok(numbers) => [&[0][..], &numbers].concat(),
        Err(Interruption::Stopped(Stop::Memory { needed })) => vec![1, needed],
        Err(Interruption::Stopped(Stop::Disk { needed })) => vec![2, needed],
        Err(Interruption::Stopped(Stop::Time)) => vec![3],
        Err(Interruption::Stopped(_)) => vec![4],
        // The others learn of it when this one is lost.
        Err(failure) => return Err(failure),
    };
    let read = |words: Vec<u64>| match words[..] {
        [1, needed] => Err(Stop::Memory { needed }.into()),
        [2, needed] => Err(Stop::Disk { needed }.into()),
        [3] => Err(Stop::Time.into()),
        [4] => Err(Stop::Cancelled.into()),
        _ => words.get(1..).and_then(|numbers| numbers.try_into().ok()).ok_or_else(|| {
            Failure::Machine("a worker is at another step of the search".into()).into()
        }),
    };
    gather(peers, &words)?.into_iter().map(read).collect()
}
