//! Each fast path against a plain one: `Cuboid::turn`, breadth-first search and truth tables.

mod bounds;
mod files;
mod hardness;
mod long_short;
mod plain;
mod positions;
mod solvers;
