//! Automatic pattern databases, and IDA* with them.
//!
//! A [`pattern`] says what a table sees of a model, a [`product`] of three coordinates indexes the
//! table, and a [`tree`] searches with some tables.

mod pattern;
mod pattern_series;
mod product;
mod stage;
mod tree;

pub use pattern_series::PatternSeries;
pub use stage::{Projections, SubgroupStage};
