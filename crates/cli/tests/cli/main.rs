//! The real binary, as a user runs it.

mod checkpoints;
mod contest;
mod cuboids;
mod experiments;
mod exports;
mod games;
#[cfg(unix)]
mod judging;
mod limits;
mod program;
mod puzzle_files;
mod reference;
mod results;
mod running;
mod solving;
mod workers;
