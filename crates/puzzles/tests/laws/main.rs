//! Laws that every puzzle must keep, and every fast path against a plain search.

mod costs;
mod cuboid;
mod formats;
mod hanoi;
mod optimal;
mod plain;
mod psvn;
mod random_files;
mod stacks_and_boards;
