//! Pattern databases (Culberson and Schaeffer, 1998): the distance of every state of a simpler
//! puzzle, which never overestimates the distance in the real one.
//!
//! A [`Table`] is filled by the block engine, so it holds one block of each symmetry class and is
//! written a word at a time. A [`Cache`] keeps tables between runs. Estimates from any tables can
//! be combined by their maximum, and added if no move counts in two of them.

mod abstraction;
mod cache;
mod table;

pub use abstraction::{Abstraction, Encoding};
pub use cache::Cache;
pub use table::Table;
