//! The real binary, as a user runs it.

mod algorithms;
mod as_written;
mod checkpoints;
mod choosing;
mod conformance;
mod contest;
mod counting;
mod cuboids;
mod door;
mod experiments;
mod exports;
mod fair_tables;
mod forms;
mod frontier;
mod games;
#[cfg(unix)]
mod judging;
mod limits;
mod messages;
mod program;
mod psvn;
mod puzzle_files;
mod reference;
mod released;
mod results;
mod running;
#[cfg(unix)]
mod signals;
mod solvers;
mod solving;
mod workers;
