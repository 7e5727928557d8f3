//! Parallel iterative-deepening A* (Korf, 1985) over a [`Tree`].
//!
//! A node carries whatever lets its children's estimates be updated rather than recomputed, and
//! whatever says which moves are worth trying. Nodes are expanded a batch at a time, so that the
//! cache misses of their table look-ups overlap, into buffers that are reused.
//!
//! The first solution is the first in the order of the tree, whatever the number of threads.

mod children;
mod move_order;
mod pass;
mod search;
mod tree;

pub use children::Children;
pub use move_order::MoveOrder;
pub use pass::solution_bytes;
pub use search::{Deepening, Iteration, Listing};
pub use tree::Tree;
