//! Pancake sorting: a move flips the top of the stack.
//!
//! A state lists the sizes from the top down, `3 1 2`; the goal is `1 2 3`. A burnt pancake whose
//! burnt side is up has a minus sign. A move is the number of pancakes flipped.

mod disguised;
mod gap;
mod puzzle;

pub(crate) use disguised::Disguised;
pub use puzzle::Pancakes;
