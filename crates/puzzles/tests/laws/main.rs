//! Laws that every puzzle must keep, and every fast path against a plain search.

mod cuboid;
mod hanoi;
mod plain;
mod stacks_and_boards;
