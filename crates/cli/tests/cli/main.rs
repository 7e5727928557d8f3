//! The real binary, as a user runs it.

mod contest;
mod cuboids;
mod experiments;
mod games;
mod limits;
mod program;
mod puzzle_files;
mod reference;
mod results;
mod solving;
