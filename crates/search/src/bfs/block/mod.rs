//! Breadth-first search a block of states at a time.
//!
//! A state is a pair (block, bit), and a move carries all the bits of a block at once. The
//! engine keeps no frontier: a block holds the *ball*, every state within the current depth, and
//! the next ball is the union of this one with its image under each move. So the same step serves
//! directed graphs, two copies of each block suffice, and a layer's size is the growth of the
//! ball.
//!
//! A block pulls from its neighbours and writes only itself. That needs no locks, and keeps a
//! block closed under its own symmetries when only one block of each class is stored. A block is
//! visited only when a neighbour has just grown, so a layer costs what it holds.
//!
//! The blocks are [`resident`] in memory, [`packed`] and spilled to disk, or [`shared`] among
//! workers. A checkpoint holds [`segment`]s whichever it is, so any of them resumes it.

mod copies;
mod divisible;
mod kernel;
mod pack;
mod packed;
mod profile;
mod resident;
mod run;
mod sample;
mod segment;
mod segment_store;
mod shared;
mod sources;
mod space;
mod store;
mod window;

pub use copies::Block;
pub use divisible::{Costs, Divisible};
pub(crate) use kernel::AnySpace;
pub(super) use profile::SpaceProfile;
pub use run::block;
pub(crate) use run::each_layer;
pub(super) use run::{run_divisible, run_plain, with_states};
pub use sources::Sources;
pub use space::{BlockSpace, block_memory};
