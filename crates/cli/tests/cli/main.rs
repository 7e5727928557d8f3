//! The real binary, as a user runs it.

mod contest;
mod experiments;
mod limits;
mod program;
mod reference;
mod results;
mod solving;
