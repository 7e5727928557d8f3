//! The real binary, as a user runs it.

mod contest;
mod experiments;
mod limits;
mod program;
mod puzzle_files;
mod reference;
mod results;
mod solving;
