//! What a puzzle offers parallel IDA*.

use super::Children;

/// The sequences of moves from a start, with an admissible estimate at each. Moves are numbers.
pub trait Tree: Sync {
    /// Where a sequence has led.
    type Node: Clone + Send + Sync;
    /// Buffers that one thread reuses from batch to batch.
    type Scratch: Default;

    /// Adds, in order, each child of `parents` whose estimate is at most `moves_left`.
    fn expand(
        &self,
        parents: &[Self::Node],
        moves_left: u32,
        children: &mut Children<Self::Node>,
        scratch: &mut Self::Scratch,
    );

    /// The most parents in one call to [`Tree::expand`]. More of them keep more look-ups on their way
    /// from memory, and waste more work beside the first solution.
    fn batch(&self) -> usize {
        32
    }

    /// Whether a node, whose estimate is zero, is a goal.
    fn is_goal(&self, node: &Self::Node) -> bool;

    /// 2 if every solution from a root has the parity of that root's estimate, and otherwise 1.
    fn stride(&self) -> u32 {
        1
    }

    /// The solution that a path stands for, if that is not the path itself.
    fn spell(&self, path: Vec<u16>) -> Vec<u16> {
        path
    }

    /// The other pairs of moves that do what `pair` does, if the tree keeps only one of them.
    fn equivalents(&self, _pair: [u16; 2]) -> &[[u16; 2]] {
        &[]
    }

    /// Whether a solution, or one of its equivalents, is the one that a [`Listing`](super::Listing) has.
    fn is_listed(&self, _solution: &[u16]) -> bool {
        true
    }

    /// The bytes that one node owns on the heap, so that memory budgets can count them.
    fn heap_bytes_per_node(&self) -> usize {
        0
    }
}
