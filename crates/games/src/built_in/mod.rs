//! The built-in games.

pub(crate) mod board;
pub(crate) mod cards;
pub(crate) mod even_total;
mod heap_lists;
pub(crate) mod heap_space;
pub(crate) mod heaps;
pub(crate) mod kind;
pub(crate) mod octal;
