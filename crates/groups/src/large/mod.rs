//! Groups on too many points for a [`StabiliserChain`](crate::StabiliserChain), which stores a
//! permutation for every point of every level. Chance decides only how long they take: every answer
//! is proved.

mod group;
mod random;
mod schreier_trees;

pub use group::LargeGroup;
pub(crate) use random::RandomElements;
