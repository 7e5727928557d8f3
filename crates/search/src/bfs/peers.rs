//! What a search needs of the workers that share it.

use super::Failure;

/// One worker's link to the others. They work in rounds: each posts once and collects once in
/// every round, and may post the next before it collects.
pub trait Peers {
    /// This worker's number, from 0.
    fn rank(&self) -> usize;

    /// The number of workers, this one included.
    fn count(&self) -> usize;

    /// Sends the batches of the next round, each to the worker of that number, without waiting.
    fn post(&self, batches: Vec<(usize, Vec<u64>)>);

    /// Waits for all that was sent to this worker in the oldest round that it has not collected.
    /// It fails, with the cause in words, if a worker is lost.
    fn collect(&self) -> Result<Vec<Vec<u64>>, String>;
}

/// Each worker's words, in order of rank.
pub(super) fn gather(peers: Option<&dyn Peers>, words: &[u64]) -> Result<Vec<Vec<u64>>, Failure> {
    let Some(peers) = peers else { return Ok(vec![words.to_vec()]) };
    let signed = [&[peers.rank() as u64], words].concat();
    peers.post((0..peers.count()).map(|worker| (worker, signed.clone())).collect());
    let mut all = peers.collect().map_err(Failure::Machine)?;
    all.sort();
    // A worker that has left early sends nothing, which must not pass for a count of none.
    if !all.iter().map(|words| words.first().copied()).eq((0..peers.count() as u64).map(Some)) {
        return Err(Failure::Machine("a worker has left the search before its end".into()));
    }
    Ok(all.into_iter().map(|words| words[1..].to_vec()).collect())
}
